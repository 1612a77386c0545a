//! The console: its files, built into the binary, and the summaries that it draws.
//!
//! The routes under `console/` serve this page alone. They are no part of the control API's contract. Each reads one
//! project and gives JSON that is ready to draw: `graph` the tree, `lists` the tables, `inspector` one resource, `calls`
//! the journal and `faults` the rules. `marks` says what the faults have done to each resource.

mod calls;
mod faults;
mod graph;
mod inspector;
mod lists;
mod marks;

use std::sync::Arc;

use axum::response::Redirect;
use axum::routing::get;
use axum::{Extension, Json, Router};
use http::header;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::control::{BASE, Failure, Params, run_blocking};
use super::permissions::Report;
use fauxzone_model::world::{Name, ORGANIZATION};
use fauxzone_services::Tx;

const HOME: &str = "/_fauxzone/";
const POLICY: &str =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";
/// The most rows that any list sends, which keeps the page quick however large the project is.
const ROWS: usize = 200;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: [(&str, &str); 14] = files![
    "index.html", "console.css", "icon.svg", "main.js", "api.js", "capacity.js", "dom.js", "faults.js", "graph.js",
    "inspector.js", "journal.js", "lists.js", "permissions.js", "place.js"
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Query {
    project: String,
    search: String,
}

type Summary = fn(&Shared, &Tx, &Query) -> Value;

pub(super) fn router() -> Router {
    let mut router = Router::new().route(
        HOME.trim_end_matches('/'),
        get(async || Redirect::temporary(HOME)),
    );
    for (name, text) in FILES {
        let (path, content_type) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            Some("svg") => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
        ];
        router = router.route(&format!("{HOME}{path}"), get((headers, text)));
    }
    let summaries: [(&str, Summary); 5] = [
        ("graph", graph::of),
        ("resources", lists::resources),
        ("operations", lists::operations),
        ("capacity", lists::capacity),
        ("permissions", permissions),
    ];
    for (name, summary) in summaries {
        let handler =
            async move |Extension(shared), Params(query)| summarize(shared, query, summary).await;
        router = router.route(&format!("{BASE}console/{name}"), get(handler));
    }
    router
        .route(&format!("{BASE}console/calls"), get(calls::list))
        .route(&format!("{BASE}console/call"), get(calls::one))
        .route(&format!("{BASE}console/resource"), get(inspector::resource))
        .route(
            &format!("{BASE}console/faults"),
            get(faults::list).post(faults::add),
        )
}

/// Summarizes the project that was asked for, or else the first. Looking never creates one.
async fn summarize(
    shared: Arc<Shared>,
    query: Query,
    summary: Summary,
) -> Result<Json<Value>, Failure> {
    run_blocking(move || {
        let mut projects = shared.backend.world.projects();
        // A call gives `-` for a project that it leaves the API to work out.
        projects.retain(|project| ![ORGANIZATION, "-"].contains(&&*project.id));
        let shown = projects
            .iter()
            .find(|project| query.project.is_empty() || *project.id == query.project);
        let mut content = Value::Null;
        if let Some(project) = shown {
            content = shared
                .backend
                .inspect(project, |tx| summary(&shared, tx, &query))?;
        }
        let ids: Vec<_> = projects.iter().map(|project| &project.id).collect();
        Ok(Json(json!({
            "started": shared.started,
            "projects": ids,
            "project": shown.map(|project| &project.id),
            "content": content,
        })))
    })
    .await
}

/// What each caller has needed in a project.
fn permissions(shared: &Shared, tx: &Tx, _: &Query) -> Value {
    let place = format!("projects/{}", tx.project.id);
    match Report::of([&shared.permissions.rows_in(&place)]) {
        Ok(report) => json!(report),
        Err(error) => json!({"error": error, "grants": []}),
    }
}

/// The names of a project's resources, without the private records.
fn names<'a>(tx: &'a Tx) -> impl Iterator<Item = &'a str> {
    tx.scan("", "")
        .map(|(name, _)| &**name)
        .filter(|name| !name.is_private())
}

/// What someone has typed into a filter: words, globs or pasted links, all of which must be found. Case is ignored.
struct Search(Vec<String>);

impl Search {
    fn new(text: &str) -> Search {
        let word = |word: &str| {
            let word = word.trim_matches(['"', '\'', ',']);
            if !word.contains("://") {
                return word.to_lowercase();
            }
            // A link may have the project's number in place of its id.
            let name = fauxzone_services::name_in_link(word);
            name.splitn(3, '/')
                .last()
                .unwrap_or_default()
                .to_lowercase()
        };
        Search(text.split_whitespace().map(word).collect())
    }

    fn finds(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.0.iter().all(|word| has_glob(&text, word))
    }
}

/// Whether the parts of a glob, between its stars, come in order in a text.
fn has_glob(mut text: &str, glob: &str) -> bool {
    for part in glob.split('*') {
        match text.split_once(part) {
            Some((_, rest)) => text = rest,
            None => return false,
        }
    }
    true
}
