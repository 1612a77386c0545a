//! Fault rules: their format, when they fire, and what they do. `docs/faults.md` is the reference.

mod act;
mod fields;
mod format;
mod mutate;
mod placeholders;
mod presets;
mod problem;
mod rule;
mod view;

pub(crate) use crate::world::{Glob, matches_fields};
pub(crate) use act::{Encounter, Interruption};
pub(crate) use format::{FaultSpec, Transport};
pub(crate) use presets::presets;
pub(crate) use problem::{Problem, read, unknown};
pub(crate) use rule::check_method;

use crate::services::{self, operations};
use crate::world::{Chance, World};
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use rule::{Rule, Window};
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

const MAX_RULES: usize = 1000;

/// A fault as listings show it.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub(crate) struct FaultStatus {
    pub id: u64,
    /// The fault's name, its preset's, or a summary of its rule.
    pub label: String,
    pub optional: bool,
    /// How many times its rules have fired.
    pub fired: u64,
    /// The fault as it was given.
    pub fault: Value,
}

/// A rule in force. A rule's definition never changes; its progress does.
struct Armed {
    id: u64,
    label: Arc<str>,
    added: Timestamp,
    rule: Rule,
    progress: Mutex<Progress>,
}

struct Progress {
    matched: u64,
    fired: u64,
    first_fired: Option<Timestamp>,
    /// Whether the calls that `after` and `until` wait for have come.
    opened: bool,
    closed: bool,
    /// Whether a rule that needs no call has had its one turn.
    spent: bool,
    chance: Chance,
}

impl Armed {
    fn is_open(&self, progress: &Progress, now: Timestamp) -> bool {
        let reached = |window: &Option<Window>, seen: bool| match window {
            Some(Window::Time(span)) => Some(now.duration_since(self.added) >= *span),
            Some(Window::Call(_)) => Some(seen),
            None => None,
        };
        let expired =
            self.rule.lasts.zip(progress.first_fired).is_some_and(|(span, first)| now.duration_since(first) >= span);
        reached(&self.rule.after, progress.opened).unwrap_or(true)
            && !reached(&self.rule.until, progress.closed).unwrap_or(false)
            && !expired
    }

    /// Counts one match, and says whether the rule fires on it.
    fn fires(&self, now: Timestamp) -> bool {
        let mut progress = self.progress.lock();
        if !self.is_open(&progress, now) || self.rule.times.is_some_and(|times| progress.fired >= times) {
            return false;
        }
        progress.matched += 1;
        if progress.matched <= self.rule.skip || self.rule.probability.is_some_and(|p| progress.chance.fraction() >= p)
        {
            return false;
        }
        progress.fired += 1;
        progress.first_fired.get_or_insert(now);
        true
    }
}

#[derive(Default)]
pub(crate) struct Faults {
    /// Held while faults are added or removed.
    listing: Mutex<Vec<FaultStatus>>,
    rules: RwLock<Arc<[Arc<Armed>]>>,
    last_id: AtomicU64,
    /// Whether any rule that needs no call is still waiting for its `after`.
    waiting: AtomicBool,
}

/// Checks a fault whole, without adding it.
pub(crate) fn check(fault: &Value) -> Result<(), Problem> {
    compile(fault).map(drop)
}

fn compile(fault: &Value) -> Result<(FaultSpec, Vec<Rule>), Problem> {
    let spec: FaultSpec = problem::read(fault)?;
    let rules = match &spec.preset {
        Some(name) => presets::expand(name, &spec)?,
        None => vec![Rule::new(&spec)?],
    };
    Ok((spec, rules))
}

impl Faults {
    fn armed(&self) -> Arc<[Arc<Armed>]> {
        self.rules.read().clone()
    }

    /// Adds a fault, and at once carries out those of its rules that need no call.
    pub fn add(&self, world: &World, fault: &Value) -> Result<FaultStatus, Problem> {
        let (spec, rules) = compile(fault)?;
        rules.iter().try_for_each(|rule| rule.check_against(&world.catalogue()))?;
        let mut listing = self.listing.lock();
        if self.armed().len() + rules.len() > MAX_RULES {
            return Err(Problem::new(format!("at most {MAX_RULES} rules can be in force; remove some first")));
        }
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let label = spec.name.or(spec.preset).or(rules.first().map(Rule::summary)).unwrap_or_default();
        let arm = |(position, rule)| {
            let chance = Chance::new(world.seed, &format!("fault {id} rule {position}"));
            let progress = Progress {
                matched: 0,
                fired: 0,
                first_fired: None,
                opened: false,
                closed: false,
                spent: false,
                chance,
            };
            Arc::new(Armed {
                id,
                label: label.as_str().into(),
                added: world.now(),
                rule,
                progress: Mutex::new(progress),
            })
        };
        let added: Vec<_> = rules.into_iter().enumerate().map(arm).collect();
        for armed in &added {
            mutate::take_turn(world, armed)
                .map_err(|error| Problem::new(format!("could not be applied: {}", error.message)))?;
        }
        let all = self.armed().iter().cloned().chain(added).collect();
        *self.rules.write() = all;
        self.waiting.store(true, Ordering::Release);
        let status = FaultStatus { id, label, optional: spec.optional, fired: 0, fault: fault.clone() };
        listing.push(status.clone());
        Ok(self.counted(status))
    }

    fn counted(&self, status: FaultStatus) -> FaultStatus {
        let fired =
            self.armed().iter().filter(|armed| armed.id == status.id).map(|armed| armed.progress.lock().fired).sum();
        FaultStatus { fired, ..status }
    }

    pub fn list(&self) -> Vec<FaultStatus> {
        self.listing.lock().iter().map(|status| self.counted(status.clone())).collect()
    }

    /// Removes one fault or all, ends the operations that they hold, and says whether there was any.
    pub fn remove(&self, world: &World, only: Option<u64>) -> bool {
        let goes = |id: u64| only.is_none_or(|only| only == id);
        let mut listing = self.listing.lock();
        let removed: Vec<_> = listing.extract_if(.., |status| goes(status.id)).collect();
        let rest = self.armed().iter().filter(|armed| !goes(armed.id)).cloned().collect();
        *self.rules.write() = rest;
        for project in world.projects() {
            let mut tx = project.begin(world);
            removed.iter().for_each(|status| operations::release(&mut tx, status.id));
        }
        !removed.is_empty()
    }

    /// Whether [`Self::catch_up`] may have anything to do.
    pub fn any_waiting(&self) -> bool {
        self.waiting.load(Ordering::Acquire)
    }

    /// Carries out the rules that need no call and whose time has come. The caller must hold no project's lock.
    pub fn catch_up(&self, world: &World) {
        let _listing = self.listing.lock();
        let armed = self.armed();
        // Nobody is there to be told of a change that cannot be made. It is undone, and the rule is spent.
        armed.iter().for_each(|armed| drop::<services::Result<()>>(mutate::take_turn(world, armed)));
        let waiting = armed.iter().any(|armed| armed.rule.needs_no_call() && !armed.progress.lock().spent);
        self.waiting.store(waiting, Ordering::Release);
    }
}
