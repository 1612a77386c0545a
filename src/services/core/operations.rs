//! Starts operations, and finishes them when their time comes.

use super::{Call, compute, container, resources};
use crate::world::{Failure, Glob, Json, Tag, Task, Tx, later};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

/// What operations typically take, in seconds. The first match counts.
const TYPICAL_SECONDS: [(&str, i64); 16] = [
    ("container.clusters.create", 360),
    ("container.clusters.delete", 240),
    ("container.clusters.updateMaster", 480),
    ("container.clusters.setResourceLabels", 10),
    ("container.clusters.*", 120),
    ("container.nodePools.update", 240),
    ("container.nodePools.delete", 200),
    ("container.nodePools.*", 70),
    ("compute.*nstanceGroupManagers.delete", 60),
    ("compute.instances.insert", 15),
    ("compute.instances.delete", 45),
    ("compute.instances.stop", 45),
    ("compute.images.insert", 60),
    ("compute.snapshots.insert", 40),
    ("compute.*etworks.*", 20),
    ("*", 5),
];

/// An operation as its service describes it.
pub(crate) struct Planned {
    pub name: String,
    pub document: Value,
    pub failure: Option<Failure>,
}

/// When an operation ends, if not after its usual time.
#[derive(Clone, Copy)]
pub(crate) enum Hold {
    For(SignedDuration),
    /// Until [`release`] is called with this number.
    Until(u64),
}

/// Stores an operation, queues its end, and returns its first reply.
pub(crate) fn begin(tx: &mut Tx, call: &Call, planned: Planned, hold: Option<Hold>) -> Value {
    let Planned { name, mut document, failure } = planned;
    if hold.is_none() && failure.is_none() && compute::operations::is_done_at_once(call) {
        compute::operations::finish(tx, &mut document, None);
    }
    let typical = TYPICAL_SECONDS.iter().find(|(pattern, _)| Glob::matches_text(pattern, call.method.id));
    let (due, held_by) = match hold {
        None => (later(tx.now, tx.timing.duration(call.method.id, typical.map_or(0, |row| row.1))), None),
        Some(Hold::For(duration)) => (later(tx.now, duration), None),
        Some(Hold::Until(number)) => (Timestamp::MAX, Some(number)),
    };
    resources::store(tx, &name, &document);
    let steps = std::mem::take(&mut tx.on_done);
    tx.schedule(due, Task { operation: Some(name), steps, failure, held_by });
    document
}

pub(crate) fn release(tx: &mut Tx, number: u64) {
    while let Some(task) = tx.take_task(|task| task.held_by == Some(number)) {
        tx.schedule(tx.now, Task { held_by: None, ..task });
    }
    tx.commit();
}

/// Runs every task that is due, each at its own time, so that the result does not depend on when anyone looks.
pub(super) fn finish_due(tx: &mut Tx) {
    let now = tx.now;
    while let Some(due) = tx.next_deadline().filter(|due| *due <= now) {
        let Some(Task { operation, steps, mut failure, .. }) = tx.take_task(|_| true) else { break };
        tx.commit();
        tx.now = due;
        if let Err(error) = steps.iter().try_for_each(|step| resources::run_step(tx, step)) {
            tx.roll_back();
            failure = failure.or(Some(error.into()));
        }
        if let Some((name, mut document)) = operation.and_then(|name| tx.get(&name).map(|found| (name, found))) {
            match document.has("kind") {
                true => compute::operations::finish(tx, &mut document, failure),
                false => container::operations::finish(tx, &mut document, failure),
            }
            resources::store(tx, &name, &document);
            tx.retire(&name);
        }
        tx.commit();
    }
    tx.now = now;
}

/// The unfinished operations on a resource.
pub(super) fn running(tx: &Tx, target: &str) -> Vec<Value> {
    tx.tagged(Tag::Running(target)).filter_map(|name| tx.get(name)).collect()
}

impl From<super::ApiError> for Failure {
    fn from(error: super::ApiError) -> Self {
        let code = crate::spec::snake_case(&error.reason).to_uppercase();
        Self { status: error.status, code, message: error.message }
    }
}
