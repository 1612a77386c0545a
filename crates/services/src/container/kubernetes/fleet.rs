//! A cluster's instances as Kubernetes nodes, in the groups that an autoscaler can grow.

use super::node;
use crate::container::{nodes, pools};
use crate::core::Tx;
use fauxzone_model::world::{Json, Name};
use serde_json::Value;
use std::collections::HashMap;

#[derive(Default)]
pub struct Fleet {
    pub cluster: String,
    pub is_autopilot: bool,
    pub zones: Vec<String>,
    pub version: String,
    pub groups: Vec<Group>,
}

/// One of a pool's managers.
pub struct Group {
    pub manager: String,
    pub pool: String,
    /// Its `targetSize`, and how many of those members cannot be made.
    pub size: i64,
    pub failed: i64,
    /// How many more nodes the pool's autoscaling allows here, and in the whole pool.
    pub room: i64,
    pub pool_room: i64,
    /// What a new node would be like.
    pub blank: Value,
    /// One for each running instance.
    pub nodes: Vec<Value>,
}

pub fn fleet(tx: &Tx, name: &str) -> Fleet {
    let cluster = tx.get(name).unwrap_or_default();
    let mut groups = Vec::new();
    for name in pools::of(tx, name) {
        let pool = tx.get(&name).unwrap_or_default();
        let managers = pool
            .list("instanceGroupUrls")
            .iter()
            .map(|link| link.text("").relative());
        groups.extend(managers.filter_map(|manager| group(tx, &name, &pool, manager)));
    }
    Fleet {
        cluster: name.leaf().into(),
        is_autopilot: cluster.flag("autopilot.enabled"),
        zones: cluster.texts("locations"),
        version: cluster.text("currentMasterVersion").into(),
        groups,
    }
}

fn group(tx: &Tx, name: &str, pool: &Value, manager: &str) -> Option<Group> {
    let (settings, zone) = (tx.get(manager)?, manager.location());
    let template = settings.text("instanceTemplate").relative();
    let blank = node::blank(tx, name, pool, template, zone)?;
    let (mut by_template, mut running) = (HashMap::new(), Vec::new());
    for member in tx
        .owned(manager)
        .iter()
        .filter(|owned| owned.collection() == "instances")
    {
        let Some(instance) = tx
            .get(member)
            .filter(|instance| instance.text("status") == "RUNNING")
        else {
            continue;
        };
        let own = format!(
            "{}/{}",
            template.parent(),
            node::metadata(&instance, "instance-template").leaf()
        );
        let own = by_template
            .entry(own)
            .or_insert_with_key(|own| node::blank(tx, name, pool, own, zone));
        running.push(node::of_instance(
            own.as_ref().unwrap_or(&blank),
            member,
            &instance,
        ));
    }

    let (size, limits) = (
        settings.int("targetSize").unwrap_or_default(),
        pool.at("autoscaling"),
    );
    let in_pool = nodes::count(tx, pool.at("instanceGroupUrls"));
    let (room, pool_room) = match limits.int("totalMaxNodeCount").filter(|total| *total > 0) {
        _ if !limits.flag("enabled") => (0, 0),
        Some(total) => (i64::MAX, total.saturating_sub(in_pool)),
        None => (
            limits
                .int("maxNodeCount")
                .unwrap_or_default()
                .saturating_sub(size),
            i64::MAX,
        ),
    };
    let failed = nodes::census(tx, &[manager.into()]).ok()?.failed;
    Some(Group {
        manager: manager.into(),
        pool: name.into(),
        size,
        failed,
        room,
        pool_room,
        blank,
        nodes: running,
    })
}
