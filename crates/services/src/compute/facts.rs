//! What rules can know of Compute beyond the document that they check.

use super::kinds::{images, machines, shared_vpc};
use super::{engine, references};
use crate::validation::{Facts, Subject};
use fauxzone_model::world::{Json, Name, Tag};
use serde_json::{Value, json};

pub const FACTS: Facts = Facts { get, follow };

fn get(subject: Subject, fact: &str) -> Value {
    let Subject {
        tx, name, document, ..
    } = subject;
    let users = |of: &str, collection: &str| {
        let others = engine::users(tx, of, collection)
            .into_iter()
            .filter(|other| other != name);
        others.collect::<Vec<_>>()
    };
    let load = |names: Vec<String>| names.iter().filter_map(|name| tx.get(name)).collect();
    let linked = |field| references::parse(name, document.text(field)).unwrap_or_default();
    let siblings = || {
        let near = users(&linked("network"), name.collection()).into_iter();
        near.filter(|other| other.parent() == name.parent())
            .filter_map(|other| tx.get(&other))
    };
    let nics = document.list("networkInterfaces").iter();
    match fact {
        // The purposes of the network's active proxy-only subnetworks in the region.
        "activePurposes" => siblings()
            .filter(|it| it.text("role") == "ACTIVE")
            .map(|mut it| it.pull("purpose"))
            .collect(),
        "autoscalers" => load(users(name, "autoscalers")),
        "diskUsers" => load(users(&linked("sourceDisk"), "instances")),
        // The projects whose subnetworks this one may use.
        "hosts" => json!([
            name.project(),
            shared_vpc::host_of(tx).map(|host| host.leaf().to_string())
        ]),
        "interfaces" => nics.filter(|nic| !nic.has("parentNicName")).count().into(),
        "localSsds" => document
            .list("disks")
            .iter()
            .filter(|disk| disk.text("type") == "SCRATCH")
            .count()
            .into(),
        "machine" => machines::facts(tx, document),
        "otherNats" => siblings()
            .flat_map(|router| router.list("nats").to_vec())
            .collect(),
        // The reservations of an instance's external addresses.
        "reservations" => {
            let configs = nics.flat_map(|nic| nic.list("accessConfigs"));
            let holders =
                configs.flat_map(|access| tx.tagged(Tag::Address("", access.text("natIP"))));
            holders
                .filter(|holder| holder.collection() == "addresses")
                .filter_map(|holder| tx.get(holder))
                .collect()
        }
        // The network's routes that a user made, apart from default ones.
        "routes" => {
            let own = users(&linked("network"), "routes")
                .into_iter()
                .filter(|route| tx.owner(route).is_none());
            own.filter_map(|route| tx.get(&route))
                .filter(|route| !route.text("destRange").ends_with("/0"))
                .collect()
        }
        _ => {
            debug_assert!(false, "no fact is named {fact}");
            Value::Null
        }
    }
}

/// The resource that a link leads to, with the `project` and `region` that its name has.
fn follow(subject: Subject, link: &str) -> Value {
    let Some(name) = references::parse(subject.name, link) else {
        return Value::Null;
    };
    let tx = subject.tx;
    let mut found = images::in_family(tx, &name)
        .or_else(|| engine::find(tx, &name))
        .unwrap_or_default();
    let is_own = name.project() == tx.project.number.to_string();
    found.put(
        "project",
        if is_own {
            subject.name.project()
        } else {
            name.project()
        },
    );
    found.put("region", name.region());
    found
}
