//! A manager with its members, and what can be done to one member.

use crate::services::compute::kinds::{instances, templates};
use crate::services::compute::{engine, link};
use crate::services::core::{ApiError, Result, Tx};
use crate::world::{Action, Json, Name, Task, later};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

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

/// One managed instance, as the manager's notes keep it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Member {
    /// A link.
    pub zone: String,
    pub version: Version,
    pub target: Target,
    /// The `allInstancesConfig` that the instance was made with.
    pub shared_config: Value,
    /// The preserved state of the per-instance config that it was made with.
    pub state: Value,
    /// While it starts up: its current action, and when that ends.
    pub booting: Option<(String, Timestamp)>,
}

pub(super) struct Group {
    pub name: String,
    pub manager: Value,
    pub members: BTreeMap<String, Member>,
    /// Per-instance configs' preserved state, by instance name.
    pub configs: BTreeMap<String, Value>,
    /// When the instances that this change started will be up.
    pub next_boot: Option<Timestamp>,
}

impl Group {
    pub fn load(tx: &Tx, name: &str) -> Result<Self> {
        let notes = tx.notes(name);
        Ok(Self {
            name: name.into(),
            manager: tx.load(name)?,
            members: Deserialize::deserialize(notes.at("members")).unwrap_or_default(),
            configs: Deserialize::deserialize(notes.at("configs")).unwrap_or_default(),
            next_boot: None,
        })
    }

    pub fn store(mut self, tx: &mut Tx) {
        engine::save(tx, &self.name, &mut self.manager);
        tx.set_note(&self.name, "members", json!(self.members));
        tx.set_note(&self.name, "configs", json!(self.configs));
        if let Some(due) = self.next_boot {
            let steps = Vec::from_iter(tx.step(&self.name, Action::Reconcile));
            tx.schedule(due, Task { steps, ..Task::default() });
        }
    }

    pub fn boot_time(tx: &Tx) -> SignedDuration {
        tx.timing.duration("compute.instances.insert", 30)
    }

    pub fn instance(&self, member: &str) -> String {
        format!("{}/instances/{member}", self.members.get(member).map_or("", |member| member.zone.relative()))
    }

    pub fn size(&self, target: Target) -> i64 {
        self.manager.int(target.size_field()).unwrap_or_default()
    }

    pub fn adjust_size(&mut self, target: Target, by: i64) {
        self.manager.put(target.size_field(), self.size(target).saturating_add(by).max(0));
    }

    pub fn state_of(&self, member: &str) -> &Value {
        self.configs.get(member).unwrap_or(&Value::Null)
    }

    /// The auto-delete rule of a disk that outlives its instance's re-creation.
    fn preserved<'a>(&'a self, state: &'a Value, device: &str) -> Option<&'a str> {
        let policy = &self.manager.at("statefulPolicy.preservedState.disks")[device];
        [&state.at("disks")[device], policy]
            .into_iter()
            .find(|rule| rule.is_object())
            .map(|rule| rule.text("autoDelete"))
    }

    /// Makes a member's instance from its version and the group's current configs.
    pub fn start(&mut self, tx: &mut Tx, name: &str, mut member: Member, action: &str) -> Result<()> {
        let template = member.version.instance_template.relative();
        let template = engine::find(tx, template).ok_or_else(|| ApiError::not_found(template))?;
        let instance = format!("{}/instances/{name}", member.zone.relative());
        member.shared_config = self.manager.at("allInstancesConfig.properties").clone();
        member.state = self.state_of(name).clone();
        let mut body = templates::instantiate(&template, instance.scope());
        self.configure(tx, &instance, &member, &mut body);
        let due = later(tx.now, Self::boot_time(tx));
        member.booting = (due > tx.now).then(|| (action.into(), due));
        self.next_boot = self.next_boot.or(member.booting.as_ref().map(|_| due));
        body.put("status", if member.booting.is_some() { "PROVISIONING" } else { member.target.instance_status() });
        engine::create(tx, &instance, body, Some(&self.name))?;
        self.members.insert(name.into(), member);
        Ok(())
    }

    fn configure(&self, tx: &Tx, instance: &str, member: &Member, body: &mut Value) {
        let numbered = |name: &str| name.relative().replacen(&*tx.project.id, &tx.project.number.to_string(), 1);
        let origin = json!({"instance-template": numbered(&member.version.instance_template), "created-by": numbered(&self.name)});
        for (key, value) in
            origin.entries("").chain(member.shared_config.entries("metadata")).chain(member.state.entries("metadata"))
        {
            body.discard("metadata.items", |item| item.text("key") == key);
            body.push("metadata.items", json!({"key": key, "value": value}));
        }
        if member.shared_config.has("labels") {
            json_patch::merge(body.slot("labels"), member.shared_config.at("labels"));
        }
        for (device, _) in member.state.entries("disks") {
            if !body.list("disks").iter().any(|disk| disk.text("deviceName") == device) {
                body.push("disks", json!({"deviceName": device}));
            }
        }
        for (at, disk) in body.items_mut("disks").iter_mut().enumerate() {
            // A disk name in the template would be the same for every member.
            disk.pull("initializeParams.diskName");
            let (device, own) = (disk.text("deviceName").to_string(), instances::disk_name(instance, at));
            if self.preserved(&member.state, &device).is_some() {
                disk.put("autoDelete", false);
                disk.copy(&member.state.at("disks")[&device], &["source", "mode"]);
            }
            if tx.exists(&own) {
                disk.fill("source", link(&own));
            }
        }
        for nic in body.items_mut("networkInterfaces") {
            let address = |kind: &str| {
                let kept = member.state.at(kind)[nic.text("name")].at("ipAddress");
                let reserved = tx.get(kept.text("address").relative()).map(|mut address| address.pull("address"));
                reserved.unwrap_or_else(|| kept.at("literal").clone())
            };
            let (internal, external) = (address("internalIPs"), address("externalIPs"));
            nic.fill("networkIP", internal);
            nic.items_mut("accessConfigs").iter_mut().for_each(|access| access.fill("natIP", external.clone()));
        }
    }

    /// Makes a member's instance anew under the same name, keeping its stateful disks.
    pub fn recreate(&mut self, tx: &mut Tx, name: &str, version: Version) -> Result<()> {
        let Some(member) = self.members.get(name).cloned() else { return Ok(()) };
        let instance = self.instance(name);
        if let Some(mut document) = tx.get(&instance) {
            // The stateful policy may be newer than the instance.
            for disk in document.items_mut("disks") {
                if self.preserved(&member.state, disk.text("deviceName")).is_some() {
                    disk.put("autoDelete", false);
                }
            }
            engine::save(tx, &instance, &mut document);
        }
        let _ = tx.destroy(&instance);
        self.start(tx, name, Member { version, ..member }, "RECREATING")
    }

    /// Deletes a member for good, with its config and the stateful disks that are to go with it.
    pub fn delete(&mut self, tx: &mut Tx, name: &str) {
        let instance = self.instance(name);
        let document = tx.get(&instance).unwrap_or_default();
        let _ = tx.destroy(&instance);
        let state = self.members.remove(name).unwrap_or_default().state;
        for disk in document.list("disks") {
            if self.preserved(&state, disk.text("deviceName")) == Some("ON_PERMANENT_INSTANCE_DELETION") {
                let _ = tx.destroy(disk.text("source").relative());
            }
        }
        self.configs.remove(name);
    }

    pub fn set_target(&mut self, tx: &mut Tx, name: &str, target: Target) {
        let instance = self.instance(name);
        if let Some((member, mut document)) = self.members.get_mut(name).zip(tx.get(&instance)) {
            (member.target, member.booting) = (target, None);
            document.put("status", target.instance_status());
            engine::save(tx, &instance, &mut document);
        }
    }

    pub fn finish_booting(&mut self, tx: &mut Tx) {
        let up =
            self.members.iter().filter(|(_, member)| member.booting.as_ref().is_some_and(|(_, due)| *due <= tx.now));
        for (name, target) in up.map(|(name, member)| (name.clone(), member.target)).collect::<Vec<_>>() {
            self.set_target(tx, &name, target);
        }
    }
}
