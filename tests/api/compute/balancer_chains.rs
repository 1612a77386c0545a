//! What is refused because of the other links of a load balancer, and the checks of load balancing
//! that are in code. The steps start from `cases/bases.yaml`.

use crate::support::resources::REGION;
use crate::support::steps::{Player, Step};
use crate::support::{Api, ok, refused};
use serde_json::{Value, json};

/// Plays steps that must succeed.
fn after<'a>(api: &'a Api, steps: Value) -> Player<'a> {
    let mut player = Player::new(api, "demo".into());
    for step in serde_json::from_value::<Vec<Step>>(steps).unwrap() {
        player.play(&step).unwrap();
    }
    player
}

#[track_caller]
fn accepts(player: &mut Player, step: Value) {
    player.play(&serde_json::from_value(step).unwrap()).unwrap();
}

#[track_caller]
fn refuses(player: &mut Player, step: Value, words: &str) {
    let result = player.play(&serde_json::from_value(step).unwrap());
    let text = result.unwrap_err().text;
    assert!(text.contains(words), "{text}");
}

const CLASSIC: &str = "global/backendServices/back";
const MANAGED: &str = "global/backendServices/lake";

#[test]
fn a_path_that_is_spelt_like_a_link_is_only_a_path() {
    let api = Api::start();
    let rule = json!({"paths": ["/regions/eu/*", "/global/news"], "service": CLASSIC});
    let matcher = json!({"name": "all", "defaultService": CLASSIC, "pathRules": [rule]});
    let hosts = json!({"hosts": ["*"], "pathMatcher": "all"});
    let map = json!({"name": "paths", "hostRules": [hosts], "pathMatchers": [matcher]});
    after(&api, json!([["urlMaps", map]]));
    let map = ok(api.get("/compute/v1/projects/demo/global/urlMaps/paths"));
    let stored = &map["pathMatchers"][0]["pathRules"][0];
    assert_eq!(stored["paths"], rule["paths"]);
}

#[test]
fn a_managed_forwarding_rule_keeps_classic_services_out_whichever_link_changes() {
    let api = Api::start();
    let player = &mut after(
        &api,
        json!([
            ["managedServices", {}],
            ["urlMaps", {"defaultService": MANAGED}],
            ["globalRules", {"loadBalancingScheme": "EXTERNAL_MANAGED"}],
            ["urlMaps", {"name": "old"}],
            ["targetHttpProxies", {"name": "old", "urlMap": "global/urlMaps/old"}],
        ]),
    );
    let set_url_map = "POST /compute/v1/projects/demo/targetHttpProxies/hall/setUrlMap";
    let rollback = json!({
        "loadBalancingScheme": "EXTERNAL",
        "externalManagedMigrationState": "TEST_ALL_TRAFFIC",
    });
    for step in [
        json!(["POST globalRules/setTarget", {"target": "global/targetHttpProxies/old"}]),
        json!([set_url_map, {"urlMap": "global/urlMaps/old"}]),
        json!(["PATCH urlMaps", {"defaultService": CLASSIC}]),
        json!(["PATCH managedServices", rollback]),
    ] {
        refuses(player, step, "does not match the backend service");
    }
    let tcp = json!(["PATCH managedServices", {"protocol": "TCP"}]);
    refuses(player, tcp, "must have one of the protocols");
}

#[test]
fn a_map_that_fits_several_load_balancers_is_checked_as_the_one_that_is_put_in_front_of_it() {
    let api = Api::start();
    let retries =
        json!({"defaultService": MANAGED, "defaultRouteAction.retryPolicy.numRetries": 2});
    let player = &mut after(&api, json!([["managedServices", {}], ["urlMaps", retries]]));
    let field = "resource.target.urlMap.defaultRouteAction.retryPolicy";
    refuses(player, json!(["globalRules", {}]), field);
    let managed = json!({"loadBalancingScheme": "EXTERNAL_MANAGED"});
    accepts(player, json!(["globalRules", managed]));
}

#[test]
fn one_map_cannot_mix_the_services_of_two_load_balancers() {
    let api = Api::start();
    let player = &mut after(&api, json!([["meshServices", {}], ["managedServices", {}]]));
    let routing_to = |service| json!(["pathMaps", {"pathMatchers.0.pathRules.0.service": service}]);
    let mesh = routing_to("global/backendServices/grid");
    refuses(player, mesh, "does not match the backend service");
    accepts(player, routing_to(MANAGED));
}

#[test]
fn a_regional_external_service_can_have_a_map_and_a_proxy_but_no_forwarding_rule() {
    let api = Api::start();
    let make = |collection: &str, body| {
        api.make(&format!("{REGION}/{collection}"), body)["selfLink"].clone()
    };
    let service = make(
        "backendServices",
        json!({"name": "s", "loadBalancingScheme": "EXTERNAL", "protocol": "HTTP"}),
    );
    let map = make("urlMaps", json!({"name": "m", "defaultService": service}));
    let proxy = make("targetHttpProxies", json!({"name": "p", "urlMap": map}));
    let forward = |scheme: &str| {
        let rule =
            json!({"name": "r", "loadBalancingScheme": scheme, "portRange": "80", "target": proxy});
        api.post(&format!("{REGION}/forwardingRules"), rule)
    };
    refused(forward("EXTERNAL"), 400, "target");
    let proxies = json!({
        "name": "proxies",
        "ipCidrRange": "10.9.0.0/24",
        "network": "global/networks/default",
        "purpose": "REGIONAL_MANAGED_PROXY",
        "role": "ACTIVE",
    });
    make("subnetworks", proxies);
    refused(
        forward("EXTERNAL_MANAGED"),
        400,
        "does not match the backend service",
    );
}

#[test]
fn a_proxy_only_subnetwork_is_held_by_the_load_balancers_of_its_region() {
    let api = Api::start();
    let player = &mut after(&api, json!([["regionalRules", {}]]));
    let delete = json!(["DELETE proxySubnetworks", {}]);
    refuses(player, delete.clone(), "forwardingRules/front");
    accepts(player, json!(["DELETE regionalRules", {}]));
    accepts(player, delete);
}

#[test]
fn an_address_is_shared_only_by_rules_that_take_different_traffic() {
    let api = Api::start();
    let instance = json!({"networkInterfaces.0.accessConfigs.0.natIP": "198.18.0.8"});
    let player = &mut after(
        &api,
        json!([
            ["addresses", {"address": "198.18.0.8"}],
            ["instances", instance],
            ["passthroughRules", {"IPAddress": "198.18.0.9"}],
        ]),
    );
    let pool_rule = |address, protocol| json!(["forwardingRules", {"name": "second", "IPAddress": address, "IPProtocol": protocol}]);
    refuses(player, pool_rule("198.18.0.8", "TCP"), "in-use");
    refuses(player, pool_rule("198.18.0.9", "TCP"), "in-use");
    accepts(player, pool_rule("198.18.0.9", "UDP"));
    let steering =
        json!({"name": "third", "IPAddress": "198.18.0.9", "sourceIpRanges": ["192.0.2.0/24"]});
    accepts(player, json!(["passthroughRules", steering]));
}

#[test]
fn each_route_of_a_map_leads_to_one_backend_of_its_scope() {
    let api = Api::start();
    let player = &mut after(&api, json!([["regionBackendServices", {}]]));
    let regional = "regions/us-central1/backendServices/back";
    let redirect = "pathMatchers.0.pathRules.0.urlRedirect.hostRedirect";
    for (edits, words) in [
        (json!({"defaultService": null}), "Exactly one of"),
        (
            json!({"pathMatchers.0.defaultService": null}),
            "Exactly one of",
        ),
        (json!({redirect: "example.com"}), "pathRules[0]"),
        (json!({"defaultService": "back"}), "must be the URL"),
        (json!({"defaultService": regional}), "same scope"),
        (
            json!({"pathMatchers.0.pathRules.0.paths.1": "/cart"}),
            "Duplicate paths",
        ),
    ] {
        refuses(player, json!(["pathMaps", edits]), words);
    }
}

#[test]
fn a_maps_tests_follow_the_most_specific_host_and_path() {
    let api = Api::start();
    let map = json!({
        "hostRules.0.hosts": ["*.example.com"],
        "pathMatchers.0.pathRules": [
            {"paths": ["/cart/*"], "service": MANAGED},
            {"paths": ["/cart/old/*", "/cart/help"], "service": CLASSIC},
        ],
    });
    let player = &mut after(&api, json!([["managedServices", {}], ["pathMaps", map]]));
    for (host, path, right, wrong) in [
        ("shop.example.com", "/cart/1?q=/cart/help", MANAGED, CLASSIC),
        ("shop.example.com", "/cart/old/1", CLASSIC, MANAGED),
        ("shop.example.com", "/cart/help", CLASSIC, MANAGED),
        ("shop.example.com", "/", CLASSIC, MANAGED),
        ("example.org", "/cart/1", CLASSIC, MANAGED),
    ] {
        let expecting = |service| json!(["PATCH pathMaps", {"tests": [{"host": host, "path": path, "service": service}]}]);
        refuses(player, expecting(wrong), "Test failure");
        accepts(player, expecting(right));
    }
}

#[test]
fn an_endpoint_must_be_in_its_groups_network_and_a_global_group_has_one() {
    let api = Api::start();
    let east = json!({"subnetwork": "regions/us-central1/subnetworks/east"});
    let player = &mut after(
        &api,
        json!([
            ["instances", {}],
            ["subnetworks", {}],
            ["networkEndpointGroups", east]
        ]),
    );
    let attach = |group: &str, endpoint| json!([format!("POST {group}/attachNetworkEndpoints"), {"networkEndpoints": [endpoint]}]);
    let outsider = attach(
        "networkEndpointGroups",
        json!({"instance": "ash", "port": 80}),
    );
    refuses(player, outsider, "no interface in the (sub)network east");
    accepts(
        player,
        attach("internetGroups", json!({"fqdn": "example.com"})),
    );
    let second = attach("internetGroups", json!({"fqdn": "example.org"}));
    refuses(player, second, "only one endpoint");
}

#[test]
fn a_certificate_has_a_short_chain_and_a_key_without_a_passphrase() {
    let api = Api::start();
    let player = &mut after(&api, json!([]));
    let chain = |length| {
        let certificates = "-----BEGIN CERTIFICATE-----\n".repeat(length);
        json!(["regionCertificates", {"certificate": certificates}])
    };
    refuses(player, chain(6), "at most 5");
    let locked = json!({"privateKey": format!("-----BEGIN ENCRYPTED {}-----", "PRIVATE KEY")});
    refuses(player, json!(["regionCertificates", locked]), "passphrase");
    accepts(player, chain(5));
}
