//! Compares two replies field by field. A field is a scalar, an empty object or an empty array.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::scrubbing::POD_RANGE;
use super::shape::{self, Shapes};

pub enum Node {
    Field { value: Value, shape: String },
    Object(BTreeMap<String, Node>),
    Array(Vec<Node>),
}

impl Node {
    pub fn new(value: &Value, key: &str, shapes: &mut Shapes) -> Self {
        match value {
            Value::Object(fields) if !fields.is_empty() => Self::Object(
                fields
                    .iter()
                    .map(|(key, field)| (key.clone(), Self::new(field, key, shapes)))
                    .collect(),
            ),
            Value::Array(items) if !items.is_empty() => {
                let mut items: Vec<_> = items
                    .iter()
                    .map(|item| Self::new(item, key, shapes))
                    .collect();
                // How many versions are on offer changes by the week, so such a list is one field.
                if items
                    .iter()
                    .all(|item| matches!(item, Self::Field { shape, .. } if shape == "<version>"))
                {
                    items.truncate(1);
                }
                Self::Array(items)
            }
            Value::String(text) => Self::Field {
                value: value.clone(),
                shape: shapes.of(key, text),
            },
            Value::Number(number) => Self::Field {
                value: value.clone(),
                shape: format!("#{:?}", number.as_f64()),
            },
            _ => Self::Field {
                value: value.clone(),
                shape: format!("#{value}"),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Missing,
    Extra,
    Different,
    /// The status differed, or the exchange could not be sent.
    Unanswered,
}

pub struct Mismatch {
    pub flaw: Flaw,
    pub path: String,
    pub google: Option<Value>,
    pub ours: Option<Value>,
}

#[derive(Default)]
pub struct Comparison {
    pub matched: usize,
    pub mismatches: Vec<Mismatch>,
    /// Google's strings beside ours, where they play the same part but differ.
    pub counterparts: Vec<(String, String)>,
}

/// What both sides of a comparison are read against.
pub struct Rules<'a> {
    /// The strings that requests have sent. A value that the client chose is not a generated one.
    pub given: &'a HashSet<String>,
    /// Whether the scrubber took the word `default` for a network's name.
    pub default_is_a_name: bool,
    pub scrubbed: bool,
}

impl Comparison {
    pub fn of(google: &Node, ours: &Node, rules: &Rules) -> Self {
        let mut comparison = Self::default();
        comparison.walk("", google, ours, rules);
        comparison
    }

    /// Counts every field of Google's reply as wrong.
    pub fn unanswered(google: &Node) -> Self {
        let mut comparison = Self::default();
        comparison.lone("", google, Flaw::Unanswered);
        comparison
    }

    pub fn merit(&self) -> isize {
        self.matched as isize - self.mismatches.len() as isize
    }

    fn walk(&mut self, path: &str, google: &Node, ours: &Node, rules: &Rules) {
        match (google, ours) {
            (Node::Object(google), Node::Object(ours)) => {
                for (key, field) in google {
                    match ours.get(key) {
                        Some(other) => self.walk(&child(path, key), field, other, rules),
                        None => self.lone(&child(path, key), field, Flaw::Missing),
                    }
                }
                for (key, field) in ours.iter().filter(|(key, _)| !google.contains_key(*key)) {
                    self.lone(&child(path, key), field, Flaw::Extra);
                }
            }
            (Node::Array(google), Node::Array(ours)) => {
                self.pair(&format!("{path}[]"), google, ours, rules)
            }
            (
                Node::Field {
                    value: google,
                    shape: expected,
                },
                Node::Field { value: ours, shape },
            ) => {
                let same = google == ours || rules.same_shape(google, expected, shape);
                if let (Some(google), Some(ours)) = (google.as_str(), ours.as_str())
                    && google != ours
                    && (same || (expected.contains("<hash>") && shape.contains("<hash>")))
                {
                    self.counterparts.push((google.into(), ours.into()));
                }
                if same {
                    self.matched += 1;
                } else {
                    let google = Some(google.clone());
                    let ours = Some(ours.clone());
                    self.mismatches.push(Mismatch {
                        flaw: Flaw::Different,
                        path: path.into(),
                        google,
                        ours,
                    });
                }
            }
            // An empty object is simply one whose fields are all absent.
            (Node::Field { value, .. }, Node::Object(_)) if value.is_object() => {
                self.lone(path, ours, Flaw::Extra)
            }
            (Node::Object(_), Node::Field { value, .. }) if value.is_object() => {
                self.lone(path, google, Flaw::Missing)
            }
            _ => {
                self.lone(path, google, Flaw::Missing);
                self.lone(path, ours, Flaw::Extra);
            }
        }
    }

    /// The scrubber sorted some arrays, so items are paired by likeness, the best pairs first.
    fn pair(&mut self, path: &str, google: &[Node], ours: &[Node], rules: &Rules) {
        let name = |node: &Node| match node {
            Node::Object(fields) => match fields.get("name") {
                Some(Node::Field { shape, .. }) => Some(shape.clone()),
                _ => None,
            },
            _ => None,
        };
        let mut pairs = Vec::new();
        for (left, item) in google.iter().enumerate() {
            let namesakes: Vec<_> = (0..ours.len())
                .filter(|right| name(&ours[*right]) == name(item))
                .collect();
            for right in if namesakes.is_empty() {
                (0..ours.len()).collect()
            } else {
                namesakes
            } {
                let mut comparison = Self::default();
                comparison.walk(path, item, &ours[right], rules);
                pairs.push((left, right, comparison));
            }
        }
        pairs.sort_by_key(|(left, right, pair)| {
            (
                -pair.merit(),
                pair.counterparts.len(),
                left.abs_diff(*right),
            )
        });
        let mut google: Vec<_> = google.iter().map(Some).collect();
        let mut ours: Vec<_> = ours.iter().map(Some).collect();
        for (left, right, pair) in pairs {
            if google[left].is_some() && ours[right].is_some() {
                (google[left], ours[right]) = (None, None);
                self.matched += pair.matched;
                self.mismatches.extend(pair.mismatches);
                self.counterparts.extend(pair.counterparts);
            }
        }
        for item in google.into_iter().flatten() {
            self.lone(path, item, Flaw::Missing);
        }
        for item in ours.into_iter().flatten() {
            self.lone(path, item, Flaw::Extra);
        }
    }

    /// Counts every field of something that only one side has.
    fn lone(&mut self, path: &str, node: &Node, flaw: Flaw) {
        match node {
            Node::Object(fields) => {
                for (key, field) in fields {
                    self.lone(&child(path, key), field, flaw);
                }
            }
            Node::Array(items) => {
                for item in items {
                    self.lone(&format!("{path}[]"), item, flaw);
                }
            }
            Node::Field { value, .. } => {
                let value = Some(value.clone());
                let (google, ours) = if flaw == Flaw::Extra {
                    (None, value)
                } else {
                    (value, None)
                };
                self.mismatches.push(Mismatch {
                    flaw,
                    path: path.into(),
                    google,
                    ours,
                });
            }
        }
    }
}

impl Rules<'_> {
    fn same_shape(&self, google: &Value, expected: &str, ours: &str) -> bool {
        if self.scrubbed && google == POD_RANGE {
            return ours.starts_with("<address>/");
        }
        let chosen = google
            .as_str()
            .is_some_and(|text| self.given.contains(text));
        let named = |shape: &str| shape.replace("default", "<name>");
        !chosen
            && (shape::agree(expected, ours)
                || (self.default_is_a_name
                    && expected.contains("<name>")
                    && shape::agree(&named(expected), &named(ours))))
    }
}

/// Keys that name a place, as in an aggregated list, become `*` so that their mismatches group together.
fn child(path: &str, key: &str) -> String {
    let key = if key.starts_with("zones/") || key.starts_with("regions/") {
        "*"
    } else {
        key
    };
    if path.is_empty() {
        key.into()
    } else {
        format!("{path}.{key}")
    }
}
