//! A rule's activity in the form that snapshots have.

use super::{Activity, Effect, EffectKind};
use crate::differences::Difference;
use fauxzone_model::world::Json;
use fauxzone_model::world::snapshot::{SavedCall, SavedEffect, SavedRule};
use serde_json::json;

/// The word that snapshots have for each kind.
const WORDS: [(EffectKind, &str); 8] = [
    (EffectKind::Changed, "changed"),
    (EffectKind::Deleted, "deleted"),
    (EffectKind::Moved, "moved"),
    (EffectKind::Preempted, "preempted"),
    (EffectKind::Sickened, "sickened"),
    (EffectKind::Disguised, "disguised"),
    (EffectKind::Hidden, "hidden"),
    (EffectKind::Blocked, "blocked"),
];

impl Activity {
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

    pub fn from_saved(saved: &SavedRule) -> Activity {
        let mut activity = Activity::default();
        for effect in saved.effects.iter().filter_map(Effect::from_saved) {
            activity.note(effect);
        }
        for call in saved.calls.iter().rev() {
            activity.note_call(&call.method, &call.resource);
        }
        activity
    }
}

impl Effect {
    fn save(&self) -> Option<SavedEffect> {
        let (_, word) = WORDS.into_iter().find(|(kind, _)| *kind == self.kind)?;
        Some(SavedEffect {
            resource: self.resource.clone(),
            deed: word.into(),
            differences: self
                .differences
                .iter()
                .map(|difference| json!(difference))
                .collect(),
            incarnation: self.incarnation,
        })
    }

    fn from_saved(saved: &SavedEffect) -> Option<Effect> {
        let (kind, _) = WORDS.into_iter().find(|(_, word)| *word == saved.deed)?;
        let differences = saved.differences.iter().map(|difference| Difference {
            path: difference.text("path").into(),
            before: difference.get("before").cloned(),
            after: difference.get("after").cloned(),
        });
        let differences = differences.collect();
        Some(Effect {
            resource: saved.resource.clone(),
            kind,
            differences,
            incarnation: saved.incarnation,
        })
    }
}
