//! Request bodies: reading them within limits, and disposing of those that are refused.

use std::io::Read;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use tower_http::timeout::{DeadlineBody, TimeoutBody, TimeoutError};

/// A refused body is read until it has paused for the first of these, or taken the second.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_DISCARD: Duration = Duration::from_secs(30);

pub(super) type Refusal = (StatusCode, String);

/// Collects a request's body and undoes its compression. `limit` applies both before and after that.
pub(super) async fn read(
    body: Incoming,
    headers: &HeaderMap,
    limit: usize,
    timeout: Duration,
) -> Result<Bytes, Refusal> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    // Boxed, so that a request with no body does not carry room for the timers.
    let sent = receive(body, headers, limit, timeout).boxed().await?;
    let encoding = headers.get(header::CONTENT_ENCODING);
    decode(sent, encoding.map(|value| value.as_bytes()), limit)
}

async fn receive(
    mut body: Incoming,
    headers: &HeaderMap,
    limit: usize,
    timeout: Duration,
) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > limit as u64 {
        discard(body, headers).await;
        return Err(too_large(limit));
    }
    match DeadlineBody::new(timeout, Limited::new(&mut body, limit))
        .collect()
        .await
    {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => {
            drain(body).await;
            Err(too_large(limit))
        }
        Err(error) if error.is::<TimeoutError>() => Err((
            StatusCode::REQUEST_TIMEOUT,
            format!("The request body did not arrive in {timeout:?}."),
        )),
        Err(error) => Err((
            StatusCode::BAD_REQUEST,
            format!("The request body is incomplete: {error}."),
        )),
    }
}

/// tower-http's decoder will not do: it drops every gzip member after the first without an error.
pub(super) fn decode(sent: Bytes, encoding: Option<&[u8]>, limit: usize) -> Result<Bytes, Refusal> {
    match encoding.map(<[u8]>::to_ascii_lowercase).as_deref() {
        None | Some(b"identity") => Ok(sent),
        Some(b"gzip") => {
            let mut plain = Vec::new();
            match flate2::read::MultiGzDecoder::new(&sent[..])
                .take(limit as u64 + 1)
                .read_to_end(&mut plain)
            {
                Ok(length) if length > limit => Err(too_large(limit)),
                Ok(_) => Ok(plain.into()),
                Err(error) => Err((
                    StatusCode::BAD_REQUEST,
                    format!("The request body is not valid gzip: {error}."),
                )),
            }
        }
        Some(other) => {
            let message = format!(
                "Content-Encoding {} is not supported; use gzip or none.",
                other.escape_ascii()
            );
            Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
        }
    }
}

fn too_large(limit: usize) -> Refusal {
    (
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("Request payload size exceeds the limit: {limit} bytes."),
    )
}

/// Disposes of the unread body of a request that is refused. Most clients look at no reply until they have sent it
/// all, and would report a broken connection instead. One that sent `Expect` is waiting to be asked for it.
pub(super) async fn discard(body: Incoming, headers: &HeaderMap) {
    if !headers.contains_key(header::EXPECT) {
        drain(body).await;
    }
}

async fn drain(body: Incoming) {
    let mut body = Box::pin(DeadlineBody::new(
        LONGEST_DISCARD,
        TimeoutBody::new(LONGEST_PAUSE, body),
    ));
    while let Some(Ok(_)) = body.frame().await {}
}
