//! Requests a second, under `wrk -t1 -c16`.

use std::fs;
use std::path::Path;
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

/// The rate at which `url` gives successful replies.
pub fn wrk(url: &str, options: &[&str]) -> Result<f64> {
    let output = capture(Command::new("wrk").args(["-t1", "-c", CONNECTIONS, "-d", DURATION]).args(options).arg(url))?;
    ensure!(!output.contains("Non-2xx"), "{url} refused some requests:\n{output}");
    let rate = output.lines().find_map(|line| line.strip_prefix("Requests/sec:"));
    Ok(rate.with_context(|| format!("wrk gave no rate:\n{output}"))?.trim().parse()?)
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
    let (_nginx, nginx) = baselines::nginx(folder, &reply)?;

    // wrk cannot use a proxy, so a small Go program keeps as many tunnels busy.
    let (tunnel, ca, script) = (folder.join("tunnel"), folder.join("ca.pem"), folder.join("insert.lua"));
    capture(Command::new("go").args(["build", "-o"]).arg(&tunnel).arg(repository().join("xtask/src/bench/tunnel.go")))?;
    fs::write(&ca, plain.send("GET", "/_fauxzone/v1/ca.pem", &[])?.1)?;
    fs::write(&script, INSERT_SCRIPT)?;

    let [ceiling, get, with_rules, proxied, insert] = in_turns(rounds, |index| match index {
        0 => wrk(&format!("{}/reply.json", nginx.url()), &[]),
        1 => wrk(&format!("{}{cluster}", plain.url()), &[]),
        2 => wrk(&format!("{}{cluster}", ruled.url()), &[]),
        3 => {
            let proxy = plain.url().trim_start_matches("http://");
            let arguments = [proxy, "container.googleapis.com", &cluster, CONNECTIONS, DURATION];
            Ok(capture(Command::new(&tunnel).args(arguments).arg(&ca))?.trim().parse()?)
        }
        _ => {
            let networks = format!("{}/compute/v1/projects/writes/global/networks", written.url());
            let rate = wrk(&networks, &["-s", &script.to_string_lossy()]);
            // Inserts that were on their way when wrk stopped must land before the reset.
            std::thread::sleep(std::time::Duration::from_millis(200));
            written.ok("POST", "/_fauxzone/v1/reset?project=writes", &Value::Null).and(rate)
        }
    })?;

    let rate = |rate: f64| format!("{rate:.0} requests/s");
    println!("| nginx, serving the same {} bytes | {} | | | |", reply.len(), rate(ceiling));
    report("`clusters.get`, journal on", &rate(get), get / ceiling, " of nginx", AtLeast(0.8));
    report(
        "the same with 100 rules that do not match",
        &rate(with_rules),
        with_rules / get,
        " of the above",
        AtLeast(0.9),
    );
    report("the same through the HTTPS proxy", &rate(proxied), proxied / ceiling, " of nginx", AtLeast(0.5));
    report("`networks.insert` with its operation", &rate(insert), insert / ceiling, " of nginx", AtLeast(0.2));
    Ok(())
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
