//! The catalogue as Compute resources: regions, zones, machine, disk and accelerator types, and public images.

use super::link;
use crate::core::{ApiError, Tx};
use fauxzone_model::world::{Entry, Image, Json, Machine, Name, build_of, digest, region_of};
use serde_json::{Value, json};

pub(super) const COLLECTIONS: [&str; 8] = [
    "acceleratorTypes",
    "diskTypes",
    "interconnectLocations",
    "machineTypes",
    "nodeTypes",
    "regions",
    "storagePoolTypes",
    "zones",
];

/// A node type's name ends in its CPUs and its memory in GB.
const NODE_TYPES: [&str; 6] = [
    "c2-node-60-240",
    "c3-node-176-704",
    "m1-node-96-1433",
    "n1-node-96-624",
    "n2-node-80-640",
    "n2d-node-224-896",
];

const STORAGE_POOL_TYPES: [&str; 2] = ["hyperdisk-balanced", "hyperdisk-throughput"];

/// Those that the Terraform provider's tests and examples name. Google has hundreds, so others can be read too.
const INTERCONNECT_LOCATIONS: [&str; 7] = [
    "iad-zone1-1",
    "z2z-us-east4-zone1-lciadl-a",
    "z2z-us-east4-zone1-lciadl-z",
    "z2z-us-east4-zone1-nciadf-a",
    "z2z-us-east4-zone1-pniada-a",
    "z2z-us-west2-zone2-nclaxw-a",
    "z2z-us-west8-zone2-ncphxk-z",
];

const CPU_PLATFORMS: [&str; 8] = [
    "AMD Milan",
    "AMD Rome",
    "Intel Broadwell",
    "Intel Cascade Lake",
    "Intel Haswell",
    "Intel Ivy Bridge",
    "Intel Sandy Bridge",
    "Intel Skylake",
];

/// The region that has every platform, and those that it has beyond the usual ones.
const FULLEST_REGION: (&str, [&str; 9]) = (
    "us-central1",
    [
        "AMD Genoa",
        "AMD Turin",
        "Ampere Altra",
        "Google Axion",
        "Intel Emerald Rapids",
        "Intel Granite Rapids",
        "Intel Ice Lake",
        "Intel Sapphire Rapids",
        "NVIDIA Grace",
    ],
);

/// The regions whose zones are physically separated.
const SEPARATED_REGIONS: [&str; 6] = [
    "asia-east2",
    "australia-southeast1",
    "europe-west2",
    "europe-west3",
    "us-central1",
    "us-east4",
];

/// What the catalogue has in a collection.
pub(super) fn list(tx: &Tx, collection: &str) -> Vec<Value> {
    let (catalogue, mut parent) = (&tx.catalogue, collection.to_string());
    let names: Vec<String> = match collection.leaf() {
        "regions" => catalogue.regions.keys().cloned().collect(),
        "zones" if collection.part(2) == "regions" => {
            parent = format!("projects/{}/zones", collection.project());
            catalogue.zones_of(collection.location())
        }
        "zones" => catalogue.zones(),
        "machineTypes" => catalogue.machine_names(collection.location()),
        "diskTypes" => catalogue.disk_types.keys().cloned().collect(),
        "acceleratorTypes" => catalogue.accelerator_types.keys().cloned().collect(),
        "interconnectLocations" => INTERCONNECT_LOCATIONS.map(String::from).into(),
        "nodeTypes" => NODE_TYPES.map(String::from).into(),
        "storagePoolTypes" => STORAGE_POOL_TYPES.map(String::from).into(),
        "images" => catalogue
            .images
            .get(collection.project())
            .into_iter()
            .flat_map(|all| all.keys().cloned())
            .collect(),
        _ => Vec::new(),
    };
    names
        .iter()
        .filter_map(|name| get(tx, &format!("{parent}/{name}")))
        .collect()
}

pub(super) fn get(tx: &Tx, name: &str) -> Option<Value> {
    let (catalogue, leaf, place) = (&tx.catalogue, name.leaf(), name.location());
    let project = format!("projects/{}", name.project());
    let is_placed = catalogue.has_zone(place) || catalogue.regions.contains_key(place);
    let (kind, mut document) = match name.collection() {
        "regions" if catalogue.regions.contains_key(leaf) => {
            let zones: Vec<_> = catalogue
                .zones_of(leaf)
                .iter()
                .map(|zone| link(&format!("{project}/zones/{zone}")))
                .collect();
            (
                "region",
                json!({"status": "UP", "zones": zones, "supportsPzs": SEPARATED_REGIONS.contains(&leaf)}),
            )
        }
        "zones" if catalogue.has_zone(leaf) => {
            let region = link(&format!("{project}/regions/{}", region_of(leaf)));
            let more = FULLEST_REGION
                .1
                .into_iter()
                .filter(|_| region_of(leaf) == FULLEST_REGION.0);
            let platforms: Vec<_> = CPU_PLATFORMS.into_iter().chain(more).collect();
            let separated = SEPARATED_REGIONS.contains(&region_of(leaf));
            (
                "zone",
                json!({"status": "UP", "region": region, "availableCpuPlatforms": platforms, "supportsPzs": separated}),
            )
        }
        "machineTypes" if is_placed => (
            "machineType",
            machine_type(place, &catalogue.machine(place, leaf)?),
        ),
        "diskTypes" if is_placed => {
            let limits = catalogue.disk_types.get(leaf)?;
            let sizes = format!("{}GB-{}GB", limits.min_gb, limits.max_gb);
            let field = if name.zone().is_some() {
                "zone"
            } else {
                "region"
            };
            let default = limits.default_gb.to_string();
            (
                "diskType",
                json!({"validDiskSize": sizes, "defaultDiskSizeGb": default, field: link(name.scope())}),
            )
        }
        "acceleratorTypes" if is_placed => {
            let cards = catalogue.accelerator(place, leaf)?.max_cards;
            (
                "acceleratorType",
                json!({"maximumCardsPerInstance": cards, "zone": link(name.scope())}),
            )
        }
        "nodeTypes" if is_placed && NODE_TYPES.contains(&leaf) => {
            let mut sizes = leaf.rsplit('-').filter_map(|part| part.parse::<u32>().ok());
            (
                "nodeType",
                json!({"memoryMb": sizes.next()? * 1024, "guestCpus": sizes.next()?, "zone": place}),
            )
        }
        "storagePoolTypes" if is_placed && STORAGE_POOL_TYPES.contains(&leaf) => {
            let disks = [link(&format!("{}/diskTypes/{leaf}", name.scope()))];
            let mut kind = json!({"supportedDiskTypes": disks, "zone": link(name.scope())});
            // From the Terraform provider's test of its data source.
            if leaf == "hyperdisk-balanced" {
                kind.put("description", "Hyperdisk Balanced Storage Pool");
                kind.put("id", "1002");
            }
            kind.fill("id", number(leaf));
            kind.put(
                "selfLinkWithId",
                link(&format!("{}/{}", name.parent(), kind.text("id"))),
            );
            ("storagePoolType", kind)
        }
        "interconnectLocations" => {
            let zone = ["zone1", "zone2"]
                .into_iter()
                .find(|zone| leaf.contains(&format!("-{zone}-")))?;
            let mut location = json!({"availabilityZone": zone, "status": "AVAILABLE"});
            if leaf.starts_with("z2z-") {
                location.put("description", "Zakim-to-Zakim location");
                location.put("facilityProvider", "Google");
            }
            ("interconnectLocation", location)
        }
        "images" => (
            "image",
            image(&project, leaf, &catalogue.image(name.project(), leaf)?),
        ),
        _ => return None,
    };
    document.put("kind", format!("compute#{kind}"));
    document.fill("id", number(leaf));
    document.put("name", leaf);
    document.put("selfLink", link(name));
    document.fill("description", leaf);
    document.fill("creationTimestamp", "1969-12-31T16:00:00.000-08:00");
    Some(document)
}

/// Marks an error about a missing resource as the catalogue's, if the resource would be in it.
pub(super) fn blame(tx: &Tx, name: &str, error: ApiError) -> ApiError {
    let project = name.project();
    let is_public = tx.catalogue.images.contains_key(project) || project.ends_with("-cloud");
    match name.collection() {
        "acceleratorTypes" => error.lacking(Entry::Accelerator),
        "family" | "images" if is_public => error.lacking(Entry::Image),
        "machineTypes" => error.lacking(Entry::Machine),
        _ => error,
    }
}

/// An id that is the same in every run.
fn number(name: &str) -> String {
    (u64::from_be_bytes(digest(name.as_bytes())) >> 1).to_string()
}

fn machine_type(zone: &str, machine: &Machine) -> Value {
    let mut document = json!({
        "description": format!("{} vCPUs, {} GB RAM", machine.cpus, machine.memory_mb as f64 / 1024.0),
        "guestCpus": machine.cpus,
        "memoryMb": machine.memory_mb,
        "imageSpaceGb": 0,
        "isSharedCpu": machine.shared_cpu,
        "maximumPersistentDisks": 128,
        "maximumPersistentDisksSizeGb": "263168",
        "zone": zone,
    });
    if machine.arm {
        document.put("architecture", "ARM64");
    }
    if machine.local_ssds > 0 {
        document.put(
            "bundledLocalSsds",
            json!({"defaultInterface": "NVME", "partitionCount": machine.local_ssds}),
        );
    }
    if let Some((accelerator, cards)) = machine.accelerator {
        document.push(
            "accelerators",
            json!({"guestAcceleratorType": accelerator, "guestAcceleratorCount": cards}),
        );
    }
    document
}

fn image(project: &str, name: &str, image: &Image) -> Value {
    let built = build_of(name).map(|(_, day)| day);
    let mut document = json!({
        "architecture": if image.arm { "ARM64" } else { "X86_64" },
        "archiveSizeBytes": "2063659776",
        "creationTimestamp": built.map(|date| format!("{date}T12:00:00.000-07:00")),
        "diskSizeGb": image.size_gb.to_string(),
        "enableConfidentialCompute": false,
        "family": image.family,
        "guestOsFeatures": image.features.iter().map(|feature| json!({"type": feature})).collect::<Vec<_>>(),
        "labelFingerprint": "iNBmVNCFF9w=",
        "labels": {"public-image": "true"},
        "licenseCodes": [number(&image.license)],
        "licenses": [link(&format!("{project}/global/licenses/{}", image.license))],
        "rawDisk": {"containerType": "TAR", "source": ""},
        "sourceType": "RAW",
        "status": "READY",
        "storageLocations": ["asia", "eu", "us"],
    });
    if let (Some(release), Some(built)) = (image.license.strip_prefix("debian-"), built) {
        let (release, cpu) = (
            release.replacen('-', " (", 1),
            if image.arm { "arm64" } else { "amd64" },
        );
        let built = built.strftime("%Y%m%d");
        document.put(
            "description",
            format!("Debian, Debian GNU/Linux, {release}), {cpu} built on {built}"),
        );
    }
    if image.deprecated {
        let replacement = link(&format!("{project}/global/images/family/{}", image.family));
        document.put(
            "deprecated",
            json!({"state": "DEPRECATED", "replacement": replacement}),
        );
    }
    document
}
