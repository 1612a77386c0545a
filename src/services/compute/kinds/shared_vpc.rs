//! Shared VPC: host projects and their service projects. The tie is recorded, and not needed to use a host's subnetwork.

use crate::services::compute::engine;
use crate::services::{ApiError, Call, Result};
use crate::world::{Json, Name, Tx, project_number};
use serde_json::{Value, json};

const NOTE: &str = "serviceProjects";

pub(super) fn set_host(tx: &mut Tx, call: &Call, project: &mut Value) -> Result<()> {
    let enabling = call.action() == "enableXpnHost";
    if !enabling && !tx.notes(&call.resource).list(NOTE).is_empty() {
        return Err(ApiError::bad_request("A shared VPC host cannot be disabled while it has service projects."));
    }
    project.put("xpnProjectStatus", if enabling { "HOST" } else { "UNSPECIFIED_XPN_PROJECT_STATUS" });
    Ok(())
}

pub(super) fn set_resource(tx: &mut Tx, call: &Call) -> Result<()> {
    if engine::load(tx, &call.resource)?.text("xpnProjectStatus") != "HOST" {
        return Err(ApiError::bad_request(format!("Project '{}' is not a shared VPC host project.", tx.project.id)));
    }
    let id = call.body.given("xpnResource.id").ok_or_else(|| ApiError::required("xpnResource.id"))?;
    let mut services = tx.notes(&call.resource).texts(NOTE);
    services.retain(|service| service != id);
    services.extend((call.action() == "enableXpnResource").then(|| id.into()));
    tx.set_note(&call.resource, NOTE, services);
    Ok(())
}

pub(super) fn resources(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    let services = tx.notes(&call.resource).list(NOTE).iter().map(|id| json!({"id": id, "type": "PROJECT"}));
    Ok(json!({"kind": "compute#projectsGetXpnResources", "resources": services.collect::<Vec<_>>()}))
}

/// A project that has no host gets an empty reply.
pub(super) fn host(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    let is_this = |id: &Value| project_number(id.text("")) == project_number(call.resource.project());
    let host = tx
        .find_other_project(|record| record.notes.as_deref().is_some_and(|notes| notes.list(NOTE).iter().any(is_this)));
    Ok(host.unwrap_or_else(|| json!({})))
}
