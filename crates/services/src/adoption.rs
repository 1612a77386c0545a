//! Takes in resources that exist already, somewhere else. No rule can refuse one, and they are live afterwards.

pub use super::core::Existing;
use super::core::links::in_project;
use super::core::{Call, Service, Tx};
use super::dns;
use super::{compute, container, service};
use fauxzone_model::spec::{self, Route};
use fauxzone_model::world::{Name, is_project_id, project_number};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::Ordering;

/// What others are made from comes first. Any other collection stands at the empty name.
const ORDER: [&str; 13] = [
    "projects",
    "networks",
    "subnetworks",
    "images",
    "",
    "disks",
    "instanceTemplates",
    "clusters",
    "nodePools",
    "instanceGroupManagers",
    "instanceGroups",
    "instances",
    "autoscalers",
];

/// What the smaller APIs show without having a document of that name, or what more than one of them has.
const KEPT_ELSEWHERE: [&str; 4] = ["operations", "policies", "projects", "services"];

/// What a secret's version holds, as no reply to a `get` shows that: `REDACTED`, in base64.
const UNKNOWN_PAYLOAD: &str = "UkVEQUNURUQ=";

impl Existing {
    /// Its place in the order in which resources must be taken in.
    pub fn rank(&self) -> Option<usize> {
        [self.name.collection(), ""]
            .iter()
            .find_map(|wanted| ORDER.iter().position(|known| known == wanted))
    }
}

/// Puts a project's id where a name has its number, if another of the names has that id.
pub fn name_by_id<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut names: Vec<_> = names.into_iter().collect();
    let mut ids = HashMap::new();
    for id in names
        .iter()
        .map(|name| name.project())
        .filter(|id| id.parse::<u64>().is_err())
    {
        ids.insert(project_number(id).to_string(), id.to_owned());
    }
    for name in &mut names {
        if let Some(id) = ids.get(name.project()) {
            **name = in_project(name, id);
        }
    }
}

/// The method that gets a resource of this name, if such a resource can be stored.
pub fn getter(name: &str) -> Option<Route<'_>> {
    // Only a DNS record can have a wildcard in its name.
    let punctuation: &[u8] = if name.part(4) == "rrsets" {
        b"-_.:@/*"
    } else {
        b"-_.:@/"
    };
    let is_plain = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte));
    let has_project = name.starts_with("projects/")
        && !matches!(name.project(), "" | "-")
        && is_project_id(name.project());
    let is_bucket = name.parent() == "b";
    if !is_plain || !(has_project || is_bucket) || name.len() > 500 || compute::is_offered(name) {
        return None;
    }
    let routes = spec::apis().iter().filter_map(|api| api.route("GET", name));
    routes
        .filter(|route| route.method.action() == "get" && route.method.path.ends_with('}'))
        .find(|route| {
            let (service, is_main) = (
                service(route.api),
                ["compute", "container"].contains(&route.api.name),
            );
            route.method.is_described
                && service.support(route.method).is_some()
                && (is_main || !KEPT_ELSEWHERE.contains(&name.collection()))
                && Call::new(
                    service,
                    route,
                    std::iter::empty::<(&str, &str)>(),
                    Ok(Value::Null),
                )
                .resource
                    == name
        })
}

/// Stores one resource. Those of a lower rank must have been stored.
pub fn adopt(tx: &mut Tx, resource: &Existing) {
    let (name, Some(route)) = (&resource.name, getter(&resource.name)) else {
        return;
    };
    tx.world.is_tampered.store(true, Ordering::Relaxed);
    let service: &dyn Service = service(route.api);
    match service.name() {
        "compute" => compute::adoption::adopt(tx, resource),
        "container" => container::adoption::adopt(tx, resource),
        _ => {
            let identity = identity(service.name(), name);
            let fields: Vec<_> = identity
                .as_object()
                .into_iter()
                .flatten()
                .map(|(field, _)| &**field)
                .collect();
            service.save(tx, name, resource.over(identity.clone(), &fields));
        }
    }
    if service.name() == "secretmanager" && name.collection() == "versions" {
        tx.set_note(name, "payload.data", UNKNOWN_PAYLOAD);
    }
    let container = Some(name.parent().parent())
        .filter(|container| !container.part(2).is_empty() && tx.exists(container));
    if let Some(owner) = resource
        .owner
        .as_deref()
        .or(container)
        .filter(|_| tx.exists(name))
    {
        tx.set_owner(name, Some(owner));
    }
}

/// The fields that follow from a name, in one of the smaller APIs.
fn identity(api: &str, name: &str) -> Value {
    match api {
        "dns" if name.part(4) == "rrsets" => {
            json!({"name": name.collection(), "type": name.leaf()})
        }
        "dns" if name.collection() == "managedZones" => json!({"name": name.leaf()}),
        "dns" => json!({}),
        "storage" => {
            let link = format!("https://www.googleapis.com/storage/v1/{name}");
            json!({"id": name.leaf(), "kind": "storage#bucket", "name": name.leaf(), "selfLink": link})
        }
        _ => json!({ "name": name }),
    }
}

/// Once all are stored, gives a resource the members that it must have. `owned` are those that name it as their owner.
pub fn populate(tx: &mut Tx, resource: &Existing, owned: &[&Existing]) {
    // Making a network or subnetwork drew names for its routes. Those that are given take their place.
    let is_route = |name: &str| name.collection() == "routes";
    if owned.iter().any(|given| is_route(&given.name)) {
        let made = tx
            .owned(&resource.name)
            .into_iter()
            .filter(|name| is_route(name));
        made.filter(|name| owned.iter().all(|given| given.name != **name))
            .for_each(|name| tx.remove(&name));
    }
    match resource.name.collection() {
        "instanceGroupManagers" => compute::adoption::populate(tx, resource, owned),
        "managedZones" => dns::adoption::populate(tx, &resource.name),
        "subnetworks" if !resource.is_partial => compute::adoption::restore(tx, resource),
        _ => {}
    }
}
