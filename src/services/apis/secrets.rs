//! Secret Manager's secrets and their versions.

use crate::services::core::{ApiError, Call, Result, Tx};
use crate::services::standard::{self, Collection, Standard, Verb};
use crate::world::{Json, Name};
use serde_json::{Value, json};

pub(crate) static API: Standard = Standard {
    name: "secretmanager",
    collections: &[("secrets", &Secrets), ("versions", &Versions)],
    // Terraform relies on this.
    ignores_unknown_fields: true,
    verbs: &[
        ("projects.secrets.addVersion", Verb::Json(add_version)),
        ("projects.secrets.versions.get", Verb::Json(|tx, call| API.read(tx, &version_name(tx, call)))),
        ("projects.secrets.versions.access", Verb::Json(access)),
        ("projects.secrets.versions.enable", Verb::Json(|tx, call| set_state(tx, call, "ENABLED"))),
        ("projects.secrets.versions.disable", Verb::Json(|tx, call| set_state(tx, call, "DISABLED"))),
        ("projects.secrets.versions.destroy", Verb::Json(|tx, call| set_state(tx, call, "DESTROYED"))),
    ],
    ..Standard::USUAL
};

struct Secrets;
struct Versions;

/// Secret Manager answers with the project's number, whichever way it was asked.
fn numbered(tx: &Tx, name: &str) -> String {
    name.replacen(&format!("projects/{}", tx.project.id), &format!("projects/{}", tx.project.number), 1)
}

impl Collection for Secrets {
    fn actions(&self) -> &'static [&'static str] {
        &["create", "patch", "delete"]
    }

    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Secret [{name}] not found."))
    }

    fn prepare(&self, tx: &mut Tx, name: &str, secret: &mut Value) -> Result<()> {
        if !secret.has("replication.automatic") && secret.list("replication.userManaged.replicas").is_empty() {
            return Err(ApiError::bad_request("Secret.replication must be specified."));
        }
        secret.put("name", numbered(tx, name));
        standard::check_id(name.leaf(), "_-", 1..=255)
    }
}

impl Collection for Versions {
    fn actions(&self) -> &'static [&'static str] {
        &[]
    }

    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Secret Version [{name}] not found."))
    }

    fn container(&self, name: &str, _: &Value) -> Option<String> {
        Some(name.parent().parent().into())
    }

    fn prepare(&self, tx: &mut Tx, name: &str, version: &mut Value) -> Result<()> {
        version.put("name", numbered(tx, name));
        version.put("replicationStatus", API.load(tx, name.parent().parent())?.pull("replication"));
        Ok(())
    }
}

/// The version that a call names by its number, by an alias or as `latest`.
fn version_name(tx: &Tx, call: &Call) -> String {
    let (collection, given) = (call.resource.parent(), call.resource.leaf());
    if given == "latest" {
        return format!("{collection}/{}", tx.members(collection).len());
    }
    let secret = tx.get(collection.parent());
    let alias = secret.as_ref().and_then(|secret| secret.at("versionAliases")[given].as_str());
    format!("{collection}/{}", alias.unwrap_or(given))
}

fn add_version(tx: &mut Tx, call: &Call) -> Result<Value> {
    if call.body.given("payload.data").is_none() {
        return Err(ApiError::bad_request("Secret Payload cannot be empty."));
    }
    let version = json!({"state": "ENABLED", "clientSpecifiedPayloadChecksum": call.body.has("payload.dataCrc32c")});
    let name = API.add(tx, &format!("{}/versions", call.resource), None, version)?;
    tx.set_note(&name, "payload", call.body.at("payload").clone());
    API.read(tx, &name)
}

fn wrong_state(version: &Value) -> ApiError {
    ApiError::precondition(format!("Secret Version [{}] is in {} state.", version.text("name"), version.text("state")))
}

fn access(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = version_name(tx, call);
    let version = API.load(tx, &name)?;
    match version.text("state") {
        "ENABLED" => Ok(json!({"name": version.at("name"), "payload": tx.notes(&name).at("payload")})),
        _ => Err(wrong_state(&version)),
    }
}

fn set_state(tx: &mut Tx, call: &Call, state: &str) -> Result<Value> {
    let name = version_name(tx, call);
    let mut version = API.load(tx, &name)?;
    standard::check_etag(call.body.given("etag"), &version)?;
    if version.text("state") == "DESTROYED" {
        return Err(wrong_state(&version));
    }
    if state == "DESTROYED" {
        version.put("destroyTime", tx.now.to_string());
        tx.set_note(&name, "payload", Value::Null);
    }
    version.put("state", state);
    API.write(tx, &name, version)?;
    API.read(tx, &name)
}
