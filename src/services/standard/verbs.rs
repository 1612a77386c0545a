//! Create, get, list, patch and delete, and the IAM policy verbs, as resource-oriented APIs all spell them.

use super::{Standard, check_etag, operation, operations};
use crate::services::core::{ApiError, Call, Filter, Reply, Result, Tx, policy};
use crate::spec::{Method, Shape, Type, snake_case};
use crate::world::{Action, Json, Name};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::{Value, json};

type Handler = fn(&Standard, &mut Tx, &Call) -> Result<Reply>;

/// The collection that a method's id names.
fn plural(method: &Method) -> &'static str {
    method.id.rsplit('.').nth(1).unwrap_or_default()
}

pub(super) fn lookup(api: &Standard, method: &Method) -> Option<Handler> {
    if !method.is_described {
        return None;
    }
    if (plural(method), method.action()) == ("operations", "get") {
        return Some(operations::get);
    }
    let kind = api.collection(plural(method))?;
    Some(match method.action() {
        "get" => |api, tx, call| api.read(tx, &call.resource).map(Reply::json),
        "list" => list,
        action if policy::ACTIONS.contains(&action) => |api, tx, call| {
            api.load(tx, &call.resource)?;
            policy::serve(tx, call, &call.resource).map(Reply::json)
        },
        action if !kind.actions().contains(&action) => return None,
        "create" => create,
        "patch" => patch,
        _ => delete,
    })
}

/// A create is about the resource whose id it gives.
pub(crate) fn subject(call: &Call, path: &str) -> String {
    let parameter = format!("{}Id", path.leaf().trim_end_matches('s'));
    if call.method.takes(&parameter) {
        return format!("{path}/{}", call.query.text(&parameter).replace('/', "%2F"));
    }
    path.into()
}

/// The IAM policy verbs, for a resource that is stored under the call's name.
pub(crate) fn stored_policy(tx: &mut Tx, call: &Call) -> Result<Value> {
    if !tx.exists(&call.resource) {
        return Err(ApiError::new(404, format!("{} not found.", call.resource)));
    }
    policy::serve(tx, call, &call.resource)
}

/// One page of `items` under `field`, by the call's `pageSize` and `pageToken`.
pub(crate) fn page(call: &Call, field: &str, items: Vec<Value>) -> Result<Value> {
    let start = match call.query.given("pageToken") {
        Some(token) => BASE64.decode(token).ok().and_then(|bytes| String::from_utf8(bytes).ok()?.parse().ok()),
        None => Some(0),
    };
    let start: usize = start.ok_or_else(|| ApiError::bad_request("The page token is not valid."))?;
    let size = call.query.at("pageSize").as_u64().filter(|size| *size > 0).map_or(usize::MAX, |size| size as usize);
    let next = Some(start.saturating_add(size)).filter(|next| *next < items.len());
    let page: Vec<_> = items.into_iter().skip(start).take(size).collect();
    Ok(json!({field: page, "nextPageToken": next.map(|next| BASE64.encode(next.to_string()))}))
}

fn has_operation(call: &Call) -> bool {
    call.api.schema(call.method.response).is_some_and(|schema| schema.field("done").is_some())
}

/// The reply to a change: the resource, or an operation that ends with it.
fn changed(api: &Standard, tx: &mut Tx, call: &Call, name: &str) -> Result<Reply> {
    let document = api.read(tx, name)?;
    if !has_operation(call) {
        return Ok(Reply::json(document));
    }
    let (of, _) = resource_in(call);
    let kind = format!("{}.{}.{}", api.package, call.api.version, call.api.schema(of).map_or("", |schema| schema.name));
    Ok(operation(tx, call, &kind, call.api.project(&document.into(), of)))
}

/// The resource in a body, with its type. Some APIs wrap it in a request, beside the mask.
fn resource_in(call: &Call) -> (Type, &Value) {
    let wrapper = call.api.schema(call.method.request).filter(|schema| schema.field("updateMask").is_some());
    match wrapper.and_then(|schema| schema.fields.iter().find(|field| matches!(field.of.shape(), Shape::Object))) {
        Some(field) => (field.of, call.body.at(field.name)),
        None => (call.method.request, &call.body),
    }
}

fn create(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let mut body = call.body.clone();
    call.api.drop_output_only(&mut body, call.method.request);
    let name = if call.resource.collection() == plural(call.method) {
        api.add(tx, call.resource.parent(), Some(call.resource.leaf()), body)?
    } else {
        api.add(tx, &call.resource, None, body)?
    };
    api.kind_of(&name)?.created(tx, call, &name)?;
    changed(api, tx, call, &name)
}

fn list(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let sample = format!("{}/", call.resource);
    let kind = api.kind_of(&sample)?;
    if let Some(container) = kind.container(&sample, &call.query) {
        api.load(tx, &container)?;
    }
    let mut names = tx.members(&call.resource);
    // Numbered versions come in the order of their numbers.
    names.sort_by_key(|name| name.leaf().parse::<u64>().ok());
    let mut items = names.iter().map(|name| api.read(tx, name)).collect::<Result<Vec<_>>>()?;
    let filter = Filter::parse(call.query.text("filter"))?;
    items.retain(|item| kind.is_listed(call, item) && filter.matches(item));
    let mut fields = call.api.schema(call.method.response).into_iter().flat_map(|schema| &schema.fields);
    let field = fields.find(|field| matches!(field.of.shape(), Shape::List(_))).map_or("", |field| field.name);
    let total = items.len();
    let mut reply = page(call, field, items)?;
    reply.put("totalSize", total);
    Ok(Reply::json(reply))
}

fn patch(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let name = &call.resource;
    let mut document = api.load(tx, name)?;
    let (of, changes) = resource_in(call);
    check_etag(changes.given("etag"), &document)?;
    let mask = call.query.given("updateMask").or(call.body.given("updateMask"));
    let mask = mask.ok_or_else(|| ApiError::bad_request("An update mask is required."))?;
    for given in mask.split(',') {
        let path = camel_case(given.trim());
        let field = call.api.schema(of).and_then(|schema| schema.field(path.split('.').next()?));
        let fixed = field.is_none_or(|field| field.output_only || field.name == "name");
        if fixed || (api.kind_of(name)?.immutable().contains(&&*path) && changes.at(&path) != document.at(&path)) {
            return Err(ApiError::bad_request(format!("The field '{}' cannot be updated.", snake_case(given))));
        }
        document.put(&path, changes.at(&path).clone());
    }
    api.write(tx, name, document)?;
    changed(api, tx, call, name)
}

fn camel_case(path: &str) -> String {
    let mut words = path.split('_');
    let mut joined = words.next().unwrap_or_default().to_string();
    for word in words {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

fn delete(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let name = &call.resource;
    check_etag(call.query.given("etag"), &api.load(tx, name)?)?;
    api.kind_of(name)?.check_delete(tx, name)?;
    if has_operation(call) {
        tx.when_done(name, Action::Destroy);
        return Ok(operation(tx, call, "google.protobuf.Empty", json!({})));
    }
    tx.destroy(name)?;
    Ok(Reply::json(json!({})))
}
