//! Instances.

use super::{
    Kind, attachments, encryption, instance_verbs, interfaces, machines, needs, reservations,
    templates, termination,
};
use crate::compute::facts::FACTS;
use crate::compute::verbs::Verbs;
use crate::compute::{engine, references, timestamp};
use crate::core::identity::default_service_account;
use crate::core::{ApiError, Call, Result, Tx};
use crate::validation::SETTLED;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub use attachments::disk_name;

pub(super) struct Instances;

impl Kind for Instances {
    fn receive(&self, tx: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
        for (at, nic) in instance.list("networkInterfaces").iter().enumerate() {
            let field = format!("resource.networkInterfaces[{at}].accessConfigs[0]");
            interfaces::check_reserved(tx, &call.resource, &field, &nic["accessConfigs"][0])?;
        }
        instance.fill("sourceMachineImage", call.query.given("sourceMachineImage"));
        let template = match (
            call.query.given("sourceInstanceTemplate"),
            instance.given("sourceMachineImage"),
        ) {
            (Some(source), _) => templates::find(tx, &call.resource, source)?,
            (None, Some(source)) => {
                let image =
                    references::require(&call.resource, "resource.sourceMachineImage", source)?;
                let template =
                    json!({"properties": engine::require(tx, &image)?.at("instanceProperties")});
                complete_disks(
                    instance,
                    &templates::instantiate(&template, call.resource.scope()),
                );
                template
            }
            (None, None) => return Ok(()),
        };
        let mut merged = templates::instantiate(&template, call.resource.scope());
        json_patch::merge(&mut merged, instance);
        *instance = merged;
        Ok(())
    }

    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        instance: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        if instance.text("machineType").location() != name.location() {
            return Err(ApiError::invalid_at(
                instance,
                "machineType",
                "The machine type must be in the instance's zone.",
            ));
        }
        if old.is_none() {
            machines::add_built_in(tx, name, instance);
        }
        complete_properties(tx, "resource", instance)?;
        encryption::seal(tx, instance, "instanceEncryptionKey")?;
        let is_stopped = matches!(instance.text("status"), "STOPPING" | "TERMINATED");
        for (at, nic) in instance
            .items_mut("networkInterfaces")
            .iter_mut()
            .enumerate()
        {
            if old.is_none_or(|old| !old.list("networkInterfaces").contains(nic)) {
                interfaces::connect(tx, name, at, nic)?;
            }
            interfaces::lease_external(tx, name, nic, is_stopped)?;
        }
        attachments::attach_all(tx, name, instance, old)?;
        for account in instance.items_mut("serviceAccounts") {
            if matches!(account.text("email"), "" | "default") {
                account.put("email", default_service_account(tx.project));
            }
        }
        let uefi = json!({"type": "UEFI_COMPATIBLE"});
        if instance
            .list("disks")
            .first()
            .is_some_and(|boot| boot.list("guestOsFeatures").contains(&uefi))
        {
            instance.fill_defaults(&json!({
                "shieldedInstanceConfig": {"enableIntegrityMonitoring": true, "enableSecureBoot": false, "enableVtpm": true},
                "shieldedInstanceIntegrityPolicy": {"updateAutoLearnPolicy": true},
            }));
        }
        if instance.text("minCpuPlatform").is_empty()
            || instance
                .text("minCpuPlatform")
                .eq_ignore_ascii_case("automatic")
        {
            instance.pull("minCpuPlatform");
        }
        let platform = instance
            .given("minCpuPlatform")
            .unwrap_or(&machines::series(tx, instance).platform);
        instance.put(
            "cpuPlatform",
            if is_stopped {
                "Unknown CPU Platform"
            } else {
                platform
            }
            .to_string(),
        );
        instance.fill("lastStartTimestamp", timestamp(tx.now));
        reservations::consume(tx, name, instance, old)
    }

    /// Whatever makes or starts an instance comes through here, and so meets the machine's limits and every shortage.
    fn saved(&self, tx: &mut Tx, name: &str, instance: &Value, old: Option<&Value>) -> Result<()> {
        let checked = FACTS
            .about(tx, name, "resource", instance, old)
            .check("machines", SETTLED);
        // Google reports what is wrong with a member through its manager, some time later.
        checked.map_err(|error| {
            if old.is_none() && tx.owner(name).is_some() {
                error.late()
            } else {
                error
            }
        })?;
        needs::admit(tx, name, instance, old)?;
        if needs::is_live(instance) && !old.is_some_and(needs::is_live) {
            termination::start_clock(tx, name, instance);
        }
        Ok(())
    }

    fn check_delete(&self, _: &Tx, _: &str, instance: &Value) -> Result<()> {
        let message = "Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion.'.";
        if instance.flag("deletionProtection") {
            Err(ApiError::bad_request(message).because("invalidResourceUsage"))
        } else {
            Ok(())
        }
    }

    fn dismantle(&self, tx: &mut Tx, _: &str, instance: &Value) -> Result<()> {
        tx.wake_all();
        attachments::release(tx, instance)
    }

    fn verbs(&self) -> Verbs {
        instance_verbs::VERBS
    }
}

/// A disk that has no source of its own is the machine image's disk of that device name, as the Terraform provider
/// counts on. An empty list leaves the image's disks as they are.
fn complete_disks(instance: &mut Value, saved: &Value) {
    if instance.list("disks").is_empty() {
        instance.pull("disks");
    }
    for disk in instance
        .items_mut("disks")
        .iter_mut()
        .filter(|it| !it.has("source") && !it.has("initializeParams"))
    {
        if let Some(original) = saved
            .list("disks")
            .iter()
            .find(|other| other.at("deviceName") == disk.at("deviceName"))
        {
            disk.fill_defaults(original);
        }
    }
}

/// The beta API has these settings under an older name as well.
pub fn mirror_shielding(instance: &mut Value) {
    instance.put(
        "shieldedVmConfig",
        instance.at("shieldedInstanceConfig").clone(),
    );
    instance.put(
        "shieldedVmIntegrityPolicy",
        instance.at("shieldedInstanceIntegrityPolicy").clone(),
    );
}

/// Checks and completes what an instance has in common with a template's properties.
pub(super) fn complete_properties(tx: &Tx, field: &str, properties: &mut Value) -> Result<()> {
    static DEFAULTS: LazyLock<Value> = LazyLock::new(|| {
        let access = |name, kind| json!({"kind": "compute#accessConfig", "name": name, "networkTier": "PREMIUM", "type": kind});
        json!({
            "disks[]": {"kind": "compute#attachedDisk", "mode": "READ_WRITE", "type": "PERSISTENT"},
            "networkInterfaces[]": {
                "kind": "compute#networkInterface",
                "accessConfigs[]": access("external-nat", "ONE_TO_ONE_NAT"),
                "ipv6AccessConfigs[]": access("external-ipv6", "DIRECT_IPV6"),
            },
        })
    });
    properties.fill_defaults(&DEFAULTS);
    if let Some(timeout) = properties.find_mut("scheduling.localSsdRecoveryTimeout") {
        timeout.fill("nanos", 0);
    }
    interfaces::name_all(field, properties.items_mut("networkInterfaces"))?;
    let mut devices: BTreeSet<_> = BTreeSet::new();
    let named: Vec<_> = properties
        .list("disks")
        .iter()
        .map(|disk| disk.text("deviceName").to_string())
        .collect();
    let mut scratch = 0..;
    for (at, disk) in properties.items_mut("disks").iter_mut().enumerate() {
        let (stem, from) = if disk.text("type") == "SCRATCH" {
            ("local-ssd", scratch.next().unwrap_or(0))
        } else {
            ("persistent-disk", at)
        };
        let free = (from..)
            .map(|n| format!("{stem}-{n}"))
            .find(|name| !named.contains(name) && !devices.contains(name));
        disk.fill("deviceName", free);
        disk.put("index", at);
        if !devices.insert(disk.text("deviceName").to_string()) {
            let why = "Each attached disk must have its own device name.";
            return Err(ApiError::invalid(
                &format!("{field}.disks[{at}].deviceName"),
                disk.text("deviceName"),
                why,
            ));
        }
    }
    check_metadata(properties.at("metadata"))?;
    let stops = machines::series(tx, properties).cannot_migrate;
    let scheduling = properties.slot("scheduling");
    let preemptible =
        scheduling.flag("preemptible") || scheduling.text("provisioningModel") == "SPOT";
    scheduling.put("preemptible", preemptible);
    scheduling.fill("automaticRestart", !preemptible);
    scheduling.fill(
        "onHostMaintenance",
        if preemptible || stops {
            "TERMINATE"
        } else {
            "MIGRATE"
        },
    );
    scheduling.fill("provisioningModel", "STANDARD");
    Ok(())
}

pub(super) fn check_metadata(metadata: &Value) -> Result<()> {
    // Both limits are in the description of `Metadata`.
    const MOST_VALUE_BYTES: usize = 256 << 10;
    const MOST_METADATA_BYTES: usize = 512 << 10;
    let too_large = |field: &str, most: usize, size: usize| {
        let message = format!(
            "Value for field '{field}' is too large: maximum size {most} character(s); actual size {size}."
        );
        ApiError::new(413, message).because("fieldSizeTooLarge")
    };
    let (mut keys, mut total) = (BTreeSet::new(), 0);
    for (at, item) in metadata.list("items").iter().enumerate() {
        let key = item.text("key");
        let fits = (1..=128).contains(&key.len())
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !fits || !keys.insert(key) {
            let why = if fits {
                "Metadata has duplicate keys."
            } else {
                "Must be a match of regex '[a-zA-Z0-9-_]{1,128}'"
            };
            return Err(ApiError::invalid(
                &format!("resource.metadata.items[{at}].key"),
                key,
                why,
            ));
        }
        let size = item.text("value").len();
        if size > MOST_VALUE_BYTES {
            return Err(too_large(
                &format!("resource.metadata.items[{at}].value"),
                MOST_VALUE_BYTES,
                size,
            ));
        }
        total += key.len() + size;
    }
    if total > MOST_METADATA_BYTES {
        return Err(too_large("resource.metadata", MOST_METADATA_BYTES, total));
    }
    Ok(())
}
