//! A member's instance: what it is made from, and what is kept when it goes.

use super::group::Group;
use super::member::Member;
use crate::compute::kinds::{instances, templates};
use crate::compute::{engine, link};
use crate::core::{Result, Tx};
use fauxzone_model::world::{Json, Name, Tag};
use serde_json::{Value, json};

/// The `autoDelete` of a preserved disk or address that is deleted with its member.
const GOES_WITH_MEMBER: &str = "ON_PERMANENT_INSTANCE_DELETION";

impl Group {
    /// The rule under which a disk or an address outlives its instance, if it does. A config
    /// outranks the policy.
    fn preserved<'a>(&'a self, member: &'a Member, kind: &str, key: &str) -> Option<&'a Value> {
        let policy = self.manager.at("statefulPolicy.preservedState");
        [&member.state[kind][key], &policy[kind][key]]
            .into_iter()
            .find(|rule| rule.is_object())
    }

    /// Whether the member's instance exists. An instance of its name may be somebody else's.
    pub fn has_instance(&self, tx: &Tx, member: &Member) -> bool {
        tx.owner(&member.instance())
            .is_some_and(|owner| *owner == *self.name)
    }

    /// The body of a member's instance, from its version and the group's current configs.
    pub fn body(&self, tx: &Tx, member: &Member) -> Result<Value> {
        let instance = member.instance();
        let template = member.class.version.instance_template.relative();
        let mut body = templates::instantiate(&tx.load(template)?, instance.scope());
        if let Some(machine) = &member.machine_type {
            body.put(
                "machineType",
                link(&format!("{}/machineTypes/{machine}", instance.scope())),
            );
        }
        self.add_metadata_and_labels(tx, member, &mut body);
        self.attach_preserved_disks(tx, member, &mut body);
        for nic in body.items_mut("networkInterfaces") {
            let internal = self.preserved_address(tx, member, "internalIPs", nic.text("name"));
            let external = self.preserved_address(tx, member, "externalIPs", nic.text("name"));
            nic.fill("networkIP", internal);
            for access in nic.items_mut("accessConfigs") {
                access.fill("natIP", external.clone());
            }
        }
        Ok(body)
    }

    /// Adds what says where an instance came from, then what all instances share, then the member's
    /// own metadata.
    fn add_metadata_and_labels(&self, tx: &Tx, member: &Member, body: &mut Value) {
        let by_id = format!("/{}/", tx.project.id);
        let by_number = format!("/{}/", tx.project.number);
        let template = member.class.version.instance_template.relative();
        let origin = json!({
            "instance-template": template.replacen(&by_id, &by_number, 1),
            "created-by": self.name.replacen(&by_id, &by_number, 1),
        });
        let for_all = self.manager.at("allInstancesConfig.properties");
        let metadata = origin
            .entries("")
            .chain(for_all.entries("metadata"))
            .chain(member.state.entries("metadata"));
        for (key, value) in metadata {
            body.discard("metadata.items", |item| item.text("key") == key);
            body.push("metadata.items", json!({"key": key, "value": value}));
        }
        if for_all.has("labels") {
            json_patch::merge(body.slot("labels"), for_all.at("labels"));
        }
    }

    /// Has an instance use the disks that outlived the member's last one, in place of new ones.
    fn attach_preserved_disks(&self, tx: &Tx, member: &Member, body: &mut Value) {
        for (device, _) in member.state.entries("disks") {
            let is_listed = body
                .list("disks")
                .iter()
                .any(|disk| disk.text("deviceName") == device);
            if !is_listed {
                body.push("disks", json!({"deviceName": device}));
            }
        }
        let instance = member.instance();
        for (at, disk) in body.items_mut("disks").iter_mut().enumerate() {
            // A disk name in the template would be the same for every member.
            disk.pull("initializeParams.diskName");
            let device = disk.text("deviceName").to_string();
            if self.preserved(member, "disks", &device).is_some() {
                disk.put("autoDelete", false);
                disk.copy(&member.from_policy["disks"][&device], &["source"]);
                disk.copy(&member.state["disks"][&device], &["source", "mode"]);
            }
            let own_disk = instances::disk_name(&instance, at);
            if tx.exists(&own_disk) {
                disk.fill("source", link(&own_disk));
            }
            if disk.has("source") {
                disk.pull("initializeParams");
            }
        }
    }

    /// The IP address that is kept for an interface, if one is. `kind` is `internalIPs` or
    /// `externalIPs`.
    fn preserved_address(&self, tx: &Tx, member: &Member, kind: &str, nic: &str) -> Option<Value> {
        self.preserved(member, kind, nic)?;
        let kept = [&member.state, &member.from_policy]
            .into_iter()
            .map(|state| state[kind][nic].at("ipAddress"))
            .find(|kept| kept.is_object())?;
        match tx.text_of(kept.text("address").relative()) {
            Some(reserved) => Some(reserved.at("address")),
            None => Some(kept.at("literal").clone()),
        }
    }

    /// Makes what the stateful policy names outlive a member's instance: its disks stay, and its
    /// addresses are reserved.
    pub fn preserve(&self, tx: &mut Tx, member: &mut Member) -> Result<()> {
        let name = member.instance();
        let policy = self.manager.at("statefulPolicy.preservedState");
        if policy.is_null() && member.from_policy.is_null() {
            return Ok(());
        }
        if !self.has_instance(tx, member) {
            return Ok(());
        }
        let Some(mut instance) = tx.get(&name) else {
            return Ok(());
        };
        // A per-instance config outranks the policy.
        let is_left_to_policy = |kind: &str, key: &str| {
            policy[kind][key].is_object() && member.state[kind][key].is_null()
        };
        let mut kept = Value::Null;
        for disk in instance.items_mut("disks") {
            let device = disk.text("deviceName").to_string();
            if is_left_to_policy("disks", &device) {
                disk.put("autoDelete", false);
                let rule = policy["disks"][&device]
                    .given("autoDelete")
                    .unwrap_or("NEVER");
                kept["disks"][&device] = json!({
                    "autoDelete": rule,
                    "mode": disk.at("mode"),
                    "source": disk.at("source"),
                });
            }
        }
        engine::save(tx, &name, &mut instance);
        for nic in instance.list("networkInterfaces") {
            let external = nic
                .list("accessConfigs")
                .first()
                .and_then(|access| access.given("natIP"));
            let key = nic.text("name");
            let addresses = [
                (
                    "internalIPs",
                    nic.text("subnetwork"),
                    nic.given("networkIP"),
                ),
                ("externalIPs", "", external),
            ];
            for (kind, subnetwork, address) in addresses {
                if let Some(address) = address
                    && is_left_to_policy(kind, key)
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
                let rule = self.preserved(member, kind, key);
                if rule.is_some_and(|rule| rule.text("autoDelete") == GOES_WITH_MEMBER) {
                    let resource = entry
                        .given("source")
                        .unwrap_or(entry.text("ipAddress.address"));
                    tx.destroy(resource.relative())?;
                }
            }
        }
        self.forget(tx, member);
        Ok(())
    }
}

/// The reservation of an instance's address, which is made if there is none. An external one has no
/// subnetwork.
fn reserve(tx: &mut Tx, instance: &str, subnetwork: &str, address: &str) -> Result<String> {
    let existing = tx
        .tagged(Tag::Address(subnetwork.relative(), address))
        .find(|holder| holder.collection() == "addresses");
    if let Some(name) = existing {
        return Ok(name.to_string());
    }
    // The suffix takes the other 9 of a name's 63 characters.
    let stem: String = instance.leaf().chars().take(54).collect();
    let name = format!(
        "projects/{}/regions/{}/addresses/{stem}-{}",
        instance.project(),
        instance.region(),
        tx.random().hex::<4>()
    );
    let mut body = json!({ "address": address });
    if !subnetwork.is_empty() {
        body.put("addressType", "INTERNAL");
        body.put("subnetwork", subnetwork);
    }
    engine::create(tx, &name, body, None)?;
    Ok(name)
}
