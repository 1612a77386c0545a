//! One call's meeting with the rules in force, stage by stage.

use super::format::{Effect, Phase, Reply, Transport};
use super::placeholders::Occasion;
use super::rule::{Action, Window};
use super::view::Viewer;
use super::{Armed, Faults, mutate};
use crate::services::operations::{Hold, Planned};
use crate::services::{self, ApiError, Result};
use crate::world::{Failure, Step, Tx};
use jiff::SignedDuration;
use serde_json::Value;
use std::sync::Arc;

/// What a `reply` rule sends.
pub(crate) struct Interruption {
    /// `None` leaves the API's own answer to be sent, or cut short.
    pub status: Option<u16>,
    pub error: ApiError,
    pub body: Option<String>,
    pub headers: Vec<(String, String)>,
    pub transport: Option<Transport>,
}

pub(crate) struct Encounter<'a> {
    rules: Arc<[Arc<Armed>]>,
    method: &'a str,
    resource: &'a str,
    body: &'a Value,
    /// Whether any rule has an interest in this call, even one that did not fire. If none has, the same call gets the
    /// same answer until the state or the rules change.
    pub noticed: bool,
    /// The labels of the faults that fired.
    pub fired: Vec<Arc<str>>,
    pub delay: SignedDuration,
}

impl Faults {
    pub fn meet<'a>(&self, method: &'a str, resource: &'a str, body: &'a Value) -> Encounter<'a> {
        Encounter {
            rules: self.armed(),
            method,
            resource,
            body,
            noticed: false,
            fired: Vec::new(),
            delay: SignedDuration::ZERO,
        }
    }
}

impl Encounter<'_> {
    /// Keeps only the rules whose `method` selects nothing outside this call's API.
    pub fn only_by_name(mut self) -> Self {
        let api = self.method.split('.').next().unwrap_or_default();
        let named = |armed: &&Arc<Armed>| {
            armed.rule.calls.methods.as_ref().is_some_and(|ids| ids.iter().all(|id| id.starts_with(api)))
        };
        self.rules = self.rules.iter().filter(named).cloned().collect();
        self
    }

    fn count(&mut self, tx: &Tx, armed: &Armed) -> bool {
        self.noticed = true;
        let fires = armed.fires(tx.now);
        if fires && !self.fired.contains(&armed.label) {
            self.fired.push(armed.label.clone());
        }
        fires
    }

    fn fires(&mut self, tx: &Tx, armed: &Armed) -> bool {
        let rule = &armed.rule;
        !rule.needs_no_call()
            && rule.calls.matches_call(self.method, self.body)
            && rule.selects(tx, self.resource)
            && self.count(tx, armed)
    }

    fn occasion<'t>(&'t self, tx: &'t Tx) -> Occasion<'t> {
        Occasion { tx, method: self.method, resource: self.resource }
    }

    /// The steps of a `mutate` rule, if it fires.
    fn mutation(&mut self, tx: &Tx, armed: &Armed) -> Vec<Step> {
        let Action::Mutate { change, target, first } = &armed.rule.action else { return Vec::new() };
        if !self.fires(tx, armed) {
            return Vec::new();
        }
        let names = target
            .as_ref()
            .map_or_else(|| vec![self.resource.into()], |glob| mutate::targets(tx, glob, *first, |_| true));
        names.iter().flat_map(|name| mutate::steps(change, Occasion { resource: name, ..self.occasion(tx) })).collect()
    }

    /// Runs the rules of the phase `before`, up to the first `reply` that fires.
    pub fn before(&mut self, tx: &mut Tx) -> Result<Option<Interruption>> {
        self.run(tx, Phase::Before, true)
    }

    /// Runs the rules of the phase `after`. Mutations follow only a call that succeeded.
    pub fn after(&mut self, tx: &mut Tx, succeeded: bool) -> Result<Option<Interruption>> {
        self.run(tx, Phase::After, succeeded)
    }

    fn run(&mut self, tx: &mut Tx, phase: Phase, may_mutate: bool) -> Result<Option<Interruption>> {
        for armed in self.rules.clone().iter().filter(|armed| armed.rule.phase == phase) {
            match &armed.rule.action {
                Action::Reply(reply) if self.fires(tx, armed) => {
                    return Ok(Some(interruption(reply, self.occasion(tx))));
                }
                Action::Delay(delay) if self.fires(tx, armed) => self.delay = self.delay.saturating_add(*delay),
                Action::Mutate { .. } if may_mutate => {
                    self.mutation(tx, armed).iter().try_for_each(|step| services::run_step(tx, step))?;
                    tx.commit();
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The smallest page that the rules allow a call that can page.
    pub fn page_size(&mut self, tx: &Tx) -> Option<u32> {
        let rules = self.rules.clone();
        let limit = |armed: &Arc<Armed>| match armed.rule.action {
            Action::Page(size) if self.fires(tx, armed) => Some(size),
            _ => None,
        };
        rules.iter().filter_map(limit).min()
    }

    /// Decides how and when the operation of an accepted call ends.
    pub fn steer(&mut self, tx: &mut Tx, operation: &mut Planned) -> Option<Hold> {
        let (mut hold, mut outcome, mut steps) = (None, None, Vec::new());
        for armed in self.rules.clone().iter() {
            match &armed.rule.action {
                Action::Outcome(given) if outcome.is_none() && self.fires(tx, armed) => outcome = Some(given.clone()),
                Action::Hold(span) if hold.is_none() && self.fires(tx, armed) => {
                    hold = Some(span.map_or(Hold::Until(armed.id), Hold::For))
                }
                Action::Mutate { .. } if armed.rule.phase == Phase::Done => steps.extend(self.mutation(tx, armed)),
                _ => {}
            }
        }
        if let Some(outcome) = outcome {
            let message = self.occasion(tx).text(&outcome.message);
            operation.failure = Some(Failure { status: outcome.status.unwrap_or(400), code: outcome.code, message });
            if outcome.effect == Effect::Rollback {
                tx.roll_back_resources();
            }
        }
        tx.on_done.extend(steps);
        hold
    }

    /// Applies the `view` rules to a reply.
    pub fn show(&mut self, tx: &Tx, reply: &mut Value) {
        self.view(tx, reply, |encounter, armed| encounter.count(tx, armed));
    }

    /// Shows what [`Self::show`] would, and counts nothing.
    pub fn preview(&mut self, tx: &Tx, reply: &mut Value) {
        self.view(tx, reply, |_, armed| {
            let progress = armed.progress.lock();
            armed.is_open(&progress, tx.now)
                && progress.matched >= armed.rule.skip
                && armed.rule.times.is_none_or(|times| progress.fired < times)
        });
    }

    fn view(&mut self, tx: &Tx, reply: &mut Value, decide: impl Fn(&mut Self, &Armed) -> bool) {
        let (method, subject, body) = (self.method, self.resource, self.body);
        for armed in self.rules.clone().iter() {
            if let Action::View(change) = &armed.rule.action
                && armed.rule.calls.matches_call(method, body)
            {
                let mut decision = None;
                let fires = &mut || *decision.get_or_insert_with(|| decide(self, armed));
                Viewer { tx, method, rule: &armed.rule, change, fires }.apply(reply, subject);
            }
        }
    }

    /// Opens and closes the windows that were waiting for this call.
    pub fn conclude(&mut self, tx: &Tx) {
        for armed in self
            .rules
            .iter()
            .filter(|armed| armed.rule.project.as_ref().is_none_or(|glob| glob.matches(&tx.project.id)))
        {
            let awaited = |window: &Option<Window>| matches!(window, Some(Window::Call(call)) if call.matches_call(self.method, self.body) && call.matches_name(self.resource));
            let (opens, closes) = (awaited(&armed.rule.after), awaited(&armed.rule.until));
            if opens || closes {
                self.noticed = true;
                let mut progress = armed.progress.lock();
                progress.closed |= closes && armed.is_open(&progress, tx.now);
                progress.opened |= opens;
            }
        }
    }
}

fn interruption(reply: &Reply, occasion: Occasion) -> Interruption {
    let status = reply.status.or(reply.body.as_ref().map(|_| 200));
    let phrase = status.and_then(|status| http::StatusCode::from_u16(status).ok()?.canonical_reason());
    let message = occasion.text(reply.message.as_deref().or(phrase).unwrap_or("Error"));
    let mut error = ApiError::new(status.unwrap_or(500), message);
    if let Some(reason) = &reply.reason {
        error = error.because(reason.clone());
    }
    error.code = reply.code.clone().map_or(error.code, Into::into);
    error.domain = reply.domain.clone().map_or(error.domain, Into::into);
    error.details = reply.details.iter().map(|detail| occasion.json(detail)).collect();
    let headers = reply.headers.clone().into_iter().collect();
    Interruption { status, error, body: reply.body.clone(), headers, transport: reply.transport }
}
