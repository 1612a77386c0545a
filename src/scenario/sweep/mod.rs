//! Looks for the faults that break a command: learns what it touches, tries each variation, and confirms what it finds.
//!
//! The [`Harness`] runs the command twice with no fault. `survey` learns from the calls that it made, and `plan` turns
//! that into experiments, each of one `fault` or several. The [`Campaign`] takes those in the order of the `schedule`, and
//! narrows down each that breaks the command. One `trial` runs the command on a fresh copy of the state, and the `judge`
//! lets it recover and gives a `verdict`. The [`Report`] collects the findings, and `replay` writes a scenario for each.
//!
//! `fields` and `bisect` need no sweep. Together they find the absent fields that break any command.

mod accepted;
pub(crate) mod bisect;
mod campaign;
mod family;
mod fault;
pub(crate) mod fields;
mod finding;
mod harness;
mod html;
mod jobs;
mod judge;
mod plan;
mod replay;
mod report;
mod schedule;
mod survey;
mod trial;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use campaign::Campaign;
use fauxzone_client::{Client, Launcher};
use fauxzone_kubernetes::Programs;
use harness::Harness;
use plan::Plan;

pub(crate) use accepted::Accepted;
pub(crate) use family::Family;
pub(crate) use finding::Finding;
pub(crate) use jobs::Jobs;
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
    /// How often a command that has failed is run again.
    pub retries: u8,
    pub families: Vec<Family>,
    pub accepted: Accepted,
    /// Only a finding in which the command prints this is wanted.
    pub symptom: Option<String>,
    pub client: Client,
    pub launcher: Arc<Launcher>,
    pub kubernetes: Option<Programs>,
    pub seed: u64,
    pub jobs: Jobs,
    pub budget: Option<Duration>,
    /// When a run counts as a hang. By default it follows from the clean runs.
    pub timeout: Option<Duration>,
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
        let sweep = &harness.fixture.sweep;
        let plan = Plan::new(&survey, &harness);
        let campaign = Campaign::new(&harness, plan, progress);
        let stopped = tokio::select! {
            () = stop => Some(Stop::Interrupted),
            () = tokio::time::sleep(sweep.budget.unwrap_or(Duration::MAX)) => Some(Stop::Budget),
            finished = campaign.run() => finished.err(),
        };
        let mut report = campaign.finish(stopped);
        report.seconds = started.elapsed().as_secs_f64();
        report.save(&harness)?;
        Ok(Some(report))
    }
}
