//! Tells which connections are meant for another server, and so go to the launcher's [`Relay`].

use http::uri::Authority;
use http::{HeaderMap, Request, Uri, Version, header};
use hyper::body::Incoming;
use tokio::net::TcpStream;

use super::{Shared, is_google_host};
use fauxzone_client::direct;
use fauxzone_client::relay::Relay;

pub(super) use fauxzone_client::relay::Address;

impl Shared {
    /// The relay, if there is one and it allows this address.
    pub(super) fn relay_for(&self, to: &Address) -> Option<&Relay> {
        let relay = &self.options.launcher.as_ref()?.relay;
        if relay.allows(to) { Some(relay) } else { None }
    }
}

/// The other server that a plain HTTP request is meant for, if this emulator has a relay.
pub(super) fn destination(shared: &Shared, request: &Request<Incoming>) -> Option<Address> {
    shared.options.launcher.as_ref()?;
    let authority = meant_authority(shared, request.version(), request.uri(), request.headers())?;
    Some(Address::of(&authority, 80))
}

/// HTTP/1 clients put a host in the request line only when they take the server for a proxy. A request that a hook has
/// redirected names its host in the header, with no port.
pub(super) fn meant_authority(
    shared: &Shared,
    version: Version,
    uri: &Uri,
    headers: &HeaderMap,
) -> Option<Authority> {
    if version >= Version::HTTP_2 {
        return None;
    }
    if let Some(authority) = uri.authority() {
        let is_own = authority == shared.url.trim_start_matches("http://");
        return if is_own {
            None
        } else {
            Some(authority.clone())
        };
    }
    shared.options.launcher.as_ref()?;
    let named: Authority = headers.get(header::HOST)?.to_str().ok()?.parse().ok()?;
    let is_redirected = named.port().is_none() && is_remote_name(named.host());
    if is_redirected { Some(named) } else { None }
}

/// The other server that a TLS connection is meant for, if a hook has redirected it here. It leaves the bytes unread.
pub(super) async fn redirected_handshake(shared: &Shared, stream: &TcpStream) -> Option<Address> {
    shared.options.launcher.as_ref()?;
    // A client writes its first message at once, and loopback delivers it whole.
    let mut bytes = vec![0; 16 << 10];
    let length = stream.peek(&mut bytes).await.ok()?;
    let mut acceptor = rustls::server::Acceptor::default();
    let mut unread = &bytes[..length];
    while !unread.is_empty() {
        acceptor.read_tls(&mut unread).ok()?;
    }
    let accepted = acceptor.accept().ok()??;
    let to = Address {
        host: accepted.client_hello().server_name()?.to_ascii_lowercase(),
        port: 443,
    };
    let is_answered = is_google_host(&to.host) && shared.relay_for(&to).is_none();
    if is_answered || !is_remote_name(&to.host) {
        return None;
    }
    Some(to)
}

fn is_remote_name(host: &str) -> bool {
    host.contains('.') && !direct::is_loopback(host)
}
