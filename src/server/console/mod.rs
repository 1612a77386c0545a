//! The console: its files, built into the binary, and the summaries that it draws.
//!
//! The routes under `console/` serve this page alone. They are no part of the control API's contract.

mod graph;

use std::sync::Arc;

use axum::response::Redirect;
use axum::routing::get;
use axum::{Extension, Json, Router};
use http::header;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::control::{BASE, Failure, Params, aside};
use super::journal::{Entry, Filter, Record};
use crate::services::Tx;
use crate::world::{Json as _, Name, ORGANIZATION};

const HOME: &str = "/_fauxzone/";
const POLICY: &str = "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
/// The most rows that any list sends, which keeps the page quick however large the project is.
const ROWS: usize = 200;

const FILES: [(&str, &str, &str); 11] = [
    ("", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("console.css", "text/css; charset=utf-8", include_str!("page/console.css")),
    ("icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("main.js", SCRIPT, include_str!("page/main.js")),
    ("api.js", SCRIPT, include_str!("page/api.js")),
    ("dom.js", SCRIPT, include_str!("page/dom.js")),
    ("faults.js", SCRIPT, include_str!("page/faults.js")),
    ("graph.js", SCRIPT, include_str!("page/graph.js")),
    ("inspector.js", SCRIPT, include_str!("page/inspector.js")),
    ("journal.js", SCRIPT, include_str!("page/journal.js")),
    ("lists.js", SCRIPT, include_str!("page/lists.js")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Query {
    #[serde(default)]
    project: String,
    #[serde(default)]
    search: String,
}

type Summary = fn(&Shared, &Tx, &Query) -> Value;

pub(super) fn router() -> Router {
    let mut router = Router::new().route(HOME.trim_end_matches('/'), get(async || Redirect::temporary(HOME)));
    for (name, content_type, text) in FILES {
        let headers = [(header::CONTENT_TYPE, content_type), (header::CONTENT_SECURITY_POLICY, POLICY)];
        router = router.route(&format!("{HOME}{name}"), get((headers, text)));
    }
    let summaries: [(&str, Summary); 3] = [
        ("graph", |shared, tx, _| graph::of(&shared.backend, tx)),
        ("resources", resources),
        ("operations", operations),
    ];
    for (name, summary) in summaries {
        let handler = async move |Extension(shared), Params(query)| summarize(shared, query, summary).await;
        router = router.route(&format!("{BASE}console/{name}"), get(handler));
    }
    router.route(&format!("{BASE}console/call"), get(call))
}

#[derive(Deserialize)]
struct CallQuery {
    seq: u64,
}

/// One journalled call with its bodies, or null if it is no longer held.
async fn call(Extension(shared): Extension<Arc<Shared>>, Params(query): Params<CallQuery>) -> Json<Option<Record>> {
    let page = shared.journal.read(query.seq.saturating_sub(1), &Filter::default());
    Json(page.entries.first().filter(|entry| entry.seq == query.seq).map(Entry::record))
}

/// Summarizes the project that was asked for, or else the first. Looking never creates one.
async fn summarize(shared: Arc<Shared>, query: Query, summary: Summary) -> Result<Json<Value>, Failure> {
    aside(move || {
        let mut projects = shared.backend.world.projects();
        projects.retain(|project| &*project.id != ORGANIZATION);
        let shown = projects.iter().find(|project| *project.id == query.project).or(projects.first());
        let content =
            shown.map(|project| shared.backend.inspect(project, |tx| summary(&shared, tx, &query))).transpose()?;
        let ids: Vec<_> = projects.iter().map(|project| &project.id).collect();
        Ok(Json(json!({"projects": ids, "project": shown.map(|project| &project.id), "content": content})))
    })
    .await
}

fn names<'a>(tx: &'a Tx) -> impl Iterator<Item = &'a str> {
    tx.scan("", "").map(|(name, _)| &**name)
}

fn resources(_: &Shared, tx: &Tx, query: &Query) -> Value {
    let wanted = |name: &&str| query.search.split_whitespace().all(|word| name.contains(word));
    let found: Vec<_> = names(tx).filter(|name| name.collection() != "operations").filter(wanted).collect();
    let row = |name: &&str| json!({"name": name, "status": tx.text_of(name).map(|text| text.at("status")).filter(Value::is_string)});
    json!({"total": found.len(), "rows": found.iter().take(ROWS).map(row).collect::<Vec<_>>()})
}

/// Unfinished operations first, then the newest.
fn operations(_: &Shared, tx: &Tx, _: &Query) -> Value {
    let row = |name: &str| {
        let operation = tx.get(name)?;
        let error = operation.at("error");
        let error = error.given("message").or(error.list("errors").first().and_then(|first| first.given("message")));
        // The supporting APIs' operations say only whether they are done.
        let status = operation.given("status").unwrap_or(if operation.flag("done") { "DONE" } else { "RUNNING" });
        let started: jiff::Timestamp = operation.text("startTime").parse().unwrap_or_default();
        let row = json!({
            "name": name, "type": operation.text("operationType"), "status": status, "error": error,
            "target": crate::services::name_in_link(operation.text("targetLink")), "started": started,
        });
        Some((status == "DONE", std::cmp::Reverse(started), row))
    };
    let mut found: Vec<_> = names(tx).filter(|name| name.collection() == "operations").filter_map(row).collect();
    found.sort_by_key(|(done, started, _)| (*done, *started));
    json!({"total": found.len(), "rows": found.iter().take(ROWS).map(|(.., row)| row).collect::<Vec<_>>()})
}
