//! What rules can know of GKE beyond the document that they check. Compute's facts hold here too.

use crate::compute::facts::FACTS as COMPUTE;
use crate::compute::kinds::machines;
use crate::validation::{Facts, Subject};
use fauxzone_model::world::{Json, Name};
use jiff::Timestamp;
use serde_json::{Value, json};

pub(super) const FACTS: Facts = Facts { get, ..COMPUTE };

fn get(subject: Subject, fact: &str) -> Value {
    let Subject {
        tx, name, document, ..
    } = subject;
    match fact {
        "cluster" => tx
            .get(&format!("{}/clusters/{}", name.scope(), name.cluster()))
            .unwrap_or_default(),
        // How many exclusions hold back every upgrade and have not ended.
        "fullExclusions" => {
            let is_full = |window: &&Value| {
                matches!(
                    window.text("maintenanceExclusionOptions.scope"),
                    "" | "NO_UPGRADES"
                ) && window
                    .text("endTime")
                    .parse()
                    .is_ok_and(|end: Timestamp| end > tx.now)
            };
            let all = document
                .entries("maintenancePolicy.window.maintenanceExclusions")
                .map(|(_, window)| window);
            all.filter(is_full).count().into()
        }
        "interfaces" => (1 + document
            .list("networkConfig.additionalNodeNetworkConfigs")
            .len())
        .into(),
        "machine" => machines::facts(tx, document.get("config").unwrap_or(document)),
        "maintenanceHours" => json!(maintenance_hours(
            document.at("maintenancePolicy.window.recurringWindow")
        )),
        "placementPolicy" => {
            let (project, leaf) = (
                name.project(),
                document.text("placementPolicy.policyName").leaf(),
            );
            tx.get(&format!(
                "projects/{project}/regions/{}/resourcePolicies/{leaf}",
                name.region()
            ))
            .unwrap_or_default()
        }
        "workloadPool" => format!("{}.svc.id.goog", name.project()).into(),
        _ => (COMPUTE.get)(subject, fact),
    }
}

/// The most hours that a daily or weekly window can offer in 32 days.
fn maintenance_hours(window: &Value) -> Option<f64> {
    let time = |field| window.at("window").text(field).parse::<Timestamp>().ok();
    let hours = time("endTime")?
        .duration_since(time("startTime")?)
        .as_secs_f64()
        / 3600.0;
    let part = |key| {
        window
            .text("recurrence")
            .split(';')
            .find_map(|part| part.strip_prefix(key))
    };
    let times = match (part("FREQ=")?, part("BYDAY=")) {
        ("DAILY", _) => 32,
        ("WEEKLY", days) => 5 * days.map_or(1, |days| days.split(',').count()),
        _ => return None,
    };
    Some(hours * times as f64)
}
