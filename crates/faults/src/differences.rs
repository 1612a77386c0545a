//! Where two versions of a resource differ.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;

/// One place where two versions of a resource differ.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct Difference {
    /// Dotted, with list positions.
    pub path: String,
    /// Absent where there was no such field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

/// Every innermost field that differs, in order of path.
pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare("", Some(before), Some(after), &mut found);
    found
}

fn compare(path: &str, before: Option<&Value>, after: Option<&Value>, found: &mut Vec<Difference>) {
    let below = |step: &str| {
        if path.is_empty() {
            step.into()
        } else {
            format!("{path}.{step}")
        }
    };
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                compare(&below(key), old.get(key), new.get(key), found);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            for at in 0..old.len().max(new.len()) {
                compare(&below(&at.to_string()), old.get(at), new.get(at), found);
            }
        }
        _ => found.push(Difference {
            path: path.into(),
            before: before.cloned(),
            after: after.cloned(),
        }),
    }
}

/// The value at the path of a [`Difference`]. A key may have dots in it, as a label's does.
pub(super) fn value_at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let child = |step: &str| match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    };
    let mut dots = path.match_indices('.').map(|(dot, _)| dot);
    child(path).or_else(|| dots.find_map(|dot| value_at(child(&path[..dot])?, &path[dot + 1..])))
}
