//! Network Security: what firewall policies and load balancers name. None of it filters or encrypts anything.

use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard};
use fauxzone_model::world::Json;
use ipnet::IpNet;
use serde_json::{Value, json};
use std::net::IpAddr;

pub static API: Standard = Standard {
    name: "networksecurity",
    package: "google.cloud.networksecurity",
    collections: &[
        ("addressGroups", &ADDRESS_GROUPS),
        ("backendAuthenticationConfigs", &BACKEND_AUTHENTICATION),
        ("clientTlsPolicies", &POLICY),
        (
            "gatewaySecurityPolicies",
            &Kind {
                needs_mask: false,
                ..Kind::USUAL
            },
        ),
        ("mirroringDeploymentGroups", &DEPLOYMENT_GROUPS),
        ("mirroringDeployments", &DEPLOYMENTS),
        ("mirroringEndpointGroupAssociations", &ASSOCIATIONS),
        ("mirroringEndpointGroups", &ENDPOINT_GROUPS),
        ("rules", &GATEWAY_RULES),
        ("securityProfileGroups", &PROFILE_GROUPS),
        (
            "securityProfiles",
            &Kind {
                immutable: &["type"],
                ..Kind::USUAL
            },
        ),
        ("serverTlsPolicies", &SERVER_TLS),
    ],
    ..Standard::USUAL
};

const POLICY: Kind = Kind {
    id: "[a-zA-Z_-][a-zA-Z0-9_-]{0,62}",
    needs_mask: false,
    ..Kind::USUAL
};
const PROFILES: &str = "locations/global/securityProfiles";
const TRUST_CONFIGS: &str = "locations/global/trustConfigs";

const ADDRESS_GROUPS: Kind = Kind {
    required: &["capacity", "type"],
    defaults: || json!({"purpose": ["DEFAULT"]}),
    complete: check_items,
    ..POLICY
};

const BACKEND_AUTHENTICATION: Kind = Kind {
    references: &[
        ("clientCertificate", "locations/global/certificates"),
        ("trustConfig", TRUST_CONFIGS),
    ],
    ..POLICY
};

const GATEWAY_RULES: Kind = Kind {
    required: &["basicProfile", "sessionMatcher"],
    is_nested: true,
    needs_mask: false,
    ..Kind::USUAL
};

const MIRRORING: Kind = Kind {
    defaults: || json!({"state": "ACTIVE"}),
    needs_mask: false,
    ..Kind::USUAL
};
const IN_NETWORK: (&str, &str) = ("network", "global/networks");
const IN_DEPLOYMENT_GROUP: (&str, &str) = (
    "mirroringDeploymentGroup",
    "locations/global/mirroringDeploymentGroups",
);

const DEPLOYMENT_GROUPS: Kind = Kind {
    required: &["network"],
    immutable: &["network"],
    references: &[IN_NETWORK],
    ..MIRRORING
};

const DEPLOYMENTS: Kind = Kind {
    required: &["forwardingRule", "mirroringDeploymentGroup"],
    immutable: &["forwardingRule", "mirroringDeploymentGroup"],
    references: &[("forwardingRule", "forwardingRules"), IN_DEPLOYMENT_GROUP],
    is_zonal: true,
    ..MIRRORING
};

const ENDPOINT_GROUPS: Kind = Kind {
    immutable: &["mirroringDeploymentGroup", "type"],
    references: &[IN_DEPLOYMENT_GROUP],
    ..MIRRORING
};

const ASSOCIATIONS: Kind = Kind {
    immutable: &["mirroringEndpointGroup", "network"],
    references: &[
        (
            "mirroringEndpointGroup",
            "locations/global/mirroringEndpointGroups",
        ),
        IN_NETWORK,
    ],
    ..MIRRORING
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

const SERVER_TLS: Kind = Kind {
    references: &[("mtlsPolicy.clientValidationTrustConfig", TRUST_CONFIGS)],
    ..POLICY
};

fn check_items(_: &mut Tx, name: &str, group: &mut Value) -> Result<()> {
    let (items, capacity) = (
        group.texts("items"),
        group.int("capacity").unwrap_or_default(),
    );
    if items.len() as i64 > capacity {
        return Err(ApiError::bad_request(format!(
            "The group has {} items, and a capacity of {capacity}.",
            items.len()
        )));
    }
    for item in items {
        let address = item
            .parse::<IpAddr>()
            .or(item.parse().map(|range: IpNet| range.addr()))
            .ok();
        if address.is_none_or(|address| address.is_ipv6() != (group.text("type") == "IPV6")) {
            return Err(ApiError::bad_request(format!(
                "'{item}' is not an {} address or range.",
                group.text("type")
            )));
        }
    }
    group.put(
        "selfLink",
        format!("https://networksecurity.googleapis.com/v1/{name}"),
    );
    Ok(())
}
