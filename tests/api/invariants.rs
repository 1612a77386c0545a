//! Random sequences of writes, seeded, after each of which the resource graph must be whole.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::resources::{CLUSTERS, PROJECT, REGION, ZONE, instance, with};
use crate::support::{Api, ok};

/// Few names, so that writes collide and depend on each other.
const NAMES: [&str; 2] = ["a", "b"];

/// The project's saved form: each resource's `document` and `owner`, and the generator's position.
fn snapshot(api: &Api) -> Value {
    ok(api.get("/_fauxzone/v1/state"))["projects"]["demo"].take()
}

fn random_write(chance: &mut ChaCha8Rng, resources: &Value) -> (&'static str, String, Value) {
    let mut pick = |count: usize| chance.next_u32() as usize % count.max(1);
    let name = NAMES[pick(2)];
    let other = NAMES[pick(2)];
    let size = [0, 1, 2, 3, -1][pick(5)];
    let instances: Vec<_> = resources
        .as_object()
        .unwrap()
        .keys()
        .filter(|name| name.contains("/instances/"))
        .collect();
    let victim = instances
        .get(pick(instances.len()))
        .map_or("projects/demo/zones/us-central1-a/instances/none", |name| {
            name
        });
    let managers = format!("{}/instanceGroupManagers", [ZONE, REGION][pick(2)]);
    let manager = format!("{managers}/{name}");
    let templates = format!("{PROJECT}/global/instanceTemplates");
    let template = format!("global/instanceTemplates/{other}");
    let pools = format!("{CLUSTERS}/{name}/nodePools");
    let member_verb = ["delete", "abandon", "recreate", "stop", "start"][pick(5)];
    let policy = ["PROACTIVE", "OPPORTUNISTIC"][pick(2)];
    let machine = ["e2-small", "n2-standard-2", "none"][pick(3)];
    let writes = [
        (
            "POST",
            templates.clone(),
            json!({"name": name, "properties": with(instance(""), json!({"name": null, "machineType": machine}))}),
        ),
        ("DELETE", format!("{templates}/{name}"), json!({})),
        (
            "POST",
            managers.clone(),
            json!({"name": name, "instanceTemplate": template, "targetSize": size}),
        ),
        (
            "POST",
            managers,
            json!({"name": name, "instanceTemplate": template, "targetSize": 2}),
        ),
        (
            "PATCH",
            manager.clone(),
            json!({"instanceTemplate": template, "updatePolicy": {"type": policy}}),
        ),
        ("POST", format!("{manager}/resize?size={size}"), json!({})),
        (
            "POST",
            format!("{manager}/{member_verb}Instances"),
            json!({"instances": [victim]}),
        ),
        ("DELETE", manager, json!({})),
        ("POST", format!("{ZONE}/instances"), instance(name)),
        ("DELETE", format!("/compute/v1/{victim}"), json!({})),
        (
            "DELETE",
            format!("/compute/v1/{}", victim.replace("/instances/", "/disks/")),
            json!({}),
        ),
        (
            "POST",
            CLUSTERS.into(),
            json!({"cluster": {"name": name, "initialNodeCount": 1, "nodeConfig": {"machineType": machine}}}),
        ),
        ("DELETE", format!("{CLUSTERS}/{name}"), json!({})),
        (
            "POST",
            pools.clone(),
            json!({"nodePool": {"name": other, "initialNodeCount": size}}),
        ),
        (
            "POST",
            format!("{pools}/{other}:setSize"),
            json!({"nodeCount": size}),
        ),
        (
            "PUT",
            format!("{pools}/{other}"),
            json!({"machineType": machine, "locations": ["us-central1-a", "us-central1-b"]}),
        ),
        ("DELETE", format!("{pools}/{other}"), json!({})),
    ];
    writes[pick(writes.len())].clone()
}

fn assert_whole(resources: &Value) {
    let all = resources.as_object().unwrap();
    let relative = |link: &Value| {
        link.as_str()
            .unwrap()
            .split_once("/v1/")
            .unwrap()
            .1
            .to_string()
    };
    let owned = |owner: &str, kind: &str| {
        all.iter()
            .filter(|(name, entry)| entry["owner"] == owner && name.contains(kind))
            .count()
    };
    let mut addresses = BTreeMap::new();
    let mut attached = Vec::new();
    for (name, entry) in all {
        let document = &entry["document"];
        assert!(
            entry["owner"]
                .as_str()
                .is_none_or(|owner| all.contains_key(owner)),
            "{name} is an orphan"
        );
        match name.rsplit('/').nth(1).unwrap() {
            "instanceGroupManagers" => {
                let size: u64 = ["targetSize", "targetStoppedSize", "targetSuspendedSize"]
                    .iter()
                    .map(|field| document[field].as_u64().unwrap())
                    .sum();
                assert_eq!(
                    (
                        owned(name, "/instances/") as u64,
                        owned(name, "/instanceGroups/")
                    ),
                    (size, 1),
                    "{name}"
                );
                assert!(
                    all.contains_key(&relative(&document["instanceTemplate"])),
                    "{name} has lost its template"
                );
            }
            "nodePools" => {
                let zones = document["locations"].as_array().unwrap().len();
                assert_eq!(
                    (
                        owned(name, "/instanceGroupManagers/"),
                        owned(name, "/instanceTemplates/")
                    ),
                    (zones, zones),
                    "{name}"
                );
                assert!(
                    document["instanceGroupUrls"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .all(|link| all.contains_key(&relative(link)))
                );
            }
            "instances" => {
                attached.push(relative(&document["disks"][0]["source"]));
                assert_eq!(
                    addresses.insert(
                        document["networkInterfaces"][0]["networkIP"].to_string(),
                        name
                    ),
                    None,
                    "{name}"
                );
            }
            _ => {}
        }
    }
    attached.sort();
    assert!(
        all.keys()
            .filter(|name| name.contains("/disks/"))
            .eq(&attached),
        "disks and instances disagree"
    );
}

#[test]
fn random_writes_keep_the_graph_whole_and_failed_ones_leave_no_trace() {
    let mut accepted = 0;
    let mut refused = 0;
    for (seed, timing) in [(1, "instant"), (2, "instant"), (3, "manual")] {
        let api = Api::with_scenario(
            json!({"seed": seed, "timing": timing, "start": "2026-01-01T00:00:00Z"}),
        );
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        ok(api.get(PROJECT));
        let mut before = snapshot(&api);
        for step in 0..200 {
            let (verb, path, body) = random_write(&mut chance, &before["resources"]);
            let (status, reply) = api.call(verb, &path, Some(body));
            assert!(
                status < 500,
                "seed {seed}, step {step}: {verb} {path}: {reply}"
            );
            if status == 200 {
                accepted += 1;
                api.advance("100s");
            } else {
                refused += 1;
            }
            let after = snapshot(&api);
            assert!(
                status == 200 || after == before,
                "seed {seed}, step {step}: {verb} {path} was refused, and changed the state"
            );
            assert_whole(&after["resources"]);
            before = after;
        }
    }
    assert!(
        accepted > 100 && refused > 100,
        "{accepted} accepted, {refused} refused"
    );
}
