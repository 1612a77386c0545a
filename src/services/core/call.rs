//! One call to a method, checked against the API description.

use super::{ApiError, Result, compute, container, support};
use crate::spec::{Api, Method, Problem, Route};
use crate::world::{Json, Name, Tx};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Call {
    pub api: &'static Api,
    pub method: &'static Method,
    /// The relative name of what the call is about. A create has the name of what it creates, and a list has its
    /// collection's.
    pub resource: String,
    /// The query parameters, as an object.
    pub query: Value,
    pub body: Value,
}

impl Call {
    /// `route.path` must be percent-decoded. A call with bad input is still returned, so that it can be journalled.
    pub fn new(route: &Route, query: &str, body: &[u8]) -> (Self, Result<()>) {
        let Route { api, method, path } = *route;
        let mut call = Self { api, method, resource: String::new(), query: json!({}), body: json!({}) };
        let checked = call.read_query(query).and(call.read_body(body));
        call.resource = match api.name {
            "compute" => compute::subject(&call, path),
            "container" => container::subject(&call, path),
            _ => support::subject(&call, path),
        };
        (call, checked)
    }

    pub fn action(&self) -> &'static str {
        self.method.action()
    }

    /// Spells the project and the resource by name, where the call gave their numbers.
    pub fn canonicalize(&mut self, tx: &Tx) {
        let (given, id) = (self.resource.project(), &*tx.project.id);
        if given != id {
            self.resource = self.resource.replacen(&format!("projects/{given}"), &format!("projects/{id}"), 1);
        }
        if let Some(name) = compute::by_id(tx, &self.resource) {
            self.resource = name;
        }
    }

    fn read_query(&mut self, query: &str) -> Result<()> {
        for (key, text) in form_urlencoded::parse(query.as_bytes()) {
            let mut value = Value::from(&*text);
            if let Some(parameter) = self.method.query.iter().find(|parameter| parameter.name == key)
                && !self.api.conform(&mut value, parameter.of).is_empty()
            {
                return Err(ApiError::invalid(&key, text, "It is not of this parameter's type."));
            }
            match (&mut self.query[&*key], value) {
                (Value::Array(earlier), Value::Array(more)) => earlier.extend(more),
                (slot, value) => *slot = value,
            }
        }
        let missing = self.method.query.iter().find(|parameter| parameter.required && !self.query.has(parameter.name));
        missing.map_or(Ok(()), |parameter| Err(ApiError::required(parameter.name)))
    }

    fn read_body(&mut self, body: &[u8]) -> Result<()> {
        if body.trim_ascii().is_empty() || self.api.schema(self.method.request).is_none() {
            return Ok(());
        }
        let unreadable = |cause: &dyn std::fmt::Display| {
            ApiError::bad_request(format!("Invalid JSON payload received. {cause}.")).because("parseError")
        };
        match serde_json::from_slice(body).map_err(|cause| unreadable(&cause))? {
            Value::Null => {}
            object @ Value::Object(_) => self.body = object,
            _ => return Err(unreadable(&"Root element must be a message")),
        }
        let mut mismatches = self.api.conform(&mut self.body, self.method.request);
        // Secret Manager ignores fields that it does not know, and Terraform relies on that.
        mismatches
            .retain(|found| self.api.name != "secretmanager" || !matches!(found.problem, Problem::UnknownField(_)));
        // Only Compute's patches give null a meaning.
        if !(self.api.is_compute() && (self.method.verb == "PATCH" || self.action().starts_with("patch"))) {
            self.body.drop_nulls();
        }
        if mismatches.is_empty() { Ok(()) } else { Err(ApiError::mismatched(&mismatches)) }
    }
}
