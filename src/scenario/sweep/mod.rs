//! Looks for the faults that break a command: learns what it touches, tries each variation, and confirms what it finds.
//!
//! The [`Harness`] runs the command twice with no fault, and `survey` turns the calls that it made into a list of
//! [`Experiment`]s. Workers take those in the order of the [`Schedule`]. The harness runs each on a fresh copy of the state,
//! `verdict` judges the output, and the [`Report`] collects the findings.

mod bisect;
mod experiment;
mod harness;
mod html;
mod report;
mod schedule;
mod survey;
mod verdict;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use indicatif::ProgressBar;

use experiment::Experiment;
use fauxzone_client::{Client, Launcher};
use fauxzone_kubernetes::Programs;
use harness::Harness;
use schedule::Schedule;
use verdict::{RunResult, Trial};

pub(crate) use experiment::Family;
pub(crate) use report::{Finding, Report, Stop};
pub(crate) use verdict::Verdict;

/// What to sweep, and how.
pub(crate) struct Sweep {
    /// The user's working folder, which is only ever read.
    pub folder: PathBuf,
    /// Where the report and the scenarios go.
    pub out: PathBuf,
    pub setup: Vec<String>,
    pub command: String,
    pub check: Option<String>,
    pub families: Vec<Family>,
    pub client: Client,
    pub launcher: Arc<Launcher>,
    pub kubernetes: Option<Programs>,
    pub seed: u64,
    pub jobs: usize,
    pub budget: Option<Duration>,
    /// When a run counts as a hang. By default it follows from the clean runs.
    pub timeout: Option<Duration>,
}

/// The experiments in hand, and what has come of them.
struct Campaign {
    harness: Harness,
    /// What is left of each experiment: nothing once it is done, and fewer fields as they are cleared.
    pending: Vec<RefCell<Option<Experiment>>>,
    schedule: RefCell<Schedule>,
    report: RefCell<Report>,
    progress: ProgressBar,
}

impl Sweep {
    /// When `stop` completes during the experiments, the report has what was found until then. Before them there is
    /// nothing to report.
    pub(crate) async fn run(
        self,
        progress: ProgressBar,
        stop: impl Future<Output = ()>,
    ) -> Result<Option<Report>, String> {
        let started = Instant::now();
        let mut stop = std::pin::pin!(stop);
        let (harness, survey) = tokio::select! {
            () = &mut stop => return Ok(None),
            prepared = Harness::prepare(self, &progress) => prepared?,
        };
        let jobs = harness.sweep.jobs;
        let budget = harness.sweep.budget.unwrap_or(Duration::MAX);
        let mut report = Report::new(&harness.sweep);
        let experiments = survey.experiments(&harness.sweep.families, &mut report.not_tried);
        report.fields = experiments
            .iter()
            .map(|experiment| experiment.fields.len())
            .sum();
        progress.set_length(experiments.len() as u64);
        progress.set_message("findings: 0");
        progress.reset_elapsed();
        let families = experiments.iter().map(|experiment| experiment.family);
        let schedule = RefCell::new(Schedule::new(families, harness.sweep.budget.is_some()));
        let pending = experiments
            .into_iter()
            .map(|experiment| RefCell::new(Some(experiment)))
            .collect();
        let campaign = Campaign {
            harness,
            pending,
            schedule,
            report: RefCell::new(report),
            progress,
        };

        let workers = try_join_all((0..jobs.min(campaign.pending.len())).map(|_| campaign.work()));
        let stopped = tokio::select! {
            () = stop => Some(Stop::Interrupted),
            () = tokio::time::sleep(budget) => Some(Stop::Budget),
            finished = workers => finished.err().map(Stop::Error),
        };

        let mut report = campaign.report.take();
        let reason = stopped.as_ref().map(Stop::to_string).unwrap_or_default();
        for experiment in campaign.pending.iter().filter_map(RefCell::take) {
            report.skip(&experiment, &reason);
        }
        report.stopped = stopped;
        report.runs = campaign.harness.runs.get();
        report.seconds = started.elapsed().as_secs_f64();
        report.save(&campaign.harness)?;
        Ok(Some(report))
    }
}

impl Campaign {
    /// The next experiment to run, with its position in `pending`.
    fn next(&self) -> Option<(usize, Experiment)> {
        let at = self.schedule.borrow_mut().next()?;
        let experiment = self.pending[at].borrow().clone()?;
        Some((at, experiment))
    }

    /// One worker, which runs experiments until none is left.
    async fn work(&self) -> Result<(), String> {
        while let Some((at, experiment)) = self.next() {
            let family = experiment.family;
            let started = Instant::now();
            let rest = if experiment.fields.is_empty() {
                let trial = self.harness.judge(&experiment).await?;
                self.record(experiment, trial, false).await?;
                None
            } else {
                self.narrow(experiment).await?
            };
            let unfinished = if rest.is_some() { Some(at) } else { None };
            self.schedule
                .borrow_mut()
                .finish(family, started.elapsed(), unfinished);
            if rest.is_none() {
                self.progress.inc(1);
            }
            self.pending[at].replace(rest);
        }
        Ok(())
    }

    /// Finds the first fields of a group whose absence breaks the command, and gives the group's untried rest.
    async fn narrow(&self, group: Experiment) -> Result<Option<Experiment>, String> {
        let mut runs: Vec<(Vec<String>, Trial)> = Vec::new();
        let breaks = async |fields: Vec<String>| {
            let trial = self.harness.judge(&group.with_fields(&fields)).await?;
            let broke = trial
                .as_ref()
                .is_ok_and(|trial| trial.verdict != Verdict::Survived);
            runs.push((fields, trial));
            Ok::<_, String>(broke)
        };
        let Some((culprits, tried)) = bisect::first_culprits(&group.fields, breaks).await? else {
            self.record(group, runs.swap_remove(0).1, false).await?;
            return Ok(None);
        };
        let alone = runs
            .iter()
            .rposition(|(fields, _)| *fields == culprits)
            .expect("bisection runs what it blames");
        let (_, trial) = runs.remove(alone);
        // A larger group that broke in just the same way was the second run.
        let confirmed = runs.iter().any(|(fields, earlier)| {
            culprits.iter().all(|field| fields.contains(field)) && verdict::agree(earlier, &trial)
        });
        self.record(group.with_fields(&culprits), trial, confirmed)
            .await?;
        let harmless: Vec<String> = group.fields[..tried]
            .iter()
            .filter(|field| !culprits.contains(field))
            .cloned()
            .collect();
        if !harmless.is_empty() {
            self.report
                .borrow_mut()
                .add(group.with_fields(&harmless), RunResult::survived());
        }
        let untried = &group.fields[tried..];
        Ok(if untried.is_empty() {
            None
        } else {
            Some(group.with_fields(untried))
        })
    }

    /// Records an experiment. A finding counts only if a second run agrees.
    async fn record(
        &self,
        experiment: Experiment,
        trial: Trial,
        confirmed: bool,
    ) -> Result<(), String> {
        let repeats = match &trial {
            Ok(first) if !confirmed && experiment.family.is_finding(first.verdict) => {
                // The stack may differ: which of its resources a parallel client trips over first is chance.
                self.harness
                    .judge(&experiment)
                    .await?
                    .is_ok_and(|second| second.verdict == first.verdict)
            }
            _ => true,
        };
        let mut report = self.report.borrow_mut();
        match trial {
            Ok(result) if repeats => report.add(experiment, result),
            Ok(result) => report.skip(
                &experiment,
                &format!("a second run did not repeat the first ({})", result.verdict),
            ),
            Err(reason) => report.skip(&experiment, &reason),
        }
        self.progress
            .set_message(format!("findings: {}", report.findings.len()));
        Ok(())
    }
}
