//! Starts operations, and finishes them when their time comes.

use super::{ApiError, Call, Service, Tx};
use fauxzone_model::world::{Action, Failure, Glob, Tag, Task, later};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

/// An operation as its service describes it.
pub struct Planned {
    pub name: String,
    pub document: Value,
    pub failure: Option<Failure>,
    /// What it has to show once it has succeeded. Until then this is its note `response`.
    pub response: Option<Value>,
}

impl Planned {
    pub fn new(name: String, document: Value) -> Self {
        Self {
            name,
            document,
            failure: None,
            response: None,
        }
    }
}

/// When an operation ends, if not after its usual time.
#[derive(Clone, Copy)]
pub enum Hold {
    For(SignedDuration),
    /// Until [`release`] is called for this key.
    Until(u64),
}

/// The seconds of the first row whose glob matches a method.
pub fn seconds_in(table: &[(&str, i64)], method: &str) -> i64 {
    table
        .iter()
        .find(|(pattern, _)| Glob::matches_text(pattern, method))
        .map_or(0, |(_, seconds)| *seconds)
}

/// Stores an operation, queues its end, and returns its first reply.
pub fn begin(tx: &mut Tx, call: &Call, planned: Planned, hold: Option<Hold>) -> Value {
    let Planned {
        name,
        mut document,
        failure,
        response,
    } = planned;
    let (service, method) = (call.service, call.method.id);
    let (due, held_by) = match hold {
        None => (
            later(
                tx.now,
                tx.timing.duration(method, service.typical_seconds(method)),
            ),
            None,
        ),
        Some(Hold::For(duration)) => (later(tx.now, duration), None),
        Some(Hold::Until(key)) => (Timestamp::MAX, Some(key)),
    };
    tx.store(service, &name, &document);
    if let Some(response) = response {
        tx.set_note(&name, "response", response);
    }
    if hold.is_none() && failure.is_none() && service.is_done_at_once(call) {
        service.finish(tx, &name, &mut document, None);
        tx.store(service, &name, &document);
    }
    let steps = std::mem::take(&mut tx.on_done);
    tx.schedule(
        due,
        Task {
            operation: Some(name),
            steps,
            failure,
            held_by,
            waits: false,
        },
    );
    tx.wake_after_call(due);
    document
}

/// Lets the operations end whose holder's key passes `test`.
pub fn release(tx: &mut Tx, test: impl Fn(u64) -> bool) {
    let now = tx.now;
    for task in tx.take_held(test) {
        tx.schedule(
            now,
            Task {
                held_by: None,
                ..task
            },
        );
    }
}

/// Runs the project's earliest task. If a step fails, all are undone and an operation says why.
pub fn run_next(tx: &mut Tx) {
    let Some(task) = tx.take_task(|_| true) else {
        return;
    };
    let awaited = task
        .steps
        .iter()
        .filter(|step| matches!(step.action, Action::Await));
    let until = awaited
        .filter_map(|step| tx.target_of(step)?.awaited_until(tx, &step.resource))
        .min();
    if let Some(until) = until.filter(|until| *until > tx.now && task.failure.is_none()) {
        return tx.schedule(
            until,
            Task {
                waits: true,
                ..task
            },
        );
    }
    let (
        Task {
            operation,
            steps,
            mut failure,
            ..
        },
        mut report,
    ) = (task, None);
    let done = tx.atomically(|tx| {
        for step in &steps {
            match (&step.action, tx.target_of(step)) {
                (Action::Await, Some(service)) => {
                    let concluded = service.conclude(tx, &step.resource)?;
                    failure = failure.take().or(concluded);
                }
                _ => tx.run(step)?,
            }
        }
        Ok(())
    });
    if let Err(error) = done {
        failure.get_or_insert(error.into());
        report = steps
            .iter()
            .find_map(|step| Some((tx.service_of(&step.resource)?, &step.resource)));
    }
    match (operation, report) {
        (Some(name), _) => {
            if let (Some(service), Some(document)) = (tx.service_of(&name), tx.get(&name)) {
                end(
                    tx,
                    service,
                    Planned {
                        failure,
                        ..Planned::new(name, document)
                    },
                );
            }
        }
        (None, Some((service, target))) => {
            let planned = service.plan_report(tx, target);
            end(tx, service, Planned { failure, ..planned });
        }
        (None, None) => {}
    }
}

/// Stores an operation as ended.
pub fn end(
    tx: &mut Tx,
    service: &dyn Service,
    Planned {
        name,
        mut document,
        failure,
        ..
    }: Planned,
) {
    service.finish(tx, &name, &mut document, failure);
    tx.store(service, &name, &document);
    if !tx.notes(&name).is_null() {
        tx.set_note(&name, "response", Value::Null);
    }
    tx.retire(&name);
}

/// The unfinished operations on a resource.
pub fn running(tx: &Tx, target: &str) -> Vec<Value> {
    tx.tagged(Tag::Running(target))
        .filter_map(|name| tx.get(name))
        .collect()
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        let code = fauxzone_model::spec::snake_case(&error.reason).to_uppercase();
        Self {
            status: error.status,
            code,
            message: error.message,
        }
    }
}
