//! Resource Manager's and Billing's view of a project. Every project exists and is billed from its first use.

use super::{Verbs, finished, stored_policy};
use crate::services::{ApiError, Call, Result, policy};
use crate::world::{Json, Name, Tx, is_label};
use serde_json::{Value, json};

const BILLING_ACCOUNT: &str = "billingAccounts/000000-000000-000000";

pub(super) const VERBS: Verbs = &[
    ("cloudresourcemanager.projects.create", create),
    ("cloudresourcemanager.projects.get", get),
    ("cloudresourcemanager.projects.update", update),
    ("cloudresourcemanager.projects.delete", |tx, call| set_state(tx, call, "ACTIVE", "DELETE_REQUESTED")),
    ("cloudresourcemanager.projects.undelete", |tx, call| set_state(tx, call, "DELETE_REQUESTED", "ACTIVE")),
    ("cloudresourcemanager.projects.getIamPolicy", stored_policy),
    ("cloudresourcemanager.projects.setIamPolicy", stored_policy),
    ("cloudresourcemanager.projects.testIamPermissions", stored_policy),
    ("cloudbilling.billingAccounts.testIamPermissions", |tx, call| policy::serve(tx, call, &call.resource)),
    ("cloudbilling.projects.getBillingInfo", billing_info),
    ("cloudbilling.projects.updateBillingInfo", update_billing_info),
];

fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (id, number) = (&tx.project.id, tx.project.number.to_string());
    let created = tx.get(&call.resource).unwrap_or_default().text("creationTimestamp").parse::<jiff::Timestamp>().ok();
    let details = tx.notes(&call.resource).at("details");
    let (title, state) = (details.given("displayName").unwrap_or(id), details.given("state").unwrap_or("ACTIVE"));
    let mut project = json!({
        "createTime": created,
        "displayName": title,
        "labels": details.at("labels"),
        "lifecycleState": state,
        "name": format!("projects/{number}"),
        "parent": details.at("parent"),
        "projectId": id,
        "projectNumber": number,
        "state": state,
    });
    if call.api.version == "v1" {
        let parent = details.text("parent").split_once("s/").map(|(kind, id)| json!({"type": kind, "id": id}));
        project.put("name", title);
        project.put("parent", parent);
    }
    Ok(project)
}

/// Gives a project its title, labels and parent. It can be done once, whether or not the project has been used.
fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    let id = call.resource.leaf();
    if !is_label(id, 6..=30) {
        return Err(ApiError::bad_request(format!("field [project_id] has issue [{id} is not a valid project id]")));
    }
    if tx.notes(&call.resource).has("details") {
        return Err(ApiError::new(409, "Requested entity already exists"));
    }
    let mut project = update(tx, call)?;
    call.api.project(&mut project, call.method.request);
    Ok(finished(&format!("google.cloud.resourcemanager.{}.Project", call.api.version), project))
}

fn update(tx: &mut Tx, call: &Call) -> Result<Value> {
    let body = &call.body;
    let typed = body.given("parent.id").map(|id| format!("{}s/{id}", body.text("parent.type")));
    tx.set_note(&call.resource, "details.parent", typed.as_deref().or(body.given("parent")));
    tx.set_note(&call.resource, "details.labels", body.at("labels").clone());
    tx.set_note(&call.resource, "details.displayName", body.given("displayName").unwrap_or(body.text("name")));
    get(tx, call)
}

/// Marks a project for deletion, or takes the mark off. Its resources stay.
fn set_state(tx: &mut Tx, call: &Call, from: &str, to: &str) -> Result<Value> {
    if get(tx, call)?.text("state") != from {
        return Err(ApiError::precondition(format!("Project {} is not in state {from}.", tx.project.id)));
    }
    tx.set_note(&call.resource, "details.state", to);
    Ok(finished("google.protobuf.Empty", json!({})))
}

fn billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    let account = tx.notes(&call.resource).at("billingAccount").as_str().unwrap_or(BILLING_ACCOUNT);
    Ok(json!({
        "billingAccountName": account,
        "billingEnabled": !account.is_empty(),
        "name": format!("{}/billingInfo", call.resource),
        "projectId": tx.project.id,
    }))
}

fn update_billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    tx.set_note(&call.resource, "billingAccount", call.body.text("billingAccountName"));
    billing_info(tx, call)
}
