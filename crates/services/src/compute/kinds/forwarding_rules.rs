//! Forwarding rules.

use super::{Kind, backends, interfaces, service_attachments, subnetworks};
use crate::compute::{engine, link, rules};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

pub(super) struct ForwardingRules;

impl Kind for ForwardingRules {
    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        rule: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        if let Some(given) = rule.given("portRange") {
            let (low, high) = given.split_once('-').unwrap_or((given, given));
            let range = low
                .parse::<u16>()
                .ok()
                .zip(high.parse::<u16>().ok())
                .filter(|(low, high)| low <= high);
            let (low, high) = range
                .ok_or_else(|| ApiError::invalid_at(rule, "portRange", "Invalid port range."))?;
            rule.put("portRange", format!("{low}-{high}"));
        }
        let aimless = rule.given("target").is_none() && rule.given("backendService").is_none();
        rules::first_problem(
            "resource",
            rule,
            &[(
                aimless,
                "target",
                "A target or a backend service is required.",
            )],
        )?;
        // Private Service Connect rules have no scheme, and say so with an empty one.
        if !rule.has("loadBalancingScheme")
            && rule.text("target").collection().starts_with("target")
        {
            rule.put("loadBalancingScheme", "EXTERNAL");
        }
        backends::settle_migration(rule, old, "externalManagedBackendBucketMigration")?;
        service_attachments::connect(tx, name, rule);
        if old.is_some_and(|old| old.at("IPAddress") == rule.at("IPAddress")) {
            Ok(())
        } else {
            assign_address(tx, name, rule)
        }
    }
}

fn assign_address(tx: &mut Tx, name: &str, rule: &mut Value) -> Result<()> {
    if let Some(given) = rule
        .given("IPAddress")
        .filter(|given| given.parse::<std::net::IpAddr>().is_err() && !given.contains("::"))
    {
        let place = if given.contains('/') {
            given.relative().into()
        } else {
            format!("{}/addresses/{given}", name.scope())
        };
        let reserved = engine::require(tx, &place)?;
        rule.put("IPAddress", reserved.at("address").clone());
        rule.fill("subnetwork", reserved.at("subnetwork").clone());
    }
    if !matches!(
        rule.text("loadBalancingScheme"),
        "INTERNAL" | "INTERNAL_MANAGED"
    ) {
        rule.fill("IPAddress", subnetworks::allocate_external(tx)?);
        return Ok(());
    }
    let subnetwork = interfaces::find_subnetwork(tx, name, "resource", rule)?;
    let place = subnetwork.text("selfLink").relative();
    rule.put("subnetwork", link(place));
    match rule.given("IPAddress") {
        Some(address) if address.contains(':') => {}
        Some(address) => subnetworks::check_inside("resource.IPAddress", address, &subnetwork)?,
        None => rule.put("IPAddress", subnetworks::allocate(tx, place, &subnetwork)?),
    }
    if let Some(label) = rule.given("serviceLabel") {
        let host = format!(
            "{label}.{}.il4.{}.lb.{}.internal",
            name.leaf(),
            name.region(),
            name.project()
        );
        rule.put("serviceName", host);
    }
    Ok(())
}
