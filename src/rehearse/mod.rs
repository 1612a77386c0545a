//! `rehearse`: what a change to a Terraform folder will do when it is applied.
//!
//! [`Rehearsal::run`] fills a private `checkout` with the base, takes out of it what would reach something real
//! (`leave_out`), and applies it to an emulator (`base`). It then does the same for the working tree, while the `conductor` moves
//! the clock at Google's pace and keeps a `timeline`. `failures`, `outages` and `losses` turn what happened into the
//! findings of a [`Report`], which `render` writes.

mod accepted;
mod assume;
mod base;
mod calls;
mod checkout;
mod conductor;
mod configuration;
mod failures;
mod idle;
mod leave_out;
mod losses;
mod missing;
mod outages;
mod races;
pub(crate) mod render;
mod report;
mod stage;
mod start;
mod stuck;
mod terraform;
mod timeline;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use crate::scenario::Scenario;
pub(crate) use accepted::Accepted;
use calls::Calls;
use conductor::Conductor;
use fauxzone_client::{Client, Launcher};
use fauxzone_kubernetes::Programs;
use fauxzone_server::permissions;
use losses::Inventory;
use report::{Finding, Kind};
pub(crate) use report::{Report, Verdict};
use stage::{Plan, Stage};
pub(crate) use start::{Start, Workloads};
use terraform::Change;

pub(crate) struct Rehearsal {
    /// The root module, in the working tree.
    pub folder: PathBuf,
    pub start: Start,
    pub scenarios: Vec<Scenario>,
    pub workloads: Vec<Workloads>,
    /// Presets that are in force while the change is applied.
    pub faults: Vec<Value>,
    /// `terraform`, `tofu` or a path.
    pub program: String,
    /// Each `NAME=VALUE`.
    pub variables: Vec<String>,
    pub variable_files: Vec<PathBuf>,
    pub runs_provisioners: bool,
    pub is_strict: bool,
    pub accepted: Accepted,
    pub client: Client,
    pub launcher: Arc<Launcher>,
    /// An error says how to install them.
    pub kubernetes: Result<Programs, String>,
    /// For each of Terraform's commands.
    pub timeout: Duration,
    pub warn: fn(&str),
    pub progress: fn(&str),
}

impl Rehearsal {
    /// Whatever keeps it from judging is in the report too.
    pub(crate) async fn run(mut self) -> Report {
        let mut report = Report::default();
        if let Err(cause) = self.rehearse(&mut report).await {
            report.obstacles.push(cause);
        }
        report.conclude(&self.accepted);
        report
    }

    async fn rehearse(&mut self, report: &mut Report) -> Result<(), String> {
        let state = start::import_state(self, report).await?;
        let mut stage = Stage::new(self).await?;
        let outcome = async {
            start::prepare(self, &mut stage, state, report).await?;
            self.apply_change(&mut stage, report).await
        };
        let outcome = outcome.await;
        report.unchecked.extend(stage.unchecked());
        outcome
    }

    async fn apply_change(&self, stage: &mut Stage, report: &mut Report) -> Result<(), String> {
        (self.progress)("Planning the change");
        stage.checkout.fill_with_working_tree()?;
        let unanswered_before = stage.take_unanswered();
        stage.initialize(self, false).await?;
        for (address, block) in stage.take_unanswered() {
            if unanswered_before.get(&address) != Some(&block) {
                let obstacle =
                    format!("the change adds or edits {address}, which gets no answer here");
                report.obstacles.push(obstacle);
            }
        }
        let known = needed_permissions(stage)?;
        let changes = match self.plan_change(stage).await? {
            Ok(changes) => changes,
            Err(run) => return failures::judge_plan(&run, stage, report),
        };
        report.changes = changes.iter().map(Change::describe).collect();
        if changes.is_empty() {
            return Ok(());
        }

        (self.progress)("Applying the change at Google's pace");
        let server = stage.server.shared().clone();
        let before = Inventory::of(&server);
        let mut conductor = Conductor::begin(&server).await;
        for fault in &self.faults {
            let added = server.backend.add_fault(fault);
            added.map_err(|problem| format!("--fault: {problem}"))?;
        }
        let first_call = server.journal.last();
        let run = stage.apply_plan(self, conductor.conduct()).await?;
        report.seconds = conductor.seconds();
        conductor.play_out().await;
        let calls = Calls::read(&server, first_call, conductor.start(), &changes)?;
        report.timeline = conductor.end();

        let after = Inventory::of(&server);
        failures::judge(&run, &changes, &calls, &before, stage, report);
        races::judge(&run, &calls, report);
        outages::judge(&changes, &calls, &server.census(), report);
        losses::judge(&before, &after, &changes, &calls, report);
        report.calls = calls.writes().cloned().collect();
        report.permissions = Vec::from_iter(needed_permissions(stage)?.difference(&known).cloned());
        self.lift_faults(stage, report);
        if run.has_succeeded() {
            (self.progress)("Planning once more");
            let failure = "the configuration cannot be planned once it is applied";
            let left = stage.plan(self, &[]).await?;
            let left = left.map_err(|run| failures::explain(failure, &run, &stage.server))?;
            let left = left.iter().filter(|change| !stage.stuck.has(change));
            report.findings.extend(left.map(drift));
        }
        Ok(())
    }

    /// Plans all but what is stuck in the base.
    async fn plan_change(&self, stage: &Stage) -> Result<Plan, String> {
        let planned = match stage.plan(self, &[]).await? {
            Ok(planned) if !stage.stuck.changes.is_empty() => planned,
            whole => return Ok(whole),
        };
        let targets = stage.stuck.targets(&planned)?;
        if targets.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        let limited = stage.plan(self, &targets).await?;
        if let Ok(planned) = &limited {
            stage.stuck.check_limited(planned)?;
        }
        Ok(limited)
    }

    fn lift_faults(&self, stage: &Stage, report: &mut Report) {
        let backend = &stage.server.backend;
        for status in backend
            .list_faults()
            .iter()
            .filter(|status| self.faults.contains(&status.fault))
        {
            if status.fired == 0 {
                report
                    .unchecked
                    .push(format!("The change never met the fault {}.", status.label));
            }
            backend.remove_fault(status.id);
        }
    }
}

fn needed_permissions(stage: &Stage) -> Result<BTreeSet<String>, String> {
    let report = permissions::Report::of([&stage.server.permissions.rows()])?;
    let own = report
        .grants
        .into_iter()
        .filter(|grant| !grant.is_service_agent);
    Ok(own
        .flat_map(|grant| grant.permissions.into_keys())
        .collect())
}

fn drift(change: &Change) -> Finding {
    Finding {
        address: Some(change.address.clone()),
        cause: Some(format!("in the next plan, {}", change.describe())),
        ..Finding::new(
            Kind::Drift,
            &change.address,
            format!("{} does not settle", change.address),
        )
    }
}
