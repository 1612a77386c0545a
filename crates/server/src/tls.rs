//! The certificate authority behind the HTTPS proxy and TLS on the port. It is made on first use, can vouch only for
//! Google's API hosts, clusters' DNS endpoints and the emulator's own names, and its key never leaves memory.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, OnceLock};

use fauxzone_client::direct::is_within;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, CidrSubnet,
    DistinguishedName, DnType, ExtendedKeyUsagePurpose, GeneralSubtree, IsCa, Issuer, KeyPair,
    KeyUsagePurpose, NameConstraints, SigningKey,
};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;

const DOMAINS: [&str; 2] = ["googleapis.com", "accounts.google.com"];

/// Where clusters' DNS endpoints are.
const CLUSTER_DOMAIN: &str = "gke.goog";

/// The emulator's own names, which share one certificate with the loopback addresses. The second is its usual name in a
/// container network.
pub(super) const LOCAL_HOSTS: [&str; 2] = ["localhost", "fauxzone"];
const LOOPBACK: [IpAddr; 2] = [
    IpAddr::V4(Ipv4Addr::LOCALHOST),
    IpAddr::V6(Ipv6Addr::LOCALHOST),
];

/// Far more hosts than any client calls. It only stops a stream of invented names from filling memory.
const CACHED_HOSTS: usize = 256;

/// Whether the emulator answers for this lower-case host name.
pub fn is_google_host(host: &str) -> bool {
    DOMAINS.iter().any(|domain| is_within(host, domain))
}

pub(super) fn is_cluster_host(host: &str) -> bool {
    host.strip_suffix(CLUSTER_DOMAIN)
        .is_some_and(|rest| rest.ends_with('.'))
}

#[derive(Default)]
pub(super) struct Authority {
    issuer: OnceLock<Result<CertifiedIssuer<'static, KeyPair>, String>>,
    configs: Mutex<HashMap<String, Arc<ServerConfig>>>,
}

impl Authority {
    pub(super) fn pem(&self) -> Result<String, String> {
        Ok(self.issuer()?.pem())
    }

    /// TLS settings with a certificate for `host`.
    pub(super) fn config(&self, host: &str) -> Result<Arc<ServerConfig>, String> {
        let mut configs = self.configs.lock();
        if let Some(config) = configs.get(host) {
            return Ok(config.clone());
        }
        let config = leaf(host, self.issuer()?, None)
            .map_err(|error| format!("cannot certify {host}: {error}"))?;
        if configs.len() >= CACHED_HOSTS {
            configs.clear();
        }
        Ok(configs
            .entry(host.to_owned())
            .or_insert(Arc::new(config))
            .clone())
    }

    /// The same for a cluster's endpoint, under the cluster's own authority. Clients of a DNS endpoint expect a public
    /// one, so there this authority vouches for the cluster's.
    pub(super) fn cluster_config(
        &self,
        host: &str,
        (params, key): (CertificateParams, KeyPair),
    ) -> Result<Arc<ServerConfig>, String> {
        let own = self.issuer()?;
        let certify = || {
            let mut cross_signed = None;
            if is_cluster_host(host) {
                let mut params = params.clone();
                params.use_authority_key_identifier_extension = true;
                cross_signed = Some(params.signed_by(&key, own)?);
            }
            leaf(host, &Issuer::from_params(&params, &key), cross_signed)
        };
        certify()
            .map(Arc::new)
            .map_err(|error| format!("cannot certify {host}: {error}"))
    }

    fn issuer(&self) -> Result<&CertifiedIssuer<'static, KeyPair>, String> {
        let made = self
            .issuer
            .get_or_init(|| root().map_err(|error| format!("cannot make the proxy's CA: {error}")));
        made.as_ref().map_err(String::clone)
    }
}

fn root() -> Result<CertifiedIssuer<'static, KeyPair>, rcgen::Error> {
    let mut params = params("fauxzone CA", Vec::new())?;
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(1));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    let names = DOMAINS
        .into_iter()
        .chain([CLUSTER_DOMAIN])
        .chain(LOCAL_HOSTS)
        .map(|name| GeneralSubtree::DnsName(name.to_owned()));
    let addresses = LOOPBACK
        .map(|address| GeneralSubtree::IpAddress(CidrSubnet::from_addr_prefix(address, u8::MAX)));
    params.name_constraints = Some(NameConstraints {
        permitted_subtrees: names.chain(addresses).collect(),
        excluded_subtrees: Vec::new(),
    });
    CertifiedIssuer::self_signed(params, KeyPair::generate()?)
}

fn leaf(
    host: &str,
    issuer: &Issuer<'_, impl SigningKey>,
    intermediate: Option<Certificate>,
) -> Result<ServerConfig, Box<dyn std::error::Error>> {
    let names = if LOCAL_HOSTS.contains(&host) {
        LOCAL_HOSTS
            .map(String::from)
            .into_iter()
            .chain(LOOPBACK.map(|address| address.to_string()))
            .collect()
    } else {
        vec![host.to_owned()]
    };
    let mut params = params("fauxzone proxy", names)?;
    params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params.use_authority_key_identifier_extension = true;
    let key = KeyPair::generate()?;
    let chain = std::iter::once(params.signed_by(&key, issuer)?)
        .chain(intermediate)
        .map(|it| it.der().clone());
    let mut config = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(
            chain.collect(),
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        )?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(config)
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, which a local emulator can do without"
)]
fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Clients check validity against the real clock, so the emulator's own plays no part here.
fn params(name: &str, hosts: Vec<String>) -> Result<CertificateParams, rcgen::Error> {
    let in_days = |days: i64| {
        let date = jiff::tz::Offset::UTC
            .to_datetime(Timestamp::now() + SignedDuration::from_hours(24 * days));
        rcgen::date_time_ymd(
            date.year().into(),
            date.month().unsigned_abs(),
            date.day().unsigned_abs(),
        )
    };
    let mut params = CertificateParams::new(hosts)?;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = in_days(-2);
    params.not_after = in_days(365);
    Ok(params)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustls::client::WebPkiServerVerifier;
    use rustls::client::danger::ServerCertVerifier;
    use rustls::pki_types::UnixTime;

    #[test]
    fn only_whole_labels_make_a_google_host() {
        assert!(
            [
                "compute.googleapis.com",
                "a.b.rep.googleapis.com",
                "accounts.google.com"
            ]
            .into_iter()
            .all(is_google_host)
        );
        assert!(
            ![
                "notgoogleapis.com",
                "googleapis.com.example",
                "google.com",
                ""
            ]
            .into_iter()
            .any(is_google_host)
        );
    }

    #[test]
    fn the_authority_cannot_vouch_for_other_hosts() {
        let issuer = root().unwrap();
        let mut roots = rustls::RootCertStore::empty();
        roots.add(issuer.der().clone()).unwrap();
        let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider())
            .build()
            .unwrap();
        let trusted = |host: &'static str| {
            let key = KeyPair::generate().unwrap();
            let certificate = params("leaf", vec![host.into()])
                .unwrap()
                .signed_by(&key, &issuer)
                .unwrap();
            verifier
                .verify_server_cert(
                    certificate.der(),
                    &[],
                    &host.try_into().unwrap(),
                    &[],
                    UnixTime::now(),
                )
                .is_ok()
        };
        assert!(
            ["compute.googleapis.com", "localhost", "127.0.0.1", "::1"]
                .into_iter()
                .all(trusted)
        );
        assert!(
            !["example.com", "192.0.2.1", "2001:db8::1"]
                .into_iter()
                .any(trusted)
        );
    }
}
