//! Follows `docs/tutorial.md` block by block.
//!
//! A block marked `file=NAME` is saved, an `sh` block is run, and each line of a `text` block must be in the output of
//! the block before it. An `sh` block marked `fails` must fail, and any other must succeed.

use std::fs;

use anyhow::{Context, Result};
use xtask::package::{TERRAFORM, TUTORIAL_PROVIDERS};
use xtask::process::repository;
use xtask::toolchain::Toolchain;

use crate::support::{assert_contains, command};

#[test]
fn the_tutorial_works_as_written() -> Result<()> {
    let page = fs::read_to_string(repository().join("docs/tutorial.md"))?;
    let folder = tempfile::tempdir()?;
    let (mut output, mut provider, mut used) = (String::new(), None, Vec::new());

    for block in page.split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').context("a code block has no body")?;
        if let Some((_, name)) = info.split_once("file=") {
            fs::write(folder.path().join(name), text)?;
            provider = TUTORIAL_PROVIDERS.into_iter().find(|version| text.contains(version)).or(provider);
        } else if info == "text" {
            text.lines().filter(|line| *line != "…").for_each(|line| assert_contains(&output, &squeeze(line)));
        } else {
            let provider = provider.context("a command comes before the provider is pinned")?;
            let toolchain = Toolchain::terraform(TERRAFORM, provider).pinned_or_local()?;
            let mut shell = command("sh", folder.path(), toolchain)?;
            let result = shell.args(["-ec", &format!("exec 2>&1\n{text}")]).env("TF_CLI_ARGS", "-no-color").output()?;
            output = squeeze(&String::from_utf8_lossy(&result.stdout));
            assert_eq!(result.status.success(), info != "sh fails", "{text}\n{output}");
            used.push(provider);
        }
    }

    used.dedup();
    assert_eq!(used, TUTORIAL_PROVIDERS, "the tutorial goes from the broken release to the fixed one");
    Ok(())
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
