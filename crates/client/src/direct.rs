//! The hosts that clients may reach for real: public registries, and those that `--direct` names.

use std::net::IpAddr;

use ipnet::IpNet;

/// The bucket in which Go's module registry keeps large modules.
pub const GO_MODULES_HOST: &str = "proxy-golang-org-prod.storage.googleapis.com";

pub(super) const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// Where clients fetch providers, modules and packages from. Each name covers its subdomains.
const REGISTRIES: [&str; 15] = [
    "registry.terraform.io",
    "releases.hashicorp.com",
    "registry.opentofu.org",
    "codeload.github.com",
    "githubusercontent.com",
    "proxy.golang.org",
    "sum.golang.org",
    GO_MODULES_HOST,
    "pypi.org",
    "files.pythonhosted.org",
    "registry.npmjs.org",
    "index.crates.io",
    "static.crates.io",
    "repo.maven.apache.org",
    "repo1.maven.org",
];

/// This one does not cover its subdomains: a provider would write to GitHub's API.
const GITHUB: &str = "github.com";

/// The domains of Google's APIs, its sign-in, clusters' DNS endpoints and the metadata server.
const GOOGLE_DOMAINS: [&str; 7] = [
    "googleapis.com",
    "googleapis.cn",
    "clients6.google.com",
    "accounts.google.com",
    "gke.goog",
    "metadata.google.internal",
    "metadata.goog",
];

/// The metadata server, and the ranges of Private Google Access, from memory of Google's documentation.
const GOOGLE_NETWORKS: [&str; 5] = [
    "169.254.169.254/32",
    "fd20:ce::254/128",
    "199.36.153.4/30",
    "199.36.153.8/30",
    "2600:2d00:2::/48",
];

/// What one value of `--direct` covers.
enum Pattern {
    Domain { name: String, port: Option<u16> },
    Network { range: IpNet, port: Option<u16> },
}

impl Pattern {
    fn parse(text: &str) -> Option<Pattern> {
        if let Ok(range) = text
            .parse::<IpNet>()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        {
            return Some(Pattern::Network { range, port: None });
        }
        let (host, port) = match text.split_once(':') {
            Some((host, port)) if !host.is_empty() => (host, Some(port.parse().ok()?)),
            Some(_) => return None,
            None => (text, None),
        };
        if let Ok(address) = host.parse::<IpAddr>() {
            return Some(Pattern::Network {
                range: address.into(),
                port,
            });
        }
        let name = host
            .trim_start_matches(['*', '.'])
            .trim_end_matches('.')
            .to_ascii_lowercase();
        let is_name = name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter));
        if !is_name || text.is_empty() {
            return None;
        }
        Some(Pattern::Domain { name, port })
    }

    fn covers(&self, host: &str, asked_port: u16) -> bool {
        let covers_port = |port: &Option<u16>| port.is_none_or(|port| port == asked_port);
        match self {
            Pattern::Domain { name, port } => is_within(host, name) && covers_port(port),
            Pattern::Network { range, port } => {
                address(host).is_some_and(|address| range.contains(&address)) && covers_port(port)
            }
        }
    }

    /// One of Google's domains or networks that this overlaps.
    fn google_overlap(&self) -> Option<&'static str> {
        match self {
            // Some clients match any suffix, even one that starts in the middle of a label.
            Pattern::Domain { name, .. } => GOOGLE_DOMAINS
                .into_iter()
                .find(|domain| domain.ends_with(name) || name.ends_with(domain)),
            Pattern::Network { range, .. } => GOOGLE_NETWORKS.into_iter().find(|google| {
                google
                    .parse::<IpNet>()
                    .is_ok_and(|google| range.contains(&google) || google.contains(range))
            }),
        }
    }
}

/// Whether `host` is `domain` or one of its subdomains.
pub fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

pub fn is_loopback(host: &str) -> bool {
    is_within(host, "localhost") || address(host).is_some_and(|address| address.is_loopback())
}

/// Refuses a value of `--direct` that is no host, or that would lead to Google.
pub fn check(host: &str) -> Result<(), String> {
    let pattern = Pattern::parse(host).ok_or(format!(
        "--direct takes a host name such as example.com, not `{host}`"
    ))?;
    match pattern.google_overlap() {
        Some(covered) => Err(format!(
            "--direct {host} would send calls for {covered} to Google"
        )),
        None => Ok(()),
    }
}

/// The entries of `NO_PROXY` for clients that reach these hosts by themselves.
pub(super) fn entries(chosen: &[String]) -> Vec<String> {
    REGISTRIES
        .into_iter()
        .map(String::from)
        .chain(chosen.iter().cloned())
        .collect()
}

/// Whether a lower-case `host` is a registry's, or one of those `chosen`.
pub fn allows(chosen: &[String], host: &str, port: u16) -> bool {
    let mut patterns = chosen.iter().filter_map(|text| Pattern::parse(text));
    host == GITHUB
        || REGISTRIES.iter().any(|registry| is_within(host, registry))
        || patterns.any(|pattern| pattern.covers(host, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn direct_hosts_cannot_lead_to_google() {
        for host in [
            "*",
            "com",
            ".googleapis.com",
            "*.GoogleAPIs.com",
            "compute.googleapis.com:443",
            "compute.googleapis.com.",
            "google.com",
            "compute.mtls.googleapis.com",
            "storage.mtls.googleapis.com",
            "us-central1-run.googleapis.com",
            "rep.googleapis.com",
            "sts.googleapis.com",
            "sqladmin.googleapis.com",
            "gke.goog",
            "gke-1.us-central1.gke.goog",
            "internal",
            "169.254.169.254",
            "0.0.0.0/0",
            "199.36.153.9:443",
        ] {
            assert!(check(host).unwrap_err().contains("to Google"), "{host}");
        }
        for host in [
            "a.example,googleapis.com",
            "",
            ":443",
            "https://example.com",
            "example.com:x",
        ] {
            assert!(
                check(host).unwrap_err().contains("takes a host name"),
                "{host}"
            );
        }
        for host in [
            "example.com",
            "*.example.com",
            "example.com:8443",
            "10.0.0.0/8",
            "::2",
            "dl.google.com",
        ] {
            assert_eq!(check(host), Ok(()));
        }
    }

    #[test]
    fn a_host_covers_its_subdomains_but_github_does_not_cover_its_api() {
        let chosen = ["example.com", "ports.example:8443", "192.0.2.0/24"].map(String::from);
        let allowed = |host| allows(&chosen, host, 443);
        assert!(
            [
                "github.com",
                "objects.githubusercontent.com",
                "a.example.com",
                "192.0.2.7"
            ]
            .into_iter()
            .all(allowed)
        );
        assert!(
            ![
                "api.github.com",
                "notexample.com",
                "ports.example",
                "192.0.3.1"
            ]
            .into_iter()
            .any(allowed)
        );
        assert!(allows(&chosen, "ports.example", 8443));
    }
}
