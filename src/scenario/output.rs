//! What is kept of a command's output: its end, and the earlier places that have a text which someone will look for.

use std::cell::LazyCell;

use super::expect::plain;

/// At least this much of the end is kept.
const KEPT_BYTES: usize = 16 << 20;
/// How far past the part that is dropped a search reads, for a text that starts in it.
const OVERLAP_BYTES: usize = 1 << 20;
/// How much is kept on each side of a text that is found there, which is enough for a stack trace.
const CONTEXT_BYTES: usize = 8 << 10;
const GAP: &str = "\n[fauxzone dropped output here]\n";

pub(super) struct Output {
    /// The texts that no dropped part has had so far.
    sought: Vec<String>,
    excerpts: String,
    end: Vec<u8>,
    is_cut: bool,
}

impl Output {
    pub(super) fn seeking(sought: Vec<String>) -> Output {
        Output {
            sought,
            excerpts: String::new(),
            end: Vec::new(),
            is_cut: false,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.end.extend_from_slice(bytes);
        if self.end.len() >= 2 * KEPT_BYTES {
            self.keep_excerpts();
            self.end.drain(..KEPT_BYTES);
            self.is_cut = true;
        }
    }

    fn keep_excerpts(&mut self) {
        if self.sought.is_empty() {
            return;
        }
        let text = colourless(&self.end[..KEPT_BYTES + OVERLAP_BYTES]);
        let unwrapped = LazyCell::new(|| plain(&text));
        for sought in std::mem::take(&mut self.sought) {
            match excerpt(&text, &sought).or_else(|| excerpt(&unwrapped, &plain(&sought))) {
                Some(found) => self.excerpts += &format!("{GAP}{found}"),
                None => self.sought.push(sought),
            }
        }
    }

    /// The output without its colour codes.
    pub(super) fn text(&self) -> String {
        let gap = if self.is_cut { GAP } else { "" };
        format!("{}{gap}{}", self.excerpts, colourless(&self.end))
    }
}

fn colourless(bytes: &[u8]) -> String {
    anstream::adapter::strip_str(&String::from_utf8_lossy(bytes)).to_string()
}

fn excerpt(text: &str, sought: &str) -> Option<String> {
    let start = text.find(sought)?;
    let end = text.len().min(start + sought.len() + CONTEXT_BYTES);
    Some(
        String::from_utf8_lossy(&text.as_bytes()[start.saturating_sub(CONTEXT_BYTES)..end])
            .into_owned(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_text_that_straddles_the_cut_is_kept() {
        let mut output = Output::seeking(vec!["was not found".into(), "absent".into()]);
        output.push(&vec![b'x'; KEPT_BYTES - 4]);
        output.push(" was\n│ \x1b[1mnot\x1b[0m found ".as_bytes());
        output.push(&vec![b'y'; KEPT_BYTES]);
        let text = output.text();
        assert!(text.contains("x was not found y") && !text.contains("absent"));
        assert!(text.len() < KEPT_BYTES + OVERLAP_BYTES);
    }
}
