//! Kubernetes versions: aliases, release channels, and how far masters and nodes may differ.

use super::{Verb, Verbs, clusters, pools};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Catalogue, Entry, Json, Name};
use serde_json::{Value, json};
use std::cmp::Reverse;

/// How many minor versions nodes may lag behind their master.
const MAX_SKEW: u64 = 2;

pub(super) const VERBS: Verbs = &[
    ("getServerConfig", Verb::Read(server_config)),
    ("clusters.fetchClusterUpgradeInfo", Verb::Read(upgrade_info)),
    (
        "nodePools.fetchNodePoolUpgradeInfo",
        Verb::Read(upgrade_info),
    ),
];

/// `1.35.6-gke.1250000` as `[1, 35, 6, 1250000]`.
pub(super) fn numbers(version: &str) -> Vec<u64> {
    version
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|part| part.parse().ok())
        .collect()
}

pub(super) fn minor(version: &str) -> u64 {
    numbers(version).get(1).copied().unwrap_or_default()
}

pub(super) fn is_at_least(version: &str, first: &str) -> bool {
    numbers(version) >= numbers(first)
}

fn newest_first<'a>(versions: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let mut sorted: Vec<_> = versions.into_iter().map(String::as_str).collect();
    sorted.sort_by_key(|version| Reverse(numbers(version)));
    sorted.dedup();
    sorted
}

/// The versions on offer in a channel, or outside all channels, and the default among them.
fn offer<'a>(catalogue: &'a Catalogue, channel: &str) -> (Vec<&'a str>, &'a str) {
    match catalogue.gke.channels.get(channel) {
        Some(channel) => (newest_first(&channel.versions), &channel.default_version),
        None => (
            newest_first(&catalogue.gke.versions),
            &catalogue.gke.default_version,
        ),
    }
}

fn every_version(catalogue: &Catalogue) -> Vec<&str> {
    newest_first(
        catalogue
            .gke
            .channels
            .values()
            .flat_map(|channel| &channel.versions)
            .chain(&catalogue.gke.versions),
    )
}

fn pick<'a>(offered: &[&'a str], wanted: &str) -> Option<&'a str> {
    let fits = |version: &str| {
        version
            .strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
    };
    offered
        .iter()
        .copied()
        .find(|version| wanted == "latest" || fits(version))
}

fn unsupported(what: &str, wanted: &str) -> ApiError {
    // The words are from kubernetes-sigs/cluster-api-provider-gcp#1089.
    if !wanted.starts_with(|c: char| c.is_ascii_digit()) {
        return ApiError::bad_request(format!(
            "Version \"{wanted}\" is invalid. It should have the form 1.X, 1.X.Y, 1.X.Y-.*, 'latest', or ''."
        ));
    }
    ApiError::bad_request(if wanted.contains("-gke.") || numbers(wanted).len() < 2 {
        format!("{what} version \"{wanted}\" is unsupported.")
    } else {
        format!("No valid versions with the prefix \"{wanted}\" found.")
    })
    .lacking(Entry::Version)
}

/// Resolves a master version or alias within a channel. Any other name stands for no channel.
pub(super) fn master(catalogue: &Catalogue, channel: &str, wanted: &str) -> Result<String> {
    let (offered, default) = offer(catalogue, channel);
    match pick(
        &offered,
        if matches!(wanted, "" | "-") {
            default
        } else {
            wanted
        },
    ) {
        Some(version) => Ok(version.into()),
        None if catalogue.gke.channels.contains_key(channel)
            && pick(&every_version(catalogue), wanted).is_some() =>
        {
            let message = format!(
                "Master version must be one of \"{channel}\" channel supported versions [{}].",
                offered.join(", ")
            );
            Err(ApiError::bad_request(message))
        }
        None => Err(unsupported("Master", wanted)),
    }
}

/// Gives a new cluster its version and, unless it opted out, the most mature channel that has that version.
pub(super) fn choose(catalogue: &Catalogue, cluster: &mut Value) -> Result<()> {
    let wanted = cluster.text("initialClusterVersion").to_string();
    let mut version = master(catalogue, cluster.text("releaseChannel.channel"), &wanted);
    if !cluster.has("releaseChannel") {
        let order: &[&str] = if matches!(&*wanted, "" | "-") {
            &["REGULAR"]
        } else {
            &["STABLE", "REGULAR", "RAPID"]
        };
        // A prefix such as `1.34` is resolved within the channel, which may not have the newest patch.
        let sought = if numbers(&wanted).is_empty() {
            version.as_deref().unwrap_or(&wanted)
        } else {
            &wanted
        };
        let found = order
            .iter()
            .find_map(|channel| Some((channel, pick(&offer(catalogue, channel).0, sought)?)));
        cluster.put(
            "releaseChannel",
            json!({ "channel": found.map(|(channel, _)| channel) }),
        );
        version = found.map_or(version, |(_, version)| Ok(version.into()));
    }
    let version = version?;
    [
        "initialClusterVersion",
        "currentMasterVersion",
        "currentNodeVersion",
    ]
    .iter()
    .for_each(|field| cluster.put(field, &*version));
    Ok(())
}

/// A cluster can join only a channel that offers its minor version (Google's documentation, "Use release channels").
pub(super) fn check_channel(catalogue: &Catalogue, cluster: &Value) -> Result<()> {
    let (channel, current) = (
        cluster.text("releaseChannel.channel"),
        cluster.text("currentMasterVersion"),
    );
    if channel.is_empty()
        || offer(catalogue, channel)
            .0
            .iter()
            .any(|version| minor(version) == minor(current))
    {
        return Ok(());
    }
    Err(ApiError::bad_request(format!(
        "Release channel {channel} does not offer the minor version of \"{current}\"."
    )))
}

pub(super) fn upgrade_master(tx: &Tx, name: &str, cluster: &mut Value, wanted: &str) -> Result<()> {
    let version = master(
        &tx.catalogue,
        cluster.text("releaseChannel.channel"),
        wanted,
    )?;
    let current = cluster.text("currentMasterVersion");
    let is_rollback = minor(&version) == minor(cluster.text("currentEmulatedVersion"));
    if minor(&version) < minor(current) && !is_rollback {
        let why = "specified version is not newer than the current version";
        return Err(ApiError::bad_request(format!(
            "Master cannot be upgraded to \"{version}\": {why}."
        )));
    }
    if minor(&version) > minor(current) + 1 {
        let rule = "only upgrades of one minor version at a time, and patch changes, are supported";
        return Err(ApiError::bad_request(format!(
            "Master cannot be changed from \"{current}\" to \"{version}\": {rule}."
        )));
    }
    for pool in pools::of(tx, name) {
        check_skew(
            tx.load(&pool)?.text("version"),
            &version,
            minor(&version) < minor(current),
        )?;
    }
    cluster.put("currentMasterVersion", version);
    Ok(())
}

/// A master that soaks after an upgrade emulates the minor version that it had `before`, and can go back to it. That
/// ends when the two are the same again. From cloud.google.com/kubernetes-engine/docs/how-to/upgrading-a-cluster, as
/// remembered, and the Terraform provider's tests.
pub(super) fn emulate(cluster: &mut Value, before: &str, soaks: bool) {
    let current = minor(cluster.text("currentMasterVersion"));
    if current > minor(before) {
        cluster.put(
            "currentEmulatedVersion",
            soaks.then(|| format!("1.{}", minor(before))),
        );
    } else if current == minor(cluster.text("currentEmulatedVersion")) {
        cluster.pull("currentEmulatedVersion");
    }
}

/// Resolves a node version or alias. An alias never gives one that is newer than the master's.
pub(super) fn node(catalogue: &Catalogue, cluster: &Value, wanted: &str) -> Result<String> {
    let master = cluster.text("currentMasterVersion");
    if matches!(wanted, "" | "-") || wanted == master {
        return Ok(master.into());
    }
    let all = every_version(catalogue);
    let allowed: Vec<_> = all
        .iter()
        .copied()
        .filter(|version| numbers(version) <= numbers(master))
        .collect();
    let version = pick(&allowed, wanted)
        .or(pick(&all, wanted))
        .ok_or_else(|| unsupported("Node", wanted))?;
    check_skew(version, master, true).map(|()| version.into())
}

fn check_skew(node: &str, master: &str, strictly: bool) -> Result<()> {
    let why = if strictly && numbers(node) > numbers(master) {
        "must not have a greater version than"
    } else if minor(node) + MAX_SKEW < minor(master) {
        "must be within two minor versions of"
    } else {
        return Ok(());
    };
    Err(ApiError::bad_request(format!(
        "Node version \"{node}\" {why} master version \"{master}\"."
    )))
}

/// Lets a fault write an alias such as `latest` where a version goes, as an automatic upgrade would resolve it.
pub(super) fn follow_tampering(tx: &Tx, name: &str, document: &mut Value) -> Result<()> {
    let cluster = clusters::load(tx, clusters::of(name))?;
    let (offered, _) = offer(&tx.catalogue, cluster.text("releaseChannel.channel"));
    let field = if name.collection() == "clusters" {
        "currentMasterVersion"
    } else {
        "version"
    };
    if let Some(version) = document
        .given(field)
        .and_then(|wanted| pick(&offered, wanted))
    {
        document.put(field, version);
    }
    Ok(())
}

fn server_config(tx: &mut Tx, _: &Call) -> Result<Value> {
    let catalogue = &tx.catalogue;
    let describe = |channel: &&str| {
        let (versions, default) = offer(catalogue, channel);
        json!({"channel": channel, "defaultVersion": default, "upgradeTargetVersion": default, "validVersions": versions})
    };
    let channels = ["RAPID", "REGULAR", "STABLE", "EXTENDED"]
        .iter()
        .filter(|name| catalogue.gke.channels.contains_key(**name));
    let (versions, default) = offer(catalogue, "");
    Ok(json!({
        "channels": channels.map(describe).collect::<Vec<_>>(),
        "defaultClusterVersion": default,
        "defaultImageType": catalogue.gke.image_types.first(),
        "validImageTypes": catalogue.gke.image_types,
        "validMasterVersions": versions,
        "validNodeVersions": versions,
    }))
}

fn upgrade_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    let cluster = clusters::load(tx, clusters::of(&call.resource))?;
    let pool = if call.resource.pool().is_some() {
        Some(pools::load(tx, &call.resource)?)
    } else {
        None
    };
    let current = pool
        .as_ref()
        .map_or(cluster.text("currentMasterVersion"), |pool| {
            pool.text("version")
        });
    let (offered, _) = offer(&tx.catalogue, cluster.text("releaseChannel.channel"));
    let newest_of = |wanted: u64| {
        offered
            .iter()
            .find(|version| minor(version) == wanted && numbers(version) > numbers(current))
    };
    let is_automatic = pool
        .as_ref()
        .is_none_or(|pool| pool.flag("management.autoUpgrade"));
    Ok(json!({
        "autoUpgradeStatus": if is_automatic { json!(["ACTIVE"]) } else { Value::Null },
        "minorTargetVersion": newest_of(minor(current) + 1),
        "patchTargetVersion": newest_of(minor(current)),
    }))
}
