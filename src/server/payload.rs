//! Reading request bodies within limits, and sending response bodies whole or cut short.

use std::convert::Infallible;
use std::io::Read;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Frame, Incoming, SizeHint};

use super::connection::Link;

/// Collects a request's body and undoes its compression. `limit` applies both before and after that.
pub(super) async fn read(
    body: Incoming,
    headers: &HeaderMap,
    limit: usize,
    patience: Duration,
) -> Result<Bytes, (StatusCode, String)> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    let too_large =
        || (StatusCode::PAYLOAD_TOO_LARGE, format!("Request payload size exceeds the limit: {limit} bytes."));
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let sent = match tokio::time::timeout(patience, Limited::new(body, limit).collect()).await {
        Ok(Ok(collected)) => collected.to_bytes(),
        Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(too_large()),
        Ok(Err(error)) => return Err((StatusCode::BAD_REQUEST, format!("The request body is incomplete: {error}."))),
        Err(_) => {
            return Err((StatusCode::REQUEST_TIMEOUT, format!("The request body did not arrive in {patience:?}.")));
        }
    };
    match headers.get(header::CONTENT_ENCODING).map(|value| value.as_bytes().to_ascii_lowercase()).as_deref() {
        None | Some(b"identity") => Ok(sent),
        Some(b"gzip") => {
            let mut plain = Vec::new();
            match flate2::read::MultiGzDecoder::new(&sent[..]).take(limit as u64 + 1).read_to_end(&mut plain) {
                Ok(length) if length > limit => Err(too_large()),
                Ok(_) => Ok(plain.into()),
                Err(error) => Err((StatusCode::BAD_REQUEST, format!("The request body is not valid gzip: {error}."))),
            }
        }
        Some(other) => {
            let message = format!("Content-Encoding {} is not supported; use gzip or none.", other.escape_ascii());
            Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
        }
    }
}

/// A response body.
pub(super) struct Payload {
    data: Bytes,
    /// The length that the client is told to expect.
    promised: u64,
    /// The connection to close when `data` has gone out.
    cut: Option<Arc<Link>>,
}

impl Payload {
    pub(super) fn whole(data: Bytes) -> Self {
        Payload { promised: data.len() as u64, data, cut: None }
    }

    pub(super) fn truncated(data: Bytes, link: Arc<Link>) -> Self {
        Payload { promised: data.len().max(1) as u64, data: data.slice(..data.len() / 2), cut: Some(link) }
    }
}

impl Body for Payload {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if !self.data.is_empty() {
            self.promised -= self.data.len() as u64;
            return Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut self.data)))));
        }
        let Some(link) = &self.cut else { return Poll::Ready(None) };
        link.close();
        Poll::Pending
    }

    fn is_end_stream(&self) -> bool {
        self.promised == 0
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.promised)
    }
}
