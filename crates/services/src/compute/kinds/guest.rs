//! What an instance's guest would have written. None boots, so there is next to nothing.

use crate::compute::link;
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

const FIRST_PORT: &str = "No guest runs in fauxzone.\n";

/// Serves `getSerialPortOutput`. The meanings of `port` and `start` are from their descriptions.
/// The refusal of a stopped instance is from memory.
pub(super) fn serial_output(_: &mut Tx, call: &Call, instance: Value) -> Result<Value> {
    let port = call.query.int("port").unwrap_or(1);
    if !(1..=4).contains(&port) {
        return Err(ApiError::invalid("port", port, "Must be from 1 to 4."));
    }
    if instance.text("status") != "RUNNING" {
        return Err(ApiError::not_ready(&call.resource));
    }
    let output = if port == 1 { FIRST_PORT } else { "" };
    let length = output.len() as i64;
    let start = call.query.int("start").unwrap_or_default();
    // A negative start counts from the end.
    let start = if start < 0 { length + start } else { start };
    let start = start.clamp(0, length);
    Ok(json!({
        "contents": output[start as usize..],
        "next": length.to_string(),
        "selfLink": link(&format!("{}/serialPortOutput", call.resource)),
        "start": start.to_string(),
    }))
}

/// Serves `getGuestAttributes`. The errors' words are from memory.
pub(super) fn attributes(tx: &mut Tx, call: &Call, instance: Value) -> Result<Value> {
    let project = tx.load(&format!("projects/{}", call.resource.project()))?;
    let mut items = instance
        .list("metadata.items")
        .iter()
        .chain(project.list("commonInstanceMetadata.items"));
    let setting = items.find(|item| item.text("key") == "enable-guest-attributes");
    if !setting.is_some_and(|item| item.text("value").eq_ignore_ascii_case("true")) {
        return Err(ApiError::bad_request(
            "Guest attributes endpoint access is disabled.",
        ));
    }
    match call
        .query
        .given("variableKey")
        .or(call.query.given("queryPath"))
    {
        Some(key) => Err(ApiError::new(
            404,
            format!("The resource '{key}' of type 'Guest Attribute' was not found."),
        )),
        None => Ok(json!({"selfLink": link(&format!("{}/guestAttributes/", call.resource))})),
    }
}
