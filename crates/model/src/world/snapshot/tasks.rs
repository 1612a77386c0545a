//! Turns queued tasks into the form that is saved, and back.

use super::format::{SavedAction, SavedEdit, SavedFailure, SavedStep, SavedWork};
use crate::world::{Action, Edit, Event, Failure, Step, Task};

impl From<Task> for SavedWork {
    fn from(task: Task) -> Self {
        Self {
            operation: task.operation,
            steps: task.steps.into_iter().map(Into::into).collect(),
            failure: task.failure.map(Into::into),
            held_by: task.held_by,
            waits: task.waits,
        }
    }
}

impl From<SavedWork> for Task {
    fn from(task: SavedWork) -> Self {
        Self {
            operation: task.operation,
            steps: task.steps.into_iter().map(Into::into).collect(),
            failure: task.failure.map(Into::into),
            held_by: task.held_by,
            waits: task.waits,
        }
    }
}

impl From<Failure> for SavedFailure {
    fn from(failure: Failure) -> Self {
        Self {
            status: failure.status,
            code: failure.code,
            message: failure.message,
        }
    }
}

impl From<SavedFailure> for Failure {
    fn from(failure: SavedFailure) -> Self {
        Self {
            status: failure.status,
            code: failure.code,
            message: failure.message,
        }
    }
}

impl From<Edit> for SavedEdit {
    fn from(edit: Edit) -> Self {
        Self {
            remove: edit.remove,
            merge: edit.merge,
            set: edit.set,
            append: edit.append,
        }
    }
}

impl From<SavedEdit> for Edit {
    fn from(edit: SavedEdit) -> Self {
        Self {
            remove: edit.remove,
            merge: edit.merge,
            set: edit.set,
            append: edit.append,
        }
    }
}

impl From<Step> for SavedStep {
    fn from(step: Step) -> Self {
        let resource = step.resource;
        let action = match step.action {
            Action::Merge(patch) => SavedAction::Merge { resource, patch },
            Action::Destroy => SavedAction::Destroy { resource },
            Action::Reconcile => SavedAction::Reconcile { resource },
            Action::Await => SavedAction::Await { resource },
            Action::Event(Event::Preempted) => SavedAction::Preempt { resource },
            Action::Event(Event::Unhealthy) => SavedAction::Sicken { resource },
            Action::Tamper(edit) => SavedAction::Tamper {
                resource,
                edit: edit.into(),
            },
            Action::Relocate(region) => SavedAction::Relocate { resource, region },
        };
        Self {
            action,
            incarnation: step.incarnation,
        }
    }
}

impl From<SavedStep> for Step {
    fn from(step: SavedStep) -> Self {
        let (resource, action) = match step.action {
            SavedAction::Merge { resource, patch } => (resource, Action::Merge(patch)),
            SavedAction::Destroy { resource } => (resource, Action::Destroy),
            SavedAction::Reconcile { resource } => (resource, Action::Reconcile),
            SavedAction::Await { resource } => (resource, Action::Await),
            SavedAction::Preempt { resource } => (resource, Action::Event(Event::Preempted)),
            SavedAction::Sicken { resource } => (resource, Action::Event(Event::Unhealthy)),
            SavedAction::Tamper { resource, edit } => (resource, Action::Tamper(edit.into())),
            SavedAction::Relocate { resource, region } => (resource, Action::Relocate(region)),
        };
        Self {
            resource,
            incarnation: step.incarnation,
            action,
        }
    }
}
