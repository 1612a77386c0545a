//! Secret Manager's secrets and their versions.

mod rules;

use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::{self, Hooks, Standard, Verb};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use fauxzone_model::world::{Json, Name, Note, later};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// What a version holds, until it is destroyed.
const PAYLOAD: Note<Value> = Note::new("payload");
/// Its bytes, in base64.
const PAYLOAD_DATA: Note<String> = Note::new("payload.data");

pub static API: Standard = Standard {
    hooks: &[("secrets", &Secrets), ("versions", &Versions)],
    populate: give_payload,
    verbs: &[
        ("projects.secrets.addVersion", Verb::Json(add_version)),
        (
            "projects.secrets.versions.get",
            Verb::Json(|tx, call| API.read(tx, &version_name(tx, call)?)),
        ),
        ("projects.secrets.versions.access", Verb::Json(access)),
        (
            "projects.secrets.versions.enable",
            Verb::Json(|tx, call| set_state(tx, call, "ENABLED")),
        ),
        (
            "projects.secrets.versions.disable",
            Verb::Json(|tx, call| set_state(tx, call, "DISABLED")),
        ),
        (
            "projects.secrets.versions.destroy",
            Verb::Json(|tx, call| set_state(tx, call, "DESTROYED")),
        ),
    ],
    ..Standard::new("secretmanager")
};

/// From the description of `SecretPayload`.
const MOST_PAYLOAD_BYTES: usize = 64 << 10;

/// What a version that exists already holds, as no reply to a `get` shows that: `REDACTED`, in base64.
const UNKNOWN_PAYLOAD: &str = "UkVEQUNURUQ=";

const SCHEDULED: &str = "scheduledDestroyTime";

struct Secrets;
struct Versions;

/// Secret Manager answers with the project's number, whichever way it was asked.
fn numbered(tx: &Tx, name: &str) -> String {
    name.replacen(
        &format!("projects/{}", tx.project.id),
        &format!("projects/{}", tx.project.number),
        1,
    )
}

impl Hooks for Secrets {
    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Secret [{name}] not found."))
    }

    fn complete(&self, tx: &mut Tx, name: &str, secret: &mut Value) -> Result<()> {
        if !secret.has("replication.automatic")
            && secret.list("replication.userManaged.replicas").is_empty()
        {
            return Err(ApiError::bad_request(
                "Secret.replication must be specified.",
            ));
        }
        if !tx.is_adopting {
            rules::check(tx, secret, &tx.get(name).unwrap_or_default())?;
        }
        // The description has `ttl` as input only, and `expireTime` as always given in its place.
        if let Value::String(ttl) = secret.pull("ttl") {
            let seconds = ttl.trim_end_matches('s').parse().unwrap_or(f64::NAN);
            let ttl = SignedDuration::try_from_secs_f64(seconds)
                .map_err(|_| ApiError::bad_request(format!("The ttl '{ttl}' is out of range.")))?;
            secret.put("expireTime", later(tx.now, ttl).to_string());
        }
        secret.put("name", numbered(tx, name));
        standard::check_id(name.leaf(), "_-", 1..=255)
    }
}

impl Hooks for Versions {
    fn new_id(&self, tx: &mut Tx, collection: &str) -> String {
        standard::next_number(tx, collection)
    }

    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Secret Version [{name}] not found."))
    }

    fn complete(&self, tx: &mut Tx, name: &str, version: &mut Value) -> Result<()> {
        version.put("name", numbered(tx, name));
        version.fill("state", "ENABLED");
        let mut secret = API.load(tx, name.parent().parent())?;
        version.put("replicationStatus", secret.pull("replication"));
        Ok(())
    }

    /// A version whose destruction was delayed is destroyed once its time has come.
    fn present(&self, tx: &Tx, _: &str, version: &mut Value) {
        let due = version.text(SCHEDULED).parse::<Timestamp>();
        if due.is_ok_and(|due| due <= tx.now) {
            let time = version.pull(SCHEDULED);
            version.put("destroyTime", time);
            version.put("state", "DESTROYED");
        }
    }
}

fn give_payload(tx: &mut Tx, name: &str) {
    if name.collection() == "versions" {
        tx.set_note(name, PAYLOAD_DATA, UNKNOWN_PAYLOAD.into());
    }
}

/// The version that a call names by its number, by an alias or as `latest`.
fn version_name(tx: &Tx, call: &Call) -> Result<String> {
    let collection = call.resource.parent();
    let given = call.resource.leaf();
    if given == "latest" {
        let count = tx.members(collection).len();
        if count == 0 {
            // The words are from memory.
            let secret = collection.parent();
            let message = format!("Secret [{secret}] not found or has no versions.");
            return Err(ApiError::new(404, message));
        }
        return Ok(format!("{collection}/{count}"));
    }
    let secret = tx.get(collection.parent());
    let alias = secret
        .as_ref()
        .and_then(|secret| secret.at("versionAliases")[given].as_str());
    Ok(format!("{collection}/{}", alias.unwrap_or(given)))
}

/// JSON's bytes may be in either alphabet of base64, with or without padding.
fn decode(data: &str) -> Option<Vec<u8>> {
    let unpadded = data.trim_end_matches('=');
    let standard = unpadded.replace('-', "+").replace('_', "/");
    BASE64_STANDARD_NO_PAD.decode(standard).ok()
}

fn checked_data(payload: &Value) -> Result<Vec<u8>> {
    let Some(bytes) = decode(payload.text("data")) else {
        return Err(ApiError::bad_request(
            "Invalid value at 'payload.data' (TYPE_BYTES), Base64 decoding failed.",
        ));
    };
    if bytes.is_empty() {
        return Err(ApiError::bad_request("Secret Payload cannot be empty."));
    }
    if bytes.len() > MOST_PAYLOAD_BYTES {
        return Err(ApiError::bad_request(format!(
            "Secret Payload cannot be larger than {MOST_PAYLOAD_BYTES} bytes."
        )));
    }
    if payload
        .int("dataCrc32c")
        .is_some_and(|given| given != i64::from(crc32c::crc32c(&bytes)))
    {
        return Err(ApiError::bad_request(
            "The checksum in payload.data_crc32c is not that of payload.data.",
        ));
    }
    Ok(bytes)
}

fn add_version(tx: &mut Tx, call: &Call) -> Result<Value> {
    let data = checked_data(call.body.at("payload"))?;
    let version = json!({
        "clientSpecifiedPayloadChecksum": call.body.has("payload.dataCrc32c"),
    });
    let name = API.add(tx, &format!("{}/versions", call.resource), None, version)?;
    tx.set_note(&name, PAYLOAD_DATA, BASE64_STANDARD.encode(data));
    API.read(tx, &name)
}

fn wrong_state(version: &Value) -> ApiError {
    ApiError::precondition(format!(
        "Secret Version [{}] is in {} state.",
        version.text("name"),
        version.text("state")
    ))
}

fn access(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = version_name(tx, call)?;
    let version = API.read(tx, &name)?;
    if version.text("state") != "ENABLED" {
        return Err(wrong_state(&version));
    }
    let data = tx.note_json(&name, PAYLOAD_DATA).text("");
    let checksum = decode(data).map(|bytes| crc32c::crc32c(&bytes).to_string());
    Ok(json!({"name": version.at("name"), "payload": {"data": data, "dataCrc32c": checksum}}))
}

fn set_state(tx: &mut Tx, call: &Call, state: &str) -> Result<Value> {
    let name = version_name(tx, call)?;
    let mut version = API.read(tx, &name)?;
    standard::check_etag(call.body.given("etag"), &version)?;
    if version.text("state") == "DESTROYED" {
        return Err(wrong_state(&version));
    }
    let secret = API.load(tx, name.parent().parent())?;
    let delay = secret.text("versionDestroyTtl").parse::<SignedDuration>();
    version.put("state", state);
    match (state, delay) {
        ("DESTROYED", Ok(delay)) if delay.is_positive() => {
            version.put("state", "DISABLED");
            version.fill(SCHEDULED, later(tx.now, delay).to_string());
        }
        ("DESTROYED", _) => {
            version.pull(SCHEDULED);
            version.put("destroyTime", tx.now.to_string());
            tx.remove_note(&name, PAYLOAD);
        }
        // Enabling or disabling a version calls its destruction off.
        _ => version.put(SCHEDULED, Value::Null),
    }
    API.write(tx, &name, version)?;
    API.read(tx, &name)
}
