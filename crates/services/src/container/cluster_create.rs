//! Creating a cluster.

use super::facts::FACTS;
use super::{
    certificate, check_name, cluster_rules, defaults, drop_unset, endpoints, link, nodes,
    operations, org_policies, pools, ranges, save, spelt, versions,
};
use crate::core::operations::Planned;
use crate::core::{ApiError, Call, Reply, Result, Tx};
use crate::validation::SENT;
use fauxzone_model::world::{Action, Failure, Json, Name, later};
use jiff::SignedDuration;
use serde_json::{Value, json};

pub(super) fn create(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let name = &call.resource;
    check_name("cluster.name", name.leaf())?;
    if tx.exists(name) {
        return Err(ApiError::new(
            409,
            format!("Already exists: {}.", spelt(name)),
        ));
    }
    let mut cluster = call.body.at("cluster").clone();
    for output_only in ["status", "statusMessage", "conditions", "endpoint"] {
        cluster.pull(output_only);
    }
    drop_unset(&mut cluster);
    FACTS
        .about(tx, name, "cluster", &cluster, None)
        .check("clusters", SENT)?;
    let wanted_pools = take_pools(tx, &mut cluster)?;
    identify(tx, name, &mut cluster);
    versions::choose(tx, &mut cluster)?;
    fill_defaults(tx, name, &mut cluster)?;
    // The record must exist for what the cluster owns and notes.
    save(tx, name, &mut cluster);
    let conflict = ranges::reserve(tx, name, &mut cluster)?;
    endpoints::create(tx, name, &mut cluster)?;
    let with_client = cluster.flag("masterAuth.clientCertificateConfig.issueClientCertificate");
    let certificates = certificate::issue(tx, name, with_client)?;
    json_patch::merge(cluster.slot("masterAuth"), &certificates);
    cluster_rules::settle(tx, name, &mut cluster, None)?;
    org_policies::check_cluster(tx, name, &cluster, true)?;
    operations::pass_through(tx, name, &mut cluster, "PROVISIONING");
    save(tx, name, &mut cluster);
    // Google finds out that a range is taken only while it builds the cluster, which is then left in error.
    let failure = conflict.map(|message| Failure {
        status: 400,
        code: "INVALID_ARGUMENT".into(),
        message,
    });
    match &failure {
        Some(failure) => {
            let patch = json!({"status": "ERROR", "statusMessage": failure.message});
            tx.when_done(name, Action::Merge(patch));
        }
        None => {
            nodes::open_firewall(tx, name, &cluster)?;
            for pool in &wanted_pools {
                pools::add(tx, name, &cluster, pool.clone(), &wanted_pools)?;
            }
        }
    }
    Ok(Reply::Operation(Planned {
        failure,
        ..operations::plan(tx, name, "CREATE_CLUSTER")
    }))
}

/// The pools that a request asks for: its list, or a default pool from the cluster's own count and config.
fn take_pools(tx: &Tx, cluster: &mut Value) -> Result<Vec<Value>> {
    let listed = cluster.pull("nodePools");
    let config = cluster.pull("nodeConfig");
    let count = cluster.int("initialNodeCount");
    let is_standard = !cluster.flag("autopilot.enabled");
    match (listed, count) {
        (Value::Array(_), Some(_)) => Err(ApiError::bad_request(
            "It's invalid to specify both cluster.initial_node_count and a node pool. Please only provide a node pool.",
        )),
        (Value::Array(pools), None) => Ok(pools),
        // A cluster that exists already may have lost the pools that it was made with.
        (_, None) if is_standard && tx.world.is_setting_up() => Ok(Vec::new()),
        (_, None) if is_standard => Err(ApiError::bad_request(
            "Cluster.initial_node_count must be greater than zero.",
        )),
        _ => Ok(vec![
            json!({"name": "default-pool", "initialNodeCount": count, "config": config}),
        ]),
    }
}

/// Gives a new cluster its id, its link, its place and its times.
fn identify(tx: &mut Tx, name: &str, cluster: &mut Value) {
    cluster.put("id", tx.random().hex::<32>());
    cluster.put("selfLink", link(name));
    cluster.put("location", name.location());
    cluster.put("zone", name.location());
    cluster.put(
        "createTime",
        tx.now.strftime("%Y-%m-%dT%H:%M:%S+00:00").to_string(),
    );
    if cluster.flag("enableKubernetesAlpha") {
        let expiry = later(tx.now, SignedDuration::from_hours(30 * 24));
        cluster.put(
            "expireTime",
            expiry.strftime("%Y-%m-%dT%H:%M:%S+00:00").to_string(),
        );
    }
}

fn fill_defaults(tx: &Tx, name: &str, cluster: &mut Value) -> Result<()> {
    if cluster.flag("autopilot.enabled") {
        if name.zone().is_some() {
            return Err(ApiError::bad_request(
                "Autopilot clusters must be regional clusters.",
            ));
        }
        fill_messages(cluster, defaults("autopilot"));
        cluster.put("autoscaling.enableNodeAutoprovisioning", true);
        cluster.fill(
            "workloadIdentityConfig.workloadPool",
            format!("{}.svc.id.goog", tx.project.id),
        );
    }
    for (first, newer) in defaults("clusterFromVersion").entries("") {
        if versions::is_at_least(cluster.text("currentMasterVersion"), first) {
            fill_messages(cluster, newer);
        }
    }
    fill_messages(cluster, defaults("cluster"));
    if cluster.flag("networkPolicy.enabled") && !cluster.has("networkPolicy.provider") {
        cluster.put("networkPolicy.provider", "CALICO");
    }
    let zones = tx.catalogue.zones_of(name.location());
    let usual = match name.zone() {
        Some(zone) => json!([zone]),
        None => json!(zones[..zones.len().min(3)]),
    };
    cluster.fill("locations", usual);
    Ok(())
}

/// Fills defaults, except into a switch that was sent: `{}` there is how a client spells false.
fn fill_messages(value: &mut Value, defaults: &Value) {
    for (key, default) in defaults.entries("") {
        let is_switch = default
            .entries("")
            .any(|(field, _)| field == "enabled" || field == "disabled");
        match value.find_mut(key) {
            Some(given) if default.is_object() && !is_switch => fill_messages(given, default),
            Some(_) => {}
            None => value.put(key, default.clone()),
        }
    }
}
