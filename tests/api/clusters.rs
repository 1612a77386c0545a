//! GKE clusters: their defaults and updates.

use base64::Engine;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use crate::support::resources::{CLUSTER, CLUSTERS, path_of, with};
use crate::support::{Api, ok, refused};

/// Sends a `ClusterUpdate`, and gives the cluster as it is afterwards.
pub fn update(api: &Api, change: Value) -> Value {
    api.write("PUT", CLUSTER, json!({ "update": change }));
    ok(api.get(CLUSTER))
}

#[test]
fn a_bare_request_gets_googles_defaults_and_a_default_pool() {
    let api = Api::start();
    let cluster = api.cluster(
        json!({"nodePools": null, "initialNodeCount": 1, "legacyAbac": {"enabled": false}}),
    );
    for (path, value) in [
        ("/status", json!("RUNNING")),
        ("/legacyAbac", json!({})),
        ("/releaseChannel/channel", json!("REGULAR")),
        ("/currentNodeCount", json!(3)),
        ("/labelFingerprint", json!("a9dc16a7")),
        (
            "/networkConfig/subnetwork",
            json!("projects/demo/regions/us-central1/subnetworks/default"),
        ),
        ("/defaultMaxPodsConstraint/maxPodsPerNode", json!("110")),
        ("/nodePools/0/name", json!("default-pool")),
        ("/nodePools/0/podIpv4CidrSize", json!(24)),
        (
            "/nodeConfig/metadata/disable-legacy-endpoints",
            json!("true"),
        ),
    ] {
        assert_eq!(cluster.pointer(path), Some(&value), "{path}");
    }
    let encoded = cluster["masterAuth"]["clusterCaCertificate"]
        .as_str()
        .unwrap();
    let pem = base64::prelude::BASE64_STANDARD.decode(encoded).unwrap();
    let certificate = CertificateDer::from_pem_slice(&pem).unwrap();
    rustls::RootCertStore::empty().add(certificate).unwrap();
}

#[test]
fn both_route_families_reach_one_zonal_cluster_and_links_say_zones() {
    let api = Api::start();
    let operation = api.write(
        "POST",
        "/v1/projects/demo/locations/us-east1-b/clusters",
        json!({"cluster": {"name": "z", "initialNodeCount": 1}}),
    );
    let target_link = operation["targetLink"].as_str().unwrap();
    assert!(
        target_link.ends_with("/496268734596/zones/us-east1-b/clusters/z"),
        "{target_link}"
    );

    api.write(
        "POST",
        "/v1/projects/demo/zones/us-east1-b/clusters/z/legacyAbac",
        json!({"enabled": true}),
    );
    let listed = ok(api.get("/v1beta1/projects/demo/locations/-/clusters"))["clusters"][0].clone();
    assert_eq!(
        listed["selfLink"],
        "https://container.googleapis.com/v1beta1/projects/demo/zones/us-east1-b/clusters/z"
    );
    assert_eq!(listed["legacyAbac"]["enabled"], true);
    let list = ok(api.get("/v1/projects/demo/zones/us-east1-b/operations"));
    assert_eq!(list["operations"].as_array().unwrap().len(), 2);
    assert_eq!(ok(api.get(CLUSTERS)), json!({}));
}

#[test]
fn bad_requests_are_refused_in_containers_words_and_leave_nothing() {
    let api = Api::start();
    let error = api.get(CLUSTER).1["error"].clone();
    assert_eq!(error["status"], "NOT_FOUND");
    assert_eq!(
        error["message"],
        "Not found: projects/demo/locations/us-central1/clusters/prod."
    );

    let before = api.stored("**");
    for (settings, text) in [
        (
            json!({"name": "Prod"}),
            "Invalid value for field \"cluster.name\"",
        ),
        (json!({"colour": 1}), "Unknown name \"colour\" at 'cluster'"),
        (json!({"location": ["a"]}), "Proto field is not repeating"),
        (
            json!({"releaseChannel": {"channel": "FAST"}}),
            "Invalid value at 'cluster.release_channel.channel'",
        ),
        (
            json!({"network": "none"}),
            "Network \"none\" does not exist",
        ),
        (
            json!({"locations": ["us-east1-b"]}),
            "not in the cluster's region",
        ),
        (json!({"initialNodeCount": 0}), "must be greater than zero"),
        (
            json!({"initialClusterVersion": "1.20"}),
            "No valid versions with the prefix \"1.20\" found.",
        ),
        (
            json!({"initialClusterVersion": "1.36", "releaseChannel": {"channel": "STABLE"}}),
            "must be one of \"STABLE\" channel",
        ),
        (
            json!({"nodeConfig": {"machineType": "z9"}}),
            "Invalid machine type",
        ),
    ] {
        let cluster = with(json!({"name": "prod", "initialNodeCount": 1}), settings);
        refused(api.post(CLUSTERS, json!({"cluster": cluster})), 400, text);
    }
    let reply = api.get("/v1/projects/demo/locations/wonderland/clusters");
    refused(reply, 400, "Location \"wonderland\" does not exist");
    assert_eq!(api.stored("**"), before);
}

#[test]
fn updates_land_where_google_puts_them() {
    let api = Api::start();
    api.cluster(json!({}));
    let reply = api.put(CLUSTER, json!({"update": {}}));
    refused(reply, 400, "Must specify a field to update");
    let reply = api.put(
        CLUSTER,
        json!({"update": {"etag": "old", "desiredShieldedNodes": {}}}),
    );
    refused(reply, 409, "etag");

    let addon = json!({"desiredAddonsConfig": {"httpLoadBalancing": {"disabled": true}}});
    for (change, path, value) in [
        (
            addon.clone(),
            "/addonsConfig/httpLoadBalancing/disabled",
            json!(true),
        ),
        (addon, "/addonsConfig/dnsCacheConfig/enabled", json!(true)),
        (
            json!({"desiredIntraNodeVisibilityConfig": {"enabled": true}}),
            "/networkConfig/enableIntraNodeVisibility",
            json!(true),
        ),
        (
            json!({"desiredLoggingService": "none"}),
            "/loggingConfig/componentConfig",
            json!({}),
        ),
        (
            json!({
                "desiredLoggingConfig": {
                    "componentConfig": {"enableComponents": ["SYSTEM_COMPONENTS", "WORKLOADS"]},
                },
            }),
            "/loggingService",
            json!("logging.googleapis.com/kubernetes"),
        ),
        (
            json!({"desiredNodePoolAutoscaling": {"enabled": true, "maxNodeCount": 3}}),
            "/nodePools/0/autoscaling/locationPolicy",
            json!("BALANCED"),
        ),
        (
            json!({"desiredLocations": ["us-central1-a"]}),
            "/nodePools/0/locations",
            json!(["us-central1-a"]),
        ),
    ] {
        assert_eq!(update(&api, change).pointer(path), Some(&value), "{path}");
    }
}

#[test]
fn labels_need_the_current_fingerprint() {
    let api = Api::start();
    api.cluster(json!({}));
    let path = format!("{CLUSTER}:setResourceLabels");
    let reply = api.post(&path, json!({"resourceLabels": {"a": "b"}}));
    refused(
        reply,
        400,
        "supplied was \"\", the expected one is \"a9dc16a7\"",
    );

    api.write(
        "POST",
        &path,
        json!({"resourceLabels": {"a": "b"}, "labelFingerprint": "a9dc16a7"}),
    );
    assert_ne!(ok(api.get(CLUSTER))["labelFingerprint"], "a9dc16a7");
}

#[test]
fn autopilot_is_regional_and_keeps_its_pools_to_itself() {
    let api = Api::start();
    let settings = json!({"name": "prod", "nodePools": null, "autopilot": {"enabled": true}});
    let reply = api.post(
        "/v1/projects/demo/locations/us-east1-b/clusters",
        json!({ "cluster": settings }),
    );
    refused(reply, 400, "must be regional");

    let cluster = api.cluster(settings);
    assert_eq!(
        cluster["networkConfig"]["dnsConfig"]["clusterDns"],
        "CLOUD_DNS"
    );
    assert_eq!(
        cluster["workloadIdentityConfig"]["workloadPool"],
        "demo.svc.id.goog"
    );

    let reply = api.post(
        &format!("{CLUSTER}/nodePools"),
        json!({"nodePool": {"name": "mine"}}),
    );
    refused(reply, 400, "Autopilot node pools cannot");
}

#[test]
fn encryption_reads_back_under_its_newer_name() {
    let key = "projects/demo/locations/us-central1/keyRings/r/cryptoKeys/k";
    let encryption = json!({"state": "ENCRYPTED", "keyName": key});
    let cluster = Api::start().cluster(json!({ "databaseEncryption": encryption }));
    assert_eq!(
        cluster["databaseEncryption"]["state"],
        "ALL_OBJECTS_ENCRYPTION_ENABLED"
    );
}

#[test]
fn auto_provisioned_nodes_get_the_scopes_that_logs_and_metrics_need() {
    let api = Api::start();
    api.cluster(json!({"loggingService": "none"}));
    let scopes = |given: Value| {
        let limits = json!([
            {"resourceType": "cpu", "maximum": 8},
            {"resourceType": "memory", "maximum": 32},
        ]);
        let wanted = json!({
            "enableNodeAutoprovisioning": true,
            "resourceLimits": limits,
            "autoprovisioningNodePoolDefaults": {"oauthScopes": given},
        });
        let cluster = update(&api, json!({ "desiredClusterAutoscaling": wanted }));
        let scopes = &cluster["autoscaling"]["autoprovisioningNodePoolDefaults"]["oauthScopes"];
        scopes
            .to_string()
            .replace("https://www.googleapis.com/auth/", "")
    };
    assert_eq!(scopes(json!([])), r#"["userinfo.email","cloud-platform"]"#);
    assert_eq!(
        scopes(json!(["https://www.googleapis.com/auth/pubsub"])),
        r#"["pubsub","monitoring"]"#
    );

    update(&api, json!({"desiredMonitoringService": "none"}));
    assert_eq!(
        scopes(json!(["https://www.googleapis.com/auth/pubsub"])),
        r#"["pubsub","monitoring.write"]"#
    );
}

#[test]
fn turning_monitoring_off_and_on_changes_only_the_system_components() {
    let api = Api::start();
    api.cluster(json!({
        "monitoringConfig": {"componentConfig": {"enableComponents": ["SYSTEM_COMPONENTS", "POD"]}},
    }));
    let components = |service: &str| {
        let cluster = update(&api, json!({ "desiredMonitoringService": service }));
        cluster["monitoringConfig"]["componentConfig"].clone()
    };
    assert_eq!(components("none")["enableComponents"], json!(["POD"]));
    assert_eq!(
        components("monitoring.googleapis.com/kubernetes")["enableComponents"],
        json!(["SYSTEM_COMPONENTS", "POD"])
    );
}

#[test]
fn the_identity_provider_is_the_same_in_every_api_version() {
    let api = Api::start();
    api.cluster(json!({"workloadIdentityConfig": {"workloadPool": "demo.svc.id.goog"}}));
    let beta = ok(api.get(&CLUSTER.replace("/v1/", "/v1beta1/")));
    assert_eq!(
        path_of(&beta["workloadIdentityConfig"]["identityProvider"]),
        CLUSTER
    );
}

#[test]
fn an_update_can_set_the_egress_tier_and_the_telemetry_scope_to_unspecified() {
    let api = Api::start();
    api.cluster(json!({
        "networkConfig": {"networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_1"}},
    }));
    let unspecified = json!({"totalEgressBandwidthTier": "TIER_UNSPECIFIED"});
    let cluster = update(
        &api,
        json!({ "desiredNetworkPerformanceConfig": unspecified }),
    );
    assert_eq!(
        cluster["networkConfig"]["networkPerformanceConfig"],
        unspecified
    );

    let unspecified = json!({"scope": "SCOPE_UNSPECIFIED"});
    let cluster = update(
        &api,
        json!({ "desiredManagedOpentelemetryConfig": unspecified }),
    );
    assert_eq!(cluster["managedOpentelemetryConfig"], unspecified);
}

#[test]
fn a_cluster_in_a_fleet_has_a_membership_for_as_long_as_it_is_registered() {
    let api = Api::start();
    let memberships = "/gkehub/v1/projects/host/locations/us-central1/memberships";
    let mut clusters = Vec::new();
    for zone in ["us-central1-a", "us-central1-b"] {
        let collection = format!("/v1/projects/demo/locations/{zone}/clusters");
        let cluster = json!({"name": "c", "initialNodeCount": 1, "fleet": {"project": "host"}});
        api.write("POST", &collection, json!({ "cluster": cluster }));
        clusters.push(format!("{collection}/c"));
    }
    for cluster in &clusters {
        let link = ok(api.get(cluster))["fleet"]["membership"].clone();
        let id = link.as_str().unwrap().rsplit('/').next().unwrap();
        let membership = ok(api.get(&format!("{memberships}/{id}")));
        assert_eq!(
            membership["endpoint"]["gkeCluster"]["resourceLink"],
            cluster.replace("/v1", "//container.googleapis.com")
        );
    }
    api.write("PUT", &clusters[0], json!({"update": {"desiredFleet": {}}}));
    assert_eq!(api.get(&format!("{memberships}/c")).0, 404);
    api.write("DELETE", &clusters[1], json!({}));
    assert_eq!(ok(api.get(memberships)), json!({}));
}

#[test]
fn a_usage_export_that_is_updated_to_nothing_is_gone() {
    let api = Api::start();
    api.cluster(json!({}));
    let export = json!({"bigqueryDestination": {"datasetId": "usage"}});
    let cluster = update(&api, json!({"desiredResourceUsageExportConfig": export}));
    assert_eq!(cluster["resourceUsageExportConfig"], export);
    let cluster = update(&api, json!({"desiredResourceUsageExportConfig": {}}));
    assert_eq!(cluster.get("resourceUsageExportConfig"), None);
}
