//! Takes in resources that exist already, somewhere else. No rule can refuse one, and they are live afterwards.

pub(crate) use super::core::Existing;
use super::core::{Call, Service, Tx};
use super::{compute, container, service};
use crate::spec::{self, Route};
use crate::world::{Name, is_project_id};
use serde_json::Value;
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

impl Existing {
    /// Its place in the order in which resources must be taken in.
    pub fn rank(&self) -> Option<usize> {
        [self.name.collection(), ""].iter().find_map(|wanted| ORDER.iter().position(|known| known == wanted))
    }
}

/// The method that gets a resource of this name, if such a resource can be stored.
pub(crate) fn getter(name: &str) -> Option<Route<'_>> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:@/".contains(&byte));
    let has_project = !matches!(name.project(), "" | "-") && is_project_id(name.project());
    if !is_plain || !has_project || !name.starts_with("projects/") || name.len() > 500 || compute::is_offered(name) {
        return None;
    }
    let routes = spec::apis().iter().filter_map(|api| api.route("GET", name));
    routes.filter(|route| route.method.action() == "get" && route.method.path.ends_with('}')).find(|route| {
        let (service, is_main) = (service(route.api), ["compute", "container"].contains(&route.api.name));
        route.method.is_described
            && service.support(route.method).is_some()
            && (is_main || !KEPT_ELSEWHERE.contains(&name.collection()))
            && Call::new(service, route, std::iter::empty::<(&str, &str)>(), Ok(Value::Null)).resource == name
    })
}

/// Stores one resource. Those of a lower rank must have been stored.
pub(crate) fn adopt(tx: &mut Tx, resource: &Existing) {
    let (name, Some(route)) = (&resource.name, getter(&resource.name)) else { return };
    tx.world.is_tampered.store(true, Ordering::Relaxed);
    let service: &dyn Service = service(route.api);
    match service.name() {
        "compute" => compute::adoption::adopt(tx, resource),
        "container" => container::adoption::adopt(tx, resource),
        _ => service.save(tx, name, resource.over(serde_json::json!({ "name": name }), &["name"])),
    }
    let container =
        Some(name.parent().parent()).filter(|container| !container.part(2).is_empty() && tx.exists(container));
    if let Some(owner) = resource.owner.as_deref().or(container).filter(|_| tx.exists(name)) {
        tx.set_owner(name, Some(owner));
    }
}

/// Once all are stored, gives a resource the members that it must have. `owned` are those that name it as their owner.
pub(crate) fn populate(tx: &mut Tx, resource: &Existing, owned: &[&Existing]) {
    // Making a network or subnetwork drew names for its routes. Those that are given take their place.
    let is_route = |name: &str| name.collection() == "routes";
    if owned.iter().any(|given| is_route(&given.name)) {
        let made = tx.owned(&resource.name).into_iter().filter(|name| is_route(name));
        made.filter(|name| owned.iter().all(|given| given.name != **name)).for_each(|name| tx.remove(&name));
    }
    match resource.name.collection() {
        "instanceGroupManagers" => compute::adoption::populate(tx, resource, owned),
        "subnetworks" if !resource.is_partial => compute::adoption::restore(tx, resource),
        _ => {}
    }
}
