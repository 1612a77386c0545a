//! The gRPC transport. `request` decodes an RPC into a call to the method that its descriptor binds it to, the engine
//! executes that like any other, and `reply` encodes the answer. No method has code of its own.

pub(super) mod reflection;
mod reply;
mod request;

use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, StatusCode, header};
use percent_encoding::{AsciiSet, CONTROLS};

use super::upload::Refusal;
use super::{ApiRequest, Shared, front};
use fauxzone_engine::{Response, Trace};
use request::Decoded;

pub(super) const CONTENT_TYPE: &str = "application/grpc";

/// A message comes after a byte that says whether it is compressed, and four with its length.
const PREFIX_BYTES: usize = 5;

const IN_MESSAGE: &AsciiSet = &CONTROLS.add(b'%');

pub(super) fn claims(headers: &HeaderMap) -> bool {
    let content_type = headers
        .get(header::CONTENT_TYPE)
        .map(|value| value.as_bytes());
    matches!(
        content_type,
        Some(b"application/grpc" | b"application/grpc+proto")
    )
}

/// Serves an RPC and journals it.
pub(super) async fn answer(shared: &Shared, sent: ApiRequest) -> Response {
    let limit = shared.options.limits.body_bytes;
    let Decoded {
        rpc,
        mut call,
        shown,
    } = match request::decode(&sent, limit) {
        Ok(decoded) => decoded,
        Err(refusal) => return refuse(shared, sent, refusal),
    };
    let answer = shared.backend.execute(&mut call, shown.is_large()).await;
    let mut encoded = reply::encode(&shared.backend, rpc, &call, answer);
    shared.record(shown, &mut encoded.shown);
    encoded.into_response()
}

/// Journals and returns an error for an RPC that reaches no method.
pub(super) fn refuse(shared: &Shared, sent: ApiRequest, (status, message): Refusal) -> Response {
    let mut response = front::refuse(shared, sent, status, &message);
    let accepted = ("grpc-accept-encoding".into(), "identity,gzip".into());
    response.headers.push(accepted);
    reply::as_status(response, &front::envelope(status, &message))
}

/// How long the client will wait, by its `grpc-timeout`.
pub(super) fn timeout(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("grpc-timeout")?.to_str().ok()?;
    let (amount, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(amount.parse().ok()?)
}

/// Gives up on an answer when its client does. The call goes on, and is journalled when it ends.
pub(super) async fn within(
    timeout: Option<Duration>,
    answer: impl Future<Output = Response>,
) -> Response {
    let Some(timeout) = timeout else {
        return answer.await;
    };
    tokio::time::timeout(timeout, answer)
        .await
        .unwrap_or_else(|_| {
            let status = StatusCode::GATEWAY_TIMEOUT;
            let response = Response::json(status.as_u16(), Bytes::new(), Trace::default());
            reply::as_status(response, &front::envelope(status, "Deadline exceeded."))
        })
}
