//! What goes with a project: the projects that it depends on, its buckets, and the organization's folders and tags.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use fauxzone_engine::Backend;
use fauxzone_model::world::snapshot::SavedProject;
use fauxzone_model::world::{Json, Name, ORGANIZATION, Snapshot, project_number};
use fauxzone_services::host_of;

/// Removes the rest from a snapshot of everything, and names what of that bears on the project.
pub(super) fn narrow(
    backend: &Backend,
    snapshot: &mut Snapshot,
    id: &Arc<str>,
) -> Result<Vec<String>, String> {
    let mut kept = BTreeSet::new();
    let mut wanted = vec![id.clone()];
    while let Some(id) = wanted.pop() {
        let Some(saved) = snapshot.projects.get(&id) else {
            continue;
        };
        if kept.insert(id.clone()) {
            wanted.extend(mentioned(backend, saved));
            let host = backend.inspect(&backend.named(&id)?, |tx| host_of(tx))?;
            wanted.extend(host.map(|host| host.project().into()));
        }
    }
    let mut left_out = Vec::new();
    for (other, saved) in std::mem::take(&mut snapshot.projects) {
        if &*other == ORGANIZATION || kept.contains(&other) {
            snapshot.projects.insert(other, saved);
        } else if mentioned(backend, &saved).contains(id) {
            left_out.push(format!("the project `{other}`, which refers to this one"));
        }
    }
    if let Some(organization) = snapshot.projects.get_mut(ORGANIZATION) {
        keep_buckets_of(&kept, organization);
    }
    snapshot
        .projects
        .retain(|_, saved| !saved.resources.is_empty());
    Ok(left_out)
}

/// The projects that exist and that a project's documents mention, apart from those of the public images.
fn mentioned(backend: &Backend, project: &SavedProject) -> Vec<Arc<str>> {
    let catalogue = backend.world.catalogue();
    let ids = project
        .mentions()
        .into_iter()
        .filter(|id| *id != ORGANIZATION && !catalogue.images.contains_key(*id));
    ids.filter_map(|id| backend.world.find(id))
        .map(|project| project.id.clone())
        .collect()
}

fn keep_buckets_of(ids: &BTreeSet<Arc<str>>, organization: &mut SavedProject) {
    let numbers: BTreeSet<_> = ids
        .iter()
        .map(|id| project_number(id).to_string())
        .collect();
    let mut others = Vec::new();
    for (name, bucket) in organization
        .resources
        .iter()
        .filter(|(name, _)| name.parent() == "b")
    {
        let bucket: Value = serde_json::from_str(bucket.document.get()).unwrap_or_default();
        if !numbers.contains(bucket.text("projectNumber")) {
            others.push(name.clone());
        }
    }
    organization.discard(others);
}
