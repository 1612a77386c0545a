//! The record of API calls. It keeps the newest ones that fit a byte limit, and shows no secret.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::Notify;

use super::ApiRequest;
use fauxzone_engine::{Ending, Trace};
use fauxzone_faults::{Glob, Transport};
use fauxzone_model::secrets::{self, REMOVED, Secrets};
use fauxzone_model::spec::{self, Type};
use fauxzone_model::world::Json;
use fauxzone_services::access::Need;
use fauxzone_services::audit::{AuditLog, Change};

/// One body may take this fraction of the journal at most, so that a huge list cannot push out everything else.
const BODY_SHARE: usize = 8;

/// A call as the journal keeps it. Bodies stay as the bytes that were sent, for scenarios to match. Whatever is shown
/// is made from a [`Record`], which has no secrets.
#[derive(Clone)]
pub struct Entry {
    pub seq: u64,
    pub trace: Trace,
    pub verb: http::Method,
    pub status: u16,
    pub transport: Option<Transport>,
    pub request: Bytes,
    pub response: Bytes,
    host: Option<Arc<str>>,
    target: String,
    omitted: bool,
}

impl Entry {
    /// Takes the needs out of the response's trace, since nothing reads them later.
    pub(super) fn new(call: ApiRequest, response: &mut fauxzone_engine::Response) -> Entry {
        let transport = match response.ending {
            Ending::Whole => None,
            Ending::Reset => Some(Transport::Reset),
            Ending::Hang => Some(Transport::Hang),
            Ending::Truncate => Some(Transport::Truncate),
        };
        let omitted = response.trace.has_content;
        let needs = std::mem::take(&mut response.trace.needs);
        Entry {
            seq: 0,
            trace: Trace {
                needs,
                ..response.trace.clone()
            },
            verb: call.verb,
            status: response.status,
            transport,
            // The request's bytes are a slice of the connection's buffer, which keeping them would pin.
            request: if omitted {
                Bytes::new()
            } else {
                Bytes::copy_from_slice(&call.body)
            },
            response: if omitted && response.status < 400 {
                Bytes::new()
            } else {
                response.body.clone()
            },
            host: call.host,
            target: call.target,
            omitted,
        }
    }

    /// About how much memory it takes.
    fn size(&self) -> usize {
        let size_of_need = |need: &Need| size_of::<Need>() + need.resource.len() + need.place.len();
        size_of::<Entry>()
            + self.trace.needs.iter().map(size_of_need).sum::<usize>()
            + self.trace.caller.member().len()
            + self.target.len()
            + self.trace.resource.len()
            + self.request.len()
            + self.response.len()
    }

    /// The request and the response, without their secrets.
    fn bodies(&self) -> (Option<Value>, Option<Value>) {
        let mut secrets = Secrets::default();
        let mut request = parse(&self.request);
        let mut response = parse(&self.response);
        if self
            .trace
            .method
            .is_some_and(|method| method.starts_with("kubernetes."))
        {
            for body in request.iter_mut().chain(&mut response) {
                secrets.remove_from_kubernetes(body);
            }
        } else {
            if let Some(request) = &mut request {
                self.clean_request(request, &mut secrets);
            }
            if let Some(response) = &mut response {
                self.clean_response(response, &mut secrets);
            }
        }
        if let Some(response) = &mut response
            && (self.status >= 400 || response.has("error") || response.has("result.loadErrors"))
        {
            secrets.quotations([&*self.trace.resource]).remove(response);
        }
        (request, response)
    }

    fn clean_request(&self, request: &mut Value, secrets: &mut Secrets) {
        match self.trace.route {
            Some((api, method)) if request.is_object() && api.schema(method.request).is_some() => {
                secrets.remove(request, &[(api, method.request)]);
            }
            _ if request.as_object().is_some_and(Map::is_empty) => {}
            // With no description, even its keys may be secret.
            _ => *request = REMOVED.into(),
        }
    }

    fn clean_response(&self, response: &mut Value, secrets: &mut Secrets) {
        match self.trace.route {
            Some((api, method)) if self.status < 400 && response.is_object() => {
                secrets.remove(response, &[(api, method.response)]);
            }
            // An error, a fault's text or the metadata server's answer. Any API will do for a type that has no schema.
            _ => secrets.remove(response, &[(&spec::apis()[0], Type::ANY)]),
        }
    }

    /// The call without its bodies.
    pub fn summary(&self) -> Record {
        let response = if self.status >= 400 {
            self.bodies().1
        } else {
            None
        };
        self.describe(response.as_ref())
    }

    /// The call with its bodies.
    pub fn record(&self) -> Record {
        let (request, response) = self.bodies();
        let summary = self.describe(response.as_ref());
        Record {
            request,
            response,
            ..summary
        }
    }

    fn describe(&self, response: Option<&Value>) -> Record {
        let named = |name: &str| {
            if name.is_empty() {
                None
            } else {
                Some(name.to_owned())
            }
        };
        let message = || {
            // Kubernetes has no envelope.
            response?
                .given("error.message")
                .or(response?.given("message"))
                .map(String::from)
        };
        Record {
            seq: self.seq,
            time: self.trace.time,
            verb: self.verb.to_string(),
            host: self.host.as_deref().and_then(named),
            path: secrets::clean_target(&self.target, self.trace.route.map(|(_, method)| method)),
            method: self.trace.method.and_then(named),
            rpc: self.trace.rpc.and_then(named),
            project: named(&self.trace.project),
            resource: named(&self.trace.resource),
            caller: self.trace.method.map(|_| self.trace.caller.member().into()),
            permissions: self.trace.needs.iter().map(Checked::from).collect(),
            status: self.status,
            error: if self.status >= 400 { message() } else { None },
            transport: self.transport,
            faults: self
                .trace
                .faults
                .iter()
                .map(|label| label.to_string())
                .collect(),
            as_of: self.trace.as_of,
            request: None,
            response: None,
            omitted: self.omitted,
        }
    }
}

/// JSON if it parses, or else text.
fn parse(body: &Bytes) -> Option<Value> {
    if body.is_empty() {
        return None;
    }
    Some(
        serde_json::from_slice(body).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(body))),
    )
}

/// One API call.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// Counts calls from 1, in the order they were answered.
    pub seq: u64,
    /// By the emulator's clock.
    #[schemars(with = "String")]
    pub time: jiff::Timestamp,
    pub verb: String,
    /// The Google host name, for a call that came through the proxy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// With the query.
    pub path: String,
    /// The method id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The RPC, for a call that came over gRPC. The other fields show the REST call that it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rpc: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// Who made it, as a policy names a member.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    /// The permissions that it needed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub permissions: Vec<Checked>,
    pub status: u16,
    /// The message of an error reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transport: Option<Transport>,
    /// The faults that fired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// Set if a `lag` rule made the reply stale: the time that it shows.
    #[serde(default, rename = "asOf", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub as_of: Option<jiff::Timestamp>,
    /// The request's body, with `REDACTED` for each secret, or for all of it if it has no description.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<Value>,
    /// A body was left out, because it holds a credential or an object's bytes, or is too large.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omitted: bool,
}

/// A permission that a call needed.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Checked {
    pub permission: String,
    pub resource: String,
    /// The address of the service agent that needed it, if the caller did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub denied: bool,
}

impl From<&Need> for Checked {
    fn from(need: &Need) -> Self {
        Self {
            permission: need.permission.into(),
            resource: need.resource.clone(),
            agent: need.agent.clone(),
            denied: need.is_denied,
        }
    }
}

impl Record {
    /// On one line.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }
}

/// Selects calls. Every part that is set must hold.
#[derive(Default)]
pub struct Filter {
    method: Option<Glob>,
    resource: Option<Glob>,
    project: Option<Glob>,
    pub status: Option<u16>,
    pub faulted: Option<bool>,
    pub body: Option<Map<String, Value>>,
}

impl Filter {
    /// An error comes with the name of the argument that caused it.
    pub fn new(
        method: Option<&str>,
        resource: Option<&str>,
        project: Option<&str>,
    ) -> Result<Filter, (&'static str, String)> {
        let glob = |key, pattern: Option<&str>| {
            pattern
                .map(Glob::new)
                .transpose()
                .map_err(|message| (key, message))
        };
        if let Some(method) = method {
            fauxzone_faults::check_method(method).map_err(|message| ("method", message))?;
        }
        Ok(Filter {
            method: glob("method", method)?,
            resource: glob("resource", resource)?,
            project: glob("project", project)?,
            ..Filter::default()
        })
    }

    pub fn matches(&self, entry: &Entry) -> bool {
        let fits =
            |glob: &Option<Glob>, text: &str| glob.as_ref().is_none_or(|glob| glob.matches(text));
        let body = || serde_json::from_slice(&entry.request).unwrap_or_default();
        fits(&self.method, entry.trace.method.unwrap_or_default())
            && fits(&self.resource, &entry.trace.resource)
            && fits(&self.project, &entry.trace.project)
            && self.status.is_none_or(|status| status == entry.status)
            && self
                .faulted
                .is_none_or(|faulted| faulted != entry.trace.faults.is_empty())
            && self
                .body
                .as_ref()
                .is_none_or(|fields| fauxzone_faults::matches_fields(&body(), fields))
    }
}

impl std::fmt::Display for Filter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [method, resource, project] = [&self.method, &self.resource, &self.project]
            .map(|glob| glob.as_ref().map(Glob::as_str));
        let mut parts = serde_json::json!({
            "method": method, "resource": resource, "project": project,
            "status": self.status, "faulted": self.faulted, "body": self.body,
        });
        if let Some(parts) = parts.as_object_mut() {
            parts.retain(|_, value| !value.is_null());
        }
        write!(f, "{parts}")
    }
}

impl AuditLog for Journal {
    fn changes(&self, project: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        for entry in self.read(0, &Filter::default()).entries {
            if let Some((api, method)) = entry.trace.route
                && *entry.trace.project == *project
                && Change::is_made_by(method)
            {
                let record = entry.record();
                changes.push(Change {
                    number: entry.seq,
                    time: record.time,
                    api,
                    method,
                    resource: entry.trace.resource.to_string(),
                    caller: entry.trace.caller.address().into(),
                    status: entry.status,
                    error: record.error,
                    request: record.request,
                });
            }
        }
        changes
    }
}

/// A stretch of the journal.
pub struct Page {
    pub entries: Vec<Entry>,
    /// The newest call's number, to pass as `after` next time.
    pub last: u64,
    /// How many calls of the stretch are no longer kept.
    pub dropped: u64,
}

pub struct Journal {
    capacity: usize,
    kept: Mutex<Kept>,
    grew: Notify,
}

#[derive(Default)]
struct Kept {
    entries: VecDeque<Entry>,
    bytes: usize,
    last: u64,
}

impl Journal {
    pub(super) fn new(capacity: usize) -> Self {
        Journal {
            capacity,
            kept: Mutex::default(),
            grew: Notify::new(),
        }
    }

    /// Adds a call, and drops the oldest ones that no longer fit.
    pub(super) fn record(&self, mut entry: Entry) {
        let largest = self.capacity / BODY_SHARE;
        // An error may quote a secret, which is known for one only from the request.
        let is_secret =
            entry.trace.secret || (entry.status >= 400 && entry.request.len() > largest);
        for body in [&mut entry.request, &mut entry.response] {
            if is_secret || body.len() > largest {
                *body = Bytes::new();
                entry.omitted = true;
            }
        }
        let mut kept = self.kept.lock();
        kept.last += 1;
        kept.bytes += entry.size();
        entry.seq = kept.last;
        while kept.bytes > self.capacity
            && let Some(oldest) = kept.entries.pop_front()
        {
            kept.bytes -= oldest.size();
        }
        kept.entries.push_back(entry);
        drop(kept);
        self.grew.notify_waiters();
    }

    /// The number of the newest call, or 0.
    pub fn last(&self) -> u64 {
        self.kept.lock().last
    }

    pub(super) fn clear(&self) {
        let mut kept = self.kept.lock();
        *kept = Kept {
            last: kept.last,
            ..Kept::default()
        };
    }

    /// The matching calls that came after call number `after`.
    pub fn read(&self, after: u64, filter: &Filter) -> Page {
        let kept = self.kept.lock();
        let wanted = kept.last.saturating_sub(after);
        let present = kept
            .entries
            .len()
            .min(wanted.try_into().unwrap_or(usize::MAX));
        let mut entries: Vec<Entry> = kept
            .entries
            .range(kept.entries.len() - present..)
            .cloned()
            .collect();
        let last = kept.last;
        drop(kept);
        entries.retain(|entry| filter.matches(entry));
        Page {
            entries,
            last,
            dropped: wanted - present as u64,
        }
    }

    /// The body of one call's reply, without its secrets.
    pub fn shown_reply(&self, seq: u64) -> String {
        let page = self.read(seq - 1, &Filter::default());
        match page
            .entries
            .first()
            .and_then(|entry| entry.record().response)
        {
            Some(Value::String(text)) => text,
            Some(json) => format!("{json:#}"),
            None => "(The reply is left out, as it is from the journal.)".into(),
        }
    }

    /// Like [`Journal::read`], but waits until there is a match.
    pub async fn wait(&self, mut after: u64, filter: &Filter) -> Page {
        let mut dropped = 0;
        loop {
            let grew = self.grew.notified();
            let page = self.read(after, filter);
            after = page.last;
            dropped += page.dropped;
            if !page.entries.is_empty() {
                return Page { dropped, ..page };
            }
            grew.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Options, Server};

    #[tokio::test]
    async fn the_oldest_calls_give_way_and_are_counted() {
        let limits = Limits {
            journal_bytes: 20_000,
            ..Limits::default()
        };
        let server = Server::bind(Options {
            limits,
            ..Options::private(Default::default())
        })
        .unwrap();
        for size in [1000; 99].into_iter().chain([5000]) {
            let call = ApiRequest {
                verb: http::Method::POST,
                target: "/x".into(),
                body: vec![b' '; size].into(),
                ..ApiRequest::default()
            };
            server.call(call).await;
        }
        let page = server.journal.read(0, &Filter::default());
        assert!(page.entries.iter().map(Entry::size).sum::<usize>() <= limits.journal_bytes);
        assert!(page.entries.len() > 5);
        assert_eq!(
            (page.last, page.dropped + page.entries.len() as u64),
            (100, 100)
        );
        let newest = page.entries.last().unwrap().record();
        assert_eq!(
            (newest.seq, newest.omitted, newest.request),
            (100, true, None)
        );
        assert_eq!(server.journal.read(98, &Filter::default()).dropped, 0);
    }
}
