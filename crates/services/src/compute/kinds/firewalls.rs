//! Firewall rules.

use super::{Kind, networks};
use crate::compute::engine;
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

pub(super) struct Firewalls;

const PROTOCOLS: [&str; 8] = ["ah", "all", "esp", "icmp", "ipip", "sctp", "tcp", "udp"];
const PROTOCOLS_WITH_PORTS: [&str; 6] = ["tcp", "udp", "sctp", "6", "17", "132"];

impl Kind for Firewalls {
    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        firewall: &mut Value,
        _: Option<&Value>,
    ) -> Result<()> {
        if !firewall.has("network") {
            firewall.put("network", networks::default_link(tx, name)?);
        }

        for list in ["allowed", "denied"] {
            for (at, rule) in firewall.items_mut(list).iter_mut().enumerate() {
                rule.put("IPProtocol", rule.text("IPProtocol").to_lowercase());
                check_rule(&format!("resource.{list}[{at}]"), rule)?;
            }
        }

        // A rule that does not say where traffic goes to, or comes from, is about all of it.
        let lacks = |list: &str| firewall.list(list).is_empty();
        if firewall.text("direction") == "EGRESS" {
            if lacks("destinationRanges") {
                firewall.put("destinationRanges", json!(["0.0.0.0/0"]));
            }
        } else if lacks("sourceRanges") && lacks("sourceTags") && lacks("sourceServiceAccounts") {
            firewall.put("sourceRanges", json!(["0.0.0.0/0"]));
        }
        if firewall.flag("logConfig.enable") {
            firewall.fill("logConfig.metadata", "INCLUDE_ALL_METADATA");
        }
        firewall.put("enableLogging", firewall.flag("logConfig.enable"));
        Ok(())
    }
}

/// Checks the protocol and the ports of one entry of `allowed` or `denied`.
fn check_rule(field: &str, rule: &Value) -> Result<()> {
    let protocol = rule.text("IPProtocol");
    if !PROTOCOLS.contains(&protocol) && protocol.parse::<u8>().is_err() {
        return Err(ApiError::invalid(
            &format!("{field}.IPProtocol"),
            protocol,
            "Invalid IP protocol specification.",
        ));
    }
    for (at, ports) in rule.texts("ports").iter().enumerate() {
        let why = if !PROTOCOLS_WITH_PORTS.contains(&protocol) {
            "Ports may only be specified on rules whose protocol is one of [TCP, UDP, SCTP]."
        } else if parse_ports(ports).is_none() {
            "Invalid port specification."
        } else {
            continue;
        };
        return Err(ApiError::invalid(
            &format!("{field}.ports[{at}]"),
            ports,
            why,
        ));
    }
    Ok(())
}

/// Reads a port, such as `80`, or a range of them, such as `80-89`.
pub(super) fn parse_ports(text: &str) -> Option<RangeInclusive<u16>> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let ports = low.parse().ok()?..=high.parse().ok()?;
    if ports.is_empty() { None } else { Some(ports) }
}

/// The rules and the policies that apply to a network.
pub(super) fn effective(tx: &Tx, network: &str) -> Value {
    let users = |collection| {
        engine::users(tx, network, collection)
            .into_iter()
            .filter_map(|name| tx.get(&name))
    };
    let describe = |mut policy: Value| {
        let is_global = policy.text("selfLink").location().is_empty();
        let kind = if is_global {
            "NETWORK"
        } else {
            "NETWORK_REGIONAL"
        };
        policy.put("type", kind);
        policy
    };
    json!({
        "firewalls": users("firewalls").collect::<Vec<_>>(),
        "firewallPolicys": users("firewallPolicies").map(describe).collect::<Vec<_>>(),
    })
}
