//! What Google refuses, as data. Each file of `tables/` has the rules for one kind of resource.

mod check;
mod facts;
#[cfg(test)]
mod page;
mod path;
mod quantity;

use crate::core::{ApiError, Call, Result, Tx};
use check::Check;
pub(super) use facts::Facts;
use fauxzone_model::spec::snake_case;
use fauxzone_model::world::Json;
use include_dir::{Dir, include_dir};
use jiff::civil::Date;
use path::Path;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, OnceLock};

/// The occasion on which a resource is checked before the server has completed it.
pub(super) const SENT: &str = "sent";
/// The occasion on which it is checked as it will be stored. Any other occasion is the name of a method.
pub(super) const SETTLED: &str = "settled";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/validation/tables");

/// Refuses a value at `field` that fails `must`, if all of `when` hold and none of `unless`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    field: Path,
    must: Check,
    #[serde(default)]
    when: BTreeMap<Path, Check>,
    #[serde(default)]
    unless: BTreeMap<Path, Check>,
    /// The occasions on which it applies, if not [`SETTLED`]. On a method it is about the request's body.
    #[serde(default)]
    at: Vec<String>,
    /// The first day on which Google is known to have had it, where it is known not to have had it always.
    since: Option<Date>,
    /// Whether it is about what a project lacks, and so applies only under `--strict`.
    #[serde(default)]
    strict: bool,
    /// Whether it fails the operation rather than the call.
    #[serde(default)]
    late: bool,
    status: Option<u16>,
    reason: Option<String>,
    /// Google's whole message. Braces hold `field`, `value`, the `prefix` length of a range, or a path.
    says: Option<String>,
    /// Google's words after its usual "Invalid value for field".
    because: Option<String>,
    /// Our own words there, where those that follow from the checks would not do.
    why: Option<String>,
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "only the generated page shows it")
    )]
    source: String,
    /// A refused request and its valid twin, which `tests/api/rules.rs` plays.
    #[serde(rename = "try")]
    _example: IgnoredAny,
}

/// What is being checked.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub tx: &'a Tx<'a>,
    pub name: &'a str,
    /// What errors call the document. Compute's all start with `resource`.
    pub root: &'a str,
    pub document: &'a Value,
    pub old: Option<&'a Value>,
    pub facts: Facts,
    /// The facts that only the caller has.
    pub given: &'a [(&'a str, &'a Value)],
}

/// A table's rules. Each is parsed when it is first needed.
fn table(name: &str) -> &'static [Rule] {
    type Table = (&'static [u8], OnceLock<Vec<Rule>>);
    static TABLES: LazyLock<HashMap<&str, Table>> = LazyLock::new(|| {
        FILES
            .files()
            .filter_map(|it| {
                Some((
                    it.path().file_stem()?.to_str()?,
                    (it.contents(), OnceLock::new()),
                ))
            })
            .collect()
    });
    let Some((text, rules)) = TABLES.get(name) else {
        return &[];
    };
    rules.get_or_init(|| serde_saphyr::from_slice(text).expect("the built-in rules are valid"))
}

#[cfg(test)]
fn table_names() -> impl Iterator<Item = &'static str> {
    FILES
        .files()
        .filter_map(|file| file.path().file_stem()?.to_str())
}

impl Facts {
    pub fn about<'a>(
        self,
        tx: &'a Tx<'a>,
        name: &'a str,
        root: &'a str,
        document: &'a Value,
        old: Option<&'a Value>,
    ) -> Subject<'a> {
        Subject {
            tx,
            name,
            root,
            document,
            old,
            facts: self,
            given: &[],
        }
    }

    /// Applies the rules that are about a method's request. `root` is what errors call its body.
    pub fn check_call(self, tx: &Tx, call: &Call, table_name: &str, root: &str) -> Result<()> {
        let subject = self.about(tx, &call.resource, root, &call.body, None);
        Subject {
            given: &[("query", &call.query)],
            ..subject
        }
        .check(table_name, call.action())
    }
}

impl<'a> Subject<'a> {
    /// The same for the part of the document at `path`, which errors call `root`.
    pub fn part(self, path: &str, root: &'a str) -> Self {
        Self {
            root,
            document: self.document.at(path),
            old: self.old.map(|old| old.at(path)),
            ..self
        }
    }

    /// Refuses the first value that breaks a rule. One that already did so is let be, so that a resource which was
    /// stored before a rule came can still be changed.
    pub fn check(self, table_name: &str, occasion: &str) -> Result<()> {
        if self.document.is_null() {
            return Ok(());
        }
        for rule in table(table_name)
            .iter()
            .filter(|rule| rule.applies(self.tx, occasion))
        {
            let mut broken = rule.breaches(self);
            if let Some(old) = self.old.filter(|_| !broken.is_empty()) {
                let before = rule.breaches(Self {
                    document: old,
                    ..self
                });
                broken.retain(|(value, _)| before.iter().all(|(earlier, _)| earlier != value));
            }
            if let Some((value, place)) = broken.first() {
                return Err(rule.error(self, value, place));
            }
        }
        Ok(())
    }
}

/// One of the values that a rule's field leads to. Other paths through the same lists lead to the same items.
#[derive(Clone, Copy)]
struct Position<'a> {
    subject: Subject<'a>,
    field: &'a Path,
    /// The position in each list on the way.
    place: &'a [usize],
}

impl Position<'_> {
    fn any(self, path: &Path, test: &mut dyn FnMut(&Value) -> bool) -> bool {
        let bound = &self.place[..self.field.shared_lists(path).min(self.place.len())];
        path.any(self.subject, bound, &mut |value, _| test(value))
    }

    fn meets(self, (path, check): (&Path, &Check)) -> bool {
        self.any(path, &mut |value| check.holds(value, self) == Some(true))
    }
}

impl Rule {
    fn applies(&self, tx: &Tx, occasion: &str) -> bool {
        let is_due = if self.at.is_empty() {
            occasion == SETTLED
        } else {
            self.at.iter().any(|at| at == occasion)
        };
        let has_begun = self
            .since
            .zip(tx.catalogue.as_of)
            .is_none_or(|(since, day)| since <= day);
        is_due && has_begun && (!self.strict || tx.world.is_strict)
    }

    fn breaches(&self, subject: Subject) -> Vec<(Value, Vec<usize>)> {
        let mut found = Vec::new();
        // A fact costs a look-up, so it is not asked for while a condition on the document rules a breach out.
        let whole = Position {
            subject,
            field: &self.field,
            place: &[],
        };
        if self
            .when
            .iter()
            .any(|condition| !condition.0.looks_up() && !whole.meets(condition))
        {
            return found;
        }
        self.field.any(subject, &[], &mut |value, place| {
            let here = Position { place, ..whole };
            if self.must.holds(value, here) == Some(false)
                && self.when.iter().all(|condition| here.meets(condition))
                && !self.unless.iter().any(|condition| here.meets(condition))
            {
                found.push((value.clone(), place.to_vec()));
            }
            false
        });
        found
    }

    /// The rule in words, without its field.
    fn describe(&self) -> String {
        let clause = |word: &str, joint: &str, conditions: &BTreeMap<Path, Check>| {
            let each: Vec<_> = conditions
                .iter()
                .map(|(path, check)| format!("'{path}' is {check}"))
                .collect();
            if each.is_empty() {
                String::new()
            } else {
                format!(" {word} {}", each.join(joint))
            }
        };
        format!(
            "Must be {}{}{}.",
            self.must,
            clause("when", " and ", &self.when),
            clause("unless", " or ", &self.unless)
        )
    }

    fn error(&self, subject: Subject, value: &Value, place: &[usize]) -> ApiError {
        let here = Position {
            subject,
            field: &self.field,
            place,
        };
        let (field, value) = (
            format!("{}.{}", subject.root, self.field.spell(place)),
            check::text(value),
        );
        let field = field.trim_start_matches('.');
        let fill = |template: &String| {
            let mut parts = template.split(['{', '}']);
            let mut text = parts.next().unwrap_or_default().to_string();
            while let Some(key) = parts.next() {
                match key {
                    "field" => text += field,
                    "value" => text += &value,
                    "prefix" => text += value.rsplit('/').next().unwrap_or_default(),
                    path => drop(here.any(&path.to_string().into(), &mut |found| {
                        text += &check::text(found);
                        true
                    })),
                }
                text += parts.next().unwrap_or_default();
            }
            text
        };
        let why = self
            .because
            .as_ref()
            .or(self.why.as_ref())
            .map_or_else(|| self.describe(), fill);
        let (message, reason) = if subject.root.starts_with("resource") {
            (ApiError::invalid(field, &value, why).message, "invalid")
        } else {
            (
                format!(
                    "Invalid value for field \"{}\": \"{value}\". {why}",
                    snake_case(field)
                ),
                "badRequest",
            )
        };
        let message = self.says.as_ref().map_or(message, fill);
        let error = match self.status {
            Some(status) => ApiError::new(status, message),
            None => ApiError::bad_request(message).because(reason),
        };
        let reason = self.reason.clone().map_or(error.reason.clone(), Into::into);
        ApiError {
            is_late: self.late,
            ..error.because(reason)
        }
    }
}
