//! What each machine series can and cannot do.

use crate::services::compute::rules;
use crate::services::core::{Result, Tx};
use crate::world::{Json, Name};
use serde_json::Value;

/// Each series with its usual CPU platform, and the first kind of disk that it supports.
const SERIES: [(&[&str], &str, &str); 14] = [
    (&["e2"], "Intel Broadwell", "pd-standard"),
    (&["a2", "c2", "n2"], "Intel Cascade Lake", "pd-standard"),
    (&["c2d", "n2d", "t2d"], "AMD Milan", "pd-standard"),
    (&["t2a"], "Ampere Altra", "pd-standard"),
    (&["m1"], "Intel Skylake", "pd-standard"),
    (&["g2"], "Intel Cascade Lake", "pd-balanced"),
    (&["m3"], "Intel Ice Lake", "pd-balanced"),
    (&["a3", "c3", "h3", "z3"], "Intel Sapphire Rapids", "pd-balanced"),
    (&["c3d"], "AMD Genoa", "pd-balanced"),
    (&["a3-ultragpu", "a4", "c4", "n4"], "Intel Emerald Rapids", HYPERDISK),
    (&["ct6e"], "AMD Genoa", HYPERDISK),
    (&["c4d", "h4d", "n4d"], "AMD Turin", HYPERDISK),
    (&["a4x", "c4a", "n4a"], "Google Axion", HYPERDISK),
    (&["custom", "f1", "g1", "n1"], "Intel Haswell", "pd-standard"),
];

pub(crate) const HYPERDISK: &str = "hyperdisk-balanced";

pub(crate) struct Series<'a> {
    name: &'a str,
    pub platform: &'static str,
    pub disk_type: &'static str,
}

/// The series of an instance, a template's properties or a pool's config.
pub(crate) fn series(holder: &Value) -> Series<'_> {
    let machine = holder.text("machineType").leaf();
    let (name, family) =
        (machine.split('-').next().unwrap_or_default(), machine.rsplit_once('-').unwrap_or_default().0);
    let row = |name| SERIES.into_iter().find(|row| row.0.contains(&name));
    let (_, platform, disk_type) = row(family).or(row(name)).unwrap_or(SERIES[0]);
    Series { name, platform, disk_type }
}

impl Series<'_> {
    /// Whether its instances must stop for host maintenance.
    pub fn cannot_migrate(&self) -> bool {
        matches!(self.name, "a2" | "a3" | "a4" | "g2" | "h3" | "h4d")
    }
}

/// Refuses an instance whose settings its machine type does not support.
pub(super) fn check(tx: &Tx, name: &str, instance: &Value) -> Result<()> {
    let series = series(instance);
    let offered =
        tx.catalogue.machine(name.location(), instance.text("machineType").leaf()).and_then(|found| found.series);
    let built_in = offered.and_then(|series| series.accelerator.as_deref());
    let cards = instance.list("guestAccelerators");
    let fits = |card: &Value| {
        let kind = card.text("acceleratorType").leaf();
        let most = tx.catalogue.accelerator(name.location(), kind).map_or(0, |accelerator| accelerator.max_cards);
        let attachable =
            matches!(series.name, "custom" | "n1") && kind.starts_with("nvidia-tesla") && !kind.ends_with("a100");
        (attachable || built_in == Some(kind)) && card.int("acceleratorCount") <= Some(most)
    };
    let disks = instance.list("disks");
    let boot = disks.first().unwrap_or(&Value::Null);
    let is_unsupported = |disk: &Value| {
        let Some(found) = tx.text_of(disk.text("source").relative()) else { return false };
        match found.at("type").text("").leaf() {
            "pd-standard" => series.disk_type != "pd-standard",
            other => other.starts_with("pd-") && series.disk_type == HYPERDISK,
        }
    };
    let migrates = instance.text("scheduling.onHostMaintenance") == "MIGRATE";
    let is_e2 = series.name == "e2";
    let is_arm = offered.is_some_and(|series| series.arm);
    let is_shielded =
        ["enableSecureBoot", "enableVtpm"].iter().any(|flag| instance.at("shieldedInstanceConfig").flag(flag));
    let has_uefi = boot.list("guestOsFeatures").iter().any(|feature| feature.text("type") == "UEFI_COMPATIBLE");
    let problems = [
        (
            !cards.iter().all(fits),
            "guestAccelerators",
            "The machine type does not support this type or number of accelerators.",
        ),
        (
            migrates && !cards.is_empty(),
            "scheduling.onHostMaintenance",
            "Instances with guest accelerators do not support live migration.",
        ),
        (
            migrates && series.cannot_migrate(),
            "scheduling.onHostMaintenance",
            "The machine type does not support live migration.",
        ),
        (
            is_e2
                && !migrates
                && !instance.flag("scheduling.preemptible")
                && !instance.has("scheduling.instanceTerminationAction"),
            "scheduling.onHostMaintenance",
            "e2 instances do not support onHostMaintenance=TERMINATE unless they are preemptible.",
        ),
        (
            is_e2 && instance.has("minCpuPlatform"),
            "minCpuPlatform",
            "Setting minimum CPU platform is not supported for the selected machine type.",
        ),
        (
            is_e2 && disks.iter().any(|disk| disk.text("type") == "SCRATCH"),
            "machineType",
            "The machine type does not support local SSDs.",
        ),
        (disks.iter().any(is_unsupported), "machineType", "A disk's type cannot be used by this machine type."),
        (
            boot.given("architecture").is_some_and(|architecture| (architecture == "ARM64") != is_arm),
            "machineType",
            "The boot disk's architecture is not compatible with the machine type's.",
        ),
        (
            is_shielded && !has_uefi,
            "shieldedInstanceConfig",
            "Shielded VM Config can only be set when using a UEFI-compatible disk.",
        ),
        (
            instance.flag("confidentialInstanceConfig.enableConfidentialCompute")
                && matches!(series.name, "e2" | "n1" | "n2"),
            "confidentialInstanceConfig",
            "The machine type does not support Confidential VM.",
        ),
    ];
    rules::first_problem("resource", instance, &problems)
}
