//! The calls of an apply, and the Terraform resources that made them.

use std::fmt::{self, Display};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::terraform::{Action, Change};
use fauxzone_model::spec::snake_case;
use fauxzone_model::world::{Json, Name};
use fauxzone_server::Shared;
use fauxzone_server::journal::{Entry, Filter};

/// How much of an API's error Terraform has to repeat, for the two to be the same.
const TELLING_LETTERS: usize = 80;

#[derive(Clone, Serialize)]
pub(super) struct Call {
    /// Since the apply began.
    pub seconds: i64,
    pub method: &'static str,
    pub resource: String,
    pub status: u16,
    pub address: Option<String>,
}

impl Call {
    pub(super) fn is_creation(&self) -> bool {
        is_creation(self.method)
    }
}

pub(super) fn is_creation(method: &str) -> bool {
    method.ends_with(".create") || method.ends_with(".insert")
}

impl Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} on {}", self.method, self.resource)
    }
}

pub(super) struct Calls {
    pub entries: Vec<Entry>,
    /// Those that ask for a change, each with its position in `entries`.
    writes: Vec<(usize, Call)>,
}

/// A call that failed, at once or in its operation.
pub(super) struct Failed<'a> {
    pub entry: &'a Entry,
    pub message: String,
}

impl Calls {
    pub(super) fn read(
        shared: &Shared,
        after: u64,
        start: Timestamp,
        changes: &[Change],
    ) -> Result<Calls, String> {
        let page = shared.journal.read(after, &Filter::default());
        if page.dropped > 0 {
            return Err("the apply made more calls than the journal holds".into());
        }
        let mut writes = Vec::new();
        for (position, entry) in page.entries.iter().enumerate() {
            if let Some(method) = entry.trace.method.filter(|method| is_write(entry, method)) {
                let resource = &*entry.trace.resource;
                let change = change_of(resource, method.ends_with(".delete"), changes);
                let call = Call {
                    seconds: entry.trace.time.duration_since(start).as_secs(),
                    method,
                    resource: resource.into(),
                    status: entry.status,
                    address: change.map(|change| change.address.clone()),
                };
                writes.push((position, call));
            }
        }
        // Terraform makes the calls of one moment in no fixed order.
        writes.sort_by(|(_, a), (_, b)| (a.seconds, &a.resource).cmp(&(b.seconds, &b.resource)));
        Ok(Calls {
            entries: page.entries,
            writes,
        })
    }

    /// In order of time.
    pub(super) fn writes(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.writes.iter().map(|(_, call)| call)
    }

    pub(super) fn write(&self, entry: &Entry) -> Option<&Call> {
        let found = self
            .writes
            .iter()
            .find(|(position, _)| self.entries[*position].seq == entry.seq);
        found.map(|(_, call)| call)
    }
}

/// Signing in, and the reads that are sent with POST, change nothing.
fn is_write(entry: &Entry, method: &str) -> bool {
    let action = method.rsplit('.').next().unwrap_or_default();
    let is_read = ["get", "list", "test", "wait", "search"]
        .iter()
        .any(|start| action.starts_with(start));
    !entry.verb.is_safe() && !is_read && !entry.trace.resource.is_empty()
}

/// Only letters and digits, since Terraform quotes and wraps what it repeats.
pub(super) fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Whether a text of Terraform's repeats an API's error.
pub(super) fn repeats(text: &str, message: &str) -> bool {
    let telling = String::from_iter(letters(message).chars().take(TELLING_LETTERS));
    letters(text).contains(&telling)
}

/// Whether a text has a resource's own name as a word. A number, such as a version's, tells nothing.
pub(super) fn mentions(text: &str, leaf: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.@".contains(letter);
    let mut words = text.split(|letter| !is_in_name(letter));
    leaf.contains(char::is_alphabetic) && words.any(|word| word.trim_end_matches('.') == leaf)
}

/// The call whose error this text of Terraform's repeats. Of several, it is the latest that is about a resource which the
/// text names, or else the latest.
pub(super) fn behind<'a>(text: &str, entries: &'a [Entry]) -> Option<Failed<'a>> {
    let is_named = |failed: &Failed| mentions(text, failed.entry.trace.resource.leaf());
    all_behind(text, entries).into_iter().max_by_key(is_named)
}

/// Every call that got that error. For an operation, that is the call which started it.
pub(super) fn all_behind<'a>(text: &str, entries: &'a [Entry]) -> Vec<Failed<'a>> {
    let mut alike = Vec::new();
    for entry in entries {
        let is_operation = entry.trace.resource.collection() == "operations";
        if entry.status < 400 && !is_operation {
            continue;
        }
        let body = reply(entry);
        let message = body["error"]["errors"][0]
            .given("message")
            .or(body.given("error.message"))
            .or(body.given("message"));
        if let Some(message) = message.filter(|message| repeats(text, message)) {
            alike.push(Failed {
                entry: origin(entry, &body, entries),
                message: message.into(),
            });
        }
    }
    alike
}

fn reply(entry: &Entry) -> Value {
    serde_json::from_slice(&entry.response).unwrap_or_default()
}

/// The call that started an operation which has been read, or else the call itself.
fn origin<'a>(entry: &'a Entry, body: &Value, entries: &'a [Entry]) -> &'a Entry {
    if entry.status >= 400 {
        return entry;
    }
    let started_it = |other: &&Entry| !other.verb.is_safe() && reply(other)["name"] == body["name"];
    entries.iter().find(started_it).unwrap_or(entry)
}

/// The change that is about a resource, or about one that it is part of.
pub(super) fn change_of<'a>(
    resource: &str,
    is_deleted: bool,
    changes: &'a [Change],
) -> Option<&'a Change> {
    let mut name = resource;
    while !name.collection().is_empty() && name.collection() != "projects" {
        // A resource that gets another address has two changes.
        let own = changes.iter().filter(|change| is_about(change, name));
        if let Some(change) = own.min_by_key(|it| (it.action == Action::Delete) != is_deleted) {
            return Some(change);
        }
        // A chart's objects have its release's name in theirs.
        let is_in_release = |change: &&Change| {
            change.kind == "helm_release"
                && change.names.iter().any(|own| name.leaf().contains(own))
        };
        if name.parent().parent().collection() == "namespaces" {
            return changes.iter().find(is_in_release);
        }
        name = name.parent().parent();
    }
    None
}

pub(super) fn is_about(change: &Change, name: &str) -> bool {
    if change.ids.iter().any(|id| id.relative() == name) {
        return true;
    }
    // A type is its collection in the singular, but for a few abbreviations.
    let collection = letters(&snake_case(name.collection()));
    let stem = collection
        .trim_end_matches('s')
        .trim_end_matches("ie")
        .trim_end_matches('e');
    let kind = letters(&change.kind);
    let is_its_type = kind.contains(stem) || (stem == "b" && kind.ends_with("bucket"));
    // A service account is known by the start of its address.
    let leaf = name.leaf().split('@').next().unwrap_or_default();
    is_its_type && change.names.iter().any(|own| own.leaf() == leaf)
}
