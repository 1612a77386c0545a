//! How the faults bear on one resource now. Asking counts nothing.

use super::rule::{Action, Rule};
use super::{Effect, FaultStatus, Faults, Transport};
use crate::services::Tx;
use std::sync::Arc;

impl Faults {
    pub fn any_view(&self) -> bool {
        self.rules.read().iter().any(|armed| matches!(armed.rule.action, Action::View(_)))
    }

    /// The label of each fault that would meet a client that reads the resource with `get` or lists it, and what it would do.
    pub fn bearing_on(&self, tx: &Tx, name: &str, get: &str) -> Vec<(Arc<str>, String)> {
        let family = get.trim_end_matches("get");
        let what = |rule: &Rule| {
            let methods = rule.calls.methods.as_ref();
            let is_of_family = || methods.is_none_or(|ids| ids.iter().any(|id| id.starts_with(family)));
            match &rule.action {
                Action::Reply(reply) if rule.calls.matches_call(get, &serde_json::Value::Null) => {
                    match (reply.transport, reply.status) {
                        (Some(Transport::Hang), _) => Some("Reading it hangs".into()),
                        (Some(_), _) => Some("Reading it breaks the connection".into()),
                        (None, status) => Some(format!("Reading it answers {}", status.unwrap_or(200))),
                    }
                }
                Action::View(change) if change.vanish && is_of_family() => Some("Lists leave it out".into()),
                Action::View(_) if rule.calls.resource.is_some() || is_of_family() => {
                    Some("Clients see it changed".into())
                }
                _ => None,
            }
        };
        let rules = self.armed();
        let bearing = rules.iter().filter_map(|armed| {
            let what = what(&armed.rule).filter(|_| armed.would_fire(tx.now) && armed.rule.selects(tx, name))?;
            Some((armed.label.clone(), what))
        });
        bearing.collect()
    }

    /// The faults that have been removed while something that they did stays, newest first.
    pub fn removed(&self) -> Vec<FaultStatus> {
        self.removed.lock().iter().cloned().collect()
    }

    /// Forgets what was done in one project or all, which is being replaced.
    pub fn forget_effects(&self, project: Option<&str>) {
        let stays = |effect: &Effect| project.is_some_and(|id| id != crate::world::Name::project(&*effect.resource));
        self.armed().iter().for_each(|armed| armed.progress.lock().account.effects.retain(stays));
        self.removed.lock().retain_mut(|status| {
            status.effects.retain(stays);
            !status.effects.is_empty()
        });
    }
}
