//! Resize requests. Capacity is never short, so a request succeeds as soon as its instances have started.

use super::group::Group;
use crate::services::compute::engine;
use crate::services::compute::kinds::Kind;
use crate::services::compute::verbs::{Verb, Verbs};
use crate::services::core::{ApiError, Call, Result, Tx};
use crate::world::{Action, Json, Name, Task, later};
use serde_json::{Value, json};

pub(crate) struct ResizeRequests;

fn grow(tx: &mut Tx, request: &str, by: i64) -> Result<()> {
    engine::amend(tx, request.parent().parent(), |manager| {
        manager.put("targetSize", (manager.int("targetSize").unwrap_or_default() + by).max(0));
    })
}

fn count(request: &Value) -> i64 {
    request.int("resizeBy").unwrap_or(request.list("instances").len() as i64)
}

impl Kind for ResizeRequests {
    fn prepare(&self, _: &mut Tx, _: &str, request: &mut Value, _: Option<&Value>) -> Result<()> {
        if count(request) < 1 {
            return Err(ApiError::invalid_at(request, "resizeBy", "Must be greater than or equal to 1"));
        }
        request.fill_defaults(&json!({"state": "ACCEPTED", "status": {}}));
        Ok(())
    }

    fn saved(&self, tx: &mut Tx, name: &str, request: &Value, old: Option<&Value>) -> Result<()> {
        if old.is_some() {
            return Ok(());
        }
        let steps = Vec::from_iter(tx.step(name, Action::Merge(json!({"state": "SUCCEEDED"}))));
        let due = later(tx.now, Group::boot_time(tx));
        tx.schedule(due, Task { steps, ..Task::default() });
        grow(tx, name, count(request))
    }

    fn check_delete(&self, _: &Tx, name: &str, request: &Value) -> Result<()> {
        match request.text("state") {
            "ACCEPTED" => Err(ApiError::bad_request(format!("The resize request '{name}' must be cancelled first."))),
            _ => Ok(()),
        }
    }

    fn verbs(&self) -> Verbs {
        &[("cancel", Verb::Edit(cancel))]
    }
}

fn cancel(tx: &mut Tx, call: &Call, request: &mut Value) -> Result<()> {
    let name = &call.resource;
    if request.text("state") != "ACCEPTED" {
        return Err(ApiError::bad_request(format!("The resize request '{name}' has ended, and cannot be cancelled.")));
    }
    tx.take_task(|task| task.operation.is_none() && task.steps.iter().any(|step| step.resource == *name));
    request.put("state", "CANCELLED");
    grow(tx, name, -count(request))
}
