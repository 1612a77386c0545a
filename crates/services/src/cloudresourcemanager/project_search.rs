//! The filter of Resource Manager's lists of projects: terms such as `parent.id:123` and `name:prod*`.

use super::projects;
use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::{page, pager};
use fauxzone_model::world::{Json, Name};
use serde_json::Value;
use std::collections::BTreeMap;

/// Whether a project, in the form of version 3, passes one term.
fn passes(project: &Value, term: &str) -> Result<bool> {
    let unknown =
        || ApiError::unimplemented(&format!("a list of projects with the filter `{term}`"));
    let (field, wanted) = term.split_once([':', '=']).ok_or_else(unknown)?;
    let value = match field.to_lowercase().as_str() {
        "displayname" | "name" => project.text("displayName"),
        "id" | "projectid" => project.text("projectId"),
        "lifecyclestate" | "state" => project.text("state"),
        "parent" => project.text("parent"),
        "parent.id" => project.text("parent").leaf(),
        "parent.type" => project.text("parent").parent().trim_end_matches('s'),
        "projectnumber" => project.text("projectNumber"),
        field if field.starts_with("labels.") => project.text(field),
        _ => return Err(unknown()),
    };
    let value = value.to_lowercase();
    let wanted = wanted.to_lowercase();
    match wanted.strip_suffix('*') {
        Some(start) => Ok(!value.is_empty() && value.starts_with(start)),
        None => Ok(value == wanted),
    }
}

/// Every term must hold, as in the examples of the Terraform provider's `google_projects`. The description says "any".
pub(super) fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let filter = call
        .query
        .given("filter")
        .unwrap_or(call.query.text("query"));
    let mut terms = shell_words::split(filter)
        .map_err(|_| ApiError::bad_request("The filter has an open quote."))?;
    terms.retain(|term| term != "AND");
    if call.method.takes("parent") {
        terms.push(format!("parent:{}", call.query.text("parent")));
        if !call.query.flag("showDeleted") {
            terms.push("state:ACTIVE".into());
        }
    }
    let mut found = BTreeMap::new();
    for project in projects::all(tx) {
        // Every term is tried, so that an unknown one is refused even after another has failed.
        let mut passes_all = true;
        for term in &terms {
            passes_all &= passes(&project, term)?;
        }
        if passes_all {
            found.insert(
                project.text("projectId").to_owned(),
                projects::in_version(call, project),
            );
        }
    }
    Ok(page(&pager(call)?, "projects", found.into_iter()))
}
