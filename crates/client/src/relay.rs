//! Carries a launched command's connections to the hosts that it may reach, through the user's own proxy if there is
//! one. Only `exec`, `run` and `sweep` have a relay; `serve` connects to nothing.

use std::error::Error;
use std::time::Duration;

use http::uri::{Authority, Scheme};
use http::{Request, Response, Uri, header};
use hyper::body::Incoming;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tower::ServiceExt;

use crate::{NOWHERE, direct};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

type Failure = Box<dyn Error + Send + Sync>;

/// A lower-case host, and a port.
#[derive(Clone)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl Address {
    pub fn of(authority: &Authority, default_port: u16) -> Address {
        let host = authority.host().trim_end_matches('.').to_ascii_lowercase();
        Address {
            host,
            port: authority.port_u16().unwrap_or(default_port),
        }
    }

    fn uri(&self, scheme: &Scheme) -> Result<Uri, Failure> {
        Ok(format!("{scheme}://{}:{}", self.host, self.port).parse()?)
    }
}

/// The proxy that this process's own environment names.
pub(super) struct UserProxy {
    matcher: Matcher,
    /// Whether it is an emulator that launched this process, and so relays.
    is_emulator: bool,
}

impl UserProxy {
    pub(super) fn from_env() -> UserProxy {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let named = variable("HTTPS_PROXY");
        let is_emulator = !named.is_empty() && named == variable("FAUXZONE_URL");
        // What `fauxzone env` left in the shell relays nothing.
        let is_dead_end =
            named == NOWHERE || (is_emulator && variable("FAUXZONE_SANDBOX").is_empty());
        let matcher = if is_dead_end {
            Matcher::builder().build()
        } else {
            Matcher::from_env()
        };
        UserProxy {
            matcher,
            is_emulator,
        }
    }

    /// Where a command could ask it for Google.
    pub(super) fn addresses(&self) -> Vec<Address> {
        if self.is_emulator {
            return Vec::new();
        }
        let mut addresses = Vec::new();
        // `NO_PROXY` may cover Google, so this asks about a host that it will not.
        for target in ["http://host.invalid", "https://host.invalid"] {
            if let Some(proxy) = self.matcher.intercept(&Uri::from_static(target)) {
                addresses.extend(proxy_address(&proxy));
            }
        }
        addresses
    }

    pub(super) fn is_on_loopback_port(&self, port: u16) -> bool {
        self.addresses()
            .iter()
            .any(|address| address.port == port && direct::is_loopback(&address.host))
    }
}

fn proxy_address(proxy: &Intercept) -> Option<Address> {
    let default_port = match proxy.uri().scheme_str() {
        Some("http") => 80,
        Some("https") => 443,
        _ => 1080,
    };
    Some(Address::of(proxy.uri().authority()?, default_port))
}

/// Makes the connections that the sandbox does not let a command make itself.
pub struct Relay {
    /// The hosts of `--direct`.
    pub(crate) direct: Vec<String>,
    pub(crate) proxy: UserProxy,
    /// Whether a service on this machine has a port that the sandbox closes, so that clients reach loopback this way.
    pub(crate) relays_loopback: bool,
}

impl Relay {
    pub fn allows(&self, to: &Address) -> bool {
        if direct::is_loopback(&to.host) && self.relays_loopback {
            return !self.proxy.is_on_loopback_port(to.port);
        }
        direct::allows(&self.direct, &to.host, to.port)
    }

    /// Opens a connection that carries bytes to an allowed host unchanged.
    pub async fn connect(&self, to: &Address) -> Result<TcpStream, String> {
        let failed = |cause: Failure| cannot_relay(to, &*cause);
        let proxy = self.proxy_for(to, &Scheme::HTTPS).map_err(failed)?;
        open(to, proxy).await.map_err(failed)
    }

    /// Passes a plain HTTP request on to an allowed host.
    pub async fn forward(
        &self,
        to: &Address,
        request: Request<Incoming>,
    ) -> Result<Response<Incoming>, String> {
        self.send(to, request)
            .await
            .map_err(|cause| cannot_relay(to, &*cause))
    }

    async fn send(
        &self,
        to: &Address,
        mut request: Request<Incoming>,
    ) -> Result<Response<Incoming>, Failure> {
        let path = request
            .uri()
            .path_and_query()
            .map_or("/", |path| path.as_str())
            .to_owned();
        request.headers_mut().remove("proxy-connection");
        request.headers_mut().remove(header::PROXY_AUTHORIZATION);
        let stream = match self.proxy_for(to, &Scheme::HTTP)? {
            // Proxies commonly refuse a tunnel to port 80, and expect the request itself.
            Some(proxy) if proxy.uri().scheme() == Some(&Scheme::HTTP) => {
                *request.uri_mut() = format!("http://{}:{}{path}", to.host, to.port).parse()?;
                if let Some(credentials) = proxy.basic_auth() {
                    request
                        .headers_mut()
                        .insert(header::PROXY_AUTHORIZATION, credentials.clone());
                }
                connector().oneshot(proxy.uri().clone()).await?.into_inner()
            }
            proxy => {
                *request.uri_mut() = path.parse()?;
                open(to, proxy).await?
            }
        };
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(sender.send_request(request).await?)
    }

    fn proxy_for(&self, to: &Address, scheme: &Scheme) -> Result<Option<Intercept>, Failure> {
        if direct::is_loopback(&to.host) {
            return Ok(None);
        }
        Ok(self.proxy.matcher.intercept(&to.uri(scheme)?))
    }
}

fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
    connector
}

/// Connects to an address, through a tunnel in the user's proxy if one is given.
async fn open(to: &Address, proxy: Option<Intercept>) -> Result<TcpStream, Failure> {
    let target = to.uri(&Scheme::HTTPS)?;
    let Some(proxy) = proxy else {
        return Ok(connector().oneshot(target).await?.into_inner());
    };
    let place = proxy_address(&proxy)
        .ok_or("your proxy's URL has no host")?
        .uri(&Scheme::HTTP)?;
    let stream = match proxy.uri().scheme_str().unwrap_or_default() {
        "http" => {
            let mut tunnel = Tunnel::new(place, connector());
            if let Some(credentials) = proxy.basic_auth() {
                tunnel = tunnel.with_auth(credentials.clone());
            }
            tunnel.oneshot(target).await?
        }
        "socks5" | "socks5h" => {
            let mut socks = SocksV5::new(place, connector());
            if let Some((user, password)) = proxy.raw_auth() {
                socks = socks.with_auth(user.into(), password.into());
            }
            socks.oneshot(target).await?
        }
        other => {
            return Err(format!(
                "your proxy's URL starts with {other}://, and only http and socks5 work"
            )
            .into());
        }
    };
    Ok(stream.into_inner())
}

/// The message for a failed connection, with the whole chain of its causes.
fn cannot_relay(to: &Address, error: &(dyn Error + 'static)) -> String {
    let causes: Vec<_> = std::iter::successors(Some(error), |error| (*error).source())
        .map(ToString::to_string)
        .collect();
    format!(
        "fauxzone cannot relay to {}:{}: {}",
        to.host,
        to.port,
        causes.join(": ")
    )
}
