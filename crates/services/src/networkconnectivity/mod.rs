//! Network Connectivity: hubs and spokes, which exchange no routes, and internal ranges.

use crate::compute::kinds::ranges::{conflict_with_peers, overlap, parse_range};
use crate::core::links::name_in;
use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard, exactly_one};
use fauxzone_model::world::{Json, Name};
use ipnet::Ipv4Net;
use serde_json::{Value, json};
use std::net::Ipv4Addr;

pub static API: Standard = Standard {
    name: "networkconnectivity",
    package: "google.cloud.networkconnectivity",
    collections: &[
        ("groups", &GROUPS),
        ("hubs", &HUBS),
        ("internalRanges", &RANGES),
        ("spokes", &SPOKES),
    ],
    ..Standard::USUAL
};

const ACTIVE: Kind = Kind {
    defaults: || json!({"state": "ACTIVE"}),
    needs_mask: false,
    ..Kind::USUAL
};
const GROUPS: Kind = Kind {
    actions: &["patch"],
    is_nested: true,
    uid: Some("uid"),
    ..ACTIVE
};

const HUBS: Kind = Kind {
    immutable: &["policyMode", "presetTopology"],
    defaults: || json!({"exportPsc": false, "policyMode": "PRESET", "presetTopology": "MESH", "state": "ACTIVE"}),
    uid: Some("uniqueId"),
    created: make_groups,
    ..ACTIVE
};

const SPOKES: Kind = Kind {
    required: &["hub"],
    immutable: &["group", "hub"],
    references: &[
        ("hub", "locations/global/hubs"),
        (
            "linkedInterconnectAttachments.uris",
            "interconnectAttachments",
        ),
        ("linkedProducerVpcNetwork.network", "global/networks"),
        (
            "linkedRouterApplianceInstances.instances.virtualMachine",
            "instances",
        ),
        ("linkedVpcNetwork.uri", "global/networks"),
        ("linkedVpnTunnels.uris", "vpnTunnels"),
    ],
    also_uses: |name, spoke| spoke.given("group").map(|group| name_in(name, group)),
    uid: Some("uniqueId"),
    complete: complete_spoke,
    ..ACTIVE
};

const RANGES: Kind = Kind {
    required: &["network"],
    immutable: &["immutable", "network"],
    references: &[("network", "global/networks")],
    needs_mask: false,
    complete: allocate,
    ..Kind::USUAL
};

const SPOKE_TYPES: [(&str, &str); 6] = [
    ("gateway", "GATEWAY"),
    ("linkedInterconnectAttachments", "INTERCONNECT_ATTACHMENT"),
    ("linkedProducerVpcNetwork", "PRODUCER_VPC_NETWORK"),
    ("linkedRouterApplianceInstances", "ROUTER_APPLIANCE"),
    ("linkedVpcNetwork", "VPC_NETWORK"),
    ("linkedVpnTunnels", "VPN_TUNNEL"),
];

/// The groups' names are from the Terraform provider's `google_network_connectivity_group`.
fn make_groups(tx: &mut Tx, hub: &str) -> Result<()> {
    let groups: &[&str] = match tx.load(hub)?.text("presetTopology") {
        "STAR" => &["center", "edge"],
        "HYBRID_INSPECTION" => &["gateways", "non-prod", "prod", "services"],
        _ => &["default"],
    };
    groups.iter().try_for_each(|group| {
        API.add(tx, &format!("{hub}/groups"), Some(group), json!({}))
            .map(drop)
    })
}

fn complete_spoke(tx: &mut Tx, name: &str, spoke: &mut Value) -> Result<()> {
    let (_, kind) = SPOKE_TYPES[exactly_one(spoke, &SPOKE_TYPES.map(|(field, _)| field))?];
    spoke.put("spokeType", kind);
    if !spoke.text("hub").contains('/') {
        spoke.put(
            "hub",
            format!(
                "projects/{}/locations/global/hubs/{}",
                name.project(),
                spoke.text("hub")
            ),
        );
    }
    let groups = format!("{}/groups", name_in(name, spoke.text("hub")));
    let default = Some("default").filter(|group| tx.exists(&format!("{groups}/{group}")));
    let group = spoke
        .given("group")
        .or(default)
        .map(|group| format!("{groups}/{}", group.leaf()));
    spoke.put("group", group);
    Ok(())
}

/// Checks a range that is given, or finds a free one of the length that is asked for.
fn allocate(tx: &mut Tx, name: &str, range: &mut Value) -> Result<()> {
    if !range.text("network").contains('/') {
        range.put(
            "network",
            format!(
                "projects/{}/global/networks/{}",
                name.project(),
                range.text("network")
            ),
        );
    }
    let network = name_in(name, range.text("network"));
    let others = tx
        .members(name.parent())
        .into_iter()
        .filter(|other| **other != *name)
        .filter_map(|it| tx.get(&it));
    let others = others.filter(|other| name_in(name, other.text("network")) == network);
    let mut taken: Vec<_> = others
        .filter_map(|other| parse_range(other.text("ipCidrRange")))
        .collect();
    taken.extend(
        range
            .texts("excludeCidrRanges")
            .iter()
            .filter_map(|text| parse_range(text)),
    );
    let is_first_wanted = range
        .text("allocationOptions.allocationStrategy")
        .starts_with("FIRST");
    let offset = if is_first_wanted {
        0
    } else {
        u32::from_be_bytes(tx.chance().bytes())
    };
    let may_overlap = range
        .texts("overlaps")
        .iter()
        .any(|kind| kind == "OVERLAP_EXISTING_SUBNET_RANGE");
    let obstacle = |wanted: Ipv4Net| {
        let subnetwork = || {
            conflict_with_peers(tx, &network, wanted, "")
                .filter(|_| !may_overlap)
                .map(|found| found.0)
        };
        taken
            .iter()
            .copied()
            .find(|other| overlap(other, &wanted))
            .or_else(subnetwork)
    };
    let chosen = match (range.given("ipCidrRange"), range.int("prefixLength")) {
        (Some(text), _) if tx.exists(name) || text.contains(':') => return Ok(()),
        (Some(text), _) => {
            let wanted = parse_range(text)
                .ok_or_else(|| ApiError::bad_request(format!("'{text}' is not a range.")))?;
            match obstacle(wanted) {
                Some(other) => {
                    return Err(ApiError::bad_request(format!(
                        "The range {wanted} overlaps {other}."
                    )));
                }
                None => wanted,
            }
        }
        (None, Some(length @ 1..=32)) => {
            let mut targets: Vec<_> = range
                .texts("targetCidrRange")
                .iter()
                .filter_map(|it| parse_range(it))
                .collect();
            if targets.is_empty() {
                targets.extend(parse_range("10.0.0.0/8"));
            }
            let search = |target, offset| next_free(target, offset, length as u8, obstacle);
            let found = targets
                .into_iter()
                .find_map(|target| search(target, offset).or_else(|| search(target, 0)));
            found.ok_or_else(|| {
                ApiError::precondition(format!("No range of length {length} is free."))
            })?
        }
        _ => {
            return Err(ApiError::bad_request(
                "Either ip_cidr_range or a prefix_length of 1 to 32 is required.",
            ));
        }
    };
    range.put("ipCidrRange", chosen.to_string());
    Ok(())
}

/// Each step passes a whole obstacle, so the search takes no more steps than there are ranges.
fn next_free(
    target: Ipv4Net,
    offset: u32,
    length: u8,
    obstacle: impl Fn(Ipv4Net) -> Option<Ipv4Net>,
) -> Option<Ipv4Net> {
    let start = target.network() | (Ipv4Addr::from(offset) & target.hostmask());
    let mut wanted =
        Some(Ipv4Net::new(start, length).ok()?.trunc()).filter(|first| target.contains(first))?;
    while let Some(other) = obstacle(wanted) {
        let next = u32::from(other.broadcast().max(wanted.broadcast())).checked_add(1)?;
        wanted = Ipv4Net::new(next.into(), length)
            .ok()
            .filter(|next| target.contains(next))?;
    }
    Some(wanted)
}
