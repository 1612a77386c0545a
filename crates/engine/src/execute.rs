//! One call's way through the emulator, whichever transport carried it: faults, service, faults, render.

use super::partial::Mask;
use super::timeline::run_blocking;
use super::{Backend, Trace};
use fauxzone_faults::{Decisions, Interception, Interruption};
use fauxzone_model::spec::{Api, Document, Type};
use fauxzone_model::world::{Json, Name, ORGANIZATION, Project};
use fauxzone_services::{ApiError, Call, Reply, Result, Transfer, Tx, history, operations};
use jiff::Timestamp;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a `wait` method holds a call before it answers with an unfinished operation.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const WAIT_POLL: Duration = Duration::from_millis(20);
/// A list in a project with more resources than this may take long.
const LARGE_PROJECT: usize = 1000;

pub(super) struct Answer {
    pub result: Result<Body>,
    /// What a `reply` rule does to the answer.
    pub interruption: Option<Interruption>,
    pub trace: Trace,
    /// Until when the same call would get the same answer if nothing were changed, where that is known.
    pub good_until: Option<Timestamp>,
}

/// A reply's JSON. It is written out after the project's lock has been let go.
pub(super) enum Body {
    Unrendered(&'static Api, Type, Document),
    Rendered(Value),
    /// Only Storage's transport gets one.
    Transfer(Transfer),
}

impl Body {
    pub fn encode(&self, pretty: bool) -> String {
        match self {
            Self::Unrendered(api, of, document) => api.render(document, *of, pretty),
            Self::Rendered(value) if pretty => {
                serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
            }
            Self::Rendered(value) => serde_json::to_string(value).unwrap_or_default(),
            Self::Transfer(_) => String::new(),
        }
    }
}

type Outcome = (Result<Body>, Option<Interruption>);

/// A panic unwinds through the transaction, which undoes the call's changes and frees its locks.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(ApiError::new(
            500,
            "fauxzone met an internal error and changed nothing. Please report this call.",
        ))
    })
}

impl Backend {
    /// `is_large` says that the call's input is, and so may take long.
    pub(super) async fn execute(&self, call: &mut Call, is_large: bool) -> Answer {
        let mut trace = Trace {
            method: Some(call.method.id),
            route: Some((call.api, call.method)),
            ..Trace::default()
        };
        let (mut decisions, mut good_until) = (Decisions::default(), None);
        let outcome = match self.project(call.resource.project()) {
            Ok(project) => {
                if call.action() == "wait" {
                    self.wait_for_operation(&project, call).await;
                }
                let is_heavy =
                    is_large || (!call.is_read() && call.service.is_heavy(&call.resource));
                let is_list = call.method.takes("pageToken");
                let is_quick = |tx: &Tx| !(is_heavy || is_list && tx.len() > LARGE_PROJECT);
                let work = |tx: &mut Tx| {
                    call.canonicalize(tx);
                    let mut interception = self.faults.intercept(
                        call.method.id,
                        &call.resource,
                        &call.body,
                        &mut decisions,
                    );
                    let outcome = intercept_and_serve(tx, call, &mut interception);
                    let is_ignored = !interception.conclude(tx)
                        && !self.faults.any_waiting()
                        && !self.faults.any_obstacle();
                    let is_alone =
                        self.world.linked_projects(&project.id).is_none() && !tx.holds_several();
                    trace.faults = std::mem::take(&mut tx.obstacles);
                    good_until = if call.is_read() && outcome.0.is_ok() && is_ignored && is_alone {
                        Some(tx.first_deadline().map_or(Timestamp::MAX, |(time, _)| time))
                    } else {
                        None
                    };
                    outcome
                };
                let outcome = self.in_turn(&project, is_quick, work).await;
                (trace.project, trace.resource) =
                    (project.id.clone(), call.resource.as_str().into());
                outcome
            }
            Err(error) => Err(error),
        };
        match outcome {
            Ok(outcome) => Answer {
                good_until,
                ..self.answer(outcome, &decisions, trace).await
            },
            Err(error) => self.answer((Err(error), None), &decisions, trace).await,
        }
    }

    /// Signing in meets only the rules that name its method, so that a rule for every call spares it.
    pub(super) async fn sign_in(&self, method: &'static str) -> Answer {
        let mut decisions = Decisions::default();
        let interruption = {
            let nowhere = [Arc::new(Project::new(ORGANIZATION, &self.world))];
            let mut tx =
                fauxzone_services::begin(self.world.begin(&nowhere, &nowhere[0]), &self.faults);
            let mut interception = self
                .faults
                .intercept(method, "", &Value::Null, &mut decisions)
                .only_by_name();
            interception
                .before(&mut tx)
                .ok()
                .flatten()
                .or_else(|| interception.after(&mut tx, true).ok().flatten())
        };
        let trace = Trace {
            method: Some(method),
            secret: true,
            ..Trace::default()
        };
        self.answer(
            (
                Ok(Body::Rendered(fauxzone_services::sign_in(method))),
                interruption,
            ),
            &decisions,
            trace,
        )
        .await
    }

    async fn answer(
        &self,
        (result, interruption): Outcome,
        decisions: &Decisions,
        trace: Trace,
    ) -> Answer {
        let mut faults = decisions.labels();
        faults.extend(
            trace
                .faults
                .iter()
                .filter(|label| !decisions.labels().contains(label))
                .cloned(),
        );
        let lacked = result
            .as_ref()
            .err()
            .and_then(|error| Some((error.lacks?, error.message.clone())));
        let trace = Trace {
            time: self.world.now(),
            faults,
            lacked,
            ..trace
        };
        if !decisions.delay().is_zero() {
            tokio::time::sleep(decisions.delay().unsigned_abs()).await;
        }
        Answer {
            result,
            interruption,
            trace,
            good_until: None,
        }
    }

    /// Most calls take microseconds, and run on the thread that read them. One that may take long, or that finds its
    /// project busy, queues for the project and then leaves that thread's other connections to another.
    async fn in_turn<T>(
        &self,
        project: &Arc<Project>,
        is_quick: impl FnOnce(&Tx) -> bool,
        mut work: impl FnMut(&mut Tx) -> T,
    ) -> Result<T> {
        if let Some(result) = contained(|| self.transact_quickly(project, is_quick, &mut work))? {
            return Ok(result);
        }
        let _turn = project.queue.lock().await;
        run_blocking(|| contained(|| self.transact(std::slice::from_ref(project), work)))
    }

    /// Lets time pass, with no lock held, while the operation that a `wait` call names is unfinished.
    async fn wait_for_operation(&self, project: &Arc<Project>, call: &mut Call) {
        let started = Instant::now();
        let mut is_unfinished = |tx: &mut Tx| {
            call.canonicalize(tx);
            tx.text_of(&call.resource)
                .is_some_and(|operation| operation.at("status") != "DONE")
        };
        while self
            .in_turn(project, |_| true, &mut is_unfinished)
            .await
            .unwrap_or(false)
            && started.elapsed() < LONGEST_WAIT
        {
            tokio::time::sleep(WAIT_POLL).await;
        }
    }
}

fn intercept_and_serve(tx: &mut Tx, call: &Call, interception: &mut Interception) -> Outcome {
    tx.begin_call();
    let early = match interception.before(tx) {
        Err(error) => return (Err(error), None),
        Ok(Some(early)) if !early.cuts_real_reply() => {
            return (Ok(Body::Rendered(Value::Null)), Some(early));
        }
        Ok(early) => early,
    };
    tx.begin_call();
    let result = tx.atomically(|tx| serve(tx, call, interception));
    if early.is_some() {
        tx.undo_call();
    }
    match interception.after(tx, result.is_ok()) {
        Ok(late) => (result, early.or(late)),
        Err(error) => (Err(error), None),
    }
}

/// Runs the service, starts its operation if it has one, and shapes the reply for the client.
fn serve(tx: &mut Tx, call: &Call, interception: &mut Interception) -> Result<Body> {
    fauxzone_services::check_enabled(tx, call)?;
    let (api, of) = (call.api, call.method.response);
    let fields = call
        .query
        .given("fields")
        .or(call.query.given("$fields"))
        .filter(|_| call.flaw.is_none());
    let mask = fields.map(|text| Mask::parse(text, api, of)).transpose()?;
    let size_parameter = ["maxResults", "pageSize"]
        .into_iter()
        .find(|parameter| call.method.takes(parameter));
    let reply =
        match size_parameter.and_then(|parameter| Some((parameter, interception.page_size(tx)?))) {
            Some((parameter, limit)) => {
                let mut smaller = call.clone();
                let asked = call
                    .query
                    .int(parameter)
                    .filter(|size| *size != 0)
                    .unwrap_or(500);
                smaller.query.put(parameter, asked.min(limit.into()));
                smaller.serve(tx)?
            }
            None => call.serve(tx)?,
        };
    let document = match reply {
        Reply::Document(document) => {
            tx.wake_after_call(tx.now);
            document
        }
        Reply::Operation(mut planned) => {
            let hold = interception.steer(tx, &mut planned);
            operations::begin(tx, call, planned, hold).into()
        }
        Reply::Transfer(transfer) => return Ok(Body::Transfer(transfer)),
    };
    if mask.is_none() && tx.catalogue.as_of.is_none() && !interception.may_change(&document) {
        return Ok(Body::Unrendered(api, of, document));
    }
    let mut value = api.project(&document, of);
    history::turn_back(tx, &mut value);
    interception.show(tx, &mut value, (api, of));
    if let Some(mask) = mask {
        mask.apply(&mut value);
    }
    Ok(Body::Rendered(value))
}
