//! The cloud that an import rebuilds, and the `resources` of a scenario.

use serde_json::{Value, json};

use super::{dangling_pool, import, import_with, logs, record};
use crate::support::binary::Folder;
use crate::support::resources::{
    CLUSTER, CLUSTERS, POOL, PROJECT, REGION, ZONE, each, instance, path_of, with,
};
use crate::support::{Api, ok};

#[test]
fn what_the_log_shows_is_served_as_it_was_and_is_live() {
    let (google, calls) = dangling_pool();
    let api = import(logs::terraform(&calls)).start();
    for call in &calls {
        let (status, body) = api.get(call["path"].as_str().unwrap());
        let secret = json!({"masterAuth": null});
        assert_eq!(json!(status), call["status"]);
        assert_eq!(
            with(body, secret.clone()),
            with(call["response"].clone(), secret)
        );
    }

    // The log shows neither this manager nor any member, disk or template.
    let unseen = path_of(&ok(google.get(POOL))["instanceGroupUrls"][2]);
    assert_eq!(
        each(&json!(api.members(&unseen)), "instanceStatus"),
        ["RUNNING"]
    );

    api.write("POST", &format!("{unseen}/resize?size=3"), json!({}));
    assert_eq!(ok(api.get(CLUSTER))["currentNodeCount"], 4);
    api.write(
        "POST",
        &format!("{CLUSTER}/nodePools"),
        json!({"nodePool": {"name": "more", "initialNodeCount": 1}}),
    );
    let labels =
        json!({"labels": {"a": "b"}, "labelFingerprint": calls[1]["response"]["labelFingerprint"]});
    api.write("POST", &format!("{ZONE}/instances/app/setLabels"), labels);
    api.write("DELETE", CLUSTER, json!({}));
    assert_eq!(api.get(&unseen).0, 404);
    assert_eq!(api.names(&format!("{ZONE}/disks")), ["app"]);
    api.write("DELETE", &format!("{ZONE}/instances/app"), json!({}));
    assert!(api.names(&format!("{ZONE}/disks")).is_empty());
}

#[test]
fn fields_that_google_left_out_or_added_stay_so_when_the_resource_is_made_again() {
    let google = Api::start();
    let view =
        json!({"remove": ["legacyAbac"], "merge": {"verticalPodAutoscaling": {"enabled": true}}});
    google.fault(json!({"when": {"resource": "**/clusters/prod"}, "view": view}));
    google
        .fault(json!({"when": {"resource": "**/nodePools/*"}, "view": {"remove": ["management"]}}));
    let calls = record(&google, || google.cluster(json!({})));
    let api = import(logs::terraform(&calls)).start();
    for cluster in [ok(api.get(CLUSTER)), api.cluster(json!({}))] {
        assert!(cluster["nodePools"][0]["management"].is_null());
        assert!(cluster["nodePools"][0]["config"].is_object());
        assert_eq!(cluster["legacyAbac"], Value::Null);
        assert_eq!(cluster["verticalPodAutoscaling"], json!({"enabled": true}));
    }
    assert_eq!(
        api.post(
            CLUSTERS,
            json!({"cluster": {"name": "prod", "initialNodeCount": 1}})
        )
        .0,
        409
    );
}

#[test]
fn the_scenario_starts_where_the_chosen_command_did() {
    let google = Api::start();
    let path = format!("{PROJECT}/global/networks/main");
    let network = json!({"name": "main", "mtu": 1460, "autoCreateSubnetworks": false});
    let patch = |mtu| {
        ok(google.get(&path));
        google.write("PATCH", &path, json!({ "mtu": mtu }));
        ok(google.get(&path));
    };
    let networks = format!("{PROJECT}/global/networks");
    let creation = record(&google, || google.make(&networks, network));
    let update = record(&google, || patch(1500));
    let deletion = record(&google, || google.write("DELETE", &path, json!({})));
    let log = [
        logs::command("apply", &creation),
        logs::command("apply", &update),
        logs::command("destroy", &deletion),
        logs::command("plan", &[]),
    ]
    .concat();
    let last = import(&log);
    let second = import_with(&log, &["--command", "2"]);
    assert_eq!(ok(second.start().get(&path))["mtu"], 1460);
    assert_eq!(ok(last.start().get(&path))["mtu"], 1500);
    assert!(last.scenario.contains("terraform destroy -auto-approve"));
    assert!(second.scenario.contains("terraform apply"));
    assert!(
        last.scenario
            .contains(r#"broken: {terraform: "0.12.31", provider: "3.25.0"}"#),
        "{}",
        last.scenario
    );
}

#[test]
fn an_instance_implies_its_network_and_its_manager() {
    let google = Api::start();
    google.make(
        &format!("{PROJECT}/global/networks"),
        json!({"name": "main", "autoCreateSubnetworks": false}),
    );
    let subnetwork =
        json!({"name": "apps", "network": "global/networks/main", "ipCidrRange": "10.9.8.0/24"});
    let link = google.make(&format!("{REGION}/subnetworks"), subnetwork)["selfLink"].clone();
    google.make(
        &format!("{ZONE}/instances"),
        with(
            instance("app"),
            json!({"networkInterfaces": [{"subnetwork": link}]}),
        ),
    );
    let manager = google.manager(ZONE, json!({}));
    let calls = record(&google, || google.get(&format!("{ZONE}/instances")));
    let api = import(logs::gcloud(&calls)).start();
    assert_eq!(ok(api.get(&path_of(&link)))["ipCidrRange"], "10.9.8.0/24");

    let found = ok(api.get(&format!("{PROJECT}/global/networks/main")));
    assert_eq!(found["subnetworks"], json!([link]));
    let members = |api: &Api| each(&json!(api.members(&manager)), "instance");
    assert_eq!(members(&api), members(&google));
    assert_eq!(members(&api).len(), 3);
}

#[test]
fn links_back_to_its_users_do_not_keep_them_from_being_deleted() {
    let google = Api::start();
    google.make(&format!("{ZONE}/instances"), instance("app"));
    let manager = google.manager(ZONE, json!({"targetSize": 0}));
    let autoscaler = json!({
        "name": "a",
        "target": manager["/compute/v1/".len()..],
        "autoscalingPolicy": {"maxNumReplicas": 1},
    });
    google.make(&format!("{ZONE}/autoscalers"), autoscaler);
    let paths = [
        format!("{ZONE}/disks/app"),
        format!("{ZONE}/instances/app"),
        format!("{ZONE}/autoscalers/a"),
        manager,
    ];
    let calls = record(&google, || {
        for path in &paths {
            google.get(path);
        }
    });
    let api = import(logs::terraform(&calls)).start();
    assert_eq!(
        ok(api.get(&paths[0]))["users"],
        calls[0]["response"]["users"]
    );
    for path in &paths[1..] {
        api.write("DELETE", path, json!({}));
    }
}

#[test]
fn pools_keep_their_order_and_one_that_is_seen_alone_can_be_changed() {
    let google = Api::start();
    google
        .cluster(json!({"nodePools": [{"name": "workers", "initialNodeCount": 1}, {"name": "a"}]}));
    let alone = record(&google, || google.get(POOL));
    let listed = record(&google, || google.get(CLUSTER));
    let cluster = ok(import(logs::journal(&listed)).start().get(CLUSTER));
    assert_eq!(each(&cluster["nodePools"], "name"), ["workers", "a"]);
    let api = import(logs::journal(&alone)).start();
    api.write("PUT", POOL, json!({"imageType": "UBUNTU_CONTAINERD"}));
    assert_eq!(ok(api.get(POOL))["status"], "RUNNING");
}

#[test]
fn what_today_would_be_refused_still_loads() {
    let legacy = json!({"name": "old", "IPv4Range": "10.240.0.0/16", "notAField": 1});
    let cluster =
        json!({"name": "c", "currentMasterVersion": "1.5.7-gke.0", "status": "SINCE_RETIRED"});
    let paths = [
        format!("{PROJECT}/global/networks/old"),
        "/v1/projects/demo/zones/us-central2-d/clusters/c".into(),
    ];
    let imported = import(logs::terraform(&[
        logs::call("GET", &paths[0], 200, legacy),
        logs::call("GET", &paths[1], 200, cluster),
    ]));
    imported.says("fields that the API description lacks: networks.notAField");
    let api = imported.start();
    assert_eq!(ok(api.get(&paths[0]))["IPv4Range"], "10.240.0.0/16");
    assert_eq!(
        api.send("GET", &paths[1], &[], b"").unwrap().1["status"],
        "SINCE_RETIRED"
    );
}

#[test]
fn an_object_can_be_written_with_or_without_a_slash_in_its_name() {
    let api = Api::with_scenario(json!({"resources": [
        {"name": "b/builds", "partial": true},
        {"name": "b/builds/o/server", "partial": true},
        {"name": "b/builds/o/v1/server", "partial": true},
    ]}));
    let objects = ok(api.get("/storage/v1/b/builds/o"));
    assert_eq!(each(&objects["items"], "name"), ["server", "v1/server"]);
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
    assert_eq!(each(&cluster["nodePools"], "name"), ["workers"]);
    assert_eq!(cluster["currentNodeCount"], 6);

    let link = format!("https://www.googleapis.com{ZONE}/disks/bare");
    assert_eq!(
        ok(api.get(&path_of(&json!(link)))),
        json!({"kind": "compute#disk", "name": "bare", "selfLink": link, "sizeGb": "5"})
    );
    let found = ok(api.get(&format!("{ZONE}/instances/app")));
    assert_eq!(found["networkInterfaces"][0]["name"], "nic0");

    let text = "version: 1\nresources:\n- name: projects/p/zones/z\n- name: projects/p/global/networks/a\n  \
                fields:\n    mtuu: 1\n- {name: projects/p/global/networks/a, owner: a}\n";
    let problems = [
        "s.yaml:3:3: `projects/p/zones/z` is not",
        "s.yaml:6:5: `mtuu` is not a field",
        "given twice",
        "`a` is not",
    ];
    Folder::with(&[("s.yaml", text)])
        .run(&["check", "s.yaml"])
        .expect(2, &problems);
}

/// A cloud with a bucket, a zone, a wildcard record and a secret's version. The paths that a plan
/// would read are those of the bucket, the zone, the record, the secret and its version, in that order.
fn plan_beside_compute() -> (Api, Vec<String>) {
    let google = Api::start();
    let zones = "/dns/v1/projects/demo/managedZones";
    let secrets = "/secretmanager/v1/projects/demo/secrets";
    ok(google.post(
        "/storage/v1/b?project=demo",
        json!({"name": "assets", "labels": {"a": "b"}}),
    ));
    ok(google.post(
        zones,
        json!({"name": "z", "dnsName": "ex.com.", "description": ""}),
    ));
    ok(google.post(
        &format!("{zones}/z/rrsets"),
        json!({"name": "*.ex.com.", "type": "A", "rrdatas": ["10.0.0.1"]}),
    ));
    ok(google.post(
        &format!("{secrets}?secretId=s"),
        json!({"replication": {"automatic": {}}}),
    ));
    let version = ok(google.post(
        &format!("{secrets}/s:addVersion"),
        json!({"payload": {"data": "cGxhbnRlZA=="}}),
    ));
    let paths = vec![
        "/storage/v1/b/assets".into(),
        format!("{zones}/z"),
        format!("{zones}/z/rrsets?name=%2A.ex.com.&type=A"),
        format!("{secrets}/s"),
        format!("/secretmanager/v1/{}", version["name"].as_str().unwrap()),
    ];
    (google, paths)
}

/// A call for each path, with what the cloud answers.
fn reads(google: &Api, paths: &[String]) -> Vec<Value> {
    paths
        .iter()
        .map(|path| logs::call("GET", path, 200, ok(google.get(path))))
        .collect()
}

#[test]
fn buckets_zones_records_and_secrets_versions_are_imported() {
    let (google, paths) = plan_beside_compute();
    let access = format!("{}:access", paths[4]);
    let mut read = paths.clone();
    read.push(access.clone());
    let imported = import(logs::journal(&reads(&google, &read)));
    let api = imported.start();
    for path in &paths {
        assert_eq!(api.get(path), google.get(path), "{path}");
    }
    assert!(
        imported
            .scenario
            .contains("name: projects/demo/secrets/s/versions/1")
    );
    assert!(!imported.scenario.contains("cGxh"));
    imported.says("Not carried over\n  the payload of projects/demo/secrets/s/versions/1, which reads REDACTED\n");
    // This is `REDACTED` in Base64.
    assert_eq!(ok(api.get(&access))["payload"]["data"], "UkVEQUNURUQ=");

    let records = format!("{}/rrsets", paths[1]);
    assert_eq!(api.get(&records), google.get(&records));
    ok(api.post(
        &records,
        json!({"name": "www.ex.com.", "type": "A", "rrdatas": ["10.0.0.2"]}),
    ));
    for record in ["www", "*"] {
        ok(api.delete(&format!("{records}/{record}.ex.com./A")));
    }
    ok(api.delete(&paths[1]));
    assert!(api.stored("**/managedZones/**").is_empty());
}

#[test]
fn what_was_read_and_is_not_imported_is_named() {
    let (google, mut paths) = plan_beside_compute();
    ok(google.post("/dns/v1/projects/demo/policies", json!({"name": "p"})));
    ok(google
        .send(
            "POST",
            "/upload/storage/v1/b/assets/o?uploadType=media&name=file",
            &[],
            b"bytes",
        )
        .unwrap());
    let bindings = json!([{"role": "roles/viewer", "members": ["user:a@example.com"]}]);
    ok(google.post(
        &format!("{}:setIamPolicy", paths[3]),
        json!({"policy": {"bindings": bindings}}),
    ));
    paths.push(format!("{}:getIamPolicy", paths[3]));
    paths.extend(
        [
            "/dns/v1/projects/demo/policies/p",
            "/storage/v1/b/assets/o/file",
        ]
        .map(String::from),
    );
    // Google's number for a project is not fauxzone's.
    let number = paths[4].split('/').nth(4).unwrap();
    let imported = import(logs::journal(&reads(&google, &paths)).replace(number, "123456"));
    imported.says("/storage/v1/b/assets/o/file, to which fauxzone answers 404");
    imported.says("which project has the number 123456");
    let api = imported.start();
    let found = ok(api.get(&paths[4].replace(number, "123456")));
    assert_eq!(found["state"], "ENABLED");
    ok(api.get("/dns/v1/projects/demo/policies/p"));
    let policy = ok(api.get(&format!("{}:getIamPolicy", paths[3])));
    assert_eq!(policy["bindings"], bindings);
}

#[test]
fn a_resource_that_is_given_by_its_projects_number_is_in_that_project() {
    let number =
        ok(Api::start().get("/cloudresourcemanager/v1/projects/demo"))["projectNumber"].take();
    let names = [number.as_str().unwrap(), "demo"]
        .map(|id| json!({"name": format!("projects/{id}/topics/of-{id}")}));
    let api = Api::with_scenario(json!({ "resources": names }));
    assert_eq!(api.stored("projects/demo/topics/*").len(), 2);
}
