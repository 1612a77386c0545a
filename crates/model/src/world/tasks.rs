//! Work that waits in a project's deadline queue. It is data, so that a snapshot can carry it.

use super::Edit;
use jiff::Timestamp;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Steps that are taken together, when their time comes.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// The operation that ends with this task.
    pub operation: Option<String>,
    pub steps: Vec<Step>,
    pub failure: Option<Failure>,
    /// The key of the fault whose removal makes the task due.
    pub held_by: Option<u64>,
    /// It waits for something to change, so a change brings it forward.
    pub waits: bool,
}

/// A time, and a serial number that keeps equal ones in order.
pub(super) type Deadline = (Timestamp, u64);

/// A project's tasks, earliest first.
#[derive(Default)]
pub(super) struct Queue {
    tasks: BTreeMap<Deadline, Task>,
    /// Those that a change brings forward, so that a change need not look through all.
    waiting: BTreeSet<Deadline>,
}

impl Queue {
    pub fn all(&self) -> &BTreeMap<Deadline, Task> {
        &self.tasks
    }

    pub fn waiting(&self) -> impl Iterator<Item = (&Deadline, &Task)> {
        self.waiting
            .iter()
            .filter_map(|deadline| self.tasks.get_key_value(deadline))
    }

    pub fn insert(&mut self, deadline: Deadline, task: Task) {
        if task.waits {
            self.waiting.insert(deadline);
        }
        self.tasks.insert(deadline, task);
    }

    pub fn remove(&mut self, deadline: &Deadline) -> Option<Task> {
        self.waiting.remove(deadline);
        self.tasks.remove(deadline)
    }
}

/// Something to be done to one incarnation of a resource. Another that has taken its name is left alone.
#[derive(Clone, Debug)]
pub struct Step {
    pub resource: String,
    pub incarnation: u64,
    pub action: Action,
}

/// What a step does to its resource.
#[derive(Clone, Debug)]
pub enum Action {
    /// Applies a merge patch, typically to leave a transitional status.
    Merge(Value),
    /// Deletes it with all it owns.
    Destroy,
    /// Lets its control loop go on.
    Reconcile,
    /// Keeps the task waiting until the resource has done what the operation asked, or has given up.
    Await,
    /// Preempts it, or makes it unhealthy.
    Event(Event),
    /// Changes it as another actor would.
    Tamper(Edit),
    /// Moves it to another region.
    Relocate(String),
}

/// What can happen to an instance, apart from changes to its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Preempted,
    Unhealthy,
}

/// Why an operation failed.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: u16,
    pub code: String,
    pub message: String,
}
