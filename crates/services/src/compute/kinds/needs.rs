//! What an instance or a disk takes from the world, and the one check that it can be had.

use super::quotas;
use super::reservations::CONSUMED;
use crate::core::availability::{Scarce, Shortage, Supply};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Catalogue, Json, Mark, Name, Tag, Totals, region_of};
use serde_json::{Value, json};

/// The limit that the message gives for a quota which is simply used up: a new project's for CPUs.
const USED_UP_LIMIT: i64 = 24;

const COUNTED: [&str; 7] = [
    "CPUS",
    "DISKS_TOTAL_GB",
    "INSTANCES",
    "IN_USE_ADDRESSES",
    "LOCAL_SSD_TOTAL_GB",
    "PREEMPTIBLE_CPUS",
    "SSD_TOTAL_GB",
];

/// Whether the use of a regional quota is counted. Each series and each GPU has a metric of its own.
pub fn is_counted(metric: &str) -> bool {
    COUNTED.contains(&metric)
        || metric.ends_with("_CPUS")
        || (metric.starts_with("NVIDIA_") && metric.ends_with("_GPUS"))
}

struct Need {
    of: Scarce,
    /// As [`Shortage::name`] has it.
    name: String,
    amount: i64,
    /// The subnetwork that addresses are in.
    subnetwork: String,
}

impl Need {
    fn counter(&self, holder: &str) -> (String, String) {
        match self.of {
            Scarce::Capacity => (holder.scope().into(), self.name.clone()),
            Scarce::Quota => (region(holder), self.name.clone()),
            Scarce::Addresses | Scarce::Aliases => {
                (region(holder), format!("addresses of {}", self.name))
            }
        }
    }
}

fn region(name: &str) -> String {
    ["projects/", name.project(), "/regions/", name.region()].concat()
}

/// Whether an instance has a machine.
pub(super) fn is_live(instance: &Value) -> bool {
    !matches!(instance.text("status"), "SUSPENDED" | "TERMINATED")
}

/// `nvidia-tesla-t4` has the metric `NVIDIA_T4_GPUS`.
fn gpu_metric(accelerator: &str) -> String {
    format!(
        "{}_GPUS",
        accelerator
            .replace("-tesla", "")
            .replace('-', "_")
            .to_uppercase()
    )
}

fn needs(catalogue: &Catalogue, name: &str, document: &Value) -> Vec<Need> {
    let mut all: Vec<Need> = Vec::new();
    let mut add = |of, name: &str, amount: i64, subnetwork: &str| match all
        .iter_mut()
        .find(|need| need.of == of && need.name == name)
    {
        Some(need) => need.amount = need.amount.saturating_add(amount),
        None => all.push(Need {
            of,
            name: name.into(),
            amount,
            subnetwork: subnetwork.into(),
        }),
    };
    if name.collection() == "disks" {
        let size = document.int("sizeGb").unwrap_or_default();
        match document.text("type").leaf() {
            "pd-standard" => add(Scarce::Quota, "DISKS_TOTAL_GB", size, ""),
            "pd-balanced" | "pd-ssd" => add(Scarce::Quota, "SSD_TOTAL_GB", size, ""),
            _ => {}
        }
        return all;
    }
    add(Scarce::Quota, "INSTANCES", 1, "");
    for nic in document.list("networkInterfaces") {
        let subnetwork = nic.text("subnetwork").relative();
        add(Scarce::Addresses, subnetwork.leaf(), 1, subnetwork);
        for range in nic
            .list("aliasIpRanges")
            .iter()
            .filter_map(|alias| alias.given("subnetworkRangeName"))
        {
            add(
                Scarce::Aliases,
                &format!("{}/{range}", subnetwork.leaf()),
                1,
                subnetwork,
            );
        }
        if is_live(document) && !nic.list("accessConfigs").is_empty() {
            add(Scarce::Quota, "IN_USE_ADDRESSES", 1, "");
        }
    }
    if !is_live(document) {
        return all;
    }
    let machine = document.text("machineType").leaf();
    let cpus = catalogue
        .machine("", machine)
        .map_or(0, |machine| machine.cpus.into());
    add(Scarce::Quota, "CPUS", cpus, "");
    let series = machine.split('-').next().unwrap_or_default();
    if !["custom", "e2", "f1", "g1", "n1"].contains(&series) {
        add(
            Scarce::Quota,
            &format!("{}_CPUS", series.to_uppercase()),
            cpus,
            "",
        );
    }
    if document.flag("scheduling.preemptible") {
        add(Scarce::Quota, "PREEMPTIBLE_CPUS", cpus, "");
    }
    for card in document.list("guestAccelerators") {
        add(
            Scarce::Quota,
            &gpu_metric(card.text("acceleratorType").leaf()),
            card.int("acceleratorCount").unwrap_or(1),
            "",
        );
    }
    for disk in document
        .list("disks")
        .iter()
        .filter(|disk| disk.text("type") == "SCRATCH")
    {
        add(
            Scarce::Quota,
            "LOCAL_SSD_TOTAL_GB",
            disk.int("diskSizeGb").unwrap_or_default(),
            "",
        );
    }
    // A reserved machine is the project's already.
    if !document.has(CONSUMED) {
        add(Scarce::Capacity, machine, 1, "");
    }
    all
}

pub fn index(catalogue: &Catalogue, name: &str, document: &Value, marks: &mut Vec<Mark>) {
    for need in needs(catalogue, name, document) {
        let (scope, counter) = need.counter(name);
        marks.push(Tag::Counts(&scope, &counter).add(need.amount));
    }
    if let Some(reservation) = document.given(CONSUMED).filter(|_| is_live(document)) {
        marks.push(Tag::Counts(reservation, "inUse").add(1));
    }
}

/// How much there is in all under a shortage, if there is any.
pub(super) fn limit(shortage: &Shortage, at_start: &Totals, counter: &Tag) -> Option<i64> {
    match shortage.supply {
        Supply::Exhausted => None,
        Supply::Limit(limit) => Some(limit),
        Supply::Room(room) => Some(at_start.get(counter) + room),
    }
}

/// Refuses a stored instance or disk that needs more than it did, and more than there is.
pub(super) fn admit(tx: &mut Tx, name: &str, document: &Value, old: Option<&Value>) -> Result<()> {
    let had = old.map_or_else(Vec::new, |old| needs(&tx.catalogue, name, old));
    let mut wanted = needs(&tx.catalogue, name, document);
    wanted.retain(|need| {
        !had.iter()
            .any(|old| old.of == need.of && old.name == need.name && old.amount >= need.amount)
    });
    if wanted.is_empty() {
        return Ok(());
    }
    for need in wanted.iter().filter(|need| need.of == Scarce::Quota) {
        let used = || tx.total(Tag::Counts(&region(name), &need.name));
        if let Some(limit) =
            quotas::strict_limit(tx, name.region(), &need.name).filter(|limit| used() > *limit)
        {
            return Err(quota_exceeded(
                &need.name,
                name.location(),
                limit,
                need.amount,
            ));
        }
    }
    let bites = |shortage: &Shortage, at_start: &Totals| {
        if !shortage.location.matches(name.location()) && !shortage.location.matches(name.region())
        {
            return None;
        }
        let metric = shortage.name.as_str();
        if shortage.of == Scarce::Quota && !is_counted(metric) && name.collection() == "instances" {
            return Some(quota_exceeded(metric, name.region(), USED_UP_LIMIT, 1));
        }
        wanted
            .iter()
            .filter(|need| need.of == shortage.of && shortage.name.matches(&need.name))
            .find_map(|need| {
                let (scope, counter) = need.counter(name);
                let limit = limit(shortage, at_start, &Tag::Counts(&scope, &counter));
                if limit.is_some_and(|limit| tx.total(Tag::Counts(&scope, &counter)) <= limit) {
                    return None;
                }
                Some(match need.of {
                    Scarce::Capacity => out_of_stock(name.scope()),
                    Scarce::Quota => quota_exceeded(
                        &need.name,
                        name.location(),
                        limit.unwrap_or(USED_UP_LIMIT),
                        need.amount,
                    ),
                    Scarce::Addresses => out_of_addresses(&need.subnetwork),
                    Scarce::Aliases => {
                        out_of_addresses(&format!("{}-{}", need.subnetwork, need.name.leaf()))
                    }
                })
            })
    };
    let Some((cause, error)) = tx.availability.obstacle(tx, name, &bites) else {
        return Ok(());
    };
    if !tx.obstacles.contains(&cause) {
        tx.obstacles.push(cause);
    }
    Err(error)
}

fn out_of_stock(zone: &str) -> ApiError {
    let message = format!(
        "The zone '{zone}' does not have enough resources available to fulfill the request.  Try a different zone, or \
         try again later."
    );
    ApiError::new(503, message)
        .because("zoneResourcePoolExhausted")
        .late()
}

/// Its one detail says how much of what was asked for, which GKE reports in words of its own.
fn quota_exceeded(metric: &str, location: &str, limit: i64, amount: i64) -> ApiError {
    let message = format!(
        "Quota '{metric}' exceeded.  Limit: {limit}.0 in region {}.",
        region_of(location)
    );
    let details = Box::new([json!({"metric": metric, "limit": limit, "amount": amount})]);
    ApiError {
        details,
        ..ApiError::new(403, message).because("quotaExceeded").late()
    }
}

pub(super) fn out_of_addresses(range: &str) -> ApiError {
    ApiError::bad_request(format!("IP space of '{range}' is exhausted."))
        .because("ipSpaceExhausted")
        .late()
}
