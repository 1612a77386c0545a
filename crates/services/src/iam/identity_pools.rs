//! Workload identity pools. No token is exchanged through them. The rules are from IAM's Discovery document.

use super::API;
use crate::core::{ApiError, Call, Reply, Result, Tx};
use crate::standard::{Kind, exactly_one, operation};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) const POOLS: Kind = Kind {
    actions: &["create", "patch", "delete", "undelete"],
    id: "[a-z0-9-]{4,32}",
    immutable: &["mode"],
    defaults: || json!({"state": "ACTIVE"}),
    is_numbered: true,
    deleted_state: Some("DELETED"),
    complete,
    ..Kind::USUAL
};

pub(super) const PROVIDERS: Kind = Kind {
    is_nested: true,
    ..POOLS
};
/// A trust domain's namespaces, and their managed identities.
pub(super) const MEMBERS: Kind = Kind {
    id: Kind::USUAL.id,
    ..PROVIDERS
};

fn complete(tx: &mut Tx, name: &str, document: &mut Value) -> Result<()> {
    let refuse = |why: &str| Err(ApiError::bad_request(why));
    let is_trust_domain = || {
        tx.get(name.parent().parent())
            .is_some_and(|pool| pool.text("mode") == "TRUST_DOMAIN")
    };
    match name.collection() {
        _ if name.leaf().starts_with("gcp-") => {
            refuse("The prefix `gcp-` is reserved for use by Google.")
        }
        "namespaces" if !is_trust_domain() => {
            refuse("Only a pool in TRUST_DOMAIN mode can have namespaces.")
        }
        "providers" if is_trust_domain() => {
            refuse("A pool in TRUST_DOMAIN mode cannot have providers.")
        }
        "providers"
            if document.has("oidc")
                && document
                    .at("attributeMapping")
                    .get("google.subject")
                    .is_none() =>
        {
            refuse("An OIDC provider's attribute mapping must contain google.subject.")
        }
        "providers" => exactly_one(document, &["aws", "oidc", "saml", "x509"]).map(drop),
        _ => Ok(()),
    }
}

pub(super) fn attestation_rules(tx: &mut Tx, call: &Call) -> Result<Reply> {
    API.load(tx, &call.resource)?;
    if call.is_read() {
        return Ok(Reply::json(
            json!({"attestationRules": tx.notes(&call.resource).at("attestationRules")}),
        ));
    }
    tx.set_note(
        &call.resource,
        "attestationRules",
        call.body.at("attestationRules").clone(),
    );
    Ok(operation(tx, call, "google.protobuf.Empty", json!({})))
}
