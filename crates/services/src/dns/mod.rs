//! Cloud DNS. It answers no queries. The errors' words and reasons are from memory.

pub mod adoption;
mod policies;
mod records;
mod zones;

use crate::core::links::{name_in, texts_at};
use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::Verb::Json as Plain;
use crate::standard::{Standard, stored_page, stored_policy};
use fauxzone_model::world::{Json, Name, is_label};
use serde_json::Value;

pub static API: Standard = Standard {
    name: "dns",
    subject,
    ignores_unknown_fields: true,
    verbs: &[
        ("changes.create", Plain(records::change)),
        ("changes.get", Plain(get)),
        ("changes.list", Plain(records::list_changes)),
        ("managedZoneOperations.get", Plain(get)),
        ("managedZones.create", Plain(zones::create)),
        ("managedZones.get", Plain(get)),
        (
            "managedZones.list",
            Plain(|tx, call| list(tx, call, "managedZones")),
        ),
        ("managedZones.patch", Plain(zones::change)),
        ("managedZones.update", Plain(zones::change)),
        ("managedZones.delete", Plain(zones::delete)),
        ("managedZones.getIamPolicy", Plain(stored_policy)),
        ("managedZones.setIamPolicy", Plain(stored_policy)),
        ("managedZones.testIamPermissions", Plain(stored_policy)),
        ("policies.create", Plain(policies::create)),
        ("policies.get", Plain(get)),
        (
            "policies.list",
            Plain(|tx, call| list(tx, call, "policies")),
        ),
        ("policies.patch", Plain(policies::change)),
        ("policies.update", Plain(policies::change)),
        ("policies.delete", Plain(policies::delete)),
        ("resourceRecordSets.create", Plain(records::create)),
        ("resourceRecordSets.get", Plain(get)),
        ("resourceRecordSets.list", Plain(records::list)),
        ("resourceRecordSets.patch", Plain(records::patch)),
        ("resourceRecordSets.delete", Plain(records::delete)),
    ],
    ..Standard::USUAL
};

/// Organization policies have the name `policies`, so these are stored as `dnsPolicies`.
fn subject(call: &Call, path: &str) -> String {
    let name = match call.method.id {
        "dns.managedZones.create" | "dns.policies.create" => {
            format!("{path}/{}", call.body.text("name").replace('/', "%2F"))
        }
        "dns.resourceRecordSets.create" => records::name_of(path.parent(), &call.body),
        _ => path.into(),
    };
    let policies = format!("projects/{}/policies", name.project());
    name.strip_prefix(&policies).map_or(name.clone(), |rest| {
        format!("projects/{}/dnsPolicies{rest}", name.project())
    })
}

fn load(tx: &Tx, name: &str) -> Result<Value> {
    let parameter = match (name.part(2), name.part(4)) {
        ("dnsPolicies", _) => "policy",
        (_, "") => "managedZone",
        _ => "name",
    };
    let missing = || {
        format!(
            "The 'parameters.{parameter}' resource named '{}' does not exist.",
            name.leaf()
        )
    };
    tx.get(name).ok_or_else(|| ApiError::new(404, missing()))
}

fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    load(tx, &call.resource)
}

fn list(tx: &mut Tx, call: &Call, field: &str) -> Result<Value> {
    let wanted = call.query.given("dnsName");
    stored_page(tx, call, &call.resource, field, |item| {
        wanted
            .is_none_or(|wanted| item.text("dnsName") == wanted)
            .then_some(item)
    })
}

fn invalid(field: &str, value: &str) -> ApiError {
    ApiError::bad_request(format!("Invalid value for '{field}': '{value}'")).because("invalid")
}

fn already_exists(field: &str, id: &str) -> ApiError {
    ApiError::new(
        409,
        format!("The resource '{field}' named '{id}' already exists"),
    )
    .because("alreadyExists")
}

/// The body of a create, with an id. `entity` is what errors call it.
fn fresh(tx: &mut Tx, call: &Call, entity: &str) -> Result<Value> {
    let id = call.resource.leaf();
    if !is_label(id, 1..=63) {
        return Err(invalid(&format!("{entity}.name"), id));
    }
    if tx.exists(&call.resource) {
        return Err(already_exists(entity, id));
    }
    tx.check_room()?;
    let mut document = call.body.clone();
    document.put("id", tx.chance().id());
    Ok(document)
}

/// What a patch or an update makes of a document, which keeps its `fixed` fields.
fn revised(call: &Call, old: &Value, fixed: &[&str]) -> Value {
    let mut document = if call.action() == "patch" {
        old.clone()
    } else {
        Value::Null
    };
    json_patch::merge(&mut document, &call.body);
    document.copy(old, fixed);
    document
}

/// The networks whose URLs are at a path. They must exist.
fn networks(tx: &Tx, name: &str, document: &Value, path: &str) -> Result<Vec<String>> {
    let checked = |url: &str| {
        let network = name_in(name, url);
        let is_network =
            url.contains("://") && network.collection() == "networks" && tx.exists(&network);
        if is_network {
            Ok(network)
        } else {
            Err(invalid(path, url))
        }
    };
    texts_at(document, path).into_iter().map(checked).collect()
}
