//! What a machine type brings with it, and what rules may know of it.

use crate::compute::link;
use crate::core::Tx;
use fauxzone_model::world::{Json, Name, Series, series_name};
use serde_json::{Value, json};

/// The series of an instance, a template's properties or a pool's config.
pub fn series<'a>(tx: &'a Tx, holder: &Value) -> &'a Series {
    tx.catalogue.series(holder.text("machineType").leaf())
}

/// What `$machine` stands for in a rule.
pub fn facts(tx: &Tx, holder: &Value) -> Value {
    let name = holder.text("machineType").leaf();
    let series = series(tx, holder);
    let Some(machine) = tx.catalogue.machine("", name) else {
        return Value::Null;
    };
    let mut accelerators = Vec::new();
    if let Some((built_in, _)) = machine.accelerator {
        accelerators = vec![built_in.into(), format!("{built_in}-vws")];
    } else if series.attaches_gpus {
        let is_attachable =
            |kind: &&String| kind.starts_with("nvidia-tesla") && !kind.ends_with("a100");
        accelerators.extend(
            tx.catalogue
                .accelerator_types
                .keys()
                .filter(is_attachable)
                .cloned(),
        );
    }
    let card = &holder["guestAccelerators"][0];
    let limits = tx
        .catalogue
        .accelerator_types
        .get(card.text("acceleratorType").leaf())
        .map(|kind| &kind.cpus_by_cards);
    let cards = card
        .int("acceleratorCount")
        .and_then(|count| u32::try_from(count).ok())
        .unwrap_or_default();
    json!({
        "accelerators": accelerators,
        "cardCounts": limits.map(|limits| limits.keys().collect::<Vec<_>>()),
        "cpus": machine.cpus,
        "lacksHyperdisks": series.lacks_hyperdisks,
        "localSsdCounts": series.local_ssd_counts(&machine),
        "mostCpus": limits.and_then(|limits| limits.get(&cards)),
        "mostInterfaces": machine.cpus.max(2),
        "architecture": if machine.arm { "ARM64" } else { "X86_64" },
        "cannotMigrate": series.cannot_migrate,
        "name": name,
        "persistentDisks": series.persistent_disks,
        "series": series_name(name),
    })
}

/// Gives an instance the GPUs and local SSDs that are part of its machine type.
pub(super) fn add_built_in(tx: &Tx, name: &str, instance: &mut Value) {
    let Some(machine) = tx
        .catalogue
        .machine("", instance.text("machineType").leaf())
    else {
        return;
    };
    let has_local_ssds = instance
        .list("disks")
        .iter()
        .any(|disk| disk.text("type") == "SCRATCH");
    if !has_local_ssds {
        for _ in 0..machine.local_ssds {
            instance.push(
                "disks",
                json!({"autoDelete": true, "interface": "NVME", "type": "SCRATCH"}),
            );
        }
    }
    if let Some((kind, count)) = machine.accelerator
        && instance.list("guestAccelerators").is_empty()
    {
        let kind = link(&format!("{}/acceleratorTypes/{kind}", name.scope()));
        instance.put(
            "guestAccelerators",
            json!([{"acceleratorType": kind, "acceleratorCount": count}]),
        );
    }
}
