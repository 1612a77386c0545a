//! GKE Hub. A feature is recorded, and installs nothing.

use crate::core::links::{name_in, numbered};
use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard};
use fauxzone_model::world::{Json, Name};
use serde_json::{Map, Value, json};

pub static API: Standard = Standard {
    name: "gkehub",
    package: "google.cloud.gkehub",
    collections: &[
        ("features", &FEATURES),
        ("fleets", &READY),
        ("memberships", &MEMBERSHIPS),
        (
            "rbacrolebindings",
            &Kind {
                required: &["role"],
                is_nested: true,
                ..READY
            },
        ),
        ("scopes", &READY),
    ],
    ..Standard::USUAL
};

const READY: Kind = Kind {
    defaults: || json!({"state": {"code": "READY"}}),
    uid: Some("uid"),
    ..Kind::USUAL
};
const MEMBERSHIPS: Kind = Kind {
    uid: Some("uniqueId"),
    complete: check_cluster,
    ..READY
};

const FEATURES: Kind = Kind {
    defaults: || json!({"resourceState": {"state": "ACTIVE"}}),
    needs_mask: false,
    complete: merge_memberships,
    ..Kind::USUAL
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
