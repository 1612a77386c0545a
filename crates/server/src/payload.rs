//! Response bodies, whole, streamed or cut short.

use std::convert::Infallible;
use std::io::Read;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue};
use hyper::body::{Body, Frame, SizeHint};

use super::link::Link;
use fauxzone_engine::Stream;

/// How much of a stream is read at once.
const CHUNK_BYTES: u64 = 128 << 10;

/// A response body.
pub(super) struct Payload {
    data: Bytes,
    /// Where more `data` comes from.
    reader: Option<Box<dyn Read + Send + Sync>>,
    /// The length that the client is told to expect.
    promised: u64,
    /// The connection to close when `data` has gone out.
    cut: Option<Arc<Link>>,
    /// Whether the trailer that says that an RPC succeeded is still to be sent.
    owes_status: bool,
}

impl Payload {
    pub(super) fn whole(data: Bytes) -> Self {
        Payload {
            promised: data.len() as u64,
            data,
            reader: None,
            cut: None,
            owes_status: false,
        }
    }

    pub(super) fn streamed(stream: Stream) -> Self {
        Payload {
            promised: stream.length,
            reader: Some(stream.reader),
            ..Self::whole(Bytes::new())
        }
    }

    /// An RPC's message. One that failed has none, and its status is in the headers.
    pub(super) fn rpc(data: Bytes) -> Self {
        Payload {
            owes_status: !data.is_empty(),
            ..Self::whole(data)
        }
    }

    pub(super) fn truncated(data: Bytes, link: Arc<Link>) -> Self {
        Payload {
            promised: data.len().max(1) as u64,
            data: data.slice(..data.len() / 2),
            reader: None,
            cut: Some(link),
            owes_status: false,
        }
    }
}

impl Body for Payload {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let wanted = self.promised.min(CHUNK_BYTES);
        if let Some(reader) = &mut self.reader {
            let mut chunk = Vec::with_capacity(wanted as usize);
            if reader.take(wanted).read_to_end(&mut chunk).is_err() {
                // The body ends short of its length, which breaks the connection.
                return Poll::Ready(None);
            }
            self.data = chunk.into();
        }
        if !self.data.is_empty() {
            self.promised -= self.data.len() as u64;
            return Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut self.data)))));
        }
        if std::mem::take(&mut self.owes_status) {
            let status = (
                HeaderName::from_static("grpc-status"),
                HeaderValue::from_static("0"),
            );
            return Poll::Ready(Some(Ok(Frame::trailers(HeaderMap::from_iter([status])))));
        }
        let Some(link) = &self.cut else {
            return Poll::Ready(None);
        };
        link.close.notify_one();
        Poll::Pending
    }

    fn is_end_stream(&self) -> bool {
        self.promised == 0 && !self.owes_status
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.promised)
    }
}
