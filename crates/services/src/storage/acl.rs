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
    let Some((_, grants)) = PREDEFINED.iter().find(|(known, _)| *known == name) else {
        return Err(invalid(format!("'{name}' is not a predefined ACL.")));
    };
    let mut list = vec![entry(&format!("user-{USER}"), "OWNER")?];
    for (entity, role) in *grants {
        let entity = entity.replace('#', bucket.text("projectNumber"));
        list.push(entry(&entity, role)?);
    }
    Ok(list)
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
    let query = &call.query;
    let name = query
        .given("predefinedAcl")
        .or(query.given("destinationPredefinedAcl"));
    let list = match name {
        Some(name) => predefined(bucket, name)?,
        None => {
            let sent = call.body.list("acl").iter();
            sent.map(|item| entry(item.text("entity"), item.text("role")))
                .collect::<Result<_>>()?
        }
    };
    if !list.is_empty() {
        check_allowed(bucket, "insert")?;
        object.put("acl", list);
    }
    Ok(())
}

fn find_entry<'a>(list: &'a [Value], entity: &str) -> Result<&'a Value> {
    let found = list.iter().find(|item| item.text("entity") == entity);
    found.ok_or_else(|| ApiError::new(404, format!("The object's ACL has no entry for {entity}.")))
}

/// Every method of `objectAccessControls`.
pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Value> {
    let action = call.action();
    let bucket = buckets::load(tx, bucket_of(call))?;
    let (name, mut object) = objects::named(tx, call)?;
    check_allowed(&bucket, if action == "list" { "get" } else { action })?;
    object.fill("acl", predefined(&bucket, "projectPrivate")?);
    let entity = call
        .query
        .given("entity")
        .unwrap_or(call.body.text("entity"));
    let list = object.list("acl");
    let new = match action {
        "list" => return Ok(json!({"items": list, "kind": "storage#objectAccessControls"})),
        "get" => return find_entry(list, entity).cloned(),
        "insert" => Some(entry(entity, call.body.text("role"))?),
        "delete" => {
            find_entry(list, entity)?;
            None
        }
        _ => {
            let old = find_entry(list, entity)?;
            let role = call.body.given("role").unwrap_or(old.text("role"));
            Some(entry(entity, role)?)
        }
    };
    object.discard("acl", |it| it.text("entity") == entity);
    if let Some(new) = &new {
        object.push("acl", new.clone());
    }
    touch(tx, &mut object);
    tx.store(&API, &name, &object);
    Ok(new.unwrap_or(json!({})))
}
