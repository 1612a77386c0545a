//! Compute's operation resource.

use super::kinds::Kind;
use super::verbs::{Verb, Verbs};
use super::{engine, link, rules, timestamp};
use crate::services::operations::Planned;
use crate::services::support::token::USER;
use crate::services::{ApiError, Call, Reply};
use crate::world::{Failure, Json, Name, Tx};
use serde_json::{Value, json};

pub(super) struct Operations;

impl Kind for Operations {
    fn verbs(&self) -> Verbs {
        &[
            // The server repeats this call until the operation is done, so that no lock is held meanwhile.
            ("wait", Verb::Read(|_, _, operation| Ok(operation))),
            (
                "delete",
                Verb::Whole(|tx, call| {
                    engine::load(tx, &call.resource)?;
                    tx.remove(&call.resource);
                    Ok(Reply::Json(json!({})))
                }),
            ),
        ]
    }
}

/// Plans the operation of a call that has been accepted.
pub(super) fn start(tx: &mut Tx, call: &Call, target: &str, target_id: &str) -> Reply {
    Reply::Operation(plan(tx, call, target, target_id))
}

/// Plans an operation that ends in an error.
pub(super) fn fail(tx: &mut Tx, call: &Call, target_id: &str, error: ApiError) -> Reply {
    Reply::Operation(Planned { failure: Some(error.into()), ..plan(tx, call, &call.resource, target_id) })
}

fn plan(tx: &mut Tx, call: &Call, target: &str, target_id: &str) -> Planned {
    let (now, chance) = (tx.now, tx.chance());
    let leaf = format!(
        "operation-{}-{:013x}-{}-{}",
        now.as_millisecond(),
        now.as_microsecond(),
        chance.hex::<4>(),
        chance.hex::<4>()
    );
    let scope = match (target.project(), target.part(2)) {
        ("", _) => "locations/global".into(),
        (_, "") => format!("{target}/global"),
        _ => target.scope().to_string(),
    };
    let name = format!("{scope}/operations/{leaf}");
    let types = &rules::of(target.collection()).operation_types;
    let kind = types.get(call.method.id).or(types.get(call.action()));
    let time = timestamp(now);
    let mut document = json!({
        "kind": "compute#operation",
        "id": chance.id(),
        "name": leaf,
        "operationType": kind.map_or(call.action(), String::as_str),
        "status": "RUNNING",
        "progress": 0,
        "insertTime": time,
        "startTime": time,
        "targetLink": link(target),
        "selfLink": link(&name),
        "user": USER,
    });
    document.put("targetId", Some(target_id).filter(|id| !id.is_empty()));
    document.put("clientOperationId", call.query.given("requestId"));
    if !target.location().is_empty() {
        document.put(if target.zone().is_some() { "zone" } else { "region" }, link(&scope));
    }
    Planned { name, document, failure: None }
}

/// Whether a call's operation is done in its first reply.
pub(crate) fn is_done_at_once(call: &Call) -> bool {
    call.api.is_compute()
        && rules::of(call.resource.collection()).done_at_once.iter().any(|known| known == call.action())
}

pub(crate) fn finish(tx: &Tx, operation: &mut Value, failure: Option<Failure>) {
    operation.put("status", "DONE");
    operation.put("progress", 100);
    operation.put("endTime", timestamp(tx.now));
    if let Some(Failure { status, code, message }) = failure {
        let phrase = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        operation.put("httpErrorStatusCode", status);
        operation.put("httpErrorMessage", phrase.map(str::to_uppercase));
        operation.put("error.errors", json!([{"code": code, "message": message}]));
    }
}
