//! `cargo xtask package`: one archive from which fauxzone installs. `cargo package` makes one for each crate, and those
//! find each other only through a registry.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{capture, repository};

/// Packs the checkout's tracked files, as they are now, into `folder`. Returns the archive's path.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(repository());
        git
    };
    // This names a commit that has the uncommitted changes too, or nothing if there are none.
    let changed = capture(git().args([
        "-c",
        "user.name=xtask",
        "-c",
        "user.email=",
        "stash",
        "create",
    ]))?;
    let commit = if changed.trim().is_empty() {
        "HEAD"
    } else {
        changed.trim()
    };

    let id = capture(
        Command::new(env!("CARGO"))
            .args(["pkgid", "fauxzone"])
            .current_dir(repository()),
    )?;
    let version = id
        .trim()
        .rsplit(['@', '#'])
        .next()
        .context("cargo named no version")?;
    let archive = folder.join(format!("fauxzone-{version}.tar.gz"));
    std::fs::create_dir_all(folder)?;
    capture(
        git()
            .args([
                "archive",
                &format!("--prefix=fauxzone-{version}/"),
                "--output",
            ])
            .arg(&archive)
            .arg(commit),
    )?;
    Ok(archive)
}
