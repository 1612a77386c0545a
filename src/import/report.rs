//! What an import has to say for itself.

use std::collections::{BTreeMap, HashSet};

/// A longer section ends in a count of the rest.
const MOST_LINES: usize = 20;
const MOST_CHARS: usize = 300;

/// Lines under headings.
#[derive(Default)]
pub(super) struct Report(String);

impl Report {
    /// Adds a section, unless it has no lines. They may hold a log's text, which must not steer the terminal.
    pub fn section(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut seen = HashSet::new();
        let lines: Vec<String> = lines.into_iter().filter(|line| seen.insert(line.clone())).collect();
        if lines.is_empty() {
            return;
        }
        self.0.extend([heading, "\n"]);
        for line in lines.iter().take(MOST_LINES) {
            // It ends at a whole word, so that a name is either renamed or absent.
            let mut length = 0;
            let words = line.split(|letter: char| letter.is_control() || letter == ' ').take_while(|word| {
                length += word.len() + 1;
                length <= MOST_CHARS
            });
            let shown = words.collect::<Vec<_>>().join(" ");
            self.0.extend(["  ", &shown, if length > MOST_CHARS { " …\n" } else { "\n" }]);
        }
        if lines.len() > MOST_LINES {
            self.0 += &format!("  and {} more\n", lines.len() - MOST_LINES);
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

/// Such as `clusters 1, nodePools 2`.
pub(super) fn census<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    counts.iter().map(|(word, count)| format!("{word} {count}")).collect::<Vec<_>>().join(", ")
}
