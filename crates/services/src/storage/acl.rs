//! Objects' access control lists. They are recorded, and keep nobody out. An object holds one only once it is given one.

use super::{API, bucket_of, buckets, invalid, objects, touch};
use crate::core::identity::USER;
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::Json;
use serde_json::{Value, json};

/// What each predefined list grants besides the object's owner. `#` is the number of the bucket's project.
const PREDEFINED: [(&str, &[(&str, &str)]); 6] = [
    ("authenticatedRead", &[("allAuthenticatedUsers", "READER")]),
    ("bucketOwnerFullControl", &[("project-owners-#", "OWNER")]),
    ("bucketOwnerRead", &[("project-owners-#", "READER")]),
    ("private", &[]),
    (
        "projectPrivate",
        &[
            ("project-owners-#", "OWNER"),
            ("project-editors-#", "OWNER"),
            ("project-viewers-#", "READER"),
        ],
    ),
    ("publicRead", &[("allUsers", "READER")]),
];

fn entry(entity: &str, role: &str) -> Result<Value> {
    let is_named = ["domain-", "group-", "project-", "user-"]
        .iter()
        .any(|kind| entity.starts_with(kind));
    if !(is_named || ["allAuthenticatedUsers", "allUsers"].contains(&entity)) {
        return Err(invalid(format!("'{entity}' is not an entity.")));
    }
    if !["OWNER", "READER"].contains(&role) {
        return Err(invalid(format!(
            "The role '{role}' is neither OWNER nor READER."
        )));
    }
    Ok(json!({"entity": entity, "kind": "storage#objectAccessControl", "role": role}))
}

fn predefined(bucket: &Value, name: &str) -> Result<Vec<Value>> {
    let found = PREDEFINED.iter().find(|(known, _)| *known == name);
    let (_, grants) = found.ok_or_else(|| invalid(format!("'{name}' is not a predefined ACL.")))?;
    let others = grants
        .iter()
        .map(|(entity, role)| entry(&entity.replace('#', bucket.text("projectNumber")), role));
    [entry(&format!("user-{USER}"), "OWNER")]
        .into_iter()
        .chain(others)
        .collect()
}

fn check_allowed(bucket: &Value, verb: &str) -> Result<()> {
    if buckets::is_uniform(bucket) {
        let why = "for an object when uniform bucket-level access is enabled";
        return Err(invalid(format!("Cannot {verb} legacy ACL {why}.")));
    }
    Ok(())
}

/// Gives an object the list that a write of it names, if it names one.
pub(super) fn apply(bucket: &Value, call: &Call, object: &mut Value) -> Result<()> {
    let sent = call
        .body
        .list("acl")
        .iter()
        .map(|it| entry(it.text("entity"), it.text("role")));
    let list = match call
        .query
        .given("predefinedAcl")
        .or(call.query.given("destinationPredefinedAcl"))
    {
        Some(name) => predefined(bucket, name)?,
        None => sent.collect::<Result<_>>()?,
    };
    if !list.is_empty() {
        check_allowed(bucket, "insert")?;
        object.put("acl", list);
    }
    Ok(())
}

/// Every method of `objectAccessControls`.
pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (bucket, action) = (buckets::load(tx, bucket_of(call))?, call.action());
    let (name, mut object) = objects::named(tx, call)?;
    check_allowed(&bucket, if action == "list" { "get" } else { action })?;
    object.fill("acl", predefined(&bucket, "projectPrivate")?);
    let entity = call
        .query
        .given("entity")
        .unwrap_or(call.body.text("entity"));
    let old = object
        .list("acl")
        .iter()
        .find(|it| it.text("entity") == entity)
        .cloned();
    let old = old
        .ok_or_else(|| ApiError::new(404, format!("The object's ACL has no entry for {entity}.")));
    let new = match action {
        "list" => {
            return Ok(json!({"items": object.at("acl"), "kind": "storage#objectAccessControls"}));
        }
        "get" => return old,
        "insert" => Some(entry(entity, call.body.text("role"))?),
        "delete" => old.map(|_| None)?,
        _ => Some(entry(
            entity,
            call.body.given("role").unwrap_or(old?.text("role")),
        )?),
    };
    object.discard("acl", |it| it.text("entity") == entity);
    if let Some(new) = &new {
        object.push("acl", new.clone());
    }
    touch(tx, &mut object);
    tx.store(&API, &name, &object);
    Ok(new.unwrap_or(json!({})))
}
