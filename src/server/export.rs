//! A project as it is now, written as a scenario.

use serde_json::{Value, json};

use super::backend::Backend;
use crate::draft::{self, Draft};
use crate::faults::FaultStatus;
use crate::services::adoption::{Existing, getter};
use crate::services::{Census, Tx};
use crate::world::{Json, Name, Settings};

const DESCRIPTION: &str =
    "A saved project, without its operations, IAM policies, enabled services and Kubernetes objects.";

pub(super) fn scenario(backend: &Backend, id: &str) -> Result<String, String> {
    let project = backend.world.find(id).filter(|project| project.size() > 0);
    let project = project.ok_or_else(|| format!("there is no project `{id}`"))?;
    let (resources, resizes) = backend.inspect(&project, |tx| stored(tx))?;
    // Reading the project runs what has come due, which can fire faults, so they are read second.
    let mut faults: Vec<_> = backend.list_faults().into_iter().filter(|fault| !fault.spent).map(in_force).collect();
    draft::check_size(&resources)?;
    faults.extend(resizes);
    let deletion =
        |when| (json!({"optional": true, "when": when, "mutate": {"delete": true}}), "This had been deleted.".into());
    faults
        .extend(deleted_defaults(&project.id, &resources)?.into_iter().map(|name| deletion(json!({"resource": name}))));
    let has_route =
        |owner: &str| resources.iter().any(|it| it.name.collection() == "routes" && it.owner.as_deref() == Some(owner));
    let unrouted = resources.iter().filter(|it| it.name.collection() == "networks" && !has_route(&it.name));
    faults.extend(unrouted.map(|network| deletion(json!({"resource": "**/routes/*", "owner": network.name}))));
    let mut catalogue = Value::Null;
    backend.world.catalogue().patches.iter().for_each(|patch| overlay(&mut catalogue, patch));
    let settings = vec![
        ("description", json!(DESCRIPTION)),
        ("project", json!(project.id)),
        // The same seed would draw the saved resources' ids and names again.
        ("seed", json!(backend.world.seed.wrapping_add(1))),
        ("strict", json!(backend.world.is_strict.then_some(true))),
        ("catalogue", catalogue),
    ];
    let resources = resources.into_iter().map(|resource| (resource, String::new())).collect();
    Ok(Draft { settings, resources, faults, steps: Vec::new() }.text())
}

/// Joins two merge patches, in which a null must stay.
fn overlay(earlier: &mut Value, later: &Value) {
    match (earlier, later) {
        (Value::Object(earlier), Value::Object(later)) => {
            later.iter().for_each(|(key, value)| overlay(earlier.entry(key).or_insert(Value::Null), value));
        }
        (earlier, later) => *earlier = later.clone(),
    }
}

fn in_force(FaultStatus { mut fault, fired, .. }: FaultStatus) -> (Value, String) {
    fault.put("optional", true);
    for room in ["with.room", "shortage.room"].into_iter().filter(|_| fired > 0) {
        fault.find_mut(room).into_iter().for_each(|room| *room = 0.into());
    }
    (
        fault,
        if fired > 0 {
            format!("This had fired {fired} times. Its counts and times start afresh.")
        } else {
            String::new()
        },
    )
}

/// Resources are made before faults are in place. So a group that is short of members is saved with those that it has,
/// and comes with a rule that then grows it.
fn stored(tx: &Tx) -> (Vec<Existing>, Vec<(Value, String)>) {
    let (mut resources, mut resizes) = (Vec::new(), Vec::new());
    for (name, record) in tx.scan("", "") {
        if name.is_private() || name.collection() == "operations" || getter(name).is_none() {
            continue;
        }
        let (mut fields, mut census) = (record.document(), Census::default());
        if name.collection() == "instanceGroupManagers" && census.count(tx, name).is_ok() && census.failed > 0 {
            let size = fields.int("targetSize").unwrap_or_default();
            fields.put("targetSize", (size - census.failed).max(0));
            let resize =
                json!({"optional": true, "when": {"resource": name}, "mutate": {"merge": {"targetSize": size}}});
            resizes.push((resize, "This group could not make all its members.".into()));
        }
        let owner = record.owner.as_deref().filter(|owner| getter(owner).is_some()).map(String::from);
        let mut resource = Existing { name: name.to_string(), owner, fields, is_partial: false };
        draft::shorten(&mut resource, true);
        resources.push(resource);
    }
    // A cluster lists its pools in the order in which they were made.
    resources.sort_by_key(|resource| (resource.rank(), tx.record(&resource.name).map(|record| record.incarnation)));
    (resources, resizes)
}

fn deleted_defaults(id: &str, resources: &[Existing]) -> Result<Vec<String>, String> {
    let fresh = Backend::new(Settings::default());
    let project = fresh.world.project(id).ok_or("cannot make a project")?;
    let names = fresh.inspect(&project, |tx| stored(tx).0)?.into_iter().map(|resource| resource.name);
    // Routes have drawn names, and go with their network.
    Ok(names.filter(|name| name.collection() != "routes" && resources.iter().all(|it| it.name != *name)).collect())
}
