//! Repeats the log's last command against a private emulator. Only what that answers differently becomes a fault, so
//! an error that follows from the resources, or from the request, goes away for a client that avoids its cause.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::difference::Comparison;
use super::exchange::{Request, is_create, is_poll, is_read};
use super::history::{Entry, History, Reading};
use super::ledger::Start;
use super::observations::{Observation, spell_as_stored};
use super::rules::{self, short};
use fauxzone_engine::Backend;
use fauxzone_model::world::{Json, Name};

/// Two messages that agree this far are about the same thing. What follows has generated names and numbers.
const SAME_CHARS: usize = 60;

/// An emulator's limit on rules. Those about resources may take half of it.
const MOST_FAULTS: usize = fauxzone_faults::MAX_RULES;

/// Where the fingerprint is that each of these methods wants, when it is not the resource's own.
const FINGERPRINTS: [(&str, &str); 3] = [
    (
        "setCommonInstanceMetadata",
        "commonInstanceMetadata.fingerprint",
    ),
    ("setMetadata", "metadata.fingerprint"),
    ("setTags", "tags.fingerprint"),
];

pub(super) struct Rehearsal<'a> {
    backend: &'a Backend,
    start: &'a Start,
    /// The resources that the command has changed so far, and those of them whose change the emulator refused.
    changed: HashSet<String>,
    astray: HashSet<String>,
    /// Each with what it is for.
    pub faults: Vec<(Value, String)>,
    pub oddities: Vec<String>,
    /// Where the scenario will not do what Google did.
    pub shortfalls: Vec<String>,
}

fn agree(one: &str, other: &str) -> bool {
    one.chars()
        .take(SAME_CHARS)
        .eq(other.chars().take(SAME_CHARS))
}

/// `backend` must hold the resources of `start`.
pub(super) async fn rehearse<'a>(
    backend: &'a Backend,
    start: &'a Start,
    history: &History,
) -> Rehearsal<'a> {
    let (changed, astray, faults, oddities, shortfalls) = Default::default();
    let mut rehearsal = Rehearsal {
        backend,
        start,
        changed,
        astray,
        faults,
        oddities,
        shortfalls,
    };
    rehearsal.resources().await;
    rehearsal.readings(&history.readings).await;
    rehearsal.keep_at_most(MOST_FAULTS / 2);
    // The next call of the same method on the same resource, for each entry.
    let (mut later, mut next) = (HashMap::new(), Vec::new());
    for entry in history.entries.iter().rev() {
        next.push(later.insert((entry.call().method.id, &entry.call().resource), entry));
    }
    let deleted: BTreeSet<_> = later
        .iter()
        .filter(|(_, it)| it.call().action() == "delete" && it.is_accepted())
        .map(|(key, _)| key.1)
        .collect();
    for (entry, next) in history.entries.iter().zip(next.into_iter().rev()) {
        if entry.is_accepted() {
            rehearsal
                .write(entry, next, deleted.contains(&entry.call().resource))
                .await;
        } else {
            rehearsal.refusal(entry, next).await;
        }
    }
    for (method, size) in &history.pages {
        rehearsal.add(
            json!({"when": {"method": method}, "page": size}),
            format!("{method} came in pages of {size}"),
        );
    }
    rehearsal.keep_at_most(MOST_FAULTS);
    rehearsal
}

impl Rehearsal<'_> {
    fn keep_at_most(&mut self, most: usize) {
        let dropped = self.faults.drain(most.min(self.faults.len())..).count();
        self.shortfalls
            .extend((dropped > 0).then(|| format!("faults beyond the limit of {most}: {dropped}")));
    }

    fn add(&mut self, mut fault: Value, purpose: String) {
        // A client that makes other calls may never meet it.
        fault.put("optional", true);
        match fauxzone_faults::check(&fault) {
            Ok(()) => self.faults.push((fault, purpose)),
            Err(problem) => self
                .shortfalls
                .push(format!("{purpose}, but no rule can say so: {problem}")),
        }
    }

    async fn send(&self, request: &Request, body: &Value) -> (u16, Value) {
        let request = fauxzone_engine::ApiRequest {
            verb: request.verb.parse().unwrap_or_default(),
            host: request.host.as_deref().map(Into::into),
            target: request.target.clone(),
            body: body.to_string().into(),
            ..Default::default()
        };
        let response = self.backend.handle(&request).await;
        (
            response.status,
            serde_json::from_slice(&response.body).unwrap_or_default(),
        )
    }

    async fn get(&self, url: &str) -> (u16, Value) {
        self.send(&Request::new("GET", None, url, Value::Null), &Value::Null)
            .await
    }

    /// Makes a call again. Where the client would have read another fingerprint here, it gets that one.
    async fn repeat(&self, entry: &Entry) -> (u16, Value) {
        let (call, mut body) = (entry.call(), entry.call().body.clone());
        let own = FINGERPRINTS
            .iter()
            .find(|(action, _)| *action == call.action())
            .map_or("fingerprint", |(_, it)| it);
        for (field, path) in [
            ("fingerprint", own),
            ("labelFingerprint", "labelFingerprint"),
        ] {
            if body.given(field).is_some()
                && (entry.is_accepted() || self.changed.contains(&call.resource))
            {
                let current = self
                    .get(&format!("{}{}", call.api.plain_base, call.resource))
                    .await
                    .1;
                body.put(field, current.given(path));
            }
        }
        self.send(&entry.request, &body).await
    }

    /// How a resource differs from an observation of it, in the version of the API that showed that. `None` if it is not there.
    async fn compare(&self, observation: &Observation, is_made: bool) -> Option<Value> {
        let (status, mut served) = self
            .get(&format!(
                "{}{}",
                observation.api.plain_base, observation.name
            ))
            .await;
        let mut logged = observation.fields.clone();
        spell_as_stored(&mut served);
        fauxzone_model::spec::prune(
            &mut logged,
            &[(
                observation.api,
                observation
                    .api
                    .route("GET", &observation.name)?
                    .method
                    .response,
            )],
        );
        (status == 200).then(|| {
            Comparison {
                is_partial: observation.is_partial,
                is_made,
            }
            .edit(&served, &logged)
        })
    }

    fn mutate(&self, name: &str, change: &Value) {
        if let Ok(fault) = self
            .backend
            .add_fault(&json!({"when": {"resource": name}, "mutate": change}))
        {
            self.backend.remove_fault(fault.id);
        }
    }

    fn delete(&self, name: &str) {
        self.mutate(name, &json!({"delete": true}));
    }

    /// Compares the resources that the scenario starts with.
    async fn resources(&mut self) {
        for name in &self.start.missing {
            let Some(request) = Request::get(name) else {
                continue;
            };
            if self.send(&request, &Value::Null).await.0 == 200 {
                self.delete(name);
                self.add(
                    json!({"when": {"resource": name}, "mutate": {"delete": true}}),
                    format!("{} answered 404", short(name)),
                );
            }
        }
        for observation in &self.start.seen {
            if observation.api.name == "secretmanager"
                && observation.name.collection() == "versions"
            {
                self.shortfalls.push(format!(
                    "the payload of {}, which reads REDACTED",
                    observation.name
                ));
            }
            if let Ok(number) = observation.name.project().parse::<u64>() {
                self.shortfalls.push(format!(
                    "which project has the number {number}; what was read by it stands apart"
                ));
            }
            let Some(view) = self.compare(observation, false).await else {
                self.shortfalls
                    .push(format!("fauxzone does not serve {}", observation.name));
                continue;
            };
            if !view.is_null() && !self.start.made.contains_key(&observation.name) {
                let purpose = format!(
                    "{} differs in fields that fauxzone works out",
                    short(&observation.name)
                );
                self.add(
                    json!({"when": {"resource": observation.name}, "view": view}),
                    purpose,
                );
            }
        }
        for (name, method) in &self.start.made {
            let fault = json!({"when": {"method": method, "resource": name, "times": 1}, "mutate": {"delete": true}});
            self.add(
                fault,
                format!(
                    "the log makes {}, so it gives way when it is made again",
                    short(name)
                ),
            );
        }
    }

    /// Names what the command read, and the scenario lacks.
    async fn readings(&mut self, readings: &BTreeMap<String, Reading>) {
        let compared: HashSet<_> = self
            .start
            .seen
            .iter()
            .map(|observation| &observation.name)
            .collect();
        for (path, Reading { request, lists }) in readings {
            let Some(call) = &request.call else { continue };
            let is_gone = self.start.absent.contains(&call.resource);
            if is_gone || (call.action() == "get" && compared.contains(&call.resource)) {
                continue;
            }
            let (status, reply) = self.send(request, &call.body).await;
            if status >= 400 {
                self.shortfalls
                    .push(format!("{path}, to which fauxzone answers {status}"));
            } else if let Some(field) = lists.iter().find(|field| reply.list(field).is_empty()) {
                self.shortfalls
                    .push(format!("the {field} in the reply to {path}"));
            }
        }
    }

    async fn refusal(&mut self, entry: &Entry, next: Option<&Entry>) {
        let call = entry.call();
        let what = format!(
            "{} of {}",
            call.method.id,
            if is_poll(call) {
                "an operation".into()
            } else {
                short(&call.resource)
            }
        );
        let Some(reply) = entry.reply() else {
            let shows_effect = |status| {
                (is_create(call) && status == 409) || (call.action() == "delete" && status == 404)
            };
            let took_effect = next
                .and_then(Entry::reply)
                .is_some_and(|reply| shows_effect(reply.status));
            if took_effect {
                self.repeat(entry).await;
            }
            let how = if took_effect {
                "took effect, and its connection broke"
            } else {
                "had its connection broken"
            };
            return self.add(rules::refusal(entry, took_effect), format!("{what} {how}"));
        };
        let is_made_later = entry.follows.is_none() && self.start.made.contains_key(&call.resource);
        if reply.status == 404 && (is_made_later || self.astray.contains(&call.resource)) {
            return;
        }
        if !is_poll(call) {
            // Should the emulator accept a write, that must change nothing.
            let undo = json!({"when": {"method": call.method.id}, "outcome": {"code": "UNDONE", "message": ""}});
            let undo = if is_read(call) {
                None
            } else {
                self.backend.add_fault(&undo).ok()
            };
            let (status, body) = self.repeat(entry).await;
            undo.into_iter()
                .for_each(|fault| _ = self.backend.remove_fault(fault.id));
            if status == reply.status
                && (matches!(status, 404 | 409 | 412)
                    || agree(body.text("error.message"), reply.message()))
            {
                if status != 404 {
                    self.oddities.push(format!(
                        "{what} answered {status}, as fauxzone does with no fault: {}",
                        reply.message()
                    ));
                }
                return;
            }
        }
        let times = if entry.count > 1 {
            format!(", {} times", entry.count)
        } else {
            String::new()
        };
        self.add(
            rules::refusal(entry, false),
            format!("{what} answered {}{times}", reply.status),
        );
    }

    async fn write(&mut self, entry: &Entry, next: Option<&Entry>, is_deleted_later: bool) {
        let (call, name) = (entry.call(), &entry.call().resource);
        let what = format!("{} of {}", call.method.id, short(name));
        if is_create(call) && entry.earlier == 0 && self.start.made.contains_key(name) {
            self.delete(name);
        }
        let (_, mut body) = self.repeat(entry).await;
        self.changed.insert(name.clone());
        if let Some(link) = body.given("selfLink").filter(|_| body.has("operationType")) {
            body = self.get(link).await.1;
        }
        let own = body
            .list("error.errors")
            .first()
            .unwrap_or(body.at("error"))
            .given("message");
        match (entry.failure(), own) {
            (Some(failure), Some(own)) if agree(failure, own) => {
                let oddity = format!(
                    "the operation of {what} failed, as it does in fauxzone with no fault: {failure}"
                );
                return self.oddities.push(oddity);
            }
            (Some(failure), _) => {
                // GKE keeps a cluster or pool that it could not finish, and Compute does not.
                let is_gke = call.api.name == "container";
                let stays =
                    is_create(call) && (is_gke || !entry.results.is_empty() || is_deleted_later);
                let is_overcome =
                    next.is_some_and(|next| next.is_accepted() && next.failure().is_none());
                self.add(
                    rules::outcome(entry, failure, stays, is_overcome),
                    format!("the operation of {what} failed"),
                );
                match (is_create(call), stays) {
                    (false, _) => return,
                    (true, false) => return self.delete(name),
                    _ if is_gke && !entry.results.contains_key(name) => self.leave(
                        entry,
                        name,
                        json!({"set": {"status": "ERROR", "statusMessage": failure}}),
                    ),
                    _ => {}
                }
            }
            (None, Some(own)) if self.astray.insert(name.clone()) => {
                self.shortfalls.push(format!(
                    "fauxzone refuses {what}, which Google accepted: {own}"
                ));
            }
            _ => {}
        }
        if let Some(hold) = rules::hold(entry) {
            self.add(
                hold,
                format!(
                    "the operation of {what} was still running after {} s",
                    entry.seconds()
                ),
            );
        }
        let is_comparable = own.is_none() && call.action() != "delete";
        for result in entry.results.values().filter(|_| is_comparable) {
            if let Some(edit) = self
                .compare(result, true)
                .await
                .filter(|edit| !edit.is_null())
            {
                self.leave(entry, &result.name, edit);
            }
        }
    }

    /// Has a write leave a resource changed in this way, here and in the scenario.
    fn leave(&mut self, entry: &Entry, name: &str, mut edit: Value) {
        self.mutate(name, &edit);
        edit.put(
            "target",
            Some(name).filter(|name| *name != entry.call().resource),
        );
        let mut when = rules::from_first(entry);
        when.put("phase", "done");
        when.put("times", entry.failure().map(|_| 1));
        let purpose = format!(
            "{} left {} with other fields than fauxzone's does",
            entry.call().method.id,
            short(name)
        );
        self.add(json!({"when": when, "mutate": edit}), purpose);
    }
}
