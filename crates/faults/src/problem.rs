//! What is wrong with a fault or scenario, and where.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
use std::fmt;

/// A message, and the place in a document that it is about.
#[derive(Debug)]
pub struct Problem {
    /// The keys and list positions that lead to the bad value.
    pub path: Vec<String>,
    pub message: String,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            message: message.into(),
        }
    }

    /// The same problem, seen from further out.
    pub fn under(mut self, steps: &[&str]) -> Self {
        self.path
            .splice(0..0, steps.iter().map(|step| step.to_string()));
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.path.is_empty() {
            out.write_str(&self.message)
        } else {
            write!(out, "{}: {}", self.path.join("."), self.message)
        }
    }
}

/// Says that `given` is not a known `what`, and which of the `known` ones it is closest to.
pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let closeness = |known: &&str| {
        strsim::normalized_damerau_levenshtein(&known.to_lowercase(), &given.to_lowercase())
    };
    let known: Vec<_> = known.into_iter().collect();
    let closest = known
        .iter()
        .copied()
        .max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
    match closest.filter(|best| closeness(best) >= 0.5) {
        Some(best) => format!("unknown {what} `{given}`; did you mean `{best}`?"),
        None if (1..=16).contains(&known.len()) => {
            format!(
                "unknown {what} `{given}`; expected one of: {}",
                known.join(", ")
            )
        }
        None => format!("unknown {what} `{given}`"),
    }
}

/// Deserializes, with the place of any error and a suggestion for a misspelt key or word.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            _ => None,
        };
        let text = error.inner().to_string();
        // serde quotes the unknown word first, and then those that it expected.
        let mut quoted = text.split('`').skip(1).step_by(2);
        let message = match (text.split(" `").next(), quoted.next()) {
            (Some("unknown field"), Some(given)) => unknown("key", given, quoted),
            (Some("unknown variant"), Some(given)) => unknown("value", given, quoted),
            _ => text.clone(),
        };
        Problem {
            path: error.path().iter().filter_map(step).collect(),
            message,
        }
    })
}
