//! The journal, searched, and one call with what its client really got.

use std::sync::Arc;

use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ROWS, Search};
use crate::Shared;
use crate::control::{Failure, Params, run_blocking};
use crate::journal::{Entry, Filter};
use fauxzone_faults::{FaultStatus, Transport};

/// Every part that is not empty must hold.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Query {
    /// In the method, the resource, the path, the faults' labels or the error.
    search: String,
    project: String,
    method: String,
    /// A status, its first digits as in `4xx`, or a broken connection such as `reset`.
    status: String,
    /// In the label of a fault that fired. `*` finds any.
    fault: String,
    /// The id of a fault that fired.
    by: Option<u64>,
    /// The whole name of the resource, or of one that it is inside.
    about: String,
    /// The number of the newest call to look at.
    until: Option<u64>,
}

pub(super) async fn list(
    Extension(shared): Extension<Arc<Shared>>,
    Params(query): Params<Query>,
) -> Result<Json<Value>, Failure> {
    run_blocking(move || {
        let (search, method) = (Search::new(&query.search), Search::new(&query.method));
        let fault = Search::new(&query.fault);
        let the_fault = known_faults(&shared)
            .into_iter()
            .find(|fault| Some(fault.id) == query.by);
        let is_the_fault =
            |label: &Arc<str>| the_fault.as_ref().is_some_and(|fault| fault.signed(label));
        let status = query.status.trim().to_lowercase();
        let is_wanted = |entry: &&Entry| {
            let trace = &entry.trace;
            let ending = entry.transport.map_or_else(
                || entry.status.to_string(),
                |it| json!(it).as_str().unwrap_or_default().into(),
            );
            let text = || {
                let call = entry.summary();
                let parts = [
                    call.method,
                    call.rpc,
                    call.resource,
                    Some(call.path),
                    call.error,
                ];
                parts
                    .into_iter()
                    .flatten()
                    .chain(call.faults)
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            query.until.is_none_or(|until| entry.seq <= until)
                && (query.project.is_empty() || *trace.project == query.project)
                && (fault.0.is_empty() || trace.faults.iter().any(|label| fault.finds(label)))
                && (query.by.is_none() || trace.faults.iter().any(is_the_fault))
                && (query.about.is_empty() || is_within(&trace.resource, &query.about))
                && ending.starts_with(status.trim_end_matches(['x', '*']))
                && method.finds(trace.method.unwrap_or_default())
                && (search.0.is_empty() || search.finds(&text()))
        };
        let page = shared.journal.read(0, &Filter::default());
        let calls: Vec<_> = page
            .entries
            .iter()
            .rev()
            .filter(is_wanted)
            .take(ROWS)
            .map(Entry::summary)
            .collect();
        Ok(Json(
            json!({"calls": calls, "last": query.until.unwrap_or(page.last)}),
        ))
    })
    .await
}

/// Those in force, and the removed ones that are still listed.
fn known_faults(shared: &Shared) -> Vec<FaultStatus> {
    let faults = &shared.backend.faults;
    [faults.list(shared.backend.world.now()), faults.removed()].concat()
}

fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Deserialize)]
pub(super) struct Numbered {
    seq: u64,
}

/// Null if the journal no longer holds it.
pub(super) async fn one(
    Extension(shared): Extension<Arc<Shared>>,
    Params(Numbered { seq }): Params<Numbered>,
) -> Json<Value> {
    let page = shared
        .journal
        .read(seq.saturating_sub(1), &Filter::default());
    let Some(entry) = page.entries.first().filter(|entry| entry.seq == seq) else {
        return Json(Value::Null);
    };
    let call = entry.record();
    let got = match entry.transport {
        Some(Transport::Reset) => "The client got no reply: its connection was reset.".into(),
        Some(Transport::Hang) => {
            "The client got no reply: its connection stayed silent until it gave up.".into()
        }
        Some(Transport::Truncate) => {
            format!(
                "The client got {} and half of the body. Then its connection was closed.",
                entry.status
            )
        }
        None => format!("The client got {}.", entry.status),
    };
    let absent = if entry.trace.secret {
        "Left out, because this call carries a credential or a secret."
    } else if call.omitted {
        "Left out if there was one, because a body of this call is too large for the journal."
    } else if entry
        .trace
        .method
        .is_some_and(|method| method.starts_with("kubernetes."))
    {
        "None was kept. Of Kubernetes' calls only JSON is, and not that of watches and discovery."
    } else {
        "There was no body."
    };
    let known = known_faults(&shared);
    let id_of = |label| {
        known
            .iter()
            .find(|fault| fault.signed(label))
            .map(|fault| fault.id)
    };
    let faults: Vec<_> = entry
        .trace
        .faults
        .iter()
        .map(|label| json!({"label": label, "id": id_of(label)}))
        .collect();
    Json(json!({"call": call, "got": got, "absent": absent, "faults": faults}))
}
