//! Saving the state, and putting a saved one in its place.

mod format;
mod parts;

pub use format::{
    Extent, SavedCall, SavedChance, SavedEffect, SavedFault, SavedProject, SavedResource,
    SavedRule, SavedTurn, Snapshot,
};

use super::{
    Action, Catalogue, Edit, Event, Failure, MAX_PROJECTS, MAX_RESOURCES, Mark, Name, Project,
    Record, Step, Task, World, links,
};
use format::{SavedAction, SavedEdit, SavedFailure, SavedStep, SavedTask, SavedWork, VERSION};
use jiff::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// Given a resource's API, name and document: that API's own name and the index entries, if there is such an API.
pub type Indexer = fn(&Catalogue, &str, &str, &Value) -> Option<(&'static str, Vec<Mark>)>;

/// The largest number that every JSON reader keeps exact. Snapshots pass through other people's tools.
pub const LARGEST_NUMBER: u64 = (1 << 53) - 1;

impl World {
    pub fn snapshot(&self, projects: BTreeMap<Arc<str>, SavedProject>, holds: Extent) -> Snapshot {
        Snapshot {
            version: VERSION,
            clock: self.now(),
            epoch: Some(self.epoch()),
            catalogue: self.catalogue().patches.clone(),
            projects,
            holds: Some(holds),
            faults: Vec::new(),
            applied: None,
        }
    }

    /// Replaces the whole state, or only the projects that the snapshot has.
    pub fn restore(
        &self,
        snapshot: Snapshot,
        replaced: Extent,
        index: Indexer,
    ) -> Result<(), String> {
        let resources: usize = snapshot
            .projects
            .values()
            .map(|project| project.resources.len())
            .sum();
        if snapshot.projects.len() > MAX_PROJECTS || resources > MAX_RESOURCES {
            return Err(format!(
                "the snapshot has over {MAX_PROJECTS} projects or {MAX_RESOURCES} resources"
            ));
        }
        let catalogue = snapshot
            .catalogue
            .iter()
            .try_fold(Catalogue::built_in(), |c, p| c.patched(p).map(Arc::new))?;
        let loaded = snapshot
            .projects
            .into_iter()
            .map(|(id, saved)| self.load(&id, saved, &catalogue, index));
        let projects: Vec<_> = loaded.collect::<Result<_, _>>()?;
        self.is_tampered.store(true, Ordering::Relaxed);
        match replaced {
            Extent::All => self.reset(None),
            Extent::Part => projects
                .iter()
                .for_each(|(project, _)| self.reset(Some(&project.id))),
        }
        for (project, _) in &projects {
            self.ids_by_number
                .insert(project.number, project.id.clone());
            self.projects.insert(project.id.clone(), project.clone());
        }
        for (project, mentioned) in &projects {
            let others = mentioned
                .iter()
                .filter(|id| **id != *project.id && !catalogue.images.contains_key(*id));
            others.for_each(|id| self.link(&project.id, id));
        }
        if replaced == Extent::All {
            *self.catalogue.write() = catalogue;
            self.clock.write().set(snapshot.clock);
            if let Some(epoch) = snapshot.epoch {
                *self.epoch.write() = epoch;
            }
        }
        self.touch();
        Ok(())
    }

    /// Makes a project, and says which ones it mentions.
    fn load(
        &self,
        id: &str,
        saved: SavedProject,
        catalogue: &Catalogue,
        index: Indexer,
    ) -> Result<(Arc<Project>, BTreeSet<String>), String> {
        let (project, mut mentioned) = (Project::new(id, self), BTreeSet::new());
        let mut state = project.state.lock();
        for (
            name,
            SavedResource {
                api,
                incarnation,
                document,
                owner,
                notes,
            },
        ) in saved.resources
        {
            let damaged = |what: String| format!("the snapshot is damaged: `{name}` {what}");
            let document: Value = serde_json::from_str(document.get()).unwrap_or_default();
            if !document.is_object() || name.project() != id {
                return Err(damaged(format!("is not a resource of `{id}`")));
            }
            let indexed = index(catalogue, &api, &name, &document);
            let (api, marks) =
                indexed.ok_or_else(|| damaged(format!("has the unknown API `{api}`")))?;
            let json: Arc<str> = document.to_string().into();
            mentioned.extend(links::mentions(&json).map(String::from));
            state.store.replace(
                &name,
                Some(Record {
                    api,
                    incarnation,
                    json,
                    owner,
                    notes,
                    marks: marks.into(),
                }),
            );
        }
        for name in saved.finished {
            let size = state.store.get(&name).map_or(0, |record| record.json.len());
            state.finished.push_back((name, size));
            state.finished_bytes += size;
        }
        for SavedTask { due, serial, task } in saved.tasks {
            state.tasks.insert(
                (
                    if task.held_by.is_some() {
                        Timestamp::MAX
                    } else {
                        due
                    },
                    serial,
                ),
                task.into(),
            );
        }
        state.chance.seek(saved.drawn);
        state.serial = saved.serial.min(LARGEST_NUMBER);
        project.publish(&state);
        drop(state);
        Ok((Arc::new(project), mentioned))
    }
}

/// A project as it was at one moment. Taking it is quick, so that its lock is soon free again.
pub struct ProjectCopy {
    records: Vec<(Arc<str>, Record)>,
    rest: SavedProject,
}

impl ProjectCopy {
    pub(super) fn of(state: &super::project::State) -> Self {
        let tasks = state
            .tasks
            .all()
            .iter()
            .map(|(&(due, serial), task)| SavedTask {
                due,
                serial,
                task: task.clone().into(),
            });
        let rest = SavedProject {
            drawn: state.chance.position(),
            serial: state.serial,
            resources: BTreeMap::new(),
            tasks: tasks.collect(),
            finished: state
                .finished
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
        };
        Self {
            records: state
                .store
                .all()
                .map(|(name, record)| (name.clone(), record.clone()))
                .collect(),
            rest,
        }
    }

    pub fn save(self) -> SavedProject {
        let resources = self.records.into_iter().filter_map(|(name, record)| {
            let Record {
                api,
                incarnation,
                json,
                owner,
                notes,
                ..
            } = record;
            let document = RawValue::from_string(json.to_string()).ok()?;
            Some((
                name,
                SavedResource {
                    api: api.into(),
                    incarnation,
                    document,
                    owner,
                    notes,
                },
            ))
        });
        SavedProject {
            resources: resources.collect(),
            ..self.rest
        }
    }
}

impl From<Task> for SavedWork {
    fn from(
        Task {
            operation,
            steps,
            failure,
            held_by,
            waits,
        }: Task,
    ) -> Self {
        let failure = failure.map(
            |Failure {
                 status,
                 code,
                 message,
             }| SavedFailure {
                status,
                code,
                message,
            },
        );
        Self {
            operation,
            steps: steps.into_iter().map(Into::into).collect(),
            failure,
            held_by,
            waits,
        }
    }
}

impl From<SavedWork> for Task {
    fn from(
        SavedWork {
            operation,
            steps,
            failure,
            held_by,
            waits,
        }: SavedWork,
    ) -> Self {
        let failure = failure.map(
            |SavedFailure {
                 status,
                 code,
                 message,
             }| Failure {
                status,
                code,
                message,
            },
        );
        Self {
            operation,
            steps: steps.into_iter().map(Into::into).collect(),
            failure,
            held_by,
            waits,
        }
    }
}

impl From<Step> for SavedStep {
    fn from(
        Step {
            resource,
            incarnation,
            action,
        }: Step,
    ) -> Self {
        let action = match action {
            Action::Merge(patch) => SavedAction::Merge { resource, patch },
            Action::Destroy => SavedAction::Destroy { resource },
            Action::Reconcile => SavedAction::Reconcile { resource },
            Action::Await => SavedAction::Await { resource },
            Action::Event(Event::Preempted) => SavedAction::Preempt { resource },
            Action::Event(Event::Unhealthy) => SavedAction::Sicken { resource },
            Action::Tamper(Edit {
                remove,
                merge,
                set,
                append,
            }) => SavedAction::Tamper {
                resource,
                edit: SavedEdit {
                    remove,
                    merge,
                    set,
                    append,
                },
            },
            Action::Relocate(region) => SavedAction::Relocate { resource, region },
        };
        Self {
            action,
            incarnation,
        }
    }
}

impl From<SavedStep> for Step {
    fn from(
        SavedStep {
            action,
            incarnation,
        }: SavedStep,
    ) -> Self {
        let (resource, action) = match action {
            SavedAction::Merge { resource, patch } => (resource, Action::Merge(patch)),
            SavedAction::Destroy { resource } => (resource, Action::Destroy),
            SavedAction::Reconcile { resource } => (resource, Action::Reconcile),
            SavedAction::Await { resource } => (resource, Action::Await),
            SavedAction::Preempt { resource } => (resource, Action::Event(Event::Preempted)),
            SavedAction::Sicken { resource } => (resource, Action::Event(Event::Unhealthy)),
            SavedAction::Tamper {
                resource,
                edit:
                    SavedEdit {
                        remove,
                        merge,
                        set,
                        append,
                    },
            } => (
                resource,
                Action::Tamper(Edit {
                    remove,
                    merge,
                    set,
                    append,
                }),
            ),
            SavedAction::Relocate { resource, region } => (resource, Action::Relocate(region)),
        };
        Self {
            resource,
            incarnation,
            action,
        }
    }
}
