//! Follows `docs/tutorial.md` block by block.
//!
//! A block marked `file=NAME` is saved, an `sh` block is run, and each line of a `text` block must be in the output of
//! the block before it. An `sh` block marked `fails` must fail, and any other must succeed.

use std::fs;

use anyhow::{Context, Result};
use xtask::package::TUTORIAL_PROVIDERS;
use xtask::process::repository;
use xtask::toolchain::Toolchain;

use crate::support::{assert_contains, command};

#[test]
fn the_tutorial_works_as_written() -> Result<()> {
    let page = fs::read_to_string(repository().join("docs/tutorial.md"))?;
    let (folder, registry) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let toolchain = Toolchain::offering(&TUTORIAL_PROVIDERS, registry.path())?;
    let mut output = String::new();

    for block in page.split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').context("a code block has no body")?;
        if let Some((_, name)) = info.split_once("file=") {
            fs::write(folder.path().join(name), text)?;
        } else if info == "text" {
            text.lines()
                .filter(|line| *line != "…")
                .for_each(|line| assert_contains(&output, &squeeze(line)));
        } else {
            let mut shell = command("sh", folder.path(), toolchain.clone())?;
            let result = shell
                .args(["-ec", &format!("exec 2>&1\n{text}")])
                .env("TF_CLI_ARGS", "-no-color")
                .output()?;
            output = squeeze(&String::from_utf8_lossy(&result.stdout));
            assert_eq!(
                result.status.success(),
                info != "sh fails",
                "{text}\n{output}"
            );
        }
    }
    assert!(
        folder.path().join("repro/scenario.yaml").exists(),
        "the tutorial imports a log"
    );
    Ok(())
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
