//! The public library: an emulator that lives inside a test.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::Command;

use tokio::runtime::Runtime;

use crate::scenario::{self, Scenario};
use fauxzone_client::{Client, Variables, guard};
use fauxzone_server::{Options, Server};

/// Why something could not be done. Its text names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// An emulator on a free loopback port. It runs on threads of its own, so it suits both blocking and async tests, and
/// it stops when dropped.
pub struct Emulator {
    server: Server,
    client: Client,
    runtime: Option<Runtime>,
}

/// Choices for an [`Emulator`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    seed: Option<u64>,
    scenarios: Vec<String>,
}

impl Builder {
    /// Seeds ids, generated names and the `probability` of faults.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Applies a scenario's settings, set-up and faults, but not its steps. `source` is a path, the name of a built-in
    /// scenario, or a scenario's own text: JSON, or YAML of more than one line.
    pub fn scenario(mut self, source: impl Into<String>) -> Self {
        self.scenarios.push(source.into());
        self
    }

    /// Returns once the emulator is ready for calls.
    pub fn start(self) -> Result<Emulator, Error> {
        on_own_thread(move || self.start_here()).map_err(Error)
    }

    fn start_here(self) -> Result<Emulator, String> {
        let mut scenarios = Vec::new();
        for source in &self.scenarios {
            scenarios.push(Scenario::load(source)?);
        }
        let runtime = fauxzone_server::runtime()?;
        let mut options = Options::private(scenario::settings(&scenarios, self.seed)?);
        options.kubernetes = scenario::programs(&scenarios, None)?;
        let mut server = Server::bind(options)?;
        runtime.block_on(async {
            scenario::apply(&scenarios, &server, false).await?;
            server.serve()
        })?;
        Ok(Emulator {
            server,
            client: scenario::client(&scenarios, None, None, Vec::new()),
            runtime: Some(runtime),
        })
    }
}

impl Emulator {
    /// Starts an emulator with the default choices.
    pub fn start() -> Result<Emulator, Error> {
        Emulator::builder().start()
    }

    /// For a seed or scenarios.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Such as `http://127.0.0.1:41234`. Compute is under `/compute/v1/`, Container under `/v1/`, and the control API
    /// under `/_fauxzone/v1/`.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// The variables that point a client at this emulator. `None` means that the variable must be unset.
    pub fn env(&self) -> Result<BTreeMap<String, Option<String>>, Error> {
        self.server
            .environment(&self.client, &Variables::new())
            .map_err(Error)
    }

    /// A command with [`Emulator::env`] applied.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Result<Command, Error> {
        let mut command = guard::command(program.as_ref());
        scenario::process::apply(&self.env()?, &mut command);
        Ok(command)
    }

    /// Adds a rule or a preset, written in YAML or JSON as in a scenario, and gives its id.
    pub fn add_fault(&self, fault: &str) -> Result<u64, Error> {
        let document = scenario::Document::read("fault", fault.as_bytes()).map_err(Error)?;
        let added = on_own_thread(|| self.server.backend.add_fault(&document.value()));
        added
            .map(|status| status.id)
            .map_err(|problem| Error(document.explain(&problem)))
    }

    /// Removes a fault, and says whether it was there.
    pub fn remove_fault(&self, id: u64) -> bool {
        on_own_thread(|| self.server.backend.remove_fault(id))
    }
}

/// Runs `work` on a thread of its own. The caller's may belong to a Tokio runtime, where blocking can panic.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl std::fmt::Debug for Emulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Emulator")
            .field("url", &self.url())
            .finish_non_exhaustive()
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
