//! Autoscalers. There is no load to measure, so one keeps its group within its limits and does no more.

use super::Kind;
use crate::services::compute::{engine, references};
use crate::services::core::{ApiError, Result, Tx};
use crate::spec::Document;
use crate::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct Autoscalers;

const SIGNALS: [&str; 4] =
    ["cpuUtilization", "customMetricUtilizations", "loadBalancingUtilization", "scalingSchedules"];

impl Kind for Autoscalers {
    fn prepare(&self, tx: &mut Tx, name: &str, autoscaler: &mut Value, _: Option<&Value>) -> Result<()> {
        let target = references::require(name, "resource.target", autoscaler.text("target"))?;
        if target.parent() != format!("{}/instanceGroupManagers", name.scope()) {
            let place = if name.zone().is_some() { "zone" } else { "region" };
            let why = format!("The target must be an instance group manager in the same {place} as the autoscaler.");
            return Err(ApiError::invalid_at(autoscaler, "target", why));
        }
        if let Some(other) = engine::users(tx, &target, "autoscalers").iter().find(|other| *other != name) {
            return Err(ApiError::in_use(&target, other));
        }
        if autoscaler.int("autoscalingPolicy.maxNumReplicas") < autoscaler.int("autoscalingPolicy.minNumReplicas") {
            let why = "The maximum number of replicas must not be less than the minimum.";
            return Err(ApiError::invalid_at(autoscaler, "autoscalingPolicy.maxNumReplicas", why));
        }
        let policy = autoscaler.slot("autoscalingPolicy");
        if !SIGNALS.iter().any(|signal| policy.has(signal)) {
            policy.put("cpuUtilization", json!({"predictiveMethod": "NONE", "utilizationTarget": 0.6}));
        }
        if policy.at("cpuUtilization.utilizationTarget").as_f64().is_some_and(|share| share <= 0.0 || share > 1.0) {
            let why = "Must be greater than 0 and at most 1.";
            return Err(ApiError::invalid_at(autoscaler, "autoscalingPolicy.cpuUtilization.utilizationTarget", why));
        }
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
        if wanted == size { Ok(()) } else { engine::amend(tx, target, |manager| manager.put("targetSize", wanted)) }
    }

    fn present(&self, tx: &Tx, _: &str, autoscaler: &mut Document) {
        let autoscaler = autoscaler.edit();
        let size = tx.get(autoscaler.text("target").relative()).and_then(|manager| manager.int("targetSize"));
        autoscaler.put("recommendedSize", size.map(|size| recommended(autoscaler, size)));
    }
}

fn recommended(autoscaler: &Value, size: i64) -> i64 {
    let limit = |field| autoscaler.at("autoscalingPolicy").int(field).unwrap_or(size);
    size.min(limit("maxNumReplicas")).max(limit("minNumReplicas"))
}
