//! Cloud Storage. Bucket names are global, so buckets are kept with the organization: `b/BUCKET`, and
//! `b/BUCKET/o/NAME` for an object. A call's path parameters, and the headers that matter, come in its query.
//!
//! Rules are from the Discovery document and cloud.google.com/storage/docs. The errors' words are from memory.

mod acl;
mod buckets;
mod conditions;
mod content;
mod copies;
mod listing;
mod objects;
mod uploads;

pub use content::MOST_OBJECT_BYTES;

use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::Standard;
use crate::standard::Verb::{Json as Plain, Whole};
use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use fauxzone_model::world::{Json, Mark};
use serde_json::Value;

pub(super) static API: Standard = Standard {
    name: "storage",
    subject,
    index,
    ignores_unknown_fields: true,
    verbs: &[
        ("buckets.insert", Plain(buckets::insert)),
        ("buckets.get", Plain(|tx, call| buckets::named(tx, call))),
        ("buckets.list", Plain(listing::buckets)),
        ("buckets.patch", Plain(buckets::change)),
        ("buckets.update", Plain(buckets::change)),
        ("buckets.delete", Plain(buckets::delete)),
        (
            "buckets.lockRetentionPolicy",
            Plain(buckets::lock_retention),
        ),
        ("buckets.getStorageLayout", Plain(buckets::layout)),
        ("buckets.getIamPolicy", Plain(buckets::iam)),
        ("buckets.setIamPolicy", Plain(buckets::iam)),
        ("buckets.testIamPermissions", Plain(buckets::iam)),
        ("objects.insert", Whole(uploads::insert)),
        ("objects.get", Whole(objects::get)),
        ("objects.list", Plain(listing::objects)),
        ("objects.patch", Plain(objects::change)),
        ("objects.update", Plain(objects::change)),
        ("objects.delete", Plain(objects::delete)),
        ("objects.copy", Plain(copies::copy)),
        ("objects.rewrite", Plain(copies::rewrite)),
        ("objects.move", Plain(copies::rename)),
        ("objects.compose", Plain(copies::compose)),
        ("objectAccessControls.insert", Plain(acl::serve)),
        ("objectAccessControls.get", Plain(acl::serve)),
        ("objectAccessControls.list", Plain(acl::serve)),
        ("objectAccessControls.patch", Plain(acl::serve)),
        ("objectAccessControls.update", Plain(acl::serve)),
        ("objectAccessControls.delete", Plain(acl::serve)),
        (
            "projects.serviceAccount.get",
            Plain(buckets::service_account),
        ),
        // Clients look for these before they empty or describe a bucket. None can be made.
        ("anywhereCaches.list", Plain(listing::nothing)),
        ("folders.list", Plain(listing::nothing)),
        ("managedFolders.list", Plain(listing::nothing)),
        ("notifications.list", Plain(listing::nothing)),
    ],
    ..Standard::USUAL
};

const LINK: &str = "https://www.googleapis.com/storage/v1/";

fn bucket_name(bucket: &str) -> String {
    format!("b/{}", bucket.replace('/', "%2F"))
}

fn object_name(bucket: &str, object: &str) -> String {
    format!("{}/o/{object}", bucket_name(bucket))
}

/// The bucket that a call reads or writes in. For a copy, it is the destination's.
fn bucket_of(call: &Call) -> &str {
    call.query
        .given("destinationBucket")
        .unwrap_or(call.query.text("bucket"))
}

fn object_of(call: &Call) -> &str {
    let in_query = ["destinationObject", "object", "name"]
        .into_iter()
        .find_map(|key| call.query.given(key));
    in_query.unwrap_or(call.body.text("name"))
}

fn subject(call: &Call, path: &str) -> String {
    match call.method.id {
        "storage.buckets.insert" => bucket_name(call.body.text("name")),
        "storage.objects.list" => path.into(),
        id if id.starts_with("storage.object") => object_name(bucket_of(call), object_of(call)),
        _ if call.query.has("bucket") => bucket_name(bucket_of(call)),
        _ => path.into(),
    }
}

fn index(_: &str, document: &Value) -> Vec<Mark> {
    buckets::mark(document)
        .into_iter()
        .chain(content::mark(document))
        .collect()
}

fn invalid(message: impl Into<String>) -> ApiError {
    ApiError::bad_request(message).because("invalid")
}

/// Refuses the parameters that would change the answer, and that are not modelled.
fn refuse_unmodelled(call: &Call) -> Result<()> {
    let is_set = |key: &&str| call.query.flag(key) || call.query.given(key).is_some();
    match ["softDeleted", "matchGlob", "filter"]
        .into_iter()
        .find(is_set)
    {
        Some(key) => Err(ApiError::unimplemented(&format!(
            "{} with `{key}`",
            call.method.id
        ))),
        None => Ok(()),
    }
}

/// Notes that a bucket's or an object's metadata has changed.
fn touch(tx: &Tx, document: &mut Value) {
    let next = document
        .int("metageneration")
        .unwrap_or_default()
        .saturating_add(1);
    document.put("metageneration", next.to_string());
    document.put("updated", format!("{:.3}", tx.now));
    document.put(
        "etag",
        BASE64.encode(format!("{}/{next}", document.text("generation"))),
    );
}

/// Applies a patch or an update to the fields that a client may set.
fn apply(call: &Call, document: &mut Value, settable: &[&str]) {
    for field in settable {
        match call.body.get(field) {
            Some(change) if call.action() == "patch" => {
                json_patch::merge(document.slot(field), change)
            }
            None if call.action() == "patch" => {}
            _ => document.put(field, call.body.at(field).clone()),
        }
    }
    document.drop_nulls();
}
