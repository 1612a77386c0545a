//! Keeps slow calls from holding up the others.
//!
//! Most calls take microseconds and run on the thread that read them. Handing that thread's other connections over
//! costs more than such a call, so it is done only for one that may take long, or that finds its project busy.

use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};

use super::Request;
use crate::services::Call;
use crate::world::{Name, Project, Tx, World};

/// A change to one of these can touch thousands of instances.
const GROUPS: [&str; 5] = ["clusters", "nodePools", "instanceGroupManagers", "autoscalers", "resizeRequests"];
const LARGE_BODY_BYTES: usize = 32 << 10;
const LARGE_PROJECT_RESOURCES: usize = 1000;
const MANY_STEPS: usize = 16;
const PATIENCE: Duration = Duration::from_millis(1);

pub(super) fn is_large(body: &[u8]) -> bool {
    body.len() > LARGE_BODY_BYTES
}

/// Begins the call's transaction, if the call will be quick and its project is free.
pub(super) fn begin_if_light<'a>(
    world: &'a World,
    project: &'a Project,
    request: &Request,
    call: &Call,
) -> Option<Tx<'a>> {
    let is_group = |name: &str| GROUPS.contains(&name.collection());
    let bulk = request.verb != "GET" && (is_group(&call.resource) || call.action() == "bulkInsert");
    if bulk || is_large(&request.body) {
        return None;
    }
    let tx = project.try_begin(world, PATIENCE)?;
    let long_list = tx.len() > LARGE_PROJECT_RESOURCES && call.method.takes("pageToken");
    let backlog = tx
        .due()
        .flat_map(|task| &task.steps)
        .enumerate()
        .any(|(at, step)| at >= MANY_STEPS || is_group(step.resource()));
    (!long_list && !backlog).then_some(tx)
}

/// Runs `work` after moving this thread's other connections to another.
pub(super) fn aside<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}
