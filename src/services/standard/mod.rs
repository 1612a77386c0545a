//! Create, get, list, patch and delete, as the supporting APIs all spell them.

use super::{Handler, finished, page};
use crate::services::{ApiError, Call, Result, policy, resources};
use crate::spec::{Method, Shape, snake_case};
use crate::world::{Json, MAX_RESOURCES, Name, Tx};
use serde_json::{Value, json};

/// What is peculiar to one collection.
pub(super) trait Collection: Sync {
    /// The standard verbs that it serves, apart from `get` and `list`.
    fn actions(&self) -> &'static [&'static str];

    fn missing(&self, name: &str) -> ApiError;

    /// The id of a new resource, where the server chooses it.
    fn new_id(&self, tx: &mut Tx, collection: &str) -> String {
        (tx.members(collection).len() + 1).to_string()
    }

    /// The resource that a new one goes into, and is deleted with.
    fn container(&self, _name: &str, _document: &Value) -> Option<String> {
        None
    }

    /// The fields that a patch cannot change.
    fn immutable(&self) -> &'static [&'static str] {
        &[]
    }

    /// Checks and completes a new or changed document.
    fn prepare(&self, _tx: &mut Tx, _name: &str, _document: &mut Value) -> Result<()> {
        Ok(())
    }

    /// Has the effects of a create.
    fn created(&self, _tx: &mut Tx, _call: &Call, _name: &str) -> Result<()> {
        Ok(())
    }

    /// Adds the fields that follow from other resources.
    fn present(&self, _tx: &Tx, _name: &str, _document: &mut Value) {}

    /// Whether a list call shows this resource.
    fn is_listed(&self, _call: &Call, _document: &Value) -> bool {
        true
    }

    fn check_delete(&self, _tx: &Tx, _name: &str) -> Result<()> {
        Ok(())
    }
}

static COLLECTIONS: &[(&str, &str, &dyn Collection)] = &[
    ("cloudkms", "cryptoKeyVersions", &super::kms::Versions),
    ("cloudkms", "cryptoKeys", &super::kms::Keys),
    ("cloudkms", "keyRings", &super::kms::Rings),
    ("cloudresourcemanager", "tagKeys", &super::tags::Tags),
    ("cloudresourcemanager", "tagValues", &super::tags::Tags),
    ("pubsub", "topics", &super::topics::Topics),
    ("secretmanager", "secrets", &super::secrets::Secrets),
    ("secretmanager", "versions", &super::secrets::Versions),
];

/// The collection that a method id names.
fn collection_of(method: &Method) -> Option<(&'static str, &'static dyn Collection)> {
    let (api, collection) = (method.id.split('.').next()?, method.id.rsplit('.').nth(1)?);
    COLLECTIONS.iter().find(|row| row.0 == api && row.1 == collection).map(|row| (row.1, row.2))
}

fn kind_of(name: &str) -> Result<&'static dyn Collection> {
    let found = COLLECTIONS.iter().find(|row| row.1 == name.collection());
    found.map(|row| row.2).ok_or_else(|| ApiError::bad_request(format!("'{name}' is not a valid resource name.")))
}

pub(super) fn lookup(method: &Method) -> Option<Handler> {
    let (_, kind) = collection_of(method)?;
    Some(match method.action() {
        "get" => |tx, call| read(tx, &call.resource),
        "list" => list,
        action if policy::ACTIONS.contains(&action) => |tx, call| {
            load(tx, &call.resource)?;
            policy::serve(tx, call, &call.resource)
        },
        action if !kind.actions().contains(&action) => return None,
        "create" => create,
        "patch" => patch,
        _ => delete,
    })
}

/// A create is about the resource whose id it gives.
pub(super) fn subject(call: &Call, path: &str) -> String {
    match call
        .method
        .query
        .iter()
        .find(|parameter| parameter.name == format!("{}Id", path.leaf().trim_end_matches('s')))
    {
        Some(id) => format!("{path}/{}", call.query.text(id.name).replace('/', "%2F")),
        None => path.into(),
    }
}

pub(super) fn load(tx: &Tx, name: &str) -> Result<Value> {
    let kind = kind_of(name)?;
    tx.get(name).ok_or_else(|| kind.missing(name))
}

/// A resource as a client sees it.
pub(super) fn read(tx: &Tx, name: &str) -> Result<Value> {
    let mut document = load(tx, name)?;
    kind_of(name)?.present(tx, name, &mut document);
    Ok(document)
}

/// Stores a document under its collection's rules. Rendering drops the times and the etag where a schema has none.
pub(super) fn write(tx: &mut Tx, name: &str, mut document: Value) -> Result<()> {
    document.put("name", name);
    document.fill("createTime", tx.now.to_string());
    document.put("updateTime", tx.now.to_string());
    document.put("etag", format!("\"{}\"", tx.chance().hex::<7>()));
    crate::services::compute::check_labels(document.at("labels")).map_err(ApiError::bad_request)?;
    kind_of(name)?.prepare(tx, name, &mut document)?;
    resources::store(tx, name, &document);
    Ok(())
}

/// Makes a resource in `collection`, and returns its name. Without an id, the server chooses one.
pub(super) fn add(tx: &mut Tx, collection: &str, id: Option<&str>, document: Value) -> Result<String> {
    let kind = kind_of(&format!("{collection}/"))?;
    let name = format!("{collection}/{}", id.map_or_else(|| kind.new_id(tx, collection), String::from));
    let container = kind.container(&name, &document);
    container.as_deref().map(|container| load(tx, container)).transpose()?;
    if tx.exists(&name) {
        return Err(ApiError::new(409, format!("Resource {name} already exists.")));
    }
    if tx.is_full() {
        return Err(ApiError::quota(format!(
            "fauxzone holds at most {MAX_RESOURCES} resources. Delete some, or reset."
        )));
    }
    write(tx, &name, document)?;
    tx.set_owner(&name, container.as_deref());
    Ok(name)
}

/// Refuses an id with other characters than letters, digits and `others`.
pub(super) fn check_id(id: &str, others: &str, lengths: std::ops::RangeInclusive<usize>) -> Result<()> {
    if lengths.contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c)) {
        return Ok(());
    }
    let (least, most) = lengths.into_inner();
    Err(ApiError::bad_request(format!("The id '{id}' must match the pattern [a-zA-Z0-9{others}]{{{least},{most}}}.")))
}

pub(super) fn check_etag(given: Option<&str>, document: &Value) -> Result<()> {
    match given.is_some_and(|etag| etag != document.text("etag")) {
        true => Err(ApiError::aborted("The etag in the request does not match the resource's current etag.")),
        false => Ok(()),
    }
}

/// The reply to a change: the resource, or a finished operation that holds it. A dry run is undone.
fn reply(tx: &mut Tx, call: &Call, mut document: Value, kind: &str) -> Value {
    if call.query.flag("validateOnly") {
        tx.roll_back();
    }
    if call.api.schema(call.method.response).is_none_or(|schema| schema.name != "Operation") {
        return document;
    }
    call.api.project(&mut document, call.method.request);
    finished(kind, document)
}

fn type_name(call: &Call) -> String {
    let schema = call.api.schema(call.method.request).map_or("", |schema| schema.name);
    format!("google.cloud.{}.{}.{schema}", call.api.name.trim_start_matches("cloud"), call.api.version)
}

fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    let mut body = call.body.clone();
    call.api.drop_output_only(&mut body, call.method.request);
    let name = match collection_of(call.method).is_some_and(|(plural, _)| call.resource.collection() == plural) {
        true => add(tx, call.resource.parent(), Some(call.resource.leaf()), body)?,
        false => add(tx, &call.resource, None, body)?,
    };
    kind_of(&name)?.created(tx, call, &name)?;
    let document = read(tx, &name)?;
    Ok(reply(tx, call, document, &type_name(call)))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let sample = format!("{}/", call.resource);
    let kind = kind_of(&sample)?;
    kind.container(&sample, &call.query).map(|container| load(tx, &container)).transpose()?;
    let mut names = tx.members(&call.resource);
    // Numbered versions come in the order of their numbers.
    names.sort_by_key(|name| name.leaf().parse::<u64>().ok());
    let mut items = names.iter().map(|name| read(tx, name)).collect::<Result<Vec<_>>>()?;
    let filter = crate::services::compute::Filter::parse(call.query.text("filter"))?;
    items.retain(|item| kind.is_listed(call, item) && filter.matches(item));
    let fields = call.api.schema(call.method.response).into_iter().flat_map(|schema| &schema.fields);
    let field = fields.into_iter().find(|field| matches!(field.of.shape(), Shape::List(_))).map_or("", |f| f.name);
    let total = items.len();
    let mut reply = page(call, field, items)?;
    reply.put("totalSize", total);
    Ok(reply)
}

fn patch(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = &call.resource;
    let mut document = load(tx, name)?;
    // Pub/Sub wraps the resource and its mask in a request.
    let (mut of, mut changes) = (call.method.request, &call.body);
    if let Some(field) = call.api.schema(of).and_then(|schema| schema.field("topic")) {
        (of, changes) = (field.of, call.body.at(field.name));
    }
    check_etag(changes.given("etag"), &document)?;
    let mask = call.query.given("updateMask").or(call.body.given("updateMask"));
    let mask = mask.ok_or_else(|| ApiError::bad_request("An update mask is required."))?;
    for given in mask.split(',') {
        let path = camel_case(given.trim());
        let field = call.api.schema(of).and_then(|schema| schema.field(path.split('.').next()?));
        let fixed = field.is_none_or(|field| field.output_only || field.name == "name");
        if fixed || (kind_of(name)?.immutable().contains(&&*path) && changes.at(&path) != document.at(&path)) {
            return Err(ApiError::bad_request(format!("The field '{}' cannot be updated.", snake_case(given))));
        }
        document.put(&path, changes.at(&path).clone());
    }
    write(tx, name, document)?;
    let document = read(tx, name)?;
    Ok(reply(tx, call, document, &type_name(call)))
}

fn camel_case(path: &str) -> String {
    let mut words = path.split('_');
    let first = words.next().unwrap_or_default().to_string();
    words.fold(first, |mut joined, word| {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|letter| letter.to_ascii_uppercase()).into_iter().chain(letters));
        joined
    })
}

fn delete(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = &call.resource;
    check_etag(call.query.given("etag"), &load(tx, name)?)?;
    kind_of(name)?.check_delete(tx, name)?;
    resources::destroy(tx, name);
    Ok(reply(tx, call, json!({}), "google.protobuf.Empty"))
}
