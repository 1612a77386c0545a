//! Replies to reads, kept ready to send until their project, the rules or the catalogue change.

use super::{Request, Response, Trace};
use crate::world::{Project, Tx};
use bytes::Bytes;
use dashmap::DashMap;
use jiff::Timestamp;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// When this much has been put in, everything is thrown out.
const MAX_BYTES: usize = 8 << 20;
const ENTRY_OVERHEAD: usize = 300;

#[derive(Default)]
pub(super) struct Cache {
    by_target: DashMap<Box<str>, Entry>,
    bytes: AtomicUsize,
    epoch: AtomicU64,
}

struct Entry {
    host: Option<Box<str>>,
    validity: Validity,
    body: Bytes,
    trace: Trace,
}

/// The state of things when a reply was made.
pub(super) struct Validity {
    epoch: u64,
    project: Arc<Project>,
    generation: u64,
    /// When the project's next task is due.
    expires: Option<Timestamp>,
}

impl Validity {
    pub fn of(epoch: u64, project: &Arc<Project>, tx: &Tx) -> Self {
        Self { epoch, project: project.clone(), generation: project.generation(), expires: tx.next_deadline() }
    }
}

impl Cache {
    /// To be read before the rules and the catalogue are, and handed to [`Validity::of`].
    pub fn epoch(&self) -> u64 {
        self.epoch.load(Ordering::Acquire)
    }

    /// To be called after anything outside a project has changed.
    pub fn invalidate(&self) {
        self.epoch.fetch_add(1, Ordering::Release);
        self.by_target.clear();
        self.bytes.store(0, Ordering::Relaxed);
    }

    pub fn get(&self, request: &Request, now: Timestamp) -> Option<Response> {
        let entry = self.by_target.get(Some(request.target).filter(|_| request.verb == "GET")?)?;
        let Validity { epoch, project, generation, expires } = &entry.validity;
        let fresh = entry.host.as_deref() == request.host
            && *epoch == self.epoch()
            && *generation == project.generation()
            && expires.is_none_or(|expires| now < expires);
        fresh.then(|| Response::json(200, entry.body.clone(), Trace { time: now, ..entry.trace.clone() }))
    }

    pub fn put(&self, request: &Request, response: &Response, validity: Validity) {
        let size = request.target.len() + response.body.len() + ENTRY_OVERHEAD;
        if self.bytes.fetch_add(size, Ordering::Relaxed) > MAX_BYTES {
            return self.invalidate();
        }
        let entry = Entry {
            host: request.host.map(Box::from),
            validity,
            body: response.body.clone(),
            trace: response.trace.clone(),
        };
        self.by_target.insert(request.target.into(), entry);
    }
}
