//! Why a run failed, told briefly: the step, the lines of its output that matter, and the calls that went wrong.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::expect::plain;
use fauxzone_server::journal::Record;
use fauxzone_server::log;

/// An output that is no longer than this is shown whole.
const LINES_SHOWN: usize = 25;
const CHARS_SHOWN: usize = 500;
/// How much of an error's own paragraph or a crash's stack follows its first line.
const LINES_AFTER: usize = 8;
const ERROR_STARTS: [&str; 6] = [
    "Error:",
    "Error ",
    "ERROR:",
    "error:",
    "panic:",
    "Traceback ",
];

#[derive(Default, Serialize)]
pub(crate) struct Failure {
    /// Counts from 1. A failure of the set-up, or a fault that never fired, has none.
    pub step: Option<usize>,
    pub message: String,
    pub output: String,
    /// The last API calls.
    pub calls: Vec<Record>,
    /// The step's last calls on which a fault fired, or that were refused.
    pub faulted: Vec<Record>,
    /// The file that has every step's output and calls.
    pub log: Option<PathBuf>,
    /// Each fault's label, with what it did.
    #[serde(skip)]
    pub accounts: Vec<String>,
    /// Texts whose lines are worth showing: the symptom, and what the output was not to have.
    #[serde(skip)]
    pub sought: Vec<String>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure {
            message,
            ..Failure::default()
        }
    }
}

/// The positions of the lines to show. What is sought comes first, then errors, a plan's changes, and the end.
fn excerpt(lines: &[&str], sought: &[String]) -> Vec<usize> {
    let texts: Vec<String> = lines.iter().map(|line| plain(line)).collect();
    let all = || (0..lines.len()).filter(|at| !texts[*at].is_empty());
    if all().count() <= LINES_SHOWN {
        return all().collect();
    }
    let sought: Vec<String> = sought.iter().map(|text| plain(text)).collect();
    let found = all()
        .filter(|at| sought.iter().any(|text| texts[*at].contains(text)))
        .take(5);
    let starts = all().filter(|at| {
        ERROR_STARTS
            .iter()
            .any(|start| texts[*at].starts_with(start))
    });
    let paragraph = |start: usize| {
        let rest = (start + 1..lines.len())
            .take_while(|at| !lines[*at].starts_with('╵'))
            .take(2 * LINES_AFTER);
        [start]
            .into_iter()
            .chain(rest.filter(|at| !texts[*at].is_empty()).take(LINES_AFTER))
    };
    // A replacement shows every attribute as changed, where one is the cause.
    let is_forced = texts.iter().any(|text| text.contains("forces "));
    let is_change = |text: &str| {
        let is_marked = ["- ", "~ ", "+ "].iter().any(|mark| text.starts_with(mark))
            && !text.ends_with("after apply)");
        let is_heading =
            text.starts_with("Plan: ") || (text.starts_with("# ") && text.contains(" be "));
        is_heading
            || if is_forced {
                text.contains("forces ")
            } else {
                is_marked
            }
    };
    let errors: Vec<usize> = starts.take(LINES_SHOWN).flat_map(paragraph).collect();
    let changes = all().filter(|at| is_change(&texts[*at]));
    let others = changes
        .chain(all().rev().take(LINES_AFTER / 2))
        .filter(|_| errors.is_empty());
    let mut chosen = Vec::new();
    for at in found.chain(errors.iter().copied()).chain(others) {
        if chosen.len() < LINES_SHOWN && !chosen.contains(&at) {
            chosen.push(at);
        }
    }
    chosen.sort_unstable();
    chosen
}

/// In colour, like [`log::line`].
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.message)?;
        let lines: Vec<&str> = self.output.lines().collect();
        let (shown, mut next) = (excerpt(&lines, &self.sought), 0);
        if !shown.is_empty() {
            writeln!(f, "\nOutput:")?;
        }
        for at in shown
            .iter()
            .copied()
            .chain((!shown.is_empty()).then_some(lines.len()))
        {
            if lines[next..at].iter().any(|line| !plain(line).is_empty()) {
                writeln!(f, "  …")?;
            }
            if let Some(line) = lines.get(at) {
                let end = line
                    .char_indices()
                    .nth(CHARS_SHOWN)
                    .map_or(line.len(), |(end, _)| end);
                writeln!(
                    f,
                    "  {}{}",
                    &line[..end],
                    if end < line.len() { "…" } else { "" }
                )?;
            }
            next = at + 1;
        }
        let (title, calls) = if self.faulted.is_empty() {
            ("Last API calls", &self.calls)
        } else {
            ("Calls that went wrong", &self.faulted)
        };
        if !calls.is_empty() {
            writeln!(f, "\n{title}:")?;
        }
        for call in calls {
            writeln!(f, "  {}", log::line(call))?;
        }
        if !self.accounts.is_empty() {
            writeln!(f, "\nFaults:")?;
        }
        for account in &self.accounts {
            writeln!(f, "  {}", log::printable(account))?;
        }
        self.log
            .iter()
            .try_for_each(|file| writeln!(f, "\nThe whole log is in {}", file.display()))
    }
}
