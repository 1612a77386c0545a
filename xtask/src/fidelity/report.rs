//! Adds up the outcomes, and words them.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Write};

use serde_json::Value;

use super::compare::{Flaw, Mismatch};
use super::recording::Recording;
use super::replay::Outcome;

#[derive(Clone, Copy, Default)]
struct Score {
    matched: usize,
    fields: usize,
}

impl Score {
    fn add(&mut self, other: Score) {
        self.matched += other.matched;
        self.fields += other.fields;
    }

    /// The share that matches, in tenths of a percent. It is rounded down, so that 96.99 is not 97.
    fn tenths(self) -> usize {
        self.matched * 1000 / self.fields.max(1)
    }

    fn percentage(self) -> String {
        let tenths = self.tenths();
        format!("{}.{}%", tenths / 10, tenths % 10)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} fields match ({})",
            self.matched,
            self.fields,
            self.percentage()
        )
    }
}

pub struct Report {
    pub(super) sets: Vec<Set>,
}

/// The published shares of matching fields in distinct replies, in tenths of a percent.
const SEEN_FLOOR: usize = 919;
const UNSEEN_FLOOR: usize = 554;

impl Report {
    /// Fails if a set scores less than is published. One that is named `unseen` has a floor of its own.
    pub fn require_floors(&self) -> anyhow::Result<()> {
        for set in &self.sets {
            let floor = if set.name == "unseen" {
                UNSEEN_FLOOR
            } else {
                SEEN_FLOOR
            };
            anyhow::ensure!(
                set.distinct.tenths() >= floor,
                "in the distinct replies of {}, {}, which is below the floor of {}.{}%",
                set.name,
                set.distinct,
                floor / 10,
                floor % 10
            );
        }
        Ok(())
    }

    /// Each set in full, and then the sets side by side if there are several. They are never added together.
    /// With `verbose`, mismatches are listed by method and field, the commonest first.
    pub fn render(&self, verbose: bool) -> Result<String, fmt::Error> {
        if let [only] = &self.sets[..] {
            return only.render(verbose);
        }
        let mut text = String::new();
        for set in &self.sets {
            writeln!(text, "# {}\n\n{}", set.name, set.render(verbose)?)?;
        }
        writeln!(
            text,
            "| Set | Recordings | Distinct replies | Exact repeats | All replies | Statuses that differ |"
        )?;
        writeln!(text, "|---|--:|--:|--:|--:|--:|")?;
        for set in &self.sets {
            write!(text, "| {} | {} ", set.name, set.recordings.len())?;
            for score in [set.distinct, set.repeats, set.total()] {
                write!(text, "| {} of {} ", score.percentage(), score.fields)?;
            }
            writeln!(text, "| {} of {} |", set.statuses.len(), set.exchanges)?;
        }
        Ok(text)
    }
}

/// The recordings of one folder.
#[derive(Default)]
pub(super) struct Set {
    name: String,
    recordings: Vec<(String, Score)>,
    /// Google's replies so far, by status and body. One that is already here is an exact repeat.
    replies: HashSet<(u16, String)>,
    distinct: Score,
    repeats: Score,
    /// By method, path and flaw: the count, and an example with its place.
    groups: BTreeMap<(String, String, Flaw), (usize, String)>,
    statuses: Vec<String>,
    exchanges: usize,
}

impl Set {
    pub(super) fn named(name: &str) -> Set {
        Set {
            name: name.into(),
            ..Set::default()
        }
    }

    pub(super) fn add(&mut self, recording: &Recording, outcomes: Vec<Outcome>) {
        let mut score = Score::default();
        for (
            exchange,
            Outcome {
                status,
                reply,
                mut comparison,
            },
        ) in recording.exchanges.iter().zip(outcomes)
        {
            let place = format!("{}:{}", recording.name, exchange.line);
            let label = exchange.label();
            // The status is a field too, so that an empty reply still counts.
            if status == Some(exchange.status) {
                comparison.matched += 1;
            } else {
                let ours = status.map_or("not replayed".into(), |status| status.to_string());
                let message = brief(
                    reply["error"]
                        .get("message")
                        .or(exchange.response["error"].get("message")),
                );
                self.statuses.push(format!(
                    "{place} {label}: Google {}, fauxzone {ours} {message}",
                    exchange.status
                ));
                let flaw = Flaw::Unanswered;
                comparison.mismatches.push(Mismatch {
                    flaw,
                    path: String::new(),
                    google: None,
                    ours: None,
                });
            }
            let scored = Score {
                matched: comparison.matched,
                fields: comparison.matched + comparison.mismatches.len(),
            };
            score.add(scored);
            if self
                .replies
                .insert((exchange.status, exchange.response.to_string()))
            {
                self.distinct.add(scored);
            } else {
                self.repeats.add(scored);
            }
            for Mismatch {
                flaw,
                path,
                google,
                ours,
            } in comparison.mismatches
            {
                let (path, example) = match flaw {
                    Flaw::Unanswered => ("(whole reply)".into(), place.clone()),
                    _ => (
                        path,
                        format!(
                            "{place} Google {} fauxzone {}",
                            brief(google.as_ref()),
                            brief(ours.as_ref())
                        ),
                    ),
                };
                self.groups
                    .entry((label.clone(), path, flaw))
                    .or_insert((0, example))
                    .0 += 1;
            }
        }
        self.exchanges += recording.exchanges.len();
        self.recordings.push((recording.name.clone(), score));
    }

    fn total(&self) -> Score {
        let mut total = self.distinct;
        total.add(self.repeats);
        total
    }

    /// The last line is the total.
    fn render(&self, verbose: bool) -> Result<String, fmt::Error> {
        let mut text = String::new();
        for (name, score) in &self.recordings {
            writeln!(text, "{name}: {score}")?;
        }
        if verbose {
            writeln!(text, "\nMismatches, each with its first example:")?;
            let mut groups: Vec<_> = self.groups.iter().collect();
            groups.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
            for ((label, path, flaw), (count, example)) in groups {
                writeln!(
                    text,
                    "{count:6} {:<10} {label} {path}  <- {example}",
                    format!("{flaw:?}").to_lowercase()
                )?;
            }
        }
        writeln!(
            text,
            "\n{} of {} statuses differ",
            self.statuses.len(),
            self.exchanges
        )?;
        for line in &self.statuses {
            writeln!(text, "  {line}")?;
        }

        let count = |flaw| {
            self.groups
                .iter()
                .filter(|(key, _)| key.2 == flaw)
                .map(|(_, (count, _))| count)
                .sum()
        };
        let [missing, extra, different, unanswered]: [usize; 4] = [
            Flaw::Missing,
            Flaw::Extra,
            Flaw::Different,
            Flaw::Unanswered,
        ]
        .map(count);
        writeln!(
            text,
            "\n{missing} missing, {extra} extra, {different} different, {unanswered} under another status"
        )?;
        writeln!(
            text,
            "In distinct replies, {}\nIn exact repeats, {}",
            self.distinct, self.repeats
        )?;
        writeln!(text, "{}", self.total())?;
        Ok(text)
    }
}

fn brief(value: Option<&Value>) -> String {
    let text = value
        .map_or("-".into(), Value::to_string)
        .replace("https://www.googleapis.com", "");
    text.chars().take(200).collect()
}
