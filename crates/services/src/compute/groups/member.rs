//! One managed instance, as its manager keeps it: in a private record of its own, so that a step costs the same in a
//! group of any size. Snapshots hold these records, so a change of shape needs a migration.

use crate::core::{ApiError, Result};
use fauxzone_model::world::{Json, Mark, Name, Tag, digest, hex};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a member is meant to be doing, in the order of [`super::policy::SIZES`].
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Target {
    #[default]
    Running,
    Stopped,
    Suspended,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Running, Self::Stopped, Self::Suspended];

    pub fn size_field(self) -> &'static str {
        super::policy::SIZES[self as usize]
    }

    pub fn instance_status(self) -> &'static str {
        ["RUNNING", "TERMINATED", "SUSPENDED"][self as usize]
    }
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Version {
    pub instance_template: String,
    pub name: Option<String>,
}

/// A member's `currentAction`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Doing {
    #[default]
    None,
    Creating,
    Deleting,
    Recreating,
    Refreshing,
    Restarting,
    Resuming,
    Starting,
    Stopping,
    Suspending,
    Verifying,
}

/// A stretch of time that a member is in.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    /// Its instance is being deleted, for good or to be made anew.
    Leaving,
    /// Its instance is stopping, to be started again.
    Halting,
    Provisioning,
    Staging,
    /// The last of its action, after which the instance has its target status.
    Finishing,
}

/// All that the control loop tells members apart by. A group has few classes, however many members it has.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Class {
    /// A link.
    pub zone: String,
    pub version: Version,
    pub target: Target,
    pub doing: Doing,
    /// Its last attempt failed, and it waits for the next.
    pub failed: bool,
    /// The [`revision`] of the `allInstancesConfig` that it has.
    pub shared: String,
    pub has_config: bool,
    /// Its per-instance config has changed since it was applied.
    pub has_old_state: bool,
    /// A rollout is deleting it, and has put or will put another in its place.
    pub is_replaced: bool,
    /// The resize request that added it, until it is up.
    pub request: Option<String>,
}

impl Class {
    pub fn is_staying(&self) -> bool {
        self.doing != Doing::Deleting
    }

    pub fn is_available(&self) -> bool {
        matches!(self.doing, Doing::None | Doing::Refreshing)
    }
}

/// Why an instance could not be made.
#[derive(Clone, Deserialize, Serialize)]
pub struct Setback {
    pub code: String,
    pub message: String,
    /// For a quota: its `metric`, its `limit` and the `amount` that one instance needs.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub quota: Value,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Member {
    pub name: String,
    pub class: Class,
    pub phase: Option<(Phase, Timestamp)>,
    pub setback: Option<Setback>,
    /// The preserved state of its per-instance config.
    pub config: Value,
    /// The same, as last applied.
    pub state: Value,
    /// What the stateful policy has kept for it.
    pub from_policy: Value,
    /// The machine type that the flexibility policy chose.
    pub machine_type: Option<String>,
    /// The class that it is counted in.
    #[serde(skip)]
    pub counted: Option<Class>,
}

impl Member {
    pub fn read(record: &str, json: &str) -> Result<Self> {
        let damaged =
            |cause| ApiError::precondition(format!("The record '{record}' is damaged: {cause}."));
        let member: Self = serde_json::from_str(json).map_err(damaged)?;
        Ok(Self {
            name: record.leaf().into(),
            counted: Some(member.class.clone()),
            ..member
        })
    }

    pub fn instance(&self) -> String {
        format!("{}/instances/{}", self.class.zone.relative(), self.name)
    }
}

pub(super) fn record(manager: &str, member: &str) -> String {
    format!("{manager}/~members/{member}")
}

pub(super) fn revision(shared_config: &Value) -> String {
    if shared_config.is_null() {
        String::new()
    } else {
        hex(&digest::<6>(shared_config.to_string().as_bytes()))
    }
}

pub(super) fn class_key(class: &Class) -> String {
    serde_json::to_string(class).unwrap_or_default()
}

/// A member is found by its class, and by the time at which its phase ends.
pub fn index_private(name: &str, document: &Value) -> Vec<Mark> {
    let manager = name.parent().parent();
    let Ok(class) = Class::deserialize(document.at("class")) else {
        return Vec::new();
    };
    let key = class_key(&class);
    let mut marks = vec![
        Tag::Class(manager, &key).mark(),
        Tag::Counts(manager, &key).add(1),
    ];
    marks.extend(
        document["phase"][1]
            .as_str()
            .map(|due| Tag::Class(manager, due).mark()),
    );
    marks
}

/// Takes the members out of a manager's notes, where format 1 of the snapshot kept them, and gives their records.
pub fn members_of_version_1(manager: &str, notes: &mut Value) -> Vec<(String, Value)> {
    let (members, configs, mut records) =
        (notes.pull("members"), notes.pull("configs"), Vec::new());
    for (name, old) in members.entries("") {
        let (config, state) = (configs[name].clone(), old.at("state").clone());
        let class = json!({
            "zone": old.at("zone"),
            "version": old.at("version"),
            "target": old.at("target"),
            "doing": old["booting"][0].as_str().unwrap_or("NONE"),
            "shared": revision(old.at("sharedConfig")),
            "hasConfig": !config.is_null(),
            "hasOldState": config != state,
        });
        if !notes.list("classes").contains(&class) {
            notes.push("classes", class.clone());
        }
        let phase = old["booting"][1]
            .as_str()
            .map(|due| json!(["staging", due]));
        records.push((
            record(manager, name),
            json!({"class": class, "phase": phase, "config": config, "state": state}),
        ));
    }
    records
}
