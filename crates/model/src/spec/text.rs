//! Reads stored JSON where it lies. Building a tree of values costs several times as much, and most reads need none.
//!
//! The text is always what `serde_json` wrote: valid, without white space, and with keys in order.

use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// A stored document, or one value in it.
#[derive(Clone)]
pub struct Text {
    whole: Arc<str>,
    range: Range<usize>,
}

impl Text {
    pub fn new(whole: Arc<str>) -> Self {
        Self {
            range: 0..whole.len(),
            whole,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.whole[self.range.clone()]
    }

    pub fn parse(&self) -> Value {
        serde_json::from_str(self.as_str()).unwrap_or_default()
    }

    /// Some fields of an object, found in one pass. `keys` must be in order.
    pub fn pick<const N: usize>(&self, keys: [&str; N]) -> [Option<Text>; N] {
        let mut found = [const { None }; N];
        let mut reader = Reader::new(self.as_str());
        if reader.peek() != b'{' {
            return found;
        }
        while let Some(key) = reader.next_key() {
            let start = self.range.start + reader.at;
            let length = reader.skip().len();
            if let Some(position) = keys.iter().position(|wanted| *wanted == key) {
                found[position] = Some(Self {
                    whole: self.whole.clone(),
                    range: start..start + length,
                });
                if position + 1 == N {
                    break;
                }
            }
        }
        found
    }

    /// The value at a dotted path, or null.
    pub fn at(&self, path: &str) -> Value {
        let mut text = self.clone();
        for key in path.split('.') {
            let [Some(inner)] = text.pick([key]) else {
                return Value::Null;
            };
            text = inner;
        }
        text.parse()
    }
}

/// A position in stored JSON.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(json: &'a str) -> Self {
        Self { json, at: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.json.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.json
            .as_bytes()
            .get(self.at)
            .copied()
            .unwrap_or_default()
    }

    /// At the start of a list or object, or after one of its items: moves to the next item, or else past the end.
    pub fn next_item(&mut self) -> bool {
        let (step, has_item) = match self.rest() {
            [b'[', b']', ..] | [b'{', b'}', ..] => (2, false),
            [b'[' | b'{' | b',', ..] => (1, true),
            _ => (1, false),
        };
        self.at += step;
        has_item
    }

    /// Like [`Self::next_item`] in an object. It gives the key, still escaped, and moves to the value.
    #[inline]
    pub fn next_key(&mut self) -> Option<&'a str> {
        if !self.next_item() {
            return None;
        }
        let start = self.at + 1;
        self.skip_string();
        self.at += 1;
        self.json.get(start..self.at - 2)
    }

    /// Moves past a value, and gives its text.
    pub fn skip(&mut self) -> &'a str {
        let start = self.at;
        let mut depth = 0_usize;
        loop {
            match self.peek() {
                b'"' => self.skip_string(),
                0 => break,
                b',' | b'}' | b']' if depth == 0 => break,
                byte => {
                    match byte {
                        b'{' | b'[' => depth += 1,
                        b'}' | b']' => depth -= 1,
                        _ => {}
                    }
                    self.at += 1;
                }
            }
        }
        self.json.get(start..self.at).unwrap_or_default()
    }

    #[inline]
    fn skip_string(&mut self) {
        self.at += 1;
        loop {
            self.at += plain_length(self.rest());
            if self.peek() != b'\\' {
                self.at += 1;
                return;
            }
            self.at += 2;
        }
    }
}

/// How many bytes come before a quote or a backslash. Most strings are too short to repay a call to `memchr`.
#[inline]
fn plain_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // The lowest bit that is set is in the first byte that equals `byte`.
    let find = |word: u64, byte: u8| {
        let zero_where_equal = word ^ (ONES * u64::from(byte));
        zero_where_equal.wrapping_sub(ONES) & !zero_where_equal & (ONES << 7)
    };
    let (words, tail) = text.as_chunks::<8>();
    for (at, word) in words
        .iter()
        .map(|word| u64::from_le_bytes(*word))
        .enumerate()
    {
        let found = find(word, b'"') | find(word, b'\\');
        if found != 0 {
            return at * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8
        + tail
            .iter()
            .take_while(|byte| !matches!(byte, b'"' | b'\\'))
            .count()
}
