//! Saves how far a fault has got, and lets it go on from there in another emulator.

use super::{Armed, Progress, Turn};
use crate::account::Account;
use crate::rule::{Action, Rule};
use crate::{Faults, Prepared};
use fauxzone_model::world::snapshot::{LARGEST_NUMBER, SavedFault, SavedRule, SavedTurn};
use fauxzone_services::availability::{Shortage, Supply};
use serde_json::Value;
use std::sync::Arc;

/// What a fault has done to a state, before it is put in force there.
pub enum Past {
    None,
    /// It has made the changes that it makes as it is added.
    Unrecorded,
    Saved(SavedFault),
}

/// A fault whose progress can be read, also once it has been removed.
pub struct Tracked {
    pub label: String,
    fault: Value,
    rules: Vec<Arc<Armed>>,
}

impl Tracked {
    /// Whether it changes stored resources.
    pub fn edits(&self) -> bool {
        self.rules
            .iter()
            .any(|armed| matches!(armed.rule.action, Action::Mutate { .. }))
    }

    /// Whether it is a shortage that counts from what was in use when it came. That is not saved.
    pub fn has_room(&self) -> bool {
        let has_room = |rule: &Rule| {
            matches!(
                rule.action,
                Action::Shortage(Shortage {
                    supply: Supply::Room(_),
                    ..
                })
            )
        };
        self.rules.iter().any(|armed| has_room(&armed.rule))
    }

    /// Whether it keeps nodes or pods unready. Which of them it has chosen is not saved, so its counts must not be.
    pub fn chooses_nodes_or_pods(&self) -> bool {
        self.rules
            .iter()
            .any(|armed| armed.rule.names_only("kubelet."))
    }

    /// Whether it can act in the project of this id.
    pub fn bears_on(&self, id: &str) -> bool {
        self.rules
            .iter()
            .any(|armed| armed.rule.scope().includes(id))
    }

    pub fn save(&self) -> SavedFault {
        let first = self.rules.first();
        SavedFault {
            fault: self.fault.clone(),
            key: first.map(|armed| armed.key).unwrap_or_default(),
            added: first.map(|armed| armed.added).unwrap_or_default(),
            rules: self
                .rules
                .iter()
                .map(|armed| armed.progress.lock().save(&armed.rule))
                .collect(),
        }
    }
}

impl Faults {
    /// Every fault that is listed, in order.
    pub fn tracked(&self) -> Vec<Tracked> {
        let listing = self.listing.lock();
        let all = self.armed();
        let rules_of = |id| all.iter().filter(|armed| armed.id == id).cloned().collect();
        listing
            .iter()
            .map(|it| Tracked {
                label: it.label.clone(),
                fault: it.fault.clone(),
                rules: rules_of(it.id),
            })
            .collect()
    }
}

impl Prepared {
    pub fn track(&self) -> Tracked {
        Tracked {
            label: self.status.label.clone(),
            fault: self.status.fault.clone(),
            rules: self.rules.clone(),
        }
    }

    /// Takes up where the same fault left off.
    pub fn resumed(mut self, saved: &SavedFault) -> Self {
        // Nothing shares a rule before it is in force.
        for (armed, progress) in self
            .rules
            .iter_mut()
            .filter_map(Arc::get_mut)
            .zip(&saved.rules)
        {
            armed.key = saved.key;
            armed.added = saved.added;
            armed.progress.get_mut().resume(progress);
        }
        self
    }
}

impl Progress {
    fn save(&self, rule: &Rule) -> SavedRule {
        SavedRule {
            matched: self.count.matched,
            fired: self.count.fired,
            first_fired: self.count.first_fired,
            opened: self.opened,
            closed: self.closed,
            turn: match &self.turn {
                Turn::Waiting => Some(SavedTurn::Waiting),
                Turn::Due(time, projects) => Some(SavedTurn::Due {
                    time: *time,
                    projects: projects.clone(),
                }),
                Turn::Over => None,
            },
            chance: rule.probability.map(|_| (&self.count.chance).into()),
            error: self.error.clone(),
            effects: self.account.saved_effects(),
            calls: self.account.saved_calls(),
        }
    }

    fn resume(&mut self, saved: &SavedRule) {
        self.count.matched = saved.matched.min(LARGEST_NUMBER);
        self.count.fired = saved.fired.min(LARGEST_NUMBER);
        self.count.first_fired = saved.first_fired;
        if let Some(chance) = &saved.chance {
            self.count.chance = chance.into();
        }
        self.opened = saved.opened;
        self.closed = saved.closed;
        self.turn = match saved.turn.clone() {
            Some(SavedTurn::Waiting) => Turn::Waiting,
            Some(SavedTurn::Due { time, projects }) => Turn::Due(time, projects),
            None => Turn::Over,
        };
        self.error = saved.error.clone();
        self.account = Account::from_saved(saved);
    }
}
