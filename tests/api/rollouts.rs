//! A manager's rolling updates.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::resources::{PROJECT, REGION, ZONE, each, path_of, with};
use crate::support::{Api, ok, refused};

/// How many members are on a template.
fn on_template(api: &Api, manager: &str, template: &Value) -> usize {
    api.members(manager)
        .iter()
        .filter(|member| member["version"]["instanceTemplate"] == *template)
        .count()
}

/// The ids of a manager's instances, which change when one is made again.
fn ids(api: &Api, manager: &str) -> Vec<String> {
    each(&json!(api.members(manager)), "id")
}

/// A rollout with random limits, under a shortage that comes and goes.
struct Trial {
    is_regional: bool,
    size: usize,
    surge: usize,
    unavailable: usize,
    /// How many members go to the new template, if not all.
    canary: Option<usize>,
    policy: Value,
    shortage: Value,
}

impl Trial {
    /// Draws limits that Compute accepts.
    fn draw(rng: &mut fastrand::Rng) -> Self {
        let is_regional = rng.bool();
        let (action, method) = [
            ("REPLACE", "SUBSTITUTE"),
            ("REPLACE", "SUBSTITUTE"),
            ("REPLACE", "RECREATE"),
            ("RESTART", "SUBSTITUTE"),
        ][rng.usize(..4)];
        // A regional group's limits are multiples of its three zones.
        let mut limit = |least| {
            if is_regional {
                3 * rng.usize(least..3)
            } else {
                rng.usize(least..4)
            }
        };
        let surge = if method == "RECREATE" { 0 } else { limit(0) };
        // The two limits cannot both be zero.
        let unavailable = limit(if surge == 0 { 1 } else { 0 });
        let policy = json!({
            "type": "PROACTIVE",
            "minimalAction": action,
            "replacementMethod": method,
            "maxSurge": {"fixed": surge},
            "maxUnavailable": {"fixed": unavailable},
        });
        let when = json!({
            "after": format!("{}s", rng.u32(..100)),
            "until": format!("{}s", rng.u32(100..400)),
        });
        let of = ["capacity", "quota", "addresses"][rng.usize(..3)];
        let shortage = if rng.bool() {
            json!({ "of": of })
        } else {
            json!({"of": of, "room": rng.u8(..3)})
        };
        let size = rng.usize(1..11);
        let canary = if rng.u8(..4) == 0 {
            Some(rng.usize(1..=size))
        } else {
            None
        };
        Self {
            is_regional,
            size,
            surge,
            unavailable,
            canary,
            policy,
            shortage: json!({"when": when, "shortage": shortage}),
        }
    }

    /// Gives the emulator, the manager and the new template.
    fn start(&self) -> (Api, String, Value) {
        let api = Api::with_scenario(json!({"start": "2026-01-01T00:00:00Z"}));
        let old = api.template_with("old", json!({}));
        let new = api.template_with("new", json!({"machineType": "e2-medium"}));
        let settings =
            json!({"instanceTemplate": old, "targetSize": self.size, "updatePolicy": self.policy});
        let manager = api.manager(if self.is_regional { REGION } else { ZONE }, settings);
        api.stop_clock();
        api.fault(self.shortage.clone());
        let versions = match self.canary {
            Some(size) => {
                json!([
                    {"instanceTemplate": old},
                    {"instanceTemplate": new, "targetSize": {"fixed": size}},
                ])
            }
            None => json!([{"instanceTemplate": new}]),
        };
        ok(api.patch(&manager, json!({ "versions": versions })));
        (api, manager, new)
    }
}

#[test]
fn a_version_that_is_named_after_its_template_keeps_that_name() {
    let api = Api::start();
    let manager = api.manager(ZONE, json!({}));
    let link = ok(api.get(&manager))["instanceTemplate"].clone();
    let (_, id) = link.as_str().unwrap().split_once("/v1/").unwrap();
    let versions = json!([{"name": id, "instanceTemplate": id}]);
    ok(api.patch(&manager, json!({ "versions": versions })));
    assert_eq!(ok(api.get(&manager))["versions"][0]["name"], id);
}

/// Every phase lasts a multiple of five seconds, so checking at least that often misses none.
#[test]
fn the_limits_hold_throughout_and_the_group_converges_however_the_clock_moves() {
    let mut stalled = 0;
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let trial = Trial::draw(&mut rng);
        let (api, manager, new) = trial.start();
        let mut elapsed = 0;
        let mut has_stalled = false;
        loop {
            let member_states = api.member_states(&manager);
            let available = member_states
                .iter()
                .filter(|state| *state == "NONE RUNNING")
                .count();
            assert!(
                member_states.len() <= trial.size + trial.surge,
                "seed {seed} at {elapsed}: {member_states:?}"
            );
            assert!(
                available + trial.unavailable >= trial.size,
                "seed {seed} at {elapsed}: {member_states:?}"
            );
            // A member whose attempt has failed has no instance, and so a dash for its status.
            has_stalled |= member_states.iter().any(|state| state.contains(" - "));
            if api.is_stable(&manager) {
                break;
            }
            assert!(elapsed < 3000, "seed {seed}: {member_states:?}");
            let step = rng.u32(1..=5);
            api.advance(&format!("{step}s"));
            elapsed += step;
        }
        stalled += usize::from(has_stalled);
        assert_eq!(
            api.member_states(&manager),
            vec!["NONE RUNNING"; trial.size],
            "seed {seed}"
        );
        assert_eq!(
            on_template(&api, &manager, &new),
            trial.canary.unwrap_or(trial.size),
            "seed {seed}"
        );
        let mut zones = BTreeMap::new();
        for vm in api.stored("**/instances/*").values() {
            *zones.entry(vm["zone"].to_string()).or_insert(0) += 1;
        }
        if trial.is_regional {
            let most = trial.size.div_ceil(3);
            assert!(
                zones.values().all(|count| *count <= most),
                "seed {seed}: {zones:?}"
            );
        }

        // One jump of the clock must end in the same state as the many small steps.
        let (leaping, ..) = trial.start();
        leaping.advance(&format!("{elapsed}s"));
        assert!(
            ok(leaping.get("/_fauxzone/v1/state")) == ok(api.get("/_fauxzone/v1/state")),
            "seed {seed}"
        );
    }
    assert!(stalled >= 8, "only {stalled} trials met their shortage");
}

#[test]
fn a_rollout_to_a_template_that_cannot_boot_stalls_and_the_old_members_serve() {
    let api = Api::start();
    let manager = api.manager(
        ZONE,
        json!({"updatePolicy": {"type": "PROACTIVE", "maxUnavailable": {"fixed": 0}}}),
    );
    let before = ids(&api, &manager);
    let old = ok(api.get(&manager))["instanceTemplate"].clone();
    let broken = api.template_on_own_image();
    api.write("DELETE", &format!("{PROJECT}/global/images/own"), json!({}));
    api.write("PATCH", &manager, json!({ "instanceTemplate": broken }));
    api.advance("24h");
    assert_eq!(
        api.member_states(&manager),
        [
            "CREATING - INVALID_FIELD_VALUE",
            "NONE RUNNING",
            "NONE RUNNING",
            "NONE RUNNING"
        ]
    );

    let found = ok(api.get(&manager));
    assert_eq!(found["status"]["versionTarget"]["isReached"], false);
    api.write("PATCH", &manager, json!({ "instanceTemplate": old }));
    assert_eq!(ids(&api, &manager), before);
    assert!(api.is_stable(&manager));
}

#[test]
fn an_update_is_no_more_disruptive_than_it_needs_or_may_be() {
    let api = Api::start();
    let policy = json!({
        "type": "PROACTIVE",
        "minimalAction": "NONE",
        "mostDisruptiveAllowedAction": "RESTART",
    });
    let manager = api.manager(
        ZONE,
        json!({"instanceTemplate": api.template_with("old", json!({})), "updatePolicy": policy}),
    );
    let before = ids(&api, &manager);
    for (name, change, field, value) in [
        ("labelled", json!({"labels": {"a": "b"}}), "/labels/a", "b"),
        (
            "larger",
            json!({"machineType": "e2-medium"}),
            "/machineType",
            "e2-medium",
        ),
    ] {
        api.write(
            "PATCH",
            &manager,
            json!({"instanceTemplate": api.template_with(name, change)}),
        );
        assert_eq!(ids(&api, &manager), before);
        for vm in api.stored("**/instances/*").values() {
            let found = vm.pointer(field).unwrap().as_str().unwrap();
            assert!(found.ends_with(value), "{found}");
        }
    }
    let new_image = api.template_on_own_image();
    api.write("PATCH", &manager, json!({ "instanceTemplate": new_image }));
    assert_eq!(on_template(&api, &manager, &new_image), 0);

    let apply = |most| {
        api.post(
            &format!("{manager}/applyUpdatesToInstances"),
            json!({"allInstances": true, "mostDisruptiveAllowedAction": most}),
        )
    };
    refused(apply("NONE"), 400, "is REPLACE, which is more disruptive");
    ok(apply("REPLACE"));
    assert_eq!(on_template(&api, &manager, &new_image), 3);
}

#[test]
fn a_refresh_attaches_a_disk_that_the_new_template_adds() {
    let api = Api::start();
    let old = api.template_with("old", json!({}));
    let manager = api.manager(ZONE, json!({ "instanceTemplate": old }));
    let before = ids(&api, &manager);
    let with_data_disk = api.template("new");
    api.write(
        "PATCH",
        &manager,
        json!({"instanceTemplate": with_data_disk}),
    );
    ok(api.post(
        &format!("{manager}/applyUpdatesToInstances"),
        json!({"allInstances": true, "mostDisruptiveAllowedAction": "REFRESH"}),
    ));
    assert_eq!(on_template(&api, &manager, &with_data_disk), 3);
    assert_eq!(ids(&api, &manager), before);
    for instance in api.stored("**/instances/*").values() {
        assert_eq!(instance["disks"][1]["deviceName"], "data");
    }
}

#[test]
fn stateful_disks_and_addresses_survive_a_rollout_and_go_by_their_rules() {
    let api = Api::start();
    let public = |name| {
        api.template_with(
            name,
            json!({"networkInterfaces": [{"accessConfigs": [{}]}]}),
        )
    };
    let with_instance = json!({"autoDelete": "ON_PERMANENT_INSTANCE_DELETION"});
    let state = json!({
        "disks": {"persistent-disk-0": with_instance},
        "internalIPs": {"nic0": with_instance},
        "externalIPs": {"nic0": {"autoDelete": "NEVER"}},
    });
    let policy = json!({"type": "PROACTIVE", "replacementMethod": "RECREATE"});
    let settings = json!({
        "instanceTemplate": public("old"),
        "targetSize": 1,
        "statefulPolicy": {"preservedState": state},
        "updatePolicy": policy,
    });
    let manager = api.manager(ZONE, settings);
    let member = api.members(&manager).remove(0);
    let look = || {
        let vm = ok(api.get(&path_of(&member["instance"])));
        let nic = &vm["networkInterfaces"][0];
        let disk = ok(api.get(&path_of(&vm["disks"][0]["source"])));
        json!({
            "id": vm["id"],
            "kept": [nic["networkIP"], nic["accessConfigs"][0]["natIP"], disk["id"]],
        })
    };
    let before = look();
    api.write(
        "PATCH",
        &manager,
        json!({"instanceTemplate": public("new")}),
    );
    assert_eq!(with(look(), json!({"id": before["id"]})), before);
    assert_ne!(look()["id"], before["id"]);

    let reserved =
        &member["preservedStateFromPolicy"]["internalIPs"]["nic0"]["ipAddress"]["address"];
    assert_eq!(
        ok(api.get(&path_of(reserved)))["address"],
        before["kept"][0]
    );

    api.write("DELETE", &manager, json!({}));
    assert!(api.stored("**/disks/*").is_empty());
    let listed = ok(api.get(&format!("{REGION}/addresses")));
    assert_eq!(
        json!(each(&listed["items"], "address")),
        json!([before["kept"][1]])
    );
}
