//! `cargo xtask scoreboard`: run the Google provider's own acceptance tests against fauxzone.
//!
//! Each test gets a process and an emulator of its own, so one that panics takes no other with it.

mod cause;
mod results;

use std::collections::BTreeSet;
use std::ffi::OsString;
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
use xtask::process;

use crate::measure::Binary;

/// What stands in for the registry. A few tests use other providers, and one starts from an old release of Google's.
const MIRRORED: [(&str, &str); 3] = [
    ("terraform-provider-google", "4.84.0"),
    ("terraform-provider-random", "3.9.0"),
    ("terraform-provider-time", "0.14.0"),
];

/// Runs the test, then keeps its journal. `$0` is the fauxzone binary and `$1` the journal's file.
const SCRIPT: &str = r#"journal=$1; shift; "$@"; status=$?; "$0" journal --json > "$journal"; exit $status"#;

#[derive(clap::Args)]
pub struct Args {
    /// Test binaries of one provider's `container` and `compute` packages, already built
    #[arg(required = true)]
    binaries: Vec<PathBuf>,
    /// Where results, and the log and journal of each failure, are kept. Tests that have a result there are not run again
    #[arg(long, default_value = "target/scoreboard")]
    out: PathBuf,
    /// The provider's source, for the few tests that read fixture files from it
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    #[command(flatten)]
    binary: Binary,
    /// Only tests whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out the tests that this binary has too, as when scoring google-beta's own [repeatable]
    #[arg(long, value_name = "BINARY")]
    except: Vec<PathBuf>,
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
    /// How long one test may take
    #[arg(long, default_value = "8m")]
    timeout: String,
    /// Write the results and their table into docs/
    #[arg(long)]
    publish: bool,
}

struct Test {
    name: String,
    binary: PathBuf,
}

impl Test {
    fn package(&self) -> String {
        self.binary.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

pub fn run(args: Args) -> Result<()> {
    fs::create_dir_all(args.out.join("failures")).with_context(|| format!("cannot create {}", args.out.display()))?;
    let out = args.out.canonicalize()?;
    let mut tests = list(&args.binaries)?;
    let others: BTreeSet<_> = list(&args.except)?.into_iter().map(|test| test.name).collect();
    tests.retain(|test| !others.contains(&test.name));
    let results = Results::open(&out, tests.iter().map(|test| (test.package(), test.name.clone())).collect())?;
    tests.retain(|test| args.only.is_empty() || args.only.iter().any(|only| test.name.contains(only)));
    if let Some(count) = args.sample {
        tests.sort_by_cached_key(|test| shuffled(args.seed, &test.name));
        tests.truncate(count);
    }
    tests.retain(|test| results.outcome(&test.name).is_none_or(|outcome| args.retry && outcome != Outcome::Pass));

    let results = Mutex::new(results);
    if !tests.is_empty() {
        let (runner, started, queue) = (Runner::new(&args, &out)?, Instant::now(), Mutex::new(tests.iter()));
        let work = || -> Result<()> {
            while let Some(test) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let row = runner.run(test)?;
                println!("{row}");
                results.lock().ok().context("another worker panicked")?.add(row)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..args.jobs.get()).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().ok().context("a worker panicked")?)
        })?;
        println!("\nRan {} tests in {} s, {} at a time.", tests.len(), started.elapsed().as_secs(), args.jobs);
    }
    let results = results.into_inner()?;
    println!("\n{}", results.summary());
    if args.publish { results.publish() } else { Ok(()) }
}

fn shuffled(seed: u64, name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, name).hash(&mut hasher);
    hasher.finish()
}

fn list(binaries: &[PathBuf]) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for binary in binaries {
        let binary = binary.canonicalize().with_context(|| format!("cannot find {}", binary.display()))?;
        let names = process::capture(Command::new(&binary).args(["-test.list", "^TestAcc"]))?;
        tests.extend(
            names
                .lines()
                .filter(|name| name.starts_with("TestAcc"))
                .map(|name| Test { name: name.into(), binary: binary.clone() }),
        );
    }
    Ok(tests)
}

struct Runner<'a> {
    args: &'a Args,
    out: &'a Path,
    fauxzone: PathBuf,
    /// With Terraform on it.
    path: OsString,
}

impl<'a> Runner<'a> {
    fn new(args: &'a Args, out: &'a Path) -> Result<Self> {
        // A copy, so that building the project meanwhile does not change what is being scored.
        let fauxzone = out.join("fauxzone");
        let _ = fs::remove_file(&fauxzone);
        fs::copy(args.binary.or_build("dev")?, &fauxzone)?;
        // Tests that start inside the source spend seconds indexing it, so its fixtures are brought to them instead.
        if let Some(source) = &args.source {
            let provider = if source.join("google-beta").is_dir() { "google-beta" } else { "google" };
            let fixtures = source.join(provider).join("services/compute/test-fixtures");
            // The test library passes over a symbolic link to a folder.
            fs::create_dir_all(out.join("test-fixtures"))?;
            for file in fs::read_dir(&fixtures).with_context(|| format!("cannot find {}", fixtures.display()))? {
                let file = file?;
                fs::write(out.join("test-fixtures").join(file.file_name()), fs::read(file.path())?)?;
            }
        }
        let mut mirrors = String::new();
        for (name, version) in MIRRORED {
            let path = Package::standalone(name, version).install()?.join("plugins");
            mirrors += &format!("  filesystem_mirror {{\n    path = {path:?}\n  }}\n");
        }
        fs::write(out.join("terraformrc"), format!("provider_installation {{\n{mirrors}}}\n"))?;
        let terraform = Package::standalone("terraform", package::TERRAFORM).install()?.join("bin");
        Ok(Self { args, out, fauxzone, path: process::path_with([terraform])? })
    }

    fn run(&self, test: &Test) -> Result<Row> {
        let file = |extension: &str| self.out.join("failures").join(format!("{}.{extension}", test.name));
        let log = fs::File::create(file("log"))?;
        let started = Instant::now();
        Command::new(&self.fauxzone)
            .args(["exec", "--scenario", "provider-acceptance", "--", "sh", "-c", SCRIPT])
            .args([&self.fauxzone, &file("jsonl"), &test.binary])
            .args(["-test.v", "-test.run", &format!("^{}$", test.name), "-test.timeout", &self.args.timeout])
            .current_dir(self.out)
            .env("PATH", &self.path)
            .env("TF_CLI_CONFIG_FILE", self.out.join("terraformrc"))
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()
            .with_context(|| format!("cannot start {}", test.name))?;
        let (outcome, cause) = cause::read(&test.name, &String::from_utf8_lossy(&fs::read(file("log"))?));
        if outcome == Outcome::Pass {
            ["log", "jsonl"].into_iter().try_for_each(|extension| fs::remove_file(file(extension)))?;
        }
        Ok(Row { test: test.name.clone(), outcome, seconds: started.elapsed().as_secs(), cause })
    }
}
