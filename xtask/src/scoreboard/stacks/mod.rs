//! `cargo xtask stacks`: other people's GKE deployments, each of which must apply, plan empty and destroy.

mod census;
mod copy;
pub mod merged;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use census::Stack;
use serde_json::{Value, json};
use xtask::package::{self, Package};
use xtask::toolchain;

use super::modules::{NOT_A_ROOT, PRELUDE};
use super::registry::{Modules, Registry};
use super::{Options, Outcome, Page, Suite, Test, Workspace, cause};

const PAGE: Page = Page {
    results: "stack-results.tsv",
    manual: "docs/stacks.md",
    task: "stacks",
    floor: 70,
};

const SCENARIO: &str = ".scenario.json";

/// The provider keeps its own guards against deletion in the state. They are lifted, as an owner would have to.
/// An owner must also wait four days after deleting a Cloud SQL instance, before its network's connection can go.
const STEPS: &str = r#"step apply -auto-approve
step plan -detailed-exitcode
sed -i.protected -e 's/"deletion_protection": true/"deletion_protection": false/' \
  -e 's/"deletion_policy": "PREVENT"/"deletion_policy": "DELETE"/' terraform.tfstate
if ! step destroy -auto-approve 2>destroy-errors; then
  cat destroy-errors
  grep -q 'Producer services' destroy-errors
  "$EMULATOR" clock advance 96h
  step destroy -auto-approve
fi
echo '== done'"#;

/// `kubernetes_manifest` cannot be planned before its cluster and namespace exist, so on Google too those go first.
const NEEDS_A_CLUSTER: &str = "Error: Failed to construct REST client";

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a Git clone at OWNER/NAME.git for each stack, and for each module that one calls
    repositories: PathBuf,
    /// Providers that conda-forge lacks, already built, named like terraform-provider-google-beta_v7.45.0
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    providers: Vec<PathBuf>,
    /// Only install the programs, for a later run that has no network
    #[arg(long)]
    install: bool,
    #[command(flatten)]
    options: Options,
}

struct Stacks {
    census: Vec<Stack>,
    repositories: PathBuf,
    built: Vec<PathBuf>,
    registry: Registry,
    /// The folders of gcloud, Helm and Kubernetes' programs.
    programs: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::open(&args.options, "stacks")?;
    let repositories = args.repositories.canonicalize();
    let repositories =
        repositories.with_context(|| format!("cannot find {}", args.repositories.display()))?;
    let mut programs = Package::kubernetes()?;
    programs.push(Package::gcloud(package::GCLOUD).bin()?);
    programs.push(Package::standalone("kubernetes-helm", package::HELM).bin()?);
    let suite = Stacks {
        census: census::read()?,
        registry: Registry::start(modules(&repositories)?)?,
        repositories,
        built: args.providers,
        programs,
    };
    if args.install {
        Package::standalone("terraform", package::TERRAFORM).install()?;
        for release in suite.census.iter().flat_map(Stack::releases) {
            release.binary(&suite.built)?;
        }
        return Ok(());
    }
    let test = |stack: &Stack| Test {
        name: stack.name(),
        group: stack.group(),
        path: workspace.out.join("copies").join(&stack.repository),
    };
    let tests = suite.census.iter().map(test).collect();
    workspace.score(&suite, tests, &args.options, &PAGE)
}

/// The clones that are named as the registry requires, `terraform-PROVIDER-NAME`.
fn modules(repositories: &Path) -> Result<Modules> {
    let mut modules = Modules::new();
    for owner in fs::read_dir(repositories)? {
        let owner = owner?;
        for clone in fs::read_dir(owner.path())? {
            let path = clone?.path();
            let file = path.file_stem().unwrap_or_default().to_string_lossy();
            if let ["terraform", provider, name] = file.splitn(3, '-').collect::<Vec<_>>()[..] {
                let address = format!("{}/{name}/{provider}", owner.file_name().display());
                modules.insert(address, path);
            }
        }
    }
    Ok(modules)
}

/// The variables that have git take GitHub's repositories from the clones.
fn git_settings(repositories: &Path) -> [(&'static str, String); 5] {
    let clones = format!("url.file://{}/.insteadOf", repositories.display());
    [
        ("GIT_CONFIG_COUNT", "2".into()),
        ("GIT_CONFIG_KEY_0", clones.clone()),
        ("GIT_CONFIG_VALUE_0", "https://github.com/".into()),
        ("GIT_CONFIG_KEY_1", clones),
        ("GIT_CONFIG_VALUE_1", "ssh://git@github.com/".into()),
    ]
}

impl Suite for Stacks {
    fn run(&self, test: &Test, workspace: &Workspace) -> Result<(Outcome, String)> {
        let stack = self.census.iter().find(|stack| stack.name() == test.name);
        let stack = stack.context("a test is not in the census")?;
        if let Some(reason) = &stack.left_out {
            return Ok((Outcome::Skip, reason.clone()));
        }
        copy::make(stack, &self.repositories, &test.path)?;
        self.write_settings(stack, &test.path)?;

        let log = self.play(stack, test, workspace, "step init; echo '== done'")?;
        let initialised = cause::of_example(&log);
        if initialised.0 != Outcome::Pass {
            return Ok(initialised);
        }
        // The modules that it calls are there only now.
        copy::adapt_modules(&test.path)?;
        copy::strike(&test.path, copy::PREVENT_DESTROY)?;
        let mut log = self.play(stack, test, workspace, STEPS)?;
        if log.contains(NOT_A_ROOT) {
            copy::hide_outputs(&test.path.join(&stack.folder), &log)?;
            log = self.play(stack, test, workspace, STEPS)?;
        }
        if log.contains(NEEDS_A_CLUSTER) {
            let steps = format!("step apply -auto-approve {}\n{STEPS}", clusters_only(&log));
            let _ = fs::remove_file(test.path.join(&stack.folder).join("terraform.tfstate"));
            log = self.play(stack, test, workspace, &steps)?;
        }
        let (outcome, cause) = cause::of_example(&log);
        if log.contains(copy::EMPTY_CHART) && !stack.remote_charts {
            let cause = format!("installs a remote chart, which the census does not say. {cause}");
            return Ok((outcome, cause));
        }
        Ok((outcome, cause))
    }
}

/// The arguments that limit an apply to the clusters, node pools and namespaces in a plan.
fn clusters_only(plan: &str) -> String {
    let planned = plan
        .lines()
        .filter_map(|line| line.strip_prefix("  # ")?.strip_suffix(" will be created"));
    let clusters = planned.filter(|address| {
        ["google_container_", "kubernetes_namespace"]
            .iter()
            .any(|kind| address.contains(kind))
    });
    let arguments: Vec<_> = clusters
        .map(|address| format!("'-target={address}'"))
        .collect();
    arguments.join(" ")
}

impl Stacks {
    /// Stands in for the registries, with only the releases of providers that the census gives this stack.
    /// Writes the scenario that makes what it expects to find.
    fn write_settings(&self, stack: &Stack, copy: &Path) -> Result<()> {
        let mirror = copy.join(".providers");
        for release in stack.releases() {
            let binary = release.binary(&self.built)?;
            toolchain::add_to_mirror_as(&binary, release.source, release.version, &mirror)?;
        }
        let settings = toolchain::mirror_config(&[mirror]) + &self.registry.settings("stacks");
        fs::write(copy.join(".terraformrc"), settings)?;

        let mut setup: Vec<Value> = serde_saphyr::from_str(include_str!("setup.yaml"))?;
        setup.extend(stack.existing.iter().cloned());
        let scenario = json!({"version": 1, "setup": setup});
        Ok(fs::write(copy.join(SCENARIO), scenario.to_string())?)
    }

    /// Runs the steps in the stack's root module, against a fresh emulator. Gives their output.
    fn play(
        &self,
        stack: &Stack,
        test: &Test,
        workspace: &Workspace,
        steps: &str,
    ) -> Result<String> {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("{PRELUDE}\n{steps}")])
            .current_dir(test.path.join(&stack.folder))
            .env("TF_CLI_CONFIG_FILE", test.path.join(".terraformrc"))
            .env("EMULATOR", workspace.out.join("fauxzone"))
            .envs(git_settings(&self.repositories));
        let scenario = test.path.join(SCENARIO);
        let scenario = scenario.to_string_lossy();
        let flags = [
            "--kubernetes",
            "--project",
            "acme-prod",
            "--scenario",
            &scenario,
        ];
        workspace.exec(test, &flags, &self.programs, &command)
    }
}
