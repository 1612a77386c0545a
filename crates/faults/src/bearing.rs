//! How the faults bear on one resource now. Asking counts nothing.

use super::rule::{Action, Rule};
use super::{Effect, FaultStatus, Faults, Transport};
use fauxzone_model::world::Name;
use fauxzone_services::Tx;
use std::sync::Arc;

fn names_pool_in_cluster(rule: &Rule) -> bool {
    let mut methods = rule.calls.methods.iter().flatten();
    rule.calls.resource.is_some() && methods.any(|id| id.starts_with("container.clusters."))
}

impl Faults {
    pub fn any_view(&self) -> bool {
        self.rules
            .read()
            .iter()
            .any(|armed| matches!(armed.rule.action, Action::View(_)))
    }

    /// The label of each fault that would meet a client that reads the resource with `get` or lists it, and what it
    /// would do. `is_disguised` says whether the views make any difference to the reply to `get`.
    pub fn bearing_on(
        &self,
        tx: &Tx,
        name: &str,
        get: &str,
        is_disguised: impl Fn() -> bool,
    ) -> Vec<(Arc<str>, String)> {
        let family = get.trim_end_matches("get");
        let is_related = |id: &&str| id.starts_with(family);
        let what = |rule: &Rule| {
            let is_of_family = || {
                rule.calls
                    .methods
                    .as_ref()
                    .is_none_or(|ids| ids.iter().any(is_related))
            };
            let meets_get = rule.calls.matches_call(get, &serde_json::Value::Null);
            match &rule.action {
                Action::Reply(reply) if meets_get => match (reply.transport, reply.status) {
                    (Some(Transport::Hang), _) => Some("Reading it hangs".into()),
                    (Some(_), _) => Some("Reading it breaks the connection".into()),
                    (None, status) => Some(format!("Reading it answers {}", status.unwrap_or(200))),
                },
                Action::View(change) if change.vanish && is_of_family() => {
                    Some("Lists leave it out".into())
                }
                Action::View(_) if meets_get && !is_disguised() => None,
                Action::View(_) if is_of_family() => Some("Clients see it changed".into()),
                // A cluster's replies hold its pools.
                Action::View(_) if name.pool().is_some() && names_pool_in_cluster(rule) => {
                    Some("Clients see it changed in its cluster".into())
                }
                _ => None,
            }
        };
        let rules = self.armed();
        let selecting = rules
            .iter()
            .filter(|armed| armed.would_fire(tx.now) && armed.rule.selects(tx, name));
        selecting
            .filter_map(|armed| Some((armed.label.clone(), what(&armed.rule)?)))
            .collect()
    }

    /// The faults that have been removed while something that they did stays, newest first.
    pub fn removed(&self) -> Vec<FaultStatus> {
        self.removed.lock().iter().cloned().collect()
    }

    /// Forgets what was done in one project or all, which is being replaced.
    pub fn forget_effects(&self, project: Option<&str>) {
        let stays = |effect: &Effect| project.is_some_and(|id| id != effect.resource.project());
        self.armed()
            .iter()
            .for_each(|armed| armed.progress.lock().account.effects.retain(stays));
        self.removed.lock().retain_mut(|status| {
            status.effects.retain(stays);
            !status.effects.is_empty()
        });
    }
}
