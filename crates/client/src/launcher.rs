//! What `exec`, `run` and `sweep` put around their commands: a sandbox, and a relay to the hosts that are allowed.

use std::io;
use std::process::{Child, Command};

use super::direct;
use super::sandbox::Sandbox;
use crate::relay::{Relay, UserProxy};

/// Google's APIs and the metadata server answer on these.
const WEB_PORTS: [u16; 2] = [80, 443];

/// Starts commands inside the sandbox, if there is one.
pub struct Launcher {
    sandbox: Option<Sandbox>,
    pub relay: Relay,
}

impl Launcher {
    /// `warn` hears if a sandbox is wanted and this system has none.
    pub fn new(
        direct: &[String],
        is_sandboxed: bool,
        warn: impl FnOnce(&str),
    ) -> Result<Launcher, String> {
        for host in direct {
            direct::check(host)?;
        }
        let proxy = UserProxy::from_env();
        // The user's own proxy leads to Google too.
        let mut closed = WEB_PORTS.to_vec();
        closed.extend(proxy.addresses().iter().map(|address| address.port));

        let mut sandbox = None;
        if is_sandboxed {
            match Sandbox::closing(&closed) {
                Ok(made) => sandbox = Some(made),
                Err(cause) => warn(&format!(
                    "this system has no sandbox, as {cause}, so a client that ignores the proxy can reach Google; \
                     --no-sandbox silences this"
                )),
            }
        }
        let is_shut_out = |port: u16| closed.contains(&port) && !proxy.is_on_loopback_port(port);
        let relays_loopback = sandbox.is_some() && listening_ports().into_iter().any(is_shut_out);
        Ok(Launcher {
            sandbox,
            relay: Relay {
                direct: direct.to_vec(),
                proxy,
                relays_loopback,
            },
        })
    }

    pub(super) fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    pub fn spawn(&self, mut command: Command) -> io::Result<Child> {
        self.confine(move || command.spawn())
    }

    /// The same on the current Tokio runtime.
    pub fn spawn_async(
        &self,
        mut command: tokio::process::Command,
    ) -> io::Result<tokio::process::Child> {
        let runtime = tokio::runtime::Handle::current();
        self.confine(move || {
            let _entered = runtime.enter();
            command.spawn()
        })
    }

    fn confine<T: Send + 'static>(
        &self,
        spawn: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        match &self.sandbox {
            Some(sandbox) => sandbox.confine(spawn),
            None => spawn(),
        }
    }
}

/// Whether an address of Linux's table, in little-endian hexadecimal, is a wildcard, `127.x.x.x` or `::1`.
fn is_on_loopback(address: &str) -> bool {
    address.ends_with("7F") || ["", "1000000"].contains(&address.trim_start_matches('0'))
}

/// The TCP ports on which something listens on loopback.
fn listening_ports() -> Vec<u16> {
    const LISTEN: &str = "0A";
    let mut ports = Vec::new();
    for table in ["/proc/net/tcp", "/proc/net/tcp6"] {
        for row in std::fs::read_to_string(table).unwrap_or_default().lines() {
            let columns: Vec<_> = row.split_whitespace().collect();
            if let [_, local, _, LISTEN, ..] = columns[..]
                && let Some((address, port)) = local.split_once(':')
                && is_on_loopback(address)
            {
                ports.extend(u16::from_str_radix(port, 16));
            }
        }
    }
    ports
}
