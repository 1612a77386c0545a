//! The report as one page that needs no other file.

use super::report::{Finding, Report};

const STYLE: &str = "\
:root { color-scheme: light dark; --line: #8884; --bad: light-dark(#b3261e, #ff8a80); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
code, pre { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { background: #8881; padding: .75rem; overflow: auto; max-height: 30rem; }
article { border: 1px solid var(--line); border-left: 4px solid var(--bad); padding: 0 1rem 1rem; margin: 1rem 0; }
h3 span { color: var(--bad); }
summary { cursor: pointer; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .3rem 1rem .3rem 0; border-bottom: 1px solid var(--line); }
td:first-child { white-space: nowrap; }";

pub(super) fn page(report: &Report) -> String {
    let command = escape(&report.command);
    let stopped = report
        .stopped
        .as_ref()
        .map(|reason| format!(" It ended early: {}.", escape(&reason.to_string())))
        .unwrap_or_default();
    let findings: String = report.findings.iter().map(finding).collect();
    let tried = report.experiments.iter().map(|tried| {
        [
            tried.experiment.family.to_string(),
            tried.what.clone(),
            tried.verdict.to_string(),
            tried.headline.clone(),
        ]
    });
    let not_tried = report.not_tried.iter().map(|skipped| {
        [
            skipped.family.to_string(),
            skipped.what.clone(),
            skipped.reason.clone(),
        ]
    });
    format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport content='width=device-width'>\n\
         <title>Sweep of {command}</title>\n<style>\n{STYLE}\n</style>\n<h1>Sweep of <kbd>{command}</kbd></h1>\n\
         <p>The command ran {runs} times in {seconds:.0} s, with seed {seed}.{stopped}</p>\n\
         <h2>Findings: {count}</h2>\n{findings}<h2>Tried</h2>\n{tried}<h2>Not tried</h2>\n{not_tried}</html>\n",
        runs = report.runs,
        seconds = report.seconds,
        seed = report.seed,
        count = report.findings.len(),
        tried = table(["Family", "Fault", "Verdict", "Message"], tried),
        not_tried = table(["Family", "What", "Why"], not_tried),
    )
}

fn finding(finding: &Finding) -> String {
    let also = finding
        .also
        .iter()
        .map(|what| format!("<p>The same stack: {}.</p>\n", escape(what)));
    format!(
        "<article>\n<h3><span>{verdict}:</span> {what}</h3>\n<p><code>{headline}</code></p>\n{also}\
         <pre>{replay}</pre>\n<details><summary>Fault</summary><pre>{fault}</pre></details>\n\
         <details><summary>Output</summary><pre>{output}</pre></details>\n</article>\n",
        verdict = finding.result.verdict,
        what = escape(&finding.what),
        headline = escape(&finding.result.headline),
        also = also.collect::<String>(),
        replay = escape(&finding.replay_command()),
        fault = escape(&format!("{:#}", finding.fault)),
        output = escape(&finding.result.output),
    )
}

fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows
        .map(|row| format!("<tr><td>{}\n", row.map(|cell| escape(&cell)).join("<td>")))
        .collect();
    format!(
        "<table>\n<tr><th>{}\n{rows}</table>\n",
        heading.join("<th>")
    )
}

/// Enough for text between tags, which is the only place it goes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
