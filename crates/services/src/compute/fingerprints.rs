//! Fingerprints: hashes that a client sends back with a change, to show that it has seen the
//! current state.

use super::{engine, rules};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE;
use fauxzone_model::world::{Json, Name, digest};
use serde_json::Value;

/// The fingerprint of no labels or tags.
const EMPTY: &str = "42WmSpB8rSM=";

/// Renews the fingerprints of a resource's parts, of its labels, and then of the whole.
pub(super) fn refresh_all(name: &str, document: &mut Value) {
    for path in &rules::of(name.collection()).fingerprinted {
        match document.find_mut(path) {
            Some(Value::Array(items)) => {
                for item in items {
                    refresh(item);
                }
            }
            Some(part) => refresh(part),
            None => {}
        }
    }
    let Some(schema) = engine::schema_of(name) else {
        return;
    };
    if schema.field("labelFingerprint").is_some() {
        document.put("labelFingerprint", hash(document.at("labels")));
    }
    if schema.field("fingerprint").is_some() {
        refresh(document);
    }
}

/// Sets an object's `fingerprint` from its other fields.
pub(super) fn refresh(value: &mut Value) {
    // What changes by itself must not make a client's fingerprint stale.
    let status = value.pull("status");
    let actions = value.pull("currentActions");
    value.pull("fingerprint");
    value.put("fingerprint", hash(value));
    value.put("status", status);
    value.put("currentActions", actions);
}

fn hash(value: &Value) -> String {
    let is_empty = value
        .entries("")
        .all(|(_, field)| field.as_array().is_some_and(Vec::is_empty));
    if is_empty {
        return EMPTY.into();
    }
    let bytes = serde_json::to_vec(value).unwrap_or_default();
    BASE64_URL_SAFE.encode(digest::<8>(&bytes))
}
