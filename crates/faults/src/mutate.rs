//! The `mutate` action, and the turns of the rules that need no call.
//!
//! Such a rule acts when it is added, or else at the time that its window opens. Each project meets it then, in order
//! with its own queued steps, whenever the project is next looked at.

use super::account::{Account, Deed, Effect};
use super::armed::{Armed, Count, Turn};
use super::rule::{Action, Change, Rule};
use super::{Faults, Prepared};
use fauxzone_model::world::{self, Glob, Project, World, matches_fields};
use fauxzone_services::{Placeholders, Result, Tx};
use jiff::Timestamp;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

impl Rule {
    /// Whether a resource passes the conditions on its name, project, owner and state.
    pub fn selects(&self, tx: &Tx, name: &str) -> bool {
        let is_in = |state| {
            tx.present(name)
                .is_some_and(|found| matches_fields(&found.into_value(), state))
        };
        self.calls.matches_name(name)
            && self
                .project
                .as_ref()
                .is_none_or(|glob| glob.matches(&tx.project.id))
            && self
                .owner
                .as_ref()
                .is_none_or(|glob| tx.owner(name).is_some_and(|owner| glob.matches(&owner)))
            && self.state.as_ref().is_none_or(is_in)
    }

    /// Whether what it does in one project depends on what it did in others.
    fn counts(&self) -> bool {
        self.skip > 0 || self.times.is_some() || self.probability.is_some()
    }

    fn carry_out(&self, tx: &mut Tx, count: &mut Count, account: &mut Account) -> Result<()> {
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
            if tx.exists(&name) && count.fires(self, tx.now) {
                let actions = actions(
                    change,
                    Placeholders {
                        tx,
                        method: "",
                        resource: &name,
                    },
                );
                let before = if account.has_room() {
                    tx.get(&name)
                } else {
                    None
                };
                actions
                    .iter()
                    .try_for_each(|action| tx.apply(&name, action))?;
                if let Some(before) = before {
                    account.note(effect(tx, &name, change, &before));
                }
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
    let matching = tx
        .scan(glob.prefix(), "")
        .filter(|(name, _)| glob.matches(name) && test(name));
    matching
        .filter(|(_, record)| !first || owners.insert(record.owner.clone()))
        .map(|(name, _)| name.clone())
        .collect()
}

/// What a `mutate` has just done to a resource.
pub(super) fn effect(tx: &Tx, name: &str, change: &Change, before: &Value) -> Effect {
    let after = tx.get(name).filter(|_| change.event.is_none());
    Effect::new(
        tx,
        name,
        Deed::of(change),
        after.as_ref().map(|after| (before, after)),
    )
}

pub(super) fn actions(change: &Change, occasion: Placeholders) -> Vec<world::Action> {
    if change.vanish {
        return vec![world::Action::Destroy];
    }
    let mut actions = Vec::new();
    if change.edit != Default::default() {
        actions.push(world::Action::Tamper(occasion.edit(&change.edit)));
    }
    actions.extend(change.event.map(world::Action::Befall));
    actions.extend(change.relocate.clone().map(world::Action::Relocate));
    actions
}

impl Prepared {
    fn immediate(&self) -> impl Iterator<Item = &Arc<Armed>> {
        self.rules.iter().filter(|armed| {
            armed.rule.needs_no_call() && armed.is_open(&armed.progress.lock(), armed.added)
        })
    }

    /// The projects that the fault acts on as it is added.
    pub fn projects(&self, world: &World) -> Vec<Arc<Project>> {
        let rules: Vec<_> = self.immediate().collect();
        let mut projects = if rules.is_empty() {
            Vec::new()
        } else {
            world.projects()
        };
        let scopes: Vec<_> = rules.iter().map(|armed| armed.rule.scope()).collect();
        projects.retain(|project| scopes.iter().any(|scope| scope.includes(&project.id)));
        projects
    }

    /// Does that, in all of them or in none.
    pub fn apply(&self, tx: &mut Tx, projects: &[Arc<Project>]) -> Result<()> {
        let mut counts = Vec::new();
        tx.atomically(|tx| {
            for armed in self.immediate() {
                let (mut count, mut account) =
                    (armed.progress.lock().count.clone(), Account::default());
                for project in projects {
                    tx.turn_to(&project.id);
                    armed.rule.carry_out(tx, &mut count, &mut account)?;
                }
                counts.push((armed, count, account));
            }
            Ok(())
        })?;
        if !tx.is_doomed() {
            for (armed, count, account) in counts {
                let mut progress = armed.progress.lock();
                (progress.count, progress.account) = (count, account);
            }
        }
        Ok(())
    }

    /// Notes that the rules which act at once have done so.
    pub fn applied(self) -> Self {
        self.immediate()
            .for_each(|armed| armed.progress.lock().turn = Turn::Over);
        self
    }
}

/// A rule's turn in one project.
pub struct Appointment {
    pub time: Timestamp,
    pub project: Arc<str>,
    armed: Arc<Armed>,
}

impl Faults {
    /// Whether any rule that needs no call may have yet to finish its turn.
    fn any_waiting(&self) -> bool {
        self.waiting.load(Ordering::Acquire)
    }

    /// Notes which projects each rule whose time has come is to act on: those that exist by then.
    pub fn notice(&self, world: &World, now: Timestamp) {
        if !self.any_waiting() {
            return;
        }
        let _listing = self.listing.lock();
        let mut waiting = false;
        for armed in self
            .armed()
            .iter()
            .filter(|armed| armed.rule.needs_no_call())
        {
            let mut progress = armed.progress.lock();
            if let (Turn::Waiting, Some(time)) = (&progress.turn, armed.opens(&progress))
                && time <= now
            {
                let mut projects = if armed.is_open(&progress, time) {
                    world.projects()
                } else {
                    Vec::new()
                };
                let scope = armed.rule.scope();
                projects.retain(|project| scope.includes(&project.id));
                progress.turn = Turn::Due(
                    time,
                    projects.iter().map(|project| project.id.clone()).collect(),
                );
            }
            if matches!(&progress.turn, Turn::Due(_, projects) if projects.is_empty()) {
                progress.turn = Turn::Over;
            }
            waiting |= !matches!(progress.turn, Turn::Over);
        }
        self.waiting.store(waiting, Ordering::Release);
    }

    /// The earliest turn that must be taken before the projects that pass `test` are up to date.
    pub fn next_appointment(&self, test: impl Fn(&str) -> bool) -> Option<Appointment> {
        if !self.any_waiting() {
            return None;
        }
        let next = |armed: &Arc<Armed>| {
            let Turn::Due(time, projects) = &armed.progress.lock().turn else {
                return None;
            };
            let own = projects.iter().find(|id| test(id))?;
            // A rule that counts takes the projects in order, so that looking at one first changes nothing.
            let project = if armed.rule.counts() {
                projects.first()?
            } else {
                own
            };
            Some(Appointment {
                time: *time,
                project: project.clone(),
                armed: armed.clone(),
            })
        };
        self.armed()
            .iter()
            .filter(|armed| armed.rule.needs_no_call())
            .filter_map(next)
            .min_by_key(|next| next.time)
    }
}

impl Appointment {
    /// Acts on the transaction's project. A change that cannot be made is undone, and the fault's listing says why.
    pub fn keep(&self, tx: &mut Tx) {
        let before = self.armed.progress.lock().count.clone();
        let (mut count, mut account) = (before.clone(), Account::default());
        let result = tx.atomically(|tx| self.armed.rule.carry_out(tx, &mut count, &mut account));
        if tx.is_doomed() {
            return;
        }
        let mut progress = self.armed.progress.lock();
        account
            .effects
            .into_iter()
            .filter(|_| result.is_ok())
            .for_each(|effect| progress.account.note(effect));
        match result {
            Err(error) => {
                progress.error = Some(format!("in project {}: {}", self.project, error.message))
            }
            // Other projects may have had their turns meanwhile, unless the rule counts.
            Ok(()) if self.armed.rule.counts() => progress.count = count,
            Ok(()) => progress.count.fired += count.fired - before.fired,
        }
        if let Turn::Due(_, projects) = &mut progress.turn {
            projects.remove(&self.project);
        }
    }
}
