//! Saving the state, and putting a saved one in its place.
//!
//! The saved types in `format` are apart from the live ones, so that changing those cannot change a file.

mod format;
mod parts;
mod tasks;

pub use format::{
    Extent, SavedCall, SavedEffect, SavedFault, SavedProject, SavedRandom, SavedResource,
    SavedRule, SavedTurn, Snapshot,
};

use super::{Catalogue, MAX_PROJECTS, MAX_RESOURCES, Mark, Name, Project, Record, World, links};
use format::{SavedTask, VERSION};
use jiff::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Given a resource's API, name and document: that API's own name and the index entries, if there is such an API.
pub type Indexer = fn(&Catalogue, &str, &str, &Value) -> Option<(&'static str, Vec<Mark>)>;

/// The largest number that every JSON reader keeps exact. Snapshots pass through other people's tools.
pub const LARGEST_NUMBER: u64 = (1 << 53) - 1;

/// A project that has been read from a snapshot, and is not in the world yet.
struct Loaded {
    project: Arc<Project>,
    /// The projects that its documents mention.
    mentioned: BTreeSet<String>,
}

impl World {
    /// Adds the clock and the catalogue to projects that have been saved.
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
        let mut catalogue = Catalogue::built_in();
        for patch in &snapshot.catalogue {
            catalogue = Arc::new(catalogue.patched(patch)?);
        }
        let mut loaded = Vec::new();
        for (id, saved) in snapshot.projects {
            loaded.push(self.load(&id, saved, &catalogue, index)?);
        }

        // Nothing can fail from here on.
        match replaced {
            Extent::All => self.reset(None),
            Extent::Part => {
                for Loaded { project, .. } in &loaded {
                    self.reset(Some(&project.id));
                }
            }
        }
        for Loaded { project, .. } in &loaded {
            self.ids_by_number
                .insert(project.number, project.id.clone());
            self.projects.insert(project.id.clone(), project.clone());
        }
        for Loaded { project, mentioned } in &loaded {
            for id in mentioned {
                if **id != *project.id && !catalogue.images.contains_key(id) {
                    self.link(&project.id, id);
                }
            }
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

    fn load(
        &self,
        id: &str,
        saved: SavedProject,
        catalogue: &Catalogue,
        index: Indexer,
    ) -> Result<Loaded, String> {
        let project = Project::new(id, self);
        let mut mentioned = BTreeSet::new();
        let mut state = project.state.lock();
        for (name, resource) in saved.resources {
            let api = resource.api;
            let damaged = |what: String| format!("the snapshot is damaged: `{name}` {what}");
            let document: Value = serde_json::from_str(resource.document.get()).unwrap_or_default();
            if !document.is_object() || name.project() != id {
                return Err(damaged(format!("is not a resource of `{id}`")));
            }
            let indexed = index(catalogue, &api, &name, &document);
            let (api, marks) =
                indexed.ok_or_else(|| damaged(format!("has the unknown API `{api}`")))?;
            let json: Arc<str> = document.to_string().into();
            mentioned.extend(links::mentions(&json).map(String::from));
            let record = Record {
                api,
                incarnation: resource.incarnation,
                json,
                owner: resource.owner,
                notes: resource.notes,
                marks: marks.into(),
                is_tampered: true,
            };
            state.store.replace(&name, Some(record));
        }
        for name in saved.finished {
            let size = state.store.get(&name).map_or(0, |record| record.json.len());
            state.finished.push_back((name, size));
            state.finished_bytes += size;
        }
        for SavedTask { due, serial, task } in saved.tasks {
            let due = if task.held_by.is_some() {
                Timestamp::MAX
            } else {
                due
            };
            state.tasks.insert((due, serial), task.into());
        }
        state.random.seek(saved.drawn);
        state.serial = saved.serial.min(LARGEST_NUMBER);
        project.publish(&state);
        drop(state);
        Ok(Loaded {
            project: Arc::new(project),
            mentioned,
        })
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
            drawn: state.random.position(),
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
        let mut saved = self.rest;
        for (name, record) in self.records {
            let Ok(document) = RawValue::from_string(record.json.to_string()) else {
                continue;
            };
            let resource = SavedResource {
                api: record.api.into(),
                incarnation: record.incarnation,
                document,
                owner: record.owner,
                notes: record.notes,
            };
            saved.resources.insert(name, resource);
        }
        saved
    }
}
