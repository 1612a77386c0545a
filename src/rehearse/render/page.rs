//! The report as one page that needs no other file.

use super::{chart, label, sections};
use crate::rehearse::report::{Finding, Report, Verdict};
use crate::scenario::html::escape;

const STYLE: &str = "\
:root { color-scheme: light dark; --line: #8885; --bad: light-dark(#b3261e, #ff8a80); --good: light-dark(#1a7f37, #6fdd8b); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
pre { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; }
h1 + p { font-size: 1.15rem; font-weight: 600; color: var(--bad); }
h1 + p.safe { color: var(--good); }
article { border: 1px solid var(--line); border-left: 4px solid var(--bad); padding: 0 1rem; margin: 1rem 0; }
article.accepted { --bad: #888; }
h3 span { color: var(--bad); margin-right: .5rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .3rem 1rem .3rem 0; border-bottom: 1px solid var(--line); }
th, td:nth-child(-n + 3) { white-space: nowrap; }
svg { width: 100%; font-size: 12px; fill: currentColor; }
svg .ready { fill: var(--good); fill-opacity: .35; stroke: var(--good); }
svg .none { fill: var(--bad); fill-opacity: .25; }
svg line { stroke: var(--line); }
svg .call line { stroke: currentColor; stroke-dasharray: 2 3; opacity: .6; }";

pub(super) fn page(report: &Report) -> String {
    let class = if report.verdict == Verdict::Safe {
        "safe"
    } else {
        "unsafe"
    };
    let mut body = format!(
        "<h1>Rehearsal</h1>\n<p class={class}>{}</p>\n",
        escape(&report.summary())
    );
    if !report.base.is_empty() {
        body += &format!(
            "<p>The change was compared with {}.</p>\n",
            escape(&report.base)
        );
    }
    for obstacle in &report.obstacles {
        body += &format!(
            "<article><h3><span>UNJUDGED</span></h3><pre>{}</pre></article>\n",
            escape(obstacle)
        );
    }
    body.extend(report.findings.iter().map(finding));
    if !report.timeline.is_empty() {
        body += &format!("<h2>What is ready, and when</h2>\n{}", chart::chart(report));
    }
    if !report.calls.is_empty() {
        body += &format!("<h2>Calls</h2>\n{}", calls(report));
    }
    for (heading, items) in sections(report).chain([("The plan", &report.changes[..])]) {
        body += &format!("<h2>{heading}</h2>\n{}", list(items));
    }
    format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport content='width=device-width'>\n\
         <title>Rehearsal</title>\n<style>\n{STYLE}\n</style>\n{body}</html>\n"
    )
}

fn list(items: &[String]) -> String {
    let items: String = items
        .iter()
        .map(|item| format!("<li>{}\n", escape(item)))
        .collect();
    format!("<ul>\n{items}</ul>\n")
}

fn finding(finding: &Finding) -> String {
    let class = if finding.accepted { "accepted" } else { "new" };
    let headline = escape(&finding.headline);
    let lines = list(&finding.lines());
    format!(
        "<article class={class}><h3><span>{}</span> {headline}</h3>\n{lines}</article>\n",
        label(finding)
    )
}

fn calls(report: &Report) -> String {
    let mut rows = String::new();
    for (number, call) in (1..).zip(&report.calls) {
        let maker = call.address.as_deref().unwrap_or("-");
        let cells = [
            &number.to_string(),
            &chart::clock(call.seconds),
            call.method,
            &call.resource,
            maker,
        ];
        rows += &format!("<tr><td>{}\n", cells.map(escape).join("<td>"));
    }
    format!("<table>\n<tr><th>No.<th>Time<th>Method<th>Resource<th>Made by\n{rows}</table>\n")
}
