//! The limits of `docs/limits.md`, tried on an emulator whose memory and CPU time are capped.
//!
//! Those on connections, idle time, the journal and all resources are tested beside their code, with smaller numbers.

mod clock;
mod growth;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};
use xtask::emulator::{self, Process};
use xtask::fixtures::{self, ZONE};
use xtask::hostile::garble::escape;

use crate::support::binary::{Folder, finish};
use crate::support::{Client, PATIENCE, ok, refused};

const COMPUTE: &str = "/compute/v1/projects/demo";
const FAULTS: &str = "/_fauxzone/v1/faults";

/// A command that is killed if it takes 2 GB of data or 60 s of CPU.
fn capped(arguments: &[&str]) -> Command {
    capped_under(&[], arguments)
}

/// The same, with more options for `ulimit`.
fn capped_under(limits: &[&str], arguments: &[&str]) -> Command {
    let limits: String = ["-d 2000000", "-t 60"]
        .iter()
        .chain(limits)
        .map(|limit| format!("ulimit {limit} && "))
        .collect();
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("{limits}exec \"$@\""),
        "sh",
        env!("CARGO_BIN_EXE_fauxzone"),
    ]);
    command.args(arguments);
    command
}

fn start() -> (Process, Client) {
    start_under(&[])
}

fn start_under(limits: &[&str]) -> (Process, Client) {
    let address = format!("127.0.0.1:{}", emulator::free_port().unwrap());
    let mut process =
        Process::quiet(&mut capped_under(limits, &["serve", "--listen", &address])).unwrap();
    let url = format!("http://{address}");
    process
        .await_answer(&emulator::Api::new(&url), COMPUTE)
        .unwrap();
    (process, Client::new(&url))
}

#[test]
fn objects_are_limited_each_and_together() {
    let (_process, api) = start();
    ok(api.post("/storage/v1/b?project=demo", json!({"name": "big"})));
    ok(api
        .send(
            "POST",
            "/upload/storage/v1/b/big/o?uploadType=media&name=part",
            &[],
            &vec![7; 16 << 20],
        )
        .unwrap());
    let compose = |name: &str, parts| {
        let sources = json!({"sourceObjects": vec![json!({"name": "part"}); parts]});
        api.post(&format!("/storage/v1/b/big/o/{name}/compose"), sources)
    };
    refused(compose("first", 17), 403, "at most 256 MiB");
    ok(compose("first", 16));
    refused(compose("second", 16), 403, "at most 512 MiB");
}

#[test]
fn oversized_and_bottomless_input_is_refused() {
    let (_process, api) = start();
    let networks = format!("{COMPUTE}/global/networks");
    let list = |parameter: &str, value: String| {
        api.get(&format!("{networks}?{parameter}={}", escape(value)))
    };
    let nest = |open: &str, inner: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), ")".repeat(depth))
    };

    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; (8 << 20) + 1]).unwrap();
    let gzip = [("content-encoding", "gzip")];
    refused(
        api.send("POST", &networks, &gzip, &bomb.finish().unwrap())
            .unwrap(),
        413,
        "8388608 bytes",
    );
    refused(
        api.send("POST", &networks, &[], "[".repeat(1 << 20).as_bytes())
            .unwrap(),
        400,
        "recursion limit",
    );

    refused(
        list("filter", "a".repeat(16_385)),
        400,
        "at most 16384 bytes",
    );
    ok(list("filter", nest("(", "a=b", 32)));
    refused(list("filter", nest("(", "a=b", 33)), 400, "at most 32 deep");
    refused(
        list("filter", "name eq (a{999}){999}".into()),
        400,
        "regular expression",
    );
    refused(
        list("fields", nest("items(", "name", 33)),
        400,
        "at most 32 deep",
    );
    refused(list("maxResults", "501".into()), 400, "500");
    refused(
        api.get(&format!(
            "/_fauxzone/v1/resources?name={}",
            "*".repeat(1001)
        )),
        400,
        "1000 characters",
    );
    refused(
        api.get(&format!("/compute/v1/projects/{}", "p".repeat(101))),
        400,
        "at most 100",
    );
    refused(
        api.post("/_fauxzone/v1/clock", json!({"advance": "87601h"})),
        400,
        "ten years",
    );

    let batch = "--b\n\nGET /x\n".repeat(1001) + "--b--";
    let multipart = [("content-type", "multipart/mixed; boundary=b")];
    refused(
        api.send("POST", "/batch/compute/v1", &multipart, batch.as_bytes())
            .unwrap(),
        400,
        "1000 parts",
    );
}

#[test]
fn an_oversized_snapshot_is_refused_before_it_is_sent() {
    let (_process, api) = start();
    let mut stream = TcpStream::connect(api.url.trim_start_matches("http://")).unwrap();
    let length = (1 << 30) + 1;
    write!(
        stream,
        "PUT /_fauxzone/v1/state HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n"
    )
    .unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(
        reply.starts_with("HTTP/1.1 413") && reply.contains("1073741824 bytes"),
        "{reply}"
    );
}

#[test]
fn huge_sizes_allocate_nothing() {
    const HUGE: u64 = 2_000_000_000;
    let (_process, api) = start();
    let groups = format!("{COMPUTE}/{ZONE}/instanceGroupManagers");
    let clusters = "/v1/projects/demo/locations/us-central1-a/clusters";
    ok(api.post(
        &format!("{COMPUTE}/global/instanceTemplates"),
        fixtures::template("t", "default"),
    ));
    ok(api.post(&groups, fixtures::group("g", "t", 0)));
    ok(api.post(clusters, fixtures::cluster("c")));
    let resources = || ok(api.get("/_fauxzone/v1/resources"));
    let before = resources();

    let regional = format!("{COMPUTE}/regions/us-central1/instanceGroupManagers");
    let tamper = json!({"when": {"resource": "**/instanceGroupManagers/g"}, "mutate": {"merge": {"targetSize": HUGE}}});
    for (path, body, text) in [
        (groups.clone(), fixtures::group("h", "t", HUGE), "1000"),
        (regional, fixtures::group("h", "t", HUGE), "2000"),
        (
            format!("{groups}/g/resize?size={HUGE}"),
            Value::Null,
            "1000",
        ),
        (
            clusters.into(),
            json!({"cluster": {"name": "d", "initialNodeCount": HUGE}}),
            "1000",
        ),
        (
            format!("{clusters}/c/nodePools/default-pool:setSize"),
            json!({"nodeCount": HUGE}),
            "1000",
        ),
        (FAULTS.into(), tamper, "1000"),
    ] {
        refused(api.post(&path, body), 400, text);
    }
    assert_eq!(resources(), before);
}

#[test]
fn rules_and_projects_are_counted() {
    let (_process, api) = start();
    let rule = json!({"when": {"method": "compute.networks.delete"}, "reply": {"status": 503}});
    for _ in 0..1000 {
        _ = api.fault(rule.clone());
    }
    refused(api.post(FAULTS, rule), 400, "at most 1000 rules");

    let mut snapshot = ok(api.get("/_fauxzone/v1/state"));
    let empty = json!({"drawn": 0, "serial": 0, "resources": {}, "tasks": [], "finished": []});
    snapshot["projects"] = (0..10_000)
        .map(|number| (format!("p{number}"), empty.clone()))
        .collect();
    ok(api.put("/_fauxzone/v1/state", snapshot));
    refused(
        api.get("/compute/v1/projects/one-more"),
        403,
        "at most 10000 projects",
    );
}

#[test]
fn scenarios_are_bounded_in_size_depth_and_expansion() {
    let aliases: String = (1..30)
        .map(|n| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)))
        .collect();
    for (text, refusal) in [
        (format!("# {}\n", "x".repeat(4 << 20)), "limit of 4 MiB"),
        (
            format!("x-deep: {}{}\n", "[".repeat(70), "]".repeat(70)),
            "more than 64 deep",
        ),
        (format!("x-0: &a0 text\n{aliases}"), "limit of 16 MiB"),
    ] {
        let folder = Folder::with(&[("s.yaml", &format!("version: 1\n{text}"))]);
        finish(capped(&["check"]).arg(folder.path("s.yaml"))).expect(2, &[refusal]);
    }
}

#[test]
fn a_batch_stops_when_its_replies_are_too_large_and_keeps_those_that_it_has() {
    let (_process, api) = start();
    let mut template = fixtures::template("t", "default");
    template["properties"]["metadata"] =
        json!({"items": [{"key": "k", "value": "v".repeat(6000)}]});
    ok(api.post(&format!("{COMPUTE}/global/instanceTemplates"), template));
    ok(api.post(
        &format!("{COMPUTE}/{ZONE}/instanceGroupManagers"),
        fixtures::group("g", "t", 500),
    ));

    let insert = |name| {
        format!(
            "--b\n\nPOST {COMPUTE}/global/networks\n\n{}\n",
            fixtures::network(name)
        )
    };
    let lists = format!("--b\n\nGET {COMPUTE}/{ZONE}/instances\n").repeat(998);
    let batch = format!("{}{lists}{}--b--", insert("early"), insert("late"));
    let multipart = [("content-type", "multipart/mixed; boundary=b")];
    let reply = ok(api
        .send("POST", "/batch/compute/v1", &multipart, batch.as_bytes())
        .unwrap());
    let reply = reply.as_str().unwrap();
    assert!(
        (64 << 20..72 << 20).contains(&reply.len()),
        "{}",
        reply.len()
    );

    let parts: Vec<&str> = reply.split("\r\nHTTP/1.1 ").skip(1).collect();
    assert_eq!(parts.len(), 1000);
    assert!(
        parts[0].starts_with("200 ") && parts[0].contains("networks/early"),
        "{}",
        parts[0]
    );
    for part in parts.iter().skip_while(|part| part.starts_with("200 ")) {
        assert!(
            part.starts_with("413 ") && part.contains("not made") && part.contains("64 MiB"),
            "{part}"
        );
    }
    assert_eq!(
        ["early", "late"].map(|name| api.get(&format!("{COMPUTE}/global/networks/{name}")).0),
        [200, 404]
    );
}

#[test]
fn every_connection_is_answered_however_few_files_may_be_open() {
    // A soft limit can be raised, and a hard one leaves room for 128 connections.
    for (limit, served) in [("-S -n 256", 300..=300), ("-n 256", 127..=128)] {
        let (_process, api) = start_under(&[limit]);
        let mut held = Vec::new();
        let mut refusals = 0;
        for _ in 0..300 {
            let mut stream = TcpStream::connect(api.url.trim_start_matches("http://")).unwrap();
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
            stream
                .write_all(b"GET /_fauxzone/v1/health HTTP/1.1\r\nhost: localhost\r\n\r\n")
                .unwrap();
            let mut status = String::new();
            BufReader::new(&stream).read_line(&mut status).unwrap();
            if !status.starts_with("HTTP/1.1 200 ") {
                assert!(
                    status.starts_with("HTTP/1.1 503 ") && status.contains("ulimit -n"),
                    "{status}"
                );
                refusals += 1;
            }
            held.push(stream);
        }
        assert!(
            served.contains(&(300 - refusals)),
            "{limit}: {refusals} were refused"
        );
    }
}
