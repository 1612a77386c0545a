//! The state: projects and their resources, the catalogue, the clock and the seeded generator.
//!
//! A [`World`] holds [`Project`]s. Each has a store of [`Record`]s, which are resources kept as JSON text, and a queue
//! of [`Task`]s that complete its operations. All of that is read and changed through a [`Tx`], which locks the projects
//! that it needs and is undone unless it is committed. A [`Snapshot`] is the same state in the form that is saved.
//!
//! The [`Json`] and [`Name`] traits read fields by dotted path, and take resources' names apart. A [`Path`] also
//! passes through lists.

mod catalogue;
mod edit;
mod glob;
mod history;
mod json;
mod links;
mod names;
mod note;
mod path;
mod project;
mod random;
pub mod snapshot;
mod store;
mod tasks;
mod time;
mod tx;

pub use catalogue::{Catalogue, Entry, Feature, Image, Machine, Series, build_of, series_name};
pub use edit::{Edit, matches_fields};
pub use glob::Glob;
pub use history::Moment;
pub use json::Json;
pub use names::{MAX_PROJECT_ID, Name, is_label, is_project_id, region_of};
pub use note::Note;
pub use path::{Path, Place, Step as PathStep};
pub use project::Project;
pub use random::{Random, digest, hex};
pub use snapshot::Snapshot;
pub use store::{Mark, Record, Tag, Totals};
pub use tasks::{Action, Event, Failure, Step, Task};
pub use time::{LONGEST_DURATION, Mode, Timing, later};
pub use tx::{Earlier, Savepoint, Tx};

use dashmap::DashMap;
use jiff::{SignedDuration, Timestamp};
use links::{Ids, Links};
use parking_lot::RwLock;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize, Ordering};
use time::Clock;

/// The pseudo-project that holds what belongs to an organization.
pub const ORGANIZATION: &str = "";
pub const MAX_PROJECTS: usize = 10_000;
pub const MAX_RESOURCES: usize = 2_000_000;
/// How much one transaction may store. A small request can ask for thousands of copies of a large value.
const MAX_WRITE_BYTES: usize = 512 << 20;

/// What an emulator is started with.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub seed: u64,
    /// When set, the clock starts here, and under instant timing it stands still.
    pub start: Option<Timestamp>,
    pub timing: Timing,
    pub is_strict: bool,
    pub enforces_iam: bool,
    pub serves_kubernetes: bool,
}

/// All of one emulator's state, apart from its faults.
pub struct World {
    pub seed: u64,
    /// Whether what a project lacks is refused, as well as what is wrong in every project.
    pub is_strict: bool,
    /// Whether a call is refused for want of a permission.
    pub enforces_iam: bool,
    /// Whether clusters have control planes, which drain their nodes.
    pub serves_kubernetes: bool,
    links: RwLock<Links>,
    generation: AtomicU64,
    /// In nanoseconds, or 0.
    longest_lag: AtomicI64,
    projects: DashMap<Arc<str>, Arc<Project>>,
    ids_by_number: DashMap<u64, Arc<str>>,
    /// How many resources all projects hold together.
    resources: Arc<AtomicUsize>,
    epoch: RwLock<Timestamp>,
    clock: RwLock<Clock>,
    timing: RwLock<Arc<Timing>>,
    catalogue: RwLock<Arc<Catalogue>>,
    /// How many [`SettingUp`] there are.
    set_ups: AtomicUsize,
}

/// While this is kept, calls describe what exists already, as a scenario's `setup` does.
pub struct SettingUp<'a>(&'a World);

impl Drop for SettingUp<'_> {
    fn drop(&mut self) {
        self.0.set_ups.fetch_sub(1, Ordering::Relaxed);
    }
}

impl World {
    pub fn new(settings: Settings) -> Self {
        let clock = Clock::new(settings.start, settings.timing.mode);
        Self {
            seed: settings.seed,
            is_strict: settings.is_strict,
            enforces_iam: settings.enforces_iam,
            serves_kubernetes: settings.serves_kubernetes,
            epoch: RwLock::new(clock.now()),
            links: RwLock::default(),
            generation: AtomicU64::new(0),
            longest_lag: AtomicI64::new(0),
            projects: DashMap::new(),
            ids_by_number: DashMap::new(),
            resources: Arc::default(),
            clock: RwLock::new(clock),
            timing: RwLock::new(Arc::new(settings.timing)),
            catalogue: RwLock::new(Catalogue::built_in()),
            set_ups: AtomicUsize::new(0),
        }
    }

    pub fn begin_set_up(&self) -> SettingUp<'_> {
        self.set_ups.fetch_add(1, Ordering::Relaxed);
        SettingUp(self)
    }

    pub fn is_setting_up(&self) -> bool {
        self.set_ups.load(Ordering::Relaxed) > 0
    }

    pub fn now(&self) -> Timestamp {
        self.clock.read().now()
    }

    /// When the clock started. What a project comes with dates from then, whenever the project is first used.
    pub fn epoch(&self) -> Timestamp {
        *self.epoch.read()
    }

    pub fn advance(&self, by: SignedDuration) -> Result<(), String> {
        self.clock.write().advance(by)
    }

    pub fn timing(&self) -> Timing {
        Timing::clone(&self.timing.read())
    }

    pub fn set_timing(&self, timing: Timing) {
        self.clock.write().set_mode(timing.mode);
        *self.timing.write() = Arc::new(timing);
    }

    /// How far back reads may look, if they may at all. Projects keep their changes for that long.
    pub fn longest_lag(&self) -> Option<SignedDuration> {
        match self.longest_lag.load(Ordering::Acquire) {
            0 => None,
            nanoseconds => Some(SignedDuration::from_nanos(nanoseconds)),
        }
    }

    pub fn set_longest_lag(&self, lag: Option<SignedDuration>) {
        let nanoseconds = lag.unwrap_or_default().as_nanos().try_into();
        self.longest_lag
            .store(nanoseconds.unwrap_or(i64::MAX), Ordering::Release);
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.catalogue.read().clone()
    }

    pub fn set_catalogue(&self, catalogue: Arc<Catalogue>) {
        *self.catalogue.write() = catalogue;
        self.touch();
    }

    pub fn patch_catalogue(&self, patch: &serde_json::Value) -> Result<(), String> {
        let mut catalogue = self.catalogue.write();
        *catalogue = Arc::new(catalogue.patched(patch)?);
        self.touch();
        Ok(())
    }

    /// Finds a project by id or number.
    pub fn find(&self, id: &str) -> Option<Arc<Project>> {
        let mut by_number = None;
        if let Ok(number) = id.parse() {
            by_number = self.ids_by_number.get(&number).map(|id| id.clone());
        }
        let project = self.projects.get(by_number.as_deref().unwrap_or(id))?;
        Some(project.clone())
    }

    /// Finds a project, or makes an empty one. `None` means that there are too many.
    pub fn project(&self, id: &str) -> Option<Arc<Project>> {
        if let Some(project) = self.find(id) {
            return Some(project);
        }
        if self.projects.len() >= MAX_PROJECTS {
            return None;
        }
        let new = || Arc::new(Project::new(id, self));
        let project = self.projects.entry(id.into()).or_insert_with(new).clone();
        self.ids_by_number
            .insert(project.number, project.id.clone());
        Some(project)
    }

    /// Whether there is, or can be, a project of exactly this id. Resources are not stored under a project's number.
    fn can_have(&self, id: &str) -> bool {
        match self.find(id) {
            Some(project) => &*project.id == id,
            None => {
                is_project_id(id)
                    && id.parse::<u64>().is_err()
                    && self.projects.len() < MAX_PROJECTS
            }
        }
    }

    /// Notes that a document in the project `from` mentions the project `to`.
    fn link(&self, from: &Arc<str>, to: &str) {
        let is_known = self
            .links
            .read()
            .referrers(to)
            .is_some_and(|referrers| referrers.contains(from));
        if !is_known && let Some(to) = self.projects.get(to).map(|project| project.id.clone()) {
            self.links.write().add(from, &to);
        }
    }

    /// The projects whose steps must run in one order with this one's, if there are any.
    pub fn linked_projects(&self, id: &str) -> Option<Ids> {
        self.links.read().linked_projects(id)
    }

    /// A number that grows after every change.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    /// Notes a change, for those who watch [`Self::generation`].
    pub fn touch(&self) {
        self.generation.fetch_add(1, Ordering::Release);
    }

    /// Every project that has resources, in order of id.
    pub fn projects(&self) -> Vec<Arc<Project>> {
        let used = self.projects.iter().filter(|project| project.size() > 0);
        let mut all: Vec<_> = used.map(|project| project.clone()).collect();
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all
    }

    /// Counts resources that do not exist, since reaching the limit with real ones takes gigabytes.
    #[doc(hidden)]
    pub fn pretend_to_hold(&self, resources: usize) {
        self.resources.fetch_add(resources, Ordering::Relaxed);
    }

    /// Forgets one project, or all.
    pub fn reset(&self, only: Option<&str>) {
        self.projects
            .retain(|id, _| only.is_some_and(|only| only != &**id));
        self.ids_by_number
            .retain(|_, id| only.is_some_and(|only| only != &**id));
        if only.is_none() {
            *self.links.write() = Links::default();
        }
        self.touch();
    }
}

/// A project's twelve-digit number, which follows from its id alone so that a scenario can name it.
pub fn project_number(id: &str) -> u64 {
    const SMALLEST: u64 = 100_000_000_000;
    id.parse()
        .unwrap_or_else(|_| SMALLEST + u64::from_be_bytes(digest(id.as_bytes())) % (9 * SMALLEST))
}

/// Whether a user's text is a project's id or its number.
pub fn is_named(id: &str, text: &str) -> bool {
    id == text || project_number(id).to_string() == text
}
