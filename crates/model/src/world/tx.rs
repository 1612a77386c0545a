//! The all-or-nothing transaction through which projects are read and changed.
//!
//! A transaction holds some projects' locks, and never waits for another. When it meets a name in a project that it
//! does not hold, it notes that project as missing and commits nothing. It is run again from the start, holding that
//! one too.

mod derived;
mod notes;
mod past;
mod queue;
mod resources;

pub use past::Earlier;

use super::links::Ids;
use super::project::State;
use super::snapshot::ProjectCopy;
use super::store::Input;
use super::tasks::Deadline;
use super::{Catalogue, Project, Random, Record, Task, Timing, World};
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a transaction that must be quick waits for a lock, and at first one that holds other locks.
const PATIENCE: Duration = Duration::from_millis(1);
/// How much of a wait passes without sleeping.
const YIELDING: Duration = Duration::from_micros(500);

/// A project whose lock the transaction has.
struct Held<'a> {
    project: &'a Project,
    state: MutexGuard<'a, State>,
    referrers: Option<Ids>,
}

/// How to take back one change.
enum Undo {
    Record(Arc<str>, Option<Record>),
    Task(Deadline, Option<Task>),
    /// An operation joined the finished ones.
    Retired,
    /// The finished operation of this name and size was dropped.
    Forgotten(Arc<str>, usize),
    /// The generator's position and the serial number.
    Drawn(u64, u64),
    /// The project's store changed places with its replica.
    Rewound,
    /// See [`Tx::mark_seeded`]. There is nothing to take back.
    Seeded,
    /// See [`Tx::mark_new`]. There is nothing to take back.
    New(Arc<str>),
}

/// A point that a transaction can go back to.
#[derive(Clone, Copy, Default)]
pub struct Savepoint(usize);

/// Whatever has not been committed is undone when this is dropped, even by a panic.
pub struct Tx<'a> {
    pub world: &'a World,
    /// The project that the current call or task is in.
    pub project: &'a Project,
    pub catalogue: Arc<Catalogue>,
    pub timing: Arc<Timing>,
    pub now: Timestamp,
    /// In order of id.
    held: Vec<Held<'a>>,
    /// The position of `project` in `held`.
    home: usize,
    missing: RefCell<BTreeSet<Arc<str>>>,
    /// Each entry with the position of its project.
    undo: Vec<(usize, Undo)>,
    /// The projects that stored documents mention, each with the position of the one that does.
    mentioned: BTreeSet<(usize, Arc<str>)>,
    /// The bytes of documents stored since the last commit.
    written: usize,
    /// What has been read so far, while a derived document is being built.
    inputs: RefCell<Option<Vec<Input>>>,
    /// Whether it has been given data from outside, or has read a tampered record. What it writes is then marked too,
    /// because it may copy from that data, as an instance does from its template.
    pub has_met_tampering: Cell<bool>,
}

/// Most calls hold a lock for less time than it takes to put a thread to sleep and wake it. So a waiter first only yields.
fn lock_within<T>(lock: &Mutex<T>, patience: Duration) -> Option<MutexGuard<'_, T>> {
    if let Some(guard) = lock.try_lock() {
        return Some(guard);
    }
    let started = Instant::now();
    while started.elapsed() < patience.min(YIELDING) {
        std::thread::yield_now();
        if let Some(guard) = lock.try_lock() {
            return Some(guard);
        }
    }
    lock.try_lock_until(started + patience)
}

impl World {
    /// Locks projects, which are given in order of id. It does not sit on some of them while another is busy.
    pub fn begin<'a>(&'a self, projects: &'a [Arc<Project>], home: &'a Project) -> Tx<'a> {
        let mut patience = PATIENCE;
        loop {
            match self.begin_within(projects, home, patience) {
                Ok(tx) => return tx,
                // Waits until that project is free, with no other lock held.
                Err(busy) => drop(busy.state.lock()),
            }
            // Among many projects in constant use, some patience is needed to get them all.
            patience = patience.saturating_add(PATIENCE);
        }
    }

    /// Like [`Self::begin`], unless a project is busy.
    pub fn try_begin<'a>(
        &'a self,
        projects: &'a [Arc<Project>],
        home: &'a Project,
    ) -> Option<Tx<'a>> {
        // Where calls are queueing already, a short wait is unlikely to help.
        let patience = if home.state.is_locked() && home.queue.try_lock().is_err() {
            Duration::ZERO
        } else {
            PATIENCE
        };
        self.begin_within(projects, home, patience).ok()
    }

    /// Locks them all, or gives the first that stayed busy for longer than `patience`.
    fn begin_within<'a>(
        &'a self,
        projects: &'a [Arc<Project>],
        home: &'a Project,
        patience: Duration,
    ) -> Result<Tx<'a>, &'a Project> {
        let mut held = Vec::with_capacity(projects.len());
        for project in projects {
            let state = lock_within(&project.state, patience).ok_or(&**project)?;
            held.push(Held {
                project,
                state,
                referrers: self.links.read().referrers(&project.id),
            });
        }
        Ok(Tx {
            world: self,
            project: home,
            catalogue: self.catalogue(),
            timing: self.timing.read().clone(),
            now: self.now(),
            home: projects
                .iter()
                .position(|project| project.id == home.id)
                .unwrap_or_default(),
            held,
            missing: RefCell::default(),
            has_met_tampering: Cell::new(false),
            undo: Vec::new(),
            mentioned: BTreeSet::new(),
            written: 0,
            inputs: RefCell::default(),
        })
    }
}

impl<'a> Tx<'a> {
    /// Where a project is in `held`.
    fn position(&self, id: &str) -> Option<usize> {
        if id == &*self.project.id {
            return Some(self.home);
        }
        self.held
            .binary_search_by(|held| (*held.project.id).cmp(id))
            .ok()
    }

    pub fn holds(&self, id: &str) -> bool {
        self.position(id).is_some()
    }

    pub fn held(&self) -> Vec<&'a Project> {
        self.held.iter().map(|held| held.project).collect()
    }

    /// Has the transaction run again with this project, unless it holds it or there can be none of that id.
    pub fn need(&self, id: &str) {
        if !self.holds(id) && self.world.can_have(id) {
            self.missing.borrow_mut().insert(id.into());
        }
    }

    /// The projects that mention one which is held.
    pub fn referrers(&self, id: &str) -> impl Iterator<Item = &Arc<str>> + use<'_, 'a> {
        self.position(id)
            .and_then(|at| self.held[at].referrers.as_deref())
            .into_iter()
            .flatten()
    }

    /// Whether it has met a project that it does not hold. What it has read since may then be wrong.
    pub fn must_retry(&self) -> bool {
        !self.missing.borrow().is_empty()
    }

    /// Ends the transaction, and says which projects it lacked.
    pub fn into_missing(self) -> BTreeSet<Arc<str>> {
        self.missing.take()
    }

    /// Makes a project that is held the one that the transaction acts in.
    pub fn turn_to(&mut self, id: &str) {
        if let Some(position) = self.position(id) {
            self.home = position;
            self.project = self.held[position].project;
        }
    }

    fn state(&self) -> &State {
        self.note_input(|| Input::Search);
        &self.held[self.home].state
    }

    /// The state of a project whose generator or serial number is about to move.
    fn draw_in(&mut self, position: usize) -> &mut State {
        let state = &mut self.held[position].state;
        self.undo
            .push((position, Undo::Drawn(state.random.position(), state.serial)));
        state
    }

    /// The project's generator.
    pub fn random(&mut self) -> &mut Random {
        &mut self.draw_in(self.home).random
    }

    /// A number that only grows.
    pub fn serial(&mut self) -> u64 {
        self.serial_in(self.home)
    }

    fn serial_in(&mut self, position: usize) -> u64 {
        let state = self.draw_in(position);
        state.serial += 1;
        state.serial
    }

    pub fn copy_project(&self) -> ProjectCopy {
        ProjectCopy::of(self.state())
    }

    pub fn savepoint(&self) -> Savepoint {
        Savepoint(self.undo.len())
    }

    /// Whether anything has been stored, removed or queued.
    pub fn has_changed_since(&self, Savepoint(start): Savepoint) -> bool {
        self.undo
            .iter()
            .skip(start)
            .any(|(_, undo)| !matches!(undo, Undo::Drawn(..)))
    }

    /// Makes the changes so far permanent, unless the transaction must be run again. It keeps its locks.
    pub fn commit(&mut self) {
        if self.undo.is_empty() || self.must_retry() {
            return;
        }
        self.add_to_history();
        self.undo.clear();
        self.written = 0;
        for (position, id) in std::mem::take(&mut self.mentioned) {
            self.world.link(&self.held[position].project.id, &id);
        }
        for held in &mut self.held {
            held.project.publish(&held.state);
            held.referrers = self.world.links.read().referrers(&held.project.id);
        }
        self.world.touch();
    }

    pub fn roll_back_to(&mut self, Savepoint(start): Savepoint) {
        while self.undo.len() > start
            && let Some((position, undo)) = self.undo.pop()
        {
            let state = &mut *self.held[position].state;
            match undo {
                Undo::Record(name, record) => {
                    state.store.replace(&name, record);
                }
                Undo::Task(deadline, Some(task)) => state.tasks.insert(deadline, task),
                Undo::Task(deadline, None) => {
                    state.tasks.remove(&deadline);
                }
                Undo::Retired => {
                    state.finished_bytes -= state.finished.pop_back().map_or(0, |(_, size)| size)
                }
                Undo::Forgotten(name, size) => {
                    state.finished.push_front((name, size));
                    state.finished_bytes += size;
                }
                Undo::Drawn(drawn, serial) => {
                    state.random.seek(drawn);
                    state.serial = serial;
                }
                Undo::Rewound => {
                    if let Some(history) = &mut state.history {
                        history.swap_replica(&mut state.store);
                    }
                }
                Undo::Seeded | Undo::New(_) => {}
            }
        }
    }

    /// The same, except that the ids which the project drew stay drawn.
    pub fn roll_back_resources_to(&mut self, savepoint: Savepoint) {
        let drawn = self.state().random.position();
        let serial = self.state().serial;
        self.roll_back_to(savepoint);
        let state = self.draw_in(self.home);
        state.random.seek(drawn);
        state.serial = serial;
    }
}

impl Drop for Tx<'_> {
    fn drop(&mut self) {
        self.roll_back_to(Savepoint::default());
    }
}
