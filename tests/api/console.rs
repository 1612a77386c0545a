//! The summaries that the console draws. `tests/clients/console` has the page itself.

use serde_json::{Value, json};

use crate::support::resources::{CLUSTER, CLUSTERS, POOL, PROJECT, REGION, ZONE, each};
use crate::support::{Api, Reply, ok, refused};

const PROD: &str = "projects/demo/locations/us-central1/clusters/prod";

/// The reply of one of the console's routes.
fn console(api: &Api, route: &str) -> Value {
    ok(api.get(&format!("/_fauxzone/v1/console/{route}")))
}

/// Adds faults as the console's form does.
fn inject(api: &Api, query: &str, faults: Value) -> Reply {
    api.post(&format!("/_fauxzone/v1/console/faults?{query}"), faults)
}

/// The top cards of the project's graph.
fn roots(api: &Api) -> Vec<Value> {
    console(api, "graph?project=demo")["content"]["roots"]
        .as_array()
        .unwrap()
        .clone()
}

/// The marked cards and instances of the graph, in its order, each as its collection and its own name.
fn marked(api: &Api) -> Vec<String> {
    fn collect(nodes: &[Value], found: &mut Vec<String>) {
        for node in nodes {
            if node["marks"] != json!([]) {
                let segments: Vec<_> = node["name"].as_str().unwrap().split('/').collect();
                found.push(segments[segments.len() - 2..].join("/"));
            }
            collect(node["children"].as_array().unwrap(), found);
        }
    }
    let mut found = Vec::new();
    collect(&roots(api), &mut found);
    found
}

/// A card's rollout, such as `1 of 4`.
fn counter(card: &Value) -> String {
    format!(
        "{} of {}",
        card["rollout"]["updated"], card["rollout"]["size"]
    )
}

/// The different things that `read` gives as an hour passes, after the first ten minutes in steps of five seconds.
fn readings(api: &Api, read: impl Fn(&Value) -> String) -> Vec<String> {
    let mut seen = vec![read(&roots(api)[0])];
    for step in ["5s"; 120].into_iter().chain(["50m"]) {
        api.advance(step);
        seen.push(read(&roots(api)[0]));
    }
    seen.dedup();
    seen
}

/// The methods of the calls that the console lists for a query.
fn methods(api: &Api, query: &str) -> Vec<String> {
    each(&console(api, &format!("calls?{query}"))["calls"], "method")
}

#[test]
fn the_wildcard_is_not_listed_as_a_project() {
    let api = Api::start();
    ok(api.get(CLUSTERS));
    api.get("/iam/v1/projects/-/serviceAccounts/123");
    assert_eq!(console(&api, "graph")["projects"], json!(["demo"]));
}

#[test]
fn a_fault_says_which_projects_it_is_for_and_where_it_acted() {
    let api = Api::start();
    for project in ["big", "small"] {
        api.make(
            &CLUSTERS.replace("demo", project),
            json!({"cluster": {"name": "prod", "initialNodeCount": 1}}),
        );
    }
    ok(inject(
        &api,
        "project=big",
        json!({"preset": "cluster-error"}),
    ));
    ok(inject(&api, "project=small", json!({"preset": "stockout"})));
    api.fault(json!({"preset": "missing-shielded-nodes"}));
    api.fault(json!({"when": {"resource": "projects/b*/**"}, "delay": "1ms"}));
    api.fault(json!({"when": {"method": "storage.objects.get"}, "delay": "1ms"}));

    let faults = console(&api, "faults?project=small")["faults"].take();
    let places: Vec<_> = faults
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["scope"], it["isHere"]]))
        .collect();
    let wanted = json!([
        ["the project big", false],
        ["the project small", true],
        ["all projects", true],
        ["the projects b*", false],
        ["what is outside projects", true],
    ]);
    assert_eq!(json!(places), wanted);
    assert_eq!(
        faults[2]["account"][1],
        "Changed prod in big: shieldedNodes removed."
    );
    assert_eq!(
        faults[2]["account"][2],
        "Changed prod: shieldedNodes removed."
    );
}

#[test]
fn a_zonal_rollout_is_counted_to_its_end() {
    let api = Api::start();
    let manager = api.manager(ZONE, json!({"targetSize": 4}));
    let next = api.template("v2");
    api.stop_clock();
    let policy =
        json!({"type": "PROACTIVE", "maxSurge": {"fixed": 1}, "maxUnavailable": {"fixed": 0}});
    ok(api.patch(
        &manager,
        json!({"instanceTemplate": next, "updatePolicy": policy}),
    ));
    assert_eq!(roots(&api)[0]["rollout"]["templates"], json!(["v2"]));
    assert_eq!(
        readings(&api, counter),
        ["0 of 4", "1 of 4", "2 of 4", "3 of 4", "4 of 4"]
    );
}

#[test]
fn a_group_is_counted_when_all_its_members_go_at_once_and_when_none_does() {
    let api = Api::start();
    let manager = api.manager(REGION, json!({}));
    let next = api.template("v2");
    api.stop_clock();
    ok(api.patch(
        &manager,
        json!({"instanceTemplate": next, "updatePolicy": {"type": "OPPORTUNISTIC"}}),
    ));
    assert_eq!(readings(&api, counter), ["0 of 3"]);
    ok(api.patch(&manager, json!({"updatePolicy": {"type": "PROACTIVE"}})));
    assert_eq!(readings(&api, counter), ["0 of 3", "3 of 3"]);
}

#[test]
fn a_pools_counter_is_the_sum_of_its_groups() {
    let pool_and_groups = |cluster: &Value| {
        let pool = &cluster["children"][0];
        let groups = pool["children"].as_array().unwrap();
        let updated: i64 = groups
            .iter()
            .map(|group| group["rollout"]["updated"].as_i64().unwrap())
            .sum();
        assert_eq!(pool["rollout"]["updated"], updated);
        counter(pool)
    };
    for (settings, wanted) in [
        (
            json!({"strategy": "SURGE", "maxSurge": 1}),
            &["0 of 3", "1 of 3", "2 of 3", "3 of 3"][..],
        ),
        (json!({"strategy": "BLUE_GREEN"}), &["0 of 3", "3 of 3"]),
    ] {
        let api = Api::start();
        api.cluster(json!({
            "nodePools": [{"name": "workers", "initialNodeCount": 1, "upgradeSettings": settings}],
        }));
        api.stop_clock();
        ok(api.put(POOL, json!({"imageType": "UBUNTU_CONTAINERD"})));
        assert_eq!(readings(&api, pool_and_groups), wanted);
    }
}

#[test]
fn a_view_marks_only_what_a_client_would_see_differently() {
    let api = Api::start();
    let pool =
        |name: &str| json!({"name": name, "initialNodeCount": 1, "locations": ["us-central1-a"]});
    api.cluster(json!({"name": "a", "nodePools": [pool("one")]}));
    api.cluster(json!({"name": "b", "nodePools": [pool("two"), pool("three")]}));
    let everything = "projects/demo/**";
    for (fault, wanted) in [
        (
            json!({"preset": "never-stable-igm", "with": {"cluster": "a"}}),
            &["instanceGroupManagers/gke-a-one"][..],
        ),
        (
            json!({"preset": "wrong-region", "with": {"pool": "two"}}),
            &[
                "clusters/b",
                "nodePools/two",
                "instanceGroupManagers/gke-b-two",
            ],
        ),
        (
            json!({
                "when": {"resource": "**/clusters/a"},
                "view": {"merge": {"status": "RUNNING"}},
            }),
            &[],
        ),
        (
            json!({
                "when": {"method": "compute.networks.get", "resource": everything},
                "view": {"remove": ["name"]},
            }),
            &[],
        ),
        (
            json!({
                "when": {"method": "container.clusters.get", "resource": "**/clusters/a"},
                "view": {"remove": ["nodePools.0.management"]},
            }),
            &["clusters/a", "nodePools/one"],
        ),
    ] {
        let id = api.fault(fault.clone());
        let found = marked(&api);
        assert_eq!(found.len(), wanted.len(), "{fault}: {found:?}");
        for (name, start) in found.iter().zip(wanted) {
            assert!(name.starts_with(start), "{fault}: {found:?}");
        }
        api.remove_fault(id);
    }
}

#[test]
fn a_mark_goes_with_the_last_field_that_is_as_the_fault_left_it() {
    let api = Api::start();
    api.cluster(json!({"resourceLabels": {"team": "web"}}));
    let marks = || {
        each(
            &console(&api, &format!("resource?name={PROD}"))["marks"],
            "text",
        )
    };
    let change = json!({"remove": ["shieldedNodes"], "merge": {"loggingService": "none"}});
    api.fault(json!({"when": {"resource": PROD}, "mutate": change}));
    assert_eq!(
        marks(),
        ["Changed it: loggingService changed, shieldedNodes removed"]
    );

    api.write(
        "PUT",
        CLUSTER,
        json!({"update": {"desiredShieldedNodes": {"enabled": true}}}),
    );
    assert_eq!(marks(), ["Changed it: loggingService changed"]);

    api.write(
        "POST",
        &format!("{CLUSTER}:setLogging"),
        json!({"loggingService": "logging.googleapis.com/kubernetes"}),
    );
    assert_eq!(marked(&api), Vec::<String>::new());
}

#[test]
fn a_change_under_a_key_with_dots_stays_marked() {
    let api = Api::start();
    api.cluster(json!({
        "nodePools": [{"name": "workers", "config": {"labels": {"example.com/tier": "web"}}}],
    }));
    let merge = json!({"config": {"labels": {"example.com/tier": "batch"}}});
    api.fault(json!({"when": {"resource": "**/nodePools/workers"}, "mutate": {"merge": merge}}));
    assert_eq!(marked(&api), ["nodePools/workers"]);
}

#[test]
fn a_call_names_the_fault_that_fired_and_not_another_with_its_label() {
    let api = Api::start();
    let network = format!("{PROJECT}/global/networks/default");
    let rule = |status: u16| {
        json!({
            "when": {"method": "compute.networks.get", "times": 1},
            "reply": {"status": status},
        })
    };
    for status in [503, 429] {
        let id = api.fault(rule(status));
        assert_eq!(api.get(&network).0, status);
        let calls = console(&api, &format!("calls?by={id}"))["calls"].take();
        assert_eq!(calls.as_array().unwrap().len(), 1);
        assert_eq!(calls[0]["status"], json!(status));
        let faults = console(&api, &format!("call?seq={}", calls[0]["seq"]))["faults"].take();
        assert_eq!(
            faults,
            json!([{"id": id, "label": "reply compute.networks.get"}])
        );
    }
    api.remove_fault(1);
    assert_eq!(console(&api, "call?seq=1")["faults"][0]["id"], Value::Null);
}

#[test]
fn a_list_of_faults_is_added_whole_or_not_at_all() {
    let api = Api::start();
    api.cluster(json!({}));
    let before = api.stored("**");
    let first = json!({"preset": "dangling-igm"});
    let cluster = json!({"resource": "**/clusters/prod"});
    for (rest, why) in [
        (
            vec![json!({"when": cluster, "mutate": {"relocate": "nowhere1"}})],
            "unknown region `nowhere1`",
        ),
        (
            vec![json!({"when": cluster, "mutate": {"event": "preempted"}})],
            "could not be applied",
        ),
        (vec![json!({"delay": "1ms"}); 1000], "at most 1000 rules"),
    ] {
        let faults = json!([vec![first.clone()], rest].concat());
        refused(inject(&api, "project=demo", faults), 400, why);
        assert_eq!(
            console(&api, "faults"),
            json!({"faults": [], "removed": []})
        );
        assert!(api.stored("**") == before, "{why}");
    }
    let added = ok(inject(
        &api,
        "project=demo",
        json!([{"preset": "stockout"}, {"preset": "autoscaler-resize"}]),
    ));
    assert_eq!(added[0]["id"], 1);
    assert_eq!(added[1]["id"], 2);
    let trouble = roots(&api)[0]["children"][0]["children"][0]["trouble"].to_string();
    assert!(trouble.contains("4 of 5 cannot be made"), "{trouble}");
}

#[test]
fn a_rule_that_could_never_fire_in_the_selected_project_is_refused() {
    let api = Api::start();
    let rule = |when: Value| json!({"when": when, "reply": {"status": 503}});
    for (fault, other) in [
        (
            rule(json!({"resource": "projects/other/**"})),
            "the project other",
        ),
        (
            json!({"preset": "permission-denied", "with": {"resource": "projects/o*/**"}}),
            "the projects o*",
        ),
        (
            rule(json!({"resource": "b/state/**"})),
            "what is outside projects",
        ),
        (
            rule(json!({"method": "storage.objects.get"})),
            "what is outside projects",
        ),
    ] {
        let why = format!(
            "never fire: it is limited to the project demo, but also to {other}. Select another"
        );
        refused(inject(&api, "project=demo", fault.clone()), 400, &why);
        ok(inject(&api, "", fault));
    }
    let reply = inject(
        &api,
        "",
        rule(json!({"project": "a", "resource": "projects/b/**"})),
    );
    refused(reply, 400, "never fire");

    ok(inject(
        &api,
        "project=demo",
        rule(json!({"project": "other", "resource": "projects/other/**"})),
    ));
}

#[test]
fn the_journal_is_narrowed_by_a_whole_name_and_by_part_of_a_label() {
    let api = Api::start();
    api.fault(json!({"preset": "lost-reply", "with": {"method": "container.clusters.delete"}}));
    for name in ["prod", "prod/nodePools/workers", "prod2"] {
        api.get(&format!("{CLUSTERS}/{name}"));
    }
    assert!(
        api.send("DELETE", &format!("{CLUSTERS}/prod2"), &[], b"")
            .is_err()
    );
    assert_eq!(
        methods(&api, &format!("about={PROD}")),
        ["container.nodePools.get", "container.clusters.get"]
    );
    assert_eq!(methods(&api, "fault=LOST"), ["container.clusters.delete"]);
    assert_eq!(methods(&api, "fault=found"), Vec::<String>::new());
}
