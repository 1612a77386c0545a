//! Networks, their automatic subnetworks and their peerings.

use super::{Kind, firewalls, ranges, routes, subnetworks};
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, link, lists, references, rules};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use ipnet::Ipv6Net;
use serde_json::{Value, json};
use std::net::Ipv6Addr;

pub(super) struct Networks;

/// Where Google takes a network's internal IPv6 range from.
const ULA_RANGE: Ipv6Net = Ipv6Net::new_assert(Ipv6Addr::new(0xfd20, 0, 0, 0, 0, 0, 0, 0), 20);

/// The link to a project's `default` network.
pub(super) fn default_link(tx: &Tx, from: &str) -> Result<String> {
    let name = format!("projects/{}/global/networks/default", from.project());
    if !tx.exists(&name) {
        return Err(ApiError::not_found(&name));
    }
    engine::check_ready(tx, &name)?;
    Ok(link(&name))
}

impl Kind for Networks {
    fn prepare(&self, tx: &mut Tx, _: &str, network: &mut Value, _: Option<&Value>) -> Result<()> {
        network.fill("autoCreateSubnetworks", true);

        if network.flag("enableUlaInternalIpv6") {
            let start = subnetworks::draw_ipv6(tx, ULA_RANGE, 48);
            network.fill("internalIpv6Range", format!("{start}/48"));
        }

        Ok(())
    }

    fn saved(&self, tx: &mut Tx, name: &str, network: &Value, old: Option<&Value>) -> Result<()> {
        if old.is_some() {
            return Ok(());
        }
        let route = json!({
            "description": "Default route to the Internet.",
            "destRange": "0.0.0.0/0",
            "network": link(name),
            "nextHopGateway": "global/gateways/default-internet-gateway",
        });
        routes::create_system_route(tx, "default-route", route, name)?;
        if network.flag("autoCreateSubnetworks") {
            for (region, entry) in &tx.catalogue.clone().regions {
                let subnetwork = json!({"network": link(name), "ipCidrRange": entry.auto_subnet});
                let place = format!(
                    "projects/{}/regions/{region}/subnetworks/{}",
                    name.project(),
                    name.leaf()
                );
                subnetworks::create_automatic(tx, &place, subnetwork, name)?;
            }
        }
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, network: &mut Document) {
        let network = network.edit();
        network.put("subnetworks", engine::user_links(tx, name, "subnetworks"));
        let mut policies = engine::user_links(tx, name, "firewallPolicies").into_iter();
        network.put(
            "firewallPolicy",
            policies.find(|policy| policy.location().is_empty()),
        );
        for peering in network.items_mut("peerings") {
            if has_peering(tx, peering.text("network").relative(), name) {
                peering.put("state", "ACTIVE");
                peering.put("stateDetails", "Connected.");
            } else {
                peering.put("state", "INACTIVE");
                peering.put("stateDetails", "Waiting for peer network to connect.");
            }
        }
    }

    fn verbs(&self) -> Verbs {
        &[
            ("addPeering", Verb::Edit(add_peering)),
            (
                "getEffectiveFirewalls",
                Verb::Read(|tx, call, _| Ok(firewalls::effective(tx, &call.resource))),
            ),
            ("listPeeringRoutes", Verb::Read(list_peering_routes)),
            ("updatePeering", Verb::Edit(update_peering)),
            ("removePeering", Verb::Edit(remove_peering)),
            ("switchToCustomMode", Verb::Edit(switch_to_custom_mode)),
        ]
    }
}

/// Whether the network `from` exists and has a peering to the network `to`.
fn has_peering(tx: &Tx, from: &str, to: &str) -> bool {
    let network = engine::find(tx, from).unwrap_or_default();
    let mut peerings = network.list("peerings").iter();
    peerings.any(|peering| peering.text("network").relative() == to)
}

/// The automatic subnetworks become ordinary ones, which can be deleted and do not go with the
/// network.
fn switch_to_custom_mode(tx: &mut Tx, call: &Call, network: &mut Value) -> Result<()> {
    if !network.flag("autoCreateSubnetworks") {
        return Err(ApiError::bad_request(format!(
            "The network '{}' is already in custom subnet mode.",
            call.resource
        )));
    }
    network.put("autoCreateSubnetworks", false);
    for subnetwork in engine::users(tx, &call.resource, "subnetworks") {
        tx.set_owner(&subnetwork, None);
    }
    Ok(())
}

fn add_peering(tx: &mut Tx, call: &Call, network: &mut Value) -> Result<()> {
    let mut peering = json!({"name": call.body.at("name"), "network": call.body.at("peerNetwork")});
    let given = call.body.at("networkPeering");
    if given.is_object() {
        json_patch::merge(&mut peering, given);
    }
    rules::check_name("networkPeering.name", peering.text("name"))?;
    let peer = references::require(
        &call.resource,
        "networkPeering.network",
        peering.text("network"),
    )?;
    let clashes = |other: &Value| {
        other.at("name") == peering.at("name") || other.text("network").relative() == peer
    };
    if network.list("peerings").iter().any(clashes) {
        return Err(ApiError::bad_request(
            "There is already a peering with this name or to this network.",
        ));
    }
    if peer == call.resource {
        return Err(ApiError::invalid(
            "networkPeering.network",
            peer,
            "A network cannot be peered with itself.",
        ));
    }
    if has_peering(tx, &peer, &call.resource) {
        check_no_overlap(tx, &call.resource, &peer)?;
    }
    peering.fill_defaults(&json!({
        "autoCreateRoutes": true,
        "exchangeSubnetRoutes": true,
        "exportCustomRoutes": false,
        "exportSubnetRoutesWithPublicIp": true,
        "importCustomRoutes": false,
        "importSubnetRoutesWithPublicIp": false,
        "stackType": "IPV4_ONLY",
        "updateStrategy": "INDEPENDENT",
    }));
    network.push("peerings", peering);
    Ok(())
}

fn check_no_overlap(tx: &Tx, network: &str, peer: &str) -> Result<()> {
    for (own, _) in ranges::all_in(tx, network) {
        if let Some((other, _)) = ranges::conflict(tx, peer, own, "") {
            let message = format!(
                "An IP range in the peer network ({other}) overlaps with an IP range in the \
                 local network ({own})."
            );
            return Err(ApiError::bad_request(message));
        }
    }
    Ok(())
}

/// The subnetwork routes that an active peering exchanges.
fn list_peering_routes(tx: &mut Tx, call: &Call, network: Value) -> Result<Value> {
    let name = call.query.text("peeringName");
    let imported = call.query.text("direction") == "INCOMING";
    let peering = network
        .list("peerings")
        .iter()
        .find(|peering| peering.text("name") == name);
    let peering = peering.ok_or_else(|| no_such_peering(name))?;
    let exporter = if imported {
        peering.text("network").relative()
    } else {
        &call.resource
    };
    let ranges = ranges::all_in(tx, exporter);
    let mut routes = Vec::new();
    if peering.text("state") == "ACTIVE" {
        for (range, subnetwork) in ranges {
            routes.push(json!({
                "destRange": range,
                "imported": imported,
                "nextHopRegion": subnetwork.location(),
                "priority": 0,
                "type": "SUBNET_PEERING_ROUTE",
            }));
        }
    }
    lists::page_of(call, "items", routes)
}

fn no_such_peering(name: &str) -> ApiError {
    ApiError::bad_request(format!(
        "There is no peering with name '{name}' in the network."
    ))
}

fn update_peering(_: &mut Tx, call: &Call, network: &mut Value) -> Result<()> {
    let name = call.body.text("networkPeering.name");
    let peering = network
        .items_mut("peerings")
        .iter_mut()
        .find(|peering| peering.text("name") == name);
    let peering = peering.ok_or_else(|| no_such_peering(name))?;
    json_patch::merge(peering, call.body.at("networkPeering"));
    Ok(())
}

fn remove_peering(_: &mut Tx, call: &Call, network: &mut Value) -> Result<()> {
    let name = call.body.text("name");
    match network.discard("peerings", |peering| peering.text("name") == name) {
        0 => Err(no_such_peering(name)),
        _ => Ok(()),
    }
}
