//! Changes and tests on JSON, by the dotted paths that users write in fault rules.

use super::{Glob, Json};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A change to a resource.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Edit {
    pub remove: Vec<String>,
    pub merge: Map<String, Value>,
    pub set: Map<String, Value>,
    pub append: Map<String, Value>,
}

impl Edit {
    pub fn apply(&self, resource: &mut Value) {
        for path in &self.remove {
            remove(resource, path);
        }
        if !self.merge.is_empty() {
            json_patch::merge(resource, &Value::Object(self.merge.clone()));
        }
        for (path, value) in &self.set {
            write(resource, path, &mut |slot| slot.clone_from(value));
        }
        for (path, items) in &self.append {
            write(resource, path, &mut |slot| {
                for item in items.list("") {
                    slot.push("", item.clone());
                }
            });
        }
    }
}

/// Splits off the first step. A key that the object has wins over a shorter one, so keys may contain dots. So may a
/// last step that is in quotes.
fn first_step<'a>(value: &Value, path: &'a str) -> (&'a str, Option<&'a str>) {
    if let Some(key) = path
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        return (key, None);
    }
    if value.get(path).is_some() {
        return (path, None);
    }
    for (dot, _) in path.rmatch_indices('.') {
        let key = &path[..dot];
        if value.get(key).is_some() {
            return (key, Some(&path[dot + 1..]));
        }
    }
    match path.split_once('.') {
        Some((key, rest)) => (key, Some(rest)),
        None => (path, None),
    }
}

/// Removes what a path leads to. A step that is not a position goes into every item of a list.
fn remove(value: &mut Value, path: &str) {
    let (step, rest) = first_step(value, path);
    match value {
        Value::Array(items) => match (step.parse::<usize>(), rest) {
            (Err(_), _) => {
                for item in items {
                    remove(item, path);
                }
            }
            (Ok(at), _) if at >= items.len() => {}
            (Ok(at), Some(rest)) => remove(&mut items[at], rest),
            (Ok(at), None) => {
                items.remove(at);
            }
        },
        Value::Object(fields) => {
            let Some(rest) = rest else {
                fields.remove(step);
                return;
            };
            if let Some(field) = fields.get_mut(step) {
                remove(field, rest);
            }
        }
        _ => {}
    }
}

/// Calls `change` on each place that a path leads to, making the objects on the way.
fn write(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    let (step, rest) = first_step(value, path);
    let next = match (value, step.parse::<usize>()) {
        (Value::Array(items), Ok(at)) => items.get_mut(at),
        (Value::Array(items), Err(_)) => {
            for item in items {
                write(item, path, change);
            }
            return;
        }
        (Value::Object(fields), _) => Some(fields.entry(step).or_insert(Value::Null)),
        (other, _) => {
            *other = Value::Object(Map::new());
            Some(&mut other[step])
        }
    };
    match (next, rest) {
        (Some(next), Some(rest)) => write(next, rest, change),
        (Some(next), None) => change(next),
        (None, _) => {}
    }
}

/// Visits every value that a path leads to.
pub fn visit_path<'a>(value: &'a Value, path: &str, visit: &mut dyn FnMut(&'a Value)) {
    let (step, rest) = first_step(value, path);
    let next = match (value, step.parse::<usize>()) {
        (Value::Array(items), Ok(at)) => items.get(at),
        (Value::Array(items), Err(_)) => {
            for item in items {
                visit_path(item, path, visit);
            }
            return;
        }
        _ => value.get(step),
    };
    match (next, rest) {
        (Some(next), Some(rest)) => visit_path(next, rest, visit),
        (Some(next), None) => visit(next),
        (None, _) => {}
    }
}

/// Whether each path leads to its value. Strings are globs, null means absent, and a list matches if any item does.
pub fn matches_fields(value: &Value, wanted: &Map<String, Value>) -> bool {
    wanted.iter().all(|(path, wanted)| {
        let mut found = Vec::new();
        visit_path(value, path, &mut |value| found.push(value));
        found.retain(|value| !value.is_null());
        if wanted.is_null() {
            found.is_empty()
        } else {
            found.iter().any(|found| matches_value(found, wanted))
        }
    })
}

fn matches_value(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Array(_), Value::Array(_)) => found == wanted,
        (Value::Array(items), _) => items.iter().any(|item| matches_value(item, wanted)),
        (Value::Object(_), Value::Object(fields)) => matches_fields(found, fields),
        (Value::String(text), Value::String(pattern)) => Glob::matches_text(pattern, text),
        (Value::String(text), Value::Number(number)) => text.parse().ok().as_ref() == Some(number),
        (_, Value::String(pattern)) => Glob::matches_text(pattern, &found.to_string()),
        _ => found == wanted,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn paths_pass_through_lists_and_dotted_keys() {
        let mut value =
            json!({"disks": [{"a": 1}, {"a": 2}, {"a": 3}], "labels": {"k8s.io/x": "y", "z": "z"}});
        let edit = json!({
            "remove": ["disks.0", "disks.a", "labels.k8s.io/x"],
            "set": {"disks.b.c": true},
            "append": {"tags.items": ["t"]},
        });
        serde_json::from_value::<Edit>(edit)
            .unwrap()
            .apply(&mut value);
        let disk = json!({"b": {"c": true}});
        assert_eq!(
            value,
            json!({"disks": [disk, disk], "labels": {"z": "z"}, "tags": {"items": ["t"]}})
        );
    }

    #[test]
    fn fields_match_by_glob_absence_and_membership() {
        let value = json!({"name": "prod-1", "size": "10", "zones": ["a", "b"]});
        let test = |wanted: Value| matches_fields(&value, wanted.as_object().unwrap());
        assert!(test(
            json!({"name": "prod-*", "size": 10, "zones": "b", "other": null})
        ));
        assert!(!test(json!({"name": null})));
        assert!(!test(json!({"other": "*"})));
    }
}
