//! Requests that follow the API descriptions closely enough to get past routing and type checks, with awkward values.

use std::{fmt, fs};

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Map, Value};

use super::garble::{self, escape, pick};
use crate::process::repository;

const APIS: [(&str, &str); 4] = [
    ("compute.v1", "/compute/v1"),
    ("compute.beta", "/compute/beta"),
    ("container.v1", "/v1"),
    ("container.v1beta1", "/v1beta1"),
];
const VERBS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const DEPTH: u8 = 5;

pub struct Request {
    pub verb: &'static str,
    pub target: String,
    pub body: Vec<u8>,
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {}",
            self.verb,
            self.target,
            String::from_utf8_lossy(&self.body)
        )
    }
}

struct Method {
    api: usize,
    verb: &'static str,
    path: String,
    operation: Value,
}

pub struct Generator {
    schemas: Vec<Value>,
    /// Methods of the collections that hold a resource, and all the others.
    methods: [Vec<Method>; 2],
    valid: Vec<(String, Value)>,
}

impl Generator {
    /// `valid` holds creates that the emulator has accepted.
    pub fn new(valid: Vec<(String, Value)>) -> Result<Self> {
        let mut generator = Self {
            schemas: Vec::new(),
            methods: Default::default(),
            valid,
        };
        for (api, (name, base)) in APIS.iter().enumerate() {
            let mut description: Value = serde_json::from_slice(&fs::read(
                repository().join(format!("openapi/{name}.json")),
            )?)?;
            generator
                .schemas
                .push(description["components"]["schemas"].take());
            for (path, operations) in description["paths"].as_object().into_iter().flatten() {
                let furnished = path.contains("/disks")
                    || generator
                        .example(path, |path, leaf| path.contains(leaf))
                        .is_some();
                for verb in VERBS {
                    let Some(operation) = operations.get(verb.to_lowercase()).cloned() else {
                        continue;
                    };
                    let method = Method {
                        api,
                        verb,
                        path: format!("{base}{path}"),
                        operation,
                    };
                    generator.methods[usize::from(!furnished)].push(method);
                }
            }
        }
        Ok(generator)
    }

    fn example(&self, path: &str, fits: impl Fn(&str, &str) -> bool) -> Option<&Value> {
        let fitting = |(collection, _): &&(String, _)| {
            fits(path, &collection[collection.rfind('/').unwrap_or(0)..])
        };
        self.valid.iter().find(fitting).map(|(_, body)| body)
    }

    pub fn request(&self, rng: &mut Rng) -> Request {
        let methods = &self.methods[usize::from(rng.u8(..4) == 0)];
        let method = pick(rng, methods);
        let schemas = &self.schemas[method.api];
        let mut query = Vec::new();
        for parameter in method.operation["parameters"]
            .as_array()
            .into_iter()
            .flatten()
        {
            if parameter["in"] == "query" && (parameter["required"] == true || rng.u8(..5) == 0) {
                let value = value(rng, schemas, &parameter["schema"], 1);
                let text = value.as_str().map_or(value.to_string(), String::from);
                query.push(format!(
                    "{}={}",
                    parameter["name"].as_str().unwrap_or_default(),
                    escape(text)
                ));
            }
        }
        let schema = &method.operation["requestBody"]["content"]["application/json"]["schema"];
        let mut body = if schema.is_null() {
            Value::Null
        } else {
            value(rng, schemas, schema, DEPTH)
        };
        if let Some(valid) = self
            .example(&method.path, |path, leaf| path.ends_with(leaf))
            .filter(|_| !schema.is_null())
        {
            let renamed = valid.to_string().replace(r#""name":"a""#, r#""name":"b""#);
            body = overlay(serde_json::from_str(&renamed).unwrap_or_default(), body);
        }
        if rng.u8(..5) == 0 {
            garble::json(rng, &mut body);
        }
        let body = if body.is_null() {
            Vec::new()
        } else {
            body.to_string().into_bytes()
        };
        Request {
            verb: if rng.u8(..50) == 0 {
                VERBS[rng.usize(..VERBS.len())]
            } else {
                method.verb
            },
            target: format!("{}?{}", path(rng, &method.path), query.join("&")),
            body: if rng.u8(..25) == 0 {
                garble::bytes(rng, &body)
            } else {
                body
            },
        }
    }
}

/// Fills in a path's parameters, mostly with things that exist.
fn path(rng: &mut Rng, template: &str) -> String {
    let mut path = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        path += before;
        path += &match before.trim_end_matches('/').rsplit('/').next() {
            Some("projects") => "demo".into(),
            _ if rng.u8(..25) == 0 => escape(garble::text(rng)),
            Some("zones" | "locations") => "us-central1-a".into(),
            Some("regions") => "us-central1".into(),
            _ => "a".into(),
        };
        rest = after.split_once('}').unwrap_or_default().1;
    }
    path + rest
}

fn value(rng: &mut Rng, schemas: &Value, schema: &Value, depth: u8) -> Value {
    if let Some(name) = schema["$ref"]
        .as_str()
        .and_then(|reference| reference.rsplit('/').next())
    {
        return value(rng, schemas, &schemas[name], depth);
    }
    if let Some(choices) = schema["enum"].as_array() {
        return pick(rng, choices).clone();
    }
    let few = |rng: &mut Rng| 0..if depth == 0 { 0 } else { rng.u8(..4) };
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("boolean"), _) => rng.bool().into(),
        (Some("integer" | "number"), _) => garble::number(rng).into(),
        (Some("string"), Some("int64" | "uint64")) => garble::number(rng).to_string().into(),
        (Some("string"), _) => garble::text(rng).into(),
        (Some("array"), _) => few(rng)
            .map(|_| value(rng, schemas, &schema["items"], depth - 1))
            .collect(),
        (Some("object"), _) => {
            let field = |rng: &mut Rng| {
                let known = schema["properties"]
                    .as_object()
                    .and_then(|properties| rng.choice(properties));
                let (key, of) = known.map_or_else(
                    || (garble::text(rng), &schema["additionalProperties"]),
                    |(key, of)| (key.clone(), of),
                );
                (key, value(rng, schemas, of, depth - 1))
            };
            few(rng).map(|_| field(rng)).collect::<Map<_, _>>().into()
        }
        _ => garble::anything(rng),
    }
}

fn overlay(base: Value, over: Value) -> Value {
    match (base, over) {
        (Value::Object(mut base), Value::Object(over)) => {
            for (key, value) in over {
                let under = base.remove(&key).unwrap_or_default();
                base.insert(key, overlay(under, value));
            }
            base.into()
        }
        (_, over) => over,
    }
}
