//! Create, get, list, patch and delete, and the IAM policy verbs, as resource-oriented APIs all spell them.

use super::{Collection, Standard, check_etag, lists, operation, operations};
use crate::core::{ApiError, Call, Reply, Result, Tx, policy};
use fauxzone_model::spec::{Method, Shape, Type, camel_case, snake_case};
use fauxzone_model::world::{Action, Json, Name, Tag};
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
        "list" => lists::list,
        action if policy::ACTIONS.contains(&action) => |api, tx, call| {
            api.load(tx, &call.resource)?;
            policy::serve(tx, call, &call.resource).map(Reply::json)
        },
        action if !kind.actions().contains(&action) => return None,
        "create" => create,
        "patch" => patch,
        "undelete" => undelete,
        _ => delete,
    })
}

/// A create is about the resource whose id it gives.
pub fn subject(call: &Call, path: &str) -> String {
    let is_id =
        |name: &&str| call.action() == "create" && name.ends_with("Id") && *name != "requestId";
    match call
        .method
        .query
        .iter()
        .map(|parameter| parameter.name)
        .find(is_id)
    {
        Some(parameter) => format!("{path}/{}", call.query.text(parameter).replace('/', "%2F")),
        None => path.into(),
    }
}

/// The IAM policy verbs, for a resource that is stored under the call's name.
pub fn stored_policy(tx: &mut Tx, call: &Call) -> Result<Value> {
    if !tx.exists(&call.resource) {
        return Err(ApiError::new(404, format!("{} not found.", call.resource)));
    }
    policy::serve(tx, call, &call.resource)
}

fn has_operation(call: &Call) -> bool {
    call.api
        .schema(call.method.response)
        .is_some_and(|schema| schema.field("done").is_some())
}

/// The reply to a change: the resource, or an operation that ends with it.
fn changed(api: &Standard, tx: &mut Tx, call: &Call, name: &str) -> Result<Reply> {
    let document = api.read(tx, name)?;
    if !has_operation(call) {
        return Ok(Reply::json(document));
    }
    let of = call
        .api
        .route("GET", name)
        .map_or(Type::ANY, |route| route.method.response);
    // Some descriptions put the package in front of a schema's name.
    let schema = call.api.schema(of).map_or("", |schema| schema.name);
    let message = schema
        .rsplit(&call.api.version.to_uppercase())
        .next()
        .unwrap_or(schema);
    let kind = format!("{}.{}.{message}", api.package, call.api.version);
    Ok(operation(
        tx,
        call,
        &kind,
        call.api.project(&document.into(), of),
    ))
}

/// The resource in a body, with its type. Some APIs wrap it in a request, beside the mask.
fn resource_in(call: &Call) -> (Type, &Value) {
    let wrapper = call
        .api
        .schema(call.method.request)
        .filter(|schema| schema.field("updateMask").is_some());
    match wrapper.and_then(|schema| {
        schema
            .fields
            .iter()
            .find(|field| matches!(field.of.shape(), Shape::Object))
    }) {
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

pub(super) fn is_deleted(kind: &dyn Collection, document: &Value) -> bool {
    kind.deleted_state()
        .is_some_and(|state| document.text("state") == state)
}

/// A resource that can be changed, as one that is kept after its deletion cannot.
fn load_live(api: &Standard, tx: &Tx, name: &str) -> Result<Value> {
    let document = api.load(tx, name)?;
    if is_deleted(api.kind_of(name)?, &document) {
        return Err(ApiError::precondition(format!("{name} has been deleted.")));
    }
    Ok(document)
}

/// The paths of an update mask, as JSON spells them.
pub fn masked(mask: &str) -> Vec<String> {
    mask.split(',')
        .map(|path| camel_case(path.trim()))
        .collect()
}

pub fn patch(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let (name, kind) = (&call.resource, api.kind_of(&call.resource)?);
    let mut document = load_live(api, tx, name)?;
    let (of, changes) = resource_in(call);
    check_etag(changes.given("etag"), &document)?;
    let fields = call
        .api
        .schema(of)
        .into_iter()
        .flat_map(|schema| &schema.fields);
    let settable: Vec<_> = fields
        .filter(|it| !it.output_only && it.name != "name")
        .map(|field| field.name)
        .collect();
    let paths = match call
        .query
        .given("updateMask")
        .or(call.body.given("updateMask"))
    {
        None if kind.needs_mask() => {
            return Err(ApiError::bad_request("An update mask is required."));
        }
        None | Some("*") => {
            let is_replaced =
                |field: &&&str| changes.has(field) || !kind.immutable().contains(field);
            settable
                .iter()
                .filter(is_replaced)
                .map(|field| field.to_string())
                .collect()
        }
        Some(mask) => masked(mask),
    };
    for path in paths {
        let is_fixed =
            kind.immutable().contains(&&*path) && changes.at(&path) != document.at(&path);
        if is_fixed || !settable.contains(&path.split('.').next().unwrap_or_default()) {
            return Err(ApiError::bad_request(format!(
                "The field '{}' cannot be updated.",
                snake_case(&path)
            )));
        }
        document.put(&path, changes.at(&path).clone());
    }
    api.write(tx, name, document)?;
    changed(api, tx, call, name)
}

fn delete(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    let name = &call.resource;
    let kind = api.kind_of(name)?;
    check_etag(call.query.given("etag"), &load_live(api, tx, name)?)?;
    kind.check_delete(tx, name)?;
    if let Some(user) = tx.tagged(Tag::Uses(name)).next() {
        return Err(ApiError::precondition(format!(
            "The resource '{name}' is already being used by '{user}'."
        )));
    }
    if let Some(state) = kind.deleted_state() {
        return set_state(api, tx, call, state);
    }
    if has_operation(call) {
        tx.when_done(name, Action::Destroy);
        return Ok(operation(tx, call, "google.protobuf.Empty", json!({})));
    }
    tx.destroy(name)?;
    Ok(Reply::json(json!({})))
}

fn undelete(api: &Standard, tx: &mut Tx, call: &Call) -> Result<Reply> {
    if !is_deleted(api.kind_of(&call.resource)?, &api.load(tx, &call.resource)?) {
        return Err(ApiError::precondition(format!(
            "{} has not been deleted.",
            call.resource
        )));
    }
    set_state(api, tx, call, "ACTIVE")
}

fn set_state(api: &Standard, tx: &mut Tx, call: &Call, state: &str) -> Result<Reply> {
    let mut document = api.load(tx, &call.resource)?;
    document.put("state", state);
    api.write(tx, &call.resource, document)?;
    changed(api, tx, call, &call.resource)
}
