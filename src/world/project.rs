//! A project, and the all-or-nothing transaction through which it is read and changed.

use super::store::Store;
use super::{Catalogue, Chance, MAX_RESOURCES, Record, Step, Tag, Task, Timing, World, project_number};
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;
use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

/// A project forgets its oldest finished operations beyond this many bytes.
const FINISHED_OPERATION_BYTES: usize = 2 << 20;

pub(crate) struct Project {
    pub id: Arc<str>,
    pub number: u64,
    pub(super) state: Mutex<State>,
    generation: AtomicU64,
    /// The count of all projects' resources.
    total: Arc<AtomicUsize>,
}

/// A deadline, and a serial number that keeps equal ones in order.
type Deadline = (Timestamp, u64);

pub(super) struct State {
    pub store: Store,
    pub tasks: BTreeMap<Deadline, Task>,
    pub chance: Chance,
    pub serial: u64,
    /// Finished operations and their sizes, oldest first.
    pub finished: VecDeque<(Arc<str>, usize)>,
    pub finished_bytes: usize,
    /// This project's share of the total.
    counted: usize,
}

impl Project {
    pub fn new(id: &str, world: &World) -> Self {
        let state = State {
            store: Store::default(),
            tasks: BTreeMap::new(),
            chance: Chance::new(world.seed, id),
            serial: 0,
            finished: VecDeque::new(),
            finished_bytes: 0,
            counted: 0,
        };
        let (number, total) = (project_number(id), world.resources.clone());
        Self { id: id.into(), number, state: Mutex::new(state), generation: AtomicU64::new(0), total }
    }

    /// Changes whenever the project does.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    pub fn begin<'a>(&'a self, world: &'a World) -> Tx<'a> {
        self.transaction(world, self.state.lock())
    }

    /// Like [`Self::begin`], unless another transaction goes on for longer than `patience`.
    pub fn try_begin<'a>(&'a self, world: &'a World, patience: Duration) -> Option<Tx<'a>> {
        Some(self.transaction(world, self.state.try_lock_for(patience)?))
    }

    fn transaction<'a>(&'a self, world: &'a World, state: MutexGuard<'a, State>) -> Tx<'a> {
        Tx {
            world,
            project: self,
            catalogue: world.catalogue(),
            timing: world.timing.read().clone(),
            now: world.now(),
            start: (state.chance.position(), state.serial),
            state,
            undo: Vec::new(),
            on_done: Vec::new(),
            read_foreign: Cell::new(false),
        }
    }

    pub(super) fn recount(&self, state: &mut State) {
        self.total.fetch_add(state.store.len(), Ordering::Relaxed);
        self.total.fetch_sub(std::mem::replace(&mut state.counted, state.store.len()), Ordering::Relaxed);
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        self.total.fetch_sub(self.state.get_mut().counted, Ordering::Relaxed);
    }
}

enum Undo {
    Record(Arc<str>, Option<Record>),
    Task(Deadline, Option<Task>),
}

/// Holds a project's lock. Whatever has not been committed is undone when this is dropped, even by a panic.
pub(crate) struct Tx<'a> {
    world: &'a World,
    pub project: &'a Project,
    pub catalogue: Arc<Catalogue>,
    pub timing: Arc<Timing>,
    pub now: Timestamp,
    state: MutexGuard<'a, State>,
    /// The generator's position and the serial number at the last commit.
    start: (u64, u64),
    undo: Vec<Undo>,
    /// What is to happen when the current call's operation finishes.
    pub on_done: Vec<Step>,
    read_foreign: Cell<bool>,
}

impl Tx<'_> {
    pub fn is_empty(&self) -> bool {
        self.state.store.len() == 0
    }

    pub fn len(&self) -> usize {
        self.state.store.len()
    }

    pub fn record(&self, name: &str) -> Option<&Record> {
        self.state.store.get(name)
    }

    pub fn exists(&self, name: &str) -> bool {
        self.record(name).is_some()
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.record(name).map(Record::document)
    }

    /// Reads from another project. The wait is bounded, because that project may be waiting for this one.
    pub fn get_foreign(&self, project: &str, name: &str) -> Option<Value> {
        self.read_foreign.set(true);
        let project = self.world.find(project)?;
        let state = project.state.try_lock_for(Duration::from_millis(500))?;
        state.store.get(name).map(Record::document)
    }

    /// The project resource of the first other project in which it passes `test`.
    pub fn find_other_project(&self, test: impl Fn(&Record) -> bool) -> Option<Value> {
        self.read_foreign.set(true);
        self.world.projects().iter().filter(|other| other.id != self.project.id).find_map(|other| {
            let state = other.state.try_lock_for(Duration::from_millis(500))?;
            state.store.get(&format!("projects/{}", other.id)).filter(|record| test(record)).map(Record::document)
        })
    }

    pub fn has_read_foreign(&self) -> bool {
        self.read_foreign.get()
    }

    pub fn owner(&self, name: &str) -> Option<Arc<str>> {
        self.record(name)?.owner.clone()
    }

    pub fn notes(&self, name: &str) -> &Value {
        self.record(name).and_then(|record| record.notes.as_deref()).unwrap_or(&Value::Null)
    }

    pub fn scan<'a>(
        &'a self,
        prefix: &'a str,
        after: &str,
    ) -> impl Iterator<Item = (&'a Arc<str>, &'a Record)> + use<'a> {
        self.state.store.scan(prefix, after)
    }

    /// The names directly inside a collection.
    pub fn members(&self, collection: &str) -> Vec<Arc<str>> {
        let prefix = format!("{collection}/");
        self.scan(&prefix, "")
            .map(|(name, _)| name)
            .filter(|name| !name[prefix.len()..].contains('/'))
            .cloned()
            .collect()
    }

    pub fn tagged<'a>(&'a self, tag: Tag) -> impl Iterator<Item = &'a Arc<str>> + use<'a> {
        self.state.store.tagged(&tag)
    }

    pub fn owned(&self, owner: &str) -> Vec<Arc<str>> {
        self.tagged(Tag::Owner(owner)).cloned().collect()
    }

    pub fn chance(&mut self) -> &mut Chance {
        &mut self.state.chance
    }

    /// A number that only grows.
    pub fn serial(&mut self) -> u64 {
        self.state.serial += 1;
        self.state.serial
    }

    /// Whether all projects together, with this transaction, have reached the limit on resources.
    pub fn is_full(&self) -> bool {
        self.project.total.load(Ordering::Relaxed) + self.state.store.len() >= MAX_RESOURCES + self.state.counted
    }

    pub fn set_record(&mut self, name: &str, record: Option<Record>) {
        let (name, old) = self.state.store.replace(name, record);
        self.undo.push(Undo::Record(name, old));
    }

    /// Stores a document, and keeps the owner and notes that the name has.
    pub fn put(&mut self, name: &str, document: &Value, tags: Vec<u64>) {
        let old = self.record(name).cloned().unwrap_or_default();
        let json = serde_json::to_string(document).unwrap_or_default().into();
        self.set_record(name, Some(Record { json, tags: tags.into(), ..old }));
    }

    pub fn remove(&mut self, name: &str) {
        self.set_record(name, None);
    }

    pub fn set_owner(&mut self, name: &str, owner: Option<&str>) {
        let record = self.record(name).map(|old| Record { owner: owner.map(Arc::from), ..old.clone() });
        self.set_record(name, record);
    }

    /// Sets one entry of a resource's notes. Null removes it.
    pub fn set_note(&mut self, name: &str, key: &str, value: impl Into<Value>) {
        let mut notes = self.notes(name).clone();
        super::Json::put(&mut notes, key, value);
        let record = self.record(name).map(|old| Record { notes: Some(Arc::new(notes)), ..old.clone() });
        self.set_record(name, record);
    }

    pub fn schedule(&mut self, due: Timestamp, task: Task) {
        let deadline = (due, self.serial());
        self.state.tasks.insert(deadline, task);
        self.undo.push(Undo::Task(deadline, None));
    }

    pub fn next_deadline(&self) -> Option<Timestamp> {
        self.state.tasks.first_key_value().map(|(deadline, _)| deadline.0)
    }

    /// The tasks whose time has come.
    pub fn due(&self) -> impl Iterator<Item = &Task> {
        self.state.tasks.range(..=(self.now, u64::MAX)).map(|(_, task)| task)
    }

    /// Takes the earliest task that passes `test` out of the queue.
    pub fn take_task(&mut self, test: impl Fn(&Task) -> bool) -> Option<Task> {
        let deadline = *self.state.tasks.iter().find(|(_, task)| test(task))?.0;
        let task = self.state.tasks.remove(&deadline)?;
        self.undo.push(Undo::Task(deadline, Some(task.clone())));
        Some(task)
    }

    /// Notes that an operation has finished, and forgets the oldest ones if there are too many.
    pub fn retire(&mut self, operation: &str) {
        let size = self.record(operation).map_or(0, |record| record.json.len());
        self.state.finished.push_back((operation.into(), size));
        self.state.finished_bytes += size;
        while self.state.finished_bytes > FINISHED_OPERATION_BYTES {
            let Some((oldest, size)) = self.state.finished.pop_front() else { break };
            self.state.finished_bytes -= size;
            self.remove(&oldest);
        }
    }

    pub fn commit(&mut self) {
        if !self.undo.is_empty() {
            self.undo.clear();
            self.start = (self.state.chance.position(), self.state.serial);
            self.project.recount(&mut self.state);
            self.project.generation.fetch_add(1, Ordering::Release);
        }
    }

    /// Undoes everything since the last commit.
    pub fn roll_back(&mut self) {
        self.roll_back_resources();
        self.state.chance.seek(self.start.0);
        self.state.serial = self.start.1;
    }

    /// The same, except that ids which were drawn stay drawn.
    pub fn roll_back_resources(&mut self) {
        self.on_done.clear();
        while let Some(undo) = self.undo.pop() {
            match undo {
                Undo::Record(name, record) => drop(self.state.store.replace(&name, record)),
                Undo::Task(deadline, Some(task)) => drop(self.state.tasks.insert(deadline, task)),
                Undo::Task(deadline, None) => drop(self.state.tasks.remove(&deadline)),
            }
        }
    }
}

impl Drop for Tx<'_> {
    fn drop(&mut self) {
        self.roll_back();
    }
}
