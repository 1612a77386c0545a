//! Turns an HTTP request into an API call, an RPC, a batch or a control request, and the result back into HTTP.

use std::any::Any;
use std::future::{pending, poll_fn};
use std::sync::Arc;
use std::task::Poll;

use bytes::Bytes;
use futures_util::FutureExt;
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response, StatusCode, header};
use hyper::body::Incoming;
use serde_json::{Value, json};

use super::link::Link;
use super::payload::Payload;
use super::{
    ApiRequest, Shared, batch, control, go_modules, grpc, is_google_host, metadata, relay, upload,
};
use fauxzone_client::direct;
use fauxzone_engine::{Ending, Trace};
use fauxzone_services::MOST_OBJECT_BYTES;

const METHOD_OVERRIDE: HeaderName = HeaderName::from_static("x-http-method-override");

/// Answers one request, whatever it is for.
pub(super) async fn answer(link: &Arc<Link>, request: Request<Incoming>) -> Response<Payload> {
    let (head, body) = request.into_parts();
    let shared = &link.shared;
    let limits = &shared.options.limits;
    let asked = host(&head);
    let host = match &link.tunnel {
        Some(tunnel) if asked.eq_ignore_ascii_case(tunnel) || !is_google_host(asked) => {
            Some(tunnel.clone())
        }
        _ if is_google_host(asked) => Some(asked.into()),
        _ => None,
    };
    let target = head
        .uri
        .path_and_query()
        .map_or("/", |target| target.as_str())
        .to_owned();
    let mut call = ApiRequest {
        verb: head.method.clone(),
        host,
        target,
        ..ApiRequest::default()
    };

    if head.method == Method::CONNECT {
        let message =
            "fauxzone opens a tunnel only for the first request of an HTTP/1.1 connection.";
        return send(link, refuse(shared, call, StatusCode::BAD_REQUEST, message)).await;
    }
    if call.host.is_none() && is_meant_for_another(shared, &head) {
        upload::discard(body, &head.headers).await;
        return send(
            link,
            refuse_host(shared, call, &foreign_host(&asked.to_ascii_lowercase())),
        )
        .await;
    }
    if call.host.is_none() && control::claims(head.uri.path()) {
        return control::answer(shared.clone(), head, body)
            .boxed()
            .await
            .map(Payload::whole);
    }
    if call.host.is_none() && metadata::claims(&head) {
        return send(
            link,
            metadata::answer(shared, call, &head.headers).boxed().await,
        )
        .await;
    }
    if let Some(redirect) = go_modules::redirect(shared, &call) {
        return send(link, redirect).await;
    }
    let is_rpc = grpc::claims(&head.headers);
    let is_upload = fauxzone_engine::is_upload(&call.target);
    if is_upload {
        call.head.origin = Some(format!(
            "{}://{}",
            if link.is_tls { "https" } else { "http" },
            authority(&head)
        ));
    }
    let limit = limits.body_bytes + if is_upload { MOST_OBJECT_BYTES } else { 0 };
    call.body = match upload::read(body, &head.headers, limit, limits.idle).await {
        Ok(body) => body,
        Err(refusal) if is_rpc => return send(link, grpc::refuse(shared, call, refusal)).await,
        Err((status, message)) => return send(link, refuse(shared, call, status, &message)).await,
    };
    if let Some(verb) = head
        .headers
        .get(METHOD_OVERRIDE)
        .and_then(|verb| Method::from_bytes(verb.as_bytes()).ok())
    {
        override_verb(&mut call, verb);
    }

    let response = dispatch(shared.clone(), call, head.headers).await;
    send(link, response).await
}

/// Hands a request whose body has been read to its transport: gRPC, a batch or REST.
async fn dispatch(
    shared: Arc<Shared>,
    mut call: ApiRequest,
    headers: HeaderMap,
) -> fauxzone_engine::Response {
    call.head.headers = headers;
    if grpc::claims(&call.head.headers) {
        let timeout = grpc::timeout(&call.head.headers);
        let answer = to_completion(async move { grpc::answer(&shared, call).await });
        grpc::within(timeout, answer).await
    } else if batch::claims(&call) {
        to_completion(async move { batch::answer(&shared, call).await }).await
    } else {
        call.head.can_stream = true;
        to_completion(async move { shared.call(call).await }).await
    }
}

/// The host that a request names, without its port.
pub(super) fn host(head: &Parts) -> &str {
    let authority = authority(head);
    authority
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(authority, |(host, _)| host)
}

pub(super) fn authority(head: &Parts) -> &str {
    let from_header = || head.headers.get(header::HOST)?.to_str().ok();
    head.uri
        .authority()
        .map(|authority| authority.as_str())
        .or_else(from_header)
        .unwrap_or_default()
}

fn is_meant_for_another(shared: &Shared, head: &Parts) -> bool {
    relay::meant_authority(shared, head.version, &head.uri, &head.headers).is_some()
}

/// The message that refuses a host which is not Google's.
pub(super) fn foreign_host(host: &str) -> String {
    let refusal = "fauxzone answers only for Google's API hosts";
    match direct::check(host) {
        Ok(()) => format!("{refusal}; to reach {host} for real, add --direct {host}"),
        Err(_) => format!("{refusal}, and lets no client reach {host}"),
    }
}

/// Google's clients send a POST in place of a verb they cannot use, or of a GET whose query is too long.
fn override_verb(call: &mut ApiRequest, verb: Method) {
    if verb == Method::GET && !call.body.is_empty() {
        call.target
            .push(if call.target.contains('?') { '&' } else { '?' });
        call.target
            .push_str(&String::from_utf8_lossy(&std::mem::take(&mut call.body)));
    }
    call.verb = verb;
}

/// Finishes `work` even if the client leaves meanwhile, so a delayed call still takes effect and is journalled.
/// Nearly all work is ready at once and never needs the task.
async fn to_completion<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    let mut work = Box::pin(work);
    match poll_fn(|cx| Poll::Ready(work.as_mut().poll(cx))).await {
        Poll::Ready(result) => result,
        Poll::Pending => match tokio::spawn(work).await {
            Ok(result) => result,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            Err(_) => pending().await,
        },
    }
}

/// Journals and returns an error for a request that reaches no API.
pub(super) fn refuse(
    shared: &Shared,
    call: ApiRequest,
    status: StatusCode,
    message: &str,
) -> fauxzone_engine::Response {
    let mut response = own_response(shared, status, error_body(status, message));
    shared.record(
        ApiRequest {
            body: Bytes::new(),
            ..call
        },
        &mut response,
    );
    response
}

/// The same, for a request that is meant for a host that is not Google's.
pub(super) fn refuse_host(
    shared: &Shared,
    call: ApiRequest,
    why: &str,
) -> fauxzone_engine::Response {
    if let Some(unserved) = &shared.options.unserved {
        unserved.warn_once(why);
    }
    refuse(shared, call, StatusCode::FORBIDDEN, why)
}

/// The answer to a panic outside any API method, which would otherwise cost the client its connection.
pub(super) fn after_panic(_: Box<dyn Any + Send>) -> Response<Payload> {
    let status = StatusCode::INTERNAL_SERVER_ERROR;
    let body = error_body(
        status,
        "fauxzone met an internal error. Please report this call.",
    );
    let mut response = Response::new(Payload::whole(body));
    *response.status_mut() = status;
    response.headers_mut().insert(
        header::CONTENT_TYPE,
        HeaderValue::from_static("application/json"),
    );
    response
}

/// One of the server's own errors, in the form that Google's clients read.
pub(super) fn envelope(status: StatusCode, message: &str) -> Value {
    json!({"error": {"code": status.as_u16(), "message": message}})
}

pub(super) fn error_body(status: StatusCode, message: &str) -> Bytes {
    envelope(status, message).to_string().into()
}

/// A response that comes from the server itself and from no API method.
pub(super) fn own_response(
    shared: &Shared,
    status: StatusCode,
    body: Bytes,
) -> fauxzone_engine::Response {
    let trace = Trace {
        time: shared.backend.world.now(),
        ..Trace::default()
    };
    fauxzone_engine::Response::json(status.as_u16(), body, trace)
}

/// Turns a response into HTTP, or ends the connection as a fault has asked.
pub(super) async fn send(
    link: &Arc<Link>,
    response: fauxzone_engine::Response,
) -> Response<Payload> {
    let mut sent = Response::new(match response.ending {
        Ending::Whole if response.content_type == grpc::CONTENT_TYPE => Payload::rpc(response.body),
        Ending::Whole => response
            .stream
            .map_or_else(|| Payload::whole(response.body), Payload::streamed),
        Ending::Truncate => Payload::truncated(response.body, link.clone()),
        Ending::Hang => link.hang().await,
        Ending::Reset => link.reset().await,
    });
    *sent.status_mut() =
        StatusCode::from_u16(response.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    sent.headers_mut().insert(
        header::CONTENT_TYPE,
        HeaderValue::from_static(response.content_type),
    );
    for (name, value) in response.headers {
        match (
            HeaderName::try_from(name),
            HeaderValue::from_bytes(value.as_bytes()),
        ) {
            // The body decides its own framing.
            (Ok(header::CONTENT_LENGTH | header::TRANSFER_ENCODING), _) => {}
            (Ok(name), Ok(value)) => {
                sent.headers_mut().insert(name, value);
            }
            _ => {}
        }
    }
    sent
}
