//! Compute Engine: one engine for the standard verbs, and a small module for each kind with rules of its own.

mod catalogue;
pub(super) mod engine;
mod filter;
pub(super) mod groups;
pub(super) mod kinds;
mod lists;
pub(super) mod operations;
pub(super) mod references;
mod rules;
mod settings;
mod standard;
mod verbs;

pub(super) use filter::Filter;
pub(super) use kinds::projects::seed;
pub(super) use rules::check_labels;

use super::{ApiError, Call, Reply, Result, Support};
use crate::spec::{COMPUTE_LINK, Method};
use crate::world::{Json, Name, Tag, Tx};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::sync::LazyLock;
use verbs::Verb;

pub(super) fn link(name: &str) -> String {
    [COMPUTE_LINK, name].concat()
}

/// Compute reports times in US Pacific time.
fn timestamp(time: Timestamp) -> String {
    static PACIFIC: LazyLock<TimeZone> =
        LazyLock::new(|| TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap_or(TimeZone::UTC));
    format!("{:.3}", time.display_with_offset(PACIFIC.to_offset(time)))
}

/// Whether a method's path ends in the resource or collection it is about, rather than in a verb.
fn ends_in_subject(method: &Method) -> bool {
    let standard = matches!(method.action(), "insert" | "list" | "aggregatedList" | "get" | "patch" | "update");
    standard || method.path.ends_with('}')
}

/// The collection that a method belongs to, as its path spells it. Zonal, regional and global ones share a spelling.
fn collection_of(method: &Method) -> &'static str {
    let path = if ends_in_subject(method) { method.path } else { method.path.parent() };
    let literal = |segment: &&str| !segment.starts_with('{') && !matches!(*segment, "global" | "family" | "aggregated");
    path.rsplit('/').find(literal).unwrap_or_default()
}

/// The name of what a call is about.
pub(super) fn subject(call: &Call, path: &str) -> String {
    let named = |name: &str| format!("{path}/{}", name.replace('/', "%2F"));
    match call.action() {
        "insert" => named(call.body.text("name")),
        "patch" | "update" if call.method.takes("autoscaler") => {
            named(call.query.given("autoscaler").unwrap_or(call.body.text("name")))
        }
        _ if ends_in_subject(call.method) => path.into(),
        // A few old verbs of global resources have no scope in their path.
        _ if path.part(2).ends_with("Proxies") => {
            format!("projects/{}/global/{}/{}", path.project(), path.part(2), path.part(3))
        }
        _ => path.parent().into(),
    }
}

/// The registry: what serves a method, if anything does.
pub(super) fn lookup(method: &Method) -> Option<(Support, Verb)> {
    let (collection, action) = (collection_of(method), method.action());
    let kind = kinds::of(collection);
    if let Some((_, verb)) = kind.verbs().iter().find(|(name, _)| *name == action) {
        return Some((Support::Modelled, *verb));
    }
    let modelled =
        kinds::is_modelled(collection) || rules::exist_for(collection) || catalogue::COLLECTIONS.contains(&collection);
    let verb = standard::lookup(method).or_else(|| verbs::shared(action))?;
    Some((if modelled { Support::Modelled } else { Support::Generic }, verb))
}

pub(super) fn serve(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let (_, verb) = lookup(call.method).ok_or_else(|| ApiError::unimplemented(call.method.id))?;
    check_place(tx, &call.resource)?;
    if let Some(id) = call.query.given("requestId") {
        if uuid::Uuid::try_parse(id).ok().is_none_or(|id| id.is_nil()) {
            return Err(ApiError::invalid("requestId", id, "The request ID must be a valid, non-zero UUID."));
        }
        if let Some(earlier) = tx.tagged(Tag::Request(id)).find_map(|name| tx.get(name)) {
            return Ok(Reply::Json(earlier));
        }
    }
    let reply = verb.run(tx, call)?;
    if call.query.flag("validateOnly") {
        tx.roll_back_resources();
    }
    Ok(reply)
}

fn check_place(tx: &Tx, name: &str) -> Result<()> {
    let (place, known) = match name.part(2) {
        "zones" => ("zone", tx.catalogue.has_zone(name.location())),
        "regions" => ("region", tx.catalogue.regions.contains_key(name.location())),
        _ => return Ok(()),
    };
    match known || name.part(4).is_empty() {
        true => Ok(()),
        false => Err(ApiError::invalid(place, name.location(), format!("Unknown {place}."))),
    }
}

/// The Compute resource that a number stands for, when a name ends in one.
pub(crate) fn by_id(tx: &Tx, name: &str) -> Option<String> {
    let id = Some(name.leaf()).filter(|leaf| leaf.bytes().all(|byte| byte.is_ascii_digit()))?;
    tx.tagged(Tag::Id(id)).find(|found| found.parent() == name.parent()).map(|found| found.to_string())
}
