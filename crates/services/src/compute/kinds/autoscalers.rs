//! Autoscalers. There is no load to measure, so one keeps its group within its limits and does no
//! more.

use super::Kind;
use crate::compute::{engine, place_field, references};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct Autoscalers;

/// What a policy can scale on, besides custom metrics. One with none scales on CPU.
const SIGNALS: [&str; 3] = [
    "cpuUtilization",
    "loadBalancingUtilization",
    "scalingSchedules",
];

impl Kind for Autoscalers {
    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        autoscaler: &mut Value,
        _: Option<&Value>,
    ) -> Result<()> {
        let target = references::require(name, "resource.target", autoscaler.text("target"))?;
        if target.parent() != format!("{}/instanceGroupManagers", name.scope()) {
            let place = place_field(name);
            let why = format!(
                "The target must be an instance group manager in the same {place} as the \
                 autoscaler."
            );
            return Err(ApiError::invalid_at(autoscaler, "target", why));
        }
        if let Some(other) = engine::users(tx, &target, "autoscalers")
            .iter()
            .find(|other| *other != name)
        {
            return Err(ApiError::in_use(&target, other));
        }
        let policy = autoscaler.slot("autoscalingPolicy");
        if policy.list("customMetricUtilizations").is_empty()
            && !SIGNALS.iter().any(|signal| policy.has(signal))
        {
            policy.put(
                "cpuUtilization",
                json!({"predictiveMethod": "NONE", "utilizationTarget": 0.6}),
            );
        }
        let statuses = complete_schedules(policy);
        autoscaler.put("scalingScheduleStatus", statuses);
        Ok(())
    }

    fn saved(&self, tx: &mut Tx, _: &str, autoscaler: &Value, _: Option<&Value>) -> Result<()> {
        let target = autoscaler.text("target").relative();
        let size = tx.load(target)?.int("targetSize").unwrap_or_default();
        let wanted = match autoscaler.text("autoscalingPolicy.mode") {
            "OFF" => size,
            "ON" => recommended(autoscaler, size),
            _ => recommended(autoscaler, size).max(size),
        };
        if wanted == size {
            Ok(())
        } else {
            engine::amend(tx, target, |manager| manager.put("targetSize", wanted))
        }
    }

    fn present(&self, tx: &Tx, _: &str, autoscaler: &mut Document) {
        let autoscaler = autoscaler.edit();
        let size = tx
            .get(autoscaler.text("target").relative())
            .and_then(|manager| manager.int("targetSize"));
        autoscaler.put(
            "recommendedSize",
            size.map(|size| recommended(autoscaler, size)),
        );
    }
}

/// Gives a policy's schedules their defaults, and returns the status of each, or null if there are
/// none.
fn complete_schedules(policy: &mut Value) -> Value {
    let mut statuses = Value::Null;
    if let Some(Value::Object(schedules)) = policy.find_mut("scalingSchedules") {
        for (name, schedule) in schedules {
            schedule.fill("timeZone", "UTC");
            let state = if schedule.flag("disabled") {
                "DISABLED"
            } else {
                "READY"
            };
            statuses[name] = json!({"state": state});
        }
    }
    statuses
}

/// The size nearest to `size` that is within the autoscaler's limits.
fn recommended(autoscaler: &Value, size: i64) -> i64 {
    let policy = autoscaler.at("autoscalingPolicy");
    let most = policy.int("maxNumReplicas").unwrap_or(size);
    let least = policy.int("minNumReplicas").unwrap_or(size);
    size.min(most).max(least)
}
