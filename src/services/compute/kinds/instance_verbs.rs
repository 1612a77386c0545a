//! An instance's custom verbs.

use super::projects::set_metadata;
use crate::services::compute::standard::pass_through;
use crate::services::compute::timestamp;
use crate::services::compute::verbs::{Verb, Verbs};
use crate::services::{ApiError, Call, Result};
use crate::world::{Json, Name, Tx};
use serde_json::{Value, json};

pub(super) const VERBS: Verbs = &[
    ("addAccessConfig", Verb::Edit(add_access_config)),
    ("attachDisk", Verb::Edit(attach_disk)),
    ("deleteAccessConfig", Verb::Edit(delete_access_config)),
    ("detachDisk", Verb::Edit(detach_disk)),
    ("reset", Verb::Edit(power)),
    ("resume", Verb::Edit(power)),
    ("setDeletionProtection", Verb::Edit(set_deletion_protection)),
    ("setDiskAutoDelete", Verb::Edit(set_disk_auto_delete)),
    ("setMachineResources", Verb::Edit(|_, call, instance| set_while_stopped(call, instance, "guestAccelerators"))),
    ("setMachineType", Verb::Edit(|_, call, instance| set_while_stopped(call, instance, "machineType"))),
    ("setMetadata", Verb::Edit(|_, call, instance| set_metadata(call, instance, "metadata"))),
    ("setMinCpuPlatform", Verb::Edit(|_, call, instance| set_while_stopped(call, instance, "minCpuPlatform"))),
    ("setScheduling", Verb::Set("scheduling")),
    ("setServiceAccount", Verb::Edit(set_service_account)),
    ("setShieldedInstanceIntegrityPolicy", Verb::Merge("shieldedInstanceIntegrityPolicy")),
    ("setTags", Verb::Edit(set_tags)),
    ("start", Verb::Edit(power)),
    ("startWithEncryptionKey", Verb::Edit(power)),
    ("stop", Verb::Edit(power)),
    ("suspend", Verb::Edit(power)),
    ("updateAccessConfig", Verb::Edit(update_access_config)),
    ("updateDisplayDevice", Verb::Merge("displayDevice")),
    ("updateNetworkInterface", Verb::Edit(update_network_interface)),
    ("updateShieldedInstanceConfig", Verb::Merge("shieldedInstanceConfig")),
];

/// Starts, stops, suspends, resumes or resets.
fn power(tx: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let (from, passing, to, stamp): (&[&str], _, _, _) = match call.action() {
        "stop" => (&["RUNNING", "SUSPENDED", "TERMINATED"], "STOPPING", "TERMINATED", "lastStopTimestamp"),
        "suspend" => (&["RUNNING", "SUSPENDED"], "SUSPENDING", "SUSPENDED", "lastSuspendedTimestamp"),
        "resume" => (&["SUSPENDED"], "STAGING", "RUNNING", "lastStartTimestamp"),
        "reset" => (&["RUNNING"], "RUNNING", "RUNNING", "lastStartTimestamp"),
        _ => (&["RUNNING", "TERMINATED"], "STAGING", "RUNNING", "lastStartTimestamp"),
    };
    if !from.contains(&instance.text("status")) {
        return Err(ApiError::not_ready(&call.resource));
    }
    if instance.text("status") != to || passing == to {
        let patch = json!({"status": to, stamp: timestamp(tx.now)});
        pass_through(tx, &call.resource, instance, passing, patch);
    }
    Ok(())
}

fn check_stopped(call: &Call, instance: &Value) -> Result<()> {
    if instance.text("status") == "TERMINATED" { Ok(()) } else { Err(ApiError::not_ready(&call.resource)) }
}

fn set_while_stopped(call: &Call, instance: &mut Value, field: &str) -> Result<()> {
    check_stopped(call, instance)?;
    instance.put(field, Some(call.body.at(field).clone()).filter(|value| value != "Automatic"));
    Ok(())
}

fn set_service_account(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    check_stopped(call, instance)?;
    let wanted = call.body.given("email").is_some() || !call.body.list("scopes").is_empty();
    instance.put("serviceAccounts", wanted.then(|| json!([call.body])));
    Ok(())
}

fn set_deletion_protection(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    instance.put("deletionProtection", call.query.at("deletionProtection") != false);
    Ok(())
}

fn set_tags(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    if call.body.text("fingerprint") != instance.text("tags.fingerprint") {
        return Err(ApiError::new(412, "Supplied fingerprint does not match current tags fingerprint."));
    }
    instance.put("tags", call.body.clone());
    Ok(())
}

/// The item of `list` whose `key` is the value of a query parameter.
fn chosen<'a>(call: &Call, parameter: &str, holder: &'a mut Value, list: &str, key: &str) -> Result<&'a mut Value> {
    let wanted = call.query.text(parameter);
    let found = holder.items_mut(list).iter_mut().find(|item| item.text(key) == wanted);
    found
        .ok_or_else(|| ApiError::invalid(parameter, wanted, format!("The instance has none of that name in '{list}'.")))
}

fn interface<'a>(call: &Call, instance: &'a mut Value) -> Result<&'a mut Value> {
    chosen(call, "networkInterface", instance, "networkInterfaces", "name")
}

fn attach_disk(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let mut disk = call.body.clone();
    disk.copy(&call.query, &["forceAttach"]);
    disk.fill("boot", false);
    instance.push("disks", disk);
    Ok(())
}

fn detach_disk(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    if chosen(call, "deviceName", instance, "disks", "deviceName")?.flag("boot") {
        check_stopped(call, instance)?;
    }
    instance.discard("disks", |disk| disk.at("deviceName") == call.query.at("deviceName"));
    Ok(())
}

fn set_disk_auto_delete(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    chosen(call, "deviceName", instance, "disks", "deviceName")?.copy(&call.query, &["autoDelete"]);
    Ok(())
}

fn add_access_config(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let nic = interface(call, instance)?;
    if !nic.list("accessConfigs").is_empty() {
        return Err(ApiError::bad_request("At most one access config is supported for each network interface."));
    }
    nic.push("accessConfigs", call.body.clone());
    Ok(())
}

fn update_access_config(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let access = interface(call, instance)?.items_mut("accessConfigs").first_mut();
    json_patch::merge(
        access.ok_or_else(|| ApiError::bad_request("The network interface has no access config."))?,
        &call.body,
    );
    Ok(())
}

fn delete_access_config(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let nic = interface(call, instance)?;
    chosen(call, "accessConfig", nic, "accessConfigs", "name")?;
    nic.pull("accessConfigs");
    Ok(())
}

fn update_network_interface(_: &mut Tx, call: &Call, instance: &mut Value) -> Result<()> {
    let nic = interface(call, instance)?;
    if call.body.text("fingerprint") != nic.text("fingerprint") {
        return Err(ApiError::new(412, "Invalid fingerprint."));
    }
    let moves = |field: &&str| call.body.given(field).is_some_and(|link| link.relative() != nic.text(field).relative());
    if ["network", "subnetwork"].iter().any(moves) {
        ["network", "subnetwork", "networkIP"].iter().for_each(|field| drop(nic.pull(field)));
    }
    json_patch::merge(nic, &call.body);
    Ok(())
}
