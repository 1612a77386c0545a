//! Kubernetes Engine. Clusters and node pools are stored apart, and a cluster is put together when it is read.

mod certificate;
mod cluster_create;
mod cluster_rules;
mod cluster_update;
mod cluster_verbs;
pub(super) mod clusters;
mod endpoints;
mod nodes;
pub(super) mod operations;
mod pool_rules;
mod pool_update;
mod pools;
pub(super) mod ranges;
pub(super) mod versions;

use super::{ApiError, Call, Reply, Result, resources};
use crate::spec::{CONTAINER_LINK, Method};
use crate::world::{Json, Name, Tx, digest, hex, is_label};
use serde_json::Value;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
enum Verb {
    Read(fn(&mut Tx, &Call) -> Result<Value>),
    /// Does its work and returns an operation of this type.
    Write(&'static str, fn(&mut Tx, &Call) -> Result<()>),
    /// Changes the cluster's document, in an operation of this type.
    Cluster(&'static str, fn(&mut Tx, &Call, &mut Value) -> Result<()>),
    /// Changes the pool's document, given its cluster's.
    Pool(&'static str, fn(&mut Tx, &Call, &Value, &mut Value) -> Result<()>),
    Whole(fn(&mut Tx, &Call) -> Result<Reply>),
}

type Verbs = &'static [(&'static str, Verb)];

fn find(method: &Method) -> Option<Verb> {
    let id = method.id.strip_prefix("container.")?;
    let all = [clusters::VERBS, cluster_verbs::VERBS, pools::VERBS, operations::VERBS, versions::VERBS];
    all.into_iter().flatten().find(|(name, _)| *name == id).map(|(_, verb)| *verb)
}

#[cfg(test)]
pub(super) fn support(method: &Method) -> Option<super::Support> {
    find(method).map(|_| super::Support::Modelled)
}

pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let verb = find(call.method).ok_or_else(|| ApiError::unimplemented(call.method.id))?;
    let location = call.resource.location();
    let any = location.is_empty() || (location == "-" && call.action() == "list");
    if !any && !tx.catalogue.has_zone(location) && !tx.catalogue.regions.contains_key(location) {
        return Err(ApiError::bad_request(format!("Location \"{location}\" does not exist.")));
    }
    let (kind, done) = match verb {
        Verb::Read(read) => return read(tx, call).map(Reply::Json),
        Verb::Whole(serve) => return serve(tx, call),
        Verb::Write(kind, write) => (kind, write(tx, call)),
        Verb::Cluster(kind, change) => (kind, clusters::change(tx, call, change)),
        Verb::Pool(kind, change) => (kind, pools::change(tx, call, change)),
    };
    done.map(|()| Reply::Operation(operations::plan(tx, call, kind)))
}

/// The name of what a call is about, spelt with `locations` whichever route was used.
pub(super) fn subject(call: &Call, path: &str) -> String {
    let segments = match (path.part(4), path.part(6)) {
        ("clusters", "nodePools") => 8,
        ("clusters" | "operations", _) => 6,
        _ => 4,
    };
    let mut parts: Vec<_> = path.split('/').take(segments).collect();
    if let Some(kind) = parts.get_mut(2).filter(|kind| **kind == "zones") {
        *kind = "locations";
    }
    let created = call.body.given("cluster.name").unwrap_or(call.body.text("nodePool.name")).replace('/', "%2F");
    parts.extend((call.action() == "create").then_some(created.as_str()));
    parts.join("/")
}

/// A name as Container's links and messages spell it: zonal things are under `zones`.
fn spelt(name: &str) -> String {
    if name.zone().is_some() { name.replacen("/locations/", "/zones/", 1) } else { name.into() }
}

fn link(name: &str) -> String {
    format!("{CONTAINER_LINK}{}", spelt(name))
}

/// A section of `defaults.json`, in the notation of [`Json::fill_defaults`].
fn defaults(section: &str) -> &'static Value {
    static ALL: LazyLock<Value> =
        LazyLock::new(|| serde_json::from_str(include_str!("defaults.json")).expect("the built-in defaults are valid"));
    ALL.at(section)
}

/// Stores a cluster or pool with a new etag.
pub(super) fn save(tx: &mut Tx, name: &str, document: &mut Value) {
    document.put("etag", tx.chance().uuid());
    if name.collection() == "clusters" {
        let hash = |value: &Value, empty: &str| match value.entries("").next() {
            Some(_) => hex(&digest::<4>(value.to_string().as_bytes())),
            None => empty.into(),
        };
        document.put("labelFingerprint", hash(document.at("resourceLabels"), "a9dc16a7"));
        document.pull("maintenancePolicy.resourceVersion");
        document.put("maintenancePolicy.resourceVersion", hash(document.at("maintenancePolicy"), "e3b0c442"));
    }
    resources::store(tx, name, document);
}

fn check_etag(given: Option<&str>, document: &Value) -> Result<()> {
    match given.filter(|given| *given != document.text("etag")) {
        Some(given) => Err(ApiError::aborted(format!("The etag \"{given}\" does not match the current one."))),
        None => Ok(()),
    }
}

fn check_name(field: &str, name: &str) -> Result<()> {
    if is_label(name, 1..=40) {
        return Ok(());
    }
    Err(ApiError::bad_request(format!(
        "Invalid value for field \"{field}\": \"{name}\". Must be a match of regex \
         '(?:[a-z](?:[-a-z0-9]{{0,38}}[a-z0-9])?)' (only lowercase letters, numbers and '-'; at most 40 characters)."
    )))
}

/// Whether a request's field says anything. In Container's messages, zero and empty mean unset.
fn is_set(value: &Value) -> bool {
    let unspecified =
        value.as_str().is_some_and(|text| text.is_empty() || text == "0" || text.ends_with("_UNSPECIFIED"));
    !(value.is_null() || unspecified || *value == 0 || value.as_array().is_some_and(Vec::is_empty))
}

/// Drops what [`is_set`] takes for unset, so that defaults apply to it.
fn drop_unset(value: &mut Value) {
    /// Maps, and messages whose fields track their own presence, also as the `desired` fields of an update.
    const KEPT_WHOLE: [&str; 6] =
        ["labels", "metadata", "networkPerformanceConfig", "resourceLabels", "standardRolloutPolicy", "sysctls"];
    match value {
        Value::Object(fields) => fields.retain(|key, value| {
            if !KEPT_WHOLE.iter().any(|kept| kept.eq_ignore_ascii_case(key.trim_start_matches("desired"))) {
                drop_unset(value);
            }
            is_set(value)
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_unset),
        _ => {}
    }
}
