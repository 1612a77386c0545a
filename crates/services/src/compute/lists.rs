//! Lists: filtering, ordering and paging.

use super::{catalogue, kinds, link, rules};
use crate::core::{ApiError, Call, Filter, Pager, Result, Tx};
use fauxzone_model::spec::{self, Document, Shape, Text};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_PAGE: i64 = 500;

/// The fields that tell the items of a custom list apart, best first. An item with none never
/// changes, and is its own key.
const IDENTITIES: [&str; 3] = ["name", "instance", "subnetwork"];

/// The list parameters of one call.
struct Query {
    filter: Filter,
    newest_first: bool,
    pager: Pager,
}

/// An item with the key by which it is sorted and paged.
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
        let filter = Filter::parse(call.query.text("filter"))?;
        let pager = Pager::new(call, MAX_PAGE as usize)
            .ok_or_else(|| ApiError::invalid("pageToken", token, "The page token is not valid."))?;
        Ok(Self {
            filter,
            newest_first,
            pager,
        })
    }

    /// Takes one page from items that are in order of their keys, and sets the reply's
    /// `nextPageToken`.
    fn page(&self, items: impl Iterator<Item = Keyed>, reply: &mut Document) -> Vec<Keyed> {
        let matching = items.filter_map(|(key, mut item)| {
            // Only a filter needs the stored text parsed.
            if !self.filter.is_empty() && !self.filter.matches(item.edit()) {
                return None;
            }
            Some((key.clone(), (key, item)))
        });
        let page = self.pager.take(matching);
        if let Some(token) = page.token {
            reply.put("nextPageToken", json!(token));
        }
        page.items
    }

    /// One collection's resources in this query's order. Stored ones are read only as far as they
    /// are needed.
    fn collection<'a>(
        &'a self,
        tx: &'a Tx,
        prefix: &'a str,
    ) -> Box<dyn Iterator<Item = Keyed> + 'a> {
        let collection = prefix.trim_end_matches('/');
        let kind = kinds::of(collection.leaf());
        let offered = catalogue::list(tx, collection);
        // The store is in order of name. Any other order, or a mix with the catalogue, needs a
        // sort.
        let needs_sort = self.newest_first || !offered.is_empty();
        let after = if needs_sort { "" } else { &self.pager.after };
        let stored = tx
            .scan(prefix, after)
            .filter(|(name, _)| !name[prefix.len()..].contains('/'))
            .map(move |(name, record)| {
                let mut document = Document::stored(name.clone(), Text::new(record.json.clone()));
                kind.present(tx, name, &mut document);
                (name.clone(), document)
            });
        if !needs_sort {
            return Box::new(stored);
        }
        let offered = offered.into_iter().map(|item| {
            let name = item.text("selfLink").relative().to_string();
            let mut document = Document::from(item);
            if name.collection() == "regions" {
                kind.present(tx, &name, &mut document);
            }
            document.into_value()
        });
        let items = stored.map(|(_, item)| item.into_value()).chain(offered);
        let mut all: Vec<Keyed> = items
            .map(|item| (self.sort_key(prefix, &item).into(), item.into()))
            .collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Box::new(all.into_iter())
    }

    /// A key that sorts a resource of the collection at `prefix` into this query's order.
    fn sort_key(&self, prefix: &str, item: &Value) -> String {
        let name = item.text("name");
        if !self.newest_first {
            return format!("{prefix}{name}");
        }
        let created = item
            .given("creationTimestamp")
            .unwrap_or(item.text("insertTime"));
        let millisecond = created.parse().map_or(0, jiff::Timestamp::as_millisecond);
        // Counting down from a large number gives every key the same number of digits.
        let age = i64::MAX / 2 - millisecond;
        format!("{prefix}{age}{name}")
    }
}

/// A reply with the `kind`, `id` and `selfLink` of a list. Rendering drops those that its schema
/// lacks.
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

/// Serves the standard `list`.
pub(super) fn list(tx: &Tx, call: &Call) -> Result<Document> {
    let query = Query::read(call)?;
    let mut reply = envelope(call);
    let container = call.resource.parent();
    if container.len() > call.resource.scope().len() && !tx.exists(container) {
        return Err(ApiError::not_found(container));
    }
    let prefix = format!("{}/", call.resource);
    let page = query.page(query.collection(tx, &prefix), &mut reply);
    reply.put("items", without_keys(page));
    Ok(reply)
}

/// Answers a custom list method with one page of `items`, under `field`.
pub(super) fn page_of(call: &Call, field: &'static str, items: Vec<Value>) -> Result<Value> {
    let query = Query::read(call)?;
    let mut reply = envelope(call);
    let mut keyed: Vec<Keyed> = items
        .into_iter()
        .map(|item| (key_of(&item).into(), item.into()))
        .collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    let page = query.page(keyed.into_iter(), &mut reply);
    reply.put(field, without_keys(page));
    Ok(reply.into_value())
}

fn without_keys(page: Vec<Keyed>) -> Document {
    Document::List(page.into_iter().map(|(_, item)| item).collect())
}

/// The key of an item of a custom list.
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

/// Serves `aggregatedList`: one page of a collection across all its scopes, grouped by scope.
pub(super) fn aggregated(tx: &Tx, call: &Call) -> Result<Document> {
    let query = Query::read(call)?;
    let mut reply = envelope(call);
    let project = call.resource.project();
    let collection = call.resource.leaf();
    let scopes = scopes(tx, collection);
    let prefixes: Vec<_> = scopes
        .iter()
        .map(|scope| format!("projects/{project}/{scope}/{collection}/"))
        .collect();
    let resources = prefixes
        .iter()
        .flat_map(|prefix| query.collection(tx, prefix));
    let page = query.page(resources, &mut reply);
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
        items
            .entry(scope)
            .or_insert_with_key(|scope| empty_scope(scope));
    }
    reply.put("items", Document::object(items));
    Ok(reply)
}

/// What an aggregated list shows for a scope that has nothing on this page.
fn empty_scope(scope: &str) -> Document {
    let warning = json!({
        "code": "NO_RESULTS_ON_PAGE",
        "message": format!("No results for the scope '{scope}'."),
        "data": [{"key": "scope", "value": scope}],
    });
    json!({ "warning": warning }).into()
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

/// Every scope of the sorts that `exists_in` accepts. It is asked about one example of each sort.
fn scopes_where(tx: &Tx, exists_in: impl Fn(&str) -> bool) -> Vec<String> {
    let mut scopes = Vec::new();
    if exists_in("global") {
        scopes.push("global".to_string());
    }
    if exists_in("regions/r") {
        for region in tx.catalogue.regions.keys() {
            scopes.push(format!("regions/{region}"));
        }
    }
    if exists_in("zones/z") {
        for zone in tx.catalogue.zones() {
            scopes.push(format!("zones/{zone}"));
        }
    }
    scopes.sort_by_cached_key(|scope| format!("{scope}/"));
    scopes
}

/// The field of an aggregated list's scopes that holds the resources.
fn scoped_field(call: &Call) -> Option<&'static str> {
    let response = call.api.schema(call.method.response)?;
    let by_scope = response.field("items")?;
    let scoped = call.api.schema(by_scope.of.item())?;
    scoped
        .fields
        .iter()
        .find(|field| matches!(field.of.shape(), Shape::List(_)))
        .map(|field| field.name)
}
