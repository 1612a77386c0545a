//! The variations that a sweep tries, each as an ordinary fault.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use super::Verdict;

/// In the order they are tried: the cheap ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    /// Delete the resources of a kind that others link to
    Dangling,
    /// Delete the resources of a kind that nothing links to
    Delete,
    /// Report a kind's resources in another region
    Region,
    /// Split a list into pages of one item
    Pages,
    /// Fail a call once with 503
    Transient,
    /// Apply a write, and reset the connection in place of its reply
    LostReply,
    /// Fail a write's operation
    Operation,
    /// Leave no capacity, quota or addresses for a new instance
    Shortage,
    /// Drop returned fields
    Fields,
}

impl Family {
    /// Whether a correct client carries on as if nothing had happened. Otherwise it may give up with an error.
    pub(super) fn is_survivable(self) -> bool {
        matches!(self, Family::Dangling | Family::Pages | Family::Transient)
    }

    /// Whether the check runs without the fault. A group would recover from a shortage, and hide what the command left.
    pub(super) fn is_lifted_for_check(self) -> bool {
        self != Family::Shortage
    }

    /// Whether this verdict is a finding.
    pub(super) fn is_finding(self, verdict: Verdict) -> bool {
        verdict != Verdict::Survived && (verdict != Verdict::CleanError || self.is_survivable())
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            self.to_possible_value()
                .as_ref()
                .map_or("", |value| value.get_name()),
        )
    }
}

/// Subjects are kinds and methods rather than names, because generated names differ when a finding is replayed.
#[derive(Clone, Serialize)]
pub(crate) struct Experiment {
    pub family: Family,
    /// A collection such as `nodePools`, a method id, or what runs short.
    pub subject: String,
    /// The paths to drop, for [`Family::Fields`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// Where [`Family::Region`] puts resources.
    #[serde(skip)]
    pub region: &'static str,
}

impl Experiment {
    pub(super) fn with_fields(&self, fields: &[String]) -> Experiment {
        Experiment {
            fields: fields.to_vec(),
            subject: self.subject.clone(),
            ..*self
        }
    }

    pub(super) fn fault(&self) -> Value {
        let method = &self.subject;
        let kind = json!({"resource": format!("**/{}/*", self.subject)});
        let once = json!({"method": method, "times": 1});
        match self.family {
            Family::Dangling | Family::Delete => json!({"when": kind, "mutate": {"delete": true}}),
            Family::Region => json!({"when": kind, "view": {"relocate": self.region}}),
            Family::Fields => json!({"when": kind, "view": {"remove": self.fields}}),
            Family::Shortage => json!({"shortage": {"of": self.subject}}),
            Family::Pages => json!({"when": {"method": method}, "page": 1}),
            Family::Transient => json!({"when": once, "reply": {"status": 503}}),
            Family::LostReply => {
                json!({"when": {"method": method, "times": 1, "phase": "after"}, "reply": {"transport": "reset"}})
            }
            Family::Operation => {
                json!({"when": once, "outcome": {"code": "INTERNAL_ERROR", "message": "Internal error.", "status": 500}})
            }
        }
    }

    /// A name for a file.
    pub(super) fn slug(&self) -> String {
        let family = self.family.to_string();
        let words: Vec<&str> = [&family, &self.subject]
            .into_iter()
            .chain(self.fields.first())
            .map(String::as_str)
            .collect();
        words
            .join("-")
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
            .chars()
            .take(100)
            .collect()
    }
}

impl fmt::Display for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match self.family {
            Family::Dangling => write!(f, "{subject} are gone but still linked to"),
            Family::Delete => write!(f, "{subject} are gone"),
            Family::Region => write!(f, "{subject} claim to be in {}", self.region),
            Family::Pages => write!(f, "{subject} gives one item a page"),
            Family::Transient => write!(f, "{subject} fails once with 503"),
            Family::LostReply => write!(f, "{subject} takes effect but its reply is lost"),
            Family::Operation => write!(f, "the operation of {subject} fails"),
            Family::Shortage => write!(f, "there is a shortage of {subject}"),
            Family::Fields if self.fields.len() > 3 => {
                write!(f, "{subject} lack {} fields", self.fields.len())
            }
            Family::Fields => write!(f, "{subject} lack {}", self.fields.join(" and ")),
        }
    }
}
