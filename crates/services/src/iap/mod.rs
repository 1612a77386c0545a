//! Identity-Aware Proxy's IAM policies.

use crate::core::{ApiError, Call, Result, Tx, policy};
use crate::standard::{Standard, Verb};
use fauxzone_model::world::Name;
use serde_json::{Value, json};

pub static API: Standard = Standard {
    verbs: &[
        ("getIamPolicy", Verb::Json(serve)),
        ("setIamPolicy", Verb::Json(serve)),
        ("testIamPermissions", Verb::Json(serve)),
    ],
    ..Standard::new("iap")
};

/// The Compute resource that a policy guards, if it names one. The forms are from the Terraform provider.
fn guarded(name: &str) -> Option<String> {
    let place = match name.split('/').skip(2).collect::<Vec<_>>()[..] {
        ["iap_tunnel", "zones", zone, "instances", _] => format!("zones/{zone}/instances"),
        ["iap_web", "compute", "services", _] => "global/backendServices".into(),
        ["iap_web", place, "services", _] => format!(
            "regions/{}/backendServices",
            place.strip_prefix("compute-")?
        ),
        _ => return None,
    };
    Some(format!(
        "projects/{}/{place}/{}",
        name.project(),
        name.leaf()
    ))
}

/// A policy is kept on a private record, which is deleted with the resource that it guards.
fn serve(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = &call.resource;
    if name.project().is_empty() || !matches!(name.part(2), "iap_tunnel" | "iap_web") {
        return Err(ApiError::bad_request(format!(
            "'{name}' is not a resource of Identity-Aware Proxy."
        )));
    }
    let mut guarded = guarded(name);
    if let Some(target) = &guarded
        && let Some(named) = crate::compute::by_id(tx, target)
    {
        guarded = Some(named);
    }
    if guarded.as_ref().is_some_and(|target| !tx.exists(target)) {
        return Err(ApiError::new(404, "Requested entity was not found."));
    }
    let key = guarded.as_ref().unwrap_or(name).replace('/', "%2F");
    let holder = format!("projects/{}/~iapPolicies/{key}", name.project());
    if call.action() == "setIamPolicy" {
        tx.check_room()?;
        tx.store(&API, &holder, &json!({}));
        tx.set_owner(&holder, guarded.as_deref());
    }
    policy::serve(tx, call, &holder)
}
