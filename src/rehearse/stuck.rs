//! What is left of a base that could be applied only in part.
//!
//! A change can still be judged if it neither alters nor needs any of that. Its plan then has the very same entries as
//! the base's, and the apply is limited to the others.

use std::collections::BTreeSet;

use super::terraform::Change;

#[derive(Default)]
pub(super) struct Stuck {
    /// The base's plan, after its last apply.
    pub changes: Vec<Change>,
    /// Why that apply failed.
    pub failure: String,
}

impl Stuck {
    pub(super) fn has(&self, change: &Change) -> bool {
        self.changes.iter().any(|it| it.address == change.address)
    }

    /// The addresses to which the apply of a plan has to be limited.
    pub(super) fn targets(&self, planned: &[Change]) -> Result<Vec<String>, String> {
        let is_altered = |stuck: &&Change| !planned.iter().any(|it| it.is_same_as(stuck));
        self.refuse("alters", self.changes.iter().filter(is_altered))?;
        let own = planned.iter().filter(|change| !self.has(change));
        Ok(own.map(|change| change.address.clone()).collect())
    }

    /// Terraform adds to a limited plan whatever its targets depend on.
    pub(super) fn check_limited(&self, planned: &[Change]) -> Result<(), String> {
        self.refuse("needs", planned.iter().filter(|change| self.has(change)))
    }

    fn refuse<'a>(
        &self,
        verb: &str,
        changes: impl Iterator<Item = &'a Change>,
    ) -> Result<(), String> {
        let addresses = list(changes);
        if addresses.is_empty() {
            return Ok(());
        }
        Err(format!(
            "the change {verb} {addresses}, and {}",
            self.failure
        ))
    }

    /// A sentence on what was not checked.
    pub(super) fn describe(&self) -> Option<String> {
        let addresses = list(self.changes.iter());
        let sentence =
            format!("These of the base could not be applied here, or do not settle: {addresses}.");
        (!addresses.is_empty()).then_some(sentence)
    }
}

fn list<'a>(changes: impl Iterator<Item = &'a Change>) -> String {
    let addresses = BTreeSet::from_iter(changes.map(|change| change.address.as_str()));
    Vec::from_iter(addresses).join(", ")
}
