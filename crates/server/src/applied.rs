//! What scenarios have done to a state. The state file keeps it, so that nothing is done twice or taken for done.

use std::collections::BTreeSet;

use serde_json::Value;

use fauxzone_faults::Tracked;
use fauxzone_model::world::snapshot::SavedFault;
use fauxzone_model::world::{Snapshot, digest, hex};

#[derive(Default)]
pub struct Applied {
    /// Whether the state came from a file that does not say what it has had.
    pub is_unrecorded: bool,
    /// A digest of each snapshot, catalogue patch, resource and set-up call.
    parts: BTreeSet<String>,
    /// The faults that edit resources, of this run's scenarios and of earlier runs'.
    current_edits: Vec<Tracked>,
    earlier_edits: Vec<SavedFault>,
}

impl Applied {
    pub(super) fn take_from(snapshot: &mut Snapshot) -> Applied {
        Applied {
            is_unrecorded: snapshot.applied.is_none(),
            parts: snapshot.applied.take().unwrap_or_default(),
            current_edits: Vec::new(),
            earlier_edits: std::mem::take(&mut snapshot.faults),
        }
    }

    pub(super) fn save(&self, snapshot: &mut Snapshot) {
        snapshot.applied = Some(self.parts.clone());
        snapshot.faults = self
            .current_edits
            .iter()
            .map(Tracked::save)
            .chain(self.earlier_edits.clone())
            .collect();
    }

    /// Records that the state has had a part of a scenario, and says whether that is the first time.
    pub fn admit(&mut self, part: &Value) -> bool {
        self.parts
            .insert(hex(&digest::<12>(part.to_string().as_bytes())))
    }

    /// How far a fault got in earlier runs.
    pub fn take_progress(&mut self, fault: &Value) -> Option<SavedFault> {
        take_progress(&mut self.earlier_edits, fault)
    }

    /// Keeps a fault's progress if it edits resources. Any other starts afresh in each run.
    pub fn follow(&mut self, fault: Tracked) {
        if fault.edits() {
            self.current_edits.push(fault);
        }
    }
}

/// Takes out what was saved of a fault that was given in the same words.
pub fn take_progress(saved: &mut Vec<SavedFault>, fault: &Value) -> Option<SavedFault> {
    let position = saved.iter().position(|saved| saved.fault == *fault)?;
    Some(saved.remove(position))
}
