//! Projects. Every project exists from its first use, so `create` only gives one its details.

use crate::cloudbilling::ACCOUNT;
use crate::compute::kinds::projects::start_under_policies;
use crate::core::existence::IS_CREATED;
use crate::core::hierarchy::{self, PARENT};
use crate::core::policy::POLICY;
use crate::core::{ApiError, Call, Reply, Result, Tx, check_labels};
use crate::standard::{ending_with, operation};
use fauxzone_model::world::{Json, Name, Note, is_label, project_number};
use serde_json::{Value, json};

/// What a project was given through this API. The next three notes, and its parent, are its fields.
const DETAILS: Note<Value> = Note::new("details");
const DISPLAY_NAME: Note<String> = Note::new("details.displayName");
const LABELS: Note<Value> = Note::new("details.labels");
const STATE: Note<String> = Note::new("details.state");

pub(super) fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    Ok(in_version(call, describe(tx, &call.resource)?))
}

/// What Resource Manager says of something that does not exist.
pub(super) fn hidden(name: &str) -> ApiError {
    ApiError::new(
        403,
        format!("Permission denied on resource '{name}' (or it may not exist)."),
    )
}

/// Every project that has been used. It locks them all.
pub(super) fn all(tx: &Tx) -> Vec<Value> {
    let names = hierarchy::projects(tx);
    names
        .iter()
        .filter_map(|name| describe(tx, name).ok())
        .collect()
}

/// Serves `getAncestry`, which lists the project first and its organization last.
pub(super) fn ancestry(tx: &mut Tx, call: &Call) -> Result<Value> {
    let ancestor = |name: String| {
        let kind = name.parent().trim_end_matches('s');
        json!({"resourceId": {"id": name.leaf(), "type": kind}})
    };
    let ancestors: Vec<_> = hierarchy::containers(tx, &call.resource)
        .map(ancestor)
        .collect();
    Ok(json!({ "ancestor": ancestors }))
}

/// A project in the form of version 3, with the fields of version 1 that do not clash.
fn describe(tx: &Tx, name: &str) -> Result<Value> {
    let id = name.leaf();
    let number = project_number(id).to_string();
    let created = tx
        .load(name)?
        .text("creationTimestamp")
        .parse::<jiff::Timestamp>()
        .ok();
    let title = tx.note_json(name, DISPLAY_NAME).given("").unwrap_or(id);
    let state = tx.note_json(name, STATE).given("").unwrap_or("ACTIVE");
    Ok(json!({
        "createTime": created,
        "displayName": title,
        "labels": tx.note_json(name, LABELS),
        "lifecycleState": state,
        "name": format!("projects/{number}"),
        "parent": tx.note_json(name, PARENT),
        "projectId": id,
        "projectNumber": number,
        "state": state,
    }))
}

/// Version 1 has the display name in `name`, and the parent as a type and an id.
pub(super) fn in_version(call: &Call, mut project: Value) -> Value {
    if call.api.version == "v1" {
        let parent = project
            .text("parent")
            .split_once("s/")
            .map(|(kind, id)| json!({"type": kind, "id": id}));
        project.put("name", project.at("displayName").clone());
        project.put("parent", parent);
    }
    project
}

/// Gives a project its title, labels and parent, its maker for an owner, and no billing account. It can be done once, whether or not
/// the project has been used.
pub(super) fn create(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let id = call.resource.leaf();
    if !is_label(id, 6..=30) {
        return Err(ApiError::bad_request(format!(
            "field [project_id] has issue [{id} is not a valid project id]"
        )));
    }
    if tx.has_note(&call.resource, DETAILS) {
        return Err(ApiError::new(409, "Requested entity already exists"));
    }
    tx.mark_new(&call.resource);
    tx.set_note(&call.resource, IS_CREATED, true);
    tx.set_note(&call.resource, ACCOUNT, String::new());
    if !call.caller.is_default() {
        let owner = json!({"members": [call.caller.member()], "role": "roles/owner"});
        let policy = json!({"bindings": [owner], "etag": "ACAB", "version": 1});
        tx.set_note(&call.resource, POLICY, policy);
    }
    let updated = update(tx, call)?;
    start_under_policies(tx, &call.resource)?;
    let project = call.api.project(&updated.into(), call.method.request);
    let type_name = format!("google.cloud.resourcemanager.{}.Project", call.api.version);
    Ok(operation(tx, call, &type_name, project))
}

/// The rule is from the description of `Project.name`.
fn check_title(title: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-'\" !".contains(letter);
    if (4..=30).contains(&title.chars().count()) && title.chars().all(is_allowed) {
        return Ok(());
    }
    Err(ApiError::bad_request(format!(
        "field [display_name] has issue ['{title}' must have 4 to 30 letters, digits, hyphens, quotes, spaces and exclamation points]"
    )))
}

pub(super) fn update(tx: &mut Tx, call: &Call) -> Result<Value> {
    let body = &call.body;
    let parent_in_v1 = body
        .given("parent.id")
        .map(|id| format!("{}s/{id}", body.text("parent.type")));
    // The description says that a parent cannot be cleared.
    if let Some(parent) = parent_in_v1.as_deref().or(body.given("parent")) {
        tx.set_note(&call.resource, PARENT, parent.into());
    }
    let title = body.given("displayName").unwrap_or(body.text("name"));
    let old = describe(tx, &call.resource)?;
    if !title.is_empty() && title != old.text("displayName") {
        check_title(title)?;
    }
    if body.at("labels") != old.at("labels") {
        check_labels(body.at("labels")).map_err(ApiError::bad_request)?;
    }
    tx.set_note(&call.resource, LABELS, body.at("labels").clone());
    tx.set_note(&call.resource, DISPLAY_NAME, title.into());
    get(tx, call)
}

pub(super) fn delete(tx: &mut Tx, call: &Call) -> Result<Reply> {
    super::liens::check_deletion(tx, &call.resource)?;
    set_state(tx, call, "ACTIVE", "DELETE_REQUESTED")
}

pub(super) fn undelete(tx: &mut Tx, call: &Call) -> Result<Reply> {
    set_state(tx, call, "DELETE_REQUESTED", "ACTIVE")
}

/// Marks a project for deletion, or takes the mark off. Its resources stay.
fn set_state(tx: &mut Tx, call: &Call, from: &str, to: &str) -> Result<Reply> {
    if get(tx, call)?.text("state") != from {
        return Err(ApiError::precondition(format!(
            "Project {} is not in state {from}.",
            tx.project.id
        )));
    }
    tx.set_note(&call.resource, STATE, to.into());
    let project = get(tx, call)?;
    Ok(ending_with(
        tx,
        call,
        "google.cloud.resourcemanager",
        &call.resource,
        project,
    ))
}
