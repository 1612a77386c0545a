//! The `mutate` action, which changes stored resources as another actor would.

use super::active::Count;
use super::activity::{Activity, Effect, EffectKind};
use super::rule::{Action, Change, Rule};
use fauxzone_model::world::{self, Glob};
use fauxzone_services::{Placeholders, Result, Tx};
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

impl Rule {
    /// Changes every resource in the transaction's project that the rule selects and fires on.
    pub(super) fn mutate_all(
        &self,
        tx: &mut Tx,
        count: &mut Count,
        activity: &mut Activity,
    ) -> Result<()> {
        let Action::Mutate {
            change,
            target,
            first,
        } = &self.action
        else {
            return Ok(());
        };
        let Some(glob) = target.as_ref().or(self.calls.resource.as_ref()) else {
            return Ok(());
        };
        for name in targets(tx, glob, *first, |name| self.selects(tx, name)) {
            // An earlier deletion may have taken it along.
            if !tx.exists(&name) || !count.fires(self, tx.now) {
                continue;
            }
            let placeholders = Placeholders {
                tx,
                method: "",
                resource: &name,
            };
            let actions = actions(change, placeholders);
            let before = if activity.has_room() {
                tx.get(&name)
            } else {
                None
            };
            for action in &actions {
                tx.apply(&name, action)?;
            }
            if let Some(before) = before {
                activity.note(effect(tx, &name, change, &before));
            }
        }
        Ok(())
    }
}

/// The stored names that match a glob and pass `test`; with `first`, only one under each owner.
pub(super) fn targets(
    tx: &Tx,
    glob: &Glob,
    first: bool,
    test: impl Fn(&str) -> bool,
) -> Vec<Arc<str>> {
    let mut owners = BTreeSet::new();
    let mut names = Vec::new();
    for (name, record) in tx.scan(glob.prefix(), "") {
        if !glob.matches(name) || !test(name) {
            continue;
        }
        if !first || owners.insert(record.owner.clone()) {
            names.push(name.clone());
        }
    }
    names
}

/// What a `mutate` has just done to a resource.
pub(super) fn effect(tx: &Tx, name: &str, change: &Change, before: &Value) -> Effect {
    let kind = EffectKind::of(change);
    match tx.get(name) {
        Some(after) if change.event.is_none() => {
            Effect::new(tx, name, kind, Some((before, &after)))
        }
        _ => Effect::new(tx, name, kind, None),
    }
}

/// What is to be done to a resource to make a change.
pub(super) fn actions(change: &Change, placeholders: Placeholders) -> Vec<world::Action> {
    if change.removes {
        return vec![world::Action::Destroy];
    }
    let mut actions = Vec::new();
    if change.edit != Default::default() {
        actions.push(world::Action::Tamper(placeholders.edit(&change.edit)));
    }
    actions.extend(change.event.map(world::Action::Event));
    actions.extend(change.relocate.clone().map(world::Action::Relocate));
    actions
}
