//! `cargo xtask round-trip`: how many incidents come back from their own debug logs.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, ensure};
use xtask::incident::Scenario;
use xtask::process;
use xtask::round_trip::{Outcome, Trip};

/// The share of incidents that must show their symptom, in percent.
const GOAL: usize = 80;

#[derive(clap::Args)]
pub struct Args {
    /// Only these incidents
    names: Vec<String>,
    /// Keep the logs, states and reports here, and reuse the logs and states [default: target/round-trip]
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Only record the broken runs
    #[arg(long)]
    record: bool,
    /// Import only the failing step's log, and not those of the steps before it
    #[arg(long)]
    last_log_only: bool,
    /// Measure this binary in place of the checkout's
    #[arg(long, value_name = "FILE")]
    fauxzone: Option<PathBuf>,
    /// How many incidents to work on at once
    #[arg(long, short, default_value = "2")]
    jobs: NonZeroUsize,
}

pub fn run(args: Args) -> Result<()> {
    let fauxzone = args.fauxzone.map_or_else(process::build_fauxzone, Ok)?;
    let recordings = std::path::absolute(
        args.keep
            .unwrap_or_else(|| process::repository().join("target/round-trip")),
    )?;
    let mut incidents = if args.names.is_empty() {
        Scenario::built_in(&fauxzone)?
    } else {
        Scenario::named(&fauxzone, &args.names)?
    };
    incidents.retain(|scenario| scenario.incident.broken.is_some());

    let next = AtomicUsize::new(0);
    let outcomes = Mutex::new(Vec::new());
    let work = || {
        while let Some(incident) = incidents.get(next.fetch_add(1, Ordering::Relaxed)) {
            let trip = Trip {
                fauxzone: &fauxzone,
                incident,
                recordings: &recordings,
                last_log_only: args.last_log_only,
            };
            let result = if args.record {
                trip.record().map(|_| None)
            } else {
                trip.make().map(Some)
            };
            let said = match &result {
                Ok(None) => "recorded".into(),
                Ok(Some(outcome)) => describe(*outcome).into(),
                Err(error) => format!("ERROR: {error:#}"),
            };
            println!("{:36} {said}", incident.name);
            outcomes
                .lock()
                .expect("no worker panics")
                .extend(result.ok().flatten());
        }
    };
    thread::scope(|scope| (0..args.jobs.get()).for_each(|_| drop(scope.spawn(work))));
    if args.record {
        return Ok(());
    }

    let outcomes = outcomes.into_inner()?;
    let count = |wanted| {
        outcomes
            .iter()
            .filter(|outcome| **outcome == wanted)
            .count()
    };
    let shown = outcomes.len() - count(Outcome::Lost);
    let fixed = count(Outcome::Fixed);
    let lost = count(Outcome::FixedLost);
    println!(
        "\n{shown} of {} show their symptom. The fixed release passes in {fixed} of the {} where it passes in the \
         incident from the same state; in {} more it passes in neither.\nThe reports are in {}",
        incidents.len(),
        fixed + lost,
        count(Outcome::FixedNever),
        recordings.display()
    );
    ensure!(
        shown * 100 >= incidents.len() * GOAL,
        "fewer than {GOAL}% show their symptom"
    );
    ensure!(lost == 0, "a fixed release no longer passes");
    Ok(())
}

fn describe(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Lost => "NO SYMPTOM",
        Outcome::Shown => "symptom",
        Outcome::Fixed => "symptom; the fixed release passes",
        Outcome::FixedNever => {
            "symptom; the fixed release fails from this state, as it does in the incident"
        }
        Outcome::FixedLost => "symptom; THE FIXED RELEASE FAILS",
    }
}
