//! Follows the README, the guides and the tutorial block by block.
//!
//! A block marked `file=NAME` is saved, an `sh` block is run, and each line of a `text` block must be in the output of
//! the block before it. An `sh` block marked `fails` must fail, and any other must succeed. One marked `tested-in=FILE`
//! is too slow to run here, and that file must have the same command.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use xtask::package::{PROVIDER, TUTORIAL_PROVIDERS};
use xtask::process::repository;
use xtask::toolchain::{Environment, Toolchain};

use crate::support::{assert_contains, command, copy_example};

/// Follows a page in a folder that has copies of these examples, with these releases of the provider on offer.
fn follow(page: &str, examples: &[&str], providers: &[&str]) -> Result<()> {
    let text = fs::read_to_string(repository().join(page))?;
    let folder = tempfile::tempdir()?;
    for example in examples {
        copy_example(example, &folder.path().join("examples").join(example))?;
    }
    let registry = tempfile::tempdir()?;
    let toolchain = Toolchain::offering(providers, registry.path())?;

    let mut output = None;
    for block in text.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').context("a code block has no body")?;
        if let Some((_, name)) = info.split_once("file=") {
            fs::write(folder.path().join(name), body)?;
        } else if let Some((_, test)) = info.split_once("tested-in=") {
            assert_contains(&fs::read_to_string(repository().join(test))?, body.trim());
        } else if info == "text" {
            let output = output.as_deref().context("no command has been run")?;
            for line in body.lines().filter(|line| *line != "…") {
                assert_contains(output, &squeeze(line));
            }
        } else if info.starts_with("sh") {
            output = Some(run(body, info != "sh fails", folder.path(), &toolchain)?);
        }
    }
    assert!(output.is_some(), "{page} shows no command");
    Ok(())
}

fn run(script: &str, succeeds: bool, folder: &Path, toolchain: &Environment) -> Result<String> {
    let mut shell = command("sh", folder, toolchain.clone())?;
    shell.args(["-ec", &format!("exec 2>&1\n{script}")]);
    let result = shell.env("TF_CLI_ARGS", "-no-color").output()?;
    let output = squeeze(&String::from_utf8_lossy(&result.stdout));
    assert_eq!(result.status.success(), succeeds, "{script}\n{output}");
    Ok(output)
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_readme_works_as_written() -> Result<()> {
    let providers = [&TUTORIAL_PROVIDERS[..], &[PROVIDER]].concat();
    follow("README.md", &["gke-cluster"], &providers)
}

#[test]
fn the_tutorial_works_as_written() -> Result<()> {
    follow("docs/tutorial.md", &[], &TUTORIAL_PROVIDERS)
}

#[test]
fn the_guide_to_provider_tests_works_as_written() -> Result<()> {
    follow(
        "docs/guides/provider-tests.md",
        &["terraform-test"],
        &[PROVIDER],
    )
}

#[test]
fn the_guide_to_ci_works_as_written() -> Result<()> {
    let examples = ["gcs-backend", "gke-cluster", "instance-groups"];
    follow("docs/guides/ci.md", &examples, &[PROVIDER])
}

#[test]
fn the_guide_to_fault_scenarios_works_as_written() -> Result<()> {
    follow("docs/guides/fault-scenarios.md", &[], &[PROVIDER])
}
