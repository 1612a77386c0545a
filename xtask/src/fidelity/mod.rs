//! Replays recordings of Google's APIs and compares the replies. `docs/fidelity.md` states the rules.

mod compare;
mod names;
mod outsiders;
mod recording;
mod replay;
mod report;
mod scrubbing;
mod seed;
mod shape;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::emulator;
use recording::Recording;
pub use report::Report;

/// Replays, each against a fresh emulator, the `.jsonl` files in `folder` whose names contain one of `only`.
/// With `dated`, the emulator is set to the day of each recording that has one.
pub fn measure(binary: &Path, folder: &Path, only: &[String], dated: bool) -> Result<Report> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".jsonl") && (only.is_empty() || only.iter().any(|part| name.contains(part)))
    });
    files.sort();
    ensure!(!files.is_empty(), "{} holds no matching .jsonl file", folder.display());

    let (mut report, mut shapes) = (Report::default(), shape::Shapes::default());
    let index = fs::read_to_string(folder.join("INDEX.tsv")).unwrap_or_default();
    let scenario = tempfile::Builder::new().suffix(".yaml").tempfile()?;
    for file in files {
        let recording = Recording::read(&file)?;
        let day = recording.day(&index).filter(|_| dated).map(|day| day.to_string());
        fs::write(&scenario, json!({"version": 1, "seed": 1, "catalogue": {"asOf": day}}).to_string())?;
        let (_process, api) = emulator::serve(binary, &["--scenario", &scenario.path().to_string_lossy()])?;
        let outcomes = replay::run(&api, &recording, &mut shapes).with_context(|| file.display().to_string())?;
        report.add(&recording, outcomes);
    }
    Ok(report)
}
