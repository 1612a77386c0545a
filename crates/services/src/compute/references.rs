//! Links between resources. Any string that is spelt like a Compute name is one, so a new kind
//! needs no list of them.
//!
//! [`references`] lists those of a document. [`resolve`] checks them when it is written, and
//! [`index`] records the ones that keep their targets from being deleted.

use super::{by_id, catalogue, engine, kinds, link, rules};
use crate::core::links::name_in;
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::spec::COMPUTE_LINK;
use fauxzone_model::world::{Json, Mark, Name, Tag};
use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

/// Fields below which nothing is a reference: free text, and the resource's own place.
const OPAQUE: &[&str] = &[
    "description",
    "labels",
    "metadata",
    "commonInstanceMetadata",
    "region",
    "resourceStatus",
    "selfLink",
    "selfLinkWithId",
    "values",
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

/// One step from a JSON value to a value inside it.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Item(usize),
}

/// The keys on a path, without the positions in lists.
fn keys<'a>(path: &[Step<'a>]) -> impl DoubleEndedIterator<Item = &'a str> {
    path.iter().filter_map(|step| match step {
        Step::Key(key) => Some(*key),
        Step::Item(_) => None,
    })
}

/// What a reference names.
pub enum Target {
    /// A global, regional or zonal resource of Compute, by its relative name.
    Compute(String),
    /// Any other resource, by its relative name. Its existence is not checked.
    Other(String),
    /// Nothing: the field should hold a link, and its text is not one.
    Malformed,
}

/// A string in a document that names another resource, or should.
pub struct Reference<'a> {
    path: Vec<Step<'a>>,
    /// The string as the document has it.
    pub text: &'a str,
    pub target: Target,
    /// Whether it keeps its target from being deleted.
    pub holds: bool,
}

impl Reference<'_> {
    /// The field as errors name it, such as `resource.disks[0].source`.
    pub fn field(&self) -> String {
        let mut field = String::from("resource");
        for step in &self.path {
            match step {
                Step::Key(key) => field.extend([".", key]),
                Step::Item(at) => field += &format!("[{at}]"),
            }
        }
        field
    }

    /// The name of the field that holds it, or that holds its list.
    fn key(&self) -> &str {
        keys(&self.path).next_back().unwrap_or_default()
    }

    /// Its place as a JSON pointer, by which it can be rewritten.
    fn pointer(&self) -> String {
        let mut pointer = PointerBuf::new();
        for step in &self.path {
            match *step {
                Step::Key(key) => pointer.push_back(key),
                Step::Item(at) => pointer.push_back(at),
            }
        }
        pointer.to_string()
    }
}

/// Every reference in the document of the resource `name`, in the order of its fields.
pub fn references<'a>(name: &str, document: &'a Value) -> Vec<Reference<'a>> {
    let nics = document.list("networkInterfaces");
    let mut finder = Finder {
        name,
        is_in_subnetwork: document.has("nextHopNetwork")
            || nics.iter().any(|nic| nic.has("subnetwork")),
        foreign_fields: lookup(&FOREIGN, name.collection()).unwrap_or_default(),
        path: Vec::new(),
        found: Vec::new(),
    };
    finder.walk(document);
    finder.found
}

/// The row of [`TYPED`] or [`FOREIGN`] with this key.
fn lookup(table: &[(&str, &'static [&'static str])], key: &str) -> Option<&'static [&'static str]> {
    table
        .iter()
        .find(|(known, _)| *known == key)
        .map(|(_, row)| *row)
}

/// The state of one walk through a document.
struct Finder<'a, 'n> {
    name: &'n str,
    /// A subnetwork holds its network, so its instances and its route need not. That keeps a
    /// network's users few.
    is_in_subnetwork: bool,
    foreign_fields: &'static [&'static str],
    /// From the document to the value that is being looked at.
    path: Vec<Step<'a>>,
    found: Vec<Reference<'a>>,
}

impl<'a> Finder<'a, '_> {
    fn walk(&mut self, value: &'a Value) {
        match value {
            Value::Object(fields) => {
                for (key, field) in fields {
                    if !OPAQUE.contains(&key.as_str()) {
                        self.enter(Step::Key(key), field);
                    }
                }
            }
            Value::Array(items) => {
                for (at, item) in items.iter().enumerate() {
                    self.enter(Step::Item(at), item);
                }
            }
            Value::String(text) => self.found.extend(self.reference(text)),
            _ => {}
        }
    }

    fn enter(&mut self, step: Step<'a>, value: &'a Value) {
        self.path.push(step);
        self.walk(value);
        self.path.pop();
    }

    /// The reference that the string at the current path is, if it is one.
    fn reference(&self, text: &'a str) -> Option<Reference<'a>> {
        let is_full_link = text.starts_with(COMPUTE_LINK);
        let is_foreign = !is_full_link && !text.is_empty() && self.is_at_foreign_field();
        let target = if let Some(name) = parse(self.name, text) {
            Target::Compute(name)
        } else if is_full_link {
            Target::Other(text.relative().into())
        } else if is_foreign {
            Target::Other(name_in(self.name, text))
        } else if lookup(&TYPED, keys(&self.path).next_back()?).is_some() {
            Target::Malformed
        } else {
            return None;
        };
        let holds = is_foreign || (is_full_link && keys(&self.path).all(|key| self.may_hold(key)));
        Some(Reference {
            path: self.path.clone(),
            text,
            target,
            holds,
        })
    }

    fn is_at_foreign_field(&self) -> bool {
        self.foreign_fields
            .iter()
            .any(|field| field.split('.').eq(keys(&self.path)))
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

/// Adds the index entries for what a resource keeps from being deleted.
pub(super) fn index(name: &str, document: &Value, marks: &mut Vec<Mark>) {
    for reference in references(name, document) {
        if reference.holds
            && let Target::Compute(target) | Target::Other(target) = &reference.target
        {
            marks.push(Tag::Uses(target).mark());
        }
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
        check_form(name, &reference)?;
        let Target::Compute(target) = &reference.target else {
            continue;
        };
        let target = by_id(tx, target).unwrap_or_else(|| target.clone());
        let full_link = link(&target);
        if !UNCHECKED.contains(&reference.key()) && !known.contains(&full_link.as_str()) {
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

/// Refuses anything but a link into the right collection, in a field of [`TYPED`].
fn check_form(name: &str, reference: &Reference) -> Result<()> {
    let Some(collections) = lookup(&TYPED, reference.key()) else {
        return Ok(());
    };
    // A reservation describes a machine by its bare type.
    let may_be_bare = reference.key().ends_with("Type") && name.collection() != "instances";
    let why = match &reference.target {
        Target::Compute(target) if collections.contains(&target.collection()) => return Ok(()),
        Target::Compute(target) => {
            format!("Unexpected resource collection '{}'.", target.collection())
        }
        _ if may_be_bare => return Ok(()),
        _ => "The URL is malformed.".into(),
    };
    Err(ApiError::invalid(&reference.field(), reference.text, why))
}

/// Refuses a target that does not exist, or that is being made or deleted.
fn check_usable(tx: &Tx, reference: &Reference, target: &str) -> Result<()> {
    let is_offered =
        catalogue::get(tx, target).is_some() || kinds::images::in_family(tx, target).is_some();
    if is_offered {
        return Ok(());
    }
    if !tx.exists(target) {
        return Err(catalogue::blame(tx, target, missing(reference, target)));
    }
    engine::check_ready(tx, target)
}

/// An instance's parts are refused as bad values; anything else as a missing resource.
fn missing(reference: &Reference, target: &str) -> ApiError {
    let field = reference.field();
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
