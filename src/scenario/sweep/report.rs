//! What a sweep found, and the files that it leaves.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::experiment::{Experiment, Family};
use super::lab::Lab;
use super::verdict::{Ruling, Verdict};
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
    pub ruling: Ruling,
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

    pub(super) fn add(&mut self, experiment: Experiment, ruling: Ruling) {
        let (what, verdict) = (experiment.to_string(), ruling.verdict);
        self.experiments.push(Tried {
            what: what.clone(),
            experiment: experiment.clone(),
            verdict,
            headline: ruling.headline.clone(),
        });
        if !experiment.family.minds(verdict) {
            return;
        }
        let mut new = Finding {
            what,
            fault: experiment.fault(),
            experiment,
            ruling,
            also: Vec::new(),
            scenario: PathBuf::new(),
        };
        match self
            .findings
            .iter_mut()
            .find(|known| !known.ruling.stack.is_empty() && known.ruling.stack == new.ruling.stack)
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
    pub(super) fn save(&mut self, lab: &Lab) -> Result<(), String> {
        self.findings
            .sort_by(|one, other| one.rank().cmp(&other.rank()));
        self.experiments
            .sort_by_cached_key(|tried| (tried.experiment.family, tried.what.clone()));
        self.not_tried
            .sort_by_cached_key(|skipped| (skipped.family, skipped.what.clone()));
        let (out, scenarios) = (&lab.sweep.out, lab.sweep.out.join("scenarios"));
        if !self.findings.is_empty() {
            files::copy_folder(lab.original.path(), &scenarios, &[])?;
        }
        for (number, finding) in (1..).zip(&mut self.findings) {
            finding.scenario =
                scenarios.join(format!("{number}-{}.yaml", finding.experiment.slug()));
            write(&finding.scenario, &finding.replay(lab))?;
        }
        write(&out.join("report.json"), &format!("{:#}\n", json!(self)))?;
        write(&out.join("report.xml"), &self.junit()?)?;
        write(&out.join("report.html"), &html::page(self))
    }

    fn junit(&self) -> Result<String, String> {
        let failed = self.findings.iter().map(|finding| {
            let Ruling {
                verdict,
                headline,
                output,
                ..
            } = &finding.ruling;
            let details = format!("Replay it with: {}\n\n{output}", finding.replay_command());
            junit::case(
                &finding.what,
                0.0,
                Some((&format!("{verdict}: {headline}"), details)),
            )
        });
        let passed = self
            .experiments
            .iter()
            .filter(|tried| !tried.experiment.family.minds(tried.verdict));
        let skipped = self
            .not_tried
            .iter()
            .map(|skipped| junit::skipped(&skipped.what, &skipped.reason));
        junit::document(
            "sweep",
            failed
                .chain(passed.map(|tried| junit::case(&tried.what, 0.0, None)))
                .chain(skipped),
        )
    }

    /// Such as `12 survived, 1 crash`.
    pub(crate) fn tally(&self, family: Family) -> String {
        let tried = || {
            self.experiments
                .iter()
                .filter(|tried| tried.experiment.family == family)
        };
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
        let counts = verdicts.map(|verdict| {
            (
                tried()
                    .filter(|tried| tried.verdict == verdict)
                    .map(weight)
                    .sum::<usize>(),
                verdict,
            )
        });
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, verdict)| format!("{count} {verdict}"));
        counts.collect::<Vec<_>>().join(", ")
    }
}

fn write(path: &Path, content: &str) -> Result<(), String> {
    files::write_atomically(path, content.as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

impl Finding {
    fn rank(&self) -> (Verdict, Family, &str) {
        (self.ruling.verdict, self.experiment.family, &self.what)
    }

    /// The shell command that replays it.
    pub(crate) fn replay_command(&self) -> String {
        format!(
            "fauxzone run {}",
            shell_words::quote(&self.scenario.to_string_lossy())
        )
    }

    /// A scenario that fails until the command is mended. Every value is quoted as JSON.
    fn replay(&self, lab: &Lab) -> String {
        let (
            sweep,
            Ruling {
                verdict,
                headline,
                marker,
                ..
            },
        ) = (&lab.sweep, &self.ruling);
        let exit = if self.experiment.family.is_survivable() || *verdict == Verdict::WrongResult {
            json!(0)
        } else if marker.is_none() && *verdict == Verdict::Crash {
            json!([0, 1, 2])
        } else {
            json!("any")
        };
        let mut expect = json!({"exit": exit});
        if let Some(marker) = marker {
            expect["lacks"] = marker.trim().into();
        }
        let mut lines = vec![
            "version: 1".into(),
            format!("description: {}", json!(format!("{}.", self.what))),
            format!(
                "incident:\n  notes: {}",
                json!(format!(
                    "Found by a sweep. The verdict was {verdict}: {headline}"
                ))
            ),
            format!(
                "{}seed: {}\nproject: {}\nvia: {}\nsteps:",
                if sweep.kubernetes.is_some() {
                    "kubernetes: true\n"
                } else {
                    ""
                },
                sweep.seed,
                json!(sweep.client.project),
                json!(sweep.client.via)
            ),
        ];
        lines.extend(
            sweep
                .setup
                .iter()
                .map(|script| format!("  - run: {}", json!(script))),
        );
        lines.push(format!("  - fault: {}", self.fault));
        lines.push(format!(
            "  - run: {}\n    timeout: {}\n    expect: {expect}",
            json!(sweep.command),
            Span::from(lab.timeout)
        ));
        if *verdict == Verdict::WrongResult
            && let Some(check) = &sweep.check
        {
            if self.experiment.family.is_lifted_for_check() {
                lines.push("  - clear: all".into());
            }
            lines.push(format!("  - run: {}", json!(check)));
        }
        fauxzone_server::draft::yaml::escape(&lines.join("\n")) + "\n"
    }
}
