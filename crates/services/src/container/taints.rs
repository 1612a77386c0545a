//! The taints and labels that GKE gives a pool's nodes by itself.

use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::Json;
use serde_json::{Value, json};

const ARCHITECTURE: &str = "kubernetes.io/arch";
const GPU: &str = "nvidia.com/gpu";
const SANDBOX: &str = "sandbox.gke.io/runtime";

/// `others` are the cluster's pools.
pub(super) fn add(tx: &Tx, pool: &mut Value, others: &[Value]) -> Result<()> {
    let machine = |pool: &Value| tx.catalogue.machine("", pool.text("config.machineType"));
    let has_gpus = |pool: &Value| {
        !pool.list("config.accelerators").is_empty()
            || machine(pool).is_some_and(|machine| machine.accelerator.is_some())
    };
    let is_sandboxed = ["type", "sandboxType"].iter().any(|field| {
        pool.at("config.sandboxConfig")
            .text(field)
            .eq_ignore_ascii_case("gvisor")
    });
    let taints = [
        (
            pool.flag("queuedProvisioning.enabled"),
            "cloud.google.com/gke-queued",
            "true",
        ),
        // Google's documentation, "GPUs in Standard pools": only where other pods have somewhere else to go.
        (
            has_gpus(pool) && !others.iter().all(has_gpus),
            GPU,
            "present",
        ),
        // hashicorp/terraform-provider-google#13308
        (is_tainted_as_arm(tx, pool), ARCHITECTURE, "arm64"),
        // hashicorp/terraform-provider-google#6910
        (is_sandboxed, SANDBOX, "gvisor"),
        // GoogleCloudPlatform/cloud-foundation-fabric#374. The key and value are from memory.
        (
            pool.text("config.imageType")
                .to_uppercase()
                .starts_with("WINDOWS"),
            "node.kubernetes.io/os",
            "windows",
        ),
    ];
    for (_, key, value) in taints.into_iter().filter(|taint| taint.0) {
        let is_it =
            |taint: &Value| taint.text("key") == key && taint.text("effect") == "NO_SCHEDULE";
        if !pool.list("config.taints").iter().any(is_it) {
            pool.push(
                "config.taints",
                json!({"key": key, "value": value, "effect": "NO_SCHEDULE"}),
            );
        } else if key == GPU {
            let message =
                format!("Found more than one taint with key {GPU} and effect NO_SCHEDULE.");
            return Err(ApiError::bad_request(message));
        }
    }
    if is_sandboxed {
        pool.slot("config.labels")[SANDBOX] = "gvisor".into();
    }
    Ok(())
}

fn is_tainted_as_arm(tx: &Tx, pool: &Value) -> bool {
    tx.catalogue
        .machine("", pool.text("config.machineType"))
        .is_some_and(|machine| machine.arm)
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
