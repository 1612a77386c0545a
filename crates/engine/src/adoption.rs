//! Gives the emulator resources that exist already.

use super::Backend;
use fauxzone_model::world::Name;
use fauxzone_services::adoption::{self, Existing};
use std::collections::HashMap;

impl Backend {
    /// Takes the resources in, in whatever order they are given. Timing must be instant.
    pub fn adopt(&self, resources: &[Existing]) -> Result<(), String> {
        let mut ordered = resources.to_vec();
        adoption::name_by_id(
            ordered
                .iter_mut()
                .flat_map(|it| [Some(&mut it.name), it.owner.as_mut()])
                .flatten(),
        );
        ordered.sort_by_key(|resource| resource.rank());
        let mut owned = HashMap::<&str, Vec<_>>::new();
        for resource in &ordered {
            owned
                .entry(resource.owner.as_deref().unwrap_or_default())
                .or_default()
                .push(resource);
        }
        for is_stored in [false, true] {
            for resource in &ordered {
                let project = self
                    .project(resource.name.project())
                    .map_err(|error| error.message)?;
                let owned = owned.get(&*resource.name).map_or(&[][..], Vec::as_slice);
                self.inspect(&project, |tx| {
                    if is_stored {
                        adoption::populate(tx, resource, owned)
                    } else {
                        adoption::adopt(tx, resource)
                    }
                })?;
            }
        }
        Ok(())
    }
}
