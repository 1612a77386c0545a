//! Autoscalers. There is no load to measure, so one keeps its group within its limits and does no more.

use super::Kind;
use crate::compute::{engine, references};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct Autoscalers;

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
            let place = if name.zone().is_some() {
                "zone"
            } else {
                "region"
            };
            let why = format!(
                "The target must be an instance group manager in the same {place} as the autoscaler."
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
        let mut statuses = serde_json::Map::new();
        for (name, schedule) in policy
            .find_mut("scalingSchedules")
            .and_then(Value::as_object_mut)
            .into_iter()
            .flatten()
        {
            schedule.fill("timeZone", "UTC");
            statuses.insert(
                name.clone(),
                json!({"state": if schedule.flag("disabled") { "DISABLED" } else { "READY" }}),
            );
        }
        autoscaler.put(
            "scalingScheduleStatus",
            Some(statuses).filter(|statuses| !statuses.is_empty()),
        );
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

fn recommended(autoscaler: &Value, size: i64) -> i64 {
    let limit = |field| {
        autoscaler
            .at("autoscalingPolicy")
            .int(field)
            .unwrap_or(size)
    };
    size.min(limit("maxNumReplicas"))
        .max(limit("minNumReplicas"))
}
