//! Requests a second, under `wrk -t1 -c16`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Target::AtLeast;
use super::{baselines, in_turns, report};
use crate::emulator::{self, Api};
use crate::fixtures;
use crate::process::{capture, repository};

const CLUSTERS: &str = "/v1/projects/demo/locations/us-central1/clusters";
const CONNECTIONS: &str = "16";
const DURATION: &str = "2s";

const INSERT_SCRIPT: &str = r#"
local count = 0
request = function()
  count = count + 1
  return wrk.format("POST", nil, nil, '{"name": "n' .. count .. '", "autoCreateSubnetworks": false}')
end
"#;

/// Makes each request's URL its own, so that no cache anywhere could answer.
const DISTINCT_SCRIPT: &str = r#"
local count = 0
request = function()
  count = count + 1
  return wrk.format(nil, wrk.path .. "&quotaUser=u" .. count)
end
"#;

/// The rate at which `url` gives successful replies.
pub fn wrk(url: &str, options: &[&str]) -> Result<f64> {
    let output = capture(
        Command::new("wrk")
            .args(["-t1", "-c", CONNECTIONS, "-d", DURATION])
            .args(options)
            .arg(url),
    )?;
    ensure!(
        !output.contains("Non-2xx"),
        "{url} refused some requests:\n{output}"
    );
    let rate = output
        .lines()
        .find_map(|line| line.strip_prefix("Requests/sec:"));
    Ok(rate
        .with_context(|| format!("wrk gave no rate:\n{output}"))?
        .trim()
        .parse()?)
}

pub fn measure(binary: &Path, folder: &Path, rounds: usize) -> Result<()> {
    let cluster = format!("{CLUSTERS}/bench");
    let start = || -> Result<_> {
        let (process, api) = emulator::serve(binary, &["--log", "off"])?;
        api.ok("POST", CLUSTERS, &fixtures::cluster("bench"))?;
        Ok((process, api))
    };
    let ((_plain, plain), (_ruled, ruled)) = (start()?, start()?);
    // Writes leave a heap and a journal that slow the next reads, so they get an emulator of their own.
    let (_written, written) = start()?;
    add_idle_rules(&ruled)?;
    let reply = plain.send("GET", &cluster, &[])?.1;
    let (nginx_process, nginx) = baselines::nginx(folder, &reply)?;

    // wrk cannot use a proxy, so a small Go program keeps as many tunnels busy.
    let (tunnel, ca, script) = (
        build_go("tunnel", folder)?,
        folder.join("ca.pem"),
        folder.join("insert.lua"),
    );
    fs::write(&ca, plain.send("GET", "/_fauxzone/v1/ca.pem", &[])?.1)?;
    fs::write(&script, INSERT_SCRIPT)?;

    let [ceiling, get, proxied, insert] = in_turns(rounds, |index| match index {
        0 => wrk(&format!("{}/reply.json", nginx.url()), &[]),
        1 => wrk(&format!("{}{cluster}", plain.url()), &[]),
        2 => {
            let proxy = plain.url().trim_start_matches("http://");
            let arguments = [
                proxy,
                "container.googleapis.com",
                &cluster,
                CONNECTIONS,
                DURATION,
            ];
            Ok(capture(Command::new(&tunnel).args(arguments).arg(&ca))?
                .trim()
                .parse()?)
        }
        _ => {
            let networks = format!(
                "{}/compute/v1/projects/writes/global/networks",
                written.url()
            );
            let rate = wrk(&networks, &["-s", &script.to_string_lossy()]);
            // Inserts that were on their way when wrk stopped must land before the reset.
            std::thread::sleep(std::time::Duration::from_millis(200));
            written
                .ok("POST", "/_fauxzone/v1/reset?project=writes", &Value::Null)
                .and(rate)
        }
    })?;

    let rate = |rate: f64| format!("{rate:.0} requests/s");
    println!(
        "| nginx, serving the same {} bytes | {} | | | |",
        reply.len(),
        rate(ceiling)
    );
    report(
        "`clusters.get`, repeated, from the reply cache",
        &rate(get),
        get / ceiling,
        " of nginx",
        AtLeast(0.8),
    );
    report(
        "the same through the HTTPS proxy",
        &rate(proxied),
        proxied / ceiling,
        " of nginx",
        AtLeast(0.5),
    );
    report(
        "`networks.insert` with its operation",
        &rate(insert),
        insert / ceiling,
        " of nginx",
        AtLeast(0.2),
    );
    drop(nginx_process);

    let instances = format!("/compute/v1/projects/fleet/{}/instances", fixtures::ZONE);
    for number in 0..500 {
        plain.ok(
            "POST",
            &instances,
            &fixtures::instance(&format!("vm-{number}"), "default"),
        )?;
    }

    let script = folder.join("distinct.lua");
    fs::write(&script, DISTINCT_SCRIPT)?;
    let distinct = |api: &Api, path: &str| {
        wrk(
            &format!("{}{path}?prettyPrint=false", api.url()),
            &["-s", &script.to_string_lossy()],
        )
    };
    for (what, path, target) in [
        ("`clusters.get`", &cluster, 0.4),
        ("a list of 500 instances", &instances, 0.2),
    ] {
        let reply = plain
            .send("GET", &format!("{path}?prettyPrint=false"), &[])?
            .1;
        let (_nginx, nginx) = baselines::nginx(folder, &reply)?;
        let [ceiling, read] = in_turns(rounds, |index| {
            if index == 0 {
                distinct(&nginx, "/reply.json")
            } else {
                distinct(&plain, path)
            }
        })?;
        let measured = format!(
            "{}, and nginx {ceiling:.0} for the same {} bytes",
            rate(read),
            reply.len()
        );
        report(
            &format!("{what}, uncached"),
            &measured,
            read / ceiling,
            " of nginx",
            AtLeast(target),
        );
    }
    let rpc = build_go("rpc", folder)?;
    let arguments = [
        plain.url().trim_start_matches("http://"),
        &cluster["/v1/".len()..],
        CONNECTIONS,
        DURATION,
    ];
    let [rest, grpc] = in_turns(rounds, |index| match index {
        0 => distinct(&plain, &cluster),
        _ => Ok(capture(Command::new(&rpc).args(arguments))?
            .trim()
            .parse()?),
    })?;
    let measured = format!("{}, and {rest:.0} over REST", rate(grpc));
    report(
        "`GetCluster` over gRPC, uncached",
        &measured,
        grpc / rest,
        " of REST",
        AtLeast(0.5),
    );
    let [without, with] = in_turns(rounds, |index| distinct([&plain, &ruled][index], &cluster))?;
    let measured = format!("{}, and {without:.0} with none", rate(with));
    report(
        "`clusters.get`, uncached, with 100 rules that do not match",
        &measured,
        with / without,
        " ×",
        AtLeast(0.9),
    );
    Ok(())
}

fn build_go(name: &str, folder: &Path) -> Result<PathBuf> {
    let (source, program) = (
        repository().join(format!("xtask/src/bench/{name}.go")),
        folder.join(name),
    );
    capture(
        Command::new("go")
            .args(["build", "-o"])
            .arg(&program)
            .arg(source),
    )?;
    Ok(program)
}

/// A third miss by method, a third by resource, and a third are views of other resources.
fn add_idle_rules(api: &Api) -> Result<()> {
    (0..100).try_for_each(|number| {
        let other = format!("**/clusters/other-{number}");
        let rule = match number % 3 {
            0 => json!({"when": {"method": "compute.networks.delete"}, "reply": {"status": 503}}),
            1 => json!({"when": {"method": "container.clusters.get", "resource": other}, "reply": {"status": 503}}),
            _ => json!({"when": {"resource": other}, "view": {"remove": ["addonsConfig"]}}),
        };
        api.ok("POST", "/_fauxzone/v1/faults", &rule).map(drop)
    })
}
