//! A call's way through the emulator, whichever transport carried it. The stages are, in order:
//!
//! 1. **Lock** the project and catch up with what has come due: [`Backend::in_turn`].
//! 2. **Faults before**, which may answer in the service's place: [`run_stages`].
//! 3. **Authorize**, which refuses only under `--enforce-iam`: [`Backend::authorize`].
//! 4. **Serve**, from the past if the call is a read that lags: [`serve`].
//! 5. **Shape** the reply for the client: [`shape`].
//! 6. **Faults after**: [`run_stages`] again.
//! 7. **Finish**, with no lock held, by noting the faults that fired and waiting out their delay: [`Backend::finish`].

use super::partial::Mask;
use super::timeline::run_blocking;
use super::{Answer, Backend, Body, Trace};
use fauxzone_faults::{Decisions, Interception, Interruption};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name, Project};
use fauxzone_services::access::{self, Need};
use fauxzone_services::{ApiError, Call, Caller, Reply, Result, Tx, history, locks, operations};
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a `wait` method holds a call before it answers with an unfinished operation.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const WAIT_POLL: Duration = Duration::from_millis(20);
/// A list in a project with more resources than this may take long.
const LARGE_PROJECT: usize = 1000;
/// The size of page that a `page` rule takes a call to have asked for, if it asked for none.
const DEFAULT_PAGE_SIZE: i64 = 500;

/// What the stages inside the transaction made of a call.
struct Outcome {
    result: Result<Body>,
    interruption: Option<Interruption>,
}

impl Outcome {
    fn failed(error: ApiError) -> Self {
        Self {
            result: Err(error),
            interruption: None,
        }
    }
}

impl Backend {
    /// Takes a call through every stage. `is_large` says that its input is, so that it may take long.
    pub async fn execute(&self, call: &mut Call, is_large: bool) -> Answer {
        let mut trace = Trace {
            method: Some(call.method.id),
            route: Some((call.api, call.method)),
            caller: call.caller.clone(),
            ..Trace::default()
        };
        let mut decisions = Decisions::default();
        let outcome = match self.project(call.resource.project()) {
            Ok(project) => {
                if call.action() == "wait" {
                    self.wait_for_operation(&project, call).await;
                }
                if self.world.serves_kubernetes {
                    self.wait_for_drains(&project, call).await;
                }
                let is_heavy =
                    is_large || (!call.is_read() && call.service.is_heavy(&call.resource));
                let is_list = call.method.takes("pageToken");
                let is_quick = |tx: &Tx| !(is_heavy || is_list && tx.len() > LARGE_PROJECT);
                let work = |tx: &mut Tx| {
                    let outcome = self.run_call(tx, call, &mut trace.needs, &mut decisions);
                    trace.faults = std::mem::take(&mut tx.blocking_faults);
                    trace.warnings = tx.warnings.take();
                    trace.broken_rules = tx.broken_rules.take();
                    outcome
                };
                let outcome = self.in_turn(&project, is_quick, work).await;
                trace.project = project.id.clone();
                trace.resource = call.resource.as_str().into();
                outcome.unwrap_or_else(Outcome::failed)
            }
            Err(error) => Outcome::failed(error),
        };
        if let Err(error) = &outcome.result
            && let Some(entry) = &error.lacks
            && let Some(patch) = self.world.catalogue().patch_for(entry)
        {
            trace.lacked = Some((patch, error.message.clone()));
        }
        self.finish(&mut trace, &decisions).await;
        Answer {
            result: outcome.result,
            interruption: outcome.interruption,
            trace,
        }
    }

    /// The part of a call that holds the lock. It is run again if the call turns out to need another project.
    fn run_call(
        &self,
        tx: &mut Tx,
        call: &mut Call,
        needs: &mut Vec<Need>,
        decisions: &mut Decisions,
    ) -> Outcome {
        call.canonicalize(tx);
        let found = access::needs(tx, call);
        *needs = self.authorize(tx, &call.caller, found, decisions);
        let mut interception =
            self.faults
                .intercept(call.method.id, &call.resource, &call.body, decisions);
        let outcome =
            run_stages(tx, call, needs, &mut interception).unwrap_or_else(Outcome::failed);
        interception.update_windows(tx);
        if self.world.longest_lag().is_some() {
            // A rule may have been spent since the last call, and changes have grown older.
            self.faults.update_longest_lag(&self.world);
            tx.trim_history();
        }
        outcome
    }

    /// Under `--enforce-iam`, marks the needs that are denied. A `lag` rule has the policies read as they were.
    pub(super) fn authorize(
        &self,
        tx: &mut Tx,
        caller: &Caller,
        mut needs: Vec<Need>,
        decisions: &mut Decisions,
    ) -> Vec<Need> {
        if !self.world.enforces_iam {
            return needs;
        }
        let Some(first) = needs.first() else {
            return needs;
        };
        let judge = |tx: &Tx| access::judge(tx, caller, &needs);
        let denied = if self.world.longest_lag().is_none() {
            judge(tx)
        } else {
            let resource = &first.resource;
            let mut interception =
                self.faults
                    .intercept(access::AUTHORIZE, resource, &Value::Null, decisions);
            interception.lagged(tx, resource, judge)
        };
        for position in denied {
            needs[position].is_denied = true;
        }
        needs
    }

    /// The last stage. The rules that fired go before the shortages that `trace` lists already.
    pub(super) async fn finish(&self, trace: &mut Trace, decisions: &Decisions) {
        let fired = decisions.labels();
        trace.faults.retain(|label| !fired.contains(label));
        trace.faults.splice(..0, fired);
        trace.time = self.world.now();
        trace.as_of = decisions.as_of;
        let delay = decisions.delay();
        if !delay.is_zero() {
            tokio::time::sleep(delay.unsigned_abs()).await;
        }
    }

    /// Most calls take microseconds, and run on the thread that read them. One that finds its project busy queues for
    /// it. One that may take long queues too, and then leaves that thread's other connections to another.
    async fn in_turn<T>(
        &self,
        project: &Arc<Project>,
        is_quick: impl Fn(&Tx) -> bool,
        mut work: impl FnMut(&mut Tx) -> T,
    ) -> Result<T> {
        let mut try_here = || catch_panic(|| self.transact_quickly(project, &is_quick, &mut work));
        if let Some(result) = try_here()? {
            return Ok(result);
        }
        let _turn = project.queue.lock().await;
        // The project may have been only busy, and moving to another thread costs more than most calls do.
        if let Some(result) = try_here()? {
            return Ok(result);
        }
        run_blocking(|| catch_panic(|| self.transact(std::slice::from_ref(project), work)))
    }

    /// Lets time pass, with no lock held, while the operation that a `wait` call names is unfinished.
    async fn wait_for_operation(&self, project: &Arc<Project>, call: &mut Call) {
        let started = Instant::now();
        let mut is_unfinished = |tx: &mut Tx| {
            call.canonicalize(tx);
            tx.text_of(&call.resource)
                .is_some_and(|it| it.at("status") != "DONE" && it.at("done") != true)
        };
        while let Ok(true) = self.in_turn(project, |_| true, &mut is_unfinished).await
            && started.elapsed() < LONGEST_WAIT
        {
            tokio::time::sleep(WAIT_POLL).await;
        }
    }
}

/// A panic unwinds through the transaction, which undoes the call's changes and frees its locks.
fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(ApiError::new(
            500,
            "fauxzone met an internal error and changed nothing. Please report this call.",
        ))
    })
}

/// Runs the service between the two phases of faults. An error is that of a rule which could not make its change.
fn run_stages(
    tx: &mut Tx,
    call: &Call,
    needs: &[Need],
    interception: &mut Interception,
) -> Result<Outcome> {
    tx.begin_call();
    let early = interception.before(tx)?;
    if early.as_ref().is_some_and(|early| !early.cuts_real_reply()) {
        return Ok(Outcome {
            result: Ok(Body::Rendered(Value::Null)),
            interruption: early,
        });
    }
    // What the rules have changed stays, even if the call is undone.
    tx.begin_call();
    let result = tx.atomically(|tx| serve(tx, call, needs, interception));
    if early.is_some() {
        // The call ran only to give a reply that can be cut short.
        tx.undo_call();
    }
    let late = interception.after(tx, result.is_ok())?;
    Ok(Outcome {
        result,
        interruption: early.or(late),
    })
}

/// Runs the service, and starts its operation if it has one.
fn serve(
    tx: &mut Tx,
    call: &Call,
    needs: &[Need],
    interception: &mut Interception,
) -> Result<Body> {
    fauxzone_services::check_enabled(tx, call)?;
    let narrowed = enforce(tx, call, needs)?;
    let call = narrowed.as_ref().unwrap_or(call);
    let mask = mask_of(call)?;
    let smaller = with_smaller_page(tx, call, interception);
    let call = smaller.as_ref().unwrap_or(call);
    let lock_request = locks::Request::new(tx, call);
    let present = call.serve(tx);
    let reply = interception.apply_lags(tx, call, present)?;
    let document = match reply {
        Reply::Document(document) => {
            tx.wake_after_call(tx.now);
            document
        }
        Reply::Operation(mut planned) => {
            let claims = lock_request.check(tx)?;
            let hold = interception.plan_operation(tx, &mut planned);
            claims.take(tx, &planned, hold);
            operations::begin(tx, call, planned, hold).into()
        }
        Reply::Transfer(transfer) => return Ok(Body::Transfer(transfer)),
    };
    Ok(shape(tx, call, interception, document, mask))
}

/// Refuses a call that its caller may not make. Gives another in place of one that asks what its caller may do.
fn enforce(tx: &Tx, call: &Call, needs: &[Need]) -> Result<Option<Call>> {
    if !tx.world.enforces_iam {
        return Ok(None);
    }
    access::check_account(tx, &call.caller)?;
    if let Some(error) = access::refusal(call, needs) {
        // The service reports a late error through an operation.
        if !error.is_late {
            return Err(error);
        }
        let flaw = call.flaw.clone().or(Some(error));
        return Ok(Some(Call {
            flaw,
            ..call.clone()
        }));
    }
    let is_test = call.action() == "testIamPermissions";
    Ok(is_test.then(|| access::with_held_permissions(tx, call)))
}

/// The call's `fields` parameter. A call that has another flaw is refused for that one.
fn mask_of(call: &Call) -> Result<Option<Mask>> {
    let fields = call.query.given("fields").or(call.query.given("$fields"));
    match fields {
        Some(text) if call.flaw.is_none() => {
            Mask::parse(text, call.api, call.method.response).map(Some)
        }
        _ => Ok(None),
    }
}

/// The call as a `page` rule rewrites it, if one fires.
fn with_smaller_page(tx: &Tx, call: &Call, interception: &mut Interception) -> Option<Call> {
    let parameter = ["maxResults", "pageSize"]
        .into_iter()
        .find(|parameter| call.method.takes(parameter))?;
    let limit = interception.page_size(tx)?;
    let asked = match call.query.int(parameter) {
        None | Some(0) => DEFAULT_PAGE_SIZE,
        Some(size) => size,
    };
    let mut smaller = call.clone();
    smaller.query.put(parameter, asked.min(limit.into()));
    Some(smaller)
}

/// Applies the catalogue's day, the `view` rules and the mask. Most replies meet none of them, and are not parsed.
fn shape(
    tx: &Tx,
    call: &Call,
    interception: &mut Interception,
    document: Document,
    mask: Option<Mask>,
) -> Body {
    let api = call.api;
    let of = call.method.response;
    if mask.is_none() && tx.catalogue.as_of.is_none() && !interception.may_change(&document) {
        return Body::Unrendered(api, of, document);
    }
    let mut value = api.project(&document, of);
    history::turn_back(tx, &mut value);
    interception.apply_views(tx, &mut value, (api, of));
    if let Some(mask) = mask {
        mask.apply(&mut value);
    }
    Body::Rendered(value)
}
