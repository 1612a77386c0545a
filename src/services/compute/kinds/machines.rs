//! What a machine type brings with it, and what rules may know of it.

use crate::services::compute::link;
use crate::services::core::Tx;
use crate::world::{Json, Name, Series, series_name};
use serde_json::{Value, json};

/// The series of an instance, a template's properties or a pool's config.
pub(crate) fn series<'a>(tx: &'a Tx, holder: &Value) -> &'a Series {
    tx.catalogue.series(holder.text("machineType").leaf())
}

/// What `$machine` stands for in a rule.
pub(crate) fn facts(tx: &Tx, holder: &Value) -> Value {
    let name = holder.text("machineType").leaf();
    let (series, Some(machine)) = (series(tx, holder), tx.catalogue.machine("", name)) else { return Value::Null };
    let mut accelerators = Vec::new();
    if let Some((built_in, _)) = machine.accelerator {
        accelerators = vec![built_in.into(), format!("{built_in}-vws")];
    } else if series.attaches_gpus {
        let is_attachable = |kind: &&String| kind.starts_with("nvidia-tesla") && !kind.ends_with("a100");
        accelerators.extend(tx.catalogue.accelerator_types.keys().filter(is_attachable).cloned());
    }
    json!({
        "accelerators": accelerators,
        "architecture": if machine.arm { "ARM64" } else { "X86_64" },
        "cannotMigrate": series.cannot_migrate,
        "name": name,
        "persistentDisks": series.persistent_disks,
        "series": series_name(name),
    })
}

/// Gives an instance the GPUs that are part of its machine type.
pub(super) fn add_accelerators(tx: &Tx, name: &str, instance: &mut Value) {
    let machine = tx.catalogue.machine("", instance.text("machineType").leaf());
    if let Some((kind, count)) = machine.and_then(|machine| machine.accelerator)
        && instance.list("guestAccelerators").is_empty()
    {
        let kind = link(&format!("{}/acceleratorTypes/{kind}", name.scope()));
        instance.put("guestAccelerators", json!([{"acceleratorType": kind, "acceleratorCount": count}]));
    }
}
