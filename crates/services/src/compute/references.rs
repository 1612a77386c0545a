//! Links between resources. Any string that is spelt like a Compute name is one, so a new kind
//! needs no list of them.
//!
//! [`references`] lists those of a document, and [`resolve`] checks them when it is written.

use super::{by_id, catalogue, engine, kinds, link, rules};
use crate::core::links::name_in;
use crate::core::references::{Segment, find, is_at, keys};
use crate::core::{ApiError, Reference, Result, Tx};
use fauxzone_model::spec::COMPUTE_LINK;
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

/// Fields below which nothing is a reference.
const OPAQUE: &[&str] = &[
    // Free text.
    "commonInstanceMetadata",
    "description",
    "displayName",
    "expression",
    "labels",
    "metadata",
    "title",
    "value",
    "values",
    // Parts of the user's own traffic, in which `/regions/eu` is only a path.
    "headerAction",
    "matchRules",
    "path",
    "pathPattern",
    "pathRedirect",
    "pathSubstitution",
    "paths",
    "prefixRedirect",
    "request",
    "requestPath",
    "response",
    "urlRewrite",
    // The resource's own place.
    "region",
    "resourceStatus",
    "selfLink",
    "selfLinkWithId",
];

/// Fields whose target need not exist.
const UNCHECKED: &[&str] = &[
    "endpointUrl",
    "instances",
    "licenses",
    "networkProfile",
    "nextHopGateway",
];

/// Fields whose target can be deleted while they point at it. So can that of `sourceImage` and its
/// like.
const LOOSE: &[&str] = &[
    "acceleratorType",
    "asyncPrimaryDisk",
    "asyncSecondaryDisks",
    "deprecated",
    "instance",
    "instanceGroup",
    "instanceProperties",
    "machineType",
    "nextHopInstance",
    "peerings",
    "properties",
    "replicaZones",
    "targetResources",
    "type",
    "zone",
];

/// Fields that must hold a link, and the collections that it may lead into.
const TYPED: [(&str, &[&str]); 8] = [
    ("acceleratorType", &["acceleratorTypes"]),
    (
        "healthCheck",
        &["healthChecks", "httpHealthChecks", "httpsHealthChecks"],
    ),
    ("instanceTemplate", &["instanceTemplates"]),
    ("machineType", &["machineTypes"]),
    ("network", &["networks"]),
    ("subnetwork", &["subnetworks"]),
    ("targetPools", &["targetPools"]),
    ("urlMap", &["urlMaps"]),
];

/// By collection, the fields that name a resource of another API. It need not exist, and is kept
/// from deletion if it does.
const FOREIGN: [(&str, &[&str]); 5] = [
    (
        "backendServices",
        &[
            "securitySettings.clientTlsPolicy",
            "tlsSettings.authenticationConfig",
        ],
    ),
    (
        "firewallPolicies",
        &[
            "rules.match.destAddressGroups",
            "rules.match.srcAddressGroups",
            "rules.securityProfileGroup",
        ],
    ),
    (
        "subnetworks",
        &[
            "reservedInternalRange",
            "secondaryIpRanges.reservedInternalRange",
        ],
    ),
    (
        "targetHttpsProxies",
        &["certificateMap", "serverTlsPolicy", "sslCertificates"],
    ),
    ("targetSslProxies", &["certificateMap"]),
];

/// The name that a full or partial link stands for, seen from the resource `from`.
pub fn parse(from: &str, text: &str) -> Option<String> {
    let text = text.relative().trim_start_matches('/');
    let name = match text.split_once('/')?.0 {
        "projects" => text.into(),
        "global" | "regions" | "zones" => format!("projects/{}/{text}", from.project()),
        _ => return None,
    };
    if matches!(name.part(2), "global" | "regions" | "zones") {
        Some(name)
    } else {
        None
    }
}

/// Like [`parse`], for a field that can hold nothing but a link.
pub fn require(from: &str, field: &str, text: &str) -> Result<String> {
    parse(from, text).ok_or_else(|| ApiError::invalid(field, text, "The URL is malformed."))
}

/// Every reference in the document of the resource `name`, in the order of its fields.
pub fn references<'a>(name: &str, document: &'a Value) -> Vec<Reference<'a>> {
    let nics = document.list("networkInterfaces");
    let holder = Holder {
        name,
        is_in_subnetwork: document.has("nextHopNetwork")
            || nics.iter().any(|nic| nic.has("subnetwork")),
        foreign_fields: lookup(&FOREIGN, name.collection()).unwrap_or_default(),
    };
    find(document, OPAQUE, |path, text| holder.recognize(path, text))
}

/// The row of [`TYPED`] or [`FOREIGN`] with this key.
fn lookup(table: &[(&str, &'static [&'static str])], key: &str) -> Option<&'static [&'static str]> {
    table
        .iter()
        .find(|(known, _)| *known == key)
        .map(|(_, row)| *row)
}

/// What decides which strings of one resource are references, and of what strength.
struct Holder<'n> {
    name: &'n str,
    /// A subnetwork holds its network, so its instances and its route need not. That keeps a
    /// network's users few.
    is_in_subnetwork: bool,
    foreign_fields: &'static [&'static str],
}

impl Holder<'_> {
    /// The reference that the string at a path is, if it is one.
    fn recognize<'a>(&self, path: &[Segment<'a>], text: &'a str) -> Option<Reference<'a>> {
        // People name a version after its template. Elsewhere, as in a NAT's subnetworks, a `name` can be a link.
        if is_at(path, "versions.name") {
            return None;
        }
        let key = keys(path).next_back()?;
        let is_full_link = text.starts_with(COMPUTE_LINK);
        let is_foreign = !is_full_link
            && !text.is_empty()
            && self.foreign_fields.iter().any(|field| is_at(path, field));
        let own = parse(self.name, text);
        let must_exist = own.is_some() && !UNCHECKED.contains(&key);
        let target = match own {
            Some(name) => name,
            None if is_full_link => text.relative().into(),
            None if is_foreign => name_in(self.name, text),
            None if lookup(&TYPED, key).is_some() => String::new(),
            None => return None,
        };
        let holds = is_foreign || (is_full_link && keys(path).all(|key| self.may_hold(key)));
        Some(Reference {
            path: path.into(),
            text,
            target,
            must_exist,
            holds,
        })
    }

    /// Whether a link at or below a field of this name can keep its target from being deleted.
    fn may_hold(&self, key: &str) -> bool {
        let is_origin = key
            .strip_prefix("source")
            .is_some_and(|rest| !rest.is_empty() && !rest.starts_with("Nat"));
        let is_implied = self.is_in_subnetwork && matches!(key, "network" | "nextHopNetwork");
        !(is_origin || is_implied || LOOSE.contains(&key) || UNCHECKED.contains(&key))
    }
}

/// Spells every reference of a document as a full link, and checks those that `old` did not have.
pub(super) fn resolve(
    tx: &Tx,
    name: &str,
    document: &mut Value,
    old: Option<&Value>,
) -> Result<()> {
    let verbatim = &rules::of(name.collection()).verbatim;
    drop_empty_links(document, verbatim);
    let mut known = Vec::new();
    if let Some(old) = old {
        collect_full_links(old, &mut known);
    }

    let mut rewrites = Vec::new();
    for reference in references(name, document) {
        let is_verbatim =
            keys(&reference.path).any(|key| verbatim.iter().any(|field| field == key));
        if is_verbatim || known.contains(&reference.text) {
            continue;
        }
        // What is not Compute's own stays as it was given.
        let own = parse(name, reference.text);
        check_form(name, &reference, own.as_deref())?;
        let Some(target) = own else {
            continue;
        };
        let target = by_id(tx, &target).unwrap_or(target);
        let full_link = link(&target);
        if reference.must_exist && !known.contains(&full_link.as_str()) {
            check_usable(tx, &reference, &target)?;
        }
        if full_link != reference.text {
            rewrites.push((reference.pointer(), full_link));
        }
    }

    for (pointer, full_link) in rewrites {
        if let Some(text) = document.pointer_mut(&pointer) {
            *text = full_link.into();
        }
    }
    Ok(())
}

/// An empty string in place of a link means that there is none.
fn drop_empty_links(value: &mut Value, verbatim: &[String]) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, field| *field != "" || lookup(&TYPED, key).is_none());
            for (key, field) in fields {
                if !OPAQUE.contains(&key.as_str()) && !verbatim.contains(key) {
                    drop_empty_links(field, verbatim);
                }
            }
        }
        Value::Array(items) => {
            for item in items {
                drop_empty_links(item, verbatim);
            }
        }
        _ => {}
    }
}

/// Collects the full links anywhere in a value, such as its own `selfLink`, whether or not they are
/// references.
fn collect_full_links<'a>(value: &'a Value, links: &mut Vec<&'a str>) {
    match value {
        Value::Object(fields) => {
            for field in fields.values() {
                collect_full_links(field, links);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_full_links(item, links);
            }
        }
        Value::String(text) if text.starts_with(COMPUTE_LINK) => links.push(text),
        _ => {}
    }
}

/// Refuses anything but a link into the right collection, in a field of [`TYPED`]. `own` is the
/// target, if that is in Compute.
fn check_form(name: &str, reference: &Reference, own: Option<&str>) -> Result<()> {
    let Some(collections) = lookup(&TYPED, reference.key()) else {
        return Ok(());
    };
    // A reservation describes a machine by its bare type.
    let may_be_bare = reference.key().ends_with("Type") && name.collection() != "instances";
    let why = match own {
        Some(target) if collections.contains(&target.collection()) => return Ok(()),
        Some(target) => {
            format!("Unexpected resource collection '{}'.", target.collection())
        }
        _ if may_be_bare => return Ok(()),
        _ => "The URL is malformed.".into(),
    };
    Err(ApiError::invalid(&field_of(reference), reference.text, why))
}

/// A reference's field, as Compute's errors name it.
fn field_of(reference: &Reference) -> String {
    format!("resource.{}", reference.field())
}

/// Refuses a target that does not exist, or that is being made or deleted.
fn check_usable(tx: &Tx, reference: &Reference, target: &str) -> Result<()> {
    let is_offered =
        catalogue::get(tx, target).is_some() || kinds::images::in_family(tx, target).is_some();
    if is_offered {
        return Ok(());
    }
    // No entry in the catalogue would mend this. The words are from elotl/kip#171.
    if let Some(memory) = custom_memory_mb(target)
        && !memory.is_multiple_of(256)
    {
        let why = format!("Memory should be a multiple of 256MiB, while {memory}MiB is requested");
        return Err(ApiError::invalid(&field_of(reference), reference.text, why));
    }
    if !tx.exists(target) {
        return Err(catalogue::blame(tx, target, missing(reference, target)));
    }
    engine::check_ready(tx, target)
}

/// The 4096 of `machineTypes/n2-custom-2-4096`.
fn custom_memory_mb(target: &str) -> Option<u64> {
    if target.collection() != "machineTypes" {
        return None;
    }
    let (_, size) = target.leaf().split_once("custom-")?;
    size.split('-').nth(1)?.parse().ok()
}

/// An instance's parts are refused as bad values; anything else as a missing resource.
fn missing(reference: &Reference, target: &str) -> ApiError {
    let field = field_of(reference);
    let is_instance_part = field.contains("networkInterfaces[") || field.contains(".disks[");
    let why = match target.collection() {
        "machineTypes" => format!(
            "Machine type with name '{}' does not exist in zone '{}'.",
            target.leaf(),
            target.location()
        ),
        "family" => "The referenced image resource cannot be found.".into(),
        plural if is_instance_part => {
            let singular = plural.trim_end_matches('s');
            format!("The referenced {singular} resource cannot be found.")
        }
        _ => return ApiError::not_found(target),
    };
    ApiError::invalid(&field, reference.text, why)
}
