//! Certificate Manager. A certificate is not parsed, and a managed one is never issued.

use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard, exactly_one};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub static API: Standard = Standard {
    name: "certificatemanager",
    package: "google.cloud.certificatemanager",
    collections: &[
        ("certificateMapEntries", &ENTRIES),
        ("certificateMaps", &Kind::USUAL),
        ("certificates", &CERTIFICATES),
        ("dnsAuthorizations", &AUTHORIZATIONS),
        (
            "trustConfigs",
            &Kind {
                id: "[a-z0-9-]{1,63}",
                ..Kind::USUAL
            },
        ),
    ],
    ..Standard::USUAL
};

const CERTIFICATES: Kind = Kind {
    immutable: &["managed", "scope"],
    references: &[(
        "managed.dnsAuthorizations",
        "locations/global/dnsAuthorizations",
    )],
    complete: complete_certificate,
    ..Kind::USUAL
};

const ENTRIES: Kind = Kind {
    is_nested: true,
    defaults: || json!({"state": "ACTIVE"}),
    references: &[("certificates", "locations/global/certificates")],
    // From memory: a map that has entries cannot be deleted.
    also_uses: |name, _| Some(name.parent().parent().into()),
    complete: |_, _, entry| exactly_one(entry, &["hostname", "matcher"]).map(drop),
    ..Kind::USUAL
};

const AUTHORIZATIONS: Kind = Kind {
    required: &["domain"],
    immutable: &["domain", "type"],
    complete: complete_authorization,
    ..Kind::USUAL
};

fn complete_certificate(_: &mut Tx, _: &str, certificate: &mut Value) -> Result<()> {
    exactly_one(certificate, &["managed", "managedIdentity", "selfManaged"])?;
    if certificate.has("managed") {
        certificate.put("managed.state", "PROVISIONING");
        certificate.put("sanDnsnames", certificate.at("managed.domains").clone());
    }
    // Both parts are input only, so a certificate that is being changed may have neither.
    let (chain, key) = (
        certificate.pull("selfManaged.pemCertificate"),
        certificate.pull("selfManaged.pemPrivateKey"),
    );
    if certificate.has("selfManaged") && (!chain.is_null() || !certificate.has("pemCertificate")) {
        if !chain.text("").contains("-----BEGIN CERTIFICATE-----")
            || !key.text("").contains("PRIVATE KEY-----")
        {
            return Err(ApiError::bad_request(
                "A self-managed certificate needs a certificate and a key in PEM.",
            ));
        }
        certificate.put("pemCertificate", chain);
    }
    Ok(())
}

fn complete_authorization(tx: &mut Tx, name: &str, authorization: &mut Value) -> Result<()> {
    authorization.fill(
        "type",
        if name.location() == "global" {
            "FIXED_RECORD"
        } else {
            "PER_PROJECT_RECORD"
        },
    );
    let is_fixed = authorization.text("type") == "FIXED_RECORD";
    let suffix = if is_fixed {
        String::new()
    } else {
        format!("_{}", tx.chance().hex::<8>())
    };
    let record = json!({
        "data": format!("{}.1.authorize.certificatemanager.goog.", tx.chance().uuid()),
        "name": format!("_acme-challenge{suffix}.{}.", authorization.text("domain")),
        "type": "CNAME",
    });
    authorization.fill("dnsResourceRecord", record);
    Ok(())
}
