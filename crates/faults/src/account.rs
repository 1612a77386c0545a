//! What a rule has done, and how a fault's listing tells it.

mod saved;

use super::FaultStatus;
use super::rule::Change;
use fauxzone_model::world::Event;
use fauxzone_services::Tx;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeSet, VecDeque};

/// How much one rule remembers.
pub(super) const MOST_EFFECTS: usize = 100;
const MOST_CALLS: usize = 10;
const MOST_DIFFERENCES: usize = 10;
const MOST_VALUE_BYTES: usize = 1000;
/// How many of each a listing tells in words.
const TOLD: usize = 3;

/// One place where two versions of a resource differ.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct Difference {
    /// Dotted, with list positions.
    pub path: String,
    /// Absent where there was no such field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare("", Some(before), Some(after), &mut found);
    found
}

fn compare(path: &str, before: Option<&Value>, after: Option<&Value>, found: &mut Vec<Difference>) {
    let below = |step: &str| {
        if path.is_empty() {
            step.into()
        } else {
            format!("{path}.{step}")
        }
    };
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                compare(&below(key), old.get(key), new.get(key), found);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            (0..old.len().max(new.len()))
                .for_each(|at| compare(&below(&at.to_string()), old.get(at), new.get(at), found));
        }
        _ => found.push(Difference {
            path: path.into(),
            before: before.cloned(),
            after: after.cloned(),
        }),
    }
}

/// The value at the path of a [`Difference`]. A key may have dots in it, as a label's does.
fn value_at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let child = |step: &str| match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    };
    let mut dots = path.match_indices('.').map(|(dot, _)| dot);
    child(path).or_else(|| dots.find_map(|dot| value_at(child(&path[..dot])?, &path[dot + 1..])))
}

fn abridged(value: Value) -> Value {
    if value.to_string().len() > MOST_VALUE_BYTES {
        format!("(over {MOST_VALUE_BYTES} bytes)").into()
    } else {
        value
    }
}

#[derive(Clone, Copy, Debug, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Changed,
    Deleted,
    Moved,
    Preempted,
    /// Made to fail its health checks.
    Sickened,
    /// Shown to a client otherwise than it is stored.
    Disguised,
    /// Left out of a list.
    Hidden,
    /// Kept from being made, started or ready.
    Blocked,
}

impl Deed {
    pub(super) fn of(mutation: &Change) -> Deed {
        match mutation.event {
            _ if mutation.vanish => Deed::Deleted,
            _ if mutation.relocate.is_some() => Deed::Moved,
            Some(Event::Preempted) => Deed::Preempted,
            Some(Event::Unhealthy) => Deed::Sickened,
            None => Deed::Changed,
        }
    }

    /// Whether it outlasts its fault.
    pub fn lasts(self) -> bool {
        !matches!(self, Deed::Disguised | Deed::Hidden | Deed::Blocked)
    }
}

/// What a fault did to one resource.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct Effect {
    pub resource: String,
    pub deed: Deed,
    /// At most 10. A value of over 1,000 bytes is replaced by a text that says so.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    incarnation: Option<u64>,
}

impl Effect {
    pub(super) fn new(
        tx: &Tx,
        resource: &str,
        deed: Deed,
        versions: Option<(&Value, &Value)>,
    ) -> Effect {
        let mut differences =
            versions.map_or(Vec::new(), |(before, after)| differences(before, after));
        differences.retain(|difference| !["etag", "fingerprint"].contains(&&*difference.path));
        differences.truncate(MOST_DIFFERENCES);
        for value in differences
            .iter_mut()
            .flat_map(|it| [&mut it.before, &mut it.after])
            .flatten()
        {
            *value = abridged(value.take());
        }
        // Only these are in the transaction's own project for sure, and looking into another has a price.
        let is_there = deed.lasts() && ![Deed::Deleted, Deed::Moved].contains(&deed);
        let incarnation = if is_there {
            tx.record(resource).map(|record| record.incarnation)
        } else {
            None
        };
        Effect {
            resource: resource.into(),
            deed,
            differences,
            incarnation,
        }
    }

    /// The part of it that can still be seen: none if another resource has taken the name, or if every field that it
    /// changed has been set again since.
    pub fn remains(&self, tx: &Tx) -> Option<Effect> {
        if tx.record(&self.resource).map(|record| record.incarnation) != self.incarnation {
            return None;
        }
        let mut remains = self.clone();
        if self.deed == Deed::Changed {
            let stored = tx.get(&self.resource)?;
            remains
                .differences
                .retain(|it| value_at(&stored, &it.path).cloned().map(abridged) == it.after);
            if remains.differences.is_empty() {
                return None;
            }
        }
        Some(remains)
    }

    /// What it did, without a full stop. `it` names the resource.
    pub fn told(&self, it: &str) -> String {
        let what = match self.deed {
            Deed::Changed => format!("Changed {it}"),
            Deed::Deleted => format!("Deleted {it}"),
            Deed::Moved => format!("Moved {it} to another region"),
            Deed::Preempted => format!("Preempted {it}"),
            Deed::Sickened => format!("Made {it} unhealthy"),
            Deed::Disguised => format!("Showed {it} otherwise than it is stored"),
            Deed::Hidden => format!("Hid {it} from a list"),
            Deed::Blocked => format!("Held up {it}"),
        };
        let field = |difference: &Difference| match (&difference.before, &difference.after) {
            (_, None) => format!("{} removed", difference.path),
            (None, _) => format!("{} added", difference.path),
            _ => format!("{} changed", difference.path),
        };
        let mut fields: Vec<_> = self.differences.iter().take(TOLD).map(field).collect();
        fields.extend((self.differences.len() > TOLD).then(|| "and more".into()));
        if fields.is_empty() {
            what
        } else {
            format!("{what}: {}", fields.join(", "))
        }
    }
}

/// A call that a fault fired on.
#[derive(Clone, Debug, JsonSchema, PartialEq, Serialize)]
pub struct Firing {
    pub method: String,
    pub resource: String,
}

#[derive(Default)]
pub(super) struct Account {
    /// One for each of the first resources that the rule touched.
    pub effects: Vec<Effect>,
    /// The latest different ones.
    pub calls: VecDeque<Firing>,
}

impl Account {
    pub fn has_room(&self) -> bool {
        self.effects.len() < MOST_EFFECTS
    }

    pub fn is_new(&self, resource: &str) -> bool {
        self.has_room()
            && self
                .effects
                .iter()
                .all(|effect| effect.resource != resource)
    }

    pub fn note(&mut self, effect: Effect) {
        if [Deed::Changed, Deed::Disguised].contains(&effect.deed) && effect.differences.is_empty()
        {
            return;
        }
        self.effects
            .retain(|earlier| earlier.resource != effect.resource);
        if self.has_room() {
            self.effects.push(effect);
        }
    }

    pub fn note_call(&mut self, method: &str, resource: &str) {
        self.calls
            .retain(|call| call.method != method || call.resource != resource);
        self.calls.push_front(Firing {
            method: method.into(),
            resource: resource.into(),
        });
        self.calls.truncate(MOST_CALLS);
    }
}

impl FaultStatus {
    /// Its account in sentences. `short` gives the words for a resource's name.
    pub fn tell(&self, short: &dyn Fn(&str) -> String) -> Vec<String> {
        let times = if self.fired == 1 {
            "once".into()
        } else {
            format!("{} times", self.fired)
        };
        let mut lines = vec![match (self.fired, self.spent, self.acts_once) {
            (0, true, true) => {
                "Nothing matched. It acts only once, so add it again when there is something to act on.".into()
            }
            (0, true, false) => "Never fired, and its time is over.".into(),
            (0, false, true) => "Not fired yet. It acts once, when its time comes.".into(),
            (0, false, false) => "Not fired yet.".into(),
            (_, true, _) => format!("Fired {times}, and is spent."),
            (_, false, _) => format!("Fired {times}."),
        }];
        lines.extend(self.error.iter().map(|error| format!("It failed {error}")));
        lines.extend(
            self.effects
                .iter()
                .take(TOLD)
                .map(|effect| effect.told(&short(&effect.resource)) + "."),
        );
        lines.extend((self.effects.len() > TOLD).then(|| "It touched other resources too.".into()));
        for call in self.calls.iter().take(TOLD) {
            let call = format!("{} {}", call.method, short(&call.resource));
            lines.push(format!("Fired on {}.", call.trim_end()));
        }
        if self.lasting {
            lines.push(format!(
                "Removing it undoes nothing: {}.",
                self.what_stays()
            ));
        } else if !self.spent {
            lines.push("Removing it ends it.".into());
        }
        lines
    }

    /// The same, once it has been removed.
    pub fn tell_removed(&self, short: &dyn Fn(&str) -> String) -> Vec<String> {
        let mut lines = vec![format!("Removed, but {}.", self.what_stays())];
        lines.extend(
            self.effects
                .first()
                .map(|effect| effect.told(&short(&effect.resource)) + "."),
        );
        lines
    }

    fn what_stays(&self) -> &'static str {
        if self
            .effects
            .iter()
            .any(|effect| effect.deed == Deed::Deleted)
        {
            "the deletion stays"
        } else {
            "the change stays"
        }
    }
}
