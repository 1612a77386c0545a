//! Projects. Every project exists from its first use, so `create` only gives one its details.

use crate::core::{ApiError, Call, Reply, Result, Tx};
use crate::standard::operation;
use fauxzone_model::world::{Json, Name, is_label, project_number};
use serde_json::{Value, json};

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

/// Every project that has been used, less those that Google's services have as tenants. It locks them all.
pub(super) fn all(tx: &Tx) -> Vec<Value> {
    let ids = tx
        .world
        .projects()
        .into_iter()
        .map(|project| project.id.clone());
    let is_tenant = |id: &str| {
        id.ends_with("-tp")
            && tx.exists(&format!("projects/{id}/global/networks/servicenetworking"))
    };
    let own = ids.filter(|id| !id.is_empty() && !is_tenant(id));
    own.filter_map(|id| describe(tx, &format!("projects/{id}")).ok())
        .collect()
}

fn describe(tx: &Tx, name: &str) -> Result<Value> {
    let (id, number) = (name.leaf(), project_number(name.leaf()).to_string());
    let created = tx
        .load(name)?
        .text("creationTimestamp")
        .parse::<jiff::Timestamp>()
        .ok();
    let details = tx.notes(name).at("details");
    let (title, state) = (
        details.given("displayName").unwrap_or(id),
        details.given("state").unwrap_or("ACTIVE"),
    );
    Ok(json!({
        "createTime": created,
        "displayName": title,
        "labels": details.at("labels"),
        "lifecycleState": state,
        "name": format!("projects/{number}"),
        "parent": details.at("parent"),
        "projectId": id,
        "projectNumber": number,
        "state": state,
    }))
}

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

/// Gives a project its title, labels and parent, and no billing account. It can be done once, whether or not
/// the project has been used.
pub(super) fn create(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let id = call.resource.leaf();
    if !is_label(id, 6..=30) {
        return Err(ApiError::bad_request(format!(
            "field [project_id] has issue [{id} is not a valid project id]"
        )));
    }
    if tx.notes(&call.resource).has("details") {
        return Err(ApiError::new(409, "Requested entity already exists"));
    }
    tx.set_note(&call.resource, "billingAccount", "");
    let project = call
        .api
        .project(&update(tx, call)?.into(), call.method.request);
    Ok(operation(
        tx,
        call,
        &format!("google.cloud.resourcemanager.{}.Project", call.api.version),
        project,
    ))
}

pub(super) fn update(tx: &mut Tx, call: &Call) -> Result<Value> {
    let body = &call.body;
    let typed = body
        .given("parent.id")
        .map(|id| format!("{}s/{id}", body.text("parent.type")));
    tx.set_note(
        &call.resource,
        "details.parent",
        typed.as_deref().or(body.given("parent")),
    );
    tx.set_note(&call.resource, "details.labels", body.at("labels").clone());
    tx.set_note(
        &call.resource,
        "details.displayName",
        body.given("displayName").unwrap_or(body.text("name")),
    );
    get(tx, call)
}

pub(super) fn delete(tx: &mut Tx, call: &Call) -> Result<Reply> {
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
    tx.set_note(&call.resource, "details.state", to);
    Ok(operation(tx, call, "google.protobuf.Empty", json!({})))
}
