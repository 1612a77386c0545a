//! The rules that need no call: a `mutate` with no `method`.
//!
//! Such a rule acts when it is added, or else at the time that its window opens. Each project meets it then, in order
//! with its own queued steps, whenever the project is next looked at.

use super::active::{ActiveRule, Count, Turn};
use super::activity::Activity;
use super::rule::Rule;
use super::{Faults, Prepared};
use fauxzone_model::world::{Project, World};
use fauxzone_services::{Result, Tx};
use jiff::Timestamp;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

impl Rule {
    /// Whether what it does in one project depends on what it did in others.
    fn counts_across_projects(&self) -> bool {
        self.skip > 0 || self.times.is_some() || self.probability.is_some()
    }
}

/// What a rule did in a transaction. It is stored only once the transaction is known to stand.
struct Run<'a> {
    active: &'a ActiveRule,
    count: Count,
    activity: Activity,
}

impl<'a> Run<'a> {
    fn new(active: &'a ActiveRule) -> Self {
        let count = active.progress.lock().count.clone();
        Self {
            active,
            count,
            activity: Activity::default(),
        }
    }

    /// Makes the rule's change in the transaction's project.
    fn mutate(&mut self, tx: &mut Tx) -> Result<()> {
        self.active
            .rule
            .mutate_all(tx, &mut self.count, &mut self.activity)
    }
}

impl Prepared {
    /// Its rules that act as it is added.
    fn immediate(&self) -> impl Iterator<Item = &Arc<ActiveRule>> {
        self.rules.iter().filter(|active| {
            active.rule.needs_no_call() && active.is_open(&active.progress.lock(), active.added)
        })
    }

    /// The projects that the fault acts on as it is added.
    pub fn projects(&self, world: &World) -> Vec<Arc<Project>> {
        let scopes: Vec<_> = self.immediate().map(|active| active.rule.scope()).collect();
        if scopes.is_empty() {
            return Vec::new();
        }
        let mut projects = world.projects();
        projects.retain(|project| scopes.iter().any(|scope| scope.includes(&project.id)));
        projects
    }

    /// Makes the changes that the fault makes as it is added, in all of `projects` or in none.
    pub fn apply(&self, tx: &mut Tx, projects: &[Arc<Project>]) -> Result<()> {
        let mut runs: Vec<_> = self.immediate().map(|active| Run::new(active)).collect();
        tx.atomically(|tx| {
            for run in &mut runs {
                for project in projects {
                    tx.turn_to(&project.id);
                    run.mutate(tx)?;
                }
            }
            Ok(())
        })?;
        if !tx.must_retry() {
            for run in runs {
                let mut progress = run.active.progress.lock();
                progress.count = run.count;
                progress.activity = run.activity;
            }
        }
        Ok(())
    }

    /// Notes that the rules which act at once have done so.
    pub fn applied(self) -> Self {
        for active in self.immediate() {
            active.progress.lock().turn = Turn::Over;
        }
        self
    }
}

/// A rule whose time has come, and a project that it has yet to act on.
pub struct DueRule {
    pub time: Timestamp,
    pub project: Arc<str>,
    active: Arc<ActiveRule>,
}

impl Faults {
    /// Whether any rule that needs no call may have yet to act.
    fn any_waiting(&self) -> bool {
        self.waiting.load(Ordering::Acquire)
    }

    /// Notes which projects each rule whose time has come is to act on: those that exist by then.
    pub fn mark_due(&self, world: &World, now: Timestamp) {
        if !self.any_waiting() {
            return;
        }
        let _listing = self.listing.lock();
        let mut waiting = false;
        let rules = self.active_rules();
        for active in rules.iter().filter(|active| active.rule.needs_no_call()) {
            let mut progress = active.progress.lock();
            if matches!(progress.turn, Turn::Waiting)
                && let Some(time) = active.opens(&progress)
                && time <= now
            {
                progress.turn = if active.is_open(&progress, time) {
                    Turn::Due(time, projects_in_scope(&active.rule, world))
                } else {
                    Turn::Over
                };
            }
            if matches!(&progress.turn, Turn::Due(_, projects) if projects.is_empty()) {
                progress.turn = Turn::Over;
            }
            waiting |= !matches!(progress.turn, Turn::Over);
        }
        self.waiting.store(waiting, Ordering::Release);
    }

    /// The earliest rule that must act before the projects that pass `test` are up to date.
    pub fn next_due(&self, test: impl Fn(&str) -> bool) -> Option<DueRule> {
        if !self.any_waiting() {
            return None;
        }
        self.active_rules()
            .iter()
            .filter(|active| active.rule.needs_no_call())
            .filter_map(|active| DueRule::of(active, &test))
            .min_by_key(|due| due.time)
    }
}

fn projects_in_scope(rule: &Rule, world: &World) -> BTreeSet<Arc<str>> {
    let scope = rule.scope();
    let ids = world
        .projects()
        .into_iter()
        .map(|project| project.id.clone());
    ids.filter(|id| scope.includes(id)).collect()
}

impl DueRule {
    fn of(active: &Arc<ActiveRule>, test: &impl Fn(&str) -> bool) -> Option<Self> {
        let Turn::Due(time, projects) = &active.progress.lock().turn else {
            return None;
        };
        let wanted = projects.iter().find(|id| test(id))?;
        // A rule that counts takes the projects in order, so that looking at one first changes nothing.
        let project = if active.rule.counts_across_projects() {
            projects.first()?
        } else {
            wanted
        };
        Some(Self {
            time: *time,
            project: project.clone(),
            active: active.clone(),
        })
    }

    /// Acts on the transaction's project. A change that cannot be made is undone, and the fault's listing says why.
    pub fn run(&self, tx: &mut Tx) {
        let mut run = Run::new(&self.active);
        let fired_before = run.count.fired;
        let result = tx.atomically(|tx| run.mutate(tx));
        if tx.must_retry() {
            return;
        }
        let mut progress = self.active.progress.lock();
        if let Turn::Due(_, projects) = &mut progress.turn {
            projects.remove(&self.project);
        }
        if let Err(error) = result {
            progress.error = Some(format!("in project {}: {}", self.project, error.message));
            return;
        }
        for effect in run.activity.effects {
            progress.activity.note(effect);
        }
        if self.active.rule.counts_across_projects() {
            progress.count = run.count;
        } else {
            // It may have acted on other projects meanwhile.
            progress.count.fired += run.count.fired - fired_before;
        }
    }
}
