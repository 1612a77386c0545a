//! Response bodies, whole or cut short.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};

use super::link::Link;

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
        link.close.notify_one();
        Poll::Pending
    }

    fn is_end_stream(&self) -> bool {
        self.promised == 0
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.promised)
    }
}
