//! Container's operation resource, and the rule for which operations may overlap.

use super::progress::{Progress, progress};
use super::{Verb, Verbs, clusters, link, pools, spelt};
use crate::core::operations::{self, Planned};
use crate::core::{ApiError, Call, Result, Tx, rpc_status};
use fauxzone_model::world::{Action, Failure, Json, Name, Task};
use serde_json::{Value, json};

const MAX_CONCURRENT: usize = 5;

pub(super) const VERBS: Verbs = &[
    (
        "operations.get",
        Verb::Read(|tx, call| read(tx, &call.resource)),
    ),
    ("operations.list", Verb::Read(list)),
    ("operations.cancel", Verb::Read(cancel)),
];

fn load(tx: &Tx, name: &str) -> Result<Value> {
    tx.get(name)
        .ok_or_else(|| ApiError::new(404, format!("Not found: {}.", spelt(name))))
}

/// An operation that has not ended is RUNNING by the time that anyone asks, and counts its nodes.
pub(super) fn read(tx: &Tx, name: &str) -> Result<Value> {
    let mut operation = load(tx, name)?;
    if operation.text("status") != "DONE" {
        operation.put("status", "RUNNING");
        report_progress(tx, &mut operation);
    }
    Ok(operation)
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let all: Result<Vec<_>> = clusters::in_location(tx, &call.resource)
        .iter()
        .map(|name| read(tx, name))
        .collect();
    Ok(json!({ "operations": all? }))
}

/// Only a node upgrade can be cancelled.
fn cancel(tx: &mut Tx, call: &Call) -> Result<Value> {
    let is_upgrade = load(tx, &call.resource)?.text("operationType") == "UPGRADE_NODES";
    let task = tx.take_task(|task| is_upgrade && task.operation.as_ref() == Some(&call.resource));
    let task = task
        .ok_or_else(|| ApiError::precondition("Only a running node upgrade can be cancelled."))?;
    let (now, failure) = (
        tx.now,
        Some(ApiError::new(499, "Operation was aborted.").into()),
    );
    tx.schedule(
        now,
        Task {
            failure,
            held_by: None,
            waits: false,
            ..task
        },
    );
    Ok(json!({}))
}

/// The type of a `clusters.update` that is really an upgrade.
pub(super) fn kind_of_update(call: &Call) -> Option<&'static str> {
    let kinds = [
        ("desiredMasterVersion", "UPGRADE_MASTER"),
        ("desiredNodeVersion", "UPGRADE_NODES"),
        ("desiredImageType", "UPGRADE_NODES"),
    ];
    kinds
        .into_iter()
        .find(|(field, _)| call.body.at("update").given(field).is_some())
        .map(|(_, kind)| kind)
}

/// An operation on a cluster excludes all others on it. Those on different pools may overlap, up to a quota.
pub(super) fn check_idle(tx: &Tx, name: &str) -> Result<()> {
    let running = operations::running(tx, clusters::of(name));
    let clashes = |other: &&Value| match (name.pool(), other.text("targetLink").pool()) {
        (Some(pool), Some(other)) => pool == other,
        _ => true,
    };
    if let Some(other) = running.iter().find(clashes) {
        let mut error = ApiError::precondition(format!(
            "Cluster is running incompatible operation {}.",
            other.text("name")
        ));
        error.details = Box::new([json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "domain": "container.googleapis.com",
            "reason": "CLUSTER_ALREADY_HAS_OPERATION",
        })]);
        return Err(error);
    }
    if running.len() >= MAX_CONCURRENT {
        let quota = format!(
            "hits the concurrent operations quota {MAX_CONCURRENT}, please try again later."
        );
        return Err(ApiError::new(
            429,
            format!(
                "Too many operations: cluster \"{}\" {quota}",
                name.cluster()
            ),
        ));
    }
    Ok(())
}

/// Gives a cluster or pool a transitional status until the call's operation is done. It then has the status it had.
pub(super) fn pass_through(tx: &mut Tx, name: &str, document: &mut Value, status: &str) {
    let patch = json!({"status": document.given("status").unwrap_or("RUNNING")});
    tx.when_done(name, Action::Merge(patch));
    document.put("status", status);
}

pub(super) fn plan(tx: &mut Tx, target: &str, kind: &str) -> Planned {
    let leaf = format!(
        "operation-{}-{}",
        tx.now.as_millisecond(),
        tx.chance().uuid()
    );
    let name = format!("{}/operations/{leaf}", target.scope());
    // An operation's links have the project's number, where the cluster's own have its id.
    let numbered = |name: &str| {
        link(&name.replacen(
            &format!("projects/{}", tx.project.id),
            &format!("projects/{}", tx.project.number),
            1,
        ))
    };
    let document = json!({
        "name": leaf,
        "operationType": kind,
        "selfLink": numbered(&name),
        "startTime": format!("{:.9}", tx.now),
        "status": if target.pool().is_some() { "PENDING" } else { "RUNNING" },
        "targetLink": numbered(target),
        "zone": name.location(),
    });
    Planned::new(name, document)
}

pub(super) fn condition(failure: &Failure) -> Value {
    let mut condition = json!({"canonicalCode": rpc_status(failure).0, "message": failure.message});
    if [
        "GCE_STOCKOUT",
        "GCE_QUOTA_EXCEEDED",
        "GKE_SERVICE_ACCOUNT_DELETED",
        "CLOUD_KMS_KEY_ERROR",
    ]
    .contains(&&*failure.code)
    {
        condition.put("code", &*failure.code);
    }
    condition
}

pub(super) fn finish(tx: &Tx, operation: &mut Value, failure: Option<Failure>) {
    operation.put("status", "DONE");
    operation.put("endTime", format!("{:.9}", tx.now));
    let Some(failure) = failure else {
        return report_progress(tx, operation);
    };
    operation.put(
        "error",
        json!({"code": rpc_status(&failure).1, "message": failure.message}),
    );
    let is_pool = operation.text("targetLink").pool().is_some();
    operation.push(
        if is_pool {
            "nodepoolConditions"
        } else {
            "clusterConditions"
        },
        condition(&failure),
    );
    operation.put("statusMessage", failure.message);
}

fn report_progress(tx: &Tx, operation: &mut Value) {
    let (target, is_done) = (
        operation.text("targetLink"),
        operation.text("status") == "DONE",
    );
    let cluster = format!(
        "projects/{}/locations/{}/clusters/{}",
        tx.project.id,
        target.location(),
        target.cluster()
    );
    let census = || {
        let pools = pools::of(tx, &cluster)
            .into_iter()
            .filter(|pool| target.pool().is_none_or(|only| only == pool.leaf()));
        let pools: Vec<_> = pools.filter_map(|pool| tx.get(&pool)).collect();
        let Progress { size, updated } = progress(tx, &pools);
        (size, updated)
    };
    let metrics = match operation.text("operationType") {
        "CREATE_CLUSTER" => {
            let configured = if target.zone().is_some() { 8 } else { 9 };
            let (nodes, up) = if is_done { (0, 0) } else { census() };
            vec![
                ("CLUSTER_CONFIGURING", configured),
                ("CLUSTER_CONFIGURING_TOTAL", configured),
                (
                    "CLUSTER_DEPLOYING",
                    if nodes == 0 { 10 } else { 10 * up / nodes },
                ),
                ("CLUSTER_DEPLOYING_TOTAL", 10),
                // Google finishes without counting its last check.
                ("CLUSTER_HEALTHCHECKING", is_done.into()),
                ("CLUSTER_HEALTHCHECKING_TOTAL", 2),
            ]
        }
        "UPGRADE_NODES" => {
            let (nodes, updated) = census();
            let done = if is_done { nodes } else { updated };
            vec![
                ("NODES_TOTAL", nodes),
                ("NODES_FAILED", 0),
                ("NODES_COMPLETE", done),
                ("NODES_DONE", done),
                ("NODE_PDB_DELAY_SECONDS", 0),
            ]
        }
        _ => Vec::new(),
    };
    for (name, value) in metrics {
        operation.push(
            "progress.metrics",
            json!({"name": name, "intValue": value.to_string()}),
        );
    }
}
