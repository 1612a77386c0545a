//! One call's meeting with the rules in force, stage by stage.

use super::account::{self, Deed};
use super::format::{Effect, Phase, Reply, Transport};
use super::rule::{Action, Window};
use super::view::Viewer;
use super::{Armed, Faults, mutate};
use fauxzone_model::spec::{Api, Document, Type};
use fauxzone_model::world::{Failure, Step};
use fauxzone_services::operations::{Hold, Planned};
use fauxzone_services::{ApiError, Placeholders, Result, Tx};
use jiff::SignedDuration;
use serde_json::Value;
use std::sync::Arc;

/// What a `reply` rule sends.
pub struct Interruption {
    /// `None` leaves the API's own answer to be sent, or cut short.
    pub status: Option<u16>,
    pub error: ApiError,
    pub body: Option<String>,
    pub headers: Vec<(String, String)>,
    pub transport: Option<Transport>,
}

impl Interruption {
    /// A truncated reply is the real one cut short, so the call must run unless the rule has its own reply.
    pub fn cuts_real_reply(&self) -> bool {
        self.status.is_none() && self.transport == Some(Transport::Truncate)
    }
}

/// The reply to a call on which a rule could not make its change.
impl From<ApiError> for Interruption {
    fn from(error: ApiError) -> Self {
        Self {
            status: Some(error.status),
            error,
            body: None,
            headers: Vec::new(),
            transport: None,
        }
    }
}

/// Why a node or a pod is not ready.
#[derive(Clone, PartialEq)]
pub struct Trouble {
    /// The fault's label.
    pub fault: Arc<str>,
    pub message: String,
}

/// What the rules have decided about a call. It outlasts a doomed transaction, so that a call counts only once.
#[derive(Default)]
pub struct Decisions {
    /// The rules that the call has been counted by, and whether each fired.
    by_rule: Vec<(Arc<Armed>, bool)>,
}

impl Decisions {
    /// The labels of the faults that fired.
    pub fn labels(&self) -> Vec<Arc<str>> {
        let mut labels = Vec::new();
        for (armed, _) in self.by_rule.iter().filter(|(_, fired)| *fired) {
            if !labels.iter().any(|known| Arc::ptr_eq(known, &armed.label)) {
                labels.push(armed.label.clone());
            }
        }
        labels
    }

    pub fn delay(&self) -> SignedDuration {
        let delays = self
            .by_rule
            .iter()
            .filter_map(|(armed, fired)| match armed.rule.action {
                Action::Delay(delay) if *fired => Some(delay),
                _ => None,
            });
        delays.fold(SignedDuration::ZERO, SignedDuration::saturating_add)
    }
}

pub struct Interception<'a> {
    /// Every rule in force. A view can change a resource inside the reply to a call about another.
    all: Arc<[Arc<Armed>]>,
    /// Those that are about the call, or wait for one.
    rules: Arc<[Arc<Armed>]>,
    method: &'a str,
    resource: &'a str,
    body: &'a Value,
    decisions: &'a mut Decisions,
}

impl Faults {
    pub fn intercept<'a>(
        &self,
        method: &'a str,
        resource: &'a str,
        body: &'a Value,
        decisions: &'a mut Decisions,
    ) -> Interception<'a> {
        let is_concerned = |armed: &&Arc<Armed>| {
            let rule = &armed.rule;
            let awaits_call = [&rule.after, &rule.until]
                .iter()
                .any(|window| matches!(window, Some(Window::Call(_))));
            awaits_call
                || (rule.calls.matches_name(resource) && rule.calls.matches_call(method, body))
        };
        let all = self.armed();
        let rules = all.iter().filter(is_concerned).cloned().collect();
        Interception {
            all,
            rules,
            method,
            resource,
            body,
            decisions,
        }
    }
}

impl Interception<'_> {
    /// Keeps only the rules whose `method` selects nothing outside this call's API.
    pub fn only_by_name(mut self) -> Self {
        let api = self.method.split('.').next().unwrap_or_default();
        let named = |armed: &&Arc<Armed>| {
            armed
                .rule
                .calls
                .methods
                .as_ref()
                .is_some_and(|ids| ids.iter().all(|id| id.starts_with(api)))
        };
        self.rules = self.rules.iter().filter(named).cloned().collect();
        self
    }

    fn count(&mut self, tx: &Tx, armed: &Arc<Armed>) -> bool {
        if let Some((_, fired)) = self
            .decisions
            .by_rule
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, armed))
        {
            return *fired;
        }
        // What a doomed transaction sees may be wrong.
        if tx.is_doomed() {
            return false;
        }
        let fires = armed.fires(tx.now);
        if fires {
            armed
                .progress
                .lock()
                .account
                .note_call(self.method, self.resource);
        }
        self.decisions.by_rule.push((armed.clone(), fires));
        fires
    }

    fn fires(&mut self, tx: &Tx, armed: &Arc<Armed>) -> bool {
        let rule = &armed.rule;
        !rule.needs_no_call()
            && rule.calls.matches_call(self.method, self.body)
            && rule.selects(tx, self.resource)
            && self.count(tx, armed)
    }

    fn occasion<'t>(&'t self, tx: &'t Tx) -> Placeholders<'t> {
        Placeholders {
            tx,
            method: self.method,
            resource: self.resource,
        }
    }

    /// The steps of a `mutate` rule, if it fires.
    fn mutation(&mut self, tx: &Tx, armed: &Arc<Armed>) -> Vec<Step> {
        let Action::Mutate {
            change,
            target,
            first,
        } = &armed.rule.action
        else {
            return Vec::new();
        };
        if !self.fires(tx, armed) {
            return Vec::new();
        }
        let names = target.as_ref().map_or_else(
            || vec![self.resource.into()],
            |glob| mutate::targets(tx, glob, *first, |_| true),
        );
        let mut steps = Vec::new();
        for name in &names {
            let actions = mutate::actions(
                change,
                Placeholders {
                    resource: name,
                    ..self.occasion(tx)
                },
            );
            steps.extend(
                actions
                    .into_iter()
                    .filter_map(|action| tx.step(name, action)),
            );
        }
        steps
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
        for armed in self
            .rules
            .clone()
            .iter()
            .filter(|armed| armed.rule.phase == phase)
        {
            match &armed.rule.action {
                Action::Reply(reply) if self.fires(tx, armed) => {
                    return Ok(Some(interruption(reply, self.occasion(tx))));
                }
                Action::Delay(_) => {
                    self.fires(tx, armed);
                }
                Action::Mutate { change, .. } if may_mutate => {
                    let steps = self.mutation(tx, armed);
                    let before = touched(tx, &steps);
                    tx.atomically(|tx| steps.iter().try_for_each(|step| tx.run(step)))?;
                    for (name, before) in before.iter().filter(|_| !tx.is_doomed()) {
                        let effect = mutate::effect(tx, name, change, before);
                        armed.progress.lock().account.note(effect);
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// What a `reply` rule says of a thing that is looked at again and again. A rule counts the thing once, when it
    /// first meets it with its window open.
    pub fn lasting(&mut self, tx: &Tx) -> Option<Trouble> {
        for armed in self.rules.clone().iter() {
            let Action::Reply(reply) = &armed.rule.action else {
                continue;
            };
            let is_open = armed.is_open(&armed.progress.lock(), tx.now);
            if is_open && self.fires(tx, armed) {
                let message = interruption(reply, self.occasion(tx)).error.message;
                return Some(Trouble {
                    fault: armed.label.clone(),
                    message,
                });
            }
        }
        None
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
                Action::Outcome(given) if outcome.is_none() && self.fires(tx, armed) => {
                    outcome = Some(given.clone())
                }
                Action::Hold(span) if hold.is_none() && self.fires(tx, armed) => {
                    hold = Some(span.map_or(Hold::Until(armed.key), Hold::For))
                }
                Action::Mutate { change, .. } if armed.rule.phase == Phase::Done => {
                    let planned = self.mutation(tx, armed);
                    // The change is yet to come, so the account has it as it would be now.
                    for (resource, before) in touched(tx, &planned) {
                        let mut after = before.clone();
                        Placeholders {
                            resource,
                            ..self.occasion(tx)
                        }
                        .edit(&change.edit)
                        .apply(&mut after);
                        let effect = account::Effect::new(
                            tx,
                            resource,
                            Deed::of(change),
                            Some((&before, &after)),
                        );
                        armed.progress.lock().account.note(effect);
                    }
                    steps.extend(planned);
                }
                _ => {}
            }
        }
        if let Some(outcome) = outcome {
            let message = self.occasion(tx).text(&outcome.message);
            operation.failure = Some(Failure {
                status: outcome.status.unwrap_or(400),
                code: outcome.code,
                message,
            });
            if outcome.effect == Effect::Rollback {
                tx.undo_call();
            }
        }
        tx.on_done.extend(steps);
        hold
    }

    /// Whether a `view` rule might change a reply. Most cannot, and then it need not be parsed.
    pub fn may_change(&self, reply: &Document) -> bool {
        let mut selectors = Vec::new();
        for rule in self.all.iter().map(|armed| &armed.rule) {
            if let Action::View(change) = &rule.action
                && rule.calls.matches_call(self.method, self.body)
            {
                if change.relocate.is_some() {
                    return true;
                }
                selectors.push(&rule.calls);
            }
        }
        let is_selected = |name: &str| selectors.iter().any(|calls| calls.matches_name(name));
        !selectors.is_empty() && (is_selected(self.resource) || reply.may_hold(&is_selected))
    }

    /// Applies the `view` rules to a reply, whose type is `of`.
    pub fn show(&mut self, tx: &Tx, reply: &mut Value, of: (&Api, Type)) {
        self.view(tx, reply, of, true, |interception, armed| {
            interception.count(tx, armed)
        });
    }

    /// Shows what [`Self::show`] would, and counts nothing.
    pub fn preview(&mut self, tx: &Tx, reply: &mut Value, of: (&Api, Type)) {
        self.view(tx, reply, of, false, |_, armed| armed.would_fire(tx.now));
    }

    fn view(
        &mut self,
        tx: &Tx,
        reply: &mut Value,
        of: (&Api, Type),
        is_real: bool,
        decide: impl Fn(&mut Self, &Arc<Armed>) -> bool,
    ) {
        let (method, subject, body) = (self.method, self.resource, self.body);
        for armed in self.all.clone().iter() {
            if let Action::View(change) = &armed.rule.action
                && armed.rule.calls.matches_call(method, body)
            {
                let mut decision = None;
                let fires = &mut || *decision.get_or_insert_with(|| decide(self, armed));
                Viewer {
                    tx,
                    method,
                    rule: &armed.rule,
                    change,
                    fires,
                    witness: is_real.then_some(armed),
                }
                .apply(reply, subject, of);
            }
        }
    }

    /// Opens and closes the windows that were waiting for this call.
    pub fn conclude(&mut self, tx: &Tx) {
        let is_awaited = |window: &Option<Window>| match window {
            Some(Window::Call(call)) => {
                call.matches_call(self.method, self.body) && call.matches_name(self.resource)
            }
            _ => false,
        };
        for armed in self.rules.iter() {
            let (opens, closes) = (is_awaited(&armed.rule.after), is_awaited(&armed.rule.until));
            if (opens || closes)
                && !tx.is_doomed()
                && armed
                    .rule
                    .project
                    .as_ref()
                    .is_none_or(|glob| glob.matches(&tx.project.id))
            {
                let mut progress = armed.progress.lock();
                if closes && armed.is_open(&progress, tx.now) {
                    progress.closed = Some(tx.now);
                }
                if opens {
                    progress.opened.get_or_insert(tx.now);
                }
            }
        }
    }
}

/// The first resources that steps are for, as they are now.
fn touched<'s>(tx: &Tx, steps: &'s [Step]) -> Vec<(&'s str, Value)> {
    steps
        .iter()
        .take(account::MOST_EFFECTS)
        .filter_map(|step| Some((&*step.resource, tx.get(&step.resource)?)))
        .collect()
}

fn interruption(reply: &Reply, occasion: Placeholders) -> Interruption {
    let status = reply.status.or(reply.body.as_ref().map(|_| 200));
    let phrase =
        status.and_then(|status| http::StatusCode::from_u16(status).ok()?.canonical_reason());
    let message = occasion.text(reply.message.as_deref().or(phrase).unwrap_or("Error"));
    let mut error = ApiError::new(status.unwrap_or(500), message);
    if let Some(reason) = &reply.reason {
        error = error.because(reason.clone());
    }
    error.code = reply.code.clone().map_or(error.code, Into::into);
    error.domain = reply.domain.clone().map_or(error.domain, Into::into);
    error.details = reply
        .details
        .iter()
        .map(|detail| occasion.json(detail))
        .collect();
    let headers = reply.headers.clone().into_iter().collect();
    Interruption {
        status,
        error,
        body: reply.body.clone(),
        headers,
        transport: reply.transport,
    }
}
