//! `sweep`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::connect::{ClientArgs, SandboxArgs};
use super::kubernetes::KubernetesArgs;
use super::terminal::{self, BAD, BOLD, GOOD};
use super::{FAILED, INTERRUPTED, Outcome, SUCCESS, signals};
use crate::scenario::sweep::{self, Accepted, Family, Finding, Report, Stop};
use fauxzone_server::timing::Span;

/// How much of each list is printed. The report files have all of it.
const SKIPPED_SHOWN: usize = 8;
const DETAILS_SHOWN: usize = 3;

/// Look for the faults that break a command, in scratch copies of the current folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone sweep --setup 'terraform init' -- terraform apply -auto-approve
  fauxzone sweep --setup 'terraform apply -auto-approve' -- terraform plan -detailed-exitcode
  fauxzone sweep --family lost-reply,kill --accepted accepted.txt -- python3 deploy.py")]
pub(super) struct Sweep {
    /// A shell command that runs once beforehand, with no fault [repeatable]
    #[arg(long, value_name = "COMMAND")]
    setup: Vec<String>,
    /// A shell command that fails if the result is wrong; if it passes beforehand, it also runs after a failure
    #[arg(long, value_name = "COMMAND")]
    check: Option<String>,
    /// How often to run the command again after it fails, with the fault lifted
    #[arg(long, value_name = "COUNT", default_value_t = 2)]
    retries: u8,
    /// A file of findings that do not fail the sweep, such as the accepted.txt of an earlier one
    #[arg(long, value_name = "FILE")]
    accepted: Option<PathBuf>,
    /// Look only for a finding in which the command prints this text, and stop at the first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    symptom: Option<String>,
    /// Try only these families of faults [default: all]
    #[arg(long, value_delimiter = ',')]
    family: Vec<Family>,
    /// How many runs at once [default: the number of CPUs, and more while those are idle]
    #[arg(long, short, env = "FAUXZONE_JOBS", value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    /// Stop experimenting after this long, such as 10m; time that is left goes to pairs of faults
    #[arg(long, value_name = "DURATION")]
    budget: Option<Span>,
    /// When a run counts as a hang [default: 30s plus five times a clean run]
    #[arg(long, value_name = "DURATION")]
    timeout: Option<Span>,
    /// The emulator's seed
    #[arg(long, env = "FAUXZONE_SEED", default_value_t = 0)]
    seed: u64,
    /// A new or empty folder for the reports and scenarios [default: a temporary one, which is kept]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    kubernetes: KubernetesArgs,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl Sweep {
    pub(super) async fn run(self) -> Outcome {
        let stop = signals::stop_requested()?;
        let client = self.client.resolve(&[]);
        client.check()?;
        let launcher = self.sandbox.launcher(&client.direct, terminal::warn)?;
        let kubernetes = self.kubernetes.programs()?;
        let accepted = self.accepted.as_deref().map(Accepted::read).transpose()?;
        let out = output_folder(self.out.as_deref())?;
        let sweep = sweep::Sweep {
            folder: PathBuf::from("."),
            out: out.clone(),
            setup: self.setup,
            command: shell_words::join(self.command),
            check: self.check,
            retries: self.retries,
            families: self.family,
            accepted: accepted.unwrap_or_default(),
            symptom: self.symptom,
            client,
            launcher,
            jobs: sweep::Jobs::new(self.jobs, kubernetes.is_some()),
            kubernetes,
            seed: self.seed,
            budget: self.budget.map(Span::real),
            timeout: self.timeout.map(Span::real),
        };
        let progress = progress_bar();
        let report = sweep.run(progress.clone(), stop).await;
        progress.finish_and_clear();
        let Ok(Some(report)) = report else {
            let _ = std::fs::remove_dir(&out);
            return report.map(|_| INTERRUPTED);
        };
        if self.json {
            terminal::json(&report)?;
        } else {
            terminal::say(&summary(&report, &out))?;
        }
        if report.new_findings() > 0 {
            return Ok(FAILED);
        }
        match report.stopped {
            Some(Stop::Error(error)) => Err(error),
            Some(Stop::Interrupted) => Ok(INTERRUPTED),
            Some(Stop::Budget | Stop::Symptom) | None => Ok(SUCCESS),
        }
    }
}

/// Refuses a folder that has files, so that nothing is overwritten and no stale scenario passes for a new one.
fn output_folder(out: Option<&Path>) -> Result<PathBuf, String> {
    let Some(out) = out else {
        return fauxzone_client::files::scratch_folder().map(tempfile::TempDir::keep);
    };
    if out.to_str().is_none() {
        return Err(format!(
            "the reports cannot name the folder {out:?}; give --out one whose path is UTF-8 text"
        ));
    }
    let failed = |error| format!("cannot use {} for the report: {error}", out.display());
    fauxzone_client::files::make_private_folder(out).map_err(failed)?;
    let mut entries = std::fs::read_dir(out).map_err(failed)?;
    if entries.next().is_some() {
        return Err(format!(
            "{} is not empty; remove it, or give --out another folder",
            out.display()
        ));
    }
    Ok(out.to_owned())
}

fn progress_bar() -> ProgressBar {
    let estimate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&position(state.pos(), state.len(), state.elapsed()));
    };
    let style = ProgressStyle::with_template("{bar:30} {position}{wide_msg}")
        .expect("the template is fixed");
    let bar = ProgressBar::new(0).with_style(style.with_key("position", estimate));
    if std::io::stderr().is_terminal() {
        bar.enable_steady_tick(Duration::from_millis(250));
        return bar;
    }
    // A CI log gets a line now and then, so that a long sweep does not look stuck.
    let watched = bar.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            let position = position(watched.position(), watched.length(), watched.elapsed());
            terminal::note(&(position + &watched.message()));
        }
    });
    bar
}

/// The estimate goes by the average so far, because single experiments differ too much in length to go by the latest.
fn position(done: u64, all: Option<u64>, elapsed: Duration) -> String {
    let all = all.unwrap_or(0);
    if all == 0 {
        return String::new();
    }
    if done == 0 {
        return format!("0/{all}; ");
    }
    let left = HumanDuration(elapsed.mul_f64((all - done) as f64 / done as f64));
    format!("{done}/{all}, about {left} left; ")
}

fn summary(report: &Report, out: &Path) -> String {
    let tallies = Family::value_variants()
        .iter()
        .map(|family| [family.to_string(), report.tally(*family)]);
    let mut parts = vec![terminal::table(
        ["FAMILY", "RESULTS"],
        tallies.filter(|[_, tally]| !tally.is_empty()),
    )];
    parts.extend(not_tried(report));
    for (number, finding) in (1..).zip(&report.findings) {
        parts.push(format!("{number}. {}", describe(finding)));
    }
    if !report.mended.is_empty() {
        let lines = report.mended.join("\n  ");
        parts.push(format!(
            "{BOLD}Accepted, but no longer found{BOLD:#}:\n  {lines}"
        ));
    }
    let findings = count_findings(report);
    let stopped = report
        .stopped
        .as_ref()
        .map(|reason| format!(", until {reason}"))
        .unwrap_or_default();
    let page = out.join("report.html");
    parts.push(format!(
        "{findings} in {} runs and {:.0}s{stopped}. Report: {}",
        report.runs,
        report.seconds,
        page.display()
    ));
    parts.join("\n\n")
}

/// Such as `2 new findings and 5 accepted`.
fn count_findings(report: &Report) -> String {
    let accepted = report.findings.len() - report.new_findings();
    let new = if accepted > 0 { "new " } else { "" };
    let mut text = match report.new_findings() {
        0 => format!("{GOOD}No {new}findings{GOOD:#}"),
        1 => format!("{BAD}1 {new}finding{BAD:#}"),
        count => format!("{BAD}{count} {new}findings{BAD:#}"),
    };
    if accepted > 0 {
        text += &format!(" and {accepted} accepted");
    }
    text
}

/// A paragraph for each reason why experiments were left out.
fn not_tried(report: &Report) -> Vec<String> {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for skipped in &report.not_tried {
        by_reason
            .entry(&skipped.reason)
            .or_default()
            .push(&skipped.what);
    }
    let mut paragraphs = Vec::new();
    for (reason, skipped) in by_reason {
        let list = abridged(&skipped, SKIPPED_SHOWN, "  ");
        paragraphs.push(format!("{BOLD}Not tried{BOLD:#}, because {reason}:{list}"));
    }
    paragraphs
}

/// The first items, each on a new line that starts with `prefix`.
fn abridged(items: &[impl Display], shown: usize, prefix: &str) -> String {
    let mut text = String::new();
    for item in items.iter().take(shown) {
        text += &format!("\n{prefix}{item}");
    }
    if items.len() > shown {
        let margin = prefix.len() - prefix.trim_start().len();
        text += &format!("\n{:margin$}and {} more", "", items.len() - shown);
    }
    text
}

fn describe(finding: &Finding) -> String {
    let Finding { tried, result, .. } = finding;
    if finding.accepted {
        return format!("{} when {} (accepted)", result.verdict, tried.what);
    }
    let mut text = format!(
        "{BAD}{}{BAD:#} when {BOLD}{}{BOLD:#} ({})",
        result.verdict, tried.what, tried.evidence
    );
    text += &abridged(&finding.also, DETAILS_SHOWN, "   also when ");
    if result.differences.is_empty() {
        text += &format!("\n   {}", result.headline);
    }
    if let Some(frame) = result.stack.first() {
        text += &format!(" ({frame})");
    }
    text += &abridged(&result.differences, DETAILS_SHOWN, "   ");
    text += &format!("\n   {}", finding.replay_command());
    text
}
