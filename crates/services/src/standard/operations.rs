//! Long-running operations, in the form of `google.longrunning`.

use super::Standard;
use crate::core::operations::Planned;
use crate::core::{ApiError, Call, Reply, Result, Tx, rpc_status};
use fauxzone_model::spec;
use fauxzone_model::world::{Failure, Json, Name, ORGANIZATION};
use serde_json::{Value, json};

/// The name that Google gives an operation which had nothing to do.
const NO_OPERATION: &str = "operations/noop.DONE_OPERATION";

/// The operation of a call that has been accepted. It ends with `response`, whose full type name is `kind`.
pub fn operation(tx: &mut Tx, call: &Call, kind: &str, mut response: Value) -> Reply {
    response.put("@type", format!("type.googleapis.com/{kind}"));
    Reply::Operation(Planned {
        response: Some(response),
        ..plan(tx, call.api.name, &call.resource)
    })
}

/// An API keeps its operations beside their resources, or else all in one collection, where each id names a project.
pub(super) fn plan(tx: &mut Tx, api: &str, target: &str) -> Planned {
    let id = tx.chance().uuid();
    let places = std::iter::successors(Some(target), |name| {
        Some(name.parent()).filter(|above| !above.is_empty())
    });
    let mut names = places.map(|place| {
        format!(
            "{place}/operations/operation-{}-{id}",
            tx.now.as_millisecond()
        )
    });
    let is_served = |name: &String| {
        spec::get_route(api, name).is_some_and(|it| it.method.id.ends_with(".operations.get"))
    };
    let (parent, name) = if let Some(beside) = names.find(is_served) {
        (String::new(), beside)
    } else if &*tx.project.id == ORGANIZATION {
        (String::new(), format!("operations/o-{id}"))
    } else {
        (
            format!("projects/{}/", tx.project.id),
            format!("operations/p-{}-{id}", tx.project.number),
        )
    };
    Planned::new(parent + &name, json!({ "name": name }))
}

/// Where an operation is stored, with its project given by number.
pub(super) fn stored_name(name: &str) -> String {
    match name
        .strip_prefix("operations/p-")
        .and_then(|rest| rest.split_once('-'))
    {
        Some((number, _)) => format!("projects/{number}/{name}"),
        None => name.into(),
    }
}

pub(super) fn finish(tx: &Tx, name: &str, operation: &mut Value, failure: Option<Failure>) {
    operation.put("done", true);
    match failure {
        Some(failure) => {
            operation.pull("response");
            operation.put(
                "error",
                json!({"code": rpc_status(&failure).1, "message": failure.message}),
            );
        }
        None => operation.copy(tx.notes(name), &["response"]),
    }
}

pub(super) fn get(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    match tx.record(&call.resource) {
        Some(record) if record.api == api.name => Ok(Reply::json(record.document())),
        _ if call.resource == NO_OPERATION => {
            let nothing = json!({"@type": "type.googleapis.com/google.protobuf.Empty"});
            Ok(Reply::json(
                json!({"name": NO_OPERATION, "done": true, "response": nothing}),
            ))
        }
        _ => Err(ApiError::new(
            404,
            format!("Operation {} not found.", call.resource.leaf()),
        )),
    }
}
