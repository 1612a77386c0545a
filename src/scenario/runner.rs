//! Plays a scenario against an emulator of its own, in a scratch copy of its files.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use super::Scenario;
use super::expect::plain;
use super::failure::Failure;
use super::release::Pinned;
use super::step::Stage;
use fauxzone_client::{Launcher, Via, guard};
use fauxzone_faults::FaultStatus;
use fauxzone_kubernetes::Programs;
use fauxzone_server::journal::{Filter, Record};
use fauxzone_server::unserved::Unserved;
use fauxzone_server::{Options, Server, Shared, log};

const CALLS_SHOWN: usize = 10;

pub(crate) struct Runner {
    pub via: Option<Via>,
    pub launcher: Arc<Launcher>,
    pub seed: Option<u64>,
    /// Shows commands' output as it comes.
    pub echo: bool,
    /// Leaves the scratch folder in place.
    pub keep: bool,
    pub unserved: Arc<Unserved>,
    pub kubernetes: Option<Programs>,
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
    /// Why the result says nothing of the release that was asked for.
    #[serde(skip)]
    pub wrong_release: Option<String>,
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

impl Runner {
    pub(crate) async fn run(
        &self,
        scenario: &Scenario,
        pinned: Option<&Pinned>,
        progress: impl FnMut(Progress<'_>),
    ) -> Report {
        let (started, mut report) = (
            Instant::now(),
            Report {
                name: scenario.name.clone(),
                ..Report::default()
            },
        );
        let mut failure = self
            .play(scenario, pinned, &mut report, progress)
            .await
            .err();
        let shown = failure
            .as_ref()
            .map(|failure| plain(&format!("{} {}", failure.message, failure.output)));
        let symptom = scenario
            .incident()
            .and_then(|incident| incident.symptom.as_ref());
        failure.iter_mut().for_each(|failure| {
            failure
                .sought
                .extend(symptom.map(|symptom| symptom.0.clone()))
        });
        let symptom =
            symptom.map(|symptom| shown.is_some_and(|shown| shown.contains(&plain(&symptom.0))));
        Report {
            passed: failure.is_none(),
            symptom,
            failure,
            seconds: started.elapsed().as_secs_f64(),
            ..report
        }
    }

    async fn play(
        &self,
        scenario: &Scenario,
        pinned: Option<&Pinned>,
        report: &mut Report,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<(), Failure> {
        let scenarios = std::slice::from_ref(scenario);
        let mut scratch = fauxzone_client::files::scratch_folder()?;
        scratch.disable_cleanup(self.keep);
        if self.keep {
            report.folder = Some(scratch.path().to_owned());
        }
        scenario.unpack(scratch.path())?;
        let options = Options::private(super::settings(scenarios, self.seed)?);
        let kubernetes = super::programs(scenarios, self.kubernetes.clone())?;
        let unserved = Some(self.unserved.clone());
        let launcher = Some(self.launcher.clone());
        let mut server = Server::bind(Options {
            unserved,
            kubernetes,
            launcher,
            ..options
        })?;
        super::apply(scenarios, &server, false).await?;
        server.serve()?;
        let client = super::client(scenarios, self.via, None, Vec::new());
        client.check()?;
        server.home_project.get_or_init(|| client.project.clone());
        let mut env = guard::scratch_variables(scratch.path());
        if let Some(pinned) = pinned {
            pinned.apply(scratch.path())?;
            env.extend(pinned.env.clone());
        }
        let mut proof = pinned.and_then(Pinned::proof);
        // It is removed unless the run fails. A run does not depend on it.
        let mut log = tempfile::Builder::new()
            .prefix("fauxzone-")
            .suffix(".log")
            .tempfile()
            .ok();

        let symptom = scenario
            .incident()
            .and_then(|incident| incident.symptom.as_ref());
        let mut stage = Stage {
            shared: &server,
            folder: scratch.path(),
            launcher: &self.launcher,
            client,
            env,
            echo: self.echo,
            sought: symptom.iter().map(|symptom| symptom.0.clone()).collect(),
            cleared: Vec::new(),
        };
        let mut failure = None;
        for (number, step) in (1..).zip(&scenario.steps) {
            progress(Progress::Started(&step.name));
            let (started, before) = (Instant::now(), server.journal.last());
            let (output, wrong) = stage.perform(step).await;
            if let Some(proof) = &mut proof {
                proof.observe(scratch.path(), &output);
            }
            let page = server.journal.read(before, &Filter::default());
            let mut calls: Vec<_> = page.entries.iter().map(|entry| entry.summary()).collect();
            log.take_if(|log| {
                write_step(
                    log,
                    &format!("step {number}: {}", step.name),
                    &output,
                    &calls,
                )
                .is_err()
            });
            let done = StepReport {
                name: step.name.clone(),
                passed: wrong.is_empty(),
                seconds: started.elapsed().as_secs_f64(),
            };
            progress(Progress::Finished(&done));
            report.steps.push(done);
            if !wrong.is_empty() {
                let message = format!("step {number} ({}): {}", step.name, wrong.join("\nand "));
                calls.retain(|call| !call.faults.is_empty() || call.status >= 400);
                let (faulted, sought) = (
                    calls.split_off(calls.len().saturating_sub(CALLS_SHOWN)),
                    step.expect.lacks.clone(),
                );
                failure = Some(Failure {
                    step: Some(number),
                    output,
                    faulted,
                    sought,
                    ..message.into()
                });
                break;
            }
        }
        report.wrong_release = proof.and_then(|proof| proof.conclude().err());
        report.faults = stage
            .cleared
            .into_iter()
            .chain(server.backend.list_faults())
            .collect();
        report.faults.sort_by_key(|fault| fault.id);
        match failure.or_else(|| never_fired(&report.faults)) {
            Some(failure) => {
                let log = log.and_then(|log| log.into_temp_path().keep().ok());
                let account =
                    |fault: &FaultStatus| format!("{}: {}", fault.label, fault.account.join(" "));
                let accounts = report.faults.iter().map(account).collect();
                Err(Failure {
                    calls: last_calls(&server),
                    log,
                    accounts,
                    ..failure
                })
            }
            None => Ok(()),
        }
    }
}

fn write_step(
    file: &mut impl Write,
    title: &str,
    output: &str,
    calls: &[Record],
) -> std::io::Result<()> {
    let lines: String = calls
        .iter()
        .map(|call| format!("{}\n", anstream::adapter::strip_str(&log::line(call))))
        .collect();
    write!(
        file,
        "=== {title}\n{}\n\n--- its API calls\n{lines}\n",
        output.trim_end()
    )
}

fn never_fired(faults: &[FaultStatus]) -> Option<Failure> {
    let idle = faults
        .iter()
        .filter(|status| status.fired == 0 && !status.optional);
    let lines: String = idle
        .map(|status| format!("the fault {} never fired: {}\n", status.label, status.fault))
        .collect();
    let advice =
        "Compare its conditions with the calls that were made, or mark it `optional: true`.";
    if lines.is_empty() {
        None
    } else {
        Some(format!("{lines}{advice}").into())
    }
}

pub(super) fn last_calls(shared: &Shared) -> Vec<Record> {
    let page = shared.journal.read(
        shared.journal.last().saturating_sub(CALLS_SHOWN as u64),
        &Filter::default(),
    );
    page.entries.iter().map(|entry| entry.summary()).collect()
}

/// The last `count` lines of `text`.
pub(super) fn tail(text: &str, count: usize) -> &str {
    let text = text.trim_end();
    text.rmatch_indices('\n')
        .nth(count - 1)
        .map_or(text, |(index, _)| &text[index + 1..])
}
