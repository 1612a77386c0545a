//! One client's connection, as the requests that it carries see it.

use std::future::pending;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::Shared;

/// The idle limit is checked in this many steps, which spares every request a timer of its own.
const IDLE_STEPS: u32 = 10;

/// How often a hung call looks whether its client has given up.
const HANG_STEP: Duration = Duration::from_millis(100);

pub(super) struct Link {
    pub shared: Arc<Shared>,
    /// The Google host that the client opened a tunnel to.
    pub tunnel: Option<Arc<str>>,
    pub is_tls: bool,
    /// Asks for the connection to end once what has been written is on its way.
    pub close: Notify,
    /// Asks for it to end at once.
    pub abort: Notify,
    stream: Mutex<TcpStream>,
    /// How many requests it has carried.
    started: AtomicUsize,
    /// How many of those are still being answered.
    running: AtomicUsize,
}

impl Link {
    pub(super) fn new(
        stream: TcpStream,
        shared: Arc<Shared>,
        tunnel: Option<Arc<str>>,
        is_tls: bool,
    ) -> Arc<Link> {
        Arc::new(Link {
            shared,
            tunnel,
            is_tls,
            close: Notify::new(),
            abort: Notify::new(),
            stream: Mutex::new(stream),
            started: 0.into(),
            running: 0.into(),
        })
    }

    /// Ends the connection with a TCP reset, and never returns.
    pub(super) async fn reset<T>(&self) -> T {
        let _ = self.stream.lock().set_zero_linger();
        self.abort.notify_one();
        pending().await
    }

    /// Holds the connection until its client gives up, and never returns.
    pub(super) async fn hang<T>(&self) -> T {
        while !self.client_is_done() {
            sleep(HANG_STEP).await;
        }
        self.abort.notify_one();
        pending().await
    }

    /// Whether the client will send no more. It may have left, or have closed only its own side: TCP does not say.
    fn client_is_done(&self) -> bool {
        let readiness = self.stream.lock().ready(Interest::READABLE).now_or_never();
        matches!(readiness, Some(Ok(ready)) if ready.is_read_closed())
    }

    /// Completes when the idle limit has passed with no call, or with no client that is sure to be waiting for one.
    pub(super) async fn idle(&self) {
        let mut steps = interval(self.shared.options.limits.idle / IDLE_STEPS);
        steps.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut seen = 0;
        let mut quiet = 0;
        while quiet <= IDLE_STEPS {
            steps.tick().await;
            let started = self.started.load(Ordering::Relaxed);
            let awaited = self.running.load(Ordering::Relaxed) > 0 && !self.client_is_done();
            quiet = if started == seen && !awaited {
                quiet + 1
            } else {
                0
            };
            seen = started;
        }
    }
}

/// Marks a connection as busy for as long as it lives.
pub(super) struct Running(pub Arc<Link>);

impl Running {
    pub(super) fn on(link: &Arc<Link>) -> Self {
        link.started.fetch_add(1, Ordering::Relaxed);
        link.running.fetch_add(1, Ordering::Relaxed);
        Running(link.clone())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The link's stream, for the HTTP and TLS libraries to own.
pub(super) struct Socket(pub Arc<Link>);

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.stream.lock()).poll_read(cx, buf)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.0.stream.lock()).poll_write(cx, buf)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bufs: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.0.stream.lock()).poll_write_vectored(cx, bufs)
    }

    fn is_write_vectored(&self) -> bool {
        self.0.stream.lock().is_write_vectored()
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.stream.lock()).poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.stream.lock()).poll_shutdown(cx)
    }
}
