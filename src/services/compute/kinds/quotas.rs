//! A project's quotas. They are reported, and not enforced.

use crate::services::core::Tx;
use crate::world::{Catalogue, Mark, Name, Tag};
use serde_json::{Value, json};

/// Each metric, its limit, and the collection whose global and regional resources count against it, if one does.
const QUOTAS: [(&str, u32, &str); 46] = [
    ("BACKEND_BUCKETS", 30, "backendBuckets"),
    ("BACKEND_SERVICES", 150, "backendServices"),
    ("EXTERNAL_VPN_GATEWAYS", 50, "externalVpnGateways"),
    ("FIREWALLS", 500, "firewalls"),
    ("FORWARDING_RULES", 150, "forwardingRules"),
    ("GLOBAL_EXTERNAL_MANAGED_BACKEND_SERVICES", 150, ""),
    ("GLOBAL_EXTERNAL_MANAGED_FORWARDING_RULES", 150, ""),
    ("GLOBAL_EXTERNAL_PROXY_LB_BACKEND_SERVICES", 150, ""),
    ("GLOBAL_INTERNAL_ADDRESSES", 5000, ""),
    ("GLOBAL_INTERNAL_MANAGED_BACKEND_SERVICES", 150, ""),
    ("GLOBAL_INTERNAL_TRAFFIC_DIRECTOR_BACKEND_SERVICES", 750, ""),
    ("HEALTH_CHECKS", 4380, "healthChecks"),
    ("IMAGES", 5000, "images"),
    ("INSTANCE_TEMPLATES", 1000, "instanceTemplates"),
    ("INTERCONNECTS", 6, "interconnects"),
    ("INTERNAL_TRAFFIC_DIRECTOR_FORWARDING_RULES", 150, ""),
    ("IN_USE_ADDRESSES", 575, ""),
    ("MACHINE_IMAGES", 5000, "machineImages"),
    ("NETWORKS", 30, "networks"),
    ("NETWORK_ENDPOINT_GROUPS", 2000, ""),
    ("NETWORK_FIREWALL_POLICIES", 60, "firewallPolicies"),
    ("PACKET_MIRRORINGS", 150, "packetMirrorings"),
    ("PUBLIC_ADVERTISED_PREFIXES", 1, "publicAdvertisedPrefixes"),
    ("PUBLIC_DELEGATED_PREFIXES", 10, "publicDelegatedPrefixes"),
    ("ROUTERS", 20, "routers"),
    ("ROUTES", 300, ""),
    ("SECURITY_POLICIES", 10, "securityPolicies"),
    ("SECURITY_POLICY_CEVAL_RULES", 20, ""),
    ("SECURITY_POLICY_RULES", 200, ""),
    ("SNAPSHOTS", 10000, "snapshots"),
    ("SSL_CERTIFICATES", 100, "sslCertificates"),
    ("SSL_POLICIES", 100, "sslPolicies"),
    ("STATIC_ADDRESSES", 175, "addresses"),
    ("STATIC_BYOIP_ADDRESSES", 1024, ""),
    ("SUBNETWORKS", 275, "subnetworks"),
    ("TARGET_HTTPS_PROXIES", 100, "targetHttpsProxies"),
    ("TARGET_HTTP_PROXIES", 100, "targetHttpProxies"),
    ("TARGET_INSTANCES", 500, ""),
    ("TARGET_POOLS", 500, "targetPools"),
    ("TARGET_SSL_PROXIES", 100, "targetSslProxies"),
    ("TARGET_TCP_PROXIES", 100, "targetTcpProxies"),
    ("TARGET_VPN_GATEWAYS", 50, "targetVpnGateways"),
    ("URL_MAPS", 100, "urlMaps"),
    ("VPN_GATEWAYS", 50, "vpnGateways"),
    ("VPN_TUNNELS", 100, "vpnTunnels"),
    ("XPN_SERVICE_PROJECTS", 1000, ""),
];

pub(crate) fn index(_: &Catalogue, name: &str, _: &Value, marks: &mut Vec<Mark>) {
    if matches!(name.part(2), "global" | "regions") {
        marks.push(Tag::Counts(&format!("projects/{}", name.project()), name.collection()).add(1));
    }
}

pub(super) fn of(tx: &Tx, project: &str) -> Vec<Value> {
    let usage = |collection| tx.total(Tag::Counts(project, collection));
    QUOTAS.map(|(metric, limit, counted)| json!({"metric": metric, "limit": limit, "usage": usage(counted)})).into()
}
