//! A short notation for calls, shared by the examples of rules and the cases from reports.
//!
//! A step is `[what, edits]`. `what` is a base of `cases/bases.yaml`, which is created with the edits; or a verb and a
//! base with what follows its name, as in `POST instances/stop`; or a verb and a path. Edits set dotted paths.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Client;
use super::resources::PROJECT;

pub type Edits = Map<String, Value>;
pub type Step = (String, Edits);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Base {
    at: String,
    inside: Option<String>,
    #[serde(default)]
    needs: Vec<String>,
    body: Value,
}

static BASES: LazyLock<BTreeMap<String, Base>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("../cases/bases.yaml")).unwrap());

#[derive(Debug)]
pub struct Refusal {
    pub status: u64,
    pub in_operation: bool,
    /// The error's message, or the code and message of each of an operation's errors.
    pub text: String,
}

/// The files of a folder of the repository that hold lists in YAML, by their names.
pub fn tables<T: serde::de::DeserializeOwned>(folder: &str) -> BTreeMap<String, Vec<T>> {
    let files = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let read = |path: std::path::PathBuf| {
        let rows = serde_saphyr::from_str(&std::fs::read_to_string(&path).unwrap());
        (
            path.file_stem().unwrap().to_str().unwrap().into(),
            rows.unwrap_or_else(|cause| panic!("{path:?}: {cause}")),
        )
    };
    files.map(|file| read(file.unwrap().path())).collect()
}

/// Sets a path. Null removes it, and `{repeat: n, of: x}` stands for `n` of `x`, in which `#` counts.
fn set(target: &mut Value, path: &str, value: &Value) {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    let slot = match step.parse::<usize>() {
        Ok(at) => {
            let mut items = target.as_array().cloned().unwrap_or_default();
            items.resize(items.len().max(at + 1), Value::Null);
            *target = items.into();
            &mut target[at]
        }
        Err(_) if rest.is_empty() && value.is_null() => {
            return drop(target.as_object_mut().map(|it| it.remove(step)));
        }
        Err(_) => &mut target[step],
    };
    if !rest.is_empty() {
        return set(slot, rest, value);
    }
    let numbered = |at: u64| {
        value["of"]
            .to_string()
            .replace('#', &at.to_string())
            .parse::<Value>()
            .unwrap()
    };
    *slot = match (value["repeat"].as_u64(), value["of"].as_str()) {
        (Some(count), Some(letter)) if letter.len() == 1 => letter.repeat(count as usize).into(),
        (Some(count), _) if value["keyed"] == true => (0..count)
            .map(|at| (format!("k{at}"), numbered(at)))
            .collect(),
        (Some(count), _) => (0..count).map(numbered).collect(),
        (None, _) => value.clone(),
    };
}

/// Plays steps in a project of their own.
pub struct Player<'a> {
    client: &'a Client,
    project: String,
    made: Vec<String>,
}

impl<'a> Player<'a> {
    pub fn new(client: &'a Client, project: String) -> Self {
        Player {
            client,
            project,
            made: Vec::new(),
        }
    }

    fn own(&self, text: &str) -> String {
        text.replace("projects/demo", &format!("projects/{}", self.project))
            .replace("@demo.", &format!("@{}.", self.project))
            .replace("demo.svc", &format!("{}.svc", self.project))
    }

    fn path(&self, target: &str) -> String {
        let (name, rest) = target.split_at(target.find(['/', ':', '?']).unwrap_or(target.len()));
        let path = match BASES.get(name) {
            Some(base) => format!("{}/{}{rest}", base.at, base.body["name"].as_str().unwrap()),
            None => target.into(),
        };
        self.own(&if path.starts_with('/') {
            path
        } else {
            format!("{PROJECT}/{path}")
        })
    }

    fn ensure(&mut self, base: &str) {
        if BASES.contains_key(base) && !self.made.iter().any(|made| made == base) {
            self.play(&(base.into(), Edits::new())).unwrap();
        }
    }

    /// Makes a call and follows its operation. Returns the reply to a read.
    pub fn play(&mut self, (what, edits): &Step) -> Result<Value, Refusal> {
        let (verb, path, mut body, inside) = match what.split_once(' ') {
            Some((verb, target)) => {
                self.ensure(target.split(['/', ':', '?']).next().unwrap());
                let path = self.path(target);
                let mut body = json!({});
                if matches!(verb, "PATCH" | "PUT") && path.starts_with("/compute") {
                    let present = self.client.get(path.split('?').next().unwrap()).1;
                    body = if verb == "PUT" {
                        present
                    } else {
                        json!({"fingerprint": present["fingerprint"]})
                    };
                }
                (verb, path, body, None)
            }
            None => {
                let base = BASES
                    .get(what)
                    .unwrap_or_else(|| panic!("no base is named {what}"));
                for needed in base.needs.iter() {
                    self.ensure(needed);
                }
                self.made.push(what.clone());
                (
                    "POST",
                    self.path(&base.at),
                    base.body.clone(),
                    base.inside.as_ref(),
                )
            }
        };
        for (path, value) in edits.iter() {
            set(&mut body, path, value);
        }
        if let Some(key) = inside {
            body = json!({ key: body });
        }
        let body = match verb {
            "GET" | "DELETE" => None,
            _ => Some(self.own(&body.to_string()).parse().unwrap()),
        };
        let (status, mut reply) = self.client.call(verb, &path, body);
        if status == 200 && reply["operationType"].is_string() {
            reply = self.client.poll(&reply);
            assert_eq!(reply["status"], "DONE", "{reply:#}");
        }
        if reply["error"].is_null() {
            return Ok(reply);
        }
        let in_operation = status == 200;
        let status = if in_operation {
            reply["httpErrorStatusCode"].as_u64().unwrap_or(400)
        } else {
            status.into()
        };
        let error = &reply["error"];
        let each = error["errors"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| format!("{}: {}", it["code"], it["message"]));
        let text = error["message"].as_str().map_or_else(
            || each.collect::<String>().replace("\\\"", "\""),
            String::from,
        );
        Err(Refusal {
            status,
            in_operation,
            text,
        })
    }
}
