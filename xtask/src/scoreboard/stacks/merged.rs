//! `cargo xtask merged`: the changes that were merged into public infrastructure repositories, each of which must get a verdict.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use xtask::package::{self, Package};
use xtask::{process, toolchain};

use super::census::Release;
use super::{copy, git_settings, modules};
use crate::scoreboard::registry::Registry;
use crate::scoreboard::{Options, Outcome, Page, Suite, Test, Workspace};

const PAGE: Page = Page {
    results: "rehearse-results.tsv",
    manual: "docs/rehearse.md",
    task: "merged",
    floor: 80,
};

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a Git clone at OWNER/NAME.git for each repository, and for each module that one calls
    repositories: PathBuf,
    /// Providers that conda-forge lacks, already built, named like terraform-provider-google-beta_v7.45.0
    #[arg(long, value_name = "FILE", num_args = 1..)]
    providers: Vec<PathBuf>,
    /// Only install the programs, for a later run that has no network
    #[arg(long)]
    install: bool,
    #[command(flatten)]
    options: Options,
}

/// One root module, and a run of the changes to it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct History {
    /// `OWNER/NAME` on GitHub.
    repository: String,
    folder: String,
    /// Oldest first. The base of each is its first parent.
    commits: Vec<String>,
    /// Each provider's releases, written as in the census.
    providers: BTreeMap<String, Vec<String>>,
    /// What its owners would add to `fauxzone rehearse`.
    #[serde(default)]
    arguments: Vec<String>,
    /// The text of each file that its owners keep in the folder, and out of Git.
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
}

impl History {
    fn releases(&self) -> impl Iterator<Item = Release<'_>> {
        self.providers
            .iter()
            .flat_map(|(source, texts)| texts.iter().map(|text| Release::parse(source, text)))
    }

    fn changes(&self) -> impl Iterator<Item = (String, &str)> {
        self.commits.iter().enumerate().map(|(position, commit)| {
            let name = format!("{}/{}-{commit:.7}", self.repository, position + 1);
            (name, commit.as_str())
        })
    }
}

struct Merged {
    histories: Vec<History>,
    repositories: PathBuf,
    built: Vec<PathBuf>,
    registry: Registry,
    /// The folders of Terraform and Kubernetes' programs.
    programs: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::open(&args.options, "merged")?;
    let mut programs = Package::kubernetes()?;
    programs.push(Package::standalone("terraform", package::TERRAFORM).bin()?);
    let repositories = std::path::absolute(args.repositories)?;
    let suite = Merged {
        histories: serde_saphyr::from_str(include_str!("merged.yaml"))?,
        registry: Registry::start(modules(&repositories)?)?,
        repositories,
        built: args.providers,
        programs,
    };
    if args.install {
        for release in suite.histories.iter().flat_map(History::releases) {
            release.binary(&suite.built)?;
        }
        return Ok(());
    }
    let mut tests = Vec::new();
    for history in &suite.histories {
        tests.extend(history.changes().map(|(name, _)| Test {
            path: workspace.out.join("reports").join(&name),
            group: history.repository.clone(),
            name,
        }));
    }
    workspace.score(&suite, tests, &args.options, &PAGE)
}

impl Suite for Merged {
    fn run(&self, test: &Test, workspace: &Workspace) -> Result<(Outcome, String)> {
        let history = self.histories.iter().find(|it| it.repository == test.group);
        let history = history.context("a test has no repository")?;
        let change = history.changes().find(|(name, _)| *name == test.name);
        let (_, commit) = change.context("a test has no commit")?;

        let scratch = tempfile::tempdir()?;
        let clone = scratch.path().join("clone");
        let base = self.check_out(history, commit, &clone)?;
        let mirror = scratch.path().join("providers");
        for release in history.releases() {
            let binary = release.binary(&self.built)?;
            toolchain::add_to_mirror_as(&binary, release.source, release.version, &mirror)?;
        }
        let settings = scratch.path().join("terraformrc");
        let registries = toolchain::mirror_config(&[mirror]) + &self.registry.settings("merged");
        fs::write(&settings, registries)?;

        let log = fs::File::create(workspace.file(test, "log"))?;
        Command::new(workspace.out.join("fauxzone"))
            .args(["rehearse", "--base", &base, "--out"])
            .arg(&test.path)
            .args(&history.arguments)
            .current_dir(clone.join(&history.folder))
            .env("PATH", process::path_with(self.programs.iter().cloned())?)
            .env("TF_CLI_CONFIG_FILE", settings)
            .envs(git_settings(&self.repositories))
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()?;
        let report = fs::read_to_string(test.path.join("report.json"));
        let report = report.with_context(|| format!("{} wrote no report", test.name))?;
        Ok(outcome(&report.parse()?))
    }
}

impl Merged {
    /// Leaves the change in the working tree of a new clone, and gives the commit of its base.
    fn check_out(&self, history: &History, commit: &str, clone: &Path) -> Result<String> {
        let root = clone.join(&history.folder);
        let git = |arguments: &[&str]| {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
            process::capture(git.args(arguments).current_dir(clone))
        };
        let parent = format!("{commit}^");
        copy::check_out(&self.repositories, &history.repository, &parent, clone)?;
        copy::take_offline(clone, &root)?;
        git(&["add", "--all"])?;
        git(&["commit", "--quiet", "--allow-empty", "--message", "Base"])?;
        let base = git(&["rev-parse", "HEAD"])?;
        git(&["checkout", "--quiet", commit])?;
        copy::take_offline(clone, &root)?;
        for (path, text) in &history.files {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&root))?;
            fs::write(path, text)?;
        }
        Ok(base.trim().into())
    }
}

/// A change passes if it gets a verdict. The text counts its findings, or else has the first obstacle.
fn outcome(report: &Value) -> (Outcome, String) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    if report["verdict"] == "unjudged" {
        let obstacle = text(&report["obstacles"][0]);
        let first = obstacle.lines().next().unwrap_or_default();
        return (Outcome::Fail, format!("{first:.300}"));
    }
    let mut counts = BTreeMap::<String, usize>::new();
    for finding in report["findings"].as_array().into_iter().flatten() {
        *counts.entry(text(&finding["kind"])).or_default() += 1;
    }
    let mut summary = text(&report["verdict"]);
    for (kind, count) in counts {
        summary += &format!("; {count} {kind}");
    }
    (Outcome::Pass, summary)
}
