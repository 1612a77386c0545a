//! Takes snapshots apart, and puts them together.

use super::{SavedProject, SavedResource, Snapshot};
use crate::world::links;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

impl Snapshot {
    /// Adds what another has. A resource that both have must be the same in each, so that neither loses it.
    pub fn join(&mut self, other: Snapshot) -> Result<(), String> {
        if self.projects.is_empty() {
            self.clock = other.clock;
            self.epoch = other.epoch;
        }
        // Time does not go back for what either has.
        self.clock = self.clock.max(other.clock);
        if !self.catalogue.starts_with(&other.catalogue) {
            self.catalogue.extend(other.catalogue);
        }
        for (id, added) in other.projects {
            self.projects.entry(id).or_default().join(added)?;
        }
        Ok(())
    }

    /// How many bytes its documents take.
    pub fn document_bytes(&self) -> usize {
        let resources = self
            .projects
            .values()
            .flat_map(|project| project.resources.values());
        resources
            .map(|resource| resource.document.get().len())
            .sum()
    }
}

impl SavedProject {
    fn join(&mut self, other: SavedProject) -> Result<(), String> {
        let finished = other
            .finished
            .into_iter()
            .filter(|name| !self.resources.contains_key(name));
        self.finished.extend(finished);
        for (name, resource) in other.resources {
            if self
                .resources
                .get(&name)
                .is_some_and(|known| !known.is_same(&resource))
            {
                return Err(format!(
                    "its `{name}` would replace another that the state has"
                ));
            }
            self.resources.insert(name, resource);
        }
        // A task that both have is loaded once, as it has one deadline.
        self.tasks.extend(other.tasks);
        self.drawn = self.drawn.max(other.drawn);
        self.serial = self.serial.max(other.serial);
        Ok(())
    }

    /// The ids and numbers of the projects that its documents mention.
    pub fn mentions(&self) -> BTreeSet<&str> {
        self.resources
            .values()
            .flat_map(|resource| links::mentions(resource.document.get()))
            .collect()
    }

    /// Removes resources, with all that they own.
    pub fn discard(&mut self, mut names: Vec<Arc<str>>) {
        let mut owned = HashMap::<_, Vec<_>>::new();
        for (name, resource) in &self.resources {
            if let Some(owner) = &resource.owner {
                owned.entry(owner.clone()).or_default().push(name.clone());
            }
        }
        while let Some(name) = names.pop() {
            self.resources.remove(&name);
            names.extend(owned.remove(&name).unwrap_or_default());
        }
    }
}

impl SavedResource {
    fn is_same(&self, other: &SavedResource) -> bool {
        self.document.get() == other.document.get()
            && self.notes == other.notes
            && self.owner == other.owner
    }
}
