//! The control API under `/_fauxzone/`.
//!
//! [`answer`] has `guard` admit a request, reads its body, and hands it to the router of `routes`, whose table also gives
//! the API's OpenAPI description. `handlers` does the work. Every refusal is a [`Failure`].

mod guard;
mod handlers;
mod routes;

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use axum::extract::{FromRequestParts, Query};
use axum::response::IntoResponse;
use bytes::Bytes;
use futures_util::FutureExt;
use http::request::Parts;
use http::{HeaderValue, Request, Response, StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tower::{ServiceBuilder, ServiceExt};
use tower_http::set_header::SetResponseHeaderLayer;

use super::{Shared, upload};

pub(super) use handlers::run_blocking;
pub use handlers::{Calls, Clock, Health};

/// Where version 1 of the API lives.
pub const BASE: &str = "/_fauxzone/v1/";

/// Whether a path is the control API's or the console's.
pub(super) fn claims(path: &str) -> bool {
    path.strip_prefix("/_fauxzone")
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) async fn answer(shared: Arc<Shared>, head: Parts, body: Incoming) -> Response<Bytes> {
    let always =
        |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    let service = ServiceBuilder::new()
        .layer(always(header::CACHE_CONTROL, "no-store"))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .service_fn(move |request| {
            route(shared.clone(), request).map(|routed| Ok::<_, Infallible>(routed.into_response()))
        });
    let Ok(response) = service.oneshot(Request::from_parts(head, body)).await;
    let (head, body) = response.into_parts();
    let body = body.collect().await.map(|body| body.to_bytes());
    Response::from_parts(head, body.unwrap_or_default())
}

async fn route(
    shared: Arc<Shared>,
    request: Request<Incoming>,
) -> Result<axum::response::Response, Failure> {
    static ROUTER: LazyLock<axum::Router> = LazyLock::new(routes::router);
    let (mut head, body) = request.into_parts();
    if let Err(failure) = guard::admit(&shared.options, &head) {
        upload::discard(body, &head.headers).await;
        return Err(failure);
    }
    let limits = &shared.options.limits;
    let limit = if head.uri.path().strip_prefix(BASE) == Some("state") {
        limits.state_bytes
    } else {
        limits.body_bytes
    };
    let body = upload::read(body, &head.headers, limit, limits.idle).await;
    let body = body.map_err(|(status, message)| Failure(status, message))?;
    let writes = !head.method.is_safe();
    head.extensions.insert(shared.clone());
    let request = Request::from_parts(head, axum::body::Body::from(body));
    let Ok(response) = ROUTER.clone().oneshot(request).await;
    if writes {
        shared.control_writes.fetch_add(1, Ordering::Release);
    }
    Ok(response)
}

/// A refused control request.
pub struct Failure(StatusCode, String);

/// Most refusals are about what the request said.
impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure(StatusCode::BAD_REQUEST, message)
    }
}

/// The body of every refusal.
#[derive(Serialize, JsonSchema)]
struct Refusal {
    error: Cause,
}

#[derive(Serialize, JsonSchema)]
struct Cause {
    /// The HTTP status.
    code: u16,
    message: String,
}

impl IntoResponse for Failure {
    fn into_response(self) -> axum::response::Response {
        let Failure(status, message) = self;
        let refusal = Refusal {
            error: Cause {
                code: status.as_u16(),
                message,
            },
        };
        let mut response = (status, axum::Json(refusal)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Query parameters, refused in this API's own error shape.
pub(super) struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<()> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, (): &()) -> Result<Self, Failure> {
        Query::try_from_uri(&head.uri)
            .map(|Query(params)| Params(params))
            .map_err(|error| error.body_text().into())
    }
}

/// Reads a JSON body whatever its `Content-Type`, so that a bare `curl -d` works.
fn json_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body);
    let value =
        serde_json::from_slice(body).map_err(|error| format!("the body is not JSON: {error}"))?;
    Ok(fauxzone_faults::read(&value).map_err(|problem| problem.to_string())?)
}
