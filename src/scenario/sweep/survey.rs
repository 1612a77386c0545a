//! What a clean run touched, and the experiments that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;
use serde_json::{Map, Value};

use super::experiment::{Experiment, Family};
use super::report::NotTried;
use fauxzone_server::journal::Entry;

/// Fields without which a reply is not recognisably a resource.
const IDENTITY: [&str; 5] = ["id", "kind", "name", "selfLink", "status"];

/// Regions to move resources to: the first that the command does not use.
const OTHER_REGIONS: [&str; 3] = ["europe-west1", "us-east1", "asia-south1"];

/// The collections in which a write can make or start an instance.
const INSTANCE_MAKERS: [&str; 7] = [
    "clusters",
    "instanceGroupManagerResizeRequests",
    "instanceGroupManagers",
    "instances",
    "nodePools",
    "regionInstanceGroupManagers",
    "regionInstances",
];

#[derive(Default)]
pub(super) struct Survey {
    methods: BTreeMap<&'static str, Method>,
    /// By collection.
    kinds: BTreeMap<String, Kind>,
    /// The collection and short name of each resource that existed before the command ran.
    stored: BTreeSet<(String, String)>,
    used_regions: BTreeSet<&'static str>,
}

#[derive(Default)]
struct Method {
    writes: bool,
    starts_operation: bool,
    /// The most items that it listed, if it is a list.
    items: Option<usize>,
}

#[derive(Default)]
struct Kind {
    /// The command fetched, listed or changed one that existed beforehand.
    touched: bool,
    /// A resource of another kind links to one of those.
    linked: bool,
    placed: bool,
    /// Dotted paths, each with its depth, or 0 if it holds no fields of its own.
    fields: BTreeMap<String, usize>,
}

/// The collection and the short name at the end of a link or a relative name.
fn identify(link: &str) -> Option<(String, String)> {
    let mut segments = link.get(link.find("projects/")?..)?.rsplit('/');
    let name = segments.next()?;
    let collection = segments.next()?;
    Some((collection.into(), name.into()))
}

/// The link of an object that is a resource in its own right. A list has a link too, but no name.
fn own_link(object: &Map<String, Value>) -> Option<&str> {
    object.get("name").and(object.get("selfLink"))?.as_str()
}

impl Survey {
    pub(super) fn new<'a>(calls: &[Entry], stored: impl Iterator<Item = &'a str>) -> Survey {
        let mut survey = Survey {
            stored: stored.filter_map(identify).collect(),
            ..Survey::default()
        };
        for call in calls {
            if let Some(id) = call.trace.method
                && !call.trace.secret
            {
                survey.call(id, call);
            }
        }
        survey
    }

    /// Learns from one call of the method `id`.
    fn call(&mut self, id: &'static str, call: &Entry) {
        // Kubernetes' calls can only be made to fail, so what they hold is of no interest.
        let reply = if id.starts_with("kubernetes.") {
            Value::Null
        } else {
            serde_json::from_slice(&call.response).unwrap_or_default()
        };
        let verb = id.rsplit('.').next().unwrap_or(id);
        let reads = ["get", "list", "aggregatedList", "wait", "test"]
            .iter()
            .any(|prefix| verb.starts_with(prefix));
        let method = self.methods.entry(id).or_default();
        method.writes |= call.verb != http::Method::GET && !reads && call.status < 400;
        method.starts_operation |= method.writes && reply["operationType"].is_string();
        if verb.starts_with("list") || verb == "aggregatedList" {
            method.items = method.items.max(Some(count_items(&reply)));
        }
        self.touch(&call.trace.resource);
        match (reply.as_object(), reply["name"].as_str()) {
            // The smaller APIs have no links, and name a resource by its path.
            (Some(resource), Some(name)) if name.starts_with("projects/") => {
                self.resource(name, resource)
            }
            _ => self.walk(&reply, None, "", 0),
        }
    }

    /// Notes that the command used this resource.
    fn touch(&mut self, link: &str) {
        self.used_regions
            .extend(OTHER_REGIONS.iter().filter(|region| link.contains(*region)));
        if let Some(resource) = identify(link).filter(|resource| self.stored.contains(resource)) {
            let kind = self.kinds.entry(resource.0).or_default();
            kind.touched = true;
            kind.placed |= ["/zones/", "/regions/", "/locations/"]
                .iter()
                .any(|scope| link.contains(scope));
        }
    }

    fn resource(&mut self, link: &str, resource: &Map<String, Value>) {
        let Some((collection, _)) = identify(link) else {
            return;
        };
        if collection == "operations" {
            return;
        }
        self.touch(link);
        for (key, value) in resource {
            if !IDENTITY.contains(&key.as_str()) || value.is_object() {
                self.field(&collection, key, value, 1);
            }
        }
    }

    fn field(&mut self, collection: &str, path: &str, value: &Value, depth: usize) {
        let has_fields = value.is_object()
            || value
                .as_array()
                .is_some_and(|items| items.iter().any(Value::is_object));
        let known = self
            .kinds
            .entry(collection.into())
            .or_default()
            .fields
            .entry(path.into())
            .or_default();
        *known = (*known).max(if has_fields { depth } else { 0 });
        self.walk(value, Some(collection), path, depth);
    }

    /// `within` is the collection of the resource that `value` is part of, at `path`.
    fn walk(&mut self, value: &Value, within: Option<&str>, path: &str, depth: usize) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.walk(item, within, path, depth);
                }
            }
            Value::Object(object) => match (own_link(object), within) {
                (Some(link), _) => self.resource(link, object),
                (None, None) => {
                    for value in object.values() {
                        self.walk(value, None, "", 0);
                    }
                }
                (None, Some(collection)) => {
                    for (key, value) in object {
                        self.field(collection, &format!("{path}.{key}"), value, depth + 1);
                    }
                }
            },
            Value::String(text) => {
                if let Some(own) = within
                    && let Some(target) = identify(text)
                    && self.stored.contains(&target)
                    && target.0 != own
                {
                    self.kinds.entry(target.0).or_default().linked = true;
                }
            }
            _ => {}
        }
    }

    /// The experiments of the chosen families, or of all if none is chosen. What is left out goes to `not_tried`.
    pub(super) fn experiments(
        &self,
        families: &[Family],
        not_tried: &mut Vec<NotTried>,
    ) -> Vec<Experiment> {
        let region = OTHER_REGIONS
            .into_iter()
            .find(|region| !self.used_regions.contains(region));
        let mut experiments = Vec::new();
        for &family in Family::value_variants() {
            let mut skip = |what: &str, reason: &str| {
                not_tried.push(NotTried {
                    family,
                    what: what.into(),
                    reason: reason.into(),
                })
            };
            let whole = format!("the {family} family");
            if !families.is_empty() && !families.contains(&family) {
                skip(&whole, "--family leaves it out");
                continue;
            }
            let plans = self.plan(family, &mut skip);
            if plans.is_empty() {
                skip(&whole, "the command touches nothing that it applies to");
            }
            let region = region.unwrap_or(OTHER_REGIONS[0]);
            experiments.extend(plans.into_iter().map(|(subject, fields)| Experiment {
                family,
                subject: subject.into(),
                fields,
                region,
            }));
        }
        experiments
    }

    /// Each experiment's subject and fields.
    fn plan(&self, family: Family, skip: &mut impl FnMut(&str, &str)) -> Vec<(&str, Vec<String>)> {
        let kinds = |wanted: fn(&Kind) -> bool| {
            let kinds = self.kinds.iter().filter(|(collection, kind)| {
                kind.touched
                    && wanted(kind)
                    && !matches!(collection.as_str(), "projects" | "operations")
            });
            kinds
                .map(|(collection, _)| (collection.as_str(), Vec::new()))
                .collect()
        };
        let methods = |wanted: fn(&Method) -> bool| -> Vec<_> {
            self.methods
                .iter()
                .filter(|(_, method)| wanted(method))
                .map(|(id, _)| (*id, Vec::new()))
                .collect()
        };
        match family {
            Family::Dangling => kinds(|kind| kind.linked),
            Family::Delete => kinds(|kind| !kind.linked),
            Family::Region => kinds(|kind| kind.placed),
            Family::Transient => methods(|_| true),
            Family::LostReply => methods(|method| method.writes),
            Family::Operation => methods(|method| method.starts_operation),
            Family::Shortage => {
                let makes_instances = |id: &str| {
                    id.split('.').any(|part| INSTANCE_MAKERS.contains(&part))
                        && !id.ends_with(".delete")
                };
                let is_needed = self
                    .methods
                    .iter()
                    .any(|(id, method)| method.writes && makes_instances(id));
                let scarce: &[&str] = if is_needed {
                    &["capacity", "quota", "addresses"]
                } else {
                    &[]
                };
                scarce.iter().map(|what| (*what, Vec::new())).collect()
            }
            Family::Pages => {
                for (id, _) in methods(|method| matches!(method.items, Some(0 | 1))) {
                    skip(
                        &format!("pages of {id}"),
                        "it never listed more than one item",
                    );
                }
                methods(|method| method.items > Some(1))
            }
            Family::Fields => {
                skip(
                    &format!(
                        "the fields of operations, and each resource's {}",
                        IDENTITY.join(", ")
                    ),
                    "they are never dropped",
                );
                self.kinds
                    .iter()
                    .flat_map(|(collection, kind)| {
                        kind.groups().map(|group| (collection.as_str(), group))
                    })
                    .collect()
            }
        }
    }
}

impl Kind {
    /// Fields that can be dropped together. Dropping an object would hide what a missing field inside it does, so
    /// objects go level by level, and all the plain values form one more group.
    fn groups(&self) -> impl Iterator<Item = Vec<String>> {
        let mut groups = BTreeMap::<usize, Vec<String>>::new();
        for (path, depth) in &self.fields {
            groups.entry(*depth).or_default().push(path.clone());
        }
        groups.into_values()
    }
}

/// The objects in a list reply, which an aggregated list spreads over scopes.
fn count_items(reply: &Value) -> usize {
    match reply {
        Value::Array(items) => items.iter().filter(|item| item.is_object()).count(),
        Value::Object(object) => object
            .iter()
            .filter(|(key, _)| *key != "warning")
            .map(|(_, value)| count_items(value))
            .sum(),
        _ => 0,
    }
}
