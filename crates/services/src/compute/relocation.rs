//! Moving a resource to another region, which only a fault does.

use super::Compute;
use crate::core::{ApiError, Result, Service, Tx};
use fauxzone_model::spec::COMPUTE_LINK;
use fauxzone_model::world::{Catalogue, Json, Name};
use serde_json::Value;

/// The zone or region of `region` that corresponds to `location`.
fn counterpart(catalogue: &Catalogue, location: &str, region: &str) -> String {
    let place = catalogue
        .zones_of(fauxzone_model::world::region_of(location))
        .iter()
        .position(|zone| zone == location);
    let zones = catalogue.zones_of(region);
    place
        .and_then(|at| zones.into_iter().cycle().nth(at))
        .unwrap_or_else(|| region.into())
}

/// A name or link with its place changed to the corresponding one of `region`.
pub fn relocated(catalogue: &Catalogue, link: &str, region: &str) -> String {
    let old = link.location();
    let marker = format!("/{}/", link.part(2));
    link.replacen(
        &format!("{marker}{old}"),
        &format!("{marker}{}", counterpart(catalogue, old, region)),
        1,
    )
}

/// Moves a Compute resource, what it owns and their disks, and corrects its owner's link to it.
pub(super) fn relocate(tx: &mut Tx, name: &str, region: &str) -> Result<()> {
    if name.location().is_empty() {
        return Err(ApiError::immovable(name));
    }
    let catalogue = tx.catalogue.clone();
    let mut moving = vec![name.to_string()];
    moving.extend(tx.owned(name).iter().map(|owned| owned.to_string()));
    let documents: Vec<_> = moving.iter().filter_map(|name| tx.get(name)).collect();
    let disks = documents.iter().flat_map(|document| document.list("disks"));
    moving.extend(
        disks
            .filter_map(|disk| disk.given("source"))
            .map(|link| link.relative().to_string()),
    );
    // Links to what stays behind, such as a subnetwork, keep pointing there.
    let stays = |link: &str| {
        tx.exists(link.relative()) && !moving.iter().any(|name| name == link.relative())
    };
    let rewrite = |value: &mut Value| {
        value.each_text_mut(&mut |text| {
            if text.starts_with(COMPUTE_LINK) && text.region() == name.region() && !stays(text) {
                *text = relocated(&catalogue, text, region);
            }
        });
    };
    let mut moved = Vec::new();
    for old in &moving {
        let (Some(mut document), mut notes) = (tx.get(old), tx.notes(old).clone()) else {
            continue;
        };
        rewrite(&mut document);
        rewrite(&mut notes);
        let owner = tx.owner(old).map(|owner| {
            if *owner == *name {
                relocated(&catalogue, name, region)
            } else {
                owner.to_string()
            }
        });
        moved.push((
            old,
            relocated(&catalogue, old, region),
            document,
            notes,
            owner,
        ));
    }
    for (old, new, document, notes, owner) in moved {
        tx.remove(old);
        if tx.exists(&new) {
            return Err(ApiError::already_exists(&new));
        }
        Compute.save(tx, &new, document);
        tx.set_owner(&new, owner.as_deref());
        notes
            .entries("")
            .for_each(|(key, note)| tx.set_note(&new, key, note.clone()));
    }
    let new = relocated(&catalogue, name, region);
    if new.collection() == "instanceGroupManagers" {
        super::groups::resume(tx, &new)?;
    }
    if let Some(owner) = tx.owner(&new)
        && let Some(service) = tx.service_of(&owner)
    {
        let mut document = tx.load(&owner)?;
        document.each_text_mut(&mut |text| *text = text.replace(name, &new));
        service.save(tx, &owner, document);
    }
    Ok(())
}
