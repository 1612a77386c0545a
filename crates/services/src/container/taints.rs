//! The taints and labels that GKE gives a pool's nodes by itself.

use super::{node_template, pool_rules, tpus};
use crate::core::Tx;
use fauxzone_model::world::Json;
use serde_json::{Value, json};

const ARCHITECTURE: &str = "kubernetes.io/arch";
const GPU: &str = "nvidia.com/gpu";
const SANDBOX: &str = "sandbox.gke.io/runtime";

/// Gives a new pool the taints that follow from its settings. `others` are the cluster's pools.
pub(super) fn add(tx: &Tx, pool: &mut Value, others: &[Value]) {
    if pool.flag("queuedProvisioning.enabled") {
        add_taint(pool, "cloud.google.com/gke-queued", "true");
    }
    // Google's documentation, "GPUs in Standard pools": only where other pods have somewhere else to go.
    // A pool may declare this taint itself. GKE refused that in 2020 (hashicorp/terraform-provider-google#7928), but
    // 2i2c-org/infrastructure has made all its GPU pools so since May 2022.
    if has_gpus(tx, pool) && !others.iter().all(|other| has_gpus(tx, other)) {
        add_taint(pool, GPU, "present");
    }
    if tpus::of(pool.text("config.machineType")).is_some() {
        add_taint(pool, tpus::RESOURCE, "present");
    }
    // hashicorp/terraform-provider-google#13308
    if is_tainted_as_arm(tx, pool) {
        add_taint(pool, ARCHITECTURE, "arm64");
    }
    // hashicorp/terraform-provider-google#6910
    if is_sandboxed(pool) {
        add_taint(pool, SANDBOX, "gvisor");
        pool.slot("config.labels")[SANDBOX] = "gvisor".into();
    }
    // GoogleCloudPlatform/cloud-foundation-fabric#374. The key and value are from memory.
    if pool_rules::is_windows(pool) {
        add_taint(pool, "node.kubernetes.io/os", "windows");
    }
}

fn has_taint(pool: &Value, key: &str) -> bool {
    let mut taints = pool.list("config.taints").iter();
    taints.any(|taint| taint.text("key") == key && taint.text("effect") == "NO_SCHEDULE")
}

/// Adds a taint, unless the pool was given one with its key.
fn add_taint(pool: &mut Value, key: &str, value: &str) {
    if !has_taint(pool, key) {
        let taint = json!({"key": key, "value": value, "effect": "NO_SCHEDULE"});
        pool.push("config.taints", taint);
    }
}

fn has_gpus(tx: &Tx, pool: &Value) -> bool {
    let machine = tx.catalogue.machine("", pool.text("config.machineType"));
    let has_built_in = machine.is_some_and(|machine| machine.accelerator.is_some());
    has_built_in || !pool.list("config.accelerators").is_empty()
}

fn is_sandboxed(pool: &Value) -> bool {
    let sandbox = pool.at("config.sandboxConfig");
    let types = [sandbox.text("type"), sandbox.text("sandboxType")];
    types.iter().any(|kind| kind.eq_ignore_ascii_case("gvisor"))
}

fn is_tainted_as_arm(tx: &Tx, pool: &Value) -> bool {
    node_template::is_arm(&tx.catalogue, pool.at("config"))
        && pool.text("config.taintConfig.architectureTaintBehavior") != "NONE"
}

/// Follows a change of `taintConfig`.
pub(super) fn revise(tx: &Tx, pool: &mut Value) {
    let taint = json!({"key": ARCHITECTURE, "value": "arm64", "effect": "NO_SCHEDULE"});
    pool.discard("config.taints", |other| *other == taint);
    if is_tainted_as_arm(tx, pool) {
        pool.push("config.taints", taint);
    }
}
