//! Small requests that ask for much: the work grows no faster than the job, or is refused.

use serde_json::{Value, json};
use xtask::emulator::Process;
use xtask::fixtures;

use super::{COMPUTE, start};
use crate::support::{Client, ok, refused};

const MANAGERS: &str = "/compute/v1/projects/demo/regions/us-central1/instanceGroupManagers";

fn template(api: &Client, name: &str, change: impl FnOnce(&mut Value)) -> (u16, Value) {
    let mut body = fixtures::template(name, "default");
    change(&mut body["properties"]);
    api.post(&format!("{COMPUTE}/global/instanceTemplates"), body)
}

fn with_group(size: u64) -> (Process, Client) {
    let (process, api) = start();
    for name in ["old", "new"].iter() {
        drop(ok(template(&api, name, |_| ())));
    }
    ok(api.post(MANAGERS, fixtures::group("g", "old", size)));
    (process, api)
}

#[cfg(target_os = "linux")]
fn cpu_of(process: &Process, work: impl FnOnce()) -> f64 {
    let before = process.cpu_seconds().unwrap();
    work();
    process.cpu_seconds().unwrap() - before
}

#[test]
fn deleting_every_instance_of_a_large_group_fits_in_memory() {
    let (_process, api) = with_group(1500);
    api.fault(json!({"when": {"resource": "**/instances/*"}, "mutate": {"delete": true}}));
    assert_eq!(
        ok(api.get(&format!("{MANAGERS}/g")))["currentActions"]["none"],
        1500
    );
}

/// Eight times the size would take 64 times as long if each step looked at every member.
#[cfg(target_os = "linux")]
#[test]
fn a_rollout_takes_time_in_proportion_to_its_group() {
    let [small, large] = [60, 480].map(|size| {
        let (process, api) = with_group(size);
        api.stop_clock();
        cpu_of(&process, || {
            let change =
                json!({"instanceTemplate": "global/instanceTemplates/new", "updatePolicy": {"type": "PROACTIVE"}});
            ok(api.patch(&format!("{MANAGERS}/g"), change));
            api.advance("24h");
            assert_eq!(ok(api.get(&format!("{MANAGERS}/g")))["status"]["versionTarget"]["isReached"], true);
        })
    });
    assert!(large < 20.0 * small, "{small} s and {large} s");
}

#[cfg(target_os = "linux")]
#[test]
fn a_subnetwork_costs_the_same_however_many_its_network_has() {
    let (process, api) = start();
    ok(api.post(
        &format!("{COMPUTE}/global/networks"),
        fixtures::network("n"),
    ));
    let insert = |numbers: std::ops::Range<u32>| {
        for number in numbers {
            let body = fixtures::subnetwork(
                &format!("s{number}"),
                "n",
                &format!("10.{}.{}.0/24", number / 256, number % 256),
            );
            ok(api.post(&format!("{COMPUTE}/regions/us-central1/subnetworks"), body));
        }
    };
    let [first, _, last] =
        [0..300, 300..1200, 1200..1500].map(|numbers| cpu_of(&process, || insert(numbers)));
    assert!(last < 3.0 * first, "{first} s and {last} s");
    for range in ["10.0.0.0/8", "10.5.0.0/17", "10.5.7.0/24", "10.5.7.8/29"] {
        let body = fixtures::subnetwork("over", "n", range);
        refused(
            api.post(&format!("{COMPUTE}/regions/us-central1/subnetworks"), body),
            400,
            "conflicts with",
        );
    }
}

#[test]
fn a_large_value_cannot_be_copied_into_a_large_group() {
    let (_process, api) = start();
    let metadata = |sizes: &[usize]| {
        let items: Vec<_> = sizes
            .iter()
            .enumerate()
            .map(|(at, size)| json!({"key": format!("k{at}"), "value": "x".repeat(*size)}))
            .collect();
        template(&api, "big", |properties| {
            properties["metadata"] = json!({ "items": items })
        })
    };
    refused(
        metadata(&[2_500_000]),
        413,
        "maximum size 262144 character(s)",
    );
    refused(
        metadata(&[200_000; 3]),
        413,
        "maximum size 524288 character(s)",
    );
    ok(metadata(&[200_000; 2]));
    refused(
        api.post(MANAGERS, fixtures::group("g", "big", 2000)),
        403,
        "at most 512 MiB in one change",
    );
    assert!(api.stored("**/instances/*").is_empty());
}
