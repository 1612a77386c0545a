//! What release 0.1.0 promised. The files in `release-0.1.0/` came from a build of it: never edit or regenerate them.

use serde_json::{Value, json};

use crate::support::binary::Folder;
use crate::support::resources::{PROJECT, ZONE, each};
use crate::support::{Api, ok};

const SNAPSHOT: &str = include_str!("release-0.1.0/snapshot.json");
/// What the release answered once it had loaded the snapshot, by path.
const REPLIES: &str = include_str!("release-0.1.0/replies.json");
const SURFACE: &str = include_str!("release-0.1.0/surface.json");

fn promised(section: &str) -> Vec<(String, Vec<String>)> {
    let surface: Value = SURFACE.parse().unwrap();
    let entries: std::collections::BTreeMap<_, _> = serde_json::from_value(surface[section].clone()).unwrap();
    assert!(!entries.is_empty());
    entries.into_iter().collect()
}

fn loaded() -> Api {
    let api = Api::with_scenario(json!({"timing": "manual"}));
    ok(api.put("/_fauxzone/v1/state", SNAPSHOT.parse().unwrap()));
    api
}

/// Later releases may add fields, and nothing else.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| assert_keeps(&now[key], field, &format!("{path}.{key}")));
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(at, item)| assert_keeps(&now[at], item, &format!("{path}.{at}")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn the_snapshot_loads_whole() {
    let (api, snapshot) = (loaded(), SNAPSHOT.parse::<Value>().unwrap());
    let saved = ok(api.get("/_fauxzone/v1/state"));
    for (id, project) in snapshot["projects"].as_object().unwrap() {
        for (name, then) in project["resources"].as_object().unwrap() {
            let now = &saved["projects"][id]["resources"][name];
            assert_eq!(now["owner"], then["owner"], "{name}");
            // No fault holds the disk's operation any more, so it has ended.
            if then["document"].to_string().contains("/disks/held") {
                continue;
            }
            let mut document = then["document"].clone();
            if let Some(endpoints) = document.as_object_mut().unwrap().remove("reservedEndpoints") {
                assert_eq!(now["notes"]["endpoints"], endpoints);
            }
            assert_keeps(&now["document"], &document, name);
        }
    }
    for (path, then) in REPLIES.parse::<Value>().unwrap().as_object().unwrap() {
        assert_keeps(&ok(api.get(path)), then, path);
    }
}

#[test]
fn the_work_in_flight_finishes() {
    let api = loaded();
    api.advance("24h");
    let operations = api.stored("**/operations/*");
    assert!(operations.values().all(|operation| operation["status"] == "DONE"));
    let failed: Vec<_> = operations.values().filter(|operation| operation["error"].is_object()).collect();
    assert_eq!(
        each(&json!(failed), "targetLink"),
        [format!("https://www.googleapis.com{PROJECT}/global/networks/refused")]
    );

    let leaves = |glob: &str| {
        api.stored(glob).keys().map(|name| name.rsplit('/').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(leaves("**/clusters/*"), ["hidden", "new", "prod"]);
    assert_eq!(leaves("**/clusters/prod/nodePools/*"), ["workers"]);
    assert!(api.stored("**/clusters/*/**").values().all(|found| found["status"] == "RUNNING"));
    assert!(api.stored("**/instanceGroupManagers/*").values().all(|found| found["status"]["isStable"] == true));
    assert_eq!(leaves("**/europe-west4-a/instanceGroupManagers/*"), ["moving"]);
    assert_eq!(ok(api.get(&format!("{ZONE}/instanceGroupManagers/batch/resizeRequests/more")))["state"], "SUCCEEDED");

    let instances = api.stored("**/instances/*");
    assert_eq!(instances.len(), 20);
    for (name, instance) in &instances {
        let stopped = name.ends_with("/db-1") || name.ends_with("/lone");
        assert_eq!(instance["status"], if stopped { "TERMINATED" } else { "RUNNING" }, "{name}");
    }
    let web: Vec<_> = api.stored("**/instances/web-*").into_values().collect();
    assert_eq!(web.len(), 5);
    assert!(each(&json!(web), "machineType").iter().all(|machine| machine.ends_with("/e2-medium")));
    let configs = ok(api.post(&format!("{ZONE}/instanceGroupManagers/db/listPerInstanceConfigs"), json!({})));
    assert_eq!(configs["items"][0]["preservedState"]["metadata"]["role"], "primary");
}

#[test]
fn what_the_snapshot_remembers_still_acts() {
    let api = loaded();
    let hidden = "/v1/projects/demo/locations/us-central1-a/clusters/hidden";
    let update = json!({"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": true, "enablePublicEndpoint": true}}});
    let before = ok(api.get(hidden))["privateClusterConfig"]["publicEndpoint"].clone();
    ok(api.put(hidden, json!({ "update": update })));
    assert_eq!(ok(api.get(hidden))["endpoint"], before);
    let deletion = ok(api.delete("/compute/v1/projects/host/regions/us-central1/subnetworks/shared"));
    api.advance("1h");
    assert!(api.poll(&deletion)["error"].to_string().contains("instances/guest"));
}

#[test]
fn every_command_keeps_its_flags_and_variables() {
    let folder = Folder::with(&[]);
    for (command, options) in promised("commands") {
        let help = folder.run(&command.split(' ').chain(["--help"]).collect::<Vec<_>>()).expect(0, &[]).stdout;
        let words: Vec<_> = help.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter)).collect();
        options.iter().for_each(|option| assert!(words.contains(&&**option), "{command} {option}"));
    }
    let scenarios = each(&folder.run(&["run", "--list", "--json"]).json(), "name");
    promised("scenarios")[0].1.iter().for_each(|name| assert!(scenarios.contains(name), "{name}"));
}

#[test]
fn the_control_api_keeps_its_routes_presets_and_variables() {
    let api = Api::start();
    let description = ok(api.get("/_fauxzone/v1/openapi.json"));
    for (route, parameters) in promised("routes") {
        let (verb, path) = route.split_once(' ').unwrap();
        let operation = &description["paths"][path][verb.to_lowercase()];
        let known = each(&operation["parameters"], "name");
        assert!(operation.is_object() && parameters.iter().all(|name| known.contains(name)), "{route}");
    }
    let presets = ok(api.get("/_fauxzone/v1/presets"));
    for (name, arguments) in promised("presets") {
        let preset = presets.as_array().unwrap().iter().find(|preset| preset["name"] == name);
        assert!(preset.is_some_and(|preset| arguments.iter().all(|key| preset["args"][key].is_object())), "{name}");
    }
    for (via, names) in promised("variables") {
        let variables = ok(api.get(&format!("/_fauxzone/v1/env?via={via}&dir=/client")));
        names.iter().for_each(|name| assert!(variables.get(name).is_some(), "{via} {name}"));
    }
}

/// Another test keeps the coverage page true to the registry.
#[test]
fn every_method_that_was_served_still_is() {
    let page = include_str!("../../docs/coverage.md");
    for (collection, actions) in promised("methods") {
        let (api, collection) = collection.split_once(' ').unwrap();
        let section = page.split("\n## ").find(|section| section.lines().next() == Some(api)).unwrap();
        let row = section.lines().find(|row| row.starts_with(&format!("| {collection} |"))).unwrap();
        let served: Vec<_> = row.split('|').skip(2).take(2).flat_map(|cell| cell.split(',')).map(str::trim).collect();
        actions.iter().for_each(|action| assert!(served.contains(&&**action), "{api} {collection} {action}"));
    }
}
