//! Who may use the control API.

use std::net::IpAddr;

use http::request::Parts;
use http::{StatusCode, header};
use ring::digest::{SHA256, digest};

use super::{BASE, Failure};
use crate::{Options, front};

/// Refuses requests that a web page of another origin may have sent, and those that lack a required token.
pub(super) fn admit(options: &Options, head: &Parts) -> Result<(), Failure> {
    let forbid = |message: String| Err(Failure(StatusCode::FORBIDDEN, message));
    let text = |name: &str| {
        head.headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let route = head.uri.path().strip_prefix(BASE);

    // A page on another site can point its own name at 127.0.0.1, and so count as the same origin.
    let host = front::host(head);
    if options.listen.ip().is_loopback() && !is_loopback(host) {
        return forbid(format!(
            "the emulator listens on loopback, so its control API answers to localhost and not to `{host}`; \
             to reach it by another name, give --listen another address"
        ));
    }
    let origin = text("origin").map(|origin| {
        origin
            .split_once("://")
            .map_or(origin, |(_, authority)| authority)
    });
    let foreign_origin =
        origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(front::authority(head)));
    let foreign_site =
        route.is_some() && matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));
    if foreign_origin || foreign_site {
        return forbid("the control API refuses requests from pages of another origin".into());
    }

    let Some(token) = &options.control_token else {
        return Ok(());
    };
    if matches!(route, None | Some("health")) {
        return Ok(());
    }
    let offered = text(header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let offered = offered
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, token)| token);
    // Comparing digests keeps the time taken from telling how much of a guess was right.
    if digest(&SHA256, offered.trim().as_bytes()).as_ref()
        == digest(&SHA256, token.as_bytes()).as_ref()
    {
        return Ok(());
    }
    let message = "the control API needs its token: pass --control-token, or send `Authorization: Bearer TOKEN`";
    Err(Failure(StatusCode::UNAUTHORIZED, message.into()))
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse()
            .is_ok_and(|ip: IpAddr| ip.is_loopback())
}
