//! Takes in Compute resources that exist already.

use super::{Compute, engine, groups, rules};
use crate::core::{Existing, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

/// The fields that follow from a resource's name, whatever the scenario gives for them.
const IDENTITY: [&str; 3] = ["kind", "name", "selfLink"];

/// What a partial instance or template has unless it says otherwise.
const IMAGE: &str = "projects/debian-cloud/global/images/family/debian-12";
const MACHINE: &str = "e2-medium";

/// Links to what uses a resource. They are worked out when it is read, and stored ones would hold
/// their targets.
const BACK_LINKS: [(&str, &str); 8] = [
    ("addresses", "users"),
    ("backendServices", "usedBy"),
    ("disks", "users"),
    ("instanceGroupManagers", "status.autoscaler"),
    ("networks", "firewallPolicy"),
    ("networks", "subnetworks"),
    ("targetVpnGateways", "forwardingRules"),
    ("targetVpnGateways", "tunnels"),
];

/// The collections whose resources come with others: routes, automatic subnetworks, an instance
/// group.
const ACCOMPANIED: [&str; 3] = ["instanceGroupManagers", "networks", "subnetworks"];

/// Stores a resource with the fields that it was given, over those that Google would have filled
/// in.
pub fn adopt(tx: &mut Tx, resource: &Existing) {
    let name = &resource.name;
    let is_member = resource
        .owner
        .as_ref()
        .is_some_and(|owner| owner.collection() == "instanceGroupManagers");
    if is_member && resource.is_partial && name.collection() == "instances" {
        // Its manager makes it, in `populate`.
        return;
    }
    let usual = tx
        .get(name)
        .or_else(|| create(tx, resource))
        .unwrap_or_else(|| stand_in(tx, name));
    store(tx, resource, usual);
}

/// Makes the resource in the ordinary way, where that adds something and the rules allow it.
fn create(tx: &mut Tx, resource: &Existing) -> Option<Value> {
    let name = &resource.name;
    let mut body = resource.fields.clone();
    if !resource.is_partial && !ACCOMPANIED.contains(&name.collection()) {
        return None;
    }
    let disk =
        json!({"autoDelete": true, "boot": true, "initializeParams": {"sourceImage": IMAGE}});
    let machine =
        |kind: &str| json!({"disks": [disk], "machineType": kind, "networkInterfaces": [{}]});
    match name.collection() {
        "instanceGroupManagers" => groups::clear_sizes(&mut body),
        "instanceTemplates" => body.slot("properties").fill_defaults(&machine(MACHINE)),
        "instances" => body.fill_defaults(&machine(&format!(
            "{}/machineTypes/{MACHINE}",
            name.scope()
        ))),
        _ => {}
    }
    tx.atomically(|tx| engine::create(tx, name, body, None))
        .ok()
}

/// The fields that any resource of the collection has, for one that the rules would refuse to
/// create.
fn stand_in(tx: &mut Tx, name: &str) -> Value {
    let mut document = json!({});
    let rules = rules::of(name.collection());
    engine::stamp(tx, name, &mut document);
    document.fill_defaults(&rules.defaults);
    document.put("status", rules.states.as_ref().map(|states| &*states.ready));
    document
}

/// Stores the given fields over `usual`. Fingerprints that were given stay, since a client's state
/// holds them.
fn store(tx: &mut Tx, resource: &Existing, usual: Value) {
    let mut document = resource.over(usual, &IDENTITY);
    if resource.is_partial {
        engine::save(tx, &resource.name, &mut document);
    }
    let mut document = resource.over(document, &IDENTITY);
    let collection = resource.name.collection();
    if collection == "addresses" && document.has("users") {
        document.put("status", "RESERVED");
    }
    for (holder, field) in BACK_LINKS {
        if holder == collection {
            document.pull(field);
        }
    }
    tx.store(&Compute, &resource.name, &document);
}

/// Puts a resource's given fields back, after adopting other resources has changed them.
pub fn restore(tx: &mut Tx, resource: &Existing) {
    if let Some(current) = tx.get(&resource.name) {
        store(tx, resource, current);
    }
}

/// Gives a manager its instance group and its members. It then reports what it was given to, until
/// it next acts.
pub fn populate(tx: &mut Tx, manager: &Existing, owned: &[&Existing]) {
    let name = format!(
        "{}/instanceGroups/{}",
        manager.name.scope(),
        manager.name.leaf()
    );
    if !tx.exists(&name) {
        let group = Existing {
            name: name.clone(),
            owner: None,
            fields: json!({}),
            is_partial: true,
        };
        adopt(tx, &group);
    }
    tx.set_owner(&name, Some(&manager.name));
    if manager.fields.has("namedPorts")
        && let Some(mut group) = tx.get(&name)
    {
        group.copy(&manager.fields, &["namedPorts"]);
        tx.store(&Compute, &name, &group);
    }
    let instances: Vec<_> = owned
        .iter()
        .filter(|owned| owned.name.collection() == "instances")
        .collect();
    let names = instances.iter().map(|instance| instance.name.as_str());
    // A manager whose settings allow no members stays as it was given.
    let _ = tx.atomically(|tx| groups::adopt_members(tx, &manager.name, names));
    for instance in instances {
        restore(tx, instance);
    }
    restore(tx, manager);
}
