//! Fault rules: their format, when they fire, and what they do. `docs/faults.md` is the reference.

mod account;
mod act;
mod armed;
mod bearing;
mod fields;
mod format;
mod kubernetes;
mod mutate;
mod obstacles;
mod presets;
mod problem;
mod rule;
mod scope;
mod view;

pub use account::{Effect, differences};
pub use act::{Decisions, Interception, Interruption, Trouble};
pub use armed::saved::{Past, Tracked};
pub use fauxzone_model::world::{Glob, matches_fields};
pub use format::{FaultSpec, Transport};
pub use kubernetes::{KUBERNETES_METHODS, NODE_HEALTH, POD_HEALTH};
pub use presets::presets;
pub use problem::{Problem, read, unknown};
pub use rule::check_method;

use armed::{Armed, Progress};
use fauxzone_model::world::snapshot::LARGEST_NUMBER;
use fauxzone_model::world::{Chance, Name, World, digest};
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use rule::{Action, Rule};
use scope::Scope;
use serde::Serialize;
use serde_json::Value;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub const MAX_RULES: usize = 1000;
/// How many removed faults are remembered for what they did.
const MOST_REMOVED: usize = 20;

/// A fault as listings show it.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
pub struct FaultStatus {
    pub id: u64,
    /// The fault's name, its preset's, or a summary of its rule.
    pub label: String,
    pub optional: bool,
    /// How many times its rules have fired.
    pub fired: u64,
    /// Why a change that it was to make later could not be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The fault as it was given.
    pub fault: Value,
    /// Whether it will never fire again.
    pub spent: bool,
    /// Whether it has changed stored resources, which removing it does not undo.
    pub lasting: bool,
    /// What it did to the first 100 resources that each of its rules touched.
    pub effects: Vec<Effect>,
    /// The latest 10 different calls that each of its rules fired on.
    pub calls: Vec<account::Firing>,
    /// The same in brief, as sentences whose wording may change.
    pub account: Vec<String>,
    #[serde(skip)]
    pub scope: Scope,
    /// Whether none of its rules waits for a call.
    #[serde(skip)]
    pub acts_once: bool,
    /// The one copy of its label, to which its rules and the calls that they fired on all point.
    #[serde(skip)]
    signature: Arc<str>,
}

impl FaultStatus {
    /// Whether a label in the journal is this fault's, and not that of another with the same words.
    pub fn signed(&self, label: &Arc<str>) -> bool {
        Arc::ptr_eq(&self.signature, label)
    }
}

/// A fault that has been checked, and is not in force yet.
pub struct Prepared {
    status: FaultStatus,
    rules: Vec<Arc<Armed>>,
}

#[derive(Default)]
pub struct Faults {
    /// Held while faults are added or removed.
    listing: Mutex<Vec<FaultStatus>>,
    rules: RwLock<Arc<[Arc<Armed>]>>,
    removed: Mutex<VecDeque<FaultStatus>>,
    last_id: AtomicU64,
    /// Whether any rule that needs no call has yet to finish its turn.
    waiting: AtomicBool,
}

/// Checks a fault whole, without adding it.
pub fn check(fault: &Value) -> Result<(), Problem> {
    compile(fault).map(drop)
}

/// Says why a fault's own terms leave no project for it to fire in, if they do.
pub fn contradiction(fault: &Value) -> Result<Option<String>, Problem> {
    let (_, rules) = compile(fault)?;
    Ok(rules.iter().find_map(|rule| rule.scope().contradiction()))
}

fn check_room(rules: usize) -> Result<(), Problem> {
    if rules > MAX_RULES {
        return Err(Problem::new(format!(
            "at most {MAX_RULES} rules can be in force; remove some first"
        )));
    }
    Ok(())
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

    pub fn prepare(&self, world: &World, fault: &Value) -> Result<Prepared, Problem> {
        self.prepare_as(world, fault, || {
            self.last_id.fetch_add(1, Ordering::Relaxed) + 1
        })
    }

    /// Prepares faults that are only to be tried, and so take no ids. There must be room for them all.
    pub fn prepare_trial(&self, world: &World, faults: &[Value]) -> Result<Vec<Prepared>, Problem> {
        let mut prepared = Vec::new();
        let mut rules = self.armed().len();
        for fault in faults {
            let fault = self.prepare_as(world, fault, || 0)?;
            rules += fault.rules.len();
            check_room(rules)?;
            prepared.push(fault);
        }
        Ok(prepared)
    }

    fn prepare_as(
        &self,
        world: &World,
        fault: &Value,
        draw_id: impl FnOnce() -> u64,
    ) -> Result<Prepared, Problem> {
        let (spec, rules) = compile(fault)?;
        rules
            .iter()
            .try_for_each(|rule| rule.check_against(&world.catalogue()))?;
        presets::check_against(&spec, &world.catalogue())?;
        check_room(self.armed().len() + rules.len())?;
        let id = draw_id();
        let key = u64::from_be_bytes(digest(fault.to_string().as_bytes())) & LARGEST_NUMBER;
        let label = spec
            .name
            .or(spec.preset)
            .or(rules.first().map(Rule::summary))
            .unwrap_or_default();
        let signature: Arc<str> = label.as_str().into();
        let added = world.now();
        let arm = |(position, rule)| {
            let progress = Progress::new(
                &rule,
                Chance::new(world.seed, &format!("fault {id} rule {position}")),
            );
            Arc::new(Armed {
                id,
                key,
                label: signature.clone(),
                added,
                rule,
                progress: Mutex::new(progress),
            })
        };
        // The rules of a preset share their project.
        let scope = rules.first().map(Rule::scope).unwrap_or_default();
        let acts_once = rules.iter().all(Rule::needs_no_call);
        let rules = rules.into_iter().enumerate().map(arm).collect();
        let status = FaultStatus {
            id,
            label,
            optional: spec.optional,
            fault: fault.clone(),
            scope,
            acts_once,
            signature,
            ..FaultStatus::default()
        };
        Ok(Prepared { status, rules })
    }

    /// Puts a fault in force.
    pub fn install(&self, Prepared { status, rules }: Prepared, now: Timestamp) -> FaultStatus {
        let mut listing = self.listing.lock();
        let all = self.armed().iter().cloned().chain(rules).collect();
        *self.rules.write() = all;
        self.waiting.store(true, Ordering::Release);
        listing.push(status.clone());
        self.with_progress(status, now)
    }

    fn with_progress(&self, mut status: FaultStatus, now: Timestamp) -> FaultStatus {
        status.spent = true;
        for armed in self.armed().iter().filter(|armed| armed.id == status.id) {
            let progress = armed.progress.lock();
            status.fired += progress.count.fired;
            status.error = status.error.or(progress.error.clone());
            status.spent &= armed.is_spent(&progress, now);
            status
                .effects
                .extend(progress.account.effects.iter().cloned());
            status.calls.extend(progress.account.calls.iter().cloned());
        }
        status.lasting = status.effects.iter().any(|effect| effect.deed.lasts());
        status.account = status.tell(&|name| name.leaf().into());
        status
    }

    pub fn list(&self, now: Timestamp) -> Vec<FaultStatus> {
        self.listing
            .lock()
            .iter()
            .map(|status| self.with_progress(status.clone(), now))
            .collect()
    }

    /// Removes one fault or all, and says whether there was any.
    pub fn remove(&self, only: Option<u64>, now: Timestamp) -> bool {
        let stays = |id: u64| only.is_some_and(|only| only != id);
        let mut listing = self.listing.lock();
        let before = listing.len();
        let leaving = listing
            .extract_if(.., |status| !stays(status.id))
            .map(|status| self.with_progress(status, now));
        let mut removed = self.removed.lock();
        leaving
            .filter(|status| status.lasting)
            .for_each(|status| removed.push_front(status));
        removed.truncate(MOST_REMOVED);
        let rest = self
            .armed()
            .iter()
            .filter(|armed| stays(armed.id))
            .cloned()
            .collect();
        *self.rules.write() = rest;
        listing.len() < before
    }

    /// The keys of the faults that hold operations for as long as they are in force.
    pub fn holders(&self) -> Vec<u64> {
        let rules = self.armed();
        rules
            .iter()
            .filter(|armed| matches!(armed.rule.action, Action::Hold(None)))
            .map(|armed| armed.key)
            .collect()
    }
}
