//! The emulator behind the socket: requests in, responses out, and the control operations.

mod cache;
mod control;
mod partial;
mod pipeline;
mod weight;

use crate::faults::Faults;
use crate::services::ApiError;
use crate::world::{Json, Settings, World};
use bytes::Bytes;
use cache::Cache;
use jiff::Timestamp;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

const JSON: &str = "application/json; charset=UTF-8";
/// How long Compute's `wait` methods hold a call before they answer with an unfinished operation.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const WAIT_POLL: Duration = Duration::from_millis(20);

pub(crate) struct Backend {
    pub world: World,
    faults: Faults,
    cache: Cache,
}

pub(crate) struct Request<'a> {
    pub verb: &'a str,
    /// Given only when the client named one of Google's hosts.
    pub host: Option<&'a str>,
    /// The path and query.
    pub target: &'a str,
    pub body: Bytes,
}

pub(crate) struct Response {
    pub status: u16,
    pub content_type: &'static str,
    pub headers: Vec<(String, String)>,
    pub body: Bytes,
    pub ending: Ending,
    pub trace: Trace,
}

/// What becomes of the connection.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Whole,
    Reset,
    Hang,
    Truncate,
}

/// What the journal records about a call, beyond its bytes.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    pub time: Timestamp,
    pub method: Option<&'static str>,
    pub project: Arc<str>,
    pub resource: Arc<str>,
    /// The labels of the faults that fired.
    pub faults: Vec<Arc<str>>,
    /// Whether the bodies hold credentials.
    pub secret: bool,
}

impl Response {
    pub(super) fn json(status: u16, body: Bytes, trace: Trace) -> Self {
        Self { status, content_type: JSON, headers: Vec::new(), body, ending: Ending::Whole, trace }
    }
}

impl Backend {
    pub fn new(settings: Settings) -> Arc<Self> {
        Arc::new(Self { world: World::new(settings), faults: Faults::default(), cache: Cache::default() })
    }

    pub async fn handle(&self, request: Request<'_>) -> Response {
        self.catch_up();
        if let Some(response) = self.cache.get(&request, self.world.now()) {
            return response;
        }
        if request.verb == "POST" && request.target.split('?').next().is_some_and(|path| path.ends_with("/wait")) {
            self.wait_for_operation(&request).await;
        }
        // A panic unwinds through the project's transaction, which undoes the call's changes and frees the lock.
        let (response, delay) = catch_unwind(AssertUnwindSafe(|| self.answer(&request))).unwrap_or_else(|_| {
            let error =
                ApiError::new(500, "fauxzone met an internal error and changed nothing. Please report this call.");
            let trace = Trace { time: self.world.now(), ..Trace::default() };
            (pipeline::refusal(&error, None, trace), Duration::ZERO)
        });
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        response
    }

    /// Lets time pass, with no lock held, while the operation that a `wait` call names is unfinished.
    async fn wait_for_operation(&self, request: &Request<'_>) {
        let started = Instant::now();
        let Some(name) = pipeline::awaited(request) else { return };
        let unfinished =
            || weight::aside(|| self.look(&name)).is_some_and(|operation| operation.text("status") != "DONE");
        while unfinished() && started.elapsed() < LONGEST_WAIT {
            tokio::time::sleep(WAIT_POLL).await;
        }
    }
}
