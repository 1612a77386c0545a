//! Runs the command again and again, each time on a fresh copy of the state and the folder that the set-up left.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use tempfile::TempDir;

use super::Sweep;
use super::experiment::Experiment;
use super::survey::Survey;
use super::verdict::{RunResult, Trial, Verdict, crash_markers, error_line};
use crate::scenario::process::{Invocation, Process};
use crate::scenario::runner::tail;
use fauxzone_client::files::{copy_folder, scratch_folder};
use fauxzone_client::guard;
use fauxzone_model::world::Settings;
use fauxzone_server::journal::{Entry, Filter};
use fauxzone_server::timing::Span;
use fauxzone_server::{Limits, Options, Server};

/// How long set-up commands and clean runs may take.
const PREPARATION_TIMEOUT: Duration = Duration::from_secs(3600);

/// By default a run has hung after this long plus five times a clean run, which leaves a client time to back off.
const GRACE: Duration = Duration::from_secs(30);

pub(super) struct Harness {
    pub sweep: Sweep,
    pub timeout: Duration,
    /// How often the command has run.
    pub runs: Cell<usize>,
    /// The user's folder as it was before the set-up, and as the set-up left it.
    pub original: TempDir,
    prepared: TempDir,
    snapshot: Vec<u8>,
}

/// How a command ended.
struct Ended {
    /// Its exit status, unless it timed out.
    code: Option<i32>,
    output: String,
}

/// A run of the command with no fault.
struct CleanRun {
    calls: Vec<Entry>,
    duration: Duration,
}

impl Harness {
    /// Runs the set-up, and then the command twice with no fault, to learn what it touches and that it is repeatable.
    pub(super) async fn prepare(
        sweep: Sweep,
        progress: &ProgressBar,
    ) -> Result<(Harness, Survey), String> {
        progress.set_message("copying the folder");
        let original = copy(sweep.folder.clone(), Some(sweep.out.clone())).await?;
        let prepared = copy(original.path().to_owned(), None).await?;
        let mut harness = Harness {
            sweep,
            timeout: PREPARATION_TIMEOUT,
            runs: 0.into(),
            original,
            prepared,
            snapshot: Vec::new(),
        };

        let server = harness.server()?;
        for script in &harness.sweep.setup {
            progress.set_message(format!("setting up: {script}"));
            let ended = harness
                .run(script, &server, harness.prepared.path())
                .await?;
            require_success("the set-up command", script, ended)?;
        }
        let stored = server.backend.resources("**", false)?;
        harness.snapshot =
            serde_json::to_vec(&server.snapshot(None)?).map_err(|error| error.to_string())?;
        drop(server);

        progress.set_message("running the command with no fault");
        harness.timeout = harness.sweep.timeout.unwrap_or(PREPARATION_TIMEOUT);
        let first = harness.clean_run().await?;
        let second = harness.clean_run().await?;
        let usual = GRACE + first.duration.max(second.duration) * 5;
        harness.timeout = harness
            .sweep
            .timeout
            .unwrap_or(Duration::from_secs(usual.as_secs()));
        let made = outline(&first.calls);
        let made_again = outline(&second.calls);
        if made.is_empty() {
            return Err(
                "the command makes no API call, so there is nothing to vary; does it honour HTTPS_PROXY?".into()
            );
        }
        if let Some((method, status)) = made.symmetric_difference(&made_again).next() {
            return Err(format!(
                "the command varies on its own: only one of two clean runs had {method} answered with {status}, \
                 so a difference could not be put down to a fault"
            ));
        }
        let survey = Survey::new(&first.calls, stored.iter().map(|(name, _)| name.as_str()));
        Ok((harness, survey))
    }

    async fn clean_run(&self) -> Result<CleanRun, String> {
        let server = self.server()?;
        let folder = self.folder().await?;
        let started = Instant::now();
        let ended = self.run_command(&server, &folder).await?;
        require_success("with no fault, the command", &self.sweep.command, ended)?;
        let journal = server.journal.read(0, &Filter::default());
        if journal.dropped > 0 {
            return Err(
                "the command makes more calls than a sweep can keep; sweep a smaller part of it"
                    .into(),
            );
        }
        if let Some(check) = &self.sweep.check {
            let ended = self.run(check, &server, folder.path()).await?;
            require_success("with no fault, the check", check, ended)?;
        }
        Ok(CleanRun {
            calls: journal.entries,
            duration: started.elapsed(),
        })
    }

    /// Runs the command under an experiment's fault, and then the check if it survived.
    /// An error means that no experiment can run.
    pub(super) async fn judge(&self, experiment: &Experiment) -> Result<Trial, String> {
        let server = self.server()?;
        if let Err(problem) = server.backend.add_fault(&experiment.fault()) {
            return Ok(Err(format!("the fault does not apply: {problem}")));
        }
        let folder = self.folder().await?;
        let ended = self.run_command(&server, &folder).await?;
        let faults = server.backend.list_faults();
        if faults.iter().all(|fault| fault.fired == 0) {
            return Ok(Err("the fault changed nothing that the command saw".into()));
        }
        let timed_out = format!("timed out after {}", Span::from(self.timeout));
        let result = match ended.code {
            Some(code) => RunResult::of(code, &ended.output),
            None => RunResult::new(Verdict::Hang, &timed_out, &ended.output),
        };
        let check = match &self.sweep.check {
            Some(check) if result.verdict == Verdict::Survived => check,
            _ => return Ok(Ok(result)),
        };
        if experiment.family.is_lifted_for_check() {
            server.backend.clear_faults();
        }
        let checked = self.run(check, &server, folder.path()).await?;
        let headline = match checked.code {
            Some(0) => return Ok(Ok(result)),
            Some(_) => error_line(&checked.output).unwrap_or("the check failed".into()),
            None => format!("the check {timed_out}"),
        };
        Ok(Ok(RunResult::new(
            Verdict::WrongResult,
            &headline,
            &checked.output,
        )))
    }

    /// A fresh emulator in the state that the set-up left.
    fn server(&self) -> Result<Server, String> {
        let limits = Limits {
            journal_bytes: 256 << 20,
            ..Limits::default()
        };
        let mut server = Server::bind(Options {
            limits,
            kubernetes: self.sweep.kubernetes.clone(),
            launcher: Some(self.sweep.launcher.clone()),
            ..Options::private(Settings {
                seed: self.sweep.seed,
                ..Settings::default()
            })
        })?;
        if !self.snapshot.is_empty() {
            server.backend.restore(&self.snapshot, None)?;
        }
        server.serve()?;
        Ok(server)
    }

    async fn folder(&self) -> Result<TempDir, String> {
        copy(self.prepared.path().to_owned(), None).await
    }

    async fn run_command(&self, server: &Server, folder: &TempDir) -> Result<Ended, String> {
        self.runs.set(self.runs.get() + 1);
        self.run(&self.sweep.command, server, folder.path()).await
    }

    async fn run(&self, script: &str, server: &Server, folder: &Path) -> Result<Ended, String> {
        let env = server.environment(&self.sweep.client, &guard::scratch_variables(folder))?;
        let invocation = Invocation {
            script,
            dir: folder,
            env,
            echo: false,
            sought: crash_markers(),
        };
        let mut process = Process::spawn(&self.sweep.launcher, invocation)?;
        let code = tokio::time::timeout(self.timeout, process.wait())
            .await
            .ok();
        let output = process.finish().await;
        Ok(Ended { code, output })
    }
}

async fn copy(folder: PathBuf, except: Option<PathBuf>) -> Result<TempDir, String> {
    let copied = tokio::task::spawn_blocking(move || {
        let copy = scratch_folder()?;
        copy_folder(&folder, copy.path(), except.as_deref().as_slice())?;
        Ok(copy)
    });
    copied.await.map_err(|error| error.to_string())?
}

fn require_success(role: &str, script: &str, ended: Ended) -> Result<(), String> {
    let how = match ended.code {
        Some(0) => return Ok(()),
        Some(code) => format!("fails with exit status {code}"),
        None => "times out".into(),
    };
    Err(
        format!("{role} `{script}` {how}\n{}", tail(&ended.output, 40))
            .trim_end()
            .into(),
    )
}

/// Which methods were called and how they were answered. Order and counts vary in any parallel client.
fn outline(calls: &[Entry]) -> BTreeSet<(&'static str, u16)> {
    calls
        .iter()
        .filter(|call| !call.trace.secret)
        .filter_map(|call| Some((call.trace.method?, call.status)))
        .collect()
}
