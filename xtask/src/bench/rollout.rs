//! How the cost of a rolling update grows with the group.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Target::AtMost;
use super::{in_turns, report};
use crate::{emulator, fixtures};

const PROJECT: &str = "/compute/v1/projects/demo";
const SIZES: [u64; 2] = [200, 2000];
/// How many instances are replaced in one sample, so that it is long beside the 10 ms in which Linux counts CPU time.
const REPLACED: u64 = 4000;

/// The emulator's CPU time, in milliseconds, for one rollout of a regional group that goes three instances at a time.
fn cost(binary: &Path, size: u64) -> Result<f64> {
    let (process, api) = emulator::serve(binary, &["--log", "off", "--timing", "manual"])?;
    let settle = || api.ok("POST", "/_fauxzone/v1/clock", &json!({"advance": "240h"}));
    let templates = ["blue", "green"];
    for name in templates {
        api.ok(
            "POST",
            &format!("{PROJECT}/global/instanceTemplates"),
            &fixtures::template(name, "default"),
        )?;
    }
    settle()?;
    let mut group = fixtures::group("web", templates[0], size);
    group["updatePolicy"] = json!({"type": "PROACTIVE", "minimalAction": "REPLACE", "maxSurge": {"fixed": 3}, "maxUnavailable": {"fixed": 0}});
    let managers = format!("{PROJECT}/regions/us-central1/instanceGroupManagers");
    api.ok("POST", &managers, &group)?;
    settle()?;
    let manager = format!("{managers}/web");
    api.get(&manager)?;

    let rollouts = REPLACED / size;
    let before = process.cpu_seconds()?;
    for template in templates.iter().cycle().skip(1).take(rollouts as usize) {
        let is_reached = || {
            Ok::<_, anyhow::Error>(
                api.get(&manager)?["status"]["versionTarget"]["isReached"] == true,
            )
        };
        api.ok(
            "PATCH",
            &manager,
            &json!({"instanceTemplate": format!("global/instanceTemplates/{template}")}),
        )?;
        ensure!(!is_reached()?, "the rollout did not start");
        settle()?;
        ensure!(is_reached()?, "the rollout did not finish");
    }
    Ok((process.cpu_seconds()? - before) * 1e3 / rollouts as f64)
}

pub fn measure(binary: &Path, rounds: usize) -> Result<()> {
    let [small, large] = in_turns(rounds, |index| cost(binary, SIZES[index]))?;
    let measured = format!("{small:.0} to {large:.0} ms of CPU");
    report(
        "a rollout, 200 to 2,000 instances",
        &measured,
        large / small,
        " ×",
        AtMost(15.0),
    );
    Ok(())
}
