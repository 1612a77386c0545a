//! The saved form of the state. Its types are apart from the live ones, because every release must read them.

use super::{Catalogue, MAX_PROJECTS, MAX_RESOURCES, Name, Project, Record, Task, World};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::sync::Arc;

const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Snapshot {
    version: u64,
    clock: Timestamp,
    /// The changes made to the built-in catalogue, in order.
    catalogue: Vec<Value>,
    projects: BTreeMap<Arc<str>, SavedProject>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedProject {
    /// The position of the project's random generator.
    drawn: u64,
    serial: u64,
    resources: BTreeMap<Arc<str>, SavedResource>,
    tasks: Vec<SavedTask>,
    /// Finished operations, oldest first.
    finished: Vec<Arc<str>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedResource {
    document: Box<RawValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    notes: Option<Arc<Value>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedTask {
    due: Timestamp,
    serial: u64,
    task: Task,
}

impl Snapshot {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u64>,
        }
        let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
        let damaged = |cause: &dyn std::fmt::Display| format!("the snapshot is damaged: {cause}");
        match serde_json::from_slice::<Header>(json).map_err(|cause| damaged(&cause))?.version {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => {
                return Err(format!(
                    "the snapshot has format version {newer}, which is newer than this release reads ({VERSION}); \
                     upgrade fauxzone"
                ));
            }
            _ => return Err("this is not a fauxzone snapshot: it has no known `version`".into()),
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json)).map_err(|e| damaged(&e))
    }
}

impl World {
    pub fn snapshot(&self, only: Option<&str>) -> Snapshot {
        let projects = self.projects().into_iter().filter(|project| only.is_none_or(|only| only == &*project.id));
        let projects = projects.map(|project| (project.id.clone(), self.save(&project))).collect();
        Snapshot { version: VERSION, clock: self.now(), catalogue: self.catalogue().patches.clone(), projects }
    }

    fn save(&self, project: &Project) -> SavedProject {
        let state = project.state.lock();
        let records: Vec<_> = state.store.scan("", "").map(|(name, record)| (name.clone(), record.clone())).collect();
        // The fault that holds a task is not saved, so the task is saved as released.
        let task = |(&(due, serial), task): (&(Timestamp, u64), &Task)| SavedTask {
            due: if task.held_by.is_some() { self.now() } else { due },
            serial,
            task: task.clone(),
        };
        let mut saved = SavedProject {
            drawn: state.chance.position(),
            serial: state.serial,
            resources: BTreeMap::new(),
            tasks: state.tasks.iter().map(task).collect(),
            finished: state.finished.iter().map(|(name, _)| name.clone()).collect(),
        };
        drop(state);
        saved.resources.extend(records.into_iter().filter_map(|(name, Record { json, owner, notes, .. })| {
            Some((name, SavedResource { document: RawValue::from_string(json.to_string()).ok()?, owner, notes }))
        }));
        saved
    }

    /// Replaces one project, or the whole state. `tags` indexes a resource.
    pub fn restore(
        &self,
        mut snapshot: Snapshot,
        only: Option<&str>,
        tags: fn(&str, &Value) -> Vec<u64>,
    ) -> Result<(), String> {
        if let Some(only) = only {
            snapshot.projects.retain(|id, _| &**id == only);
            if snapshot.projects.is_empty() {
                return Err(format!("the snapshot has no project `{only}`"));
            }
        }
        let resources: usize = snapshot.projects.values().map(|project| project.resources.len()).sum();
        if snapshot.projects.len() > MAX_PROJECTS || resources > MAX_RESOURCES {
            return Err(format!("the snapshot has over {MAX_PROJECTS} projects or {MAX_RESOURCES} resources"));
        }
        let catalogue = snapshot.catalogue.iter().try_fold(Catalogue::built_in(), |c, p| c.patched(p).map(Arc::new))?;
        let projects: Vec<_> =
            snapshot.projects.into_iter().map(|(id, saved)| self.load(&id, saved, tags)).collect::<Result<_, _>>()?;
        self.reset(only);
        for project in projects {
            self.ids_by_number.insert(project.number, project.id.clone());
            self.projects.insert(project.id.clone(), Arc::new(project));
        }
        if only.is_none() {
            *self.catalogue.write() = catalogue;
            self.clock.write().set(snapshot.clock);
        }
        Ok(())
    }

    fn load(&self, id: &str, saved: SavedProject, tags: fn(&str, &Value) -> Vec<u64>) -> Result<Project, String> {
        let project = Project::new(id, self);
        let mut state = project.state.lock();
        for (name, SavedResource { document, owner, notes }) in saved.resources {
            let document = serde_json::from_str(document.get()).ok().filter(Value::is_object);
            let document = document.filter(|_| name.project() == id);
            let document =
                document.ok_or_else(|| format!("the snapshot is damaged: `{name}` is not a resource of `{id}`"))?;
            let (json, tags) = (document.to_string().into(), tags(&name, &document).into());
            state.store.replace(&name, Some(Record { json, owner, notes, tags }));
        }
        for name in saved.finished {
            let size = state.store.get(&name).map_or(0, |record| record.json.len());
            state.finished.push_back((name, size));
            state.finished_bytes += size;
        }
        state.tasks = saved.tasks.into_iter().map(|saved| ((saved.due, saved.serial), saved.task)).collect();
        state.chance.seek(saved.drawn);
        state.serial = saved.serial.min(u64::MAX / 2);
        project.recount(&mut state);
        drop(state);
        Ok(project)
    }
}
