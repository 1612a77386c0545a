//! How quickly the console answers a click in a large and busy project.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{Target, median, report};
use crate::emulator::serve;
use crate::libraries;
use crate::process::{capture, repository};

pub fn measure(binary: &Path) -> Result<()> {
    let (_emulator, api) = serve(binary, &["--log", "off"])?;
    let cluster = json!({"name": "large", "initialNodeCount": 1000, "locations": ["us-central1-a", "us-central1-b"], "defaultMaxPodsConstraint": {"maxPodsPerNode": "32"}});
    api.ok(
        "POST",
        "/v1/projects/demo/locations/us-central1/clusters",
        &json!({"cluster": cluster}),
    )?;
    api.ok(
        "POST",
        "/_fauxzone/v1/faults",
        &json!({"preset": "never-stable-igm"}),
    )?;
    let mut node = Command::new("node");
    node.arg(repository().join("xtask/src/bench/console.cjs"))
        .arg(api.url());
    node.env("NODE_PATH", libraries::playwright()?)
        .env("CHROMIUM", libraries::chromium()?);
    let times: Vec<f64> = serde_json::from_str(&capture(&mut node)?)?;
    let slowest = times.iter().copied().fold(0.0, f64::max);
    let count = times.len();
    let what = format!("a click in the console, the slowest of {count}");
    report(
        &what,
        &format!("median {:.0} ms", median(times)),
        slowest,
        " ms",
        Target::AtMost(200.0),
    );
    Ok(())
}
