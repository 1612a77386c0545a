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
use super::verdict::{Judgement, Ruling, Verdict, complaint, crash_markers};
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

pub(super) struct Lab {
    pub sweep: Sweep,
    pub timeout: Duration,
    /// How often the command has run.
    pub runs: Cell<usize>,
    /// The user's folder as it was before the set-up, and as the set-up left it.
    pub original: TempDir,
    prepared: TempDir,
    snapshot: Vec<u8>,
}

/// A command's exit status, unless it timed out, and its output.
type Ended = (Option<i32>, String);

impl Lab {
    pub(super) async fn prepare(
        sweep: Sweep,
        progress: &ProgressBar,
    ) -> Result<(Lab, Survey), String> {
        progress.set_message("copying the folder");
        let original = copy(sweep.folder.clone(), Some(sweep.out.clone())).await?;
        let prepared = copy(original.path().to_owned(), None).await?;
        let mut lab = Lab {
            sweep,
            timeout: PREPARATION_TIMEOUT,
            runs: 0.into(),
            original,
            prepared,
            snapshot: Vec::new(),
        };

        let server = lab.server()?;
        for script in &lab.sweep.setup {
            progress.set_message(format!("setting up: {script}"));
            require_success(
                "the set-up command",
                script,
                lab.run(script, &server, lab.prepared.path()).await?,
            )?;
        }
        let stored = server.backend.resources("**", false)?;
        lab.snapshot =
            serde_json::to_vec(&server.snapshot(None)?).map_err(|error| error.to_string())?;
        drop(server);

        progress.set_message("running the command with no fault");
        lab.timeout = lab.sweep.timeout.unwrap_or(PREPARATION_TIMEOUT);
        let ((calls, first), (again, second)) = (lab.clean_run().await?, lab.clean_run().await?);
        lab.timeout = lab.sweep.timeout.unwrap_or(Duration::from_secs(
            (GRACE + first.max(second) * 5).as_secs(),
        ));
        let (made, made_again) = (outline(&calls), outline(&again));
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
        Ok((
            lab,
            Survey::new(&calls, stored.iter().map(|(name, _)| name.as_str())),
        ))
    }

    async fn clean_run(&self) -> Result<(Vec<Entry>, Duration), String> {
        let (server, folder) = (self.server()?, self.folder().await?);
        let started = Instant::now();
        require_success(
            "with no fault, the command",
            &self.sweep.command,
            self.run_command(&server, &folder).await?,
        )?;
        let journal = server.journal.read(0, &Filter::default());
        if journal.dropped > 0 {
            return Err(
                "the command makes more calls than a sweep can keep; sweep a smaller part of it"
                    .into(),
            );
        }
        if let Some(check) = &self.sweep.check {
            require_success(
                "with no fault, the check",
                check,
                self.run(check, &server, folder.path()).await?,
            )?;
        }
        Ok((journal.entries, started.elapsed()))
    }

    /// An error means that no experiment can run.
    pub(super) async fn judge(&self, experiment: &Experiment) -> Result<Judgement, String> {
        let server = self.server()?;
        if let Err(problem) = server.backend.add_fault(&experiment.fault()) {
            return Ok(Err(format!("the fault does not apply: {problem}")));
        }
        let folder = self.folder().await?;
        let (code, output) = self.run_command(&server, &folder).await?;
        if server
            .backend
            .list_faults()
            .iter()
            .all(|fault| fault.fired == 0)
        {
            return Ok(Err("the fault changed nothing that the command saw".into()));
        }
        let timed_out = format!("timed out after {}", Span::from(self.timeout));
        let ruling = code.map_or_else(
            || Ruling::new(Verdict::Hang, &timed_out, &output),
            |code| Ruling::of(code, &output),
        );
        let Some(check) = self
            .sweep
            .check
            .as_ref()
            .filter(|_| ruling.verdict == Verdict::Survived)
        else {
            return Ok(Ok(ruling));
        };
        if experiment.family.is_lifted_for_check() {
            server.backend.clear_faults();
        }
        Ok(Ok(match self.run(check, &server, folder.path()).await? {
            (Some(0), _) => ruling,
            (None, output) => Ruling::new(
                Verdict::WrongResult,
                &format!("the check {timed_out}"),
                &output,
            ),
            (_, output) => Ruling::new(
                Verdict::WrongResult,
                &complaint(&output).unwrap_or("the check failed".into()),
                &output,
            ),
        }))
    }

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
        server.serve().map(|()| server)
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
        Ok((code, process.finish().await))
    }
}

async fn copy(folder: PathBuf, except: Option<PathBuf>) -> Result<TempDir, String> {
    let copied = tokio::task::spawn_blocking(move || {
        let copy = scratch_folder()?;
        copy_folder(&folder, copy.path(), except.as_deref().as_slice()).map(|()| copy)
    });
    copied.await.map_err(|error| error.to_string())?
}

fn require_success(role: &str, script: &str, (code, output): Ended) -> Result<(), String> {
    let how = match code {
        Some(0) => return Ok(()),
        Some(code) => format!("fails with exit status {code}"),
        None => "times out".into(),
    };
    Err(format!("{role} `{script}` {how}\n{}", tail(&output, 40))
        .trim_end()
        .into())
}

/// Which methods were called and how they were answered. Order and counts vary in any parallel client.
fn outline(calls: &[Entry]) -> BTreeSet<(&'static str, u16)> {
    calls
        .iter()
        .filter(|call| !call.trace.secret)
        .filter_map(|call| Some((call.trace.method?, call.status)))
        .collect()
}
