//! Zonal and regional disks.

use super::{Kind, encryption, images};
use crate::services::compute::verbs::{Verb, Verbs};
use crate::services::compute::{engine, link, references};
use crate::services::{ApiError, Call, Result};
use crate::world::{Json, Name, Tx};
use serde_json::{Value, json};

pub(super) struct Disks;

/// Copies what a disk, image or snapshot takes over from its source, and returns the source's size if it has one.
pub(super) fn inherit(tx: &Tx, name: &str, document: &mut Value) -> Result<Option<i64>> {
    let sources = ["sourceImage", "sourceSnapshot", "sourceInstantSnapshot", "sourceDisk"];
    let Some(field) = sources.into_iter().find(|field| document.given(field).is_some()) else { return Ok(None) };
    let origin = references::require(name, &format!("resource.{field}"), document.text(field))?;
    let source = engine::find(tx, &origin).or_else(|| images::resolve(tx, &origin));
    let source = source.ok_or_else(|| ApiError::not_found(&origin))?;
    let key = format!("{field}EncryptionKey");
    encryption::seal(tx, document, &key)?;
    encryption::unlock(&source, document.at(&key))?;
    document.put(field, source.at("selfLink").clone());
    document.put(&format!("{field}Id"), source.at("id").clone());
    document.fill("architecture", source.at("architecture").clone());
    for list in ["guestOsFeatures", "licenses", "licenseCodes"] {
        let missing: Vec<_> = source.list(list).iter().filter(|item| !document.list(list).contains(item)).collect();
        missing.into_iter().for_each(|item| document.push(list, item.clone()));
    }
    Ok(source.int("diskSizeGb").or(source.int("sizeGb")))
}

impl Kind for Disks {
    fn receive(&self, _: &mut Tx, call: &Call, disk: &mut Value) -> Result<()> {
        disk.fill("sourceImage", call.query.given("sourceImage"));
        Ok(())
    }

    fn prepare(&self, tx: &mut Tx, name: &str, disk: &mut Value, old: Option<&Value>) -> Result<()> {
        disk.fill("type", link(&format!("{}/diskTypes/pd-standard", name.scope())));
        let catalogue = tx.catalogue.clone();
        let kind = references::require(name, "resource.type", disk.text("type"))?;
        let limits = catalogue.disk_types.get(kind.leaf()).ok_or_else(|| ApiError::not_found(&kind))?;
        let least = match old {
            Some(old) => old.int("sizeGb"),
            None => {
                encryption::seal(tx, disk, "diskEncryptionKey")?;
                inherit(tx, name, disk)?
            }
        };
        let size = disk.int("sizeGb").filter(|size| *size != 0).or(least).unwrap_or(limits.default_gb);
        disk.put("sizeGb", size.to_string());
        if let Some(least) = least.filter(|least| size < *least) {
            let what = if old.is_some() { "current" } else { "image" };
            let why = format!("Requested disk size cannot be smaller than the {what} size ({least} GB)");
            return Err(ApiError::invalid_at(disk, "sizeGb", why));
        }
        if !(limits.min_gb..=limits.max_gb).contains(&size) {
            let why =
                format!("Disk size must be from {} GB to {} GB for this disk type.", limits.min_gb, limits.max_gb);
            return Err(ApiError::invalid_at(disk, "sizeGb", why));
        }
        if name.zone().is_none() && disk.list("replicaZones").len() != 2 {
            return Err(ApiError::invalid_at(
                disk,
                "replicaZones",
                "A regional disk must have exactly two replica zones.",
            ));
        }
        disk.fill_defaults(&json!({"enableConfidentialCompute": false, "satisfiesPzi": true}));
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, disk: &mut Value) {
        disk.put("users", engine::users(tx, name, "instances").iter().map(|user| link(user)).collect::<Vec<_>>());
    }

    fn verbs(&self) -> Verbs {
        &[("resize", Verb::Copy(&["sizeGb"]))]
    }
}
