//! Runs the experiments, and narrows each one that breaks the command down to the least that does.

use std::cell::RefCell;
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use indicatif::ProgressBar;

use super::family::{Duty, Family};
use super::fault::{Experiment, Fault, FieldEdit};
use super::finding::Finding;
use super::harness::Harness;
use super::judge::Patience;
use super::plan::{self, Plan};
use super::report::{Report, Stop};
use super::schedule::Schedule;
use super::trial::{self, Trial};
use super::verdict::{RunResult, Verdict};
use super::{Sweep, bisect};

/// The families whose faults send a client into its handling of errors, where a second fault can meet it.
const FIRST_OF_A_PAIR: [Family; 3] = [Family::LostReply, Family::Operation, Family::Expired];

pub(super) struct Campaign<'a> {
    harness: &'a Harness,
    sweep: &'a Sweep,
    schedule: RefCell<Schedule>,
    /// They are tried if there is a budget, with what the single faults leave of it.
    pairs: RefCell<Vec<Experiment>>,
    report: RefCell<Report>,
    progress: ProgressBar,
}

impl<'a> Campaign<'a> {
    pub(super) fn new(harness: &'a Harness, plan: Plan, progress: ProgressBar) -> Campaign<'a> {
        let sweep = &harness.fixture.sweep;
        let faults = plan.experiments.iter().flat_map(Experiment::faults);
        let removals = faults.filter(|fault| fault.family == Family::Fields);
        let report = Report {
            command: sweep.command.clone(),
            seed: sweep.seed,
            not_tried: plan.not_tried,
            fields: removals.map(|fault| fault.fields.len()).sum(),
            ..Report::default()
        };
        progress.set_message("findings: 0");
        progress.reset_elapsed();
        let campaign = Campaign {
            harness,
            sweep,
            schedule: RefCell::new(Schedule::new(sweep.budget.is_some())),
            pairs: RefCell::default(),
            report: RefCell::new(report),
            progress,
        };
        campaign.queue(plan.experiments);
        campaign
    }

    pub(super) async fn run(&self) -> Result<(), Stop> {
        self.run_queued().await?;
        self.queue(self.pairs.take());
        self.run_queued().await
    }

    /// The report, in which whatever is left counts as not tried.
    pub(super) fn finish(self, stopped: Option<Stop>) -> Report {
        let mut report = self.report.into_inner();
        let reason = stopped.as_ref().map(Stop::to_string).unwrap_or_default();
        let left = self.schedule.into_inner().unfinished();
        for experiment in left.chain(self.pairs.into_inner()) {
            report.skip(&experiment, &reason);
        }
        report.stopped = stopped;
        report.runs = self.harness.fixture.runs.get();
        report
    }

    fn queue(&self, experiments: Vec<Experiment>) {
        self.progress.inc_length(experiments.len() as u64);
        for experiment in experiments {
            self.schedule.borrow_mut().add(experiment);
        }
    }

    /// Keeps every job busy until no experiment is left. One that ends may leave several more.
    async fn run_queued(&self) -> Result<(), Stop> {
        let mut running = FuturesUnordered::new();
        let mut wanted = self.sweep.jobs.usual;
        loop {
            while running.len() < wanted
                && let Some((turn, experiment)) = self.next()
            {
                running.push(self.take_turn(turn, experiment));
            }
            wanted = self.sweep.jobs.usual;
            let count = running.len();
            tokio::select! {
                ended = running.next() => match ended {
                    Some(ended) => ended?,
                    None => return Ok(()),
                },
                () = self.sweep.jobs.room_beside(count) => wanted = count + 1,
            }
        }
    }

    fn next(&self) -> Option<(usize, Experiment)> {
        self.schedule.borrow_mut().start_next()
    }

    async fn take_turn(&self, turn: usize, experiment: Experiment) -> Result<(), Stop> {
        let started = Instant::now();
        let rest = self.explore(experiment).await.map_err(Stop::Error)?;
        self.progress.inc_length(rest.len() as u64);
        self.progress.inc(1);
        self.schedule
            .borrow_mut()
            .finish(turn, started.elapsed(), rest);
        let findings = self.report.borrow().findings.len();
        self.progress.set_message(format!("findings: {findings}"));
        if findings > 0 && self.sweep.symptom.is_some() {
            return Err(Stop::Symptom);
        }
        Ok(())
    }

    /// Gives the experiments that remain of this one.
    async fn explore(&self, experiment: Experiment) -> Result<Vec<Experiment>, String> {
        if let Experiment::Each(faults) = &experiment {
            if faults.len() > 1 {
                return self.single_out(faults).await;
            }
            if let Some(edit) = faults[0].edit {
                return self.narrow(edit, &faults[0]).await;
            }
        }
        let trial = self.trial(&experiment, Patience::WhileItGetsOn).await?;
        self.plan_pairs(&experiment, &trial);
        match self.shrink_pair(&experiment, &trial).await? {
            Some((second, alone)) => self.record(&second, alone, true).await?,
            None => self.record(&experiment, trial, false).await?,
        }
        Ok(Vec::new())
    }

    async fn trial(&self, experiment: &Experiment, patience: Patience) -> Result<Trial, String> {
        trial::run(self.harness, experiment, patience).await
    }

    /// Tries faults in one run. If that breaks the command, the fault that fired last is tried alone.
    async fn single_out(&self, faults: &[Fault]) -> Result<Vec<Experiment>, String> {
        let all = Experiment::Each(faults.to_vec());
        let together = self.trial(&all, Patience::WhileItGetsOn).await?;
        if !together.fired.contains(&true) {
            self.record(&all, together, false).await?;
            return Ok(Vec::new());
        }
        let mut rest = Vec::new();
        if together.verdict() == Some(Verdict::Survived) {
            for (fault, fired) in faults.iter().zip(together.fired) {
                if fired {
                    self.report.borrow_mut().add_survivor(fault.clone());
                } else {
                    rest.push(fault.clone());
                }
            }
            return Ok(in_parts(&rest, 1));
        }
        rest = faults.to_vec();
        let suspect = rest.remove(together.last_fired);
        if suspect.edit.is_some() {
            return Ok([in_parts(&[suspect], 1), in_parts(&rest, 1)].concat());
        }
        let suspect = Experiment::of(suspect);
        let alone = self.trial(&suspect, Patience::AllRetries).await?;
        let was_cause = alone.agrees_with(&together);
        self.record(&suspect, alone, was_cause).await?;
        Ok(in_parts(&rest, if was_cause { 1 } else { 2 }))
    }

    /// Finds the first fields of a group whose edit breaks the command, and gives the group's untried rest.
    async fn narrow(&self, edit: FieldEdit, group: &Fault) -> Result<Vec<Experiment>, String> {
        let fault_on = |fields: &[String]| Fault::on_fields(edit, &group.subject, fields);
        let mut runs: Vec<(Vec<String>, Trial)> = Vec::new();
        let breaks = async |fields: Vec<String>| {
            let experiment = Experiment::of(fault_on(&fields));
            let trial = self.trial(&experiment, Patience::AllRetries).await?;
            let broke = trial
                .result
                .as_ref()
                .is_ok_and(|result| self.is_worth_narrowing(result));
            runs.push((fields, trial));
            Ok::<_, String>(broke)
        };
        let Some((culprits, tried)) = bisect::first_culprits(&group.fields, breaks).await? else {
            let whole = Experiment::of(group.clone());
            self.record(&whole, runs.swap_remove(0).1, false).await?;
            return Ok(Vec::new());
        };
        let alone = runs
            .iter()
            .rposition(|(fields, _)| *fields == culprits)
            .expect("bisection runs what it blames");
        let (_, trial) = runs.remove(alone);
        // A larger group that broke in just the same way was the second run.
        let confirmed = runs.iter().any(|(fields, earlier)| {
            culprits.iter().all(|field| fields.contains(field)) && earlier.agrees_with(&trial)
        });
        self.record(&Experiment::of(fault_on(&culprits)), trial, confirmed)
            .await?;
        let (accounted, untried) = group.fields.split_at(tried);
        let mut harmless = accounted.to_vec();
        harmless.retain(|field| !culprits.contains(field));
        // In a search for a symptom they may have done other harm.
        if !harmless.is_empty() && self.sweep.symptom.is_none() {
            self.report.borrow_mut().add_survivor(fault_on(&harmless));
        }
        if untried.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![Experiment::of(fault_on(untried))])
    }

    /// Any failure may hide what the group's other fields do. In a search for a symptom, only a crash is taken to.
    fn is_worth_narrowing(&self, result: &RunResult) -> bool {
        match self.sweep.symptom {
            Some(_) => result.shows_symptom || result.verdict == Verdict::Crash,
            None => result.verdict != Verdict::Survived,
        }
    }

    fn plan_pairs(&self, experiment: &Experiment, trial: &Trial) {
        if let [first] = experiment.faults()
            && self.sweep.budget.is_some()
            && FIRST_OF_A_PAIR.contains(&first.family)
            // The second fault can wait only for a method's first call.
            && first.rule["when"].get("skip").is_none()
            && trial.result.is_ok()
            && !trial.breaks(first.duty)
        {
            self.pairs
                .borrow_mut()
                .extend(plan::pairs(first, &trial.afterwards));
        }
    }

    /// The second fault of a pair that broke the command, if that does the same alone. The first is known not to.
    async fn shrink_pair(
        &self,
        experiment: &Experiment,
        trial: &Trial,
    ) -> Result<Option<(Experiment, Trial)>, String> {
        let Experiment::Pair(pair) = experiment else {
            return Ok(None);
        };
        if !trial.breaks(Duty::Recover) {
            return Ok(None);
        }
        let [first, second] = &**pair;
        let second = Experiment::of(Fault {
            what: format!("{}, after {}", second.what, first.subject),
            ..second.clone()
        });
        let alone = self.trial(&second, Patience::AllRetries).await?;
        Ok(if alone.agrees_with(trial) {
            Some((second, alone))
        } else {
            None
        })
    }

    /// Records an experiment. A finding counts only if a second run agrees, or a finding of the same cause stands for it.
    async fn record(
        &self,
        experiment: &Experiment,
        trial: Trial,
        confirmed: bool,
    ) -> Result<(), String> {
        let is_finding = trial.breaks(experiment.duty());
        let result = match trial.result {
            Ok(result) => result,
            Err(reason) => {
                self.report.borrow_mut().skip(experiment, &reason);
                return Ok(());
            }
        };
        if !is_finding {
            self.report.borrow_mut().add_tried(experiment, &result);
            return Ok(());
        }
        let verdict = result.verdict;
        if self.sweep.symptom.is_some() && !result.shows_symptom {
            let reason = "it breaks the command without the symptom";
            self.report.borrow_mut().skip(experiment, reason);
            return Ok(());
        }
        let finding = Finding::new(experiment, result);
        let needs_second_run = !confirmed && !self.report.borrow().has_better(&finding);
        if needs_second_run {
            let second = self.trial(experiment, Patience::AllRetries).await?;
            // The stack may differ: which of its resources a parallel client trips over first is chance.
            if second.verdict() != Some(verdict) {
                let reason = format!("a second run did not repeat the first ({verdict})");
                self.report.borrow_mut().skip(experiment, &reason);
                return Ok(());
            }
        }
        let mut report = self.report.borrow_mut();
        report.add_tried(experiment, &finding.result);
        report.add_finding(finding);
        Ok(())
    }
}

/// Faults as at most this many experiments.
fn in_parts(faults: &[Fault], parts: usize) -> Vec<Experiment> {
    let size = faults.len().div_ceil(parts).max(1);
    let chunks = faults.chunks(size);
    chunks
        .map(|chunk| Experiment::Each(chunk.to_vec()))
        .collect()
}
