//! Making an object from others.

use super::{bucket_of, conditions, content, invalid, objects};
use crate::core::{Call, Result, Tx};
use fauxzone_model::world::Json;
use serde_json::{Value, json};

const MOST_SOURCES: usize = 32;

/// The stored name and the document of the object that a call copies.
fn source(tx: &Tx, call: &Call) -> Result<(String, Value)> {
    let bucket = call.query.given("sourceBucket").unwrap_or(bucket_of(call));
    let (name, object) = objects::find(
        tx,
        bucket,
        call.query.text("sourceObject"),
        call.query.given("sourceGeneration"),
    )?;
    conditions::check(call, &call.query, "ifSource", Some(&object))?;
    Ok((name, object))
}

/// The copy has the metadata that the call gives, or else the source's.
pub(super) fn copy(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (name, original) = source(tx, call)?;
    objects::check_key(&original, call.query.given("sourceKeyHash"))?;
    let mut given = call.body.clone();
    if !objects::SETTABLE.iter().any(|field| given.has(field)) {
        given.copy(&original, &objects::SETTABLE);
        for field in ["eventBasedHold", "retention", "temporaryHold"] {
            given.pull(field);
        }
    }
    let object = objects::draft(tx, call, &given)?;
    let bytes = content::read_all(tx, &name)?;
    objects::commit(tx, object, &bytes)
}

pub(super) fn rewrite(tx: &mut Tx, call: &Call) -> Result<Value> {
    let object = copy(tx, call)?;
    let size = object.at("size");
    Ok(json!({
        "done": true,
        "kind": "storage#rewriteResponse",
        "objectSize": size,
        "resource": object,
        "totalBytesRewritten": size,
    }))
}

pub(super) fn rename(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (name, original) = source(tx, call)?;
    if name == call.resource {
        return Err(invalid(
            "Source and destination object names must be different.",
        ));
    }
    let mut object = objects::draft(tx, call, &original)?;
    let bytes = content::read_all(tx, &name)?;
    object.copy(&original, &["customerEncryption", "kmsKeyName"]);
    objects::retire(tx, &name, original, false)?;
    objects::commit(tx, object, &bytes)
}

pub(super) fn compose(tx: &mut Tx, call: &Call) -> Result<Value> {
    let sources = call.body.list("sourceObjects");
    if !(1..=MOST_SOURCES).contains(&sources.len()) {
        let count = sources.len();
        return Err(invalid(format!(
            "The number of source components provided ({count}) must be from 1 to {MOST_SOURCES}."
        )));
    }
    let mut object = objects::draft(tx, call, call.body.at("destination"))?;
    let mut bytes = Vec::new();
    let mut components = 0_i64;
    for source in sources {
        let (name, part) = find_component(tx, call, source)?;
        conditions::check(call, source.at("objectPreconditions"), "if", Some(&part))?;
        objects::check_key(&part, call.query.given("keyHash"))?;
        content::check_length(bytes.len() + content::length(tx, &name))?;
        bytes.extend(content::read_all(tx, &name)?);
        components = components.saturating_add(part.int("componentCount").unwrap_or(1));
    }
    if call.body.flag("deleteSourceObjects") {
        for source in sources {
            // A source may be named twice.
            if let Ok((name, part)) = find_component(tx, call, source) {
                objects::retire(tx, &name, part, true)?;
            }
        }
    }
    object.put("componentCount", components.min(i32::MAX.into()));
    objects::commit(tx, object, &bytes)
}

/// The stored name and the document of one of a `compose`'s sources.
fn find_component(tx: &Tx, call: &Call, source: &Value) -> Result<(String, Value)> {
    objects::find(
        tx,
        bucket_of(call),
        source.text("name"),
        source.given("generation"),
    )
}
