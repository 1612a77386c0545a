//! Uploads: whole in one call, or resumable over many.

use super::{API, bucket_name, bucket_of, conditions, content, invalid, object_name, objects};
use crate::core::{ApiError, Call, Reply, Result, Transfer, Tx};
use fauxzone_model::world::Json;
use serde_json::{Value, json};

/// Of a part that is not the last, Google keeps a multiple of this.
const QUANTUM: usize = 256 << 10;

pub(super) fn insert(tx: &mut Tx, call: &Call) -> Result<Reply> {
    if let Some(id) = call.query.given("upload_id") {
        return resume(tx, call, &upload_name(id));
    }
    let mut object = objects::draft(tx, call, &call.body)?;
    match call.query.text("uploadType") {
        "media" | "multipart" => {
            take_checksums(call, &mut object);
            objects::commit(tx, object, &call.content).map(Reply::json)
        }
        "resumable" => {
            let declared: Option<usize> = call.query.text("uploadLength").parse().ok();
            content::check_length(declared.unwrap_or_default())?;
            tx.check_room()?;
            let id = tx.chance().hex::<16>();
            let conditions: serde_json::Map<_, _> = call
                .query
                .entries("")
                .filter(|(key, _)| key.starts_with("if"))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            tx.store(
                &API,
                &upload_name(&id),
                &json!({"object": object, "conditions": conditions, "declared": declared}),
            );
            tx.set_owner(&upload_name(&id), Some(&bucket_name(bucket_of(call))));
            Ok(Reply::Transfer(Transfer::Opened(id)))
        }
        _ => Err(ApiError::bad_request(
            "Upload requests must include an uploadType URL parameter and a URL path beginning with /upload/",
        )
        .because("wrongUrlForUpload")),
    }
}

fn upload_name(id: &str) -> String {
    format!("~uploads/{id}")
}

/// Copies the sums of a header such as `crc32c=AAAAAA==,md5=…`.
fn take_checksums(call: &Call, object: &mut Value) {
    for (kind, sum) in call
        .query
        .text("hash")
        .split(',')
        .filter_map(|entry| entry.trim().split_once('='))
    {
        object.put(if kind == "md5" { "md5Hash" } else { "crc32c" }, sum);
    }
}

/// Where a part starts, if it has bytes, and the length of the whole, if that is known. Without a header it is all.
fn place(header: &str, length: usize) -> Option<(Option<usize>, Option<usize>)> {
    if header.is_empty() {
        return Some((Some(0), Some(length)));
    }
    let (part, total) = header.strip_prefix("bytes ")?.split_once('/')?;
    let total = if total == "*" {
        None
    } else {
        Some(total.parse().ok()?)
    };
    if part == "*" {
        return Some((None, total)).filter(|_| length == 0);
    }
    let (first, last) = part.split_once('-')?;
    let first: usize = first.parse().ok()?;
    let end = first.checked_add(length)?;
    match last {
        "*" => Some((Some(first), Some(end))),
        _ => Some((Some(first), total)).filter(|_| last.parse::<i128>() == Ok(end as i128 - 1)),
    }
}

fn resume(tx: &mut Tx, call: &Call, name: &str) -> Result<Reply> {
    let mut upload = tx
        .get(name)
        .ok_or_else(|| ApiError::new(404, "No such upload."))?;
    // A client that missed the last reply asks again.
    if upload.has("result") {
        return Ok(Reply::json(upload.pull("result")));
    }
    if call.query.flag("cancel") {
        tx.destroy(name)?;
        return Ok(Reply::Transfer(Transfer::Cancelled));
    }
    let (header, had) = (call.query.text("contentRange"), content::length(tx, name));
    let unreadable = || {
        invalid(format!(
            "Content-Range '{header}' does not describe the {} byte(s) in the request body.",
            call.content.len()
        ))
    };
    let (start, total) = place(header, call.content.len()).ok_or_else(unreadable)?;
    let start = start.unwrap_or(had);
    if start > had {
        return Err(invalid(format!(
            "Invalid request. According to the Content-Range header, the upload offset is {start} byte(s), which exceeds \
             already uploaded size of {had} byte(s)."
        )));
    }
    let fresh = call.content.get(had - start..).unwrap_or_default();
    let length = had + fresh.len();
    if total.is_some_and(|total| total < length) {
        return Err(invalid(format!(
            "Invalid request. The upload has {length} byte(s), which is more than Content-Range '{header}' gives in all."
        )));
    }
    content::check_length(total.unwrap_or(length))?;
    if let (Some(declared), Some(total)) = (upload.int("declared"), total)
        && declared != total as i64
    {
        return Err(invalid(format!(
            "Invalid request. The upload has {total} byte(s) in all, and X-Upload-Content-Length gave {declared}."
        )));
    }
    if total != Some(length) {
        if (1..QUANTUM).contains(&call.content.len()) {
            return Err(invalid(format!(
                "Invalid request. The number of bytes uploaded is required to be equal or greater than {QUANTUM}, except for \
                 the final request (it's recommended to be the exact multiple of {QUANTUM}). The received request contained \
                 {} bytes, which does not meet this requirement.",
                call.content.len()
            )));
        }
        content::append(tx, name, &fresh[..fresh.len() - fresh.len() % QUANTUM])?;
        return Ok(Reply::Transfer(Transfer::Unfinished(content::length(
            tx, name,
        ))));
    }
    let mut object = upload.pull("object");
    let live = tx.get(&object_name(object.text("bucket"), object.text("name")));
    conditions::check(call, upload.at("conditions"), "if", live.as_ref())?;
    take_checksums(call, &mut object);
    let mut bytes = content::read_all(tx, name)?;
    bytes.extend_from_slice(fresh);
    tx.owned(name).iter().for_each(|piece| tx.remove(piece));
    tx.set_note(name, "pieces", Value::Null);
    let object = objects::commit(tx, object, &bytes)?;
    tx.store(&API, name, &json!({ "result": object }));
    // The record is of use for as long as this generation is live.
    tx.set_owner(
        name,
        Some(&object_name(object.text("bucket"), object.text("name"))),
    );
    Ok(Reply::json(object))
}
