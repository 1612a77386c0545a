//! The journal as an HTTP Archive (HAR 1.2), which browsers' developer tools open.

use serde_json::{Value, json};

use super::journal::Record;

/// `url` is the emulator's, for the calls that named no Google host.
pub fn archive(records: &[Record], url: &str) -> Value {
    let entries: Vec<Value> = records.iter().map(|record| entry(record, url)).collect();
    let creator = json!({"name": "fauxzone", "version": env!("CARGO_PKG_VERSION")});
    json!({"log": {"version": "1.2", "creator": creator, "entries": entries}})
}

fn entry(record: &Record, url: &str) -> Value {
    let url = match &record.host {
        _ if !record.path.starts_with('/') => format!("https://{}", record.path),
        Some(host) => format!("https://{host}{}", record.path),
        None => format!("{url}{}", record.path),
    };
    let query = record.path.split_once('?').map_or("", |(_, query)| query);
    let query: Vec<Value> = form_urlencoded::parse(query.as_bytes())
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect();
    let mut request = json!({
        "method": record.verb, "url": url, "httpVersion": "HTTP/1.1", "queryString": query,
        "cookies": [], "headers": [], "headersSize": -1, "bodySize": -1,
    });
    if let Some(body) = &record.request {
        let (mime_type, text) = content(body);
        request["postData"] = json!({"mimeType": mime_type, "text": text});
    }
    let (mime_type, text) = record
        .response
        .as_ref()
        .map_or(("text/plain", String::new()), content);
    let reason = http::StatusCode::from_u16(record.status)
        .ok()
        .and_then(|status| status.canonical_reason());
    json!({
        "startedDateTime": record.time, "time": 0, "request": request,
        "response": {
            "status": record.status, "statusText": reason.unwrap_or_default(), "httpVersion": "HTTP/1.1",
            "content": {"size": text.len(), "mimeType": mime_type, "text": text},
            "cookies": [], "headers": [], "redirectURL": "", "headersSize": -1, "bodySize": -1,
        },
        "cache": {}, "timings": {"send": 0, "wait": 0, "receive": 0},
        "_method": record.method, "_faults": record.faults, "_transport": record.transport,
    })
}

fn content(body: &Value) -> (&'static str, String) {
    match body {
        Value::String(text) => ("text/plain", text.clone()),
        json => ("application/json", json.to_string()),
    }
}
