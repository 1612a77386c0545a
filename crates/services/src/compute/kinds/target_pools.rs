//! Target pools.

use super::{Kind, backends};
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, link, references};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct TargetPools;

impl Kind for TargetPools {
    fn prepare(&self, _: &mut Tx, _: &str, pool: &mut Value, _: Option<&Value>) -> Result<()> {
        if pool.given("backupPool").is_some() && !pool.has("failoverRatio") {
            Err(ApiError::invalid_at(
                pool,
                "backupPool",
                "A backup pool needs a failover ratio.",
            ))
        } else {
            Ok(())
        }
    }

    /// A manager's instances are in each pool that it names.
    fn present(&self, tx: &Tx, name: &str, pool: &mut Document) {
        let pool = pool.edit();
        for manager in engine::users(tx, name, "instanceGroupManagers") {
            for owned in tx.owned(&manager) {
                if owned.collection() == "instances" {
                    pool.push("instances", link(&owned));
                }
            }
        }
    }

    fn verbs(&self) -> Verbs {
        &[
            (
                "addHealthCheck",
                Verb::Add("healthChecks", "healthChecks.healthCheck"),
            ),
            ("addInstance", Verb::Add("instances", "instances.instance")),
            ("getHealth", Verb::Read(get_health)),
            (
                "removeHealthCheck",
                Verb::Remove("healthChecks", "healthChecks.healthCheck"),
            ),
            (
                "removeInstance",
                Verb::Remove("instances", "instances.instance"),
            ),
            ("setBackup", Verb::Edit(set_backup)),
        ]
    }
}

/// A call that lacks the target or the ratio turns failover off.
fn set_backup(_: &mut Tx, call: &Call, pool: &mut Value) -> Result<()> {
    let ratio = call.query.at("failoverRatio");
    if let Some(backup) = call.body.given("target")
        && ratio.is_number()
    {
        pool.put("backupPool", backup);
        pool.put("failoverRatio", ratio.clone());
    } else {
        pool.pull("backupPool");
        pool.pull("failoverRatio");
    }
    Ok(())
}

fn get_health(tx: &mut Tx, call: &Call, pool: Value) -> Result<Value> {
    let instance = references::require(&call.resource, "instance", call.body.text("instance"))?;
    if !pool.texts("instances").contains(&link(&instance)) {
        return Err(ApiError::invalid(
            "instance",
            instance,
            "The instance is not in the target pool.",
        ));
    }
    Ok(json!({
        "kind": "compute#targetPoolInstanceHealth",
        "healthStatus": [backends::health(tx, &instance)],
    }))
}
