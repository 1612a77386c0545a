//! Instances, and the disks attached to them.

use super::{Kind, instance_verbs, interfaces, projects, templates};
use crate::services::compute::verbs::Verbs;
use crate::services::compute::{engine, link, references, rules, timestamp};
use crate::services::{ApiError, Call, Result, resources};
use crate::world::{Json, Name, Tx};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub(super) struct Instances;

impl Kind for Instances {
    fn receive(&self, tx: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
        let Some(source) = call.query.given("sourceInstanceTemplate") else { return Ok(()) };
        let name = references::require(&call.resource, "sourceInstanceTemplate", source)?;
        let name = crate::services::compute::by_id(tx, &name).unwrap_or(name);
        let template = engine::find(tx, &name).ok_or_else(|| ApiError::not_found(&name))?;
        let mut merged = templates::instantiate(&template, call.resource.scope());
        json_patch::merge(&mut merged, instance);
        *instance = merged;
        Ok(())
    }

    fn prepare(&self, tx: &mut Tx, name: &str, instance: &mut Value, old: Option<&Value>) -> Result<()> {
        if instance.text("machineType").location() != name.location() {
            return Err(ApiError::invalid_at(
                instance,
                "machineType",
                "The machine type must be in the instance's zone.",
            ));
        }
        complete_properties("resource", instance)?;
        let known = |list: &str, item: &Value| old.is_some_and(|old| old.list(list).contains(item));
        for (at, nic) in instance.items_mut("networkInterfaces").iter_mut().enumerate() {
            if !known("networkInterfaces", nic) {
                interfaces::connect(tx, name, at, nic)?;
            }
        }
        for (at, disk) in instance.items_mut("disks").iter_mut().enumerate() {
            if !known("disks", disk) {
                attach(tx, name, at, disk)?;
            }
        }
        for account in instance.items_mut("serviceAccounts") {
            if matches!(account.text("email"), "" | "default") {
                account.put("email", projects::default_service_account(tx));
            }
        }
        let uefi = json!({"type": "UEFI_COMPATIBLE"});
        if instance.list("disks").first().is_some_and(|boot| boot.list("guestOsFeatures").contains(&uefi)) {
            instance.fill_defaults(&json!({
                "shieldedInstanceConfig": {"enableIntegrityMonitoring": true, "enableSecureBoot": false, "enableVtpm": true},
                "shieldedInstanceIntegrityPolicy": {"updateAutoLearnPolicy": true},
            }));
        }
        instance.fill("cpuPlatform", instance.given("minCpuPlatform").unwrap_or("Intel Haswell").to_string());
        instance.fill("lastStartTimestamp", timestamp(tx.now));
        Ok(())
    }

    fn present(&self, _: &Tx, _: &str, instance: &mut Value) {
        // The beta API has these settings under an older name as well.
        instance.put("shieldedVmConfig", instance.at("shieldedInstanceConfig").clone());
        instance.put("shieldedVmIntegrityPolicy", instance.at("shieldedInstanceIntegrityPolicy").clone());
    }

    fn check_delete(&self, _: &Tx, name: &str, instance: &Value) -> Result<()> {
        let message = format!(
            "Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion.' ({name})"
        );
        match instance.flag("deletionProtection") {
            true => Err(ApiError::bad_request(message).because("invalidResourceUsage")),
            false => Ok(()),
        }
    }

    fn dismantle(&self, tx: &mut Tx, _: &str, instance: &Value) {
        for disk in instance.list("disks").iter().filter(|disk| disk.flag("autoDelete")) {
            let name = disk.text("source").relative();
            if engine::users(tx, name, "instances").len() == 1 {
                resources::destroy(tx, name);
            }
        }
    }

    fn verbs(&self) -> Verbs {
        instance_verbs::VERBS
    }
}

/// Checks and completes what an instance has in common with a template's properties.
pub(super) fn complete_properties(field: &str, properties: &mut Value) -> Result<()> {
    static DEFAULTS: LazyLock<Value> = LazyLock::new(|| {
        let access =
            |name, kind| json!({"kind": "compute#accessConfig", "name": name, "networkTier": "PREMIUM", "type": kind});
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
    for (at, nic) in properties.items_mut("networkInterfaces").iter_mut().enumerate() {
        nic.fill("name", format!("nic{at}"));
    }
    let mut devices: BTreeSet<_> = BTreeSet::new();
    let named: Vec<_> = properties.list("disks").iter().map(|disk| disk.text("deviceName").to_string()).collect();
    let mut scratch = 0..;
    for (at, disk) in properties.items_mut("disks").iter_mut().enumerate() {
        let (stem, from) = if disk.text("type") == "SCRATCH" {
            ("local-ssd", scratch.next().unwrap_or(0))
        } else {
            ("persistent-disk", at)
        };
        let free =
            (from..).map(|n| format!("{stem}-{n}")).find(|name| !named.contains(name) && !devices.contains(name));
        disk.fill("deviceName", free);
        disk.put("index", at);
        if !devices.insert(disk.text("deviceName").to_string()) {
            let why = "Each attached disk must have its own device name.";
            return Err(ApiError::invalid(&format!("{field}.disks[{at}].deviceName"), disk.text("deviceName"), why));
        }
    }
    for (at, tag) in properties.texts("tags.items").iter().enumerate() {
        rules::check_name(&format!("{field}.tags.items[{at}]"), tag)?;
    }
    check_metadata(properties.at("metadata"))?;
    complete_scheduling(field, properties.slot("scheduling"))
}

fn complete_scheduling(field: &str, scheduling: &mut Value) -> Result<()> {
    let preemptible = scheduling.flag("preemptible") || scheduling.text("provisioningModel") == "SPOT";
    scheduling.put("preemptible", preemptible);
    scheduling.fill("automaticRestart", !preemptible);
    scheduling.fill("onHostMaintenance", if preemptible { "TERMINATE" } else { "MIGRATE" });
    scheduling.fill("provisioningModel", "STANDARD");
    if preemptible && scheduling.flag("automaticRestart") {
        let why = "Scheduling must have preemptible be false when AutomaticRestart is true.";
        return Err(ApiError::invalid(&format!("{field}.scheduling.preemptible"), true, why));
    }
    Ok(())
}

pub(super) fn check_metadata(metadata: &Value) -> Result<()> {
    let mut keys = BTreeSet::new();
    for (at, item) in metadata.list("items").iter().enumerate() {
        let key = item.text("key");
        let fits = (1..=128).contains(&key.len()) && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !fits || !keys.insert(key) {
            let why =
                if fits { "Metadata has duplicate keys." } else { "Must be a match of regex '[a-zA-Z0-9-_]{1,128}'" };
            return Err(ApiError::invalid(&format!("resource.metadata.items[{at}].key"), key, why));
        }
    }
    Ok(())
}

/// The name that a new disk gets when its entry gives none.
pub(crate) fn disk_name(instance: &str, at: usize) -> String {
    let suffix = if at == 0 { String::new() } else { format!("-{at}") };
    format!("{}/disks/{}{suffix}", instance.scope(), instance.leaf())
}

/// Attaches one entry of `disks`, making the disk first if the entry describes a new one.
fn attach(tx: &mut Tx, instance: &str, at: usize, entry: &mut Value) -> Result<()> {
    let field = format!("resource.disks[{at}]");
    let parameters = entry.pull("initializeParams");
    entry.fill_defaults(&json!({"autoDelete": false, "boot": at == 0, "interface": "SCSI"}));
    if entry.text("type") == "SCRATCH" {
        entry.fill("diskSizeGb", parameters.given("diskSizeGb").unwrap_or("375"));
        return Ok(());
    }
    let disk = match entry.given("source") {
        Some(source) => engine::load(tx, &references::require(instance, &format!("{field}.source"), source)?)?,
        None if parameters.is_null() => return Err(ApiError::required(&format!("{field}.source"))),
        None => create_disk(tx, instance, at, entry, parameters)?,
    };
    let name = disk.text("selfLink").relative();
    if name.zone().is_some() && entry.flag("forceAttach") {
        let why = "Force attaching zonal disks is not supported.";
        return Err(ApiError::invalid(&format!("{field}.forceAttach"), true, why));
    }
    if name.location() != name.zone().map_or(instance.region(), |_| instance.location()) {
        return Err(ApiError::invalid(&format!("{field}.source"), name, "The disk must be in the instance's zone."));
    }
    let shareable = entry.text("mode") == "READ_ONLY"
        || entry.flag("forceAttach")
        || disk.flag("multiWriter")
        || disk.text("accessMode").ends_with("MANY");
    if let Some(user) = engine::users(tx, name, "instances").iter().find(|user| *user != instance && !shareable) {
        return Err(ApiError::in_use(name, user));
    }
    entry.put("source", link(name));
    entry.put("diskSizeGb", disk.at("sizeGb").clone());
    entry.copy(&disk, &["architecture", "guestOsFeatures", "licenses"]);
    Ok(())
}

fn create_disk(tx: &mut Tx, instance: &str, at: usize, entry: &Value, mut disk: Value) -> Result<Value> {
    let mut name = disk_name(instance, at);
    if let Some(given) = disk.pull("diskName").given("") {
        name = format!("{}/{}", name.parent(), given.replace('/', "%2F"));
    }
    if !disk.list("replicaZones").is_empty() {
        name = format!("projects/{}/regions/{}/disks/{}", name.project(), name.region(), name.leaf());
    }
    let (size, kind) = (disk.pull("diskSizeGb"), disk.pull("diskType"));
    disk.put("sizeGb", size);
    disk.put("type", kind.given("").map(|kind| link(&format!("{}/diskTypes/{}", name.scope(), kind.leaf()))));
    disk.copy(entry, &["diskEncryptionKey", "guestOsFeatures"]);
    disk.put("lastAttachTimestamp", timestamp(tx.now));
    engine::create(tx, &name, disk, None)
}
