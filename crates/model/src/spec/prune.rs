//! Brings a document that came from outside to what the API description can hold.

use super::conform::types_below;
use super::{Api, Shape, Type};
use serde_json::Value;

/// Removes the fields that none of the types has, or that have the wrong shape, and gives their dotted paths. An enum
/// may have any value, since Google adds and retires them.
pub fn prune(value: &mut Value, types: &[(&Api, Type)]) -> Vec<String> {
    let mut removed = Vec::new();
    keep(value, types, "", &mut removed);
    removed
}

/// Prunes inside a value, and says whether the value itself fits.
fn keep(value: &mut Value, types: &[(&Api, Type)], path: &str, removed: &mut Vec<String>) -> bool {
    let Some(shape) = types.first().map(|(_, of)| of.shape()) else {
        return false;
    };
    let mut below = |key: &str, inner: &mut Value| {
        if inner.is_null() {
            return false;
        }
        let path = if path.is_empty() {
            key.into()
        } else {
            format!("{path}.{key}")
        };
        let is_kept = keep(inner, &types_below(types, key), &path, removed);
        if !is_kept {
            removed.push(path);
        }
        is_kept
    };
    match (shape, &mut *value) {
        (Shape::Object | Shape::Map(_), Value::Object(fields)) => {
            fields.retain(|key, inner| below(key, inner))
        }
        (Shape::List(_), Value::Array(items)) => {
            for (position, mut item) in std::mem::take(items).into_iter().enumerate() {
                if below(&position.to_string(), &mut item) {
                    items.push(item);
                }
            }
        }
        (Shape::Int64, Value::Number(number)) if !number.is_f64() => {
            *value = number.to_string().into()
        }
        (Shape::Int32, Value::Number(number)) => return !number.is_f64(),
        (
            Shape::Text | Shape::Time | Shape::Duration | Shape::Enum(_) | Shape::Int64,
            Value::String(_),
        )
        | (Shape::Number, Value::Number(_))
        | (Shape::Bool, Value::Bool(_))
        | (Shape::Any, _) => {}
        _ => return false,
    }
    true
}
