//! Container's operation resource, and the rule for which operations may overlap.

use super::{Verb, Verbs, clusters, link, nodes, spelt};
use crate::services::operations::{self, Planned};
use crate::services::{ApiError, Call, Result, error};
use crate::world::{Failure, Json, Name, Step, Tx};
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
    let task = upgrade.then(|| tx.take_task(|task| task.operation.as_ref() == Some(&call.resource))).flatten();
    let mut task = task.ok_or_else(|| ApiError::precondition("Only a running node upgrade can be cancelled."))?;
    task.failure = Some(ApiError::new(499, "Operation was aborted.").into());
    task.held_by = None;
    tx.schedule(tx.now, task);
    Ok(json!({}))
}

/// An operation on a cluster excludes all others on it. Those on different pools may overlap, up to a quota.
pub(super) fn check_idle(tx: &Tx, name: &str) -> Result<()> {
    let running = operations::running(tx, clusters::of(name));
    let clashes =
        |other: &&Value| [name.part(7), ""].contains(&other.text("targetLink").part(7)) || name.part(7).is_empty();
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
        return Err(ApiError::new(429, format!("Too many operations: cluster \"{}\" {quota}", name.part(5))));
    }
    Ok(())
}

/// Gives a cluster or pool a transitional status until the call's operation is done. It then has the status it had.
pub(super) fn pass_through(tx: &mut Tx, name: &str, document: &mut Value, status: &str) {
    let patch = json!({"status": document.given("status").unwrap_or("RUNNING")});
    tx.on_done.push(Step::Merge { resource: name.into(), patch });
    document.put("status", status);
}

pub(super) fn plan(tx: &mut Tx, call: &Call, kind: &str) -> Planned {
    let leaf = format!("operation-{}-{}", tx.now.as_millisecond(), tx.chance().uuid());
    let name = format!("{}/operations/{leaf}", call.resource.scope());
    // An operation's links have the project's number, where the cluster's own have its id.
    let numbered = |name: &str| {
        link(&name.replacen(&format!("projects/{}", tx.project.id), &format!("projects/{}", tx.project.number), 1))
    };
    let document = json!({
        "name": leaf,
        "operationType": kind,
        "selfLink": numbered(&name),
        "startTime": format!("{:.9}", tx.now),
        "status": if call.resource.collection() == "nodePools" { "PENDING" } else { "RUNNING" },
        "targetLink": numbered(&call.resource),
        "zone": name.location(),
    });
    Planned { name, document, failure: None }
}

pub(crate) fn finish(tx: &Tx, operation: &mut Value, failure: Option<Failure>) {
    operation.put("status", "DONE");
    operation.put("endTime", format!("{:.9}", tx.now));
    if let Some(Failure { status, code, message }) = failure {
        operation.put("error", json!({"code": error::rpc_number(status), "message": message}));
        let conditions =
            if operation.text("targetLink").part(7).is_empty() { "clusterConditions" } else { "nodepoolConditions" };
        let known = ["GCE_STOCKOUT", "GCE_QUOTA_EXCEEDED", "GKE_SERVICE_ACCOUNT_DELETED", "CLOUD_KMS_KEY_ERROR"]
            .contains(&&*code);
        let canonical = ApiError::new(status, "").code;
        operation
            .push(conditions, json!({"code": known.then_some(code), "canonicalCode": canonical, "message": message}));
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
            let (location, cluster, pool) = (target.location(), target.part(5), target.part(7));
            let pool = format!("projects/{}/locations/{location}/clusters/{cluster}/nodePools/{pool}", tx.project.id);
            let nodes = nodes::count(tx, &tx.get(&pool).unwrap_or_default());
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
