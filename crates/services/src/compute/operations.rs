//! Compute's operation resource.

use super::kinds::Kind;
use super::verbs::{Verb, Verbs};
use super::{link, rules, timestamp};
use crate::core::identity::USER;
use crate::core::operations::Planned;
use crate::core::{ApiError, Call, Reply, Tx};
use fauxzone_model::world::{Failure, Json, Mark, Name, Tag};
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
                    tx.load(&call.resource)?;
                    tx.remove(&call.resource);
                    Ok(Reply::json(json!({})))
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
    Reply::Operation(Planned {
        failure: Some(error.into()),
        ..plan(tx, call, &call.resource, target_id)
    })
}

fn plan(tx: &mut Tx, call: &Call, target: &str, target_id: &str) -> Planned {
    let types = &rules::of(target.collection()).operation_types;
    let kind = types
        .get(call.method.id)
        .or(types.get(call.action()))
        .map_or(call.action(), String::as_str);
    let mut planned = describe(tx, target, target_id, kind, USER);
    planned
        .document
        .put("clientOperationId", call.query.given("requestId"));
    planned
}

/// Plans an operation that Google starts by itself.
pub(super) fn plan_event(tx: &mut Tx, target: &str, kind: &str) -> Planned {
    let id = tx
        .text_of(target)
        .map(|text| text.at("id"))
        .unwrap_or_default();
    describe(tx, target, id.text(""), kind, "system")
}

fn describe(tx: &mut Tx, target: &str, target_id: &str, kind: &str, user: &str) -> Planned {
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
    let time = timestamp(now);
    let mut document = json!({
        "kind": "compute#operation",
        "id": chance.id(),
        "name": leaf,
        "operationType": kind,
        "status": "RUNNING",
        "progress": 0,
        "insertTime": time,
        "startTime": time,
        "targetLink": link(target),
        "selfLink": link(&name),
        "user": user,
    });
    document.put("targetId", Some(target_id).filter(|id| !id.is_empty()));
    if !target.location().is_empty() {
        document.put(
            if target.zone().is_some() {
                "zone"
            } else {
                "region"
            },
            link(&scope),
        );
    }
    Planned::new(name, document)
}

pub(super) fn index(operation: &Value, marks: &mut Vec<Mark>) {
    marks.extend(
        operation
            .given("clientOperationId")
            .map(|id| Tag::Request(id).mark()),
    );
    if operation.text("status") != "DONE" {
        marks.push(Tag::Running(operation.text("targetLink").relative()).mark());
    }
}

pub(super) fn finish(tx: &Tx, operation: &mut Value, failure: Option<Failure>) {
    operation.put("status", "DONE");
    operation.put("progress", 100);
    operation.put("endTime", timestamp(tx.now));
    if let Some(Failure {
        status,
        code,
        message,
    }) = failure
    {
        let phrase = http::StatusCode::from_u16(status)
            .ok()
            .and_then(|status| status.canonical_reason());
        operation.put("httpErrorStatusCode", status);
        operation.put("httpErrorMessage", phrase.map(str::to_uppercase));
        operation.put("error.errors", json!([{"code": code, "message": message}]));
    }
}
