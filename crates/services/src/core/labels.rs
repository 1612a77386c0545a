//! The form that labels have in every API.

use fauxzone_model::world::Json;
use serde_json::Value;

/// Whether a key or a value is short enough, and has only the characters that are allowed.
fn fits(text: &str) -> bool {
    let is_allowed = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || c == '-' || c == '_';
    text.chars().count() <= 63 && text.chars().all(is_allowed)
}

/// Says what is wrong with a map of labels, if anything.
pub fn check_labels(labels: &Value) -> Result<(), String> {
    const ALLOWED: &str =
        "can only contain lowercase letters, numeric characters, underscores and dashes";

    if labels.entries("").count() > 64 {
        return Err("A resource can have at most 64 labels.".into());
    }
    for (key, value) in labels.entries("") {
        if !fits(key) || !key.starts_with(char::is_alphabetic) {
            return Err(format!(
                "Label key '{key}' violates format constraints. The key must start with a lowercase character, {ALLOWED}. \
                 The key can be at most 63 characters long."
            ));
        }
        if !fits(value.text("")) {
            return Err(format!(
                "Label value '{}' violates format constraints. The value {ALLOWED}. The value can be at most 63 \
                 characters long.",
                value.text("")
            ));
        }
    }
    Ok(())
}
