//! The Compute resources behind a node pool: a template and an instance group manager in each zone.
//!
//! The pool keeps its own list of them, as Google's does. One that is deleted through Compute stays on that list.

use super::ranges;
use crate::services::compute::{self, engine, groups};
use crate::services::core::{ApiError, Result, Tx};
use crate::world::{Json, Name};
use serde_json::{Value, json};

pub(super) const IMAGE_PROJECT: &str = "gke-node-images";

/// Makes the pool's Compute resources follow its zones, config and version.
pub(super) fn follow(tx: &mut Tx, name: &str, cluster: &Value, pool: &mut Value, old: Option<&Value>) -> Result<()> {
    let changed = |path: &str| old.is_some_and(|old| old.at(path) != pool.at(path));
    let outdated = ["config", "version", "networkConfig"].into_iter().any(changed);
    let (zones, mut links) = (pool.texts("locations"), pool.texts("instanceGroupUrls"));
    let size =
        links.iter().find_map(|link| tx.get(link.relative())?.int("targetSize")).or(pool.int("initialNodeCount"));
    if old.is_none() || changed("locations") {
        for link in links.extract_if(.., |link| !zones.iter().any(|zone| zone == link.location())) {
            let template = template_of(tx, link.relative());
            tx.destroy(link.relative())?;
            tx.destroy(&template)?;
        }
    }
    for manager in
        links.iter().map(|link| link.relative()).filter(|manager| outdated && tx.exists(manager)).collect::<Vec<_>>()
    {
        let (previous, template) = (template_of(tx, manager), create_template(tx, name, cluster, pool)?);
        engine::amend(tx, manager, |manager| manager.put("instanceTemplate", compute::link(&template)))?;
        groups::update_all(tx, manager)?;
        tx.destroy(&previous)?;
    }
    if old.is_none() || changed("locations") {
        for zone in zones.iter().filter(|zone| !links.iter().any(|link| link.location() == *zone)).collect::<Vec<_>>() {
            links.push(compute::link(&create_manager(tx, name, cluster, pool, zone, size.unwrap_or_default())?));
        }
    }
    pool.put("instanceGroupUrls", links);
    Ok(())
}

/// How many nodes the managers in a list of links aim for.
pub(super) fn count(tx: &Tx, links: &Value) -> i64 {
    links.list("").iter().map(|link| groups::target_size(tx, link.text("").relative())).sum()
}

pub(super) fn resize(tx: &mut Tx, pool: &Value, size: i64) -> Result<()> {
    for link in pool.texts("instanceGroupUrls") {
        if !tx.exists(link.relative()) {
            return Err(ApiError::bad_request(format!(
                "Google Compute Engine: {}",
                ApiError::not_found(link.relative()).message
            )));
        }
        engine::amend(tx, link.relative(), |manager| manager.put("targetSize", size))?;
    }
    Ok(())
}

/// The account through which GKE acts in a project.
pub(super) fn robot(tx: &Tx) -> String {
    format!("service-{}@container-engine-robot.iam.gserviceaccount.com", tx.project.number)
}

pub(super) fn newest_image<'a>(tx: &'a Tx) -> Option<&'a String> {
    tx.catalogue.images.get(IMAGE_PROJECT)?.keys().next_back()
}

fn node_tag(cluster: &Value) -> String {
    format!("gke-{}-{}-node", cluster.text("name"), ranges::short_id(cluster))
}

/// Lets pods and other nodes reach a cluster's nodes. These rules keep its network in use even when it has none.
pub(super) fn open_firewall(tx: &mut Tx, name: &str, cluster: &Value) -> Result<()> {
    let (network, tag) = (cluster.text("networkConfig.network"), node_tag(cluster));
    let nodes = tx.load(cluster.text("networkConfig.subnetwork"))?;
    for (suffix, from, protocols) in [
        ("all", cluster.at("clusterIpv4Cidr"), &["tcp", "udp", "icmp", "esp", "ah", "sctp"][..]),
        ("vms", nodes.at("ipCidrRange"), &["tcp", "udp", "icmp"]),
    ] {
        let allowed: Vec<_> = protocols.iter().map(|protocol| json!({ "IPProtocol": protocol })).collect();
        let rule = json!({"allowed": allowed, "network": network, "sourceRanges": [from], "targetTags": [tag]});
        let leaf = format!("{}{suffix}", tag.trim_end_matches("node"));
        engine::create(tx, &format!("projects/{}/global/firewalls/{leaf}", name.project()), rule, Some(name))?;
    }
    Ok(())
}

fn template_of(tx: &Tx, manager: &str) -> String {
    tx.get(manager).unwrap_or_default().text("instanceTemplate").relative().into()
}

/// `gke-<cluster>-<pool>`, where the two names share 32 characters and a short one leaves its room to the other.
fn stem(pool: &str, cluster: &Value) -> String {
    let (cluster_name, pool_name) = (pool.cluster(), pool.leaf());
    let cut = |name: &str, other: &str| name.chars().take(32 - other.len().min(16)).collect::<String>();
    let prefix = if cluster.flag("autopilot.enabled") { "gk3" } else { "gke" };
    format!("{prefix}-{}-{}", cut(cluster_name, pool_name), cut(pool_name, cluster_name))
}

fn create_manager(tx: &mut Tx, name: &str, cluster: &Value, pool: &Value, zone: &str, size: i64) -> Result<String> {
    let template = create_template(tx, name, cluster, pool)?;
    let manager = format!("projects/{}/zones/{zone}/instanceGroupManagers/{}-grp", name.project(), template.leaf());
    let body = json!({
        "baseInstanceName": template.leaf(),
        "instanceLifecyclePolicy": {
            "defaultActionOnFailure": pool.flag("queuedProvisioning.enabled").then_some("DO_NOTHING"),
            "forceUpdateOnRepair": "YES",
        },
        "instanceTemplate": template,
        "listManagedInstancesResults": "PAGINATED",
        "serviceAccount": robot(tx),
        "targetSize": size,
    });
    engine::create(tx, &manager, body, Some(name)).map(|_| manager)
}

fn create_template(tx: &mut Tx, name: &str, cluster: &Value, pool: &Value) -> Result<String> {
    let leaf = format!("{}-{}", stem(name, cluster), tx.chance().hex::<4>());
    let template = format!("projects/{}/regions/{}/instanceTemplates/{leaf}", name.project(), name.region());
    let config = pool.at("config");
    let mut labels = json!({
        "goog-gke-node": "",
        "goog-k8s-cluster-location": name.location(),
        "goog-k8s-cluster-name": name.cluster(),
        "goog-k8s-node-pool-name": name.leaf(),
    });
    cluster
        .entries("resourceLabels")
        .chain(config.entries("resourceLabels"))
        .for_each(|(key, value)| labels[key] = value.clone());
    let identity =
        json!({"cluster-name": name.cluster(), "cluster-location": name.location(), "cluster-uid": cluster.at("id")});
    let metadata: Vec<_> = identity
        .entries("")
        .chain(config.entries("metadata"))
        .map(|(key, value)| json!({"key": key, "value": value}))
        .collect();
    let mut tags = config.texts("tags");
    tags.push(node_tag(cluster));
    let accelerator = |given: &Value| json!({"acceleratorType": given.at("acceleratorType"), "acceleratorCount": given.int("acceleratorCount")});
    let image = newest_image(tx);
    let properties = json!({
        "canIpForward": true,
        "disks": [{
            "autoDelete": true,
            "boot": true,
            "initializeParams": {
                "diskSizeGb": config.at("bootDisk.sizeGb"),
                "diskType": config.at("diskType"),
                "sourceImage": image.map(|image| compute::link(&format!("projects/{IMAGE_PROJECT}/global/images/{image}"))),
            },
        }],
        "guestAccelerators": config.list("accelerators").iter().map(accelerator).collect::<Vec<_>>(),
        "labels": labels,
        "machineType": config.at("machineType"),
        "metadata": {"items": metadata},
        "networkInterfaces": [{
            "accessConfigs": (!pool.flag("networkConfig.enablePrivateNodes")).then(|| json!([{}])),
            "subnetwork": pool.at("networkConfig.subnetwork"),
        }],
        "scheduling": {
            "onHostMaintenance": (!config.list("accelerators").is_empty()).then_some("TERMINATE"),
            "preemptible": config.flag("preemptible"),
            "provisioningModel": config.flag("spot").then_some("SPOT"),
        },
        "serviceAccounts": [{"email": config.at("serviceAccount"), "scopes": config.at("oauthScopes")}],
        "tags": {"items": tags},
    });
    engine::create(tx, &template, json!({ "properties": properties }), Some(name)).map(|_| template)
}
