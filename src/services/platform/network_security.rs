//! Network Security: what firewall policies and load balancers name. None of it filters or encrypts anything.

use crate::services::core::{ApiError, Result, Tx};
use crate::services::standard::{Kind, Standard};
use crate::world::Json;
use ipnet::IpNet;
use serde_json::{Value, json};
use std::net::IpAddr;

pub(crate) static API: Standard = Standard {
    name: "networksecurity",
    package: "google.cloud.networksecurity",
    collections: &[
        ("addressGroups", &ADDRESS_GROUPS),
        ("backendAuthenticationConfigs", &BACKEND_AUTHENTICATION),
        ("clientTlsPolicies", &POLICY),
        ("securityProfileGroups", &PROFILE_GROUPS),
        ("securityProfiles", &Kind { immutable: &["type"], ..Kind::USUAL }),
        ("serverTlsPolicies", &SERVER_TLS),
    ],
    ..Standard::USUAL
};

const POLICY: Kind = Kind { id: "[a-zA-Z_-][a-zA-Z0-9_-]{0,62}", needs_mask: false, ..Kind::USUAL };
const PROFILES: &str = "locations/global/securityProfiles";
const TRUST_CONFIGS: &str = "locations/global/trustConfigs";

const ADDRESS_GROUPS: Kind = Kind {
    required: &["capacity", "type"],
    defaults: || json!({"purpose": ["DEFAULT"]}),
    complete: check_items,
    ..POLICY
};

const BACKEND_AUTHENTICATION: Kind = Kind {
    references: &[("clientCertificate", "locations/global/certificates"), ("trustConfig", TRUST_CONFIGS)],
    ..POLICY
};

const PROFILE_GROUPS: Kind = Kind {
    references: &[
        ("customInterceptProfile", PROFILES),
        ("customMirroringProfile", PROFILES),
        ("threatPreventionProfile", PROFILES),
        ("urlFilteringProfile", PROFILES),
    ],
    ..Kind::USUAL
};

const SERVER_TLS: Kind = Kind { references: &[("mtlsPolicy.clientValidationTrustConfig", TRUST_CONFIGS)], ..POLICY };

fn check_items(_: &mut Tx, name: &str, group: &mut Value) -> Result<()> {
    let (items, capacity) = (group.texts("items"), group.int("capacity").unwrap_or_default());
    if items.len() as i64 > capacity {
        return Err(ApiError::bad_request(format!(
            "The group has {} items, and a capacity of {capacity}.",
            items.len()
        )));
    }
    for item in items {
        let address = item.parse::<IpAddr>().or(item.parse().map(|range: IpNet| range.addr())).ok();
        if address.is_none_or(|address| address.is_ipv6() != (group.text("type") == "IPV6")) {
            return Err(ApiError::bad_request(format!("'{item}' is not an {} address or range.", group.text("type"))));
        }
    }
    group.put("selfLink", format!("https://networksecurity.googleapis.com/v1/{name}"));
    Ok(())
}
