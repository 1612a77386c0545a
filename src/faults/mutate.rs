//! The `mutate` action.

use super::Armed;
use super::placeholders::Occasion;
use super::rule::{Action, Change, Rule};
use crate::services::{self, Result};
use crate::world::{Glob, Step, Tx, World, matches_fields};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Rule {
    /// Whether a resource passes the conditions on its name, project, owner and state.
    pub fn selects(&self, tx: &Tx, name: &str) -> bool {
        self.calls.matches_name(name)
            && self.project.as_ref().is_none_or(|glob| glob.matches(&tx.project.id))
            && self.owner.as_ref().is_none_or(|glob| tx.owner(name).is_some_and(|owner| glob.matches(&owner)))
            && self
                .state
                .as_ref()
                .is_none_or(|state| services::present(tx, name).is_some_and(|found| matches_fields(&found, state)))
    }
}

/// The stored names that match a glob and pass `test`; with `first`, only one under each owner.
pub(super) fn targets(tx: &Tx, glob: &Glob, first: bool, test: impl Fn(&str) -> bool) -> Vec<Arc<str>> {
    let mut owners = BTreeSet::new();
    let matching = tx.scan(glob.prefix(), "").filter(|(name, _)| glob.matches(name) && test(name));
    matching.filter(|(_, record)| !first || owners.insert(record.owner.clone())).map(|(name, _)| name.clone()).collect()
}

pub(super) fn steps(change: &Change, occasion: Occasion) -> Vec<Step> {
    let resource = || occasion.resource.to_string();
    if change.vanish {
        return vec![Step::Destroy { resource: resource() }];
    }
    let edit = Some(occasion.edit(&change.edit)).filter(|edit| *edit != Default::default());
    let moved = change.relocate.clone().map(|region| Step::Relocate { resource: resource(), region });
    edit.map(|edit| Step::Tamper { resource: resource(), edit }).into_iter().chain(moved).collect()
}

/// Carries out a rule that needs no call, once, if its window is open.
pub(super) fn take_turn(world: &World, armed: &Armed) -> Result<()> {
    let rule = &armed.rule;
    let Action::Mutate { change, target, first } = &rule.action else { return Ok(()) };
    let Some(glob) = target.as_ref().or(rule.calls.resource.as_ref()).filter(|_| rule.needs_no_call()) else {
        return Ok(());
    };
    {
        let mut progress = armed.progress.lock();
        if progress.spent || !armed.is_open(&progress, world.now()) {
            return Ok(());
        }
        progress.spent = true;
    }
    for project in world.projects() {
        let mut tx = project.begin(world);
        services::catch_up(&mut tx)?;
        for name in targets(&tx, glob, *first, |name| rule.selects(&tx, name)) {
            if tx.exists(&name) && armed.fires(tx.now) {
                let steps = steps(change, Occasion { tx: &tx, method: "", resource: &name });
                steps.iter().try_for_each(|step| services::run_step(&mut tx, step))?;
            }
        }
        tx.commit();
    }
    Ok(())
}
