//! Links between resources. Any string that is spelt like a Compute name is one, so a new kind needs no list of them.

use super::{by_id, catalogue, engine, kinds, link, rules};
use crate::core::links::{name_in, texts_at};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::spec::COMPUTE_LINK;
use fauxzone_model::world::{Json, Mark, Name, Tag};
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

/// Fields whose target can be deleted while they point at it. Those that start with `source` and go on do so too.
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

/// By collection, the fields that name a resource of another API. It need not exist, and is kept from deletion if it does.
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

/// Spells every reference of a document as a full link, and checks those that `old` did not have.
pub(super) fn resolve(
    tx: &Tx,
    name: &str,
    document: &mut Value,
    old: Option<&Value>,
) -> Result<()> {
    let mut known = Vec::new();
    if let Some(old) = old {
        each_link(old, &|_| true, &mut |link| known.push(link));
    }
    let verbatim = &rules::of(name.collection()).verbatim;
    Resolver {
        tx,
        name,
        known,
        verbatim,
        path: "resource".into(),
    }
    .walk(document, "")
}

struct Resolver<'a> {
    tx: &'a Tx<'a>,
    name: &'a str,
    known: Vec<&'a str>,
    verbatim: &'a [String],
    path: String,
}

impl Resolver<'_> {
    fn walk(&mut self, value: &mut Value, key: &str) -> Result<()> {
        let length = self.path.len();
        match value {
            Value::Object(fields) => {
                // An empty string in place of a link means that there is none.
                fields.retain(|key, value| {
                    *value != "" || TYPED.iter().all(|(field, _)| field != key)
                });
                for (key, value) in fields {
                    if !OPAQUE.contains(&key.as_str()) && !self.verbatim.contains(key) {
                        self.path.extend([".", key]);
                        self.walk(value, key)?;
                        self.path.truncate(length);
                    }
                }
            }
            Value::Array(items) => {
                for (position, item) in items.iter_mut().enumerate() {
                    self.path.push_str(&format!("[{position}]"));
                    self.walk(item, key)?;
                    self.path.truncate(length);
                }
            }
            Value::String(text) if !self.known.contains(&text.as_str()) => {
                self.reference(text, key)?
            }
            _ => {}
        }
        Ok(())
    }

    fn reference(&self, text: &mut String, key: &str) -> Result<()> {
        let wanted = TYPED
            .iter()
            .find(|(field, _)| *field == key)
            .map(|(_, collection)| *collection);
        let target = parse(self.name, text);
        if let Some(other) = target
            .as_deref()
            .map(Name::collection)
            .filter(|found| wanted.is_some_and(|wanted| !wanted.contains(found)))
        {
            return Err(ApiError::invalid(
                &self.path,
                text,
                format!("Unexpected resource collection '{other}'."),
            ));
        }
        let Some(target) = target else {
            // A reservation describes a machine by its bare type.
            let may_be_bare = wanted.is_none()
                || (key.ends_with("Type") && self.name.collection() != "instances");
            return if may_be_bare {
                Ok(())
            } else {
                Err(ApiError::invalid(&self.path, text, "The URL is malformed."))
            };
        };
        let target = by_id(self.tx, &target).unwrap_or(target);
        let spelt = link(&target);
        if !UNCHECKED.contains(&key) && !self.known.contains(&spelt.as_str()) {
            let is_offered = catalogue::get(self.tx, &target).is_some()
                || kinds::images::in_family(self.tx, &target).is_some();
            if !is_offered {
                if !self.tx.exists(&target) {
                    return Err(catalogue::blame(
                        self.tx,
                        &target,
                        self.missing(&target, text),
                    ));
                }
                engine::check_ready(self.tx, &target)?;
            }
        }
        *text = spelt;
        Ok(())
    }

    /// An instance's parts are refused as bad values; anything else as a missing resource.
    fn missing(&self, target: &str, given: &str) -> ApiError {
        let why = match target.collection() {
            "machineTypes" => {
                format!(
                    "Machine type with name '{}' does not exist in zone '{}'.",
                    target.leaf(),
                    target.location()
                )
            }
            "family" => "The referenced image resource cannot be found.".into(),
            plural if self.path.contains("networkInterfaces[") || self.path.contains(".disks[") => {
                format!(
                    "The referenced {} resource cannot be found.",
                    plural.trim_end_matches('s')
                )
            }
            _ => return ApiError::not_found(target),
        };
        ApiError::invalid(&self.path, given, why)
    }
}

fn each_link<'a>(value: &'a Value, enter: &dyn Fn(&str) -> bool, visit: &mut dyn FnMut(&'a str)) {
    match value {
        Value::Object(fields) => {
            fields
                .iter()
                .filter(|(key, _)| enter(key))
                .for_each(|(_, value)| each_link(value, enter, visit));
        }
        Value::Array(items) => items.iter().for_each(|item| each_link(item, enter, visit)),
        Value::String(text) if text.starts_with(COMPUTE_LINK) => visit(text),
        _ => {}
    }
}

/// Adds the index entries for what a resource uses, and for the addresses it holds.
pub(super) fn index(name: &str, document: &Value, marks: &mut Vec<Mark>) {
    // A subnetwork holds its network, so its instances and its route need not: that keeps a network's users few.
    let in_subnetwork = document.has("nextHopNetwork")
        || document
            .list("networkInterfaces")
            .iter()
            .any(|nic| nic.has("subnetwork"));
    let holds = |key: &str| {
        let origin = key
            .strip_prefix("source")
            .is_some_and(|rest| !rest.is_empty() && !rest.starts_with("Nat"));
        let implied = in_subnetwork && matches!(key, "network" | "nextHopNetwork");
        !(origin
            || implied
            || OPAQUE.contains(&key)
            || LOOSE.contains(&key)
            || UNCHECKED.contains(&key))
    };
    each_link(document, &holds, &mut |link| {
        marks.push(Tag::Uses(link.relative()).mark())
    });
    let foreign = FOREIGN
        .iter()
        .filter(|(collection, _)| *collection == name.collection())
        .flat_map(|row| row.1);
    let named = foreign
        .flat_map(|path| texts_at(document, path))
        .filter(|text| !text.starts_with(COMPUTE_LINK));
    marks.extend(named.map(|text| Tag::Uses(&name_in(name, text)).mark()));
    let mut claim = |subnetwork: &str, address: Option<&str>| {
        marks.extend(address.map(|address| Tag::Address(subnetwork.relative(), address).mark()));
    };
    match name.collection() {
        "addresses" => claim(document.text("subnetwork"), document.given("address")),
        "forwardingRules" => claim(document.text("subnetwork"), document.given("IPAddress")),
        _ => {}
    }
    for nic in document.list("networkInterfaces") {
        claim(nic.text("subnetwork"), nic.given("networkIP"));
        claim(nic.text("subnetwork"), nic.given("ipv6Address"));
        nic.list("aliasIpRanges")
            .iter()
            .for_each(|alias| claim(nic.text("subnetwork"), alias.given("ipCidrRange")));
        nic.list("ipv6AccessConfigs")
            .iter()
            .for_each(|access| claim(nic.text("subnetwork"), access.given("externalIpv6")));
        nic.list("accessConfigs")
            .iter()
            .for_each(|access| claim("", access.given("natIP")));
    }
}
