//! Messages and descriptions that quote a secret, as an error does the value that it refuses.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::Value;

use super::{REMOVED, Secrets};
use crate::world::Json;

/// A shorter value would be found everywhere.
const SHORTEST_BYTES: usize = 6;
/// A longer value is known by its start, and takes the rest of the message with it.
const LONGEST_CHARS: usize = 256;

/// Finds the values that have been removed.
pub struct Quotations(AhoCorasick);

impl Secrets {
    /// A value that is also part of one of these resources' names is no secret.
    pub fn quotations<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Quotations {
        let names: BTreeSet<&str> = names.into_iter().flat_map(|name| name.split('/')).collect();
        let mut patterns = BTreeSet::new();
        for value in &self.values {
            if value.len() < SHORTEST_BYTES || names.contains(value.as_str()) {
                continue;
            }
            // A message may quote it as JSON, with escapes.
            let json = Value::from(value.as_str()).to_string();
            for spelling in [value, &json[1..json.len() - 1]] {
                patterns.insert(spelling.chars().take(LONGEST_CHARS).collect::<String>());
            }
        }
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(patterns);
        Quotations(finder.expect("bodies and logs are far below the automaton's limits"))
    }
}

impl Quotations {
    /// Replaces them in every text that is a sentence.
    pub fn remove(&self, value: &mut Value) {
        value.each_text_mut(&mut |text| {
            if text.contains(' ') {
                *text = self.without(text);
            }
        });
    }

    fn without(&self, text: &str) -> String {
        let mut clean = String::new();
        let mut rest = 0;
        for found in self.0.find_iter(text) {
            clean.extend([&text[rest..found.start()], REMOVED]);
            if text[found.range()].chars().count() == LONGEST_CHARS {
                return clean;
            }
            rest = found.end();
        }
        clean + &text[rest..]
    }
}
