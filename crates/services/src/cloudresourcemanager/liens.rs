//! Liens, which keep a project from being deleted. Each is stored in its project, whose number is part of its id.

use super::API;
use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::stored_page;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

const NO_DELETION: &str = "resourcemanager.projects.delete";

/// The stored name of the lien that a call is about, or of the collection that it lists or adds to.
pub(super) fn subject(call: &Call, path: &str) -> String {
    if let Some(id) = path.strip_prefix("liens/") {
        let number = id.trim_start_matches('p').split('-').next();
        return format!(
            "projects/{}/liens/{}",
            number.unwrap_or_default(),
            id.leaf()
        );
    }
    format!("projects/{}/liens", parent(call).leaf())
}

fn parent(call: &Call) -> &str {
    let in_body = call.body.given("parent");
    in_body.unwrap_or(call.query.text("parent"))
}

fn check_parent(call: &Call) -> Result<()> {
    let parent = parent(call);
    if parent.parent() == "projects" {
        return Ok(());
    }
    Err(ApiError::bad_request(format!(
        "'{parent}' is not the name of a project."
    )))
}

/// The rule on `restrictions` is from its description, and the id's form from GoogleCloudPlatform/pbmm-on-gcp-onboarding#445.
pub(super) fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    check_parent(call)?;
    if call.body.list("restrictions").is_empty() {
        return Err(ApiError::bad_request("A lien must have restrictions."));
    }
    let number = tx.project.number;
    let id = format!("p{number}-l{}", tx.random().uuid());
    let mut lien = json!({
        "createTime": tx.now.to_string(),
        "name": format!("liens/{id}"),
        "parent": format!("projects/{number}"),
    });
    lien.copy(&call.body, &["origin", "reason", "restrictions"]);
    tx.check_room()?;
    tx.store(&API, &format!("{}/{id}", call.resource), &lien);
    Ok(lien)
}

pub(super) fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    tx.load(&call.resource)
}

pub(super) fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    check_parent(call)?;
    stored_page(tx, call, &call.resource, "liens", Some)
}

pub(super) fn delete(tx: &mut Tx, call: &Call) -> Result<Value> {
    tx.load(&call.resource)?;
    tx.destroy(&call.resource)?;
    Ok(json!({}))
}

/// The error's words are from memory.
pub(super) fn check_deletion(tx: &Tx, project: &str) -> Result<()> {
    let liens = tx.documents(&format!("{project}/liens"));
    let forbids = |lien: &&Value| lien.list("restrictions").contains(&NO_DELETION.into());
    match liens.iter().find(forbids) {
        Some(lien) => Err(ApiError::precondition(format!(
            "A lien to prevent deletion was placed on the project by [{}]. Remove the lien to allow deletion.",
            lien.text("origin")
        ))),
        None => Ok(()),
    }
}
