//! `cargo xtask modules`: the examples of Terraform modules, each of which must apply, plan empty and destroy.

mod registry;
mod variables;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;
use walkdir::WalkDir;
use xtask::package::{self, Package};
use xtask::{process, toolchain};

use super::{Board, Options, Outcome, Page, Suite, Test, cause};

/// The other providers that Google's modules use.
const MIRRORED: [(&str, &str); 7] = [
    ("terraform-provider-external", "2.3.5"),
    ("terraform-provider-kubernetes", "3.1.0"),
    ("terraform-provider-null", "3.2.4"),
    ("terraform-provider-random", "3.9.0"),
    ("terraform-provider-template", "2.2.0"),
    ("terraform-provider-time", "0.14.0"),
    ("terraform-provider-tls", "4.1.0"),
];

const PAGE: Page = Page { results: "module-results.tsv", task: "modules" };

/// Each step is announced, so that the log says how far it got.
const STEPS: &str = r#"set -e
step() { echo "== $1"; timeout 900 terraform "$@" -input=false -no-color; }
cp "$GOOGLE_APPLICATION_CREDENTIALS" credentials.json
step init
step apply -auto-approve
step plan -detailed-exitcode
step destroy -auto-approve
echo "== done""#;

/// Terraform says this, before any call, of an example that can only be a child module.
const NOT_A_ROOT: &str = "Error: Output refers to sensitive values";

#[derive(clap::Args)]
pub struct Args {
    /// Checkouts of the modules whose examples are run, each in a folder named for its module
    #[arg(required = true)]
    checkouts: Vec<PathBuf>,
    /// Checkouts of other modules that those use
    #[arg(long, value_name = "DIR", num_args = 1..)]
    using: Vec<PathBuf>,
    /// The google and google-beta providers, already built, named like terraform-provider-google_v7.45.0
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    providers: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

struct Examples {
    values: variables::Values,
    /// The folders of gcloud and Kubernetes' programs.
    programs: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let board = Board::open(&args.options, "modules")?;
    let (modules, mirror) = (board.out.join("modules"), board.out.join("mirror"));
    for folder in [&modules, &mirror] {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder)?;
    }
    let mut tests = Vec::new();
    for checkout in &args.checkouts {
        tests.extend(examples(&copy(checkout, &modules)?)?);
    }
    args.using.iter().try_for_each(|checkout| copy(checkout, &modules).map(drop))?;
    args.providers.iter().try_for_each(|binary| toolchain::add_to_mirror(binary, &mirror))?;
    board.mirror(vec![mirror], &MIRRORED, &registry::serve(modules)?)?;
    let mut programs = Package::kubernetes()?;
    programs.push(Package::gcloud(package::GCLOUD).install()?.join("bin"));
    board.score(&Examples { values: variables::Values::read()?, programs }, tests, &args.options, &PAGE)
}

impl Suite for Examples {
    fn run(&self, test: &Test, board: &Board) -> Result<(Outcome, String)> {
        let scenario = process::repository().join("xtask/src/scoreboard/modules/scenario.yaml");
        let flags = ["--kubernetes", "--scenario", &scenario.to_string_lossy()];
        let play = |folder: &Path| {
            board.exec(test, &flags, &self.programs, Command::new("sh").args(["-c", STEPS]).current_dir(folder))
        };
        let mut values = self.values.of(&test.name, &test.path)?;
        fs::write(test.path.join("supplied.auto.tfvars.json"), values.to_string())?;
        let mut log = play(&test.path)?;
        if log.contains(NOT_A_ROOT) {
            let root = test.path.join("root");
            values["source"] = "../".into();
            fs::create_dir_all(&root)?;
            fs::write(root.join("main.tf.json"), json!({"module": {"example": values}}).to_string())?;
            log = play(&root)?;
        }
        Ok(cause::of_example(&log))
    }
}

/// Terraform writes beside a configuration, so it works on a copy.
fn copy(checkout: &Path, modules: &Path) -> Result<PathBuf> {
    let checkout = checkout.canonicalize().with_context(|| format!("cannot find {}", checkout.display()))?;
    let name = checkout.file_name().unwrap_or_default().to_string_lossy();
    let copy = modules.join(name.trim_start_matches("terraform-google-"));
    process::capture(Command::new("cp").arg("-R").args([&checkout, &copy]))?;
    Ok(copy)
}

/// Every folder under `examples` that holds a configuration.
fn examples(module: &Path) -> Result<Vec<Test>> {
    let (root, group) = (module.join("examples"), module.file_name().unwrap_or_default().to_string_lossy());
    let mut folders = BTreeSet::new();
    for entry in WalkDir::new(&root) {
        let path = entry?.into_path();
        folders.extend(path.parent().filter(|_| path.extension().is_some_and(|it| it == "tf")).map(PathBuf::from));
    }
    let test = |path: PathBuf| {
        let name = format!("{group}/{}", path.strip_prefix(&root)?.display());
        Ok(Test { name, group: group.to_string(), path })
    };
    folders.into_iter().map(test).collect()
}
