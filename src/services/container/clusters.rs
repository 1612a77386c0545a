//! Reading, changing and deleting clusters.

use super::{Verb, Verbs, cluster_create, cluster_rules, nodes, operations, pools, ranges, save, spelt, versions};
use crate::services::compute::kinds::subnetworks;
use crate::services::{ApiError, Call, Result};
use crate::world::{Json, Name, Step, Tx};
use serde_json::{Value, json};

pub(super) const VERBS: Verbs = &[
    ("clusters.create", Verb::Whole(cluster_create::create)),
    ("clusters.get", Verb::Read(|tx, call| read(tx, &call.resource))),
    ("clusters.list", Verb::Read(list)),
    ("clusters.delete", Verb::Write("DELETE_CLUSTER", delete)),
    ("aggregated.usableSubnetworks.list", Verb::Read(usable_subnetworks)),
    ("locations.list", Verb::Read(locations)),
];

/// The cluster that a cluster's or pool's name is about.
pub(super) fn of(name: &str) -> &str {
    if name.collection() == "nodePools" { name.parent().parent() } else { name }
}

pub(super) fn load(tx: &Tx, name: &str) -> Result<Value> {
    tx.get(name).ok_or_else(|| ApiError::new(404, format!("Not found: {}.", spelt(name))))
}

/// A cluster with its pools, and the fields that sum them up.
pub(crate) fn read(tx: &Tx, name: &str) -> Result<Value> {
    let mut cluster = load(tx, name)?;
    let mut pools: Vec<_> = pools::of(tx, name).iter().filter_map(|pool| tx.get(pool)).collect();
    let groups: Vec<_> = pools.iter().flat_map(|pool| pool.texts("instanceGroupUrls")).collect();
    let sizes: Vec<_> = pools.iter().map(|pool| nodes::count(tx, pool)).collect();
    ranges::report_utilization(&mut cluster, &mut pools, &sizes);
    if let Some(oldest) = pools.iter().map(|pool| pool.text("version")).min_by_key(|version| versions::minor(version)) {
        cluster.put("currentNodeVersion", oldest);
    }
    cluster.put("currentNodeCount", sizes.iter().sum::<i64>());
    cluster.put("instanceGroupUrls", groups);
    cluster.put("nodeConfig", pools.first().map(|pool| pool.at("config").clone()));
    cluster.put("nodePools", pools);
    Ok(cluster)
}

/// The names in a collection, where the location `-` stands for all.
pub(super) fn in_location(tx: &Tx, collection: &str) -> Vec<std::sync::Arc<str>> {
    if collection.location() != "-" {
        return tx.members(collection);
    }
    let prefix = format!("projects/{}/locations/", collection.project());
    let inside = |name: &&std::sync::Arc<str>| name.part(4) == collection.leaf() && name.part(6).is_empty();
    tx.scan(&prefix, "").map(|(name, _)| name).filter(inside).cloned().collect()
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let all = in_location(tx, &call.resource).iter().map(|name| read(tx, name)).collect::<Result<Vec<_>>>()?;
    Ok(json!({ "clusters": all }))
}

/// Changes a cluster, which is RECONCILING until the call's operation is done.
pub(super) fn change(tx: &mut Tx, call: &Call, change: fn(&mut Tx, &Call, &mut Value) -> Result<()>) -> Result<()> {
    let name = &call.resource;
    let old = load(tx, name)?;
    operations::check_idle(tx, name)?;
    let mut cluster = old.clone();
    change(tx, call, &mut cluster)?;
    cluster_rules::settle(tx, name, &mut cluster, Some(&old))?;
    operations::pass_through(tx, name, &mut cluster, "RECONCILING");
    save(tx, name, &mut cluster);
    Ok(())
}

fn delete(tx: &mut Tx, call: &Call) -> Result<()> {
    let name = &call.resource;
    let mut cluster = load(tx, name)?;
    operations::check_idle(tx, name)?;
    cluster.put("status", "STOPPING");
    save(tx, name, &mut cluster);
    tx.on_done.push(Step::Destroy { resource: name.clone() });
    Ok(())
}

fn usable_subnetworks(tx: &mut Tx, _: &Call) -> Result<Value> {
    let mut all = Value::from(subnetworks::usable(tx));
    all.each_text_mut(&mut |text| *text = text.relative().into());
    Ok(json!({ "subnetworks": all }))
}

fn locations(tx: &mut Tx, _: &Call) -> Result<Value> {
    let regions = tx.catalogue.regions.keys().map(|name| json!({"name": name, "type": "REGION", "recommended": true}));
    let zones = tx.catalogue.zones().into_iter().map(|name| json!({"name": name, "type": "ZONE", "recommended": true}));
    Ok(json!({"locations": regions.chain(zones).collect::<Vec<_>>()}))
}
