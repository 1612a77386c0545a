//! Zonal and regional disks.

use super::{Kind, disk_verbs, encryption, images, needs};
use crate::compute::verbs::Verbs;
use crate::compute::{engine, link, references, rules};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

pub(super) struct Disks;

const IOPS: &str = "provisionedIops";
const THROUGHPUT: &str = "provisionedThroughput";

/// What each disk type lets one provision: the field, its limits, and its default as a base plus so much for each GB.
type Performance = (&'static str, &'static str, (i64, i64), i64, f64);

const PERFORMANCE: [Performance; 8] = [
    ("hyperdisk-balanced", IOPS, (2_000, 160_000), 3_000, 6.0),
    ("hyperdisk-balanced", THROUGHPUT, (140, 2_400), 140, 1.5),
    (
        "hyperdisk-balanced-high-availability",
        IOPS,
        (2_000, 100_000),
        3_000,
        6.0,
    ),
    (
        "hyperdisk-balanced-high-availability",
        THROUGHPUT,
        (140, 1_200),
        140,
        1.5,
    ),
    ("hyperdisk-extreme", IOPS, (128, 350_000), 0, 100.0),
    ("hyperdisk-ml", THROUGHPUT, (400, 2_097_152), 0, 24.0),
    (
        "hyperdisk-throughput",
        THROUGHPUT,
        (10, 2_400),
        0,
        90.0 / 1024.0,
    ),
    ("pd-extreme", IOPS, (2_500, 120_000), 100_000, 0.0),
];

/// Copies what a disk, image or snapshot takes over from its source, and returns the source's size if it has one.
pub(super) fn inherit(tx: &Tx, name: &str, document: &mut Value) -> Result<Option<i64>> {
    let sources = [
        "sourceImage",
        "sourceSnapshot",
        "sourceInstantSnapshot",
        "sourceDisk",
    ];
    let Some(field) = sources
        .into_iter()
        .find(|field| document.given(field).is_some())
    else {
        return Ok(None);
    };
    let origin = references::require(name, &format!("resource.{field}"), document.text(field))?;
    let source = images::in_family(tx, &origin).or_else(|| engine::find(tx, &origin));
    let source = source.ok_or_else(|| ApiError::not_found(&origin))?;
    let key = format!("{field}EncryptionKey");
    encryption::seal(tx, document, &key)?;
    // A clone has its original's key.
    let is_clone = field == "sourceDisk" && name.collection() == "disks";
    if name.collection() != "instantSnapshots" {
        encryption::unlock(
            &source,
            document.at(if is_clone { "diskEncryptionKey" } else { &key }),
        )?;
    }
    document.put(field, source.at("selfLink").clone());
    document.put(&format!("{field}Id"), source.at("id").clone());
    document.fill("architecture", source.at("architecture").clone());
    let lists: &[&str] = if name.collection() == "instantSnapshots" {
        &[]
    } else {
        &["guestOsFeatures", "licenses", "licenseCodes"]
    };
    for list in lists {
        let missing: Vec<_> = source
            .list(list)
            .iter()
            .filter(|item| !document.list(list).contains(item))
            .collect();
        missing
            .into_iter()
            .for_each(|item| document.push(list, item.clone()));
    }
    Ok(source.int("diskSizeGb").or(source.int("sizeGb")))
}

impl Kind for Disks {
    fn receive(&self, _: &mut Tx, call: &Call, disk: &mut Value) -> Result<()> {
        disk.fill("sourceImage", call.query.given("sourceImage"));
        Ok(())
    }

    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        disk: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        disk.fill(
            "type",
            link(&format!("{}/diskTypes/pd-standard", name.scope())),
        );
        let least = match old {
            Some(old) => old.int("sizeGb"),
            None => {
                encryption::seal(tx, disk, "diskEncryptionKey")?;
                let primary = disk
                    .given("asyncPrimaryDisk.disk")
                    .map(|link| tx.load(link.relative()))
                    .transpose()?;
                disk.put(
                    "asyncPrimaryDisk.diskId",
                    primary.as_ref().map(|primary| primary.text("id")),
                );
                inherit(tx, name, disk)?.or(primary.and_then(|primary| primary.int("sizeGb")))
            }
        };
        let source = if disk.has("sourceSnapshot") {
            "snapshot"
        } else {
            "image"
        };
        let size = complete_size(
            tx,
            name,
            disk,
            least,
            if old.is_some() { "current" } else { source },
        )?;
        complete_performance(disk, size)?;
        complete_replicas(name, disk)?;
        check_pool(tx, name, disk)?;
        let is_hyperdisk = disk.text("type").leaf().starts_with("hyperdisk");
        if disk.flag("enableConfidentialCompute")
            && !(is_hyperdisk && disk.has("diskEncryptionKey.kmsKeyName"))
        {
            let why = "Confidential mode needs a Hyperdisk that is encrypted with a Cloud KMS key.";
            return Err(ApiError::invalid_at(disk, "enableConfidentialCompute", why));
        }
        if is_hyperdisk {
            disk.fill("accessMode", "READ_WRITE_SINGLE");
        }
        Ok(())
    }

    fn saved(&self, tx: &mut Tx, name: &str, disk: &Value, old: Option<&Value>) -> Result<()> {
        needs::admit(tx, name, disk, old)
    }

    fn present(&self, tx: &Tx, name: &str, disk: &mut Document) {
        let disk = disk.edit();
        disk.put("users", engine::user_links(tx, name, "instances"));
    }

    fn verbs(&self) -> Verbs {
        disk_verbs::VERBS
    }
}

fn complete_size(
    tx: &Tx,
    name: &str,
    disk: &mut Value,
    least: Option<i64>,
    what: &str,
) -> Result<i64> {
    let kind = references::require(name, "resource.type", disk.text("type"))?;
    let limits = tx
        .catalogue
        .disk_types
        .get(kind.leaf())
        .ok_or_else(|| ApiError::not_found(&kind))?;
    let size = disk
        .int("sizeGb")
        .filter(|size| *size != 0)
        .or(least)
        .unwrap_or(limits.default_gb);
    disk.put("sizeGb", size.to_string());
    if let Some(least) = least.filter(|least| size < *least) {
        let why =
            format!("Requested disk size cannot be smaller than the {what} size ({least} GB)");
        return Err(ApiError::invalid_at(disk, "sizeGb", why));
    }
    if !(limits.min_gb..=limits.max_gb).contains(&size) {
        let why = format!(
            "Disk size must be from {} GB to {} GB for this disk type.",
            limits.min_gb, limits.max_gb
        );
        return Err(ApiError::invalid_at(disk, "sizeGb", why));
    }
    Ok(size)
}

fn complete_performance(disk: &mut Value, size: i64) -> Result<()> {
    let kind = disk.text("type").leaf().to_string();
    for field in [IOPS, THROUGHPUT] {
        let given = disk.int(field).filter(|given| *given != 0);
        match PERFORMANCE
            .into_iter()
            .find(|row| row.0 == kind && row.1 == field)
        {
            Some((_, _, (least, greatest), base, per_gb)) => {
                let amount =
                    given.unwrap_or((base + (per_gb * size as f64) as i64).clamp(least, greatest));
                rules::check_range(&format!("resource.{field}"), amount, least, greatest)?;
                disk.put(field, amount.to_string());
            }
            None if given.is_some() => {
                return Err(ApiError::invalid_at(
                    disk,
                    field,
                    format!("It cannot be specified with disk type {kind}."),
                ));
            }
            None => drop(disk.pull(field)),
        }
    }
    Ok(())
}

fn complete_replicas(name: &str, disk: &mut Value) -> Result<()> {
    let place = |zone: &String| format!("projects/{}/zones/{}", name.project(), zone.leaf());
    let zones: Vec<_> = disk.texts("replicaZones").iter().map(place).collect();
    match &zones[..] {
        [] if name.zone().is_some() => Ok(()),
        [a, b] if a != b && [a, b].iter().all(|zone| zone.region() == name.location()) => {
            disk.put("replicaZones", vec![link(a), link(b)]);
            Ok(())
        }
        _ => {
            let why = "A regional disk must have exactly two replica zones of its region, and a zonal disk none.";
            Err(ApiError::invalid_at(disk, "replicaZones", why))
        }
    }
}

fn check_pool(tx: &Tx, name: &str, disk: &Value) -> Result<()> {
    let Some(pool) = disk
        .given("storagePool")
        .and_then(|pool| engine::find(tx, pool.relative()))
    else {
        return Ok(());
    };
    let fits = pool.text("storagePoolType").leaf() == disk.text("type").leaf();
    if fits && pool.text("selfLink").location() == name.location() {
        Ok(())
    } else {
        Err(ApiError::invalid_at(
            disk,
            "storagePool",
            "The pool must have the disk's type and zone.",
        ))
    }
}
