//! GKE clusters' endpoints, networks and ranges.

use serde_json::json;

use crate::clusters::update;
use crate::support::resources::{CLUSTER, CLUSTERS, PROJECT, REGION, path_of, with};
use crate::support::{Api, ok, refused};

#[test]
fn a_private_cluster_keeps_its_old_and_new_endpoint_fields_in_step() {
    let api = Api::start();
    let cluster = api.cluster(json!({
        "privateClusterConfig": {
            "enablePrivateNodes": true,
            "masterIpv4CidrBlock": "172.16.0.0/28",
        },
    }));
    assert_eq!(cluster["networkConfig"]["defaultEnablePrivateNodes"], true);
    assert_eq!(
        cluster["endpoint"],
        cluster["privateClusterConfig"]["publicEndpoint"]
    );

    let stored = api.stored("**/instances/*");
    assert!(
        stored
            .values()
            .all(|node| node["networkInterfaces"][0]["accessConfigs"].is_null())
    );

    let closed = update(
        &api,
        json!({
            "desiredControlPlaneEndpointsConfig": {
                "ipEndpointsConfig": {
                    "enablePublicEndpoint": false,
                    "authorizedNetworksConfig": {"enabled": true},
                },
            },
        }),
    );
    assert_eq!(closed["endpoint"], "172.16.0.2");
    assert_eq!(
        closed["privateClusterConfig"]["enablePrivateEndpoint"],
        true
    );
}

#[test]
fn a_range_that_is_taken_fails_the_operation_and_deleting_frees_it() {
    let api = Api::start();
    let ranges = json!({
        "ipAllocationPolicy": {"useIpAliases": true, "clusterIpv4CidrBlock": "10.0.0.0/16"},
    });
    api.cluster(ranges.clone());
    let second = json!({"cluster": with(ranges, json!({"name": "second", "initialNodeCount": 1}))});
    let failed = api.poll(&ok(api.post(CLUSTERS, second)));
    let status_message = failed["statusMessage"].as_str().unwrap();
    assert!(
        status_message.contains("10.0.0.0/16 is not available"),
        "{status_message}"
    );

    let found = ok(api.get(&format!("{CLUSTERS}/second")));
    assert_eq!(found["status"], "ERROR");
    for cluster in ["second", "prod"] {
        api.write("DELETE", &format!("{CLUSTERS}/{cluster}"), json!({}));
    }
    assert!(ok(api.get(&format!("{REGION}/subnetworks/default")))["secondaryIpRanges"].is_null());
    assert!(api.stored("**/instance*/*").is_empty());
}

#[test]
fn a_subnetwork_does_not_remember_the_pod_ranges_of_deleted_clusters() {
    let api = Api::start();
    for _ in 0..3 {
        api.cluster(json!({}));
        api.write("DELETE", CLUSTER, json!({}));
    }
    api.cluster(json!({}));
    let state = ok(api.get("/_fauxzone/v1/state"));
    let subnetwork = &state["projects"]["demo"]["resources"]["projects/demo/regions/us-central1/subnetworks/default"];
    assert_eq!(
        subnetwork["notes"]["nextAlias"].as_object().unwrap().len(),
        1,
        "{subnetwork}"
    );
}

#[test]
fn an_ip_rotation_changes_the_endpoint_and_must_be_completed() {
    let api = Api::start();
    let before = api.cluster(json!({}));
    let reply = api.post(&format!("{CLUSTER}:completeIpRotation"), json!({}));
    refused(reply, 400, "No IP rotation");
    api.write(
        "POST",
        &format!("{CLUSTER}:startIpRotation"),
        json!({"rotateCredentials": true}),
    );
    api.write("POST", &format!("{CLUSTER}:completeIpRotation"), json!({}));
    let after = ok(api.get(CLUSTER));
    assert_ne!(after["endpoint"], before["endpoint"]);
    assert_ne!(after["masterAuth"], before["masterAuth"]);
}

#[test]
fn a_cluster_without_ip_endpoints_is_reached_by_name() {
    let cluster = Api::start()
        .cluster(json!({"controlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": false}}}));
    assert_eq!(
        cluster["controlPlaneEndpointsConfig"]["ipEndpointsConfig"],
        json!({"enabled": false})
    );
    assert_eq!(
        cluster["endpoint"],
        cluster["controlPlaneEndpointsConfig"]["dnsEndpointConfig"]["endpoint"]
    );
}

#[test]
fn a_cluster_with_no_nodes_still_keeps_its_network_from_being_deleted() {
    let api = Api::start();
    let made = api.make(
        &format!("{PROJECT}/global/networks"),
        json!({"name": "own"}),
    );
    let network = path_of(&made["selfLink"]);
    api.cluster(json!({"network": "own", "nodePools": [{"name": "empty"}]}));
    let failed = api.poll(&ok(api.delete(&network)));
    let message = failed["error"]["errors"][0]["message"].as_str().unwrap();
    assert!(message.contains("/firewalls/gke-prod-"), "{message}");
    api.write("DELETE", CLUSTER, json!({}));
    api.write("DELETE", &network, json!({}));
}

#[test]
fn a_cluster_in_a_shared_vpc_takes_its_firewall_rules_out_of_the_host_project() {
    let api = Api::start();
    let host = "/compute/v1/projects/host";
    api.write("POST", &format!("{host}/enableXpnHost"), json!({}));
    api.write(
        "POST",
        &format!("{host}/enableXpnResource"),
        json!({"xpnResource": {"id": "demo", "type": "PROJECT"}}),
    );
    let network = api.make(
        &format!("{host}/global/networks"),
        json!({"name": "n", "autoCreateSubnetworks": false}),
    );
    let ranges = [("pods", "10.4.0.0/14"), ("services", "10.8.0.0/20")]
        .map(|(name, range)| json!({"rangeName": name, "ipCidrRange": range}));
    let body = json!({
        "name": "s",
        "network": network["selfLink"],
        "ipCidrRange": "10.0.0.0/20",
        "secondaryIpRanges": ranges,
    });
    let subnetwork = api.make(&format!("{host}/regions/us-central1/subnetworks"), body);
    api.cluster(json!({
        "network": "projects/host/global/networks/n",
        "subnetwork": "projects/host/regions/us-central1/subnetworks/s",
        "ipAllocationPolicy":
            {"useIpAliases": true, "clusterSecondaryRangeName": "pods", "servicesSecondaryRangeName": "services"},
    }));
    assert_eq!(api.stored("projects/host/global/firewalls/gke-*").len(), 2);

    for path in [
        CLUSTER,
        &path_of(&subnetwork["selfLink"]),
        &path_of(&network["selfLink"]),
    ] {
        api.write("DELETE", path, json!({}));
    }
    assert!(api.stored("**/firewalls/gke-*").is_empty());
}

#[test]
fn a_cluster_marks_its_subnetwork_and_reports_how_full_its_pod_range_is() {
    let api = Api::start();
    let cluster = api.cluster(json!({"ipAllocationPolicy": {"clusterIpv4CidrBlock": "/20"}}));
    // Three nodes have a /24 each.
    assert_eq!(
        cluster["ipAllocationPolicy"]["defaultPodIpv4RangeUtilization"],
        0.1875
    );
    assert_eq!(
        cluster["nodePools"][0]["networkConfig"]["podIpv4RangeUtilization"],
        0.1875
    );

    let subnetwork = ok(api.get(&format!("{REGION}/subnetworks/default")));
    let range = &subnetwork["secondaryIpRanges"][0];
    let reserved_internal_range = range["reservedInternalRange"].as_str().unwrap();
    assert!(
        reserved_internal_range.ends_with(range["rangeName"].as_str().unwrap()),
        "{reserved_internal_range}"
    );
    assert_eq!(subnetwork["privateIpGoogleAccess"], true);
}

#[test]
fn private_nodes_enforce_the_private_endpoint_through_later_updates() {
    let api = Api::start();
    let cluster = api.cluster(json!({"networkConfig": {"defaultEnablePrivateNodes": true}}));
    assert_eq!(
        cluster["masterAuthorizedNetworksConfig"],
        json!({"privateEndpointEnforcementEnabled": true})
    );

    let closed =
        json!({"enablePublicEndpoint": false, "authorizedNetworksConfig": {"enabled": true}});
    let after = update(
        &api,
        json!({"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": closed}}),
    );
    assert_eq!(
        after["masterAuthorizedNetworksConfig"]["privateEndpointEnforcementEnabled"],
        true
    );
    assert_eq!(
        after["privateClusterConfig"]["publicEndpoint"],
        cluster["endpoint"]
    );
    assert_eq!(
        after["endpoint"],
        after["privateClusterConfig"]["privateEndpoint"]
    );
}
