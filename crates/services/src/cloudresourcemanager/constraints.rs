//! Resource Manager's own, older form of organization policies. They are recorded, and constrain nothing.

use super::API;
use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::check_etag;
use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use fauxzone_model::world::Json;
use serde_json::{Value, json};

const FORMS: [&str; 3] = ["booleanPolicy", "listPolicy", "restoreDefault"];

/// Every method, for a project, a folder or an organization. The rules are from the Discovery document.
pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Value> {
    let policies = format!("{}/orgPolicies", call.resource);
    if call.action() == "listOrgPolicies" {
        return Ok(json!({"policies": tx.documents(&policies)}));
    }
    let given = if call.action() == "setOrgPolicy" {
        call.body.at("policy")
    } else {
        &call.body
    };
    let constraint = given.text("constraint");
    let name = format!("{policies}/{}", constraint_id(constraint)?);
    let old = tx
        .get(&name)
        .unwrap_or_else(|| json!({"constraint": constraint, "etag": BASE64.encode([0; 8])}));
    check_etag(given.given("etag"), &old)?;
    match call.action() {
        "getOrgPolicy" => Ok(old),
        "clearOrgPolicy" => {
            tx.remove(&name);
            Ok(json!({}))
        }
        _ => set(tx, &name, given.clone()),
    }
}

fn constraint_id(constraint: &str) -> Result<&str> {
    match constraint.strip_prefix("constraints/") {
        Some(id) if id.contains('.') && !id.contains('/') => Ok(id),
        _ => Err(ApiError::bad_request(format!(
            "'{constraint}' is not of the form constraints/API.NAME."
        ))),
    }
}

fn set(tx: &mut Tx, name: &str, mut policy: Value) -> Result<Value> {
    if FORMS.iter().filter(|form| policy.has(form)).count() > 1 {
        let message = format!("A policy can have only one of {}.", FORMS.join(", "));
        return Err(ApiError::bad_request(message));
    }
    policy.put("etag", BASE64.encode(tx.random().bytes::<8>()));
    policy.put("updateTime", format!("{:.6}", tx.now));
    tx.check_room()?;
    tx.store(&API, name, &policy);
    Ok(policy)
}
