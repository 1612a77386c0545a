//! A router's route policies and named sets, which have verbs of their own and do not show in the router.

use crate::compute::{engine, lists, rules};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::Json;
use serde_json::{Value, json};

/// The note that holds what a call is about, and the parameter that picks one entry of it.
fn holder(call: &Call) -> (&'static str, &'static str) {
    if call.action().contains("NamedSet") {
        ("namedSets", "namedSet")
    } else {
        ("routePolicies", "policy")
    }
}

fn find(tx: &Tx, call: &Call, name: &str) -> Result<Value> {
    let note = holder(call).0;
    let found = tx
        .notes(&call.resource)
        .list(note)
        .iter()
        .find(|entry| entry.text("name") == name);
    found
        .cloned()
        .ok_or_else(|| ApiError::not_found(&format!("{}/{note}/{name}", call.resource)))
}

fn replace(tx: &mut Tx, call: &Call, name: &str, entry: Option<Value>) {
    let note = holder(call).0;
    let mut entries = tx.notes(&call.resource).list(note).to_vec();
    entries.retain(|entry| entry.text("name") != name);
    entries.extend(entry);
    entries.sort_by(|a, b| a.text("name").cmp(b.text("name")));
    tx.set_note(&call.resource, note, entries);
}

pub(super) fn get(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    Ok(json!({"resource": find(tx, call, call.query.text(holder(call).1))?}))
}

pub(super) fn list(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    lists::page_of(
        call,
        "result",
        tx.notes(&call.resource).list(holder(call).0).to_vec(),
    )
}

/// An update creates or replaces an entry, and a patch changes one that exists.
pub(super) fn write(tx: &mut Tx, call: &Call) -> Result<()> {
    let name = call.body.text("name");
    rules::check_name("resource.name", name)?;
    let old = find(tx, call, name);
    let stale = |given: &str| {
        old.as_ref()
            .is_ok_and(|old| old.text("fingerprint") != given)
    };
    if call.body.given("fingerprint").is_some_and(stale) {
        return Err(ApiError::new(412, "Invalid fingerprint."));
    }
    let mut entry = if call.action().starts_with("patch") {
        old?
    } else {
        json!({})
    };
    json_patch::merge(&mut entry, &call.body);
    engine::refresh_fingerprint(&mut entry);
    replace(tx, call, name, Some(entry));
    Ok(())
}

pub(super) fn delete(tx: &mut Tx, call: &Call) -> Result<()> {
    let name = call.query.text(holder(call).1);
    find(tx, call, name)?;
    replace(tx, call, name, None);
    Ok(())
}
