//! The one etcd, in which each cluster has a prefix. Saving a cluster's objects is copying what is under it.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde_json::{Value, json};

use super::setup::words;
use fauxzone_model::world::Json;

/// A socket in the working folder. etcd wants its name to look like a host and a port.
pub(super) const URL: &str = "unix://etcd:0";
const PATIENCE: Duration = Duration::from_secs(30);

/// Values in base64, by key without the prefix.
pub(super) type Objects = BTreeMap<String, String>;

pub(super) fn flags() -> Vec<String> {
    words(&format!(
        "--data-dir=data --unsafe-no-fsync --heartbeat-interval=10 --election-timeout=100 --listen-client-urls={URL} \
         --advertise-client-urls={URL} --listen-peer-urls=unix://peer:0 --initial-advertise-peer-urls=unix://peer:0 \
         --initial-cluster=default=unix://peer:0"
    ))
}

pub(super) fn socket(folder: &Path) -> PathBuf {
    folder.join(URL.trim_start_matches("unix://"))
}

#[cfg(unix)]
fn connect(folder: &Path) -> io::Result<impl Read + Write + use<>> {
    let stream = std::os::unix::net::UnixStream::connect(socket(folder))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    Ok(stream)
}

#[cfg(not(unix))]
fn connect(_: &Path) -> io::Result<io::Empty> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Calls its JSON gateway. This blocks, since snapshots are also taken where there is no runtime.
fn call(folder: &Path, method: &str, request: &Value) -> Result<Value, String> {
    let exchange = || {
        let (mut stream, body, mut reply) = (connect(folder)?, request.to_string(), String::new());
        let head = format!(
            "POST /v3/kv/{method} HTTP/1.0\r\nhost: localhost\r\ncontent-length: {}\r\n",
            body.len()
        );
        stream.write_all(format!("{head}\r\n{body}").as_bytes())?;
        stream.read_to_string(&mut reply).map(|_| reply)
    };
    let reply = exchange().map_err(|error| format!("etcd does not answer: {error}"))?;
    let body = reply.split_once("\r\n\r\n").map_or("", |(_, body)| body);
    let answer = serde_json::from_str::<Value>(body)
        .ok()
        .filter(|answer| answer.has("header"));
    answer.ok_or_else(|| format!("etcd answered: {body}"))
}

/// The keys that start with `PREFIX/`. The character after the slash is `0`.
fn range(prefix: &str) -> Value {
    json!({"key": BASE64.encode(format!("{prefix}/")), "range_end": BASE64.encode(format!("{prefix}0"))})
}

/// Leaves out what expires by itself, such as events, and the API server's leases on its own identity.
pub(super) fn dump(folder: &Path, prefix: &str) -> Result<Objects, String> {
    let entry = |pair: &Value| {
        let key = String::from_utf8(BASE64.decode(pair.text("key")).ok()?)
            .ok()?
            .strip_prefix(prefix)?
            .to_owned();
        let is_passing = pair.has("lease") || key.starts_with("/leases/kube-system/apiserver-");
        if is_passing {
            None
        } else {
            Some((key, pair.text("value").to_owned()))
        }
    };
    Ok(call(folder, "range", &range(prefix))?
        .list("kvs")
        .iter()
        .filter_map(entry)
        .collect())
}

pub(super) fn load(folder: &Path, prefix: &str, objects: &Objects) -> Result<(), String> {
    for (key, value) in objects {
        let pair = json!({"key": BASE64.encode(format!("{prefix}{key}")), "value": value});
        call(folder, "put", &pair).map_err(|cause| format!("cannot restore {key}: {cause}"))?;
    }
    Ok(())
}

pub(super) fn clear(folder: &Path, prefix: &str) -> Result<(), String> {
    call(folder, "deleterange", &range(prefix)).map(drop)
}
