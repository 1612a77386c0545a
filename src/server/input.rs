//! Reads what a user wrote into a type, and says where a mistake is and what was probably meant.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::faults::Problem;

pub(crate) fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        Problem { path: path.collect(), message: reword(&error.inner().to_string()) }
    })
}

/// Serde puts the unknown name first and the known ones after it, all in backticks.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let message = message.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1);
    match quoted.next().filter(|_| message.starts_with("unknown")).and_then(|name| closest(name, quoted)) {
        Some(meant) => format!("{}; did you mean `{meant}`?", message.split(", expected").next().unwrap_or_default()),
        None => message,
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(200).collect();
    (candidates.into_iter())
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= candidate.len().div_ceil(3))
        .min()
        .map(|(_, candidate)| candidate)
}
