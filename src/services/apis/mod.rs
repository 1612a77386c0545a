//! The APIs that clients call on the side, as far as Compute and GKE work needs them.

mod accounts;
pub(super) mod kms;
mod projects;
mod secrets;
mod service_usage;
mod standard;
mod tags;
pub(super) mod token;
mod topics;

pub(super) use accounts::seed;

use super::{ApiError, Call, Result, policy};
use crate::spec::Method;
use crate::world::{Json, Tx};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::{Value, json};

type Handler = fn(&mut Tx, &Call) -> Result<Value>;
type Verbs = &'static [(&'static str, Handler)];

fn find(method: &Method) -> Option<Handler> {
    let all = [accounts::VERBS, kms::VERBS, projects::VERBS, secrets::VERBS, service_usage::VERBS, tags::VERBS];
    let own = all.into_iter().flatten().find(|(id, _)| *id == method.id).map(|(_, handler)| *handler);
    own.or_else(|| standard::lookup(method))
}

#[cfg(test)]
pub(super) fn support(method: &Method) -> Option<super::Support> {
    find(method).map(|_| super::Support::Modelled)
}

pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Value> {
    find(call.method).ok_or_else(|| ApiError::unimplemented(call.method.id))?(tx, call)
}

/// The name of what a call is about.
pub(super) fn subject(call: &Call, path: &str) -> String {
    match call.api.name {
        "iam" | "iamcredentials" => accounts::subject(call, path),
        "cloudbilling" => path.trim_end_matches("/billingInfo").into(),
        _ if call.method.id == "cloudresourcemanager.projects.create" => {
            format!("projects/{}", call.body.text("projectId").replace('/', "%2F"))
        }
        _ => standard::subject(call, path),
    }
}

/// The IAM policy verbs, for a resource that is stored under the call's name.
fn stored_policy(tx: &mut Tx, call: &Call) -> Result<Value> {
    match tx.exists(&call.resource) {
        true => policy::serve(tx, call, &call.resource),
        false => Err(ApiError::new(404, format!("{} not found.", call.resource))),
    }
}

/// One page of `items` under `field`, by the call's `pageSize` and `pageToken`.
fn page(call: &Call, field: &str, items: Vec<Value>) -> Result<Value> {
    let token = call.query.text("pageToken");
    let start = BASE64.decode(token).ok().and_then(|bytes| String::from_utf8(bytes).ok()?.parse().ok());
    let start: usize =
        start.or(token.is_empty().then_some(0)).ok_or_else(|| ApiError::bad_request("The page token is not valid."))?;
    let size = call.query.at("pageSize").as_u64().filter(|size| *size > 0).map_or(usize::MAX, |size| size as usize);
    let next = Some(start.saturating_add(size)).filter(|next| *next < items.len());
    let page: Vec<_> = items.into_iter().skip(start).take(size).collect();
    Ok(json!({field: page, "nextPageToken": next.map(|next| BASE64.encode(next.to_string()))}))
}

/// A long-running operation that is done already.
fn finished(kind: &str, mut response: Value) -> Value {
    response.put("@type", format!("type.googleapis.com/{kind}"));
    json!({"name": "operations/noop.DONE_OPERATION", "done": true, "response": response})
}
