//! Looks for the faults that break a command: learns what it touches, tries each variation, and confirms what it finds.

mod bisect;
mod experiment;
mod html;
mod lab;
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
use lab::Lab;
use schedule::Schedule;
use verdict::{Judgement, Ruling};

pub(crate) use experiment::Family;
pub(crate) use report::{Report, Stop};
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
    lab: Lab,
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
        let (started, mut stop) = (Instant::now(), std::pin::pin!(stop));
        let (lab, survey) = tokio::select! {
            () = &mut stop => return Ok(None),
            prepared = Lab::prepare(self, &progress) => prepared?,
        };
        let (jobs, budget) = (lab.sweep.jobs, lab.sweep.budget.unwrap_or(Duration::MAX));
        let mut report = Report::new(&lab.sweep);
        let experiments = survey.experiments(&lab.sweep.families, &mut report.not_tried);
        report.fields = experiments
            .iter()
            .map(|experiment| experiment.fields.len())
            .sum();
        progress.set_length(experiments.len() as u64);
        progress.set_message("findings: 0");
        progress.reset_elapsed();
        let schedule = Schedule::new(
            experiments.iter().map(|it| it.family),
            lab.sweep.budget.is_some(),
        )
        .into();
        let pending = experiments
            .into_iter()
            .map(|experiment| Some(experiment).into())
            .collect();
        let campaign = Campaign {
            lab,
            pending,
            schedule,
            report: report.into(),
            progress,
        };

        let workers = try_join_all((0..jobs.min(campaign.pending.len())).map(|_| campaign.work()));
        let stopped = tokio::select! {
            () = stop => Some(Stop::Interrupted),
            () = tokio::time::sleep(budget) => Some(Stop::Budget),
            finished = workers => finished.err().map(Stop::Error),
        };

        let mut report = campaign.report.take();
        for experiment in campaign.pending.iter().filter_map(RefCell::take) {
            report.skip(
                &experiment,
                &stopped.as_ref().map(Stop::to_string).unwrap_or_default(),
            );
        }
        report.stopped = stopped;
        (report.runs, report.seconds) = (campaign.lab.runs.get(), started.elapsed().as_secs_f64());
        report.save(&campaign.lab)?;
        Ok(Some(report))
    }
}

impl Campaign {
    async fn work(&self) -> Result<(), String> {
        let next = || {
            self.schedule
                .borrow_mut()
                .next()
                .and_then(|at| Some((at, self.pending[at].borrow().clone()?)))
        };
        while let Some((at, experiment)) = next() {
            let (family, started) = (experiment.family, Instant::now());
            let rest = if experiment.fields.is_empty() {
                let judgement = self.lab.judge(&experiment).await?;
                self.settle(experiment, judgement, false).await?;
                None
            } else {
                self.narrow(experiment).await?
            };
            self.schedule
                .borrow_mut()
                .finish(family, started.elapsed(), rest.as_ref().map(|_| at));
            self.progress.inc(rest.is_none().into());
            self.pending[at].replace(rest);
        }
        Ok(())
    }

    /// Finds the first fields of a group whose absence the command minds, and gives the group's untried rest.
    async fn narrow(&self, group: Experiment) -> Result<Option<Experiment>, String> {
        let mut runs: Vec<(Vec<String>, Judgement)> = Vec::new();
        let breaks = async |fields: Vec<String>| {
            let judgement = self.lab.judge(&group.with_fields(&fields)).await?;
            let broke = judgement
                .as_ref()
                .is_ok_and(|judgement| judgement.verdict != Verdict::Survived);
            runs.push((fields, judgement));
            Ok::<_, String>(broke)
        };
        let Some((culprits, tried)) = bisect::first_culprits(&group.fields, breaks).await? else {
            self.settle(group, runs.swap_remove(0).1, false).await?;
            return Ok(None);
        };
        let alone = runs
            .iter()
            .rposition(|(fields, _)| *fields == culprits)
            .expect("bisection runs what it blames");
        let (_, judgement) = runs.remove(alone);
        // A larger group that broke in just the same way was the second run.
        let confirmed = runs.iter().any(|(fields, earlier)| {
            culprits.iter().all(|field| fields.contains(field))
                && verdict::agree(earlier, &judgement)
        });
        self.settle(group.with_fields(&culprits), judgement, confirmed)
            .await?;
        let harmless: Vec<String> = group.fields[..tried]
            .iter()
            .filter(|field| !culprits.contains(field))
            .cloned()
            .collect();
        if !harmless.is_empty() {
            self.report
                .borrow_mut()
                .add(group.with_fields(&harmless), Ruling::survived());
        }
        let untried = &group.fields[tried..];
        Ok(if untried.is_empty() {
            None
        } else {
            Some(group.with_fields(untried))
        })
    }

    /// Records an experiment. A finding counts only if a second run agrees.
    async fn settle(
        &self,
        experiment: Experiment,
        judgement: Judgement,
        confirmed: bool,
    ) -> Result<(), String> {
        let repeats = match &judgement {
            Ok(first) if !confirmed && experiment.family.minds(first.verdict) => {
                // The stack may differ: which of its resources a parallel client trips over first is chance.
                self.lab
                    .judge(&experiment)
                    .await?
                    .is_ok_and(|second| second.verdict == first.verdict)
            }
            _ => true,
        };
        let mut report = self.report.borrow_mut();
        match judgement {
            Ok(ruling) if repeats => report.add(experiment, ruling),
            Ok(ruling) => report.skip(
                &experiment,
                &format!("a second run did not repeat the first ({})", ruling.verdict),
            ),
            Err(reason) => report.skip(&experiment, &reason),
        }
        self.progress
            .set_message(format!("findings: {}", report.findings.len()));
        Ok(())
    }
}
