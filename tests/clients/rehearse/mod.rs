//! `rehearse` with a real Terraform. Each script here is a test, and `helpers.sh` has what they share.

use std::path::Path;

use anyhow::Result;
use xtask::libraries;
use xtask::process::{capture, repository};
use xtask::toolchain::{Environment, Toolchain};

use crate::support::{assert_contains, command, copy_example};

/// Runs a script to its end in `folder`.
fn play(script: &str, folder: &Path, variables: Environment) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut bash = command("bash", folder, variables)?;
    bash.env("TMPDIR", scratch.path()).arg("-x");
    let said = capture(bash.arg(repository().join("tests/clients/rehearse").join(script)))?;
    assert_contains(&said, "finished");
    Ok(())
}

#[test]
fn replacing_the_only_pool_is_an_outage_and_a_budget_blocks_an_upgrade() -> Result<()> {
    let folder = tempfile::tempdir()?;
    copy_example("gke-workloads", folder.path())?;
    let mut variables = Toolchain::with_kubernetes()?;
    variables.extend([
        ("CHROMIUM", libraries::chromium()?),
        ("NODE_PATH", libraries::playwright()?.into()),
    ]);
    play("workloads.sh", folder.path(), variables)
}

#[test]
fn refusals_losses_and_faults_are_found_and_nothing_real_is_touched() -> Result<()> {
    play(
        "machines.sh",
        tempfile::tempdir()?.path(),
        Toolchain::default().pinned()?,
    )
}

#[test]
fn a_base_gets_what_it_needs_and_a_change_does_not() -> Result<()> {
    let folder = tempfile::tempdir()?;
    play("grown.sh", folder.path(), Toolchain::with_kubernetes()?)
}

#[test]
fn it_starts_from_a_state_and_runs_as_the_action() -> Result<()> {
    play(
        "state.sh",
        tempfile::tempdir()?.path(),
        Toolchain::default().pinned()?,
    )
}
