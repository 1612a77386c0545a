//! How one API's resource names another's.

use crate::world::{Name, project_number};
use serde_json::Value;

/// The non-empty strings at a dotted path, which passes through every item of a list.
pub(crate) fn texts_at<'a>(value: &'a Value, path: &str) -> Vec<&'a str> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| texts_at(item, path)).collect(),
        Value::String(text) if path.is_empty() && !text.is_empty() => vec![text],
        Value::Object(fields) => {
            let (key, rest) = path.split_once('.').unwrap_or((path, ""));
            fields.get(key).map_or_else(Vec::new, |inner| texts_at(inner, rest))
        }
        _ => Vec::new(),
    }
}

/// The relative name in a URL or a full name, such as `//HOST/NAME`. The project of `from` goes by its id there.
pub(crate) fn name_in(from: &str, text: &str) -> String {
    let start = ["projects/", "organizations/"].iter().filter_map(|root| text.find(root)).min();
    let name = &text[start.unwrap_or_default()..];
    if !from.project().is_empty() && name.project() == project_number(from.project()).to_string() {
        return in_project(name, from.project());
    }
    name.into()
}

/// A name with its project spelt in another way.
pub(crate) fn in_project(name: &str, project: &str) -> String {
    name.replacen(&format!("projects/{}", name.project()), &format!("projects/{project}"), 1)
}

/// A name with its project given by number.
pub(crate) fn numbered(name: &str) -> String {
    in_project(name, &project_number(name.project()).to_string())
}
