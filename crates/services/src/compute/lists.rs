//! Lists: filtering, ordering and paging.

use super::{catalogue, kinds, link, rules};
use crate::core::{ApiError, Call, Filter, Pager, Result, Tx};
use fauxzone_model::spec::{self, Document, Shape, Text};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_PAGE: i64 = 500;

/// The fields that tell the items of a custom list apart, best first. An item with none never changes, and is its own key.
const IDENTITIES: [&str; 3] = ["name", "instance", "subnetwork"];

/// The list parameters of one call.
struct Query {
    filter: Filter,
    newest_first: bool,
    pager: Pager,
}

type Keyed = (Arc<str>, Document);

impl Query {
    fn read(call: &Call) -> Result<Self> {
        let size = call.query.int("maxResults").unwrap_or_default();
        rules::check_range("maxResults", size, 0, MAX_PAGE)?;
        let token = call.query.text("pageToken");
        let newest_first = match call.query.text("orderBy").trim() {
            "" | "name" => false,
            "creationTimestamp desc" => true,
            other => {
                let why = "Only sorting by 'name' or 'creationTimestamp desc' is supported.";
                return Err(ApiError::invalid("orderBy", other, why));
            }
        };
        if newest_first && call.action() == "list" && call.query.given("filter").is_some() {
            let why = "Specifying both a list filter and sort order is not currently supported.";
            return Err(ApiError::invalid("orderBy", "creationTimestamp desc", why));
        }
        Ok(Self {
            filter: Filter::parse(call.query.text("filter"))?,
            newest_first,
            pager: Pager::new(call, MAX_PAGE as usize).ok_or_else(|| {
                ApiError::invalid("pageToken", token, "The page token is not valid.")
            })?,
        })
    }

    /// Takes one page from items that are in order of their keys, and sets the reply's `nextPageToken`.
    fn page(&self, items: impl Iterator<Item = Keyed>, reply: &mut Document) -> Vec<Keyed> {
        let matching = items.filter_map(|(key, mut item)| {
            (self.filter.is_empty() || self.filter.matches(item.edit()))
                .then(|| (key.clone(), (key, item)))
        });
        let page = self.pager.take(matching);
        if let Some(token) = page.token {
            reply.put("nextPageToken", json!(token));
        }
        page.items
    }

    /// One collection's resources in this query's order. Stored ones are read only as far as they are needed.
    fn collection<'a>(
        &'a self,
        tx: &'a Tx,
        prefix: &'a str,
    ) -> Box<dyn Iterator<Item = Keyed> + 'a> {
        let collection = prefix.trim_end_matches('/');
        let (kind, offered) = (
            kinds::of(collection.leaf()),
            catalogue::list(tx, collection),
        );
        let sorted_here = self.newest_first || !offered.is_empty();
        let stored = tx.scan(prefix, if sorted_here { "" } else { &self.pager.after });
        let stored = stored
            .filter(|(name, _)| !name[prefix.len()..].contains('/'))
            .map(move |(name, record)| {
                let mut document = Document::stored(name.clone(), Text::new(record.json.clone()));
                kind.present(tx, name, &mut document);
                (name.clone(), document)
            });
        if !sorted_here {
            return Box::new(stored);
        }
        let key = |item: &Value| {
            let created = item
                .given("creationTimestamp")
                .unwrap_or(item.text("insertTime"))
                .parse::<jiff::Timestamp>();
            let age = (i64::MAX / 2 - created.map_or(0, |time| time.as_millisecond())).to_string();
            format!(
                "{prefix}{}{}",
                if self.newest_first { &age } else { "" },
                item.text("name")
            )
        };
        let offered = offered.into_iter().map(|item| {
            let name = item.text("selfLink").relative().to_string();
            let mut document = Document::from(item);
            if name.collection() == "regions" {
                kind.present(tx, &name, &mut document);
            }
            document.into_value()
        });
        let items = stored.map(|(_, item)| item.into_value()).chain(offered);
        let mut all: Vec<Keyed> = items.map(|item| (key(&item).into(), item.into())).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Box::new(all.into_iter())
    }
}

/// A reply with the `kind`, `id` and `selfLink` of a list. Rendering drops those that its schema lacks.
pub(super) fn envelope(call: &Call) -> Document {
    let kind = call
        .api
        .schema(call.method.response)
        .map(|schema| schema.kind)
        .filter(|kind| !kind.is_empty());
    let fields = [
        ("id", json!(call.resource)),
        ("kind", json!(kind)),
        ("selfLink", json!(link(&call.resource))),
    ];
    Document::object(fields.map(|(key, value)| (key, value.into())))
}

pub(super) fn list(tx: &Tx, call: &Call) -> Result<Document> {
    let (query, mut reply) = (Query::read(call)?, envelope(call));
    let container = call.resource.parent();
    if container.len() > call.resource.scope().len() && !tx.exists(container) {
        return Err(ApiError::not_found(container));
    }
    let page = query.page(
        query.collection(tx, &format!("{}/", call.resource)),
        &mut reply,
    );
    reply.put(
        "items",
        Document::List(page.into_iter().map(|(_, item)| item).collect()),
    );
    Ok(reply)
}

/// Answers a custom list method with one page of `items`, under `field`.
pub(super) fn page_of(call: &Call, field: &'static str, items: Vec<Value>) -> Result<Value> {
    let (query, mut reply) = (Query::read(call)?, envelope(call));
    let mut keyed: Vec<Keyed> = items
        .into_iter()
        .map(|item| (key_of(&item).into(), item.into()))
        .collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    let page = query.page(keyed.into_iter(), &mut reply);
    reply.put(
        field,
        Document::List(page.into_iter().map(|(_, item)| item).collect()),
    );
    Ok(reply.into_value())
}

fn key_of(item: &Value) -> String {
    // A manager's errors are numbered, and come newest first.
    if let Some(number) = item.at("number").as_u64() {
        return format!("{:020}", u64::MAX - number);
    }
    IDENTITIES
        .iter()
        .find_map(|field| item.given(field))
        .map_or_else(|| item.to_string(), String::from)
}

/// Like [`page_of`], for a method that filters but never pages.
pub(super) fn all_of(call: &Call, field: &str, mut items: Vec<Value>) -> Result<Value> {
    let query = Query::read(call)?;
    items.retain(|item| query.filter.matches(item));
    Ok(json!({ field: items }))
}

pub(super) fn aggregated(tx: &Tx, call: &Call) -> Result<Document> {
    let (query, mut reply) = (Query::read(call)?, envelope(call));
    let (project, collection) = (call.resource.project(), call.resource.leaf());
    let scopes = scopes(tx, collection);
    let prefixes: Vec<_> = scopes
        .iter()
        .map(|scope| format!("projects/{project}/{scope}/{collection}/"))
        .collect();
    let page = query.page(
        prefixes
            .iter()
            .flat_map(|prefix| query.collection(tx, prefix)),
        &mut reply,
    );
    let field = scoped_field(call).ok_or_else(|| ApiError::unimplemented(call.method.id))?;
    let mut by_scope: BTreeMap<String, Vec<Document>> = BTreeMap::new();
    for (key, item) in page {
        let scope = key.scope().splitn(3, '/').last().unwrap_or_default();
        by_scope.entry(scope.into()).or_default().push(item);
    }
    let scoped = |(scope, items)| (scope, Document::object([(field, Document::List(items))]));
    let mut items: BTreeMap<_, _> = by_scope.into_iter().map(scoped).collect();
    let shown = if call.query.flag("includeAllScopes") {
        scopes_where(tx, |_| true)
    } else {
        scopes
    };
    for scope in shown {
        let message = format!("No results for the scope '{scope}'.");
        let warning = json!({"code": "NO_RESULTS_ON_PAGE", "message": message, "data": [{"key": "scope", "value": scope}]});
        items
            .entry(scope)
            .or_insert(json!({ "warning": warning }).into());
    }
    reply.put("items", Document::object(items));
    Ok(reply)
}

/// The scopes in which a collection exists, in the order of their resources' names.
fn scopes(tx: &Tx, collection: &str) -> Vec<String> {
    let exists_in = |scope: &str| {
        let path = format!("projects/p/{scope}/{collection}");
        spec::versions("compute")
            .take(1)
            .any(|api| api.route("GET", &path).is_some())
    };
    scopes_where(tx, exists_in)
}

fn scopes_where(tx: &Tx, exists_in: impl Fn(&str) -> bool) -> Vec<String> {
    let mut scopes = Vec::new();
    if exists_in("global") {
        scopes.push("global".to_string());
    }
    if exists_in("regions/r") {
        scopes.extend(
            tx.catalogue
                .regions
                .keys()
                .map(|region| format!("regions/{region}")),
        );
    }
    if exists_in("zones/z") {
        scopes.extend(
            tx.catalogue
                .zones()
                .iter()
                .map(|zone| format!("zones/{zone}")),
        );
    }
    scopes.sort_by_cached_key(|scope| format!("{scope}/"));
    scopes
}

/// The field of an aggregated list's scopes that holds the resources.
fn scoped_field(call: &Call) -> Option<&'static str> {
    let scoped = call.api.schema(
        call.api
            .schema(call.method.response)?
            .field("items")?
            .of
            .item(),
    )?;
    scoped
        .fields
        .iter()
        .find(|field| matches!(field.of.shape(), Shape::List(_)))
        .map(|field| field.name)
}
