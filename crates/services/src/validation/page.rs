//! Generates `docs/rules.md`.

use super::{Rule, table, table_names};
use std::fmt::Write;

const HEAD: &str = "\
# Rules

This page is generated from `crates/services/src/validation/tables/`. It lists the requests that fauxzone refuses by rule,
and why. [validation.md](validation.md) says how to read it, and which checks are in code instead.
";

fn source(text: &str) -> String {
    match (text.split_once(' '), text.split_once('#')) {
        _ if text == "report" => "A public report of these words, whose link was not kept".into(),

        _ if text == "api" => "The field's description".into(),
        (Some(("api", field)), _) => format!("Description of `{field}`"),
        (Some(("memory", title)), _) => {
            format!("From memory of Google's documentation, unchecked: {title}")
        }
        (Some(("recording", name)), _) => format!("Config Connector's recording `{name}`"),
        (Some(("docs", title)), _) => format!("Google's documentation: {title}"),
        (Some(("gcloud", place)), _) => format!("gcloud: `{place}`"),
        (Some(("provider", place)), _) => format!("Terraform's provider: `{place}`"),
        (None, Some((repository, number))) => {
            format!("[{text}](https://github.com/{repository}/issues/{number})")
        }
        _ => panic!("`{text}` is no kind of source"),
    }
}

fn row(rule: &Rule) -> [String; 4] {
    let mut demand = rule.describe();
    let methods: Vec<_> = rule
        .at
        .iter()
        .filter(|at| *at != super::SENT)
        .map(|at| format!("`{at}`"))
        .collect();
    if !methods.is_empty() {
        write!(demand, " On {}.", methods.join(", ")).unwrap();
    }
    if let Some(day) = rule.since {
        write!(demand, " Since {day}.").unwrap();
    }
    if rule.strict {
        demand += " Only under `--strict`.";
    }
    let mut error = rule.status.unwrap_or(400).to_string();
    if rule.late {
        error += " in the operation";
    }
    if let Some(words) = rule.says.as_ref().or(rule.because.as_ref()) {
        write!(error, ": \"{words}\"").unwrap();
    }
    [
        format!("`{}`", rule.field),
        demand
            .replace('*', "\\*")
            .replace(" '", " `")
            .replace('\'', "`"),
        error,
        source(&rule.source),
    ]
}

#[test]
fn the_page_is_current() {
    let mut page = HEAD.to_string();
    for name in table_names() {
        write!(
            page,
            "\n## {name}\n\n| Field | Rule | Error | Source |\n|---|---|---|---|\n"
        )
        .unwrap();
        for rule in table(name) {
            writeln!(
                page,
                "| {} |",
                row(rule).map(|cell| cell.replace('|', "\\|")).join(" | ")
            )
            .unwrap();
        }
    }
    xtask::generated::assert_current("docs/rules.md", &page);
}
