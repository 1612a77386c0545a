//! Snapshots, instant snapshots and machine images. None holds any data.

use super::{Kind, disks, encryption, templates};
use crate::compute::references;
use crate::compute::verbs::{Verb, Verbs};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct Snapshots;
pub(super) struct MachineImages;

/// The multi-region in which a copy of something in `source` is kept by default.
pub(super) fn storage_locations(source: &str) -> Value {
    json!([match source.location().split('-').next() {
        Some("africa" | "europe" | "me") => "eu",
        Some("asia" | "australia") => "asia",
        _ => "us",
    }])
}

impl Kind for Snapshots {
    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        snapshot: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        if old.is_some() {
            return Ok(());
        }
        let size = disks::inherit(tx, name, snapshot)?
            .ok_or_else(|| ApiError::required("resource.sourceDisk"))?;
        snapshot.put("diskSizeGb", size.to_string());
        if name.collection() == "instantSnapshots" {
            let why = "An instant snapshot must be in the same location as its disk.";
            let beside = snapshot.text("sourceDisk").location() == name.location();
            return if beside {
                Ok(())
            } else {
                Err(ApiError::invalid_at(snapshot, "sourceDisk", why))
            };
        }
        snapshot.fill_defaults(
            &json!({"storageLocations": storage_locations(snapshot.text("sourceDisk"))}),
        );
        // The snapshot of a disk with a KMS key has that key.
        encryption::seal(tx, snapshot, "snapshotEncryptionKey")?;
        let disk = snapshot
            .given("sourceDisk")
            .map(|disk| tx.load(disk.relative()))
            .transpose()?;
        if let Some(disk) = disk.filter(|disk| disk.has("diskEncryptionKey.kmsKeyName")) {
            snapshot.fill(
                "snapshotEncryptionKey",
                disk.at("diskEncryptionKey").clone(),
            );
        }
        Ok(())
    }

    fn verbs(&self) -> Verbs {
        &[(
            "updateKmsKey",
            Verb::Edit(|tx, call, snapshot| {
                encryption::rotate(tx, call, snapshot, "snapshotEncryptionKey")
            }),
        )]
    }
}

impl Kind for MachineImages {
    fn receive(&self, tx: &mut Tx, call: &Call, image: &mut Value) -> Result<()> {
        image.fill("sourceInstance", call.query.given("sourceInstance"));
        let source = image
            .given("sourceInstance")
            .ok_or_else(|| ApiError::required("resource.sourceInstance"))?;
        let source = references::require(&call.resource, "resource.sourceInstance", source)?;
        let properties = templates::properties_of(tx, &tx.load(&source)?)?;
        let mut older = properties.clone();
        older
            .items_mut("disks")
            .iter_mut()
            .for_each(|disk| disk.put("initializeParams", Value::Null));
        image.put("instanceProperties", properties);
        image.put("sourceInstanceProperties", older);
        spec::prune(
            image,
            &Vec::from_iter(spec::types_of("compute", &call.resource)),
        );
        image.fill_defaults(
            &json!({"storageLocations": storage_locations(&source), "totalStorageBytes": "0"}),
        );
        encryption::seal(tx, image, "machineImageEncryptionKey")
    }
}
