//! Plays a scenario against an emulator of its own, in a scratch copy of its files.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use super::Scenario;
use super::expect::plain;
use super::step::Stage;
use crate::faults::FaultStatus;
use crate::server::access::Via;
use crate::server::journal::{Filter, Record};
use crate::server::unserved::Unserved;
use crate::server::{Options, Server, Shared, log};

const CALLS_SHOWN: usize = 10;
const LINES_SHOWN: usize = 400;

pub(crate) struct Runner {
    pub via: Option<Via>,
    pub direct: Vec<String>,
    pub seed: Option<u64>,
    /// Shows commands' output as it comes.
    pub echo: bool,
    /// Leaves the scratch folder in place.
    pub keep: bool,
    pub unserved: Arc<Unserved>,
}

pub(crate) enum Progress<'a> {
    Started(&'a str),
    Finished(&'a StepReport),
}

#[derive(Default, Serialize)]
pub(crate) struct Report {
    pub name: String,
    pub passed: bool,
    /// Whether the failure shows the incident's symptom, if it has one.
    pub symptom: Option<bool>,
    pub failure: Option<Failure>,
    /// The steps that ran.
    pub steps: Vec<StepReport>,
    pub faults: Vec<FaultStatus>,
    pub seconds: f64,
    /// The scratch folder, if it was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct StepReport {
    pub name: String,
    pub passed: bool,
    pub seconds: f64,
}

#[derive(Default, Serialize)]
pub(crate) struct Failure {
    /// Counts from 1. A failure of the set-up, or a fault that never fired, has none.
    pub step: Option<usize>,
    pub message: String,
    pub output: String,
    /// The last API calls.
    pub calls: Vec<Record>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure { message, ..Failure::default() }
    }
}

impl Runner {
    pub(crate) async fn run(&self, scenario: &Scenario, progress: impl FnMut(Progress<'_>)) -> Report {
        let (started, mut report) = (Instant::now(), Report { name: scenario.name.clone(), ..Report::default() });
        let failure = self.play(scenario, &mut report, progress).await.err();
        let shown = failure.as_ref().map(|failure| plain(&format!("{} {}", failure.message, failure.output)));
        let symptom = scenario.incident().and_then(|incident| incident.symptom.as_ref());
        let symptom = symptom.map(|symptom| shown.is_some_and(|shown| shown.contains(&plain(&symptom.0))));
        Report { passed: failure.is_none(), symptom, failure, seconds: started.elapsed().as_secs_f64(), ..report }
    }

    async fn play(
        &self,
        scenario: &Scenario,
        report: &mut Report,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<(), Failure> {
        let scenarios = std::slice::from_ref(scenario);
        let mut scratch = crate::files::scratch_folder()?;
        scratch.disable_cleanup(self.keep);
        if self.keep {
            report.folder = Some(scratch.path().to_owned());
        }
        scenario.unpack(scratch.path())?;
        let options = Options::private(super::settings(scenarios, self.seed)?);
        let mut server = Server::bind(Options { unserved: Some(self.unserved.clone()), ..options })?;
        super::apply(scenarios, &server, false).await?;
        server.serve()?;
        let env = server.environment(&super::client(scenarios, self.via, None, self.direct.clone()))?;

        let mut stage = Stage { shared: &server, folder: scratch.path(), env, echo: self.echo, cleared: Vec::new() };
        let mut failure = None;
        for (number, step) in (1..).zip(&scenario.steps) {
            progress(Progress::Started(&step.name));
            let started = Instant::now();
            let (output, wrong) = stage.perform(step).await;
            let done = StepReport {
                name: step.name.clone(),
                passed: wrong.is_empty(),
                seconds: started.elapsed().as_secs_f64(),
            };
            progress(Progress::Finished(&done));
            report.steps.push(done);
            if !wrong.is_empty() {
                let message = format!("step {number} ({}): {}", step.name, wrong.join("\nand "));
                failure = Some(Failure { step: Some(number), message, output, calls: Vec::new() });
                break;
            }
        }
        report.faults = stage.cleared.into_iter().chain(server.backend.list_faults()).collect();
        report.faults.sort_by_key(|fault| fault.id);
        match failure.or_else(|| never_fired(&report.faults)) {
            Some(failure) => Err(Failure { calls: last_calls(&server), ..failure }),
            None => Ok(()),
        }
    }
}

fn never_fired(faults: &[FaultStatus]) -> Option<Failure> {
    let idle = faults.iter().filter(|status| status.fired == 0 && !status.optional);
    let lines: String =
        idle.map(|status| format!("the fault {} never fired: {}\n", status.label, status.fault)).collect();
    let advice = "Compare its conditions with the calls that were made, or mark it `optional: true`.";
    if lines.is_empty() { None } else { Some(format!("{lines}{advice}").into()) }
}

pub(super) fn last_calls(shared: &Shared) -> Vec<Record> {
    let page = shared.journal.read(shared.journal.last().saturating_sub(CALLS_SHOWN as u64), &Filter::default());
    page.entries.iter().map(|entry| entry.summary()).collect()
}

/// The last `count` lines of `text`.
pub(super) fn tail(text: &str, count: usize) -> &str {
    let text = text.trim_end();
    text.rmatch_indices('\n').nth(count - 1).map_or(text, |(index, _)| &text[index + 1..])
}

/// In colour, like [`log::line`].
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.message)?;
        let shown = tail(&self.output, LINES_SHOWN);
        if !shown.is_empty() {
            writeln!(
                f,
                "\n{}:",
                if shown.len() < self.output.trim_end().len() { "End of the output" } else { "Output" }
            )?;
            for line in shown.lines() {
                writeln!(f, "  {line}")?;
            }
        }
        if !self.calls.is_empty() {
            writeln!(f, "\nLast API calls:")?;
        }
        for call in &self.calls {
            writeln!(f, "  {}", log::line(call))?;
        }
        Ok(())
    }
}
