//! The REST transport: a request becomes a call, and its answer a response.

use super::execute::{Answer, Body};
use super::timeline::run_blocking;
use super::{Backend, Request, Response, Trace, storage};
use bytes::Bytes;
use fauxzone_model::spec::{self, Route, RouteError};
use fauxzone_model::world::Json;
use fauxzone_services::{ApiError, Call, Result, SIGN_IN_METHODS};
use futures_util::FutureExt;
use serde_json::{Value, json};

const LARGE_BODY_BYTES: usize = 32 << 10;

impl Backend {
    pub async fn handle(&self, request: Request<'_>) -> Response {
        let (raw_path, query) = request
            .target
            .split_once('?')
            .unwrap_or((request.target, ""));
        if let Some(claimed) = storage::claim(&request, raw_path) {
            return self.handle_storage(&request, claimed).boxed().await;
        }
        let path = percent_encoding::percent_decode_str(raw_path).decode_utf8_lossy();
        let route = match spec::route(request.host, request.verb, &path) {
            Ok(route) => route,
            Err(error) => {
                if let Some((method, _)) = SIGN_IN_METHODS
                    .iter()
                    .find(|(_, paths)| paths.contains(&&*path))
                {
                    let answer = self.sign_in(method).await;
                    return respond(answer, ApiError::envelope, |body| body.encode(true, None));
                }
                return match self.claim_for_bucket(&request, raw_path) {
                    Some(claimed) => self.handle_storage(&request, claimed).boxed().await,
                    None => self.unrouted(&request, &path, &error),
                };
            }
        };
        let is_large = request.body.len() > LARGE_BODY_BYTES;
        let read = || {
            let location = request
                .host
                .and_then(|host| Some(("location".into(), route.api.location_in(host)?.into())));
            let parameters = form_urlencoded::parse(query.as_bytes()).chain(location);
            Call::new(
                fauxzone_services::service(route.api),
                &route,
                parameters,
                read_body(&route, &request.body),
            )
        };
        let mut call = if is_large { run_blocking(read) } else { read() };
        let mut answer = self.execute(&mut call, is_large).await;
        if ["$alt", "alt"]
            .iter()
            .any(|key| call.query.text(key).contains("enum-encoding=int"))
        {
            answer.result = answer.result.map(|body| with_enum_numbers(&call, body));
        }
        let pretty = ["prettyPrint", "$prettyPrint"]
            .iter()
            .all(|key| !matches!(call.query.text(key), "false" | "0"));
        let memo = if call.is_read() {
            Some(&self.memo)
        } else {
            None
        };
        let encode = |body: &Body| body.encode(pretty, memo);
        respond(answer, |error| call.service.envelope(error), encode)
    }

    pub(super) fn unrouted(&self, request: &Request, path: &str, error: &RouteError) -> Response {
        let (status, envelope) = unrouted(request, path, error);
        let trace = Trace {
            time: self.world.now(),
            ..Trace::default()
        };
        Response::json(status, Body::Rendered(envelope).encode(true, None), trace)
    }
}

pub(super) fn read_body(route: &Route, body: &[u8]) -> Result<Value> {
    if body.trim_ascii().is_empty() || route.api.schema(route.method.request).is_none() {
        return Ok(json!({}));
    }
    let unreadable = |cause: &dyn std::fmt::Display| {
        ApiError::bad_request(format!("Invalid JSON payload received. {cause}."))
            .because("parseError")
    };
    match serde_json::from_slice(body).map_err(|cause| unreadable(&cause))? {
        Value::Null => Ok(json!({})),
        object @ Value::Object(_) => Ok(object),
        _ => Err(unreadable(&"Root element must be a message")),
    }
}

fn with_enum_numbers(call: &Call, body: Body) -> Body {
    let mut value = match body {
        Body::Unrendered(api, of, document) => api.project(&document, of),
        Body::Rendered(value) => value,
        transfer @ Body::Transfer(_) => return transfer,
    };
    call.api.number_enums(&mut value, call.method.response);
    Body::Rendered(value)
}

fn respond(
    answer: Answer,
    envelope: impl Fn(&ApiError) -> Value,
    encode: impl Fn(&Body) -> Bytes,
) -> Response {
    let Answer {
        result,
        interruption,
        trace,
    } = answer;
    let refusal = |error: &ApiError| Body::Rendered(envelope(error)).encode(true, None);
    let mut response = match &result {
        Ok(body) => Response::json(200, encode(body), trace),
        Err(error) => Response::json(error.status, refusal(error), trace),
    };
    if let Some(interruption) = interruption {
        response.interrupt(interruption, refusal);
    }
    response
}

/// Only a path that Google has no method at is a 404. Clients take that status for a resource that is gone.
fn unrouted(request: &Request, path: &str, error: &RouteError) -> (u16, Value) {
    let is_version = |part: &str| {
        matches!(part, "alpha" | "beta")
            || part
                .strip_prefix('v')
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let error = match (error, request.host) {
        (RouteError::UnknownMethod(api), _) => {
            let (verb, advice) = (
                request.verb,
                "Check the path and the HTTP verb against the files in openapi/.",
            );
            let error = ApiError::new(
                404,
                format!(
                    "{} {} has no method at {verb} {path}. {advice}",
                    api.name, api.version
                ),
            );
            return (
                error.status,
                fauxzone_services::service(api).envelope(&error),
            );
        }
        (RouteError::UnknownApi, host)
            if host.is_some() || path.split('/').take(4).any(is_version) =>
        {
            let host = host.unwrap_or_default();
            ApiError::new(
                501,
                format!(
                    "fauxzone does not emulate {host}{path}. Its coverage page lists what it does."
                ),
            )
        }
        (RouteError::UnknownApi, _) => {
            let bases = "Compute is under /compute/v1/ and /compute/beta/, Container under /v1/ and /v1beta1/, and the console at /_fauxzone/";
            ApiError::new(
                404,
                format!(
                    "No API is served at {path}. {bases}. `fauxzone env` prints the settings for clients."
                ),
            )
        }
    };
    (error.status, error.envelope())
}
