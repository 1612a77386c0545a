//! Gives the emulator resources that exist already.

use super::Backend;
use fauxzone_model::world::Name;
use fauxzone_services::Tx;
use fauxzone_services::adoption::{self, Existing};
use std::collections::HashMap;

impl Backend {
    /// Takes the resources in, in whatever order they are given. Timing must be instant.
    pub fn adopt(&self, resources: &[Existing]) -> Result<(), String> {
        let mut ordered = resources.to_vec();
        let mut names = Vec::new();
        for resource in &mut ordered {
            names.push(&mut resource.name);
            names.extend(&mut resource.owner);
        }
        adoption::name_by_id(names);
        ordered.sort_by_key(|resource| resource.rank());
        let mut owned = HashMap::<&str, Vec<_>>::new();
        for resource in &ordered {
            owned
                .entry(resource.owner.as_deref().unwrap_or_default())
                .or_default()
                .push(resource);
        }
        for resource in &ordered {
            self.in_project_of(resource, |tx| adoption::adopt(tx, resource))?;
        }
        // What an owner holds can be filled in only once everything is stored.
        for resource in &ordered {
            let owned = owned.get(&*resource.name).map_or(&[][..], Vec::as_slice);
            self.in_project_of(resource, |tx| adoption::populate(tx, resource, owned))?;
        }
        Ok(())
    }

    fn in_project_of(&self, resource: &Existing, work: impl FnMut(&mut Tx)) -> Result<(), String> {
        let project = self
            .project(resource.name.project())
            .map_err(|error| error.message)?;
        self.inspect(&project, work)
    }
}
