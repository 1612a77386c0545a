//! What an import has to say for itself.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::implied::Cloud;
use super::ledger::Start;
use super::observations::Observation;
use super::rehearsal::Rehearsal;
use super::rules::short;
use super::secrets::Secrets;
use super::{Command, Import};
use fauxzone_model::world::{Json, Name};

/// A longer section ends in a count of the rest.
const MOST_LINES: usize = 20;
const MOST_CHARS: usize = 300;

/// All that a report is made from.
pub(super) struct Findings<'a> {
    pub import: &'a Import,
    pub start: &'a Start,
    pub cloud: &'a Cloud<'a>,
    pub rehearsal: &'a Rehearsal<'a>,
    pub secrets: Secrets,
    pub unknown_fields: BTreeSet<String>,
}

impl Findings<'_> {
    pub fn report(self, has_catalogue: bool) -> Report {
        let Findings {
            import,
            start,
            cloud,
            rehearsal,
            secrets,
            unknown_fields,
        } = self;
        let listed =
            |words: &BTreeSet<String>| words.iter().cloned().collect::<Vec<_>>().join(", ");
        let mut report = Report::default();

        let seen = census(
            start
                .seen
                .iter()
                .map(|observation| kind_of(&observation.name)),
        );
        report.section(
            "Found",
            describe(&import.commands)
                .chain((!seen.is_empty()).then(|| format!("resources: {seen}"))),
        );
        let offered =
            has_catalogue.then(|| "places or GKE versions that fauxzone's catalogue lacks".into());
        let implied = cloud
            .resources
            .iter()
            .filter_map(|it| Some(format!("{}, {}", short(&it.name), cloud.reason(it)?)));
        report.section("Inferred", offered.into_iter().chain(implied));
        report.section(
            "Faults",
            rehearsal.faults.iter().map(|(_, purpose)| purpose.clone()),
        );
        report.section(
            "Oddities",
            oddities(start, &cloud.dangling).chain(rehearsal.oddities.clone()),
        );
        report.section(
            "Removed",
            secrets
                .removed
                .iter()
                .map(|(kind, keys)| format!("{kind}: {}", listed(keys))),
        );

        let lost = import
            .losses
            .iter()
            .map(|(what, count)| format!("{what}: {count}"));
        let foreign = import
            .elsewhere
            .iter()
            .map(|(host, n)| format!("calls to {host} that fauxzone does not emulate: {n}"));
        let fields = format!(
            "fields that the API description lacks: {}",
            listed(&unknown_fields)
        );
        let fields = Some(fields).filter(|_| !unknown_fields.is_empty());
        report.section(
            "Not carried over",
            lost.chain(foreign)
                .chain(fields)
                .chain(rehearsal.shortfalls.clone()),
        );
        report
    }
}

/// Lines under headings.
#[derive(Default)]
pub(super) struct Report(String);

impl Report {
    /// Adds a section, unless it has no lines. They may hold a log's text, which must not steer the terminal.
    pub fn section(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut seen = HashSet::new();
        let lines: Vec<String> = lines
            .into_iter()
            .filter(|line| seen.insert(line.clone()))
            .collect();
        if lines.is_empty() {
            return;
        }
        self.0.extend([heading, "\n"]);
        for line in lines.iter().take(MOST_LINES) {
            // It ends at a whole word, so that a name is either renamed or absent.
            let mut length = 0;
            let words = line
                .split(|letter: char| letter.is_control() || letter == ' ')
                .take_while(|word| {
                    length += word.len() + 1;
                    length <= MOST_CHARS
                });
            let shown = words.collect::<Vec<_>>().join(" ");
            self.0.extend([
                "  ",
                &shown,
                if length > MOST_CHARS { " …\n" } else { "\n" },
            ]);
        }
        if lines.len() > MOST_LINES {
            self.0 += &format!("  and {} more\n", lines.len() - MOST_LINES);
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

fn kind_of(name: &str) -> &str {
    match name.collection() {
        "b" => "buckets",
        _ if name.part(4) == "rrsets" => "rrsets",
        collection => collection,
    }
}

/// Such as `clusters 1, nodePools 2`.
fn census<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    counts
        .iter()
        .map(|(word, count)| format!("{word} {count}"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A line for each command.
fn describe(commands: &[Command]) -> impl Iterator<Item = String> {
    commands.iter().zip(1..).map(|(command, number)| {
        let mut words = Vec::from_iter((commands.len() > 1).then(|| format!("command {number}")));
        words.extend(command.subcommand.map(|name| format!("terraform {name}")));
        words.extend(
            command
                .provider
                .iter()
                .map(|version| format!("provider {version}")),
        );
        words.push(format!(
            "replies {}, errors {}",
            command.calls, command.errors
        ));
        let is_chosen = commands.len() > 1 && number == commands.len();
        words.join(", ")
            + if is_chosen {
                "; the scenario starts here, and --command chooses another"
            } else {
                ""
            }
    })
}

/// `dangling` has the links to what answered 404: from whom, and to what.
fn oddities<'a>(
    start: &'a Start,
    dangling: &'a [(String, String)],
) -> impl Iterator<Item = String> + 'a {
    let linked: BTreeSet<_> = dangling.iter().map(|(_, to)| to).collect();
    let links = dangling.iter().map(|(from, to)| match from.pool() {
        Some(pool) if to.collection() == "instanceGroupManagers" => {
            format!(
                "pool {pool} lists a manager that answered 404: {}",
                to.leaf()
            )
        }
        _ => format!("{} links to {}, which answered 404", short(from), short(to)),
    });
    // Clients try a family's name as an image's first.
    let missing = start
        .missing
        .iter()
        .filter(move |name| !linked.contains(name) && name.collection() != "images")
        .map(|name| format!("{} answered 404", short(name)));
    let unwell = start
        .seen
        .iter()
        .filter_map(
            |Observation { name, fields, .. }| match fields.text("status") {
                status @ ("DEGRADED" | "ERROR" | "FAILED" | "RUNNING_WITH_ERROR") => {
                    Some(format!("{} has the status {status}", short(name)))
                }
                _ => (fields.at("status.isStable") == false)
                    .then(|| format!("{} is not stable", short(name))),
            },
        );
    links.chain(missing).chain(unwell)
}
