//! The disks that are attached to an instance.

use super::encryption;
use crate::compute::{engine, link, references, timestamp};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

/// The name that a new disk gets when its entry gives none.
pub fn disk_name(instance: &str, at: usize) -> String {
    let suffix = if at == 0 {
        String::new()
    } else {
        format!("-{at}")
    };
    format!("{}/disks/{}{suffix}", instance.scope(), instance.leaf())
}

/// Attaches the entries of `disks` that `old` did not have, and makes the disks that they describe.
pub(super) fn attach_all(
    tx: &mut Tx,
    name: &str,
    instance: &mut Value,
    old: Option<&Value>,
) -> Result<()> {
    let before = old.map_or(&[][..], |old| old.list("disks"));
    let usual_type = &super::machines::series(tx, instance).default_disk.clone();
    let mut sources = Vec::new();
    for (at, entry) in instance.items_mut("disks").iter_mut().enumerate() {
        if !before.contains(entry) {
            // Only the older series offer SCSI, and they are the ones that support standard disks.
            let interface = if usual_type == "pd-standard" {
                "SCSI"
            } else {
                "NVME"
            };
            entry.fill_defaults(
                &json!({"autoDelete": false, "boot": at == 0, "interface": interface}),
            );
            let is_new = before
                .iter()
                .all(|old| old.at("source") != entry.at("source"));
            attach(tx, name, at, entry, usual_type, is_new)?;
        }
        if let Some(source) = entry.given("source").map(String::from) {
            if sources.contains(&source) {
                return Err(ApiError::in_use(source.relative(), name));
            }
            sources.push(source);
        }
    }
    for source in before.iter().filter_map(|old| old.given("source")) {
        if !sources.iter().any(|kept| kept == source) {
            note_time(tx, source.relative(), "lastDetachTimestamp");
        }
    }
    Ok(())
}

/// Lets go of the disks of an instance that is being deleted.
pub(super) fn release(tx: &mut Tx, instance: &Value) -> Result<()> {
    for entry in instance.list("disks") {
        let name = entry.text("source").relative();
        if entry.flag("autoDelete") && engine::users(tx, name, "instances").len() == 1 {
            tx.destroy(name)?;
        } else {
            note_time(tx, name, "lastDetachTimestamp");
        }
    }
    Ok(())
}

/// Sets a time field of a disk to now, if the disk exists.
fn note_time(tx: &mut Tx, name: &str, field: &str) {
    if let Some(mut disk) = tx.get(name) {
        disk.put(field, timestamp(tx.now));
        engine::save(tx, name, &mut disk);
    }
}

/// Completes one entry of an instance's `disks`. `is_new` says that the instance did not have its
/// disk before.
fn attach(
    tx: &mut Tx,
    instance: &str,
    at: usize,
    entry: &mut Value,
    usual_type: &str,
    is_new: bool,
) -> Result<()> {
    let field = format!("resource.disks[{at}]");
    let parameters = entry.pull("initializeParams");
    if entry.text("type") == "SCRATCH" {
        entry.fill(
            "diskSizeGb",
            parameters.given("diskSizeGb").unwrap_or("375"),
        );
        return Ok(());
    }
    // A disk that already has the name is attached, and none is made. hashicorp/terraform#23698
    // shows that this goes for the name that a boot disk takes from its instance too.
    let mut disk_name = parameters.given("diskName");
    if disk_name.is_none() && at == 0 && !parameters.is_null() {
        disk_name = Some(instance.leaf());
    }
    if let Some(leaf) = disk_name {
        let name = format!("{}/disks/{leaf}", instance.scope());
        if tx.exists(&name) {
            entry.fill("source", name);
        }
    }
    if entry.text("source").is_empty() {
        entry.pull("source");
    }
    let disk = match entry.given("source") {
        Some(source) => {
            let name = references::require(instance, &format!("{field}.source"), source)?;
            let disk = engine::require(tx, &name)?;
            if is_new {
                encryption::seal(tx, entry, "diskEncryptionKey")?;
                encryption::unlock(&disk, entry.at("diskEncryptionKey"))?;
                note_time(tx, &name, "lastAttachTimestamp");
            }
            disk
        }
        None if parameters.is_null() => return Err(ApiError::required(&format!("{field}.source"))),
        None => create_disk(tx, instance, at, entry, parameters, usual_type)?,
    };
    let name = disk.text("selfLink").relative();
    if name.zone().is_some() && entry.flag("forceAttach") && entry.has("source") && is_new {
        let why = "Force attaching zonal disks is not supported.";
        return Err(ApiError::invalid(
            &format!("{field}.forceAttach"),
            true,
            why,
        ));
    }
    check_attachable(tx, instance, &field, entry, &disk)?;
    entry.put("source", link(name));
    entry.put("diskSizeGb", disk.at("sizeGb").clone());
    entry.put("diskEncryptionKey", disk.at("diskEncryptionKey").clone());
    entry.copy(&disk, &["architecture", "guestOsFeatures", "licenses"]);
    Ok(())
}

/// Refuses a disk that is in another zone, or that another instance has and cannot share.
fn check_attachable(
    tx: &Tx,
    instance: &str,
    field: &str,
    entry: &Value,
    disk: &Value,
) -> Result<()> {
    let name = disk.text("selfLink").relative();
    let is_replica = |zone: &Value| zone.text("").leaf() == instance.location();
    if name.location() != instance.location() && !disk.list("replicaZones").iter().any(is_replica) {
        let why = "The disk must be in the instance's zone.";
        return Err(ApiError::invalid(&format!("{field}.source"), name, why));
    }
    let is_shareable = entry.text("mode") == "READ_ONLY"
        || entry.flag("forceAttach")
        || disk.flag("multiWriter")
        || disk.text("accessMode").ends_with("MANY");
    let users = engine::users(tx, name, "instances");
    if !is_shareable && let Some(other) = users.iter().find(|user| *user != instance) {
        return Err(ApiError::in_use(name, other));
    }
    Ok(())
}

/// Makes the disk of an entry. `disk` is the entry's `initializeParams`, which are nearly a disk's
/// own fields.
fn create_disk(
    tx: &mut Tx,
    instance: &str,
    at: usize,
    entry: &Value,
    mut disk: Value,
    usual_type: &str,
) -> Result<Value> {
    let mut name = disk_name(instance, at);
    if let Some(given) = disk.pull("diskName").given("") {
        name = format!("{}/{}", name.parent(), given.replace('/', "%2F"));
    }
    if !disk.list("replicaZones").is_empty() {
        name = format!(
            "projects/{}/regions/{}/disks/{}",
            name.project(),
            name.region(),
            name.leaf()
        );
    }
    let size = disk.pull("diskSizeGb");
    let kind = disk.pull("diskType");
    disk.pull("onUpdateAction");
    disk.pull("resourceManagerTags");
    disk.put("sizeGb", size);
    let kind = kind.given("").map_or(usual_type, Name::leaf);
    disk.put("type", link(&format!("{}/diskTypes/{kind}", name.scope())));
    disk.copy(entry, &["diskEncryptionKey", "guestOsFeatures"]);
    disk.put("lastAttachTimestamp", timestamp(tx.now));
    engine::create(tx, &name, disk, None)
}
