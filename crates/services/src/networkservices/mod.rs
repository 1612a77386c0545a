//! Network Services: the gateways and routes that stand beside load balancers. Nothing is proxied.

use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard};
use fauxzone_model::world::Json;
use serde_json::Value;

pub static API: Standard = Standard {
    name: "networkservices",
    package: "google.cloud.networkservices",
    collections: &[("gateways", &GATEWAYS), ("tlsRoutes", &TLS_ROUTES)],
    ..Standard::USUAL
};

const USUAL: Kind = Kind {
    id: "[a-zA-Z_-][a-zA-Z0-9_-]{0,62}",
    needs_mask: false,
    ..Kind::USUAL
};

const GATEWAYS: Kind = Kind {
    required: &["type"],
    immutable: &["type"],
    references: &[
        ("certificateUrls", "locations/global/certificates"),
        (
            "gatewaySecurityPolicy",
            "locations/global/gatewaySecurityPolicies",
        ),
        ("network", "global/networks"),
        ("serverTlsPolicy", "locations/global/serverTlsPolicies"),
        ("subnetwork", "subnetworks"),
    ],
    complete: complete_gateway,
    ..USUAL
};

const TLS_ROUTES: Kind = Kind {
    required: &["rules"],
    references: &[
        ("gateways", "locations/global/gateways"),
        (
            "rules.action.destinations.serviceName",
            "global/backendServices",
        ),
        ("targetProxies", "global/targetTcpProxies"),
    ],
    complete: set_link,
    ..USUAL
};

fn complete_gateway(tx: &mut Tx, name: &str, gateway: &mut Value) -> Result<()> {
    let ports = gateway.list("ports");
    if ports.is_empty() != gateway.flag("allPorts") {
        return Err(ApiError::bad_request(
            "A gateway must have either ports or all_ports.",
        ));
    }
    if let Some(port) = ports.iter().find(|port| {
        port.as_i64()
            .is_none_or(|port| !(1..=65535).contains(&port))
    }) {
        return Err(ApiError::bad_request(format!(
            "The port {port} is not from 1 to 65535."
        )));
    }
    set_link(tx, name, gateway)
}

fn set_link(_: &mut Tx, name: &str, document: &mut Value) -> Result<()> {
    document.put(
        "selfLink",
        format!("https://networkservices.googleapis.com/v1/{name}"),
    );
    Ok(())
}
