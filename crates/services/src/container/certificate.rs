//! The certificate authority that a cluster reports in `masterAuth`.

use crate::core::{ApiError, Result, Tx};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fauxzone_model::world::Json;
use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, KeyUsagePurpose};
use serde_json::{Value, json};

/// The note on a cluster that has the name and key of its authority.
const NOTE: &str = "authority";

/// An Ed25519 key from the seeded generator: with that algorithm, the same seed gives the same certificate.
fn key(tx: &mut Tx) -> Result<KeyPair, rcgen::Error> {
    const PKCS8_HEADER: [u8; 16] = [
        0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20,
    ];
    KeyPair::try_from([&PKCS8_HEADER[..], &tx.chance().bytes::<32>()].concat())
}

fn named(name: String) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params
}

fn authority_named(name: String) -> CertificateParams {
    let mut authority = named(name);
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    authority
}

/// What a cluster's certificate was made from, if it was made here.
pub fn authority(tx: &Tx, cluster: &str) -> Option<(CertificateParams, KeyPair)> {
    let note = tx.notes(cluster).at(NOTE);
    let key = KeyPair::try_from(BASE64_STANDARD.decode(note.given("key")?).ok()?).ok()?;
    Some((authority_named(note.text("name").into()), key))
}

/// The certificate fields of `masterAuth`.
pub(super) fn issue(tx: &mut Tx, cluster: &str, with_client: bool) -> Result<Value> {
    let mut issue = || {
        let (name, authority_key) = (tx.chance().uuid(), key(tx)?);
        tx.set_note(
            cluster,
            NOTE,
            json!({"name": name, "key": BASE64_STANDARD.encode(authority_key.serialize_der())}),
        );
        let authority = authority_named(name);
        let mut fields = json!({"clusterCaCertificate": BASE64_STANDARD.encode(authority.self_signed(&authority_key)?.pem())});
        if with_client {
            let client_key = key(tx)?;
            let client = named("client".into())
                .signed_by(&client_key, &Issuer::new(authority, authority_key))?;
            fields["clientCertificate"] = BASE64_STANDARD.encode(client.pem()).into();
            fields["clientKey"] = BASE64_STANDARD.encode(client_key.serialize_pem()).into();
        }
        Ok(fields)
    };
    issue().map_err(|cause: rcgen::Error| {
        ApiError::new(
            500,
            format!("Could not issue the cluster's certificate: {cause}"),
        )
    })
}
