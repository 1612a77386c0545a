//! What a rule can ask of a value.

use super::quantity::compare;
use super::{Path, Position, facts};
use fauxzone_model::world::{Glob, Json, is_label};
use ipnet::IpNet;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;
use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::HashSet;
use std::fmt;
use std::net::IpAddr;
use std::sync::OnceLock;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Check {
    /// An absent field counts as false.
    Flag(bool),
    /// Strings are globs.
    OneOf(Vec<Value>),
    Named(Box<Named>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Named {
    /// Neither absent, false nor empty.
    Set,
    Unset,
    /// Even if false or empty.
    Present,
    /// A name in the form of RFC 1035.
    Label,
    Cidr,
    /// The name of something that exists, or that lies outside the project and so cannot be known not to.
    Existing,
    Not(Check),
    Any(Vec<Check>),
    /// Both ends are included, and null leaves one open.
    Between(Value, Value),
    MultipleOf(i64),
    Matches(Pattern),
    /// The most bytes of a text, or items of a list or map.
    Most(usize),
    /// The most bytes of a map's keys and values together.
    MostBytes(usize),
    /// A list whose items differ in this field.
    Distinct(String),
    Includes(Value),
    Within(Vec<IpNet>),
    Outside(Vec<IpNet>),
    /// The shortest and the longest prefix of a range.
    Prefix(u8, u8),
    /// A range whose address is its first.
    Aligned,
    /// A Kubernetes version whose minor number is at least this.
    FromMinor(u64),
    Above(Path),
    AtLeast(Path),
    AtMost(Path),
    /// There is nothing to judge where the path leads to nothing.
    Among(Path),
    /// The same, but it fails there.
    Listed(Path),
    Apart(Path),
}

/// A regular expression for a whole text, which is compiled when it is first used.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    fn matches(&self, text: &str) -> bool {
        let compile = || {
            Regex::new(&format!("^(?:{})$", self.text)).expect("the built-in patterns are valid")
        };
        self.compiled.get_or_init(compile).is_match(text)
    }
}

/// A value as errors show it.
pub(super) fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(text))).into(),
        other => other.to_string().into(),
    }
}

fn length(value: &Value) -> usize {
    value.text("").len() + value.list("").len() + value.entries("").count()
}

fn is_set(value: &Value) -> bool {
    value.is_number() || value == true || length(value) > 0
}

fn range(value: &Value) -> Option<IpNet> {
    value
        .text("")
        .parse()
        .ok()
        .or_else(|| Some(value.text("").parse::<IpAddr>().ok()?.into()))
}

fn overlap(a: &IpNet, b: &IpNet) -> bool {
    a.contains(b) || b.contains(a)
}

impl Check {
    /// `None` where there is nothing to judge: a rule lets that pass, and a condition is not met by it.
    pub(super) fn holds(&self, value: &Value, here: Position) -> Option<bool> {
        let is_absent = value.is_null() || value == "";
        match self {
            Self::Flag(wanted) => Some((value == true) == *wanted),
            Self::Named(named)
                if !is_absent || matches!(**named, Named::Set | Named::Unset | Named::Present) =>
            {
                named.holds(value, here)
            }
            Self::OneOf(all) if !is_absent => Some(
                all.iter()
                    .any(|one| Glob::matches_text(&text(one), &text(value))),
            ),
            _ => None,
        }
    }
}

impl Named {
    fn holds(&self, value: &Value, here: Position) -> Option<bool> {
        let against = |path: &Path, test: &dyn Fn(&Value) -> bool| {
            let mut verdict = None;
            here.any(path, &mut |other| {
                if !other.is_null() {
                    verdict = Some(test(other));
                }
                verdict == Some(true)
            });
            verdict
        };
        Some(match self {
            Self::Set => is_set(value),
            Self::Unset => !is_set(value),
            Self::Present => !value.is_null(),
            Self::Label => is_label(value.text(""), 1..=63),
            Self::Cidr => range(value).is_some(),
            Self::Existing => facts::may_exist(here.subject, value.text("")),
            Self::Not(check) => !check.holds(value, here)?,
            Self::Any(checks) => checks
                .iter()
                .any(|check| check.holds(value, here) == Some(true)),
            Self::Between(least, greatest) => {
                (least.is_null() || matches!(compare(value, least), Some(Greater | Equal)))
                    && (greatest.is_null()
                        || matches!(compare(value, greatest), Some(Less | Equal)))
            }
            Self::MultipleOf(step) => value.int("")? % step == 0,
            Self::Matches(pattern) => pattern.matches(&text(value)),
            Self::Most(most) => length(value) <= *most,
            Self::MostBytes(most) => {
                value
                    .entries("")
                    .map(|(key, it)| key.len() + length(it))
                    .sum::<usize>()
                    <= *most
            }
            Self::Distinct(key) => {
                let mut seen = HashSet::new();
                value
                    .list("")
                    .iter()
                    .all(|item| !item.has(key) || seen.insert(item.at(key)))
            }
            Self::Includes(item) => value.list("").contains(item),
            Self::Within(spaces) => {
                range(value).map(|range| spaces.iter().any(|space| space.contains(&range)))?
            }
            Self::Outside(spaces) => {
                range(value).map(|range| !spaces.iter().any(|space| overlap(space, &range)))?
            }
            Self::Prefix(least, most) => {
                (least..=most).contains(&&value.text("").split_once('/')?.1.parse().ok()?)
            }
            Self::Aligned => range(value).is_some_and(|range| range.trunc() == range),
            Self::FromMinor(minor) => {
                value
                    .text("")
                    .split(['.', '-'])
                    .nth(1)?
                    .parse::<u64>()
                    .ok()?
                    >= *minor
            }
            Self::Above(path) => against(path, &|other| compare(value, other) == Some(Greater))?,
            Self::AtLeast(path) => against(path, &|other| compare(value, other) != Some(Less))?,
            Self::AtMost(path) => against(path, &|other| compare(value, other) != Some(Greater))?,
            Self::Among(path) => against(path, &|other| other == value)?,
            Self::Listed(path) => here.any(path, &mut |other| other == value),
            Self::Apart(path) => {
                let own = range(value)?;
                !against(path, &|other| {
                    range(other).is_some_and(|other| overlap(&own, &other))
                })?
            }
        })
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// What follows "must be" or "is".
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named = match self {
            Self::Flag(wanted) => return write!(f, "{wanted}"),
            Self::OneOf(all) if all.len() == 1 => return f.write_str(&text(&all[0])),
            Self::OneOf(all) => return write!(f, "one of [{}]", list(all.iter().map(text))),
            Self::Named(named) => named,
        };
        match &**named {
            Named::Set | Named::Present => f.write_str("specified"),
            Named::Unset => f.write_str("left out"),
            Named::Label => f.write_str("a match of regex '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)'"),
            Named::Cidr => f.write_str("a CIDR address range"),
            Named::Existing => f.write_str("the name of something that exists"),
            Named::Not(check) => write!(f, "other than {check}"),
            Named::Any(checks) => {
                write!(
                    f,
                    "{}",
                    checks
                        .iter()
                        .map(Check::to_string)
                        .collect::<Vec<_>>()
                        .join(", or ")
                )
            }
            Named::Between(least, Value::Null) => {
                write!(f, "greater than or equal to {}", text(least))
            }
            Named::Between(Value::Null, greatest) => {
                write!(f, "less than or equal to {}", text(greatest))
            }
            Named::Between(least, greatest) => {
                write!(f, "from {} to {}", text(least), text(greatest))
            }
            Named::MultipleOf(step) => write!(f, "a multiple of {step}"),
            Named::Matches(pattern) => write!(f, "a match of regex '{}'", pattern.text),
            Named::Most(most) => write!(f, "no longer than {most}"),
            Named::MostBytes(most) => write!(f, "at most {most} bytes in all"),
            Named::Distinct(key) => write!(f, "distinct in '{key}'"),
            Named::Includes(item) => write!(f, "a list with {}", text(item)),
            Named::Within(spaces) => write!(f, "within {}", list(spaces)),
            Named::Outside(spaces) => write!(f, "outside {}", list(spaces)),
            Named::Prefix(least, most) => write!(f, "a range from /{least} to /{most}"),
            Named::Aligned => f.write_str("a CIDR range that starts at its first address"),
            Named::FromMinor(minor) => write!(f, "1.{minor} or later"),
            Named::Above(path) => write!(f, "greater than '{path}'"),
            Named::AtLeast(path) => write!(f, "at least '{path}'"),
            Named::AtMost(path) => write!(f, "at most '{path}'"),
            Named::Among(path) | Named::Listed(path) => write!(f, "as in '{path}'"),
            Named::Apart(path) => write!(f, "apart from '{path}'"),
        }
    }
}
