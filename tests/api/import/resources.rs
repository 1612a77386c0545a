//! The cloud that an import rebuilds, and the `resources` of a scenario.

use serde_json::{Value, json};

use super::{dangling_pool, import, import_with, logs, record};
use crate::support::binary::Folder;
use crate::support::resources::{CLUSTER, CLUSTERS, POOL, PROJECT, REGION, ZONE, each, instance, path_of, with};
use crate::support::{Api, ok};

#[test]
fn what_the_log_shows_is_served_as_it_was_and_is_live() {
    let (google, calls) = dangling_pool();
    let api = import(logs::terraform(&calls)).start();
    for call in &calls {
        let (status, body) = api.get(call["path"].as_str().unwrap());
        let secret = json!({"masterAuth": null});
        assert_eq!(
            (json!(status), with(body, secret.clone())),
            (call["status"].clone(), with(call["response"].clone(), secret))
        );
    }

    // The log shows neither this manager nor any member, disk or template.
    let unseen = path_of(&ok(google.get(POOL))["instanceGroupUrls"][2]);
    assert_eq!(each(&json!(api.members(&unseen)), "instanceStatus"), ["RUNNING"]);
    api.write("POST", &format!("{unseen}/resize?size=3"), json!({}));
    assert_eq!(ok(api.get(CLUSTER))["currentNodeCount"], 4);
    api.write("POST", &format!("{CLUSTER}/nodePools"), json!({"nodePool": {"name": "more", "initialNodeCount": 1}}));
    let labels = json!({"labels": {"a": "b"}, "labelFingerprint": calls[1]["response"]["labelFingerprint"]});
    api.write("POST", &format!("{ZONE}/instances/app/setLabels"), labels);
    api.write("DELETE", CLUSTER, json!({}));
    assert_eq!((api.get(&unseen).0, api.names(&format!("{ZONE}/disks"))), (404, vec!["app".into()]));
    api.write("DELETE", &format!("{ZONE}/instances/app"), json!({}));
    assert!(api.names(&format!("{ZONE}/disks")).is_empty());
}

#[test]
fn fields_that_google_left_out_or_added_stay_so_when_the_resource_is_made_again() {
    let google = Api::start();
    let view = json!({"remove": ["legacyAbac"], "merge": {"verticalPodAutoscaling": {"enabled": true}}});
    google.fault(json!({"when": {"resource": "**/clusters/prod"}, "view": view}));
    google.fault(json!({"when": {"resource": "**/nodePools/*"}, "view": {"remove": ["management"]}}));
    let api = import(logs::terraform(&record(&google, || drop(google.cluster(json!({})))))).start();
    for cluster in [ok(api.get(CLUSTER)), api.cluster(json!({}))] {
        assert!(cluster["nodePools"][0]["management"].is_null() && cluster["nodePools"][0]["config"].is_object());
        assert_eq!(
            (&cluster["legacyAbac"], &cluster["verticalPodAutoscaling"]),
            (&Value::Null, &json!({"enabled": true}))
        );
    }
    assert_eq!(api.post(CLUSTERS, json!({"cluster": {"name": "prod", "initialNodeCount": 1}})).0, 409);
}

#[test]
fn the_scenario_starts_where_the_chosen_command_did() {
    let (google, path) = (Api::start(), format!("{PROJECT}/global/networks/main"));
    let network = json!({"name": "main", "mtu": 1460, "autoCreateSubnetworks": false});
    let patch = |mtu| {
        ok(google.get(&path));
        google.write("PATCH", &path, json!({ "mtu": mtu }));
        ok(google.get(&path));
    };
    let log = [
        logs::command("apply", &record(&google, || drop(google.make(&format!("{PROJECT}/global/networks"), network)))),
        logs::command("apply", &record(&google, || patch(1500))),
        logs::command("destroy", &record(&google, || drop(google.write("DELETE", &path, json!({}))))),
        logs::command("plan", &[]),
    ]
    .concat();
    let (last, second) = (import(&log), import_with(&log, &["--command", "2"]));
    assert_eq!([&second, &last].map(|it| ok(it.start().get(&path))["mtu"].clone()), [1460, 1500]);
    assert!(last.scenario.contains("terraform destroy -auto-approve") && second.scenario.contains("terraform apply"));
    assert!(last.scenario.contains(r#"broken: {terraform: "0.12.31", provider: "3.25.0"}"#), "{}", last.scenario);
}

#[test]
fn an_instance_implies_its_network_and_its_manager() {
    let google = Api::start();
    google.make(&format!("{PROJECT}/global/networks"), json!({"name": "main", "autoCreateSubnetworks": false}));
    let subnetwork = json!({"name": "apps", "network": "global/networks/main", "ipCidrRange": "10.9.8.0/24"});
    let link = google.make(&format!("{REGION}/subnetworks"), subnetwork)["selfLink"].clone();
    google.make(
        &format!("{ZONE}/instances"),
        with(instance("app"), json!({"networkInterfaces": [{"subnetwork": link}]})),
    );
    let manager = google.manager(ZONE, json!({}));
    let api = import(logs::gcloud(&record(&google, || drop(google.get(&format!("{ZONE}/instances")))))).start();
    assert_eq!(ok(api.get(&path_of(&link)))["ipCidrRange"], "10.9.8.0/24");
    assert_eq!(ok(api.get(&format!("{PROJECT}/global/networks/main")))["subnetworks"], json!([link]));
    let members = |api: &Api| each(&json!(api.members(&manager)), "instance");
    assert_eq!((members(&api), members(&api).len()), (members(&google), 3));
}

#[test]
fn links_back_to_its_users_do_not_keep_them_from_being_deleted() {
    let google = Api::start();
    google.make(&format!("{ZONE}/instances"), instance("app"));
    let manager = google.manager(ZONE, json!({"targetSize": 0}));
    let autoscaler =
        json!({"name": "a", "target": manager["/compute/v1/".len()..], "autoscalingPolicy": {"maxNumReplicas": 1}});
    google.make(&format!("{ZONE}/autoscalers"), autoscaler);
    let paths =
        [format!("{ZONE}/disks/app"), format!("{ZONE}/instances/app"), format!("{ZONE}/autoscalers/a"), manager];
    let calls = record(&google, || paths.iter().for_each(|path| drop(google.get(path))));
    let api = import(logs::terraform(&calls)).start();
    assert_eq!(ok(api.get(&paths[0]))["users"], calls[0]["response"]["users"]);
    paths[1..].iter().for_each(|path| drop(api.write("DELETE", path, json!({}))));
}

#[test]
fn pools_keep_their_order_and_one_that_is_seen_alone_can_be_changed() {
    let google = Api::start();
    google.cluster(json!({"nodePools": [{"name": "workers", "initialNodeCount": 1}, {"name": "a"}]}));
    let (alone, listed) = (record(&google, || drop(google.get(POOL))), record(&google, || drop(google.get(CLUSTER))));
    assert_eq!(each(&ok(import(logs::journal(&listed)).start().get(CLUSTER))["nodePools"], "name"), ["workers", "a"]);
    let api = import(logs::journal(&alone)).start();
    api.write("PUT", POOL, json!({"imageType": "UBUNTU_CONTAINERD"}));
    assert_eq!(ok(api.get(POOL))["status"], "RUNNING");
}

#[test]
fn what_today_would_be_refused_still_loads() {
    let legacy = json!({"name": "old", "IPv4Range": "10.240.0.0/16", "notAField": 1});
    let cluster = json!({"name": "c", "currentMasterVersion": "1.5.7-gke.0", "status": "SINCE_RETIRED"});
    let paths = [format!("{PROJECT}/global/networks/old"), "/v1/projects/demo/zones/us-central2-d/clusters/c".into()];
    let imported = import(logs::terraform(&[
        logs::call("GET", &paths[0], 200, legacy),
        logs::call("GET", &paths[1], 200, cluster),
    ]));
    imported.says("fields that the API description lacks: networks.notAField");
    let api = imported.start();
    assert_eq!(ok(api.get(&paths[0]))["IPv4Range"], "10.240.0.0/16");
    assert_eq!(api.send("GET", &paths[1], &[], b"").unwrap().1["status"], "SINCE_RETIRED");
}

#[test]
fn written_resources_are_exact_or_partial_and_are_checked() {
    let name = |path: &str| path[path.find("projects/").unwrap()..].to_owned();
    let api = Api::with_scenario(json!({"resources": [
        {"name": name(POOL), "partial": true, "fields": {"initialNodeCount": 2}},
        {"name": name(CLUSTER), "partial": true},
        {"name": name(&format!("{ZONE}/disks/bare")), "fields": {"sizeGb": 5}},
        {"name": name(&format!("{ZONE}/instances/app")), "partial": true},
    ]}));
    let cluster = ok(api.get(CLUSTER));
    assert_eq!(
        (each(&cluster["nodePools"], "name"), &cluster["currentNodeCount"]),
        (vec!["workers".into()], &json!(6))
    );
    let link = format!("https://www.googleapis.com{ZONE}/disks/bare");
    assert_eq!(
        ok(api.get(&path_of(&json!(link)))),
        json!({"kind": "compute#disk", "name": "bare", "selfLink": link, "sizeGb": "5"})
    );
    assert_eq!(ok(api.get(&format!("{ZONE}/instances/app")))["networkInterfaces"][0]["name"], "nic0");

    let text = "version: 1\nresources:\n- name: projects/p/zones/z\n- name: projects/p/global/networks/a\n  \
                fields:\n    mtuu: 1\n- {name: projects/p/global/networks/a, owner: a}\n";
    let problems =
        ["s.yaml:3:3: `projects/p/zones/z` is not", "s.yaml:6:5: `mtuu` is not a field", "given twice", "`a` is not"];
    Folder::with(&[("s.yaml", text)]).run(&["check", "s.yaml"]).expect(2, &problems);
}
