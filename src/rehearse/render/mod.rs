//! A report as text, Markdown, JSON, JUnit and a page. Names and errors come from users' files, and stay text in each.

mod chart;
mod page;

use super::accepted;
use super::report::{Finding, Report, Verdict};
use crate::scenario::junit;
use fauxzone_server::log::harmless;

/// The lists that follow the findings, with their headings.
fn sections(report: &Report) -> impl Iterator<Item = (&'static str, &[String])> {
    let all = [
        ("Fewer are ready for a time", &report.dips[..]),
        (
            "Permissions that the base did not need",
            &report.permissions,
        ),
        ("Not checked", &report.unchecked),
    ];
    all.into_iter().filter(|(_, items)| !items.is_empty())
}

fn label(finding: &Finding) -> String {
    match finding.accepted {
        true => "accepted".into(),
        false => finding.kind.to_string().to_uppercase(),
    }
}

/// For a terminal.
pub(crate) fn text(report: &Report) -> String {
    let mut paragraphs = Vec::new();
    for obstacle in &report.obstacles {
        paragraphs.push(hanging("UNJUDGED", obstacle.lines()));
    }
    for finding in &report.findings {
        let lines = finding.lines();
        let lines = [&finding.headline].into_iter().chain(&lines);
        paragraphs.push(hanging(&label(finding), lines.map(String::as_str)));
    }
    for (heading, items) in sections(report) {
        let lines: String = items
            .iter()
            .map(|item| format!("\n  {}", harmless(item)))
            .collect();
        paragraphs.push(format!("{heading}:{lines}"));
    }
    paragraphs.push(report.summary());
    paragraphs.join("\n\n")
}

/// Lines that all start to the right of a label.
fn hanging<'a>(label: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let margin = " ".repeat(label.len() + 2);
    let lines = Vec::from_iter(lines.map(harmless));
    format!("{label}  {}", lines.join(&format!("\n{margin}")))
}

/// Markdown has no mark that a backslash does not turn into text.
fn inert(text: &str) -> String {
    let mut escaped = String::new();
    for letter in harmless(text).chars() {
        if letter.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn markdown(report: &Report) -> String {
    let mut text = format!("## Rehearsal\n\n**{}**\n", inert(&report.summary()));
    for obstacle in &report.obstacles {
        // An indented block is shown as it is.
        let lines: String = obstacle
            .lines()
            .map(|line| format!("    {}\n", harmless(line)))
            .collect();
        text += &format!("\n### UNJUDGED\n\n{lines}");
    }
    let list = |items: &[String]| {
        String::from_iter(
            items
                .iter()
                .map(|item| format!("- {}\n", inert(item.trim()))),
        )
    };
    for finding in &report.findings {
        text += &format!(
            "\n### {}: {}\n\n{}",
            label(finding),
            inert(&finding.headline),
            list(&finding.lines())
        );
    }
    for (heading, items) in sections(report) {
        text += &format!("\n### {heading}\n\n{}", list(items));
    }
    text
}

fn junit(report: &Report) -> Result<String, String> {
    let mut cases = Vec::new();
    for obstacle in &report.obstacles {
        cases.push(junit::failed("unjudged", 0.0, &report.summary(), obstacle));
    }
    for finding in &report.findings {
        cases.push(match finding.accepted {
            true => junit::skipped(&finding.key(), "accepted"),
            false => junit::failed(
                &finding.key(),
                0.0,
                &finding.headline,
                &finding.lines().join("\n"),
            ),
        });
    }
    if report.verdict == Verdict::Safe {
        cases.push(junit::passed("safe", 0.0));
    }
    junit::document("rehearse", cases)
}

/// The name and the content of each file of `--out`.
pub(crate) fn files(report: &Report) -> Result<[(&'static str, String); 6], String> {
    let json = serde_json::to_string_pretty(report).map_err(|error| error.to_string())?;
    Ok([
        ("accepted.txt", accepted::file(report)),
        ("report.html", page::page(report)),
        ("report.json", json + "\n"),
        ("report.md", markdown(report)),
        ("report.txt", text(report) + "\n"),
        ("report.xml", junit(report)?),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rehearse::calls::Call;
    use crate::rehearse::report::Kind;
    use crate::rehearse::timeline::{Point, Series, Unit};

    #[test]
    fn a_long_line_is_not_cut() {
        let report = Report {
            obstacles: vec![format!("{} cause", "x".repeat(1000))],
            ..Report::default()
        };
        assert!(text(&report).contains("x cause"));
        assert!(markdown(&report).contains("x cause"));
    }

    #[test]
    fn users_text_stays_text_in_every_format() {
        let hostile = "<script>x</script>\"' [a](b) ]]> \u{1b}[2J\n# heading";
        let texts = || vec![hostile.to_owned()];
        let call = Call {
            seconds: 0,
            method: "m",
            resource: hostile.into(),
            status: 200,
            address: Some(hostile.into()),
        };
        let finding = Finding {
            cause: Some(hostile.into()),
            call: Some(call.clone()),
            ..Finding::new(Kind::Outage, hostile, hostile.into())
        };
        let series = Series {
            unit: Unit::Workload,
            name: hostile.into(),
            resource: hostile.into(),
            points: vec![
                Point {
                    seconds: 0,
                    count: None
                };
                2
            ],
            why: None,
            went_with_cluster: false,
        };
        let report = Report {
            base: hostile.into(),
            changes: texts(),
            findings: vec![finding],
            obstacles: texts(),
            dips: texts(),
            unchecked: texts(),
            timeline: vec![series],
            calls: vec![call],
            ..Report::default()
        };
        for (name, content) in files(&report).unwrap() {
            let is_markup = |line: &str| match name {
                "report.html" | "report.xml" => line.contains("<script"),
                "report.md" => {
                    !line.starts_with("    ") && (line.contains("<script>") || line.contains("[a]"))
                }
                "report.txt" => line.contains('\u{1b}'),
                _ => false,
            };
            let is_own_line = |line: &str| {
                line.starts_with("# heading") && name != "report.html" && name != "report.xml"
            };
            assert!(
                !content
                    .lines()
                    .any(|line| is_markup(line) || is_own_line(line)),
                "{name}: {content}"
            );
            assert!(content.contains("script"), "{name}");
        }
    }
}
