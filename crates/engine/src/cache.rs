//! Replies to reads, kept ready to send until anything changes. A client that polls is answered from here.

use super::{Request, Response, Trace};
use bytes::Bytes;
use dashmap::DashMap;
use jiff::Timestamp;
use std::sync::atomic::{AtomicUsize, Ordering};

/// When this much has been put in, everything is thrown out.
const MAX_BYTES: usize = 8 << 20;
const ENTRY_OVERHEAD: usize = 300;

#[derive(Default)]
pub(super) struct Cache {
    by_target: DashMap<Box<str>, Entry>,
    bytes: AtomicUsize,
}

struct Entry {
    host: Option<Box<str>>,
    /// The world's, from before the reply was made.
    generation: u64,
    good_until: Timestamp,
    body: Bytes,
    trace: Trace,
}

impl Cache {
    pub fn get(&self, request: &Request, generation: u64, now: Timestamp) -> Option<Response> {
        if request.verb != "GET" {
            return None;
        }
        let entry = self.by_target.get(request.target)?;
        if entry.host.as_deref() != request.host
            || entry.generation != generation
            || now >= entry.good_until
        {
            return None;
        }
        Some(Response::json(
            200,
            entry.body.clone(),
            Trace {
                time: now,
                ..entry.trace.clone()
            },
        ))
    }

    pub fn put(
        &self,
        request: &Request,
        response: &Response,
        generation: u64,
        good_until: Timestamp,
    ) {
        let size = request.target.len() + response.body.len() + ENTRY_OVERHEAD;
        if self.bytes.fetch_add(size, Ordering::Relaxed) > MAX_BYTES {
            self.by_target.clear();
            return self.bytes.store(0, Ordering::Relaxed);
        }
        let (host, body, trace) = (
            request.host.map(Box::from),
            response.body.clone(),
            response.trace.clone(),
        );
        self.by_target.insert(
            request.target.into(),
            Entry {
                host,
                generation,
                good_until,
                body,
                trace,
            },
        );
    }
}
