//! One port that serves the APIs over plain HTTP, TLS and gRPC, answers for Google's host names as an HTTPS proxy, and
//! carries the control API.
//!
//! A [`Server`] is bound with [`Options`], and all its connections have the same [`Shared`]. `connection` ends TLS and
//! tunnels, and `front` tells what each request is for. An API call goes to the engine, and then into the [`journal`].
//! Other requests go to [`control`], the console, the metadata server, a cluster's endpoint or the relay.

pub mod applied;
mod batch;
mod clients;
mod connection;
mod console;
pub mod control;
pub mod descriptors;
pub mod draft;
pub mod export;
mod front;
mod go_modules;
mod grpc;
pub mod har;
pub mod journal;
mod kubernetes;
mod link;
pub mod log;
mod metadata;
pub mod pacing;
mod payload;
pub mod permissions;
mod relay;
pub mod state_file;
pub mod timing;
mod tls;
pub mod unserved;
mod upload;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::task::JoinHandle;

use applied::Applied;
use fauxzone_engine::Backend;
use fauxzone_kubernetes::{Kubernetes, Programs};
use fauxzone_model::world::{Settings, Snapshot};
use journal::{Entry, Journal};
use permissions::Ledger;
use unserved::Unserved;

pub use fauxzone_engine::ApiRequest;
pub use tls::is_google_host;

/// Bounds on what one client can make the server hold.
#[derive(Clone, Copy)]
pub struct Limits {
    pub body_bytes: usize,
    /// The body of `PUT state`, which carries whole projects.
    pub state_bytes: usize,
    pub connections: usize,
    /// How long a connection may stay silent, and a request body take to arrive.
    pub idle: Duration,
    pub journal_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            body_bytes: 8 << 20,
            state_bytes: 1 << 30,
            connections: 4096,
            idle: Duration::from_secs(300),
            journal_bytes: 32 << 20,
        }
    }
}

#[derive(Clone)]
pub struct Options {
    pub listen: SocketAddr,
    pub settings: Settings,
    pub control_token: Option<String>,
    pub limits: Limits,
    pub unserved: Option<Arc<Unserved>>,
    /// Whether an unserved call is sent status 400, which no client retries. The journal still has its 501.
    pub refuses_unserved: bool,
    pub kubernetes: Option<Programs>,
    /// What starts this emulator's clients, and relays them to the hosts that they may reach.
    pub launcher: Option<Arc<fauxzone_client::Launcher>>,
    /// Receives warnings about failures that no client sees.
    pub warn: fn(&str),
}

impl Options {
    /// A free port on loopback.
    pub fn private(settings: Settings) -> Self {
        Options {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            settings,
            control_token: None,
            limits: Limits::default(),
            unserved: None,
            refuses_unserved: false,
            kubernetes: None,
            launcher: None,
            warn: |warning| eprintln!("fauxzone: {warning}"),
        }
    }
}

/// What all connections of one emulator share.
pub struct Shared {
    pub backend: Arc<Backend>,
    pub journal: Arc<Journal>,
    pub permissions: Ledger,
    /// Where clients on this machine reach the emulator, without a trailing slash.
    pub url: String,
    /// The project that the metadata server is in: that of the first client to be set up, if any is.
    pub home_project: OnceLock<String>,
    pub applied: Mutex<Applied>,
    /// Gives each warning of a call, and explains each denial, once.
    notices: Arc<Unserved>,
    /// Tells this run from others on the same port.
    started: jiff::Timestamp,
    options: Options,
    authority: tls::Authority,
    kubernetes: Option<Kubernetes>,
    polls: pacing::Polls,
    /// Counts the changes that the world does not show: those of the control API, and to Kubernetes objects.
    control_writes: AtomicU64,
    client_files: OnceLock<Result<tempfile::TempDir, String>>,
}

impl Shared {
    /// Serves a call and journals it.
    pub async fn call(&self, call: ApiRequest) -> fauxzone_engine::Response {
        let mut response = self.call_unrecorded(&call).await;
        if self.polls.hold(&self.backend, &response.trace).await {
            response = self.call_unrecorded(&call).await;
        }
        self.record(call, &mut response);
        if self.options.refuses_unserved {
            unserved::refuse(&mut response);
        }
        response
    }

    /// The same for a call that no client makes, whose permissions no client needs.
    pub async fn call_aside(&self, call: ApiRequest) -> fauxzone_engine::Response {
        let mut response = self.call_unrecorded(&call).await;
        self.add_to_journal(call, &mut response);
        response
    }

    fn record(&self, call: ApiRequest, response: &mut fauxzone_engine::Response) {
        let trace = &response.trace;
        self.permissions.record(trace);
        // Kubernetes may allow what IAM does not.
        let was_refused = response.status == 403 || trace.route.is_some();
        for need in trace
            .needs
            .iter()
            .filter(|need| need.is_denied && was_refused)
        {
            self.notices.warn_once(&permissions::explain(trace, need));
        }
        self.add_to_journal(call, response);
    }

    fn add_to_journal(&self, call: ApiRequest, response: &mut fauxzone_engine::Response) {
        self.pass_on_warnings(response);
        if let Some(unserved) = &self.options.unserved {
            unserved.answered(&call, response);
        }
        if !call.verb.is_safe()
            && response
                .trace
                .method
                .is_some_and(|method| method.starts_with("kubernetes."))
        {
            self.control_writes.fetch_add(1, Ordering::Release);
        }
        self.journal.record(Entry::new(call, response));
    }

    pub fn pass_on_warnings(&self, response: &fauxzone_engine::Response) {
        for warning in &response.trace.warnings {
            self.notices.warn_once(warning);
        }
    }

    pub async fn call_unrecorded(&self, call: &ApiRequest) -> fauxzone_engine::Response {
        self.backend.handle(call).await
    }

    /// With the objects of the clusters whose control planes are running.
    pub fn snapshot(&self, project: Option<&str>) -> Result<Snapshot, String> {
        let mut snapshot = self.backend.snapshot(project)?;
        self.add_kubernetes_objects(&mut snapshot)?;
        Ok(snapshot)
    }

    /// After an error the snapshot has the objects as they were last known.
    fn add_kubernetes_objects(&self, snapshot: &mut Snapshot) -> Result<(), String> {
        match &self.kubernetes {
            Some(kubernetes) => fauxzone_engine::run_blocking(|| kubernetes.save(self, snapshot)),
            None => Ok(()),
        }
    }

    pub fn warn(&self, warning: &str) {
        (self.options.warn)(warning);
    }

    /// The same for a warning that each emulator of a run would repeat. It may hold a file's text.
    pub fn warn_once(&self, warning: &str) {
        match &self.options.unserved {
            Some(unserved) => unserved.warn_once(warning),
            None => self.warn(&log::printable(warning)),
        }
    }

    /// A number that moves whenever the state may have changed.
    pub fn activity(&self) -> u64 {
        self.backend.world.generation() + self.control_writes.load(Ordering::Acquire)
    }
}

/// An emulator that holds its port. Clients that connect before [`Server::serve`] wait for it, so none sees a
/// half-prepared state. Dropping it closes the port and every connection.
pub struct Server {
    shared: Arc<Shared>,
    listener: Option<std::net::TcpListener>,
    accepting: Option<JoinHandle<()>>,
}

impl Server {
    pub fn bind(options: Options) -> Result<Server, String> {
        let failed = |error: std::io::Error| {
            let advice = match error.kind() {
                std::io::ErrorKind::AddrInUse => {
                    "stop what holds the port, or pick another with --listen"
                }
                _ => "pick another address with --listen",
            };
            format!(
                "cannot listen on {}: {error}; {advice} (port 0 takes any free one)",
                options.listen
            )
        };
        let listener = std::net::TcpListener::bind(options.listen).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let mut address = listener.local_addr().map_err(failed)?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let backend = Backend::new(Settings {
            serves_kubernetes: options.kubernetes.is_some(),
            ..options.settings.clone()
        });
        let journal = Arc::new(Journal::new(options.limits.journal_bytes));
        backend.audit_log.get_or_init(|| journal.clone());
        let shared = Shared {
            backend,
            journal,
            permissions: Ledger::default(),
            url: format!("http://{address}"),
            home_project: OnceLock::new(),
            notices: options
                .unserved
                .clone()
                .unwrap_or_else(|| Arc::new(Unserved::new(options.warn))),
            started: jiff::Timestamp::now(),
            kubernetes: options.kubernetes.clone().map(Kubernetes::new),
            options,
            authority: tls::Authority::default(),
            polls: pacing::Polls::default(),
            control_writes: AtomicU64::new(0),
            applied: Mutex::default(),
            client_files: OnceLock::new(),
        };
        Ok(Server {
            shared: Arc::new(shared),
            listener: Some(listener),
            accepting: None,
        })
    }

    /// Starts answering, on the current Tokio runtime.
    pub fn serve(&mut self) -> Result<(), String> {
        if let Some(listener) = self.listener.take() {
            let listener = tokio::net::TcpListener::from_std(listener)
                .map_err(|error| format!("cannot listen: {error}"))?;
            self.accepting = Some(tokio::spawn(connection::accept(
                listener,
                self.shared.clone(),
            )));
            if let Some(kubernetes) = &self.kubernetes {
                kubernetes.watch_for_drains(self.shared.clone());
            }
        }
        Ok(())
    }

    /// Closes the port and every connection. Control planes run on until it is dropped, so they can still be saved.
    pub fn close(&self) {
        if let Some(accepting) = &self.accepting {
            accepting.abort();
        }
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }
}

impl std::ops::Deref for Server {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.close();
        if let Some(kubernetes) = &self.kubernetes {
            kubernetes.stop();
        }
        // Connections may outlive this value by a moment, and the process may not wait for them.
        if let Some(Ok(folder)) = self.shared.client_files.get() {
            let _ = std::fs::remove_dir_all(folder.path());
        }
    }
}

/// A runtime for servers to run on.
pub fn runtime() -> Result<tokio::runtime::Runtime, String> {
    tokio::runtime::Runtime::new().map_err(|error| format!("cannot start threads: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fauxzone_model::world::MAX_RESOURCES;

    #[tokio::test]
    async fn the_limit_on_resources_is_shared_by_projects_and_a_reset_makes_room() {
        let server = Server::bind(Options::private(Default::default())).unwrap();
        let insert = |project: &str| {
            let target = format!("/compute/v1/projects/{project}/global/networks");
            server.call(ApiRequest {
                verb: http::Method::POST,
                target,
                body: r#"{"name": "n"}"#.into(),
                ..ApiRequest::default()
            })
        };
        assert_eq!(insert("one").await.status, 200);
        server.backend.world.pretend_to_hold(MAX_RESOURCES - 250);
        let refusal = insert("two").await;
        assert_eq!(refusal.status, 403);
        assert!(String::from_utf8_lossy(&refusal.body).contains("at most 2000000 resources"));
        server.backend.world.reset(Some("one"));
        assert_eq!(insert("two").await.status, 200);
    }
}
