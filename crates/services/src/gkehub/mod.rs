//! GKE Hub. A feature is recorded, and installs nothing.

use crate::core::links::{name_in, numbered};
use crate::core::{ApiError, Result, Tx};
use crate::standard::{Hooks, Standard};
use fauxzone_model::world::{Json, Name};
use serde_json::{Map, Value};

pub static API: Standard = Standard {
    hooks: &[
        ("features", Hooks::complete(merge_memberships)),
        ("memberships", Hooks::complete(check_cluster)),
    ],
    ..Standard::new("gkehub")
};

/// The cluster must exist at first. It can be deleted before its membership.
fn check_cluster(tx: &mut Tx, name: &str, membership: &mut Value) -> Result<()> {
    let Some(link) = membership.given("endpoint.gkeCluster.resourceLink") else {
        return Ok(());
    };
    let cluster = name_in(name, link).replacen("/zones/", "/locations/", 1);
    if !tx.exists(name) && !tx.exists(&cluster) {
        return Err(ApiError::bad_request(format!(
            "The cluster '{link}' was not found."
        )));
    }
    Ok(())
}

/// A patch replaces only the entries that it names, and an empty one is removed. The Terraform provider's
/// `google_gke_hub_feature_membership` counts on both.
fn merge_memberships(tx: &mut Tx, name: &str, feature: &mut Value) -> Result<()> {
    let old = tx.get(name).unwrap_or_default();
    let entries = old
        .entries("membershipSpecs")
        .chain(feature.entries("membershipSpecs"));
    let mut specs = Map::new();
    for (membership, spec) in entries {
        if membership.collection() != "memberships" {
            return Err(ApiError::bad_request(format!(
                "'{membership}' is not the name of a membership."
            )));
        }
        specs.insert(numbered(membership), spec.clone());
    }
    specs.retain(|_, spec| spec.entries("").next().is_some());
    feature.put("membershipSpecs", specs);
    Ok(())
}
