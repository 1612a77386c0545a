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
    pub faults: Vec<String>,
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

/// The positions of the lines to show. What is sought comes first, then errors, or else a plan's changes and the end.
fn excerpt(lines: &[&str], sought: &[String]) -> Vec<usize> {
    let texts: Vec<String> = lines.iter().map(|line| plain(line)).collect();
    let filled: Vec<usize> = (0..lines.len())
        .filter(|at| !texts[*at].is_empty())
        .collect();
    if filled.len() <= LINES_SHOWN {
        return filled;
    }
    let sought: Vec<String> = sought.iter().map(|text| plain(text)).collect();
    let is_sought = |at: &&usize| sought.iter().any(|text| texts[**at].contains(text));
    let mut candidates: Vec<usize> = filled.iter().filter(is_sought).take(5).copied().collect();

    let errors = error_lines(lines, &texts);
    if errors.is_empty() {
        let is_replacement = texts.iter().any(|text| text.contains("forces "));
        candidates.extend(
            filled
                .iter()
                .filter(|at| is_change(&texts[**at], is_replacement)),
        );
        candidates.extend(filled.iter().rev().take(LINES_AFTER / 2));
    } else {
        candidates.extend(errors);
    }

    let mut chosen = Vec::new();
    for at in candidates {
        if chosen.len() < LINES_SHOWN && !chosen.contains(&at) {
            chosen.push(at);
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The positions of each error's first lines. `texts` are the `lines` without colour or frames.
fn error_lines(lines: &[&str], texts: &[String]) -> Vec<usize> {
    let starts_error = |at: &usize| {
        ERROR_STARTS
            .iter()
            .any(|start| texts[*at].starts_with(start))
    };
    let mut positions = Vec::new();
    for start in (0..lines.len()).filter(starts_error).take(LINES_SHOWN) {
        positions.push(start);
        // Terraform's frame round an error ends with this character.
        let paragraph = (start + 1..lines.len())
            .take_while(|at| !lines[*at].starts_with('╵'))
            .take(2 * LINES_AFTER);
        positions.extend(
            paragraph
                .filter(|at| !texts[*at].is_empty())
                .take(LINES_AFTER),
        );
    }
    positions
}

/// Whether a line of a Terraform plan tells of a change.
fn is_change(text: &str, is_replacement: bool) -> bool {
    if text.starts_with("Plan: ") || (text.starts_with("# ") && text.contains(" be ")) {
        return true;
    }
    // A replacement shows every attribute as changed, where one is the cause.
    if is_replacement {
        return text.contains("forces ");
    }
    let is_marked = ["- ", "~ ", "+ "].iter().any(|mark| text.starts_with(mark));
    is_marked && !text.ends_with("after apply)")
}

/// Marks the place of lines that are left out, unless they are blank.
fn write_gap(f: &mut fmt::Formatter<'_>, left_out: &[&str]) -> fmt::Result {
    if left_out.iter().any(|line| !plain(line).is_empty()) {
        writeln!(f, "  …")?;
    }
    Ok(())
}

impl Failure {
    fn write_output(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<&str> = self.output.lines().collect();
        let shown = excerpt(&lines, &self.sought);
        if shown.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nOutput:")?;
        let mut next = 0;
        for at in shown {
            write_gap(f, &lines[next..at])?;
            let line = lines[at];
            match line.char_indices().nth(CHARS_SHOWN) {
                Some((end, _)) => writeln!(f, "  {}…", &line[..end])?,
                None => writeln!(f, "  {line}")?,
            }
            next = at + 1;
        }
        write_gap(f, &lines[next..])
    }
}

fn write_calls(f: &mut fmt::Formatter<'_>, title: &str, calls: &[Record]) -> fmt::Result {
    if !calls.is_empty() {
        writeln!(f, "\n{title}:")?;
    }
    for call in calls {
        writeln!(f, "  {}", log::line(call))?;
    }
    Ok(())
}

/// In colour, like [`log::line`].
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.message)?;
        self.write_output(f)?;
        if self.faulted.is_empty() {
            write_calls(f, "Last API calls", &self.calls)?;
        } else {
            write_calls(f, "Calls that went wrong", &self.faulted)?;
        }
        if !self.faults.is_empty() {
            writeln!(f, "\nFaults:")?;
        }
        for fault in &self.faults {
            writeln!(f, "  {}", log::printable(fault))?;
        }
        if let Some(file) = &self.log {
            writeln!(f, "\nThe whole log is in {}", file.display())?;
        }
        Ok(())
    }
}
