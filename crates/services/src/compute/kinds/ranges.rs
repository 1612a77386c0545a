//! Ranges of addresses, and the index that finds an overlap in a network without looking at every
//! subnetwork.

use crate::compute::engine;
use crate::core::Tx;
use fauxzone_model::world::{Json, Mark, Name, Tag};
use ipnet::Ipv4Net;
use serde_json::Value;

/// A range is indexed under the ranges around it whose lengths are multiples of this.
const STRIDE: u8 = 4;

pub fn overlap(a: &Ipv4Net, b: &Ipv4Net) -> bool {
    a.contains(b) || b.contains(a)
}

/// A range whose address is its first.
pub fn parse_range(text: &str) -> Option<Ipv4Net> {
    text.parse()
        .ok()
        .filter(|range: &Ipv4Net| range.trunc() == *range)
}

/// The primary range and then the secondary ones, each with the path of its field.
pub(super) fn ranges(subnetwork: &Value) -> impl Iterator<Item = (String, &str)> {
    let secondary = subnetwork.list("secondaryIpRanges").iter().enumerate();
    let secondary = secondary.filter(|(_, range)| range.text("ipVersion") != "IPV6");
    let secondary = secondary.map(|(at, range)| {
        (
            format!("resource.secondaryIpRanges[{at}].ipCidrRange"),
            range,
        )
    });
    [("resource.ipCidrRange".into(), subnetwork)]
        .into_iter()
        .chain(secondary)
        .filter_map(|(field, holder)| Some((field, holder.given("ipCidrRange")?)))
}

fn parsed(subnetwork: &Value) -> impl Iterator<Item = Ipv4Net> {
    ranges(subnetwork).filter_map(|(_, range)| parse_range(range))
}

/// The range of this prefix length that another is in.
fn around(range: Ipv4Net, length: u8) -> Ipv4Net {
    Ipv4Net::new(range.addr(), length).map_or(range, |wider| wider.trunc())
}

/// Adds the index entries that [`conflict`] reads.
pub fn index(subnetwork: &Value, marks: &mut Vec<Mark>) {
    let network = subnetwork.text("network").relative();
    for range in parsed(subnetwork) {
        marks.push(Tag::Range(network, range).mark());
        let lengths = (STRIDE..=range.prefix_len()).step_by(STRIDE.into());
        marks.extend(lengths.map(|length| Tag::RangeWithin(network, around(range, length)).mark()));
    }
}

/// A range of a network that overlaps `range`, with the subnetwork that has it, which is not
/// `except`.
pub fn conflict(tx: &Tx, network: &str, range: Ipv4Net, except: &str) -> Option<(Ipv4Net, String)> {
    let length = range.prefix_len();
    let indexed = length.max(1).next_multiple_of(STRIDE);
    let parts = |length: u8| range.subnets(length).into_iter().flatten();
    // An overlapping range either contains this one or lies within it. The wider ones, and the
    // narrower ones down to the next indexed length, are few enough to look up one by one. Any
    // narrower still is found under the part of that length which it is in.
    let outer = (0..length).map(|length| around(range, length));
    let near = outer
        .chain((length..indexed).flat_map(parts))
        .map(|other| Tag::Range(network, other));
    let tags = near.chain(parts(indexed).map(|part| Tag::RangeWithin(network, part)));
    let holder = tags
        .flat_map(|tag| tx.tagged(tag))
        .find(|holder| ***holder != *except)?;
    let other = parsed(&tx.get(holder)?).find(|other| overlap(other, &range))?;
    Some((other, holder.to_string()))
}

/// Like [`conflict`], in the network or in any that it has an active peering with.
pub fn conflict_with_peers(
    tx: &Tx,
    network: &str,
    range: Ipv4Net,
    except: &str,
) -> Option<(Ipv4Net, String)> {
    let peers = |network: &str| -> Vec<String> {
        let peerings = tx
            .text_of(network)
            .map(|text| text.at("peerings"))
            .unwrap_or_default();
        peerings
            .list("")
            .iter()
            .map(|peering| peering.text("network").relative().into())
            .collect()
    };
    let mut active = peers(network)
        .into_iter()
        .filter(|peer| peers(peer).iter().any(|back| back == network));
    conflict(tx, network, range, except)
        .or_else(|| active.find_map(|peer| conflict(tx, &peer, range, except)))
}

/// Every range in a network, with the name of the subnetwork that has it.
pub(super) fn all_in(tx: &Tx, network: &str) -> Vec<(Ipv4Net, String)> {
    let mut all = Vec::new();
    for name in engine::users(tx, network, "subnetworks") {
        let subnetwork = tx.get(&name).unwrap_or_default();
        for range in parsed(&subnetwork) {
            all.push((range, name.clone()));
        }
    }
    all
}
