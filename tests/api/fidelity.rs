//! The fidelity command, on small made-up recordings.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::binary::Folder;

const GLOBAL: &str = "https://www.googleapis.com/compute/v1/projects/${projectId}/global";

fn exchange(method: &str, path: &str, request: Value, status: u16, response: Value) -> Value {
    json!({"method": method, "url": format!("{GLOBAL}/{path}"), "request": request, "status": status, "response": response})
}

fn operation(status: &str) -> Value {
    let target = format!("{GLOBAL}/networks/${{networkID}}");
    json!({"name": "${operationID}", "operationType": "insert", "targetLink": target, "status": status})
}

fn replay(exchanges: &[Value]) -> String {
    let lines: String = exchanges.iter().map(|exchange| format!("{exchange}\n")).collect();
    let folder = Folder::with(&[("made-up.jsonl", &lines)]);
    let report = xtask::fidelity::measure(Path::new(env!("CARGO_BIN_EXE_fauxzone")), &folder.path(""), &[]);
    report.unwrap().render(true).unwrap()
}

fn insert(mtu: u32) -> Value {
    let network = json!({"name": "${networkID}", "autoCreateSubnetworks": false, "mtu": mtu});
    exchange("POST", "networks", network, 200, operation("RUNNING"))
}

fn read(fields: &str, network: Value) -> Value {
    exchange("GET", &format!("networks/${{networkID}}?fields={fields}"), Value::Null, 200, network)
}

#[test]
fn generated_values_match_by_shape_and_all_else_exactly() {
    let network = json!({
        "name": "${networkID}", "id": "8027499122034315935", "creationTimestamp": "2020-01-02T03:04:05.678-07:00",
        "mtu": 1461, "unheardOf": true,
    });
    let report = replay(&[insert(1500), read("name,id,creationTimestamp,mtu,kind", network)]);
    let mut flaws: Vec<_> = report.lines().filter(|line| line.contains("GET networks/*")).collect();
    flaws.iter_mut().for_each(|line| *line = line.split("  <-").next().unwrap().trim());
    flaws.sort();
    let expected = [
        "1 different  GET networks/* mtu",
        "1 extra      GET networks/* kind",
        "1 missing    GET networks/* unheardOf",
    ];
    assert_eq!(flaws, expected, "{report}");
}

#[test]
fn one_placeholder_can_cover_two_resources() {
    let poll = exchange("GET", "operations/${operationID}", Value::Null, 200, operation("DONE"));
    let reads = [1500, 1400].map(|mtu| read("mtu", json!({"mtu": mtu})));
    let report = replay(&[&[insert(1500), insert(1400), poll][..], &reads].concat());
    assert!(report.contains("0 of 5 statuses differ") && !report.contains("GET networks"), "{report}");
}

#[test]
fn what_cannot_be_replayed_counts_as_wrong() {
    let report = replay(&[exchange("GET", "operations/${operationID}", Value::Null, 200, operation("DONE"))]);
    assert!(report.contains("made-up:1 GET operations/*: Google 200, fauxzone not replayed"), "{report}");
    assert!(report.ends_with("\n0 of 5 fields match (0.0%)\n"), "{report}");
}
