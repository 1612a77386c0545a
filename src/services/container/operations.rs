//! Container's operation resource, and the rule for which operations may overlap.

use super::{Verb, Verbs, clusters, link, nodes, spelt};
use crate::services::core::operations::{self, Planned};
use crate::services::core::{ApiError, Call, Result, Tx, rpc_status};
use crate::world::{Action, Failure, Json, Name};
use serde_json::{Value, json};

const MAX_CONCURRENT: usize = 5;

pub(super) const VERBS: Verbs = &[
    ("operations.get", Verb::Read(|tx, call| load(tx, &call.resource))),
    ("operations.list", Verb::Read(list)),
    ("operations.cancel", Verb::Read(cancel)),
];

fn load(tx: &Tx, name: &str) -> Result<Value> {
    tx.get(name).ok_or_else(|| ApiError::new(404, format!("Not found: {}.", spelt(name))))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let all: Vec<_> = clusters::in_location(tx, &call.resource).iter().filter_map(|name| tx.get(name)).collect();
    Ok(json!({ "operations": all }))
}

/// Only a node upgrade can be cancelled. The nodes that it has reached stay upgraded, which here is all of them.
fn cancel(tx: &mut Tx, call: &Call) -> Result<Value> {
    let upgrade = load(tx, &call.resource)?.text("operationType") == "UPGRADE_NODES";
    let task = if upgrade { tx.take_task(|task| task.operation.as_ref() == Some(&call.resource)) } else { None };
    let mut task = task.ok_or_else(|| ApiError::precondition("Only a running node upgrade can be cancelled."))?;
    task.failure = Some(ApiError::new(499, "Operation was aborted.").into());
    task.held_by = None;
    let now = tx.now;
    tx.schedule(now, task);
    Ok(json!({}))
}

/// An operation on a cluster excludes all others on it. Those on different pools may overlap, up to a quota.
pub(super) fn check_idle(tx: &Tx, name: &str) -> Result<()> {
    let running = operations::running(tx, clusters::of(name));
    let clashes = |other: &&Value| match (name.pool(), other.text("targetLink").pool()) {
        (Some(pool), Some(other)) => pool == other,
        _ => true,
    };
    if let Some(other) = running.iter().find(clashes) {
        let mut error =
            ApiError::precondition(format!("Cluster is running incompatible operation {}.", other.text("name")));
        error.details = Box::new([json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "domain": "container.googleapis.com",
            "reason": "CLUSTER_ALREADY_HAS_OPERATION",
        })]);
        return Err(error);
    }
    if running.len() >= MAX_CONCURRENT {
        let quota = format!("hits the concurrent operations quota {MAX_CONCURRENT}, please try again later.");
        return Err(ApiError::new(429, format!("Too many operations: cluster \"{}\" {quota}", name.cluster())));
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
    let leaf = format!("operation-{}-{}", tx.now.as_millisecond(), tx.chance().uuid());
    let name = format!("{}/operations/{leaf}", target.scope());
    // An operation's links have the project's number, where the cluster's own have its id.
    let numbered = |name: &str| {
        link(&name.replacen(&format!("projects/{}", tx.project.id), &format!("projects/{}", tx.project.number), 1))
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

pub(crate) fn finish(tx: &Tx, operation: &mut Value, failure: Option<Failure>) {
    operation.put("status", "DONE");
    operation.put("endTime", format!("{:.9}", tx.now));
    if let Some(failure) = failure {
        let ((canonical, number), Failure { code, message, .. }) = (rpc_status(&failure), failure);
        operation.put("error", json!({"code": number, "message": message}));
        let mut condition = json!({"canonicalCode": canonical, "message": message});
        if ["GCE_STOCKOUT", "GCE_QUOTA_EXCEEDED", "GKE_SERVICE_ACCOUNT_DELETED", "CLOUD_KMS_KEY_ERROR"]
            .contains(&&*code)
        {
            condition.put("code", code);
        }
        let is_pool = operation.text("targetLink").pool().is_some();
        operation.push(if is_pool { "nodepoolConditions" } else { "clusterConditions" }, condition);
        operation.put("statusMessage", message);
        return;
    }
    for (name, value) in progress(tx, operation) {
        operation.push("progress.metrics", json!({"name": name, "intValue": value.to_string()}));
    }
}

/// The counters with which an operation ends.
fn progress(tx: &Tx, operation: &Value) -> Vec<(&'static str, i64)> {
    let target = operation.text("targetLink");
    match operation.text("operationType") {
        "CREATE_CLUSTER" => {
            let configured = if target.zone().is_some() { 8 } else { 9 };
            vec![
                ("CLUSTER_CONFIGURING", configured),
                ("CLUSTER_CONFIGURING_TOTAL", configured),
                ("CLUSTER_DEPLOYING", 10),
                ("CLUSTER_DEPLOYING_TOTAL", 10),
                // Google finishes without counting its last check.
                ("CLUSTER_HEALTHCHECKING", 1),
                ("CLUSTER_HEALTHCHECKING_TOTAL", 2),
            ]
        }
        "UPGRADE_NODES" => {
            let (location, cluster, pool) = (target.location(), target.cluster(), target.leaf());
            let pool = format!("projects/{}/locations/{location}/clusters/{cluster}/nodePools/{pool}", tx.project.id);
            let nodes = tx.get(&pool).map_or(0, |pool| nodes::count(tx, pool.at("instanceGroupUrls")));
            vec![
                ("NODES_TOTAL", nodes),
                ("NODES_FAILED", 0),
                ("NODES_COMPLETE", nodes),
                ("NODES_DONE", nodes),
                ("NODE_PDB_DELAY_SECONDS", 0),
            ]
        }
        _ => Vec::new(),
    }
}
