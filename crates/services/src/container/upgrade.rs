//! Bringing a pool's nodes to a new version or config: by surge, a zone at a time, or blue-green.
//!
//! The pool shows its new config at once, and its new version when every node has it.

use super::{node_template, nodes};
use crate::compute::{self, engine, groups};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Action, Json, Name, later};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) const NOTE: &str = "upgrade";
const INFO: &str = "updateInfo.blueGreenInfo";
/// What GKE changes on running nodes.
const IN_PLACE: [&str; 5] = [
    "labels",
    "resourceLabels",
    "resourceManagerTags",
    "tags",
    "taints",
];
const DRAIN_TIME: SignedDuration = SignedDuration::from_secs(30);
const DELETE_TIME: SignedDuration = SignedDuration::from_secs(45);

/// An upgrade that has not finished. It is a note on the pool, so snapshots hold it.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Upgrade {
    version: String,
    /// What a rollback goes back to.
    old_version: String,
    old_config: Value,
    /// The managers that a surge has yet to finish, in order, and the update policy that it gives them.
    pending: Vec<String>,
    policy: Value,
    /// When the blue-green phase ends, if it is one that takes a set time.
    until: Option<Timestamp>,
    /// Its operation has been cancelled or has failed.
    pub is_paused: bool,
}

pub(super) fn of(tx: &Tx, pool: &str) -> Result<Option<Upgrade>> {
    let damaged =
        |cause| ApiError::precondition(format!("The notes of '{pool}' are damaged: {cause}."));
    Deserialize::deserialize(tx.notes(pool).at(NOTE)).map_err(damaged)
}

/// Whether a manager's turn in its pool's surge is still to come.
pub(super) fn has_yet_to_reach(tx: &Tx, manager: &str) -> bool {
    tx.owner(manager).is_some_and(|pool| {
        tx.notes(&pool)
            .at(NOTE)
            .list("pending")
            .iter()
            .skip(1)
            .any(|it| it == manager)
    })
}

fn keep(tx: &mut Tx, pool: &str, upgrade: &Upgrade) {
    tx.set_note(pool, NOTE, json!(upgrade));
}

fn existing(tx: &Tx, links: &[Value]) -> Vec<String> {
    links
        .iter()
        .map(|link| link.text("").relative().to_string())
        .filter(|name| tx.exists(name))
        .collect()
}

/// Starts on the change from `old` to `pool`.
pub(super) fn begin(
    tx: &mut Tx,
    name: &str,
    cluster: &Value,
    pool: &mut Value,
    old: &Value,
) -> Result<()> {
    let earlier = of(tx, name)?;
    abandon(tx, name, pool)?;
    let (config, old_config) = (pool.at("config"), old.at("config"));
    let is_kept = |(field, _): (&String, _)| {
        config[field] == old_config[field] || IN_PLACE.contains(&&**field)
    };
    let is_in_place = earlier.is_none()
        && ["version", "networkConfig"]
            .iter()
            .all(|field| pool.at(field) == old.at(field))
        && config
            .entries("")
            .chain(old_config.entries(""))
            .all(is_kept);
    let old_config = earlier.map_or(old_config.clone(), |earlier| earlier.old_config);
    let (version, old_version) = (pool.text("version").into(), old.text("version").into());
    let mut upgrade = Upgrade {
        version,
        old_version,
        old_config,
        ..Upgrade::default()
    };
    if pool.text("upgradeSettings.strategy") == "BLUE_GREEN" && !is_in_place {
        make_green(tx, name, cluster, pool)?;
    } else {
        upgrade.plan_surge(tx, pool, is_in_place);
    }
    pool.put("version", &*upgrade.old_version);
    keep(tx, name, &upgrade);
    advance(tx, name, cluster, pool)
}

/// Drops the green half of an upgrade that was stopped part of the way.
pub(super) fn abandon(tx: &mut Tx, name: &str, pool: &mut Value) -> Result<()> {
    if pool.has(INFO) && of(tx, name)?.is_some() {
        let info = pool.pull("updateInfo").pull("blueGreenInfo");
        existing(tx, info.list("greenInstanceGroupUrls"))
            .iter()
            .try_for_each(|green| tx.destroy(green))?;
        pool.discard("instanceGroupUrls", |link| {
            info.list("greenInstanceGroupUrls").contains(link)
        });
    }
    Ok(())
}

fn make_green(tx: &mut Tx, name: &str, cluster: &Value, pool: &mut Value) -> Result<()> {
    let (blue, mut green) = (pool.at("instanceGroupUrls").clone(), Vec::new());
    for manager in existing(tx, blue.list("")) {
        let size = groups::target_size(tx, &manager);
        green.push(nodes::create_manager(
            tx,
            name,
            cluster,
            pool,
            manager.location(),
            size,
        )?);
    }
    green
        .iter()
        .for_each(|link| pool.push("instanceGroupUrls", link.as_str()));
    let info = json!({
        "blueInstanceGroupUrls": blue,
        "greenInstanceGroupUrls": green,
        "greenPoolVersion": pool.at("version"),
        "phase": "CREATING_GREEN_POOL",
    });
    pool.put(INFO, info);
    Ok(())
}

/// A duration such as `3600s`, as long as it takes here.
fn span(tx: &Tx, text: &str, usual: SignedDuration) -> SignedDuration {
    tx.timing.scale(
        text.parse()
            .ok()
            .filter(|span: &SignedDuration| !span.is_negative())
            .unwrap_or(usual),
    )
}

impl Upgrade {
    fn plan_surge(&mut self, tx: &Tx, pool: &Value, is_in_place: bool) {
        let limit =
            |field| json!({"fixed": pool.at("upgradeSettings").int(field).unwrap_or_default()});
        self.pending = existing(tx, pool.list("instanceGroupUrls"));
        self.policy = json!({
            "type": "PROACTIVE",
            "minimalAction": if is_in_place { "REFRESH" } else { "REPLACE" },
            "maxSurge": limit("maxSurge"),
            "maxUnavailable": limit("maxUnavailable"),
        });
    }

    /// Says whether every manager is done.
    fn surge(&mut self, tx: &mut Tx, name: &str, cluster: &Value, pool: &Value) -> Result<bool> {
        while let Some(manager) = self.pending.first().cloned() {
            if tx.exists(&manager) {
                if !groups::is_imposed_on(tx, &manager) {
                    let template = node_template::create(tx, name, cluster, pool)?;
                    tx.set_note(&template, node_template::VERSION, &*self.version);
                    let template = compute::link(&template);
                    engine::amend(tx, &manager, |manager| {
                        manager.put("instanceTemplate", template)
                    })?;
                    groups::impose(tx, &manager, self.policy.clone())?;
                }
                let census = nodes::census(tx, &[manager.as_str().into()])?;
                if census.busy > 0 || census.updated < census.size {
                    return Ok(false);
                }
                groups::impose(tx, &manager, Value::Null)?;
            }
            self.pending.remove(0);
        }
        Ok(true)
    }

    /// Goes through the phases whose time has come, and says whether the blue nodes have gone.
    fn blue_green(&mut self, tx: &mut Tx, name: &str, pool: &mut Value) -> Result<bool> {
        while self.until.is_none_or(|until| until <= tx.now) {
            let (info, settings) = (pool.at(INFO), pool.at("upgradeSettings.blueGreenSettings"));
            let (next, takes) = match info.text("phase") {
                "CREATING_GREEN_POOL"
                    if nodes::census(tx, info.list("greenInstanceGroupUrls"))?.busy > 0 =>
                {
                    return Ok(false);
                }
                "CREATING_GREEN_POOL" => (
                    "CORDONING_BLUE_POOL",
                    tx.timing.scale(SignedDuration::from_secs(5)),
                ),
                "CORDONING_BLUE_POOL" => {
                    let (policy, nodes) = (
                        settings.at("standardRolloutPolicy"),
                        nodes::count(tx, info.at("blueInstanceGroupUrls")),
                    );
                    let by_share = policy
                        .at("batchPercentage")
                        .as_f64()
                        .map(|share| (share * nodes as f64).ceil() as i64);
                    let batch = policy
                        .int("batchNodeCount")
                        .or(by_share)
                        .unwrap_or(1)
                        .max(1);
                    let each = span(tx, policy.text("batchSoakDuration"), SignedDuration::ZERO)
                        .saturating_add(tx.timing.scale(DRAIN_TIME));
                    let batches = nodes.unsigned_abs().div_ceil(batch.unsigned_abs());
                    (
                        "DRAINING_BLUE_POOL",
                        each.saturating_mul(batches.try_into().unwrap_or(i32::MAX)),
                    )
                }
                "DRAINING_BLUE_POOL" => (
                    "NODE_POOL_SOAKING",
                    span(
                        tx,
                        settings.text("nodePoolSoakDuration"),
                        SignedDuration::from_hours(1),
                    ),
                ),
                "NODE_POOL_SOAKING" => {
                    let blue = existing(tx, info.list("blueInstanceGroupUrls"));
                    blue.iter().try_for_each(|blue| {
                        engine::amend(tx, blue, |manager| manager.put("targetSize", 0))
                    })?;
                    pool.slot(INFO)
                        .put("bluePoolDeletionStartTime", format!("{:.0}", tx.now));
                    ("DELETING_BLUE_POOL", tx.timing.scale(DELETE_TIME))
                }
                _ => {
                    let blue = pool
                        .pull("updateInfo")
                        .pull("blueGreenInfo.blueInstanceGroupUrls");
                    existing(tx, blue.list(""))
                        .iter()
                        .try_for_each(|blue| tx.destroy(blue))?;
                    pool.discard("instanceGroupUrls", |link| blue.list("").contains(link));
                    return Ok(true);
                }
            };
            pool.slot(INFO).put("phase", next);
            let until = later(tx.now, takes);
            self.until = Some(until);
            if until > tx.now {
                tx.schedule_step(until, name, Action::Reconcile, false);
            }
        }
        Ok(false)
    }
}

/// Takes a pool's upgrade as far as it can go now.
pub(super) fn advance(tx: &mut Tx, name: &str, cluster: &Value, pool: &mut Value) -> Result<()> {
    let Some(mut upgrade) = of(tx, name)?.filter(|upgrade| !upgrade.is_paused) else {
        return Ok(());
    };
    let is_done = if pool.has(INFO) {
        upgrade.blue_green(tx, name, pool)?
    } else {
        upgrade.surge(tx, name, cluster, pool)?
    };
    if !is_done {
        keep(tx, name, &upgrade);
        return Ok(());
    }
    pool.put("version", upgrade.version);
    tx.set_note(name, NOTE, Value::Null);
    nodes::drop_unused_templates(tx, name)
}

/// Stops an upgrade where it is. The nodes that it has reached stay upgraded.
pub(super) fn pause(tx: &mut Tx, name: &str) -> Result<()> {
    let Some(upgrade) = of(tx, name)? else {
        return Ok(());
    };
    if let Some(manager) = upgrade.pending.first().filter(|manager| tx.exists(manager)) {
        groups::impose(tx, manager, Value::Null)?;
    }
    keep(
        tx,
        name,
        &Upgrade {
            is_paused: true,
            ..upgrade
        },
    );
    Ok(())
}

/// Undoes an upgrade that was stopped. After one that finished, nothing changes.
pub(super) fn roll_back(tx: &mut Tx, name: &str, cluster: &Value, pool: &mut Value) -> Result<()> {
    let Some(mut upgrade) = of(tx, name)? else {
        return Ok(());
    };
    if pool.at(INFO).text("phase") == "DELETING_BLUE_POOL" {
        return Err(ApiError::precondition(
            "The upgrade cannot be rolled back, because the blue nodes are being deleted.",
        ));
    }
    pool.put("config", upgrade.old_config.clone());
    (upgrade.version, upgrade.is_paused) = (upgrade.old_version.clone(), false);
    if pool.has(INFO) {
        abandon(tx, name, pool)?;
    } else {
        // The managers that it never reached still have their old nodes.
        let untouched = upgrade.pending.split_off(upgrade.pending.len().min(1));
        upgrade.pending = existing(tx, pool.list("instanceGroupUrls"));
        upgrade
            .pending
            .retain(|manager| !untouched.contains(manager));
    }
    keep(tx, name, &upgrade);
    advance(tx, name, cluster, pool)
}

/// Ends the soak of a blue-green upgrade.
pub(super) fn complete(tx: &mut Tx, name: &str, pool: &Value) -> Result<()> {
    let upgrade = of(tx, name)?.filter(|_| pool.at(INFO).text("phase") == "NODE_POOL_SOAKING");
    let upgrade = upgrade
        .ok_or_else(|| ApiError::precondition("The node pool has no upgrade that is soaking."))?;
    keep(
        tx,
        name,
        &Upgrade {
            until: None,
            is_paused: false,
            ..upgrade
        },
    );
    let now = tx.now;
    tx.schedule_step(now, name, Action::Reconcile, false);
    Ok(())
}
