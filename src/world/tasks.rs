//! Work that waits in a project's deadline queue. It is data, so that a snapshot can carry it.

use super::Edit;
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub(crate) struct Task {
    /// The operation that ends with this task.
    pub operation: Option<String>,
    pub steps: Vec<Step>,
    pub failure: Option<Failure>,
    /// The key of the fault whose removal makes the task due.
    pub held_by: Option<u64>,
}

/// Something to be done to one incarnation of a resource. Another that has taken its name is left alone.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub resource: String,
    pub incarnation: u64,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Applies a merge patch, typically to leave a transitional status.
    Merge(Value),
    /// Deletes it with all it owns.
    Destroy,
    /// Lets its control loop go on.
    Reconcile,
    /// Changes it as another actor would.
    Tamper(Edit),
    /// Moves it to another region.
    Relocate(String),
}

/// Why an operation failed.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: u16,
    pub code: String,
    pub message: String,
}
