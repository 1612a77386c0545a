//! Resize requests. One is accepted at once, and succeeds when all of its instances are up.

use super::group::Group;
use super::member::{Class, Member, Target};
use crate::compute::kinds::Kind;
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, rules};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

/// The manager's note of the requests that have not ended.
const OPEN: &str = "openRequests";

pub struct ResizeRequests;

fn count(request: &Value) -> i64 {
    request
        .int("resizeBy")
        .unwrap_or(request.list("instances").len() as i64)
}

/// Has a manager's open requests say how their instances are doing.
pub(super) fn follow(tx: &mut Tx, group: &Group) -> Result<()> {
    for leaf in tx.notes(&group.name).texts(OPEN) {
        let name = format!("{}/resizeRequests/{leaf}", group.name);
        let is_its = |class: &Class| class.request.as_ref() == Some(&leaf) && class.is_staying();
        let failed = group
            .classes
            .iter()
            .find(|(class, _)| is_its(class) && class.failed);
        let setback = failed
            .map(|(class, _)| group.one_of(tx, class))
            .transpose()?
            .and_then(|member| member.setback);
        let Some(mut request) = tx
            .get(&name)
            .filter(|request| request.text("state") == "ACCEPTED")
        else {
            close(tx, &group.name, &leaf);
            continue;
        };
        let attempt = setback
            .map(|it| json!({"error": {"errors": [{"code": it.code, "message": it.message}]}}));
        request.put("status.lastAttempt", attempt);
        if group.count(is_its) == 0 {
            request.put("state", "SUCCEEDED");
            close(tx, &group.name, &leaf);
        }
        engine::save(tx, &name, &mut request);
    }
    Ok(())
}

fn close(tx: &mut Tx, manager: &str, request: &str) {
    let mut open = tx.notes(manager).texts(OPEN);
    open.retain(|other| other != request);
    tx.set_note(manager, OPEN, open);
}

impl Kind for ResizeRequests {
    fn prepare(&self, _: &mut Tx, _: &str, request: &mut Value, old: Option<&Value>) -> Result<()> {
        if count(request) < 1 {
            return Err(ApiError::invalid_at(
                request,
                "resizeBy",
                "Must be greater than or equal to 1",
            ));
        }
        if old.is_none() && request.has("resizeBy") && !request.list("instances").is_empty() {
            return Err(ApiError::invalid_at(
                request,
                "resizeBy",
                "It cannot be set together with 'instances'.",
            ));
        }
        request.fill_defaults(&json!({"state": "ACCEPTED", "status": {}}));
        Ok(())
    }

    fn saved(&self, tx: &mut Tx, name: &str, request: &Value, old: Option<&Value>) -> Result<()> {
        let mut group = Group::load(tx, name.parent().parent())?;
        let leaf = Some(name.leaf().to_string());
        match old {
            None => {
                group.adjust_size(Target::Running, count(request));
                super::policy::check_sizes(&group.name, &group.manager)?;
                for at in 0..count(request) as usize {
                    let name = request["instances"][at].text("name");
                    if !name.is_empty() {
                        rules::check_name(&format!("resource.instances[{at}].name"), name)?;
                        group.check_free(tx, name)?;
                    }
                    let class = Class {
                        request: leaf.clone(),
                        ..Class::default()
                    };
                    group.add(
                        tx,
                        Member {
                            name: name.into(),
                            class,
                            ..Member::default()
                        },
                    )?;
                }
                let mut open = tx.notes(&group.name).texts(OPEN);
                open.extend(leaf);
                tx.set_note(&group.name, OPEN, open);
            }
            Some(old)
                if old.text("state") == "ACCEPTED" && request.text("state") == "CANCELLED" =>
            {
                group.adjust_size(Target::Running, -count(request));
                for member in group
                    .members(tx)?
                    .into_iter()
                    .filter(|it| it.class.request == leaf && it.class.is_staying())
                {
                    group.delete(tx, member)?;
                }
            }
            Some(_) => {}
        }
        group.settle(tx)
    }

    fn check_delete(&self, _: &Tx, name: &str, request: &Value) -> Result<()> {
        if request.text("state") == "ACCEPTED" {
            return Err(ApiError::bad_request(format!(
                "The resize request '{name}' must be cancelled first."
            )));
        }
        Ok(())
    }

    fn verbs(&self) -> Verbs {
        &[("cancel", Verb::Edit(cancel))]
    }
}

fn cancel(tx: &mut Tx, call: &Call, request: &mut Value) -> Result<()> {
    let name = &call.resource;
    if request.text("state") != "ACCEPTED" {
        return Err(ApiError::bad_request(format!(
            "The resize request '{name}' has ended, and cannot be cancelled."
        )));
    }
    // A request that was saved in format 1 of the snapshot has its success queued.
    tx.take_task(|task| {
        task.operation.is_none() && task.steps.iter().any(|step| step.resource == *name)
    });
    request.put("state", "CANCELLED");
    Ok(())
}
