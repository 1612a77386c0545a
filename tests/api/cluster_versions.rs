//! GKE clusters' versions and release channels.

use serde_json::{Value, json};

use crate::clusters::update;
use crate::support::resources::{CLUSTER, CLUSTERS, POOL, each, with};
use crate::support::{Api, ok, refused};

#[test]
fn a_version_that_the_catalogue_lacks_passes_unless_its_minor_is_retired() {
    let settings = |version: &str, channel: &Value| {
        let channel = channel.as_str().map(|name| json!({"channel": name}));
        json!({"initialClusterVersion": version, "releaseChannel": channel})
    };
    for (wanted, channel, version, joined) in [
        (
            "1.35.3-gke.1943000",
            json!(null),
            "1.35.3-gke.1943000",
            json!("REGULAR"),
        ),
        ("1.31.2-gke.5", json!(null), "1.31.2-gke.5", json!(null)),
        (
            "1.34.20",
            json!("STABLE"),
            "1.34.20-gke.1000000",
            json!("STABLE"),
        ),
        ("1.38", json!("RAPID"), "1.38.0-gke.1000000", json!("RAPID")),
    ] {
        let api = Api::start();
        let cluster = api.cluster(settings(wanted, &channel));
        assert_eq!(cluster["currentMasterVersion"], version);
        assert_eq!(cluster["releaseChannel"]["channel"], joined);
        let pool = json!({"name": "more", "initialNodeCount": 1, "version": wanted});
        let pools = format!("{CLUSTERS}/{}/nodePools", cluster["name"].as_str().unwrap());
        api.write("POST", &pools, json!({"nodePool": pool}));
        assert_eq!(ok(api.get(&format!("{pools}/more")))["version"], version);
    }
    let api = Api::start();
    for (wanted, channel) in [
        ("1.30.5-gke.1", json!(null)),
        ("1.31.2-gke.5", json!("STABLE")),
        ("2.40", json!(null)),
        ("1.35.3-eks.1", json!(null)),
        ("1.35.3.4", json!(null)),
        ("1.035", json!(null)),
        ("1.18446744073709551615", json!(null)),
    ] {
        let cluster = with(
            json!({"name": "prod", "initialNodeCount": 1}),
            settings(wanted, &channel),
        );
        refused(api.post(CLUSTERS, json!({"cluster": cluster})), 400, wanted);
    }
}

#[test]
fn versions_resolve_and_masters_and_nodes_stay_close() {
    let api = Api::start();
    let config = ok(api.get("/v1/projects/demo/locations/us-central1/serverConfig"));
    assert_eq!(
        each(&config["channels"], "channel"),
        ["RAPID", "REGULAR", "STABLE", "EXTENDED"]
    );

    let cluster = api.cluster(json!({"initialClusterVersion": "1.32", "releaseChannel": {}}));
    assert_eq!(cluster["initialClusterVersion"], "1.32.13-gke.1913000");
    let reply = api.put(CLUSTER, json!({"update": {"desiredMasterVersion": "1.34"}}));
    refused(reply, 400, "one minor version at a time");
    let reply = api.put(POOL, json!({"nodeVersion": "1.33"}));
    refused(reply, 400, "must not have a greater version");

    for minor in ["1.33", "1.34"] {
        update(&api, json!({ "desiredMasterVersion": minor }));
    }
    let reply = api.put(
        CLUSTER,
        json!({"update": {"desiredMasterVersion": "latest"}}),
    );
    refused(reply, 400, "within two minor versions");

    api.write("PUT", POOL, json!({"nodeVersion": "-"}));
    assert_eq!(
        ok(api.get(CLUSTER))["currentNodeVersion"],
        "1.34.9-gke.1287000"
    );
    api.write("POST", &format!("{POOL}:rollback"), json!({}));
    assert_eq!(
        ok(api.get(POOL))["version"],
        "1.34.9-gke.1287000",
        "an upgrade that finished is not rolled back"
    );
}

#[test]
fn a_master_that_soaks_emulates_its_old_version_until_it_goes_back_or_on() {
    let api = Api::start();
    api.cluster(json!({"initialClusterVersion": "1.32", "releaseChannel": {}}));
    let soak = json!({
        "desiredMasterVersion": "1.33",
        "desiredRollbackSafeUpgrade": {"controlPlaneSoakDuration": "21600s"},
    });
    for ending in [
        json!({"desiredMasterVersion": "1.32"}),
        json!({"desiredEmulatedVersion": "1.33"}),
    ] {
        assert_eq!(update(&api, soak.clone())["currentEmulatedVersion"], "1.32");
        assert_eq!(update(&api, ending).get("currentEmulatedVersion"), None);
    }
    let reply = api.put(CLUSTER, json!({"update": {"desiredMasterVersion": "1.32"}}));
    refused(reply, 400, "not newer");
}

#[test]
fn defaults_follow_the_clusters_version() {
    let fields = [
        "/anonymousAuthenticationConfig/mode",
        "/podAutoscaling/hpaProfile",
        "/addonsConfig/dnsCacheConfig",
    ];
    for (version, expected) in [
        ("1.33", json!(["ENABLED", "HPA_PROFILE_UNSPECIFIED", null])),
        ("1.34", json!(["ENABLED", "PERFORMANCE", {"enabled": true}])),
        ("1.35", json!(["LIMITED", "PERFORMANCE", {"enabled": true}])),
    ] {
        let cluster = Api::start().cluster(json!({ "initialClusterVersion": version }));
        assert_eq!(
            json!(fields.map(|field| cluster.pointer(field))),
            expected,
            "{version}"
        );
    }
}

#[test]
fn a_version_prefix_is_resolved_in_the_most_mature_channel_that_has_it() {
    for (prefix, channel, version) in [
        ("1.34", "STABLE", "1.34.8-gke.1278000"),
        ("1.36", "RAPID", "1.36.2-gke.1498000"),
    ] {
        let cluster = Api::start().cluster(json!({ "initialClusterVersion": prefix }));
        assert_eq!(cluster["releaseChannel"]["channel"], channel);
        assert_eq!(cluster["currentMasterVersion"], version);
    }
}
