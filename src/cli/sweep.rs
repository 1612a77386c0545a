//! `sweep`.

use std::collections::BTreeMap;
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
use crate::scenario::sweep::{self, Family, Finding, Report, Stop};
use fauxzone_server::timing::Span;

/// For each reason; the report files have them all.
const SKIPPED_SHOWN: usize = 8;

/// Look for the faults that break a command, in scratch copies of the current folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone sweep --setup 'terraform apply -auto-approve' -- terraform plan
  fauxzone sweep --family transient,lost-reply --check 'terraform plan -detailed-exitcode' \\
    -- terraform apply -auto-approve")]
pub(super) struct Sweep {
    /// A shell command that runs once beforehand, with no fault [repeatable]
    #[arg(long, value_name = "COMMAND")]
    setup: Vec<String>,
    /// A shell command that runs after each success with the fault lifted, and fails if the result is wrong
    #[arg(long, value_name = "COMMAND")]
    check: Option<String>,
    /// Try only these families of faults [default: all]
    #[arg(long, value_delimiter = ',')]
    family: Vec<Family>,
    /// How many runs at once [default: the number of CPUs]
    #[arg(long, short, env = "FAUXZONE_JOBS", value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    /// Stop experimenting after this long, such as 10m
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
        let out = output_folder(self.out.as_deref())?;
        let sweep = sweep::Sweep {
            folder: PathBuf::from("."),
            out: out.clone(),
            setup: self.setup,
            command: shell_words::join(self.command),
            check: self.check,
            families: self.family,
            client,
            launcher,
            kubernetes,
            seed: self.seed,
            jobs: self
                .jobs
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, NonZeroUsize::get),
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
        if !report.findings.is_empty() {
            return Ok(FAILED);
        }
        match report.stopped {
            Some(Stop::Error(error)) => Err(error),
            Some(Stop::Interrupted) => Ok(INTERRUPTED),
            Some(Stop::Budget) | None => Ok(SUCCESS),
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
    let findings = match report.findings.len() {
        0 => format!("{GOOD}No findings{GOOD:#}"),
        1 => format!("{BAD}1 finding{BAD:#}"),
        count => format!("{BAD}{count} findings{BAD:#}"),
    };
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
        let mut text = format!("{BOLD}Not tried{BOLD:#}, because {reason}:");
        for what in skipped.iter().take(SKIPPED_SHOWN) {
            text += &format!("\n  {what}");
        }
        if skipped.len() > SKIPPED_SHOWN {
            text += &format!("\n  and {} more", skipped.len() - SKIPPED_SHOWN);
        }
        paragraphs.push(text);
    }
    paragraphs
}

fn describe(finding: &Finding) -> String {
    let result = &finding.result;
    let mut text = format!(
        "{BAD}{}{BAD:#} when {BOLD}{}{BOLD:#}",
        result.verdict, finding.what
    );
    for what in &finding.also {
        text += &format!("\n   also when {what}");
    }
    text += &format!("\n   {}", result.headline);
    if let Some(frame) = result.stack.first() {
        text += &format!(" ({frame})");
    }
    text += &format!("\n   {}", finding.replay_command());
    text
}
