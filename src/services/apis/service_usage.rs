//! Service Usage. Whether a service is enabled is recorded and not enforced; the `api-disabled` preset does that.

use super::{Verbs, finished, page};
use crate::services::{Call, Result};
use crate::spec;
use crate::world::{Json, Name, Tx};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) const VERBS: Verbs = &[
    ("serviceusage.services.get", |tx, call| Ok(describe(tx, call.resource.leaf()))),
    ("serviceusage.services.list", list),
    ("serviceusage.services.batchGet", batch_get),
    ("serviceusage.services.enable", switch),
    ("serviceusage.services.disable", switch),
    ("serviceusage.services.batchEnable", batch_enable),
    ("serviceusage.operations.get", |_, _| Ok(finished("google.protobuf.Empty", json!({})))),
];

fn project(tx: &Tx) -> String {
    format!("projects/{}", tx.project.id)
}

/// At first, the services that fauxzone serves.
fn enabled(tx: &Tx) -> BTreeSet<String> {
    match tx.notes(&project(tx)) {
        notes if notes.has("services") => notes.texts("services").into_iter().collect(),
        _ => spec::apis().iter().map(|api| api.host.into()).collect(),
    }
}

fn set(tx: &mut Tx, services: &[String], on: bool) {
    let mut enabled = enabled(tx);
    enabled.retain(|service| !services.contains(service));
    enabled.extend(services.iter().filter(|_| on).cloned());
    tx.set_note(&project(tx), "services", json!(enabled));
}

fn describe(tx: &Tx, service: &str) -> Value {
    let parent = format!("projects/{}", tx.project.number);
    let state = if enabled(tx).contains(service) { "ENABLED" } else { "DISABLED" };
    json!({"config": {"name": service}, "name": format!("{parent}/services/{service}"), "parent": parent, "state": state})
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let listed = enabled(tx).into_iter().filter(|_| !call.query.text("filter").contains("DISABLED"));
    page(call, "services", listed.map(|service| describe(tx, &service)).collect())
}

fn batch_get(tx: &mut Tx, call: &Call) -> Result<Value> {
    Ok(json!({"services": call.query.texts("names").iter().map(|name| describe(tx, name.leaf())).collect::<Vec<_>>()}))
}

fn switch(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (service, on) = (call.resource.leaf(), call.action() == "enable");
    set(tx, &[service.into()], on);
    let kind = format!("google.api.serviceusage.v1.{}ServiceResponse", if on { "Enable" } else { "Disable" });
    Ok(finished(&kind, json!({"service": describe(tx, service)})))
}

fn batch_enable(tx: &mut Tx, call: &Call) -> Result<Value> {
    let services = call.body.texts("serviceIds");
    set(tx, &services, true);
    let described: Vec<_> = services.iter().map(|service| describe(tx, service)).collect();
    Ok(finished("google.api.serviceusage.v1.BatchEnableServicesResponse", json!({ "services": described })))
}
