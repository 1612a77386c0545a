//! Reserved addresses.

use super::{Kind, subnetworks};
use crate::compute::{engine, link};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name, Tag};
use serde_json::Value;

pub(super) struct Addresses;

/// What refers to an address, or has it on an interface.
fn users(tx: &Tx, name: &str, address: &Value) -> Vec<String> {
    let holders = tx.tagged(Tag::Address(
        address.text("subnetwork").relative(),
        address.text("address"),
    ));
    holders
        .chain(tx.tagged(Tag::Uses(name)))
        .filter(|user| ***user != *name)
        .map(|user| user.to_string())
        .collect()
}

impl Kind for Addresses {
    /// Labels can only be set afterwards.
    fn receive(&self, _: &mut Tx, _: &Call, address: &mut Value) -> Result<()> {
        address.pull("labels");
        Ok(())
    }

    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        address: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        if old.is_some() {
            return Ok(());
        }
        let is_external = address.text("addressType") == "EXTERNAL";
        let is_ipv6 = address.text("ipVersion") == "IPV6";
        if is_ipv6 && address.has("subnetwork") {
            let subnetwork = engine::require(tx, address.text("subnetwork").relative())?;
            let drawn = subnetworks::allocate_ipv6(tx, &subnetwork);
            address.fill(
                "address",
                drawn.ok_or_else(|| {
                    ApiError::invalid_at(address, "subnetwork", "It has no IPv6 range.")
                })?,
            );
            address.fill("prefixLength", 96);
        } else if is_ipv6 {
            address.fill(
                "address",
                format!("2001:db8:0:{:x}::", u16::from_be_bytes(tx.chance().bytes())),
            );
        } else if is_external {
            address.fill("address", subnetworks::allocate_external(tx)?);
        } else if address.has("network") {
            address.fill("address", format!("10.{}.0.0", tx.chance().below(128)));
        } else {
            address.fill(
                "subnetwork",
                link(&format!("{}/subnetworks/default", name.scope())),
            );
            address.fill("purpose", "GCE_ENDPOINT");
            let place = address.text("subnetwork").relative().to_string();
            let subnetwork = engine::find(tx, &place).ok_or_else(|| ApiError::not_found(&place))?;
            engine::check_ready(tx, &place)?;
            match address.given("address") {
                Some(given) => subnetworks::check_inside("resource.address", given, &subnetwork)?,
                None => address.put("address", subnetworks::allocate(tx, &place, &subnetwork)?),
            }
        }
        if users(tx, name, address)
            .iter()
            .any(|user| user.collection() == "addresses")
        {
            return Err(ApiError::invalid_at(
                address,
                "address",
                "Specified IP address is already reserved.",
            ));
        }
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, address: &mut Document) {
        let address = address.edit();
        let users: Vec<_> = users(tx, name, address)
            .iter()
            .map(|user| link(user))
            .collect();
        if !users.is_empty() {
            address.put("status", "IN_USE");
            address.put("users", users);
        }
    }

    fn check_delete(&self, tx: &Tx, name: &str, address: &Value) -> Result<()> {
        users(tx, name, address)
            .first()
            .map_or(Ok(()), |user| Err(ApiError::in_use(name, user)))
    }
}
