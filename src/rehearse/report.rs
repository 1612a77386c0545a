//! What a rehearsal has found. Its JSON is documented in `docs/rehearse.md`.

use std::fmt::{self, Display};

use serde::Serialize;

use super::accepted::Accepted;
use super::calls::Call;
use super::timeline::Series;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Safe,
    Findings,
    #[default]
    Unjudged,
}

/// Worst first.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Refused,
    Outage,
    Unready,
    Blocked,
    Destroyed,
    Drift,
}

impl Kind {
    pub(super) const ALL: [Kind; 6] = [
        Kind::Refused,
        Kind::Outage,
        Kind::Unready,
        Kind::Blocked,
        Kind::Destroyed,
        Kind::Drift,
    ];
}

impl Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "refused",
            "outage",
            "unready",
            "blocked",
            "destroyed",
            "drift",
        ];
        out.pad(names[*self as usize])
    }
}

#[derive(Serialize)]
pub(super) struct Finding {
    pub kind: Kind,
    /// What it is about, in words that stay the same from one run to the next.
    pub subject: String,
    pub headline: String,
    pub address: Option<String>,
    pub cause: Option<String>,
    pub call: Option<Call>,
    pub details: Vec<String>,
    pub accepted: bool,
}

impl Finding {
    pub(super) fn new(kind: Kind, subject: &str, headline: String) -> Self {
        Finding {
            kind,
            subject: subject.into(),
            headline,
            address: None,
            cause: None,
            call: None,
            details: Vec::new(),
            accepted: false,
        }
    }

    /// Its line in a file of accepted findings.
    pub(super) fn key(&self) -> String {
        let words = Vec::from_iter(self.subject.split_whitespace());
        format!("{} {}", self.kind, words.join(" "))
    }

    /// All that follows its headline.
    pub(super) fn lines(&self) -> Vec<String> {
        let call = self.call.as_ref().map(|call| format!("the call is {call}"));
        self.cause
            .iter()
            .cloned()
            .chain(call)
            .chain(self.details.clone())
            .collect()
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Report {
    pub verdict: Verdict,
    /// What the change was compared with.
    pub(super) base: String,
    /// The plan, with a sentence for each resource.
    pub(super) changes: Vec<String>,
    pub(super) findings: Vec<Finding>,
    /// Why it could not judge.
    pub(super) obstacles: Vec<String>,
    /// The workloads, pools and groups that lose some members and never all.
    pub(super) dips: Vec<String>,
    /// Those that the base did not need.
    pub(super) permissions: Vec<String>,
    /// How long the apply takes, at Google's usual pace.
    pub(super) seconds: i64,
    pub(super) unchecked: Vec<String>,
    pub(super) timeline: Vec<Series>,
    pub(super) calls: Vec<Call>,
}

impl Report {
    pub(super) fn conclude(&mut self, accepted: &Accepted) {
        for finding in &mut self.findings {
            finding.accepted = accepted.has(finding);
        }
        self.findings
            .sort_by_key(|finding| (finding.accepted, finding.kind, finding.subject.clone()));
        self.verdict = if !self.obstacles.is_empty() {
            Verdict::Unjudged
        } else if self.findings.iter().any(|finding| !finding.accepted) {
            Verdict::Findings
        } else {
            Verdict::Safe
        };
    }

    /// The verdict in a sentence.
    pub(super) fn summary(&self) -> String {
        let accepted = self
            .findings
            .iter()
            .filter(|finding| finding.accepted)
            .count();
        let mut sentence = match self.verdict {
            Verdict::Unjudged => return "The change could not be judged.".into(),
            Verdict::Safe if self.changes.is_empty() && accepted == 0 => {
                return "Safe: the plan is empty.".into();
            }
            Verdict::Safe => "Safe: no findings".into(),
            Verdict::Findings => count(self.findings.len() - accepted, "finding"),
        };
        if accepted > 0 {
            sentence += &format!(", and {accepted} accepted");
        }
        if self.changes.is_empty() {
            return format!("{sentence}.");
        }
        let changes = count(self.changes.len(), "resource");
        format!(
            "{sentence}. The apply changes {changes}, and takes {}.",
            about(self.seconds)
        )
    }
}

pub(super) fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// A length of time, no more exactly than it is known.
pub(super) fn about(seconds: i64) -> String {
    let rounded = |unit: i64| usize::try_from((seconds + unit / 2) / unit).unwrap_or_default();
    match seconds {
        ..5 => "a moment".into(),
        5..55 => format!("about {} seconds", rounded(10) * 10),
        55..5400 => format!("about {}", count(rounded(60), "minute")),
        _ => format!("about {}", count(rounded(3600), "hour")),
    }
}
