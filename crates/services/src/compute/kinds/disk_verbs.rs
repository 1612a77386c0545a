//! A disk's custom verbs.

use super::encryption;
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, link, operations, references, standard};
use crate::core::{ApiError, Call, Reply, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) const VERBS: Verbs = &[
    ("bulkInsert", Verb::Whole(clone_group)),
    ("createSnapshot", Verb::Act(create_snapshot)),
    ("resize", Verb::Edit(resize)),
    ("startAsyncReplication", Verb::Act(start_replication)),
    ("stopAsyncReplication", Verb::Act(stop_replication)),
    (
        "stopGroupAsyncReplication",
        Verb::Whole(stop_group_replication),
    ),
    ("update", Verb::Edit(update)),
    (
        "updateKmsKey",
        Verb::Edit(|tx, call, disk| encryption::rotate(tx, call, disk, "diskEncryptionKey")),
    ),
];

/// What an update may change.
const UPDATABLE: [&str; 7] = [
    "accessMode",
    "architecture",
    "guestOsFeatures",
    "licenses",
    "provisionedIops",
    "provisionedThroughput",
    "sizeGb",
];

fn create_snapshot(tx: &mut Tx, call: &Call) -> Result<()> {
    let mut snapshot = standard::settable(call);
    snapshot.put("sourceDisk", link(&call.resource));
    snapshot.copy(&call.query, &["guestFlush"]);
    let name = format!(
        "projects/{}/global/snapshots/{}",
        tx.project.id,
        snapshot.text("name").replace('/', "%2F")
    );
    standard::create(tx, &name, snapshot, None)?;
    Ok(())
}

fn resize(_: &mut Tx, call: &Call, disk: &mut Value) -> Result<()> {
    let old = disk.int("sizeGb").unwrap_or_default();
    let new = call.body.int("sizeGb").unwrap_or_default();
    if new <= old {
        let why =
            format!("New disk size '{new}' GiB must be larger than existing size '{old}' GiB.");
        return Err(ApiError::invalid("sizeGb", new, why));
    }
    disk.put("sizeGb", new.to_string());
    Ok(())
}

/// Changes the fields that `paths` or `updateMask` name, or else those that the body has.
fn update(_: &mut Tx, call: &Call, disk: &mut Value) -> Result<()> {
    if standard::masked(call).next().is_none() {
        disk.copy(&call.body, &UPDATABLE);
    }
    for path in standard::masked(call) {
        let field = UPDATABLE
            .into_iter()
            .find(|field| *field == path || fauxzone_model::spec::snake_case(field) == path);
        let field = field
            .ok_or_else(|| ApiError::invalid("paths", path, "This field cannot be updated."))?;
        disk.put(field, call.body.at(field).clone());
    }
    Ok(())
}

fn start_replication(tx: &mut Tx, call: &Call) -> Result<()> {
    let field = "asyncSecondaryDisk";
    let name = references::require(&call.resource, field, call.body.text(field))?;
    let secondary = tx.load(&name)?;
    if secondary.text("asyncPrimaryDisk.disk").relative() != call.resource {
        return Err(ApiError::invalid(
            field,
            &name,
            "It was not created as a secondary disk of this one.",
        ));
    }
    let pair = json!({"asyncReplicationDisk": {"disk": link(&name), "diskId": secondary.at("id")}});
    engine::amend(tx, &call.resource, |primary| {
        primary.put("asyncSecondaryDisks", json!({ &name: pair }))
    })?;
    set_replication(tx, &call.resource, &name, "ACTIVE")
}

/// Either disk of a pair can be told to stop.
fn stop_replication(tx: &mut Tx, call: &Call) -> Result<()> {
    let Some(pair) = active_pair(tx, &call.resource)? else {
        let message = format!("The disk '{}' is not being replicated.", call.resource);
        return Err(ApiError::bad_request(message));
    };
    set_replication(tx, &pair.primary, &pair.secondary, "STOPPED")
}

/// The names of the two disks of a replication.
struct Pair {
    primary: String,
    secondary: String,
}

/// The active replication that this disk is in, at either end.
fn active_pair(tx: &Tx, name: &str) -> Result<Option<Pair>> {
    let disk = tx.load(name)?;
    if disk.text("resourceStatus.asyncPrimaryDisk.state") == "ACTIVE" {
        let primary = disk.text("asyncPrimaryDisk.disk").relative();
        return Ok(Some(Pair {
            primary: primary.into(),
            secondary: name.into(),
        }));
    }
    let active = disk
        .entries("resourceStatus.asyncSecondaryDisks")
        .find(|(_, pair)| pair.text("state") == "ACTIVE");
    Ok(active.map(|(secondary, _)| Pair {
        primary: name.into(),
        secondary: secondary.clone(),
    }))
}

/// The disks of the call's zone or region that are in the consistency group that a field names.
fn group(tx: &Tx, call: &Call, field: &str) -> Result<Vec<String>> {
    let given = call
        .body
        .given(field)
        .ok_or_else(|| ApiError::required(field))?;
    let policy = references::require(&call.resource, field, given)?;
    if !engine::require(tx, &policy)?.has("diskConsistencyGroupPolicy") {
        return Err(ApiError::invalid(
            field,
            given,
            "It is not a consistency group.",
        ));
    }
    Ok(engine::users(tx, &policy, "disks")
        .into_iter()
        .filter(|disk| disk.parent() == call.resource)
        .collect())
}

fn stop_group_replication(tx: &mut Tx, call: &Call) -> Result<Reply> {
    for disk in group(tx, call, "resourcePolicy")? {
        if let Some(pair) = active_pair(tx, &disk)? {
            set_replication(tx, &pair.primary, &pair.secondary, "STOPPED")?;
        }
    }
    Ok(operations::start(tx, call, &call.resource, ""))
}

/// Clones each disk of a consistency group. The clones' names, which end in the time, are from
/// memory of Google's guide.
fn clone_group(tx: &mut Tx, call: &Call) -> Result<Reply> {
    if call.body.has("snapshotGroupParameters") || call.body.has("instantSnapshotGroupParameters") {
        return Err(ApiError::new(
            501,
            format!(
                "fauxzone does not emulate {} from a group of snapshots.",
                call.method.id
            ),
        ));
    }
    for name in group(tx, call, "sourceConsistencyGroupPolicy")? {
        let mut clone = json!({"sourceDisk": link(&name)});
        clone.copy(&tx.load(&name)?, &["replicaZones", "type"]);
        let leaf = format!(
            "{:.43}-{}",
            name.leaf(),
            tx.now.strftime("%Y%m%d-%H%M%S-%3f")
        );
        standard::create(tx, &format!("{}/{leaf}", call.resource), clone, None)?;
    }
    Ok(operations::start(tx, call, &call.resource, ""))
}

/// Records the state of a replication on both of its disks.
fn set_replication(tx: &mut Tx, primary: &str, secondary: &str, state: &str) -> Result<()> {
    let states = json!({secondary: {"state": state}});
    engine::amend(tx, primary, |disk| {
        disk.put("resourceStatus.asyncSecondaryDisks", states)
    })?;
    engine::amend(tx, secondary, |disk| {
        disk.put("resourceStatus.asyncPrimaryDisk.state", state)
    })
}
