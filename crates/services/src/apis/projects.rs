//! Resource Manager's and Billing's view of a project. Every project exists and is billed from its first use.

use super::folders::{self, Folders};
use super::tags::{self, Tags};
use super::{constraints, project_search, tag_bindings};
use crate::core::{ApiError, Call, Reply, Result, Tx, policy};
use crate::standard::{self, Standard, Verb, operation, stored_policy};
use fauxzone_model::world::{Json, Name, is_label, project_number};
use serde_json::{Value, json};

const BILLING_ACCOUNT: &str = "billingAccounts/000000-000000-000000";

pub static RESOURCE_MANAGER: Standard = Standard {
    name: "cloudresourcemanager",
    package: "google.cloud.resourcemanager",
    collections: &[
        ("folders", &Folders),
        ("tagKeys", &Tags),
        ("tagValues", &Tags),
    ],
    subject,
    index: tag_bindings::index,
    verbs: &[
        ("folders.move", Verb::Whole(folders::relocate)),
        ("organizations.get", Verb::Json(folders::organization)),
        (
            "organizations.getIamPolicy",
            Verb::Json(folders::organization),
        ),
        (
            "organizations.setIamPolicy",
            Verb::Json(folders::organization),
        ),
        (
            "organizations.testIamPermissions",
            Verb::Json(folders::organization),
        ),
        ("projects.list", Verb::Json(project_search::list)),
        ("projects.search", Verb::Json(project_search::list)),
        ("projects.create", Verb::Whole(create)),
        ("projects.get", Verb::Json(get)),
        ("projects.update", Verb::Json(update)),
        (
            "projects.delete",
            Verb::Whole(|tx, call| set_state(tx, call, "ACTIVE", "DELETE_REQUESTED")),
        ),
        (
            "projects.undelete",
            Verb::Whole(|tx, call| set_state(tx, call, "DELETE_REQUESTED", "ACTIVE")),
        ),
        ("projects.getIamPolicy", Verb::Json(stored_policy)),
        ("projects.setIamPolicy", Verb::Json(stored_policy)),
        ("projects.testIamPermissions", Verb::Json(stored_policy)),
        ("folders.clearOrgPolicy", Verb::Json(constraints::serve)),
        ("folders.getOrgPolicy", Verb::Json(constraints::serve)),
        ("folders.listOrgPolicies", Verb::Json(constraints::serve)),
        ("folders.setOrgPolicy", Verb::Json(constraints::serve)),
        (
            "organizations.clearOrgPolicy",
            Verb::Json(constraints::serve),
        ),
        ("organizations.getOrgPolicy", Verb::Json(constraints::serve)),
        (
            "organizations.listOrgPolicies",
            Verb::Json(constraints::serve),
        ),
        ("organizations.setOrgPolicy", Verb::Json(constraints::serve)),
        ("projects.clearOrgPolicy", Verb::Json(constraints::serve)),
        ("projects.getOrgPolicy", Verb::Json(constraints::serve)),
        ("projects.listOrgPolicies", Verb::Json(constraints::serve)),
        ("projects.setOrgPolicy", Verb::Json(constraints::serve)),
        ("tagBindings.create", Verb::Whole(tag_bindings::create)),
        ("tagBindings.list", Verb::Json(tag_bindings::list)),
        ("tagBindings.delete", Verb::Whole(tag_bindings::delete)),
        ("tagKeys.getNamespaced", Verb::Json(tags::get_namespaced)),
        ("tagValues.getNamespaced", Verb::Json(tags::get_namespaced)),
    ],
    ..Standard::USUAL
};

pub static BILLING: Standard = Standard {
    name: "cloudbilling",
    subject: |_, path| path.trim_end_matches("/billingInfo").into(),
    verbs: &[
        (
            "billingAccounts.testIamPermissions",
            Verb::Json(|tx, call| policy::serve(tx, call, &call.resource)),
        ),
        ("projects.getBillingInfo", Verb::Json(billing_info)),
        (
            "projects.updateBillingInfo",
            Verb::Json(update_billing_info),
        ),
    ],
    ..Standard::USUAL
};

fn subject(call: &Call, path: &str) -> String {
    match call.method.id {
        "cloudresourcemanager.projects.create" => {
            format!(
                "projects/{}",
                call.body.text("projectId").replace('/', "%2F")
            )
        }
        "cloudresourcemanager.tagBindings.delete" => tag_bindings::in_path(path),
        _ => standard::subject(call, path),
    }
}

fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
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
fn create(tx: &mut Tx, call: &Call) -> Result<Reply> {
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

fn update(tx: &mut Tx, call: &Call) -> Result<Value> {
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

fn billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    let account = tx
        .notes(&call.resource)
        .at("billingAccount")
        .as_str()
        .unwrap_or(BILLING_ACCOUNT);
    Ok(json!({
        "billingAccountName": account,
        "billingEnabled": !account.is_empty(),
        "name": format!("{}/billingInfo", call.resource),
        "projectId": tx.project.id,
    }))
}

fn update_billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    tx.set_note(
        &call.resource,
        "billingAccount",
        call.body.text("billingAccountName"),
    );
    billing_info(tx, call)
}
