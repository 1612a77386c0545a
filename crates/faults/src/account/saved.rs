//! An account in the form that snapshots have.

use super::{Account, Deed, Difference, Effect};
use fauxzone_model::world::Json;
use fauxzone_model::world::snapshot::{SavedCall, SavedEffect, SavedRule};
use serde_json::json;

const DEEDS: [(Deed, &str); 8] = [
    (Deed::Changed, "changed"),
    (Deed::Deleted, "deleted"),
    (Deed::Moved, "moved"),
    (Deed::Preempted, "preempted"),
    (Deed::Sickened, "sickened"),
    (Deed::Disguised, "disguised"),
    (Deed::Hidden, "hidden"),
    (Deed::Blocked, "blocked"),
];

impl Account {
    pub fn saved_effects(&self) -> Vec<SavedEffect> {
        self.effects.iter().filter_map(Effect::save).collect()
    }

    pub fn saved_calls(&self) -> Vec<SavedCall> {
        self.calls
            .iter()
            .map(|call| SavedCall {
                method: call.method.clone(),
                resource: call.resource.clone(),
            })
            .collect()
    }

    pub fn from_saved(saved: &SavedRule) -> Account {
        let mut account = Account::default();
        for effect in saved.effects.iter().filter_map(Effect::from_saved) {
            account.note(effect);
        }
        for call in saved.calls.iter().rev() {
            account.note_call(&call.method, &call.resource);
        }
        account
    }
}

impl Effect {
    fn save(&self) -> Option<SavedEffect> {
        let (_, deed) = DEEDS.into_iter().find(|(deed, _)| *deed == self.deed)?;
        Some(SavedEffect {
            resource: self.resource.clone(),
            deed: deed.into(),
            differences: self
                .differences
                .iter()
                .map(|difference| json!(difference))
                .collect(),
            incarnation: self.incarnation,
        })
    }

    fn from_saved(saved: &SavedEffect) -> Option<Effect> {
        let (deed, _) = DEEDS.into_iter().find(|(_, word)| *word == saved.deed)?;
        let differences = saved.differences.iter().map(|difference| Difference {
            path: difference.text("path").into(),
            before: difference.get("before").cloned(),
            after: difference.get("after").cloned(),
        });
        let differences = differences.collect();
        Some(Effect {
            resource: saved.resource.clone(),
            deed,
            differences,
            incarnation: saved.incarnation,
        })
    }
}
