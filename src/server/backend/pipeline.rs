//! One call's way through the emulator: route, faults, service, faults, render.

use super::cache::Validity;
use super::partial::Mask;
use super::{Backend, Ending, Request, Response, Trace, weight};
use crate::faults::{Encounter, Interruption, Transport};
use crate::services::{self, ApiError, Call, Reply, Result, SIGN_IN_METHODS, history, operations};
use crate::spec::{self, Api, Route, RouteError};
use crate::world::{Json, MAX_PROJECTS, Name, ORGANIZATION, Project, Tx};
use bytes::Bytes;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

const MAX_PROJECT_ID: usize = 100;

fn split<'a>(request: &Request<'a>) -> (Cow<'a, str>, &'a str) {
    let (path, query) = request.target.split_once('?').unwrap_or((request.target, ""));
    (percent_encoding::percent_decode_str(path).decode_utf8_lossy(), query)
}

/// The name of the operation that a request waits for, if it is such a request.
pub(super) fn awaited(request: &Request) -> Option<String> {
    let (path, _) = split(request);
    spec::route(request.host, request.verb, &path).ok().map(|route| route.path.parent().into())
}

fn encode(value: &Value, pretty: bool) -> Bytes {
    let mut bytes =
        if pretty { serde_json::to_vec_pretty(value) } else { serde_json::to_vec(value) }.unwrap_or_default();
    bytes.extend(pretty.then_some(b'\n'));
    // The journal and the cache keep replies, and count their length rather than their capacity.
    bytes.into_boxed_slice().into()
}

pub(super) fn refusal(error: &ApiError, api: Option<&Api>, trace: Trace) -> Response {
    Response::json(error.status, encode(&error.envelope(api), true), trace)
}

impl Backend {
    /// The response, and how long to wait before sending it.
    pub(super) fn answer(&self, request: &Request) -> (Response, Duration) {
        let (path, query) = split(request);
        let trace = Trace { time: self.world.now(), ..Trace::default() };
        let (api, error) = match spec::route(request.host, request.verb, &path) {
            Ok(route) => return self.call(request, &route, query, trace),
            Err(error) => match SIGN_IN_METHODS.iter().find(|(_, paths)| paths.contains(&&*path)) {
                Some((method, _)) => return self.sign_in(method, trace),
                None => unrouted(request, &path, &error),
            },
        };
        (refusal(&error, api, trace), Duration::ZERO)
    }

    fn project(&self, id: &str) -> Result<Arc<Project>> {
        if id.len() > MAX_PROJECT_ID || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
        {
            return Err(ApiError::invalid(
                "project",
                id,
                format!("A project id has at most {MAX_PROJECT_ID} letters, digits and dashes."),
            ));
        }
        let full = || ApiError::quota(format!("fauxzone holds at most {MAX_PROJECTS} projects. Reset some of them."));
        self.world.project(id).ok_or_else(full)
    }

    /// Signing in meets only the rules that name its method, so that a rule for every call spares it.
    fn sign_in(&self, method: &'static str, trace: Trace) -> (Response, Duration) {
        let trace = Trace { method: Some(method), secret: true, ..trace };
        let organization = Project::new(ORGANIZATION, &self.world);
        let mut tx = organization.begin(&self.world);
        let mut encounter = self.faults.meet(method, "", &Value::Null).only_by_name();
        let interruption = encounter
            .before(&mut tx)
            .and_then(|early| early.map_or_else(|| encounter.after(&mut tx, true), |i| Ok(Some(i))));
        let response = Response::json(200, encode(&services::sign_in(method), true), trace);
        finish(response, None, interruption.unwrap_or_default(), encounter)
    }

    fn call(&self, request: &Request, route: &Route, query: &str, mut trace: Trace) -> (Response, Duration) {
        let epoch = self.cache.epoch();
        let read = || Call::new(route, query, &request.body);
        let (call, checked) = if weight::is_large(&request.body) { weight::aside(read) } else { read() };
        trace.method = Some(call.method.id);
        trace.secret = call.api.name == "iamcredentials" || matches!(call.action(), "access" | "addVersion");
        let project = match self.project(call.resource.project()) {
            Ok(project) => project,
            Err(error) => return (refusal(&error, Some(route.api), trace), Duration::ZERO),
        };
        let light = weight::begin_if_light(&self.world, &project, request, &call);
        let run = |tx| self.transact(request, (call, checked), (&project, tx), epoch, trace);
        match light {
            Some(tx) => run(tx),
            None => weight::aside(|| run(project.begin(&self.world))),
        }
    }

    fn transact(
        &self,
        request: &Request,
        (mut call, checked): (Call, Result<()>),
        (project, mut tx): (&Arc<Project>, Tx),
        epoch: u64,
        mut trace: Trace,
    ) -> (Response, Duration) {
        let api = Some(call.api);
        let checked = services::catch_up(&mut tx).and(checked);
        call.canonicalize(&tx);
        (trace.project, trace.resource) = (project.id.clone(), call.resource.as_str().into());

        let mut encounter = self.faults.meet(call.method.id, &call.resource, &call.body);
        let (mut answer, mut interruption) = (Ok(Value::Null), None);
        match encounter.before(&mut tx) {
            Err(error) => answer = Err(error),
            // A truncated reply is the real one cut short, so the call must run unless the rule has its own reply.
            Ok(Some(early)) if early.status.is_some() || early.transport != Some(Transport::Truncate) => {
                interruption = Some(early)
            }
            Ok(early) => {
                answer = checked.and_then(|()| serve(&mut tx, &call, &mut encounter));
                if answer.is_ok() && early.is_none() {
                    tx.commit()
                } else {
                    tx.roll_back()
                }
                match encounter.after(&mut tx, answer.is_ok()) {
                    Ok(late) => interruption = early.or(late),
                    Err(error) => answer = Err(error),
                }
            }
        }
        encounter.conclude(&tx);
        let cacheable = request.verb == "GET" && answer.is_ok() && !encounter.noticed && !tx.has_read_foreign();
        let validity = cacheable.then(|| Validity::of(epoch, project, &tx));
        drop(tx);
        let pretty = ["prettyPrint", "$prettyPrint"].iter().all(|key| !matches!(call.query.text(key), "false" | "0"));
        let response = match answer {
            Ok(value) => Response::json(200, encode(&value, pretty), trace),
            Err(error) => refusal(&error, api, trace),
        };
        validity.into_iter().for_each(|validity| self.cache.put(request, &response, validity));
        finish(response, api, interruption, encounter)
    }
}

/// Runs the service, starts its operation if it has one, and shapes the reply for the client.
fn serve(tx: &mut Tx, call: &Call, encounter: &mut Encounter) -> Result<Value> {
    let of = call.method.response;
    let mask = call
        .query
        .given("fields")
        .or(call.query.given("$fields"))
        .map(|text| Mask::parse(text, call.api, of))
        .transpose()?;
    let size_parameter = ["maxResults", "pageSize"].into_iter().find(|parameter| call.method.takes(parameter));
    let reply = match size_parameter.and_then(|parameter| Some((parameter, encounter.page_size(tx)?))) {
        Some((parameter, limit)) => {
            let mut smaller = call.clone();
            let asked = call.query.int(parameter).filter(|size| *size != 0).unwrap_or(500);
            smaller.query.put(parameter, asked.min(limit.into()));
            services::serve(tx, &smaller)?
        }
        None => services::serve(tx, call)?,
    };
    let mut value = match reply {
        Reply::Json(value) => value,
        Reply::Operation(mut planned) => {
            let hold = encounter.steer(tx, &mut planned);
            operations::begin(tx, call, planned, hold)
        }
    };
    call.api.project(&mut value, of);
    history::turn_back(tx, &mut value);
    encounter.show(tx, &mut value);
    mask.into_iter().for_each(|mask| mask.apply(&mut value));
    Ok(value)
}

/// Lets a `reply` rule have its way with the response.
fn finish(
    mut response: Response,
    api: Option<&Api>,
    interruption: Option<Interruption>,
    encounter: Encounter,
) -> (Response, Duration) {
    if let Some(Interruption { status, error, body, headers, transport }) = interruption {
        if let Some(status) = status {
            response = Response { status, ..refusal(&error, api, response.trace) };
        }
        if let Some(text) = body {
            if !text.starts_with(['{', '[']) {
                response.content_type = "text/html; charset=UTF-8";
            }
            response.body = text.into();
        }
        response.headers = headers;
        response.ending = transport.map_or(Ending::Whole, |transport| match transport {
            Transport::Reset => Ending::Reset,
            Transport::Hang => Ending::Hang,
            Transport::Truncate => Ending::Truncate,
        });
    }
    response.trace.faults = encounter.fired;
    (response, encounter.delay.unsigned_abs())
}

fn unrouted(request: &Request, path: &str, error: &RouteError) -> (Option<&'static Api>, ApiError) {
    let verb = request.verb;
    match (error, request.host) {
        (RouteError::UnknownMethod(api), _) => {
            let advice = "Check the path and the HTTP verb against the files in openapi/.";
            (
                Some(api),
                ApiError::new(404, format!("{} {} has no method at {verb} {path}. {advice}", api.name, api.version)),
            )
        }
        (RouteError::UnknownApi, Some(host)) => (
            None,
            ApiError::new(
                501,
                format!("fauxzone does not emulate {host}{path}. Its coverage page lists what it does."),
            ),
        ),
        (RouteError::UnknownApi, None) => {
            let bases = "Compute is under /compute/v1/ and /compute/beta/, Container under /v1/ and /v1beta1/, and the console at /_fauxzone/";
            (
                None,
                ApiError::new(
                    404,
                    format!("No API is served at {path}. {bases}. `fauxzone env` prints the settings for clients."),
                ),
            )
        }
    }
}
