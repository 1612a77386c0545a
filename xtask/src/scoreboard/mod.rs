//! Runs other people's suites against fauxzone, and keeps score.
//!
//! Each test gets a process and an emulator of its own, so one that panics takes no other with it.

mod cause;
pub mod modules;
pub mod provider;
mod registry;
mod results;
pub mod roles;
pub mod stacks;
pub mod states;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result};
use results::{Outcome, Results, Row};
use xtask::package::{self, Package};
use xtask::{process, toolchain};

use crate::measure::Binary;

/// Runs the test, then keeps its journal. `$0` is the fauxzone binary and `$1` the journal's file.
const SCRIPT: &str =
    r#"journal=$1; shift; "$@"; status=$?; "$0" journal --json > "$journal"; exit $status"#;

#[derive(clap::Args)]
struct Options {
    /// Where results, and the log and journal of each failure, are kept. Tests that have a result there are not run again [default: target/SUITE]
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    binary: Binary,
    /// Only tests whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Run again the tests whose result is not a pass
    #[arg(long)]
    retry: bool,
    /// Run only this many tests, chosen by the seed
    #[arg(long, value_name = "COUNT")]
    sample: Option<usize>,
    #[arg(long, default_value = "0")]
    seed: u64,
    /// How many tests to run at once
    #[arg(long, short, default_value = "4")]
    jobs: NonZeroUsize,
    /// Write the results and their table into docs/
    #[arg(long)]
    publish: bool,
}

struct Test {
    name: String,
    /// Its row in the table.
    group: String,
    /// The program or folder that holds it.
    path: PathBuf,
}

/// Where a suite's results are published.
struct Page {
    /// A file in `docs/`.
    results: &'static str,
    /// The page that has its table, and the command that marks the table there.
    manual: &'static str,
    task: &'static str,
    /// The least percentage of the chosen tests that must pass, of those that do not skip themselves.
    floor: usize,
}

trait Suite: Sync {
    /// Runs a test to its end, with [`Workspace::exec`].
    fn run(&self, test: &Test, workspace: &Workspace) -> Result<(Outcome, String)>;
}

/// The folder in which a run takes place.
struct Workspace {
    out: PathBuf,
}

impl Workspace {
    fn open(options: &Options, usual: &str) -> Result<Self> {
        let out = options
            .out
            .clone()
            .unwrap_or_else(|| Path::new("target").join(usual));
        fs::create_dir_all(out.join("failures"))
            .with_context(|| format!("cannot create {}", out.display()))?;
        Ok(Self {
            out: out.canonicalize()?,
        })
    }

    /// Has these folders and releases stand in for the provider registry.
    fn mirror(&self, mut folders: Vec<PathBuf>, releases: &[(&'static str, &str)]) -> Result<()> {
        for (name, version) in releases {
            folders.push(
                Package::standalone(name, version)
                    .install()?
                    .join("plugins"),
            );
        }
        Ok(fs::write(
            self.settings(),
            toolchain::mirror_config(&folders),
        )?)
    }

    /// Terraform's settings file.
    fn settings(&self) -> PathBuf {
        self.out.join("terraformrc")
    }

    /// Where a test's log or journal goes.
    fn file(&self, test: &Test, extension: &str) -> PathBuf {
        self.out
            .join("failures")
            .join(format!("{}.{extension}", test.name.replace('/', "--")))
    }

    /// Runs `command` under `fauxzone exec FLAGS`, with Terraform and these folders on `PATH`. Gives its output.
    fn exec(
        &self,
        test: &Test,
        flags: &[&str],
        folders: &[PathBuf],
        command: &Command,
    ) -> Result<String> {
        let fauxzone = self.out.join("fauxzone");
        let log = fs::File::create(self.file(test, "log"))?;
        let terraform = Package::standalone("terraform", package::TERRAFORM).bin()?;
        Command::new(&fauxzone)
            .arg("exec")
            .args(flags)
            .args(["--", "sh", "-c", SCRIPT])
            .args([&fauxzone, &self.file(test, "jsonl")])
            .arg(command.get_program())
            .args(command.get_args())
            .current_dir(command.get_current_dir().unwrap_or(&self.out))
            .env(
                "PATH",
                process::path_with(folders.iter().cloned().chain([terraform]))?,
            )
            .env("TF_CLI_CONFIG_FILE", self.settings())
            .envs(
                command
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            )
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()
            .with_context(|| format!("cannot start {}", test.name))?;
        Ok(String::from_utf8_lossy(&fs::read(self.file(test, "log"))?).into())
    }

    /// Runs a test. Its log and journal are kept unless it passes.
    fn row(&self, suite: &dyn Suite, test: &Test) -> Result<Row> {
        let started = Instant::now();
        let (outcome, cause) = suite.run(test, self)?;
        if outcome == Outcome::Pass {
            for extension in ["log", "jsonl"] {
                // Not every suite keeps a journal.
                let _ = fs::remove_file(self.file(test, extension));
            }
        }
        Ok(Row {
            test: test.name.clone(),
            outcome,
            seconds: started.elapsed().as_secs(),
            cause,
        })
    }

    /// Runs the chosen tests that need a result, reports on all, and fails below the floor.
    fn score(
        &self,
        suite: &dyn Suite,
        mut tests: Vec<Test>,
        options: &Options,
        page: &Page,
    ) -> Result<()> {
        let names = tests
            .iter()
            .map(|test| (test.group.clone(), test.name.clone()));
        let results = Results::open(&self.out, names)?;
        tests.retain(|test| {
            options.only.is_empty() || options.only.iter().any(|only| test.name.contains(only))
        });
        if let Some(count) = options.sample {
            tests.sort_by_cached_key(|test| shuffled(options.seed, &test.name));
            tests.truncate(count);
        }
        let chosen: Vec<String> = tests.iter().map(|test| test.name.clone()).collect();
        tests.retain(|test| {
            results
                .outcome(&test.name)
                .is_none_or(|outcome| options.retry && outcome != Outcome::Pass)
        });

        let results = Mutex::new(results);
        if !tests.is_empty() {
            self.run_all(suite, &tests, options, &results)?;
        }
        let results = results.into_inner()?;
        println!("\n{}", results.summary());
        if options.publish {
            results.publish(page)?;
        }
        results.require_floor(&chosen, page.floor)
    }

    /// Runs tests a few at a time, and adds each result as it comes.
    fn run_all(
        &self,
        suite: &dyn Suite,
        tests: &[Test],
        options: &Options,
        results: &Mutex<Results>,
    ) -> Result<()> {
        // A copy, so that building the project meanwhile does not change what is being scored.
        let fauxzone = self.out.join("fauxzone");
        let _ = fs::remove_file(&fauxzone);
        fs::copy(options.binary.or_build("dev")?, &fauxzone)?;

        let started = Instant::now();
        let queue = Mutex::new(tests.iter());
        let work = || -> Result<()> {
            while let Some(test) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let row = self.row(suite, test)?;
                println!("{row}");
                let mut results = results.lock().ok().context("another worker panicked")?;
                results.add(row)?;
            }
            Ok(())
        };
        thread::scope(|scope| -> Result<()> {
            let workers: Vec<_> = (0..options.jobs.get()).map(|_| scope.spawn(work)).collect();
            for worker in workers {
                worker.join().ok().context("a worker panicked")??;
            }
            Ok(())
        })?;
        println!(
            "\nRan {} tests in {} s, {} at a time.",
            tests.len(),
            started.elapsed().as_secs(),
            options.jobs
        );
        Ok(())
    }
}

/// A test's place in the order that a seed gives.
fn shuffled(seed: u64, name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, name).hash(&mut hasher);
    hasher.finish()
}
