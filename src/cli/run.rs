//! `run` and `check`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde_json::json;

use super::connect::{RouteArgs, SandboxArgs};
use super::kubernetes::KubernetesArgs;
use super::release::{self, ReleaseArgs};
use super::terminal::{self, BAD, BOLD, DIM, GOOD};
use super::{FAILED, INTERRUPTED, Outcome, SUCCESS, signals};
use crate::scenario::release::Pinned;
use crate::scenario::runner::{Progress, Report, Runner};
use crate::scenario::{self, Scenario, junit};
use fauxzone_server::unserved::Unserved;

/// Play scenarios, each against a fresh emulator in a scratch copy of its folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone run --list
  fauxzone run dangling-igm --provider 2.18.1
  fauxzone run pool-gpu-taint --bisect 4.65.0..5.42.0
  fauxzone run tests/*.yaml --junit results.xml")]
pub(super) struct Run {
    /// A file, a folder that holds scenario.yaml, or a built-in name
    #[arg(required_unless_present = "list", value_name = "SCENARIO")]
    scenarios: Vec<String>,
    /// List the built-in scenarios instead
    #[arg(long, conflicts_with_all = ["scenarios", "junit"])]
    list: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Show commands' output as it comes
    #[arg(long, short)]
    verbose: bool,
    /// Leave each scratch folder in place, and print its path
    #[arg(long)]
    keep: bool,
    /// Use this seed in place of the scenario's
    #[arg(long, env = "FAUXZONE_SEED")]
    seed: Option<u64>,
    #[command(flatten)]
    route: RouteArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    releases: ReleaseArgs,
    #[command(flatten)]
    kubernetes: KubernetesArgs,
}

impl Run {
    pub(super) async fn run(self) -> Outcome {
        if self.list {
            return list(self.json);
        }
        let scenarios = load(&self.scenarios)?;
        let RouteArgs { via, direct } = self.route;
        let launcher = self.sandbox.launcher(&direct, terminal::warn)?;
        let kubernetes = self.kubernetes.programs()?;
        scenarios
            .chunks(1)
            .try_for_each(|one| scenario::programs(one, kubernetes.clone()).map(drop))?;
        let spinners = MultiProgress::new();
        let unserved = Arc::new(Unserved::new({
            let spinners = spinners.clone();
            move |warning| spinners.suspend(|| terminal::warn(warning))
        }));
        let runner = Runner {
            via,
            launcher,
            seed: self.seed,
            echo: self.verbose,
            keep: self.keep,
            unserved,
            kubernetes,
        };
        let toolchain = self.releases.toolchain()?;
        if let Some((toolchain, ends)) = toolchain.as_ref().zip(self.releases.bisect) {
            return release::bisect(&runner, &scenarios, toolchain, ends, self.json).await;
        }
        let pinned = toolchain
            .map(|toolchain| toolchain.pin(self.releases.provider))
            .transpose()?;
        let mut reports = Vec::new();
        let play_all = async {
            for scenario in &scenarios {
                let report = play(&runner, scenario, pinned.as_ref(), &spinners).await;
                if let Some(cause) = report.wrong_release {
                    return Err(cause);
                }
                reports.push(report);
            }
            Ok(())
        };
        let interrupted = tokio::select! {
            () = signals::stop_requested()? => true,
            played = play_all => played.map(|()| false)?,
        };

        if let Some(path) = self.junit {
            let cases = reports.iter().map(|report| {
                let failure = report
                    .failure
                    .as_ref()
                    .map(|failure| (failure.message.as_str(), failure.to_string()));
                junit::case(&report.name, report.seconds, failure)
            });
            terminal::save(&path, junit::document("scenarios", cases)?.as_bytes())?;
        }
        let failed: Vec<&str> = reports
            .iter()
            .filter(|report| !report.passed)
            .map(|report| report.name.as_str())
            .collect();
        let passed = reports.len() - failed.len();
        if self.json {
            terminal::json(&reports)?;
        } else if interrupted {
            terminal::say(&format!(
                "interrupted; {passed} passed, {} failed",
                failed.len()
            ))?;
        } else if failed.is_empty() {
            terminal::say(&format!("{GOOD}{passed} passed{GOOD:#}"))?;
        } else {
            terminal::say(&format!(
                "{passed} passed, {BAD}{} failed{BAD:#}: {}",
                failed.len(),
                failed.join(", ")
            ))?;
        }
        if interrupted {
            return Ok(INTERRUPTED);
        }
        Ok(if failed.is_empty() { SUCCESS } else { FAILED })
    }
}

async fn play(
    runner: &Runner,
    scenario: &Scenario,
    pinned: Option<&Pinned>,
    spinners: &MultiProgress,
) -> Report {
    terminal::note(
        format!(
            "{BOLD}{}{BOLD:#}  {}",
            scenario.name,
            scenario.description()
        )
        .trim_end(),
    );
    let mut spinner = ProgressBar::hidden();
    let show = |progress: Progress<'_>| match progress {
        Progress::Started(name) if runner.echo => {
            terminal::note(&format!("  {DIM}....{DIM:#}  {name}"))
        }
        Progress::Started(name) => {
            let style = ProgressStyle::with_template("  {spinner}     {wide_msg} {elapsed}")
                .expect("the template is fixed");
            spinner = spinners
                .add(ProgressBar::new_spinner())
                .with_style(style)
                .with_message(name.to_owned());
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
        Progress::Finished(step) => {
            spinner.finish_and_clear();
            let (style, word) = if step.passed {
                (GOOD, "ok  ")
            } else {
                (BAD, "FAIL")
            };
            terminal::note(&format!(
                "  {style}{word}{style:#}  {} {DIM}({:.1}s){DIM:#}",
                step.name, step.seconds
            ));
        }
    };
    let report = runner.run(scenario, pinned, show).await;
    if let Some(failure) = &report.failure {
        terminal::note(&format!("\n{BAD}{} failed:{BAD:#} {failure}", report.name));
    }
    let reported = |fault: &&fauxzone_faults::FaultStatus| {
        !fault.optional
            && report
                .failure
                .as_ref()
                .is_some_and(|failure| failure.step.is_none())
    };
    for fault in report
        .faults
        .iter()
        .filter(|fault| fault.fired == 0 && !reported(fault))
    {
        terminal::note(&format!("The fault {} never fired.", fault.label));
    }
    if report.symptom == Some(true) && report.wrong_release.is_none() {
        terminal::note("This is the incident's documented symptom.");
    }
    if let Some(folder) = &report.folder {
        terminal::note(&format!("The scratch folder is {}", folder.display()));
    }
    report
}

/// Loads them all, so that one run shows every file's mistakes.
fn load(sources: &[String]) -> Result<Vec<Scenario>, String> {
    let (mut scenarios, mut errors) = (Vec::new(), Vec::new());
    for source in sources {
        match Scenario::load(source) {
            Ok(scenario) => scenarios.push(scenario),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        Ok(scenarios)
    } else {
        Err(errors.join("\n"))
    }
}

fn list(json: bool) -> Outcome {
    let scenarios: Vec<Scenario> = scenario::built_in_names()
        .filter_map(Scenario::built_in)
        .collect::<Result<_, _>>()?;
    if json {
        let entry = |scenario: &Scenario| json!({"name": scenario.name, "description": scenario.description(), "incident": scenario.incident()});
        return terminal::json(&scenarios.iter().map(entry).collect::<Vec<_>>());
    }
    let rows = scenarios.iter().map(|scenario| {
        let releases = scenario
            .incident()
            .map(|incident| [&incident.broken, &incident.fixed])
            .unwrap_or([&None; 2]);
        let [broken, fixed] =
            releases.map(|release| release.as_ref().map_or("-".into(), ToString::to_string));
        [
            scenario.name.clone(),
            broken,
            fixed,
            scenario.description().to_owned(),
        ]
    });
    terminal::say(&terminal::table(
        ["NAME", "BROKEN", "FIXED", "DESCRIPTION"],
        rows,
    ))
}

/// Check scenarios without running them
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone check tests/*.yaml
  fauxzone check --schema > scenario.schema.json")]
pub(super) struct Check {
    /// A file, a folder that holds scenario.yaml, or a built-in name
    #[arg(required_unless_present = "schema", value_name = "SCENARIO")]
    scenarios: Vec<String>,
    /// Print the JSON Schema of scenario files instead
    #[arg(long, conflicts_with = "scenarios")]
    schema: bool,
}

impl Check {
    pub(super) fn run(self) -> Outcome {
        if self.schema {
            return terminal::data(scenario::schema().as_bytes());
        }
        load(&self.scenarios)?;
        terminal::say(
            &self
                .scenarios
                .iter()
                .map(|source| format!("{GOOD}ok{GOOD:#}  {source}"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
