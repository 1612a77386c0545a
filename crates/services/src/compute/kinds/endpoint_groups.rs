//! Network endpoint groups.

use super::{Kind, networks};
use crate::compute::lists;
use crate::compute::references;
use crate::compute::verbs::{Verb, Verbs};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct EndpointGroups;

impl Kind for EndpointGroups {
    fn prepare(&self, tx: &mut Tx, name: &str, group: &mut Value, _: Option<&Value>) -> Result<()> {
        if name.zone().is_some() {
            group.fill("networkEndpointType", "GCE_VM_IP_PORT");
            if !group.has("network") {
                group.put("network", networks::default_link(tx, name)?);
            }
        }
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, group: &mut Document) {
        let group = group.edit();
        group.put("size", tx.notes(name).list("endpoints").len());
    }

    fn verbs(&self) -> Verbs {
        &[
            ("attachNetworkEndpoints", Verb::Act(change_endpoints)),
            ("detachNetworkEndpoints", Verb::Act(change_endpoints)),
            ("listNetworkEndpoints", Verb::Read(list_endpoints)),
        ]
    }
}

fn change_endpoints(tx: &mut Tx, call: &Call) -> Result<()> {
    let (name, attaching) = (&call.resource, call.action() == "attachNetworkEndpoints");
    let group = tx.load(name)?;
    let mut endpoints = json!(tx.notes(name).list("endpoints"));
    for given in call.body.list("networkEndpoints") {
        let mut endpoint = given.clone();
        endpoint.fill("port", group.at("defaultPort").clone());
        // A regional group maps ports, and names each instance by its link.
        if let Some(link) = given
            .given("instance")
            .filter(|_| name.zone().is_none() && attaching)
        {
            tx.load(&references::require(
                name,
                "networkEndpoints.instance",
                link,
            )?)?;
        }
        if let Some(instance) = given
            .given("instance")
            .map(Name::leaf)
            .filter(|_| name.zone().is_some())
        {
            endpoint.put("instance", instance);
            let found = tx.load(&format!("{}/instances/{instance}", name.scope()));
            let found = if attaching {
                found?
            } else {
                found.unwrap_or_default()
            };
            endpoint.fill(
                "ipAddress",
                found
                    .list("networkInterfaces")
                    .first()
                    .map(|nic| nic.at("networkIP").clone()),
            );
        }
        let same = |other: &Value| {
            ["fqdn", "ipAddress", "port"]
                .iter()
                .all(|key| other.at(key) == endpoint.at(key))
        };
        match (attaching, endpoints.discard("", same) > 0) {
            (true, false) => endpoints.push("", endpoint),
            (false, true) => {}
            (_, present) => {
                let why = if present {
                    "The group already has this endpoint."
                } else {
                    "The group has no such endpoint."
                };
                return Err(ApiError::invalid("networkEndpoints", given, why));
            }
        }
    }
    tx.set_note(name, "endpoints", endpoints);
    Ok(())
}

fn list_endpoints(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    let endpoints = tx.notes(&call.resource).list("endpoints").iter();
    lists::page_of(
        call,
        "items",
        endpoints
            .map(|endpoint| json!({ "networkEndpoint": endpoint }))
            .collect(),
    )
}
