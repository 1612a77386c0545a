//! Connections: accepting them, opening `CONNECT` tunnels, and ending them on idleness or on a fault's request.

use std::convert::Infallible;
use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use http::StatusCode;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

use super::{Call, Shared, front, is_google_host};

const CONNECT_HEAD_BYTES: usize = 16 << 10;

/// Time for bytes already handed to the HTTP library to reach the client before their connection is closed.
const FLUSH: Duration = Duration::from_millis(50);

/// The idle limit is checked in this many steps, which spares every request a timer of its own.
const IDLE_STEPS: u32 = 10;

/// What the requests of one connection know about it.
pub(super) struct Link {
    pub shared: Arc<Shared>,
    /// The Google host that the client opened a tunnel to.
    pub tunnel: Option<Arc<str>>,
    cut: Notify,
    reset: AtomicBool,
    started: AtomicUsize,
    running: AtomicUsize,
}

impl Link {
    /// Ends the connection with a TCP reset.
    pub(super) fn reset(&self) {
        self.reset.store(true, Ordering::Release);
        self.cut.notify_one();
    }

    /// Closes the connection once what has been written is on its way.
    pub(super) fn close(&self) {
        self.cut.notify_one();
    }

    async fn idle(&self) {
        let mut steps = interval(self.shared.options.limits.idle / IDLE_STEPS);
        steps.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let (mut seen, mut quiet) = (0, 0);
        while quiet <= IDLE_STEPS {
            steps.tick().await;
            let started = self.started.load(Ordering::Relaxed);
            quiet = if started == seen && self.running.load(Ordering::Relaxed) == 0 { quiet + 1 } else { 0 };
            seen = started;
        }
    }
}

/// Marks a connection as busy for as long as it lives.
struct Running(Arc<Link>);

impl Running {
    fn on(link: &Arc<Link>) -> Self {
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

pub(super) async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let most = shared.options.limits.connections;
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely. Waiting clients get their turn when another leaves.
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        if connections.len() < most {
            connections.spawn(open(stream, shared.clone()));
        } else {
            let message = format!("fauxzone serves at most {most} connections at once; close some");
            tokio::spawn(turn_away(stream, StatusCode::SERVICE_UNAVAILABLE, message));
        }
    }
}

async fn open(mut stream: TcpStream, shared: Arc<Shared>) -> io::Result<()> {
    let patience = shared.options.limits.idle;
    stream.set_nodelay(true)?;
    let mut first = [0];
    timeout(patience, stream.peek(&mut first)).await??;
    // Of the verbs that clients send, only CONNECT starts with a C. Reading it here keeps the socket within reach
    // for a reset, which an upgraded connection of the HTTP library would hide.
    if first != *b"C" {
        let socket = Socket::new(stream, shared, None);
        return serve(socket.link.clone(), socket).await;
    }
    let Some(authority) = timeout(patience, read_connect(&mut stream)).await?? else {
        return turn_away(stream, StatusCode::BAD_REQUEST, "expected CONNECT HOST:PORT".into()).await;
    };
    let host = authority.host().to_ascii_lowercase();
    if !is_google_host(&host) {
        let message = front::foreign_host(&host);
        let call =
            Call { verb: http::Method::CONNECT, host: None, target: authority.to_string(), body: Default::default() };
        front::refuse(&shared, call, StatusCode::FORBIDDEN, &message);
        return turn_away(stream, StatusCode::FORBIDDEN, message).await;
    }
    let config = match shared.authority.config(&host) {
        Ok(config) => config,
        Err(message) => return turn_away(stream, StatusCode::BAD_REQUEST, message).await,
    };
    stream.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n").await?;
    let socket = Socket::new(stream, shared, Some(host.into()));
    let link = socket.link.clone();
    let secured = timeout(patience, tokio_rustls::TlsAcceptor::from(config).accept(socket)).await??;
    serve(link, secured).await
}

/// Reads a `CONNECT` request and not a byte more, since the TLS handshake may follow at once.
async fn read_connect(stream: &mut TcpStream) -> io::Result<Option<http::uri::Authority>> {
    let (mut head, mut chunk) = (Vec::new(), [0; 1024]);
    while head.len() < CONNECT_HEAD_BYTES {
        let (known, arrived) = (head.len(), stream.peek(&mut chunk).await?);
        head.extend_from_slice(&chunk[..arrived]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head) {
            Ok(httparse::Status::Complete(length)) => {
                stream.read_exact(&mut chunk[..length - known]).await?;
                return Ok(request
                    .path
                    .filter(|_| request.method == Some("CONNECT"))
                    .and_then(|path| path.parse().ok()));
            }
            Ok(httparse::Status::Partial) if arrived > 0 => stream.read_exact(&mut chunk[..arrived]).await?,
            _ => break,
        };
    }
    Ok(None)
}

/// The message doubles as the reason phrase, which is all that most clients show of a refused tunnel.
async fn turn_away(mut stream: TcpStream, status: StatusCode, message: String) -> io::Result<()> {
    let (code, length) = (status.as_u16(), message.len() + 1);
    let head = format!("HTTP/1.1 {code} {message}\r\ncontent-type: text/plain\r\ncontent-length: {length}\r\n");
    stream.write_all(format!("{head}connection: close\r\n\r\n{message}\n").as_bytes()).await?;
    stream.shutdown().await?;
    // Closing over unread bytes sends a reset, which can overtake the message.
    timeout(Duration::from_secs(1), tokio::io::copy(&mut stream, &mut tokio::io::sink())).await?.map(drop)
}

async fn serve(link: Arc<Link>, io: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> io::Result<()> {
    let service = service_fn(|request| {
        let running = Running::on(&link);
        async move { Ok::<_, Infallible>(front::answer(&running.0, request).await) }
    });
    let builder = auto::Builder::new(TokioExecutor::new());
    let mut connection = pin!(builder.serve_connection(TokioIo::new(io), service));
    tokio::select! {
        biased;
        _ = &mut connection => {}
        () = link.cut.notified() => if !link.reset.load(Ordering::Acquire) {
            let _ = timeout(FLUSH, connection).await;
        },
        () = link.idle() => {}
    }
    Ok(())
}

/// A TCP stream that ends in a reset if its link asked for one.
struct Socket {
    stream: TcpStream,
    link: Arc<Link>,
}

impl Socket {
    fn new(stream: TcpStream, shared: Arc<Shared>, tunnel: Option<Arc<str>>) -> Self {
        let link =
            Link { shared, tunnel, cut: Notify::new(), reset: false.into(), started: 0.into(), running: 0.into() };
        Socket { stream, link: Arc::new(link) }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if self.link.reset.load(Ordering::Acquire) {
            let _ = self.stream.set_zero_linger();
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buf)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, buf)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bufs: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(cx, bufs)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::{Limits, Options, Server};

    const HEALTH: &[u8] = b"GET /_fauxzone/v1/health HTTP/1.1\r\nhost: localhost\r\n\r\n";

    fn start(limits: Limits) -> Server {
        let mut server = Server::bind(Options { limits, ..Options::private(Default::default()) }).unwrap();
        server.serve().unwrap();
        server
    }

    async fn send(server: &Server, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(request).await.unwrap();
        stream
    }

    async fn read_until_closed(mut stream: TcpStream) -> String {
        let mut text = String::new();
        timeout(Duration::from_secs(30), stream.read_to_string(&mut text)).await.unwrap().unwrap();
        text
    }

    #[tokio::test]
    async fn a_connection_past_the_limit_is_told_so() {
        let server = start(Limits { connections: 1, ..Limits::default() });
        let _held = send(&server, HEALTH).await;
        let refusal = read_until_closed(send(&server, HEALTH).await).await;
        assert!(refusal.starts_with("HTTP/1.1 503 fauxzone serves at most 1 connections"), "{refusal}");
    }

    #[tokio::test]
    async fn silent_and_stalled_connections_are_closed() {
        let server = start(Limits { idle: Duration::from_millis(300), ..Limits::default() });
        assert_eq!(read_until_closed(send(&server, b"").await).await, "");
        assert_eq!(read_until_closed(send(&server, b"CONNECT compute.goog").await).await, "");
        assert!(read_until_closed(send(&server, HEALTH).await).await.starts_with("HTTP/1.1 200"));
        let half_a_body = b"POST /v1/projects/p/locations/l/clusters HTTP/1.1\r\nhost: x\r\ncontent-length: 9\r\n\r\n{";
        assert!(read_until_closed(send(&server, half_a_body).await).await.starts_with("HTTP/1.1 408"));
    }
}
