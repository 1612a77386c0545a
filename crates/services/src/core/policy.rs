//! The IAM policy verbs, which every API shares. Policies are stored and never enforced.

use super::{ApiError, Call, Result, Tx};
use base64::Engine;
use fauxzone_model::world::{Json, digest};
use serde_json::{Value, json};

pub const ACTIONS: [&str; 3] = ["getIamPolicy", "setIamPolicy", "testIamPermissions"];

const MEMBER_KINDS: [&str; 10] = [
    "user",
    "serviceAccount",
    "group",
    "domain",
    "principal",
    "principalSet",
    "deleted",
    "projectOwner",
    "projectEditor",
    "projectViewer",
];

/// Serves one of [`ACTIONS`] on a resource that exists.
pub fn serve(tx: &mut Tx, call: &Call, name: &str) -> Result<Value> {
    let current = Some(tx.notes(name).at("policy").clone()).filter(Value::is_object);
    let current = current.unwrap_or_else(|| json!({"etag": "ACAB"}));
    match call.action() {
        "getIamPolicy" => Ok(current),
        "setIamPolicy" => {
            // Compute also takes the bindings and the etag beside the policy.
            let given = if call.body.has("policy") {
                call.body.at("policy")
            } else {
                &call.body
            };
            if given
                .given("etag")
                .is_some_and(|etag| etag != current.text("etag"))
            {
                return Err(ApiError::aborted(
                    "There were concurrent policy changes. Please retry the whole read-modify-write with exponential \
                     backoff.",
                ));
            }
            let policy = checked(given, current.text("etag"))?;
            tx.set_note(name, "policy", policy.clone());
            Ok(policy)
        }
        _ => Ok(json!({"permissions": call.body.at("permissions")})),
    }
}

fn checked(given: &Value, old_etag: &str) -> Result<Value> {
    let mut policy = json!({});
    policy.copy(given, &["bindings", "auditConfigs"]);
    policy.discard("bindings", |binding| binding.list("members").is_empty());
    for binding in policy.list("bindings") {
        let role = binding.text("role");
        if !role.contains("roles/") {
            return Err(ApiError::bad_request(format!(
                "Role {role} is not supported for this resource."
            )));
        }
        let known = |member: &String| {
            member.starts_with("all")
                || member
                    .split_once(':')
                    .is_some_and(|(kind, _)| MEMBER_KINDS.contains(&kind))
        };
        if let Some(member) = binding
            .texts("members")
            .into_iter()
            .find(|member| !known(member))
        {
            return Err(ApiError::bad_request(format!(
                "The member {member} is of an unknown type."
            )));
        }
    }
    let conditional = policy
        .list("bindings")
        .iter()
        .any(|binding| binding.has("condition"));
    policy.put("version", if conditional { 3 } else { 1 });
    let etag = base64::prelude::BASE64_STANDARD
        .encode(digest::<8>(format!("{old_etag}{policy}").as_bytes()));
    policy.put("etag", etag);
    Ok(policy)
}
