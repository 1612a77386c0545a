//! Node pools' methods.

use super::{
    Container, Verb, Verbs, check_name, clusters, deletion, drop_unset, health, link, nodes,
    operations, org_policies, pool_rules, pool_update, save, spelt, taints, upgrade,
};
use crate::core::{ApiError, Call, Reply, Result, Service, Tx};
use crate::validation::SENT;
use fauxzone_model::world::{Action, Json, Name, Note};
use serde_json::{Value, json};
use std::sync::Arc;

/// A number that is higher for each later pool.
pub(super) const ORDER: Note<u64> = Note::new("order");

pub(super) const VERBS: Verbs = &[
    ("nodePools.create", Verb::Write("CREATE_NODE_POOL", create)),
    (
        "nodePools.get",
        Verb::Read(|tx, call| load(tx, &call.resource)),
    ),
    ("nodePools.list", Verb::Read(list)),
    ("nodePools.delete", Verb::Whole(delete)),
    (
        "nodePools.update",
        Verb::Pool("UPGRADE_NODES", pool_update::update),
    ),
    (
        "nodePools.setAutoscaling",
        Verb::Pool("UPDATE_CLUSTER", |_, call, _, pool| {
            set(call, pool, "autoscaling")
        }),
    ),
    (
        "nodePools.setManagement",
        Verb::Pool("SET_NODE_POOL_MANAGEMENT", |_, call, _, pool| {
            set(call, pool, "management")
        }),
    ),
    (
        "nodePools.setSize",
        Verb::Write("SET_NODE_POOL_SIZE", set_size),
    ),
    (
        "nodePools.rollback",
        Verb::Write("UPGRADE_NODES", roll_back),
    ),
    ("nodePools.completeUpgrade", Verb::Read(complete_upgrade)),
];

/// A cluster's pools, in the order in which they were made.
pub(super) fn of(tx: &Tx, cluster: &str) -> Vec<Arc<str>> {
    let mut pools = tx.members(&format!("{cluster}/nodePools"));
    pools.sort_by_key(|pool| tx.note(pool, ORDER));
    pools
}

pub(super) fn documents(tx: &Tx, cluster: &str) -> Vec<Value> {
    let names = of(tx, cluster);
    names.iter().filter_map(|pool| tx.get(pool)).collect()
}

/// A pool. If its cluster is missing, the error is the cluster's.
pub(super) fn load(tx: &Tx, name: &str) -> Result<Value> {
    if !tx.exists(clusters::of(name)) {
        clusters::load(tx, clusters::of(name))?;
    }
    tx.get(name).ok_or_else(|| Container.missing(name))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let cluster = call.resource.parent();
    clusters::load(tx, cluster)?;
    Ok(json!({"nodePools": documents(tx, cluster)}))
}

/// The cluster of a pool that a call wants to change, if it may.
fn writable_cluster(tx: &Tx, pool: &str) -> Result<Value> {
    let cluster = clusters::load(tx, clusters::of(pool))?;
    if cluster.flag("autopilot.enabled") {
        return Err(ApiError::bad_request(
            "Autopilot node pools cannot be accessed or modified.",
        ));
    }
    operations::check_idle(tx, pool)?;
    Ok(cluster)
}

/// A pool that a call wants to change, and its cluster.
fn writable(tx: &Tx, name: &str) -> Result<(Value, Value)> {
    Ok((load(tx, name)?, writable_cluster(tx, name)?))
}

fn create(tx: &mut Tx, call: &Call) -> Result<()> {
    let cluster = writable_cluster(tx, &call.resource)?;
    let cluster_name = clusters::of(&call.resource);
    let others = documents(tx, cluster_name);
    let pool = call.body.at("nodePool").clone();
    add(tx, cluster_name, &cluster, pool, &others)
}

/// Makes a pool with its nodes. It is PROVISIONING until the call's operation is done. `others` are the cluster's pools.
pub(super) fn add(
    tx: &mut Tx,
    cluster_name: &str,
    cluster: &Value,
    mut pool: Value,
    others: &[Value],
) -> Result<()> {
    check_name("node_pool.name", pool.text("name"))?;
    let name = format!("{cluster_name}/nodePools/{}", pool.text("name"));
    if tx.exists(&name) {
        return Err(ApiError::new(
            409,
            format!("Already exists: {}.", spelt(&name)),
        ));
    }
    for output_only in [
        "status",
        "statusMessage",
        "conditions",
        "instanceGroupUrls",
        "updateInfo",
    ] {
        pool.pull(output_only);
    }
    drop_unset(&mut pool);
    pool.put("selfLink", link(&name));
    // The record must exist for what the pool owns and notes.
    save(tx, &name, &mut pool);
    tx.set_owner(&name, Some(cluster_name));
    let order = tx.serial();
    tx.set_note(&name, ORDER, order);
    pool_rules::validate(tx, &name, cluster, &pool, None, SENT)?;
    pool_rules::check_has_linux(&pool, others)?;
    pool_rules::inherit(tx, &name, cluster, &mut pool)?;
    taints::add(tx, &mut pool, others);
    pool_rules::settle(tx, &name, cluster, &mut pool, None)?;
    org_policies::check_pool(tx, &name, cluster, &pool, true)?;
    nodes::follow(tx, &name, cluster, &mut pool, None)?;
    health::check_quota(tx, &pool)?;
    save_and_await_nodes(tx, &name, pool, "PROVISIONING");
    Ok(())
}

/// Stores a pool, which has this status until the call's operation is done. That waits for its nodes.
fn save_and_await_nodes(tx: &mut Tx, name: &str, mut pool: Value, status: &str) {
    operations::pass_through(tx, name, &mut pool, status);
    tx.when_done(name, Action::Await);
    save(tx, name, &mut pool);
}

pub(super) fn change(
    tx: &mut Tx,
    call: &Call,
    change: fn(&mut Tx, &Call, &Value, &mut Value) -> Result<()>,
) -> Result<()> {
    let (_, cluster) = writable(tx, &call.resource)?;
    revise(tx, &call.resource, &cluster, |tx, pool| {
        change(tx, call, &cluster, pool)
    })
}

/// Changes a pool and its nodes. It is RECONCILING until the call's operation is done.
pub(super) fn revise(
    tx: &mut Tx,
    name: &str,
    cluster: &Value,
    change: impl FnOnce(&mut Tx, &mut Value) -> Result<()>,
) -> Result<()> {
    let old = load(tx, name)?;
    let mut pool = old.clone();
    change(tx, &mut pool)?;
    pool_rules::settle(tx, name, cluster, &mut pool, Some(&old))?;
    if pool != old {
        org_policies::check_pool(tx, name, cluster, &pool, false)?;
    }
    if ["config", "locations", "networkConfig", "version"]
        .iter()
        .any(|field| pool.at(field) != old.at(field))
    {
        nodes::follow(tx, name, cluster, &mut pool, Some(&old))?;
        save_and_await_nodes(tx, name, pool, "RECONCILING");
    } else {
        operations::pass_through(tx, name, &mut pool, "RECONCILING");
        save(tx, name, &mut pool);
    }
    Ok(())
}

fn delete(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let name = &call.resource;
    let (pool, _) = writable(tx, name)?;
    Ok(deletion::begin(tx, name, pool, "DELETE_NODE_POOL"))
}

/// Replaces one field of a pool with the request's.
fn set(call: &Call, pool: &mut Value, field: &str) -> Result<()> {
    if !call.body.has(field) {
        return Err(ApiError::bad_request(format!("Must specify {field}.")));
    }
    pool.copy(&call.body, &[field]);
    drop_unset(pool.slot(field));
    Ok(())
}

fn set_size(tx: &mut Tx, call: &Call) -> Result<()> {
    let (mut pool, _) = writable(tx, &call.resource)?;
    let size = call.body.int("nodeCount").unwrap_or_default();
    pool_rules::check_size(size)?;
    pool.put("initialNodeCount", size);
    nodes::resize(tx, &pool, size)?;
    save_and_await_nodes(tx, &call.resource, pool, "RECONCILING");
    Ok(())
}

fn roll_back(tx: &mut Tx, call: &Call) -> Result<()> {
    let (mut pool, cluster) = writable(tx, &call.resource)?;
    upgrade::roll_back(tx, &call.resource, &cluster, &mut pool)?;
    save_and_await_nodes(tx, &call.resource, pool, "RECONCILING");
    Ok(())
}

fn complete_upgrade(tx: &mut Tx, call: &Call) -> Result<Value> {
    let pool = load(tx, &call.resource)?;
    upgrade::complete(tx, &call.resource, &pool)?;
    Ok(json!({}))
}
