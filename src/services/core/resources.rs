//! What can be done to a stored resource of any API, from outside its own methods.

use super::{ApiError, Result, compute, container};
use crate::spec::{COMPUTE_LINK, CONTAINER_LINK};
use crate::world::{Catalogue, Json, Name, Step, Tag, Tx};
use serde_json::Value;

#[derive(PartialEq)]
enum Family {
    Compute,
    Container,
    Support,
}

fn family(name: &str) -> Family {
    match (name.part(0), name.part(2), name.part(4)) {
        ("projects", "locations", "clusters" | "operations") => Family::Container,
        ("projects", "" | "global" | "regions" | "zones", _) | ("locations" | "organizations", ..) => Family::Compute,
        _ => Family::Support,
    }
}

/// The name that a link of either API and any version stands for.
pub(crate) fn name_in_link(link: &str) -> String {
    let name = link.relative();
    match link.starts_with(CONTAINER_LINK.trim_end_matches("v1/")) {
        true => name.replacen("/zones/", "/locations/", 1),
        false => name.into(),
    }
}

/// The index entries of a resource.
pub(crate) fn tags(name: &str, document: &Value) -> Vec<u64> {
    let mut tags = Vec::new();
    let family = family(name);
    if family == Family::Compute {
        tags.extend(document.given("id").map(|id| Tag::Id(id).key()));
    }
    if name.collection() == "operations" {
        tags.extend(document.given("clientOperationId").map(|id| Tag::Request(id).key()));
        if document.text("status") != "DONE" {
            let target = document.text("targetLink");
            let cluster = || format!("{}/clusters/{}", name.scope(), target.part(5));
            let target = if family == Family::Compute { target.relative().into() } else { cluster() };
            tags.push(Tag::Running(&target).key());
        }
    } else if family == Family::Compute {
        compute::references::tag(name, document, &mut tags);
    }
    tags
}

/// Stores a document exactly as it is.
pub(super) fn store(tx: &mut Tx, name: &str, document: &Value) {
    tx.put(name, document, tags(name, document));
}

/// Stores a document with fresh fingerprints.
fn save(tx: &mut Tx, name: &str, mut document: Value) {
    match family(name) {
        Family::Compute if name.collection() != "operations" => compute::engine::save(tx, name, &mut document),
        Family::Container if name.collection() != "operations" => container::save(tx, name, &mut document),
        _ => store(tx, name, &document),
    }
}

/// A resource with the fields that are worked out when it is read.
pub(crate) fn present(tx: &Tx, name: &str) -> Option<Value> {
    match family(name) {
        Family::Compute => compute::engine::read(tx, name).ok(),
        Family::Container if name.collection() == "clusters" => container::clusters::read(tx, name).ok(),
        _ => tx.get(name),
    }
}

/// Carries out a step. One whose resource has gone meanwhile does nothing.
pub(crate) fn run_step(tx: &mut Tx, step: &Step) -> Result<()> {
    let name = step.resource();
    let Some(mut document) = tx.get(name) else { return Ok(()) };
    match step {
        Step::Merge { patch, .. } => {
            json_patch::merge(&mut document, patch);
            save(tx, name, document);
        }
        Step::Destroy { .. } => {
            let owner = tx.owner(name);
            destroy(tx, name);
            if let Some(manager) = owner.filter(|_| name.collection() == "instances") {
                compute::groups::reconcile(tx, &manager)?;
            }
        }
        Step::Boot { .. } => compute::groups::boot(tx, name)?,
        Step::Tamper { edit, .. } => {
            let old = document.clone();
            edit.apply(&mut document);
            if family(name) == Family::Container {
                container::versions::follow_tampering(tx, name, &mut document)?;
            }
            let resized =
                name.collection() == "instanceGroupManagers" && old.at("targetSize") != document.at("targetSize");
            save(tx, name, document);
            if resized {
                compute::groups::reconcile(tx, name)?;
            }
        }
        Step::Relocate { region, .. } => relocate(tx, name, region)?,
    }
    Ok(())
}

/// Deletes a resource with all it owns, whatever still uses it.
pub(super) fn destroy(tx: &mut Tx, name: &str) {
    let Some(document) = tx.get(name) else { return };
    match family(name) {
        Family::Compute => compute::kinds::of(name.collection()).dismantle(tx, name, &document),
        Family::Container => container::ranges::release(tx, name),
        Family::Support => {}
    }
    tx.remove(name);
    for owned in tx.owned(name) {
        destroy(tx, &owned);
    }
}

/// The zone or region of `region` that corresponds to `location`.
fn counterpart(catalogue: &Catalogue, location: &str, region: &str) -> String {
    let place = catalogue.zones_of(crate::world::region_of(location)).iter().position(|zone| zone == location);
    let zones = catalogue.zones_of(region);
    place.and_then(|at| zones.into_iter().cycle().nth(at)).unwrap_or_else(|| region.into())
}

/// A name or link with its place changed to the corresponding one of `region`.
pub(crate) fn relocated(catalogue: &Catalogue, link: &str, region: &str) -> String {
    let old = link.location();
    let marker = format!("/{}/", link.part(2));
    link.replacen(&format!("{marker}{old}"), &format!("{marker}{}", counterpart(catalogue, old, region)), 1)
}

/// Moves a Compute resource, what it owns and their disks, and corrects its owner's link to it.
fn relocate(tx: &mut Tx, name: &str, region: &str) -> Result<()> {
    if family(name) != Family::Compute || name.location().is_empty() {
        return Err(ApiError::bad_request(format!("only zonal and regional Compute resources can move, not '{name}'")));
    }
    let catalogue = tx.catalogue.clone();
    let mut moving = vec![name.to_string()];
    moving.extend(tx.owned(name).iter().map(|owned| owned.to_string()));
    let disks = |name: &String| tx.get(name).unwrap_or_default().list("disks").to_vec();
    let disks: Vec<_> = moving.iter().flat_map(disks).collect();
    moving.extend(disks.iter().filter_map(|disk| disk.given("source")).map(|link| link.relative().to_string()));
    // Links to what stays behind, such as a subnetwork, keep pointing there.
    let stays = |link: &str| tx.exists(link.relative()) && !moving.iter().any(|name| name == link.relative());
    let rewrite = |value: &mut Value| {
        value.each_text_mut(&mut |text| {
            if text.starts_with(COMPUTE_LINK) && text.region() == name.region() && !stays(text) {
                *text = relocated(&catalogue, text, region);
            }
        });
    };
    let mut moved = Vec::new();
    for old in &moving {
        let (Some(mut document), mut notes) = (tx.get(old), tx.notes(old).clone()) else { continue };
        rewrite(&mut document);
        rewrite(&mut notes);
        let owner = tx
            .owner(old)
            .map(|owner| if *owner == *name { relocated(&catalogue, name, region) } else { owner.to_string() });
        moved.push((old, relocated(&catalogue, old, region), document, notes, owner));
    }
    for (old, new, document, notes, owner) in moved {
        tx.remove(old);
        if tx.exists(&new) {
            return Err(ApiError::already_exists(&new));
        }
        save(tx, &new, document);
        tx.set_owner(&new, owner.as_deref());
        notes.entries("").for_each(|(key, note)| tx.set_note(&new, key, note.clone()));
    }
    let new = relocated(&catalogue, name, region);
    if let Some((owner, mut document)) = tx.owner(&new).and_then(|owner| tx.get(&owner).map(|found| (owner, found))) {
        document.each_text_mut(&mut |text| *text = text.replace(name, &new));
        save(tx, &owner, document);
    }
    Ok(())
}
