//! The network interfaces of instances and templates.

use super::{networks, subnetworks};
use crate::services::compute::{engine, link};
use crate::services::{ApiError, Result};
use crate::world::{Json, Name, Tag, Tx};
use serde_json::{Value, json};

/// Gives an interface its network, from its subnetwork or by default, and returns the subnetwork if it names one.
pub(super) fn complete_network(tx: &Tx, owner: &str, field: &str, nic: &mut Value) -> Result<Option<Value>> {
    let subnetwork = nic.given("subnetwork").and_then(|link| engine::find(tx, link.relative()));
    match &subnetwork {
        Some(subnetwork) if nic.has("network") && nic.at("network") != subnetwork.at("network") => {
            let why = "The subnetwork does not belong to the given network.";
            return Err(ApiError::invalid(&format!("{field}.subnetwork"), nic.text("subnetwork"), why));
        }
        Some(subnetwork) => nic.copy(subnetwork, &["network"]),
        None if nic.has("network") || nic.has("networkAttachment") => {}
        None => nic.put("network", networks::default_link(tx, owner)?),
    }
    Ok(subnetwork)
}

/// Connects an instance's interface: finds its subnetwork, and gives it its addresses.
pub(super) fn connect(tx: &mut Tx, instance: &str, at: usize, nic: &mut Value) -> Result<()> {
    let field = format!("resource.networkInterfaces[{at}]");
    if let Some(attachment) = nic.given("networkAttachment").and_then(|link| engine::find(tx, link.relative())) {
        nic.fill("subnetwork", attachment.list("subnetworks").first().cloned());
    }
    let subnetwork = match complete_network(tx, instance, &field, nic)? {
        Some(subnetwork) => subnetwork,
        None => automatic_subnetwork(tx, instance, &field, nic)?,
    };
    let place = subnetwork.text("selfLink").relative().to_string();
    if place.region() != instance.region() {
        let why = "The subnetwork must be in the same region as the instance.";
        return Err(ApiError::invalid(&format!("{field}.subnetwork"), &place, why));
    }
    nic.put("subnetwork", link(&place));
    nic.fill("stackType", "IPV4_ONLY");
    resolve_reserved(tx, nic, "networkIP");
    match nic.given("networkIP") {
        Some(address) => {
            subnetworks::check_inside(&format!("{field}.networkIP"), address, &subnetwork)?;
            check_free(tx, instance, &place, address)?;
        }
        None if nic.text("stackType") == "IPV6_ONLY" => {}
        None => nic.put("networkIP", subnetworks::allocate(tx, &place, &subnetwork)?),
    }
    for access in nic.items_mut("accessConfigs") {
        match access.given("natIP") {
            Some(address) => check_free(tx, instance, "", address)?,
            None => access.put("natIP", subnetworks::allocate_external(tx)),
        }
    }
    if nic.text("stackType") != "IPV4_ONLY" {
        connect_ipv6(tx, &field, nic, &subnetwork)?;
    }
    Ok(())
}

fn automatic_subnetwork(tx: &Tx, instance: &str, field: &str, nic: &Value) -> Result<Value> {
    let network = nic.text("network").relative();
    let name = format!("projects/{}/regions/{}/subnetworks/{}", network.project(), instance.region(), network.leaf());
    let automatic = engine::find(tx, network).is_some_and(|network| network.flag("autoCreateSubnetworks"));
    let why = "Subnetwork should be specified for custom subnetmode network";
    engine::find(tx, &name).filter(|_| automatic).ok_or_else(|| ApiError::invalid(field, network, why))
}

/// Replaces a link to a reserved address by the address.
fn resolve_reserved(tx: &Tx, holder: &mut Value, field: &str) {
    if let Some(reserved) = holder.given(field).and_then(|link| tx.get(link.relative())) {
        holder.put(field, reserved.at("address").clone());
    }
}

fn check_free(tx: &Tx, instance: &str, subnetwork: &str, address: &str) -> Result<()> {
    let mut holders = tx.tagged(Tag::Address(subnetwork, address));
    match holders.any(|holder| **holder != *instance && holder.collection() != "addresses") {
        true => Err(ApiError::bad_request(format!("IP '{address}' is already being used by another resource."))
            .because("ipInUseByAnotherResource")),
        false => Ok(()),
    }
}

fn connect_ipv6(tx: &mut Tx, field: &str, nic: &mut Value, subnetwork: &Value) -> Result<()> {
    let why = "The subnetwork has no IPv6 range.";
    let range = subnetwork.given("externalIpv6Prefix").or(subnetwork.given("internalIpv6Prefix"));
    let range = range.ok_or_else(|| ApiError::invalid(&format!("{field}.stackType"), nic.text("stackType"), why))?;
    let prefix = range.split(':').take(4).collect::<Vec<_>>().join(":");
    let address = format!("{prefix}:0:{:x}:0:0", u16::from_be_bytes(tx.chance().bytes()));
    nic.copy(subnetwork, &["ipv6AccessType"]);
    if subnetwork.text("ipv6AccessType") == "INTERNAL" {
        resolve_reserved(tx, nic, "ipv6Address");
        nic.fill_defaults(&json!({"ipv6Address": address, "internalIpv6PrefixLength": 96}));
    }
    nic.fill_defaults(&json!({"ipv6AccessConfigs[]": {"externalIpv6": address, "externalIpv6PrefixLength": 96}}));
    Ok(())
}
