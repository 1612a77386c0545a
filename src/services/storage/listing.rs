//! Lists of buckets and objects. A page's token is the last name that it covers.

use super::{bucket_name, bucket_of, buckets, invalid, object_name, refuse_unmodelled};
use crate::services::core::{Call, Result, Tx};
use crate::world::{Json, project_number};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::{Value, json};

const LARGEST_PAGE: usize = 1000;

/// The name after which a page starts, and how many entries it may have.
fn page(call: &Call) -> Result<(String, usize)> {
    refuse_unmodelled(call)?;
    let after = BASE64.decode(call.query.text("pageToken")).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let size = call.query.int("maxResults").filter(|size| *size > 0).map_or(LARGEST_PAGE, |size| size as usize);
    Ok((after.ok_or_else(|| invalid("Invalid page token."))?, size.min(LARGEST_PAGE)))
}

pub(super) fn buckets(tx: &mut Tx, call: &Call) -> Result<Value> {
    let ((after, size), prefix) = (page(call)?, bucket_name(call.query.text("prefix")));
    let number = project_number(call.query.text("project")).to_string();
    let mut names =
        tx.tagged(buckets::of_project(&number)).filter(|name| name.starts_with(&prefix) && name[..] > after[..]);
    let shown: Vec<_> = names.by_ref().take(size).collect();
    let token = names.next().and(shown.last()).map(|last| BASE64.encode(last.as_bytes()));
    let items: Vec<_> = shown.iter().filter_map(|name| tx.get(name)).collect();
    Ok(json!({"items": items, "kind": "storage#buckets", "nextPageToken": token}))
}

pub(super) fn objects(tx: &mut Tx, call: &Call) -> Result<Value> {
    buckets::load(tx, bucket_of(call))?;
    let ((mut after, size), query) = (page(call)?, &call.query);
    let (prefix, end) = (query.text("prefix"), query.given("endOffset"));
    let (stored_prefix, first) =
        (object_name(bucket_of(call), prefix), object_name(bucket_of(call), query.text("startOffset")));
    let (mut items, mut folders, mut token) = (Vec::new(), Vec::new(), None);
    while let Some((stored, record)) = tx.scan(&stored_prefix, &after).find(|(stored, _)| stored[..] >= first[..]) {
        let object = record.document();
        let name = object.text("name");
        if end.is_some_and(|end| name >= end) {
            break;
        }
        if object.has("timeDeleted") && !query.flag("versions") {
            after = stored.to_string();
            continue;
        }
        if items.len() + folders.len() >= size {
            token = Some(BASE64.encode(&after));
            break;
        }
        after = stored.to_string();
        let below = name.strip_prefix(prefix).unwrap_or_default();
        let folder_end = query.given("delimiter").and_then(|delimiter| Some(below.find(delimiter)? + delimiter.len()));
        if let Some(folder_end) = folder_end {
            let folder = [prefix, &below[..folder_end]].concat();
            after = after.max(format!("{}{}", object_name(bucket_of(call), &folder), char::MAX));
            folders.push(folder);
        }
        if folder_end.is_none_or(|end| end == below.len() && query.flag("includeTrailingDelimiter")) {
            items.push(object);
        }
    }
    items.sort_by_cached_key(|object| (object.text("name").to_owned(), object.int("generation")));
    Ok(json!({"items": items, "kind": "storage#objects", "nextPageToken": token, "prefixes": folders}))
}

pub(super) fn nothing(tx: &mut Tx, call: &Call) -> Result<Value> {
    buckets::load(tx, bucket_of(call))?;
    Ok(json!({"kind": format!("storage#{}", call.method.id.split('.').nth(1).unwrap_or_default())}))
}
