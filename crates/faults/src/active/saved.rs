//! Saves how far a fault has got, and lets it go on from there in another emulator.

use super::{ActiveRule, Progress, Turn};
use crate::activity::Activity;
use crate::rule::{Action, Rule};
use crate::{Faults, Prepared};
use fauxzone_model::world::snapshot::{LARGEST_NUMBER, SavedFault, SavedRule, SavedTurn};
use serde_json::Value;
use std::sync::Arc;

/// What a fault has done to a state, before it is put in force there.
pub enum Past {
    /// Nothing: it is new.
    None,
    /// It has made the changes that it makes as it is added.
    Unrecorded,
    /// A snapshot says how far it had got.
    Saved(SavedFault),
}

/// A fault whose progress can be read, also once it has been removed.
pub struct Tracked {
    pub label: String,
    fault: Value,
    rules: Vec<Arc<ActiveRule>>,
}

impl Tracked {
    /// Whether it changes stored resources.
    pub fn edits(&self) -> bool {
        self.rules
            .iter()
            .any(|active| matches!(active.rule.action, Action::Mutate { .. }))
    }

    /// Whether it is a shortage that counts from what was in use when it came. That is not saved.
    pub fn has_room(&self) -> bool {
        self.rules
            .iter()
            .any(|active| active.rule.counts_from_usage())
    }

    /// Whether it keeps nodes or pods unready. Which of them it has chosen is not saved, so its counts must not be.
    pub fn chooses_nodes_or_pods(&self) -> bool {
        self.rules
            .iter()
            .any(|active| active.rule.names_only("kubelet."))
    }

    /// Whether it can act in the project of this id.
    pub fn can_act_in(&self, id: &str) -> bool {
        self.rules
            .iter()
            .any(|active| active.rule.scope().includes(id))
    }

    pub fn save(&self) -> SavedFault {
        let first = self.rules.first();
        SavedFault {
            fault: self.fault.clone(),
            key: first.map(|active| active.key).unwrap_or_default(),
            added: first.map(|active| active.added).unwrap_or_default(),
            rules: self
                .rules
                .iter()
                .map(|active| active.progress.lock().save(&active.rule))
                .collect(),
        }
    }
}

impl Faults {
    /// Every fault that is listed, in order.
    /// A handle by which to save its progress later.
    pub fn tracked(&self) -> Vec<Tracked> {
        let listing = self.listing.lock();
        let all = self.active_rules();
        let rules_of = |id| {
            all.iter()
                .filter(|active| active.id == id)
                .cloned()
                .collect()
        };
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
        let rules = self.rules.iter_mut().filter_map(Arc::get_mut);
        for (active, progress) in rules.zip(&saved.rules) {
            active.key = saved.key;
            active.added = saved.added;
            active.progress.get_mut().resume(progress);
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
            chance: rule.probability.map(|_| (&self.count.random).into()),
            error: self.error.clone(),
            effects: self.activity.saved_effects(),
            calls: self.activity.saved_calls(),
        }
    }

    fn resume(&mut self, saved: &SavedRule) {
        self.count.matched = saved.matched.min(LARGEST_NUMBER);
        self.count.fired = saved.fired.min(LARGEST_NUMBER);
        self.count.first_fired = saved.first_fired;
        if let Some(random) = &saved.chance {
            self.count.random = random.into();
        }
        self.opened = saved.opened;
        self.closed = saved.closed;
        self.turn = match saved.turn.clone() {
            Some(SavedTurn::Waiting) => Turn::Waiting,
            Some(SavedTurn::Due { time, projects }) => Turn::Due(time, projects),
            None => Turn::Over,
        };
        self.error = saved.error.clone();
        self.activity = Activity::from_saved(saved);
    }
}
