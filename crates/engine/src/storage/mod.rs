//! Cloud Storage's transport, which has more than JSON in it: uploads, downloads, and the XML API's way to read.

pub(super) mod multipart;
mod reply;

use super::rest::read_body;
use super::timeline::run_blocking;
use super::{Backend, Request, Response};
use bytes::Bytes;
use fauxzone_model::spec::{self, Route};
use fauxzone_model::world::Json;
use fauxzone_services::{ApiError, Call, Result};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::json;

const HOST: &str = "storage.googleapis.com";
const BASE: &str = "/storage/v1/";

/// The headers that reach the service, and the parameters that they become.
const HEADERS: [(&str, &str); 12] = [
    ("accept-encoding", "acceptEncoding"),
    ("content-range", "contentRange"),
    ("if-match", "ifEtagMatch"),
    ("if-none-match", "ifEtagNotMatch"),
    ("range", "range"),
    ("x-goog-copy-source-encryption-key-sha256", "sourceKeyHash"),
    ("x-goog-encryption-key-sha256", "keyHash"),
    ("x-goog-hash", "hash"),
    ("x-goog-if-generation-match", "ifGenerationMatch"),
    ("x-goog-if-metageneration-match", "ifMetagenerationMatch"),
    ("x-upload-content-length", "uploadLength"),
    ("x-upload-content-type", "contentType"),
];

/// How a request came in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interface {
    Json,
    Upload,
    Xml,
}

/// What may stand before the JSON API's base.
const INTERFACES: [(&str, Interface); 4] = [
    ("", Interface::Json),
    ("/download", Interface::Json),
    ("/upload", Interface::Upload),
    ("/resumable/upload", Interface::Upload),
];

/// Whether a request may carry an object, and so be larger than others.
pub fn is_upload(target: &str) -> bool {
    let enters = |before: &str| {
        target
            .strip_prefix(before)
            .is_some_and(|rest| rest.starts_with(BASE))
    };
    INTERFACES
        .iter()
        .any(|(before, interface)| *interface == Interface::Upload && enters(before))
}

/// The interface of a request that is Storage's, and the JSON API's path that it stands for.
pub(super) fn claim(request: &Request, path: &str) -> Option<(Interface, String)> {
    let is_own = request.host.is_none_or(|host| {
        [HOST, "storage.mtls.googleapis.com", "www.googleapis.com"].contains(&host)
    });
    for (before, interface) in INTERFACES {
        if let Some(rest) = path
            .strip_prefix(before)
            .filter(|rest| is_own && rest.starts_with(BASE))
        {
            return Some((interface, rest.into()));
        }
    }
    match request.host?.strip_suffix(HOST)? {
        "" => xml_path(request, path),
        bucket => xml_path(request, &format!("/{}{path}", bucket.strip_suffix('.')?)),
    }
}

/// The same for a read of `/BUCKET/OBJECT`.
fn xml_path(request: &Request, path: &str) -> Option<(Interface, String)> {
    let (bucket, object) = path.strip_prefix('/')?.split_once('/')?;
    let object = percent_decode_str(object).decode_utf8_lossy();
    let is_read =
        ["GET", "HEAD"].contains(&request.verb) && !bucket.is_empty() && !object.is_empty();
    is_read.then(|| {
        (
            Interface::Xml,
            format!(
                "{BASE}b/{bucket}/o/{}",
                utf8_percent_encode(&object, NON_ALPHANUMERIC)
            ),
        )
    })
}

impl Backend {
    /// Go's library reads from the root of whatever endpoint it is given, so a path that no API has may be an object's.
    pub(super) fn claim_for_bucket(
        &self,
        request: &Request,
        path: &str,
    ) -> Option<(Interface, String)> {
        let bucket = format!("b/{}", path.split('/').nth(1)?);
        let organization = self
            .world
            .find(fauxzone_model::world::ORGANIZATION)
            .filter(|_| request.host.is_none())?;
        xml_path(request, path).filter(|_| {
            run_blocking(|| self.inspect(&organization, |tx| tx.exists(&bucket))) == Ok(true)
        })
    }

    pub(super) async fn handle_storage(
        &self,
        request: &Request<'_>,
        (interface, path): (Interface, String),
    ) -> Response {
        let verb = match interface {
            Interface::Json => request.verb,
            Interface::Upload => "POST",
            Interface::Xml => "GET",
        };
        let route = match spec::route(None, verb, &path) {
            Ok(route) => route,
            Err(error) => return self.unrouted(request, &path, &error),
        };
        let mut call = run_blocking(|| read(request, interface, &route));
        let is_transfer = interface != Interface::Json || call.query.text("alt") == "media";
        let is_large =
            is_transfer || (!call.is_read() && call.method.id.starts_with("storage.objects."));
        let mut answer = self.execute(&mut call, is_large).await;
        answer.trace.has_content = is_transfer;
        reply::respond(request, interface, &call, answer)
    }
}

fn read(request: &Request, interface: Interface, route: &Route) -> Call {
    let query = request
        .target
        .split_once('?')
        .map_or("", |(_, query)| query);
    let mut parameters: Vec<(String, String)> = form_urlencoded::parse(query.as_bytes())
        .into_owned()
        .collect();
    let given = |key: &str| {
        parameters
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value.clone())
    };
    let (is_resumed, kind) = (given("upload_id").is_some(), given("uploadType"));
    let mut add = |key: &str, value: &str| parameters.push((key.into(), value.into()));
    for (header, key) in HEADERS {
        request
            .header(header)
            .into_iter()
            .for_each(|value| add(key, value));
    }
    // An object's name is one segment, so the path is split before it is decoded.
    for (template, segment) in route.method.path.split('/').zip(route.path.split('/')) {
        if let Some(key) = template.strip_prefix('{') {
            add(
                key.trim_end_matches('}'),
                &percent_decode_str(segment).decode_utf8_lossy(),
            );
        }
    }
    let content_type = request.header("content-type").unwrap_or_default();
    let unnamed = if content_type.starts_with("multipart/related") {
        "multipart"
    } else {
        "media"
    };
    let kind = kind
        .as_deref()
        .or(request.header("x-goog-upload-protocol"))
        .unwrap_or(unnamed);
    add(
        "uploadType",
        if interface == Interface::Upload {
            kind
        } else {
            ""
        },
    );
    if interface == Interface::Xml {
        add("alt", "media");
    }
    let parts: Result<(Bytes, Bytes)> = match (interface, kind) {
        (Interface::Upload, _) if is_resumed => Ok((Bytes::new(), request.body.clone())),
        (Interface::Upload, "media") => {
            add("contentType", content_type);
            Ok((Bytes::new(), request.body.clone()))
        }
        (Interface::Upload, "multipart") => multipart::split(&request.body, content_type)
            .map(|[metadata, content]| {
                add("contentType", &content.content_type);
                (metadata.body, content.body)
            })
            .map_err(|cause| {
                ApiError::bad_request(format!("Invalid multipart request: {cause}."))
                    .because("invalid")
            }),
        _ => Ok((request.body.clone(), Bytes::new())),
    };
    let content = parts
        .as_ref()
        .map(|(_, content)| content.clone())
        .unwrap_or_default();
    let body = parts.and_then(|(metadata, _)| read_body(route, &metadata));
    let mut call = Call::new(
        fauxzone_services::service(route.api),
        route,
        parameters.into_iter(),
        body,
    );
    call.query.put(
        "cancel",
        json!(interface == Interface::Upload && request.verb == "DELETE"),
    );
    Call { content, ..call }
}
