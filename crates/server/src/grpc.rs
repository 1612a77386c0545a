//! The gRPC transport. An RPC becomes the REST call that its descriptor binds it to, and so meets the same faults and
//! the same journal. No method has code of its own.

pub(super) mod reflection;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use bytes::Bytes;
use http::{HeaderMap, StatusCode, header};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use prost_reflect::prost::Message;
use prost_reflect::{DynamicMessage, ReflectMessage};
use serde_json::{Value, json};

use super::upload::{self, Refusal};
use super::{ApiRequest, Shared, front};
use fauxzone_engine::Response;
use fauxzone_model::spec::memo::{Memo, push_address};
use fauxzone_model::spec::rpc::{self, Rpc, Transcoded, Unbound};
use fauxzone_model::spec::wire::{Encoder, LENIENT};
use fauxzone_model::world::{Failure, Json};
use fauxzone_services::rpc_status;

pub(super) const CONTENT_TYPE: &str = "application/grpc";

/// A message comes after a byte that says whether it is compressed, and four with its length.
const PREFIX_BYTES: usize = 5;

const IN_MESSAGE: &AsciiSet = &CONTROLS.add(b'%');
const IN_PATH: &AsciiSet = &IN_MESSAGE.add(b' ').add(b'?').add(b'#');

pub(super) fn claims(headers: &HeaderMap) -> bool {
    let content_type = headers
        .get(header::CONTENT_TYPE)
        .map(|value| value.as_bytes());
    matches!(
        content_type,
        Some(b"application/grpc" | b"application/grpc+proto")
    )
}

/// `encoding` is how the client compresses a message that it compresses.
pub(super) async fn answer(shared: &Shared, sent: ApiRequest, encoding: Option<&[u8]>) -> Response {
    let Some(rpc) = rpc::find(&sent.target) else {
        return refuse(shared, sent, not_served());
    };
    let limit = shared.options.limits.body_bytes;
    let call = match read(rpc, &sent.body, encoding, limit)
        .and_then(|request| as_rest(rpc, &sent, request))
    {
        Ok(call) => call,
        Err(refusal) => return refuse(shared, sent, refusal),
    };
    let mut response = shared.call_unrecorded(&call).await;
    response.trace.rpc = Some(rpc.descriptor.full_name());
    // A fault's own text, such as a load balancer's page, reaches a gRPC client as it is.
    let is_foreign = !response.content_type.starts_with("application/json");
    let mut message = None;
    if response.status == 200 && !is_foreign {
        message = encode_or_fail(shared, rpc, &call, &mut response);
    }
    shared.record(call, &response);
    match message {
        Some(body) => Response {
            content_type: CONTENT_TYPE,
            body,
            ..response
        },
        None if is_foreign => response,
        None => as_status(response),
    }
}

/// The reply as a message. If it does not fit one, the response becomes a 500.
fn encode_or_fail(
    shared: &Shared,
    rpc: &'static Rpc,
    call: &ApiRequest,
    response: &mut Response,
) -> Option<Bytes> {
    let encoded = if call.verb == http::Method::GET && response.trace.faults.is_empty() {
        encode_with(&shared.backend.memo, &rpc.reply, response)
    } else {
        encode(&rpc.reply, response)
    };
    if let Err(error) = &encoded {
        let output = rpc.descriptor.output();
        let message = format!("The reply does not fit {}: {error}", output.full_name());
        response.status = 500;
        response.body = front::error_body(StatusCode::INTERNAL_SERVER_ERROR, &message);
    }
    encoded.ok()
}

/// Journals and returns an error for an RPC that reaches no method.
pub(super) fn refuse(shared: &Shared, sent: ApiRequest, (status, message): Refusal) -> Response {
    as_status(front::refuse(shared, sent, status, &message))
}

fn not_served() -> Refusal {
    (
        StatusCode::NOT_IMPLEMENTED,
        "fauxzone does not emulate this RPC. Its coverage page lists what it does.".into(),
    )
}

fn invalid(message: String) -> Refusal {
    (StatusCode::BAD_REQUEST, message)
}

/// The request's one message, as JSON.
fn read(rpc: &Rpc, body: &Bytes, encoding: Option<&[u8]>, limit: usize) -> Result<Value, Refusal> {
    let is_compressed = match body.split_first_chunk::<PREFIX_BYTES>() {
        Some(([flag, length @ ..], rest)) if u32::from_be_bytes(*length) as usize == rest.len() => {
            *flag != 0
        }
        _ => {
            return Err(invalid(
                "The request must be exactly one gRPC message.".into(),
            ));
        }
    };
    let encoding = if is_compressed { encoding } else { None };
    let bytes = upload::decode(body.slice(PREFIX_BYTES..), encoding, limit)?;
    let input = rpc.descriptor.input();
    let unreadable = |cause: &dyn std::fmt::Display| {
        invalid(format!("The request is no {}: {cause}.", input.full_name()))
    };
    let message =
        DynamicMessage::decode(input.clone(), bytes).map_err(|cause| unreadable(&cause))?;
    check_known(&message)?;
    serde_json::to_value(&message).map_err(|cause| unreadable(&cause))
}

/// Dropping a field that a newer client has set would fake a success. Over REST it is refused too.
fn check_known(message: &DynamicMessage) -> Result<(), Refusal> {
    if let Some(field) = message.unknown_fields().next() {
        let number = field.number();
        let descriptor = message.descriptor();
        let name = descriptor.full_name();
        return Err(invalid(format!(
            "Field {number} of {name} is newer than fauxzone's descriptors. Try the REST transport."
        )));
    }
    for (_, value) in message.fields() {
        check_known_inside(value)?;
    }
    Ok(())
}

fn check_known_inside(value: &prost_reflect::Value) -> Result<(), Refusal> {
    match value {
        prost_reflect::Value::Message(message) => check_known(message)?,
        prost_reflect::Value::List(items) => {
            for item in items {
                check_known_inside(item)?;
            }
        }
        prost_reflect::Value::Map(entries) => {
            for entry in entries.values() {
                check_known_inside(entry)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The REST request that an RPC stands for, which is also what the journal shows of it.
fn as_rest(rpc: &Rpc, sent: &ApiRequest, request: Value) -> Result<ApiRequest, Refusal> {
    let Transcoded {
        api,
        method,
        path,
        query,
        body,
    } = rpc
        .transcode(sent.host.as_deref(), request)
        .map_err(|unbound| match unbound {
            Unbound::BadName(expectation) => {
                invalid(format!("Invalid resource name: {expectation}."))
            }
            Unbound::NotServed => not_served(),
        })?;
    let base = if sent.host.is_some() {
        format!("/{}/", api.version)
    } else {
        api.plain_base.into()
    };
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query)
        .append_pair("prettyPrint", "false")
        .finish();
    Ok(ApiRequest {
        verb: method.verb.parse().unwrap_or_default(),
        host: sent.host.clone(),
        target: format!("{base}{}?{query}", utf8_percent_encode(&path, IN_PATH)),
        body: if body.is_null() {
            Bytes::new()
        } else {
            body.to_string().into()
        },
        ..ApiRequest::default()
    })
}

/// Like [`encode`], for a read. While a reply is unchanged the engine gives the very same bytes for it.
fn encode_with(
    memo: &Memo,
    encoder: &'static Encoder,
    response: &Response,
) -> Result<Bytes, Box<dyn std::error::Error>> {
    let json = &response.body;
    let mut key = Vec::with_capacity(32);
    push_address(&mut key, encoder);
    push_address(&mut key, &**json);
    if let Some(message) = memo.get(&key) {
        return Ok(message);
    }
    let message = encode(encoder, response)?;
    // The message's buffer is about as large as the JSON.
    memo.put(&key, message.clone(), json.clone(), 2 * json.len());
    Ok(message)
}

/// The JSON of a reply as one gRPC message.
fn encode(encoder: &Encoder, response: &Response) -> Result<Bytes, Box<dyn std::error::Error>> {
    let mut framed = Vec::with_capacity(response.body.len());
    framed.resize(PREFIX_BYTES, 0);
    if response.trace.faults.is_empty() {
        encoder.encode(str::from_utf8(&response.body)?, &mut framed)?;
    } else {
        // A fault may have written the body.
        let object: serde_json::Map<String, Value> = serde_json::from_slice(&response.body)?;
        encoder.encode(&Value::Object(object).to_string(), &mut framed)?;
    }
    let length = (framed.len() - PREFIX_BYTES) as u32;
    framed[1..PREFIX_BYTES].copy_from_slice(&length.to_be_bytes());
    Ok(framed.into())
}

/// Puts an error's envelope into the headers of a response that has no message.
fn as_status(mut response: Response) -> Response {
    let envelope: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let code = envelope.text("error.status").into();
    let message = envelope.text("error.message");
    let (_, number) = rpc_status(&Failure {
        status: response.status,
        code,
        message: String::new(),
    });
    response
        .headers
        .push(("grpc-status".into(), number.to_string()));
    response.headers.push((
        "grpc-message".into(),
        utf8_percent_encode(message, IN_MESSAGE).to_string(),
    ));

    let parse = |name: &str, value: &Value| {
        DynamicMessage::deserialize_with_options(
            rpc::pool().get_message_by_name(name)?,
            value,
            &LENIENT,
        )
        .ok()
    };
    // A fault may invent a type of detail, which has no binary form.
    let details: Vec<_> = envelope
        .list("error.details")
        .iter()
        .filter(|it| parse("google.protobuf.Any", it).is_some())
        .collect();
    if let Some(status) = parse(
        "google.rpc.Status",
        &json!({"code": number, "message": message, "details": details}),
    ) {
        response.headers.push((
            "grpc-status-details-bin".into(),
            BASE64_STANDARD_NO_PAD.encode(status.encode_to_vec()),
        ));
    }
    Response {
        status: 200,
        content_type: CONTENT_TYPE,
        body: Bytes::new(),
        ..response
    }
}
