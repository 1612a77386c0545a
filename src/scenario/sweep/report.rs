//! What a sweep found, and the files that it leaves.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::experiment::{Experiment, Family};
use super::harness::Harness;
use super::verdict::{RunResult, Verdict};
use super::{Sweep, html};
use crate::scenario::junit;
use fauxzone_client::files;
use fauxzone_server::timing::Span;

#[derive(Default, Serialize)]
pub(crate) struct Report {
    pub command: String,
    pub seed: u64,
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// Everything that was tried, findings included.
    pub experiments: Vec<Tried>,
    pub not_tried: Vec<NotTried>,
    /// Why the sweep ended early, if it did.
    pub stopped: Option<Stop>,
    /// How many fields there were to drop.
    pub fields: usize,
    /// How often the command ran.
    pub runs: usize,
    pub seconds: f64,
}

#[derive(Serialize, thiserror::Error, Debug)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stop {
    #[error("the sweep was interrupted")]
    Interrupted,
    #[error("the budget ran out")]
    Budget,
    #[error("an error stopped the sweep: {0}")]
    Error(String),
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub what: String,
    #[serde(flatten)]
    pub experiment: Experiment,
    #[serde(flatten)]
    pub result: RunResult,
    pub fault: Value,
    /// Other experiments that crashed with the same stack.
    pub also: Vec<String>,
    /// The scenario that replays it.
    pub scenario: PathBuf,
}

#[derive(Serialize)]
pub(crate) struct Tried {
    pub what: String,
    #[serde(flatten)]
    pub experiment: Experiment,
    pub verdict: Verdict,
    pub headline: String,
}

#[derive(Serialize)]
pub(crate) struct NotTried {
    pub family: Family,
    pub what: String,
    pub reason: String,
}

impl Report {
    pub(super) fn new(sweep: &Sweep) -> Report {
        Report {
            command: sweep.command.clone(),
            seed: sweep.seed,
            ..Report::default()
        }
    }

    pub(super) fn skip(&mut self, experiment: &Experiment, reason: &str) {
        self.not_tried.push(NotTried {
            family: experiment.family,
            what: experiment.to_string(),
            reason: reason.into(),
        });
    }

    pub(super) fn add(&mut self, experiment: Experiment, result: RunResult) {
        let what = experiment.to_string();
        let verdict = result.verdict;
        self.experiments.push(Tried {
            what: what.clone(),
            experiment: experiment.clone(),
            verdict,
            headline: result.headline.clone(),
        });
        if !experiment.family.is_finding(verdict) {
            return;
        }
        let mut new = Finding {
            what,
            fault: experiment.fault(),
            experiment,
            result,
            also: Vec::new(),
            scenario: PathBuf::new(),
        };
        match self
            .findings
            .iter_mut()
            .find(|known| !known.result.stack.is_empty() && known.result.stack == new.result.stack)
        {
            None => self.findings.push(new),
            Some(known) => {
                // Which one stands for the rest must not depend on which job finished first.
                if new.rank() < known.rank() {
                    std::mem::swap(known, &mut new);
                }
                known.also.extend(new.also.into_iter().chain([new.what]));
                known.also.sort();
            }
        }
    }

    /// Writes the report in every format, and a scenario for each finding beside one copy of the user's files.
    pub(super) fn save(&mut self, harness: &Harness) -> Result<(), String> {
        self.findings
            .sort_by(|one, other| one.rank().cmp(&other.rank()));
        self.experiments
            .sort_by_cached_key(|tried| (tried.experiment.family, tried.what.clone()));
        self.not_tried
            .sort_by_cached_key(|skipped| (skipped.family, skipped.what.clone()));
        let out = &harness.sweep.out;
        let scenarios = out.join("scenarios");
        if !self.findings.is_empty() {
            files::copy_folder(harness.original.path(), &scenarios, &[])?;
        }
        for (number, finding) in (1..).zip(&mut self.findings) {
            finding.scenario =
                scenarios.join(format!("{number}-{}.yaml", finding.experiment.slug()));
            write(&finding.scenario, &finding.replay(harness))?;
        }
        write(&out.join("report.json"), &format!("{:#}\n", json!(self)))?;
        write(&out.join("report.xml"), &self.junit()?)?;
        write(&out.join("report.html"), &html::page(self))
    }

    fn junit(&self) -> Result<String, String> {
        let mut cases = Vec::new();
        for finding in &self.findings {
            let result = &finding.result;
            let message = format!("{}: {}", result.verdict, result.headline);
            let details = format!(
                "Replay it with: {}\n\n{}",
                finding.replay_command(),
                result.output
            );
            cases.push(junit::failed(&finding.what, 0.0, &message, &details));
        }
        for tried in &self.experiments {
            if !tried.experiment.family.is_finding(tried.verdict) {
                cases.push(junit::passed(&tried.what, 0.0));
            }
        }
        for skipped in &self.not_tried {
            cases.push(junit::skipped(&skipped.what, &skipped.reason));
        }
        junit::document("sweep", cases)
    }

    /// Such as `12 survived, 1 crash`.
    pub(crate) fn tally(&self, family: Family) -> String {
        // A group of fields that survived is as many results as it has fields.
        let weight = |tried: &Tried| {
            if tried.verdict == Verdict::Survived {
                tried.experiment.fields.len().max(1)
            } else {
                1
            }
        };
        let verdicts = [
            Verdict::Survived,
            Verdict::CleanError,
            Verdict::Crash,
            Verdict::Hang,
            Verdict::WrongResult,
        ];
        let mut parts = Vec::new();
        for verdict in verdicts {
            let is_counted =
                |tried: &&Tried| tried.experiment.family == family && tried.verdict == verdict;
            let count: usize = self.experiments.iter().filter(is_counted).map(weight).sum();
            if count > 0 {
                parts.push(format!("{count} {verdict}"));
            }
        }
        parts.join(", ")
    }
}

fn write(path: &Path, content: &str) -> Result<(), String> {
    files::write_atomically(path, content.as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

impl Finding {
    fn rank(&self) -> (Verdict, Family, &str) {
        (self.result.verdict, self.experiment.family, &self.what)
    }

    /// The shell command that replays it.
    pub(crate) fn replay_command(&self) -> String {
        format!(
            "fauxzone run {}",
            shell_words::quote(&self.scenario.to_string_lossy())
        )
    }

    /// A scenario that fails until the command is mended. Every value is quoted as JSON.
    fn replay(&self, harness: &Harness) -> String {
        let sweep = &harness.sweep;
        let verdict = self.result.verdict;
        let notes = format!(
            "Found by a sweep. The verdict was {verdict}: {}",
            self.result.headline
        );
        let mut lines = vec![
            "version: 1".into(),
            format!("description: {}", json!(format!("{}.", self.what))),
            "incident:".into(),
            format!("  notes: {}", json!(notes)),
        ];
        if sweep.kubernetes.is_some() {
            lines.push("kubernetes: true".into());
        }
        lines.push(format!("seed: {}", sweep.seed));
        lines.push(format!("project: {}", json!(sweep.client.project)));
        lines.push(format!("via: {}", json!(sweep.client.via)));
        lines.push("steps:".into());
        for script in &sweep.setup {
            lines.push(format!("  - run: {}", json!(script)));
        }
        lines.push(format!("  - fault: {}", self.fault));
        lines.push(format!("  - run: {}", json!(sweep.command)));
        lines.push(format!("    timeout: {}", Span::from(harness.timeout)));
        lines.push(format!("    expect: {}", self.expectation()));
        if verdict == Verdict::WrongResult
            && let Some(check) = &sweep.check
        {
            if self.experiment.family.is_lifted_for_check() {
                lines.push("  - clear: all".into());
            }
            lines.push(format!("  - run: {}", json!(check)));
        }
        fauxzone_server::draft::yaml::escape(&lines.join("\n")) + "\n"
    }

    /// What the mended command does under the fault.
    fn expectation(&self) -> Value {
        let verdict = self.result.verdict;
        let exit = if self.experiment.family.is_survivable() || verdict == Verdict::WrongResult {
            json!(0)
        } else if verdict == Verdict::Crash && self.result.marker.is_none() {
            // Only the status tells a death by a signal from a clean error.
            json!([0, 1, 2])
        } else {
            json!("any")
        };
        let mut expect = json!({"exit": exit});
        if let Some(marker) = self.result.marker {
            expect["lacks"] = marker.trim().into();
        }
        expect
    }
}
