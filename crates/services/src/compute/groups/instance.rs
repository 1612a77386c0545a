//! A member's instance: what it is made from, and what is kept when it goes.

use super::group::Group;
use super::member::Member;
use crate::compute::kinds::{instances, templates};
use crate::compute::{engine, link};
use crate::core::{Result, Tx};
use fauxzone_model::world::{Json, Name, Tag};
use serde_json::{Value, json};

const ADDRESSES: [&str; 2] = ["internalIPs", "externalIPs"];
const GOES_WITH_MEMBER: &str = "ON_PERMANENT_INSTANCE_DELETION";

impl Group {
    /// The rule under which a disk or an address outlives its instance, if it does. A config outranks the policy.
    fn preserved<'a>(&'a self, member: &'a Member, kind: &str, key: &str) -> Option<&'a Value> {
        let policy = self.manager.at("statefulPolicy.preservedState");
        [&member.state[kind][key], &policy[kind][key]]
            .into_iter()
            .find(|rule| rule.is_object())
    }

    /// An instance of the member's name may be somebody else's.
    pub fn has_instance(&self, tx: &Tx, member: &Member) -> bool {
        tx.owner(&member.instance())
            .is_some_and(|owner| *owner == *self.name)
    }

    /// The body of a member's instance, from its version and the group's current configs.
    pub fn body(&self, tx: &Tx, member: &Member) -> Result<Value> {
        let (instance, template) = (
            member.instance(),
            member.class.version.instance_template.relative(),
        );
        let mut body = templates::instantiate(&tx.load(template)?, instance.scope());
        if let Some(machine) = &member.machine_type {
            body.put(
                "machineType",
                link(&format!("{}/machineTypes/{machine}", instance.scope())),
            );
        }
        let numbered = |name: &str| {
            name.replacen(
                &format!("/{}/", tx.project.id),
                &format!("/{}/", tx.project.number),
                1,
            )
        };
        let origin =
            json!({"instance-template": numbered(template), "created-by": numbered(&self.name)});
        let shared = self.manager.at("allInstancesConfig.properties");
        for (key, value) in origin
            .entries("")
            .chain(shared.entries("metadata"))
            .chain(member.state.entries("metadata"))
        {
            body.discard("metadata.items", |item| item.text("key") == key);
            body.push("metadata.items", json!({"key": key, "value": value}));
        }
        if shared.has("labels") {
            json_patch::merge(body.slot("labels"), shared.at("labels"));
        }
        for (device, _) in member.state.entries("disks") {
            if !body
                .list("disks")
                .iter()
                .any(|disk| disk.text("deviceName") == device)
            {
                body.push("disks", json!({"deviceName": device}));
            }
        }
        for (at, disk) in body.items_mut("disks").iter_mut().enumerate() {
            // A disk name in the template would be the same for every member.
            disk.pull("initializeParams.diskName");
            let (device, own) = (
                disk.text("deviceName").to_string(),
                instances::disk_name(&instance, at),
            );
            if self.preserved(member, "disks", &device).is_some() {
                disk.put("autoDelete", false);
                disk.copy(&member.from_policy["disks"][&device], &["source"]);
                disk.copy(&member.state["disks"][&device], &["source", "mode"]);
            }
            if tx.exists(&own) {
                disk.fill("source", link(&own));
            }
            if disk.has("source") {
                disk.pull("initializeParams");
            }
        }
        for nic in body.items_mut("networkInterfaces") {
            let [internal, external] = ADDRESSES.map(|kind| {
                let name = nic.text("name");
                self.preserved(member, kind, name)?;
                let kept = [&member.state, &member.from_policy]
                    .map(|state| state[kind][name].at("ipAddress"));
                let kept = kept.into_iter().find(|kept| kept.is_object())?;
                let reserved = tx
                    .text_of(kept.text("address").relative())
                    .map(|address| address.at("address"));
                Some(reserved.unwrap_or_else(|| kept.at("literal").clone()))
            });
            nic.fill("networkIP", internal);
            nic.items_mut("accessConfigs")
                .iter_mut()
                .for_each(|access| access.fill("natIP", external.clone()));
        }
        Ok(body)
    }

    /// Makes what the stateful policy names outlive a member's instance: its disks stay, and its addresses are reserved.
    pub fn preserve(&self, tx: &mut Tx, member: &mut Member) -> Result<()> {
        let (name, policy) = (
            member.instance(),
            self.manager.at("statefulPolicy.preservedState"),
        );
        if policy.is_null() && member.from_policy.is_null() {
            return Ok(());
        }
        let Some(mut instance) = tx.get(&name).filter(|_| self.has_instance(tx, member)) else {
            return Ok(());
        };
        let mut kept = Value::Null;
        for disk in instance.items_mut("disks") {
            let device = disk.text("deviceName").to_string();
            if policy["disks"][&device].is_object() && member.state["disks"][&device].is_null() {
                disk.put("autoDelete", false);
                let rule = policy["disks"][&device]
                    .given("autoDelete")
                    .unwrap_or("NEVER");
                kept["disks"][&device] = json!({"autoDelete": rule, "mode": disk.at("mode"), "source": disk.at("source")});
            }
        }
        engine::save(tx, &name, &mut instance);
        for nic in instance.list("networkInterfaces") {
            let external = nic
                .list("accessConfigs")
                .first()
                .and_then(|access| access.given("natIP"));
            let (key, places) = (
                nic.text("name"),
                [
                    (nic.text("subnetwork"), nic.given("networkIP")),
                    ("", external),
                ],
            );
            for (kind, (subnetwork, address)) in ADDRESSES.into_iter().zip(places) {
                if let Some(address) = address
                    .filter(|_| policy[kind][key].is_object() && member.state[kind][key].is_null())
                {
                    let reserved = reserve(tx, &name, subnetwork, address)?;
                    let rule = policy[kind][key].given("autoDelete").unwrap_or("NEVER");
                    kept[kind][key] =
                        json!({"autoDelete": rule, "ipAddress": {"address": link(&reserved)}});
                }
            }
        }
        member.from_policy = kept;
        Ok(())
    }

    /// Deletes a member for good, with the stateful disks and addresses that are to go with it.
    pub fn purge(&mut self, tx: &mut Tx, member: &Member) -> Result<()> {
        if self.has_instance(tx, member) {
            tx.destroy(&member.instance())?;
        }
        for (kind, kept) in member
            .state
            .entries("")
            .chain(member.from_policy.entries(""))
        {
            for (key, entry) in kept.entries("") {
                if self
                    .preserved(member, kind, key)
                    .is_some_and(|rule| rule.text("autoDelete") == GOES_WITH_MEMBER)
                {
                    tx.destroy(
                        entry
                            .given("source")
                            .unwrap_or(entry.text("ipAddress.address"))
                            .relative(),
                    )?;
                }
            }
        }
        self.forget(tx, member);
        Ok(())
    }
}

/// The reservation of an instance's address, which is made if there is none. An external one has no subnetwork.
fn reserve(tx: &mut Tx, instance: &str, subnetwork: &str, address: &str) -> Result<String> {
    if let Some(name) = tx
        .tagged(Tag::Address(subnetwork.relative(), address))
        .find(|it| it.collection() == "addresses")
    {
        return Ok(name.to_string());
    }
    let stem: String = instance.leaf().chars().take(54).collect();
    let name = format!(
        "projects/{}/regions/{}/addresses/{stem}-{}",
        instance.project(),
        instance.region(),
        tx.chance().hex::<4>()
    );
    let mut body = json!({ "address": address });
    if !subnetwork.is_empty() {
        body.put("addressType", "INTERNAL");
        body.put("subnetwork", subnetwork);
    }
    engine::create(tx, &name, body, None).map(|_| name)
}
