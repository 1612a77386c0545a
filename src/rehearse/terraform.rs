//! What Terraform says with `-json`: of a run, and of a plan.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::scenario::plain;
use fauxzone_model::world::Json;
use fauxzone_server::journal::Entry;

/// How much of a command's output stands for an error that it did not describe.
const LAST_LINES: usize = 25;

/// One command that has ended.
#[derive(Default)]
pub(super) struct Run {
    pub code: i32,
    pub errors: Vec<Diagnostic>,
    /// The address and the action of each change that was carried out.
    pub completed: Vec<(String, String)>,
    /// For each address, how many changes had been carried out when its own began.
    began_after: HashMap<String, usize>,
    /// Why it was interrupted, if it was.
    pub gave_up: Option<String>,
    /// The lines that are not JSON.
    pub text: Vec<String>,
    /// If its status is not 0, the calls that it made.
    pub calls: Vec<Entry>,
}

pub(super) struct Diagnostic {
    pub address: Option<String>,
    /// Where it is in the configuration, as `FILE:LINE`.
    place: Option<String>,
    /// On one line.
    pub text: String,
}

impl Diagnostic {
    /// Whether it repeats the emulator's answer to a call that is not served.
    pub(super) fn is_unserved(&self) -> bool {
        let words = ["fauxzone does not implement", "fauxzone does not emulate"];
        words.iter().any(|words| self.text.contains(words))
    }

    /// Its address without modules, name and key, such as `data.http`.
    pub(super) fn kind(&self) -> Option<String> {
        static KEY: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\[("(\\.|[^"])*"|\d+)\]"#).expect("the pattern is valid")
        });
        let address = KEY.replace_all(self.address.as_ref()?, "");
        let parts = Vec::from_iter(address.split('.'));
        let mut own = &parts[..];
        while let ["module", _, rest @ ..] = own {
            own = rest;
        }
        let (_name, kind) = own.split_last()?;
        Some(kind.join("."))
    }
}

impl Run {
    pub(super) fn read(code: i32, output: &str) -> Run {
        let mut run = Run {
            code,
            ..Run::default()
        };
        let mut errored = Vec::new();
        for line in output.lines().filter(|line| !line.trim().is_empty()) {
            let Ok(event @ Value::Object(_)) = line.parse() else {
                run.text.push(line.into());
                continue;
            };
            let diagnostic = &event["diagnostic"];
            if diagnostic["severity"] == "error" {
                let range = &diagnostic["range"];
                let file = range.given("filename");
                run.errors.push(Diagnostic {
                    place: file.map(|file| format!("{file}:{}", range["start"]["line"])),
                    address: diagnostic.given("address").map(String::from),
                    text: plain(&format!(
                        "{} {}",
                        diagnostic.text("summary"),
                        diagnostic.text("detail")
                    )),
                });
            } else if event["type"] == "apply_errored" {
                errored.push(event.text("hook.resource.addr").to_string());
            } else if event["type"] == "apply_start" {
                let address = event.text("hook.resource.addr");
                run.began_after.insert(address.into(), run.completed.len());
            } else if event["type"] == "apply_complete" {
                let hook = &event["hook"];
                run.completed.push((
                    hook.text("resource.addr").into(),
                    hook.text("action").into(),
                ));
            }
        }
        // The error of a destroy names no address.
        errored.retain(|address| {
            let mut named = run.errors.iter().filter_map(|error| error.address.as_ref());
            !named.any(|other| other == address)
        });
        let mut nameless = Vec::from_iter(run.errors.iter_mut().filter(|it| it.address.is_none()));
        if let ([error], [address]) = (&mut nameless[..], &errored[..]) {
            error.address = Some(address.clone());
        }
        run
    }

    /// Whether the change of `later` began only after that of `earlier` had ended.
    pub(super) fn waited_for(&self, later: &str, earlier: &str) -> bool {
        let count = self.began_after.get(later).copied().unwrap_or_default();
        self.completed[..count]
            .iter()
            .any(|(address, _)| address == earlier)
    }

    pub(super) fn has_succeeded(&self) -> bool {
        self.code == 0
    }

    /// Why it failed, with a line for each error.
    pub(super) fn failure(&self) -> String {
        if let Some(why) = &self.gave_up {
            return why.clone();
        }
        if self.errors.is_empty() {
            let last = plain(&self.text[self.text.len().saturating_sub(LAST_LINES)..].join(" "));
            return last[last.find("Error: ").unwrap_or_default()..].into();
        }
        let mut addresses = BTreeMap::<&str, BTreeSet<&String>>::new();
        for error in &self.errors {
            // The details of Google's errors are mostly a request's id.
            let text = error.text.split(" Details: [").next().unwrap_or_default();
            let place = error.address.as_ref().or(error.place.as_ref());
            addresses.entry(text).or_default().extend(place);
        }
        let describe = |(text, all): (&&str, &BTreeSet<&String>)| match (all.first(), all.len()) {
            (None, _) => text.to_string(),
            (Some(only), 1) => format!("{only}: {text}"),
            (Some(first), count) => format!("{first} and {} more: {text}", count - 1),
        };
        let mut lines = Vec::from_iter(addresses.iter().map(describe));
        let panics = self.text.iter().filter(|line| line.starts_with("panic:"));
        lines.extend(panics.map(|line| format!("A provider crashed: {line}")));
        lines.join("\n")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Create,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
}

/// What a plan does to one resource.
pub(super) struct Change {
    pub address: String,
    pub kind: String,
    pub action: Action,
    /// The attributes that force its replacement, or else those that change.
    attributes: Vec<String>,
    /// The values that say which resource it is, before and after.
    pub ids: Vec<String>,
    pub names: Vec<String>,
    /// The values that it is to have, and which of them are unknown as yet.
    outcome: [Value; 2],
}

impl Change {
    /// Those of what `terraform show -json` prints of a plan.
    pub(super) fn all(plan: &Value) -> Vec<Change> {
        let managed = plan
            .list("resource_changes")
            .iter()
            .filter(|it| it["mode"] == "managed");
        managed.filter_map(Change::read).collect()
    }

    fn read(resource: &Value) -> Option<Change> {
        let change = &resource["change"];
        let action = match change.texts("actions").join(" ").as_str() {
            "create" => Action::Create,
            "update" => Action::Update,
            "delete" => Action::Delete,
            "delete create" => Action::DeleteThenCreate,
            "create delete" => Action::CreateThenDelete,
            _ => return None,
        };
        let mut attributes = Vec::new();
        for path in change.list("replace_paths") {
            attributes.extend(
                path.list("")
                    .iter()
                    .rev()
                    .find_map(Value::as_str)
                    .map(String::from),
            );
        }
        if action == Action::Update {
            add_differences(
                "",
                &change["before"],
                &change["after"],
                &change["after_unknown"],
                &mut attributes,
            );
        }
        // The provider works these out from `labels` and `annotations`.
        attributes.retain(|name| !name.starts_with("effective_") && name != "terraform_labels");
        attributes.sort();
        attributes.dedup();
        let sides = [&change["before"], &change["after"]];
        let kind = resource.text("type");
        // Some types are given an id, such as a `secret_id`, and learn their `name` only once they exist.
        let own_id = format!("{}_id", kind.rsplit('_').next().unwrap_or_default());
        let mut ids = Vec::new();
        let mut names = Vec::new();
        for values in sides {
            let id = values.given("self_link").or(values.given("id"));
            ids.extend(id.map(String::from));
            let name = values["metadata"][0].given("name").or(values.given("name"));
            names.extend(name.or(values.given(&own_id)).map(String::from));
        }
        Some(Change {
            address: resource.text("address").into(),
            kind: kind.into(),
            action,
            attributes,
            ids,
            names,
            outcome: [change["after"].clone(), change["after_unknown"].clone()],
        })
    }

    pub(super) fn is_same_as(&self, other: &Change) -> bool {
        self.address == other.address
            && self.action == other.action
            && self.outcome == other.outcome
    }

    /// Such as `google_container_node_pool.main is replaced (oauth_scopes)`.
    pub(super) fn describe(&self) -> String {
        let verb = match self.action {
            Action::Create => "created",
            Action::Update => "updated",
            Action::Delete => "destroyed",
            Action::DeleteThenCreate | Action::CreateThenDelete => "replaced",
        };
        match self.attributes.join(", ") {
            attributes if attributes.is_empty() => format!("{} is {verb}", self.address),
            attributes => format!("{} is {verb} ({attributes})", self.address),
        }
    }
}

/// Adds the names of the attributes that differ, looking inside blocks. The keys of a map are values, and stay out.
fn add_differences(
    name: &str,
    before: &Value,
    after: &Value,
    unknown: &Value,
    found: &mut Vec<String>,
) {
    if before == after || *unknown == true {
        return;
    }
    let blocks = match (before, after) {
        _ if name.is_empty() => vec![(before, after, unknown)],
        (Value::Array(old), Value::Array(new))
            if old.len() == new.len() && old.iter().all(Value::is_object) =>
        {
            (0..old.len())
                .map(|at| (&old[at], &new[at], &unknown[at]))
                .collect()
        }
        _ => return found.push(name.into()),
    };
    for (before, after, unknown) in blocks {
        for (key, old) in before.entries("") {
            add_differences(key, old, &after[key], &unknown[key], found);
        }
    }
}
