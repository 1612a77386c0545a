//! nginx, the ceiling, and moto, the best-known emulator of this kind.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::throughput::wrk;
use crate::emulator::{Api, Process, free_port};
use crate::{libraries, process};

const MOTO: [&str; 3] = ["moto==5.2.7", "flask", "flask-cors"];
/// moto picks the service by the credential's scope.
const FOR_EKS: &str = "AWS4-HMAC-SHA256 Credential=bench/20260101/us-east-1/eks/aws4_request";

/// Starts nginx as one process that serves `body` at `/reply.json`, and waits for its answer.
pub fn nginx(folder: &Path, body: &[u8]) -> Result<(Process, Api)> {
    let port = free_port()?;
    let root = folder.display();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {root};"));
    let config = format!(
        "daemon off; master_process off; pid {root}/nginx.pid; events {{}}\n\
         http {{ access_log off; keepalive_requests 100000000; default_type application/json; {}\n\
         server {{ listen 127.0.0.1:{port}; root {root}; }} }}",
        temporary.join(" ")
    );
    fs::write(folder.join("nginx.conf"), config)?;
    fs::write(folder.join("reply.json"), body)?;
    let program = process::find("nginx").unwrap_or("/usr/sbin/nginx".into());
    let mut process = Process::quiet(
        Command::new(program)
            .args(["-e", "stderr", "-c"])
            .arg(folder.join("nginx.conf")),
    )?;
    let api = Api::new(&format!("http://127.0.0.1:{port}"));
    process.await_answer(&api, "/reply.json")?;
    Ok((process, api))
}

/// Its nearest call to `clusters.get` is EKS's `DescribeCluster`.
pub fn moto(folder: &Path) -> Result<()> {
    let server = libraries::python_tools("moto", &MOTO)?.join("moto_server");
    let port = free_port()?;
    let api = Api::new(&format!("http://127.0.0.1:{port}"));
    let started = Instant::now();
    let mut process = Process::quiet(
        Command::new(server)
            .args(["-H", "127.0.0.1", "-p", &port.to_string()])
            .current_dir(folder),
    )?;
    process.await_answer(&api, "/")?;
    let start = started.elapsed().as_secs_f64();

    let cluster = br#"{"name": "bench", "roleArn": "arn:aws:iam::123456789012:role/bench", "resourcesVpcConfig": {}}"#;
    let (status, _) = api
        .send_with("POST", "/clusters", ("authorization", FOR_EKS), cluster)
        .context("moto")?;
    ensure!(status == 200, "moto answered {status} to CreateCluster");
    let rate = wrk(
        &format!("{}/clusters/bench", api.url()),
        &["-H", &format!("authorization: {FOR_EKS}")],
    )?;
    let memory = process.memory()? as f64 / 1e6;
    println!(
        "| moto, for scale | {rate:.0} requests/s, {start:.1} s to start, {memory:.0} MB | | | |"
    );
    Ok(())
}
