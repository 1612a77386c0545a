//! The examples for gcloud and for Google's client libraries. Each is a test suite in its own language.

use std::path::Path;

use anyhow::Result;
use xtask::libraries;
use xtask::package::{GCLOUD, Package};
use xtask::process::{capture, path_with};
use xtask::toolchain::{Environment, Toolchain};

use crate::support::{assert_contains, command, copy_example, example};

fn exec(folder: &Path, variables: Environment, arguments: &[&str]) -> Result<String> {
    capture(command("fauxzone", folder, variables)?.args(["exec", "--"]).args(arguments))
}

#[test]
fn gcloud() -> Result<()> {
    let path = path_with(Package::gcloud(GCLOUD).install_or_local("gcloud")?)?;
    let output = exec(&example("gcloud"), vec![("PATH", path)], &["./tour.sh"])?;
    assert_contains(&output, "== Cleaning up");
    Ok(())
}

#[test]
fn python() -> Result<()> {
    let copy = tempfile::tempdir()?;
    copy_example("python", copy.path())?;
    let output = exec(copy.path(), vec![("PATH", path_with([libraries::python()?])?)], &["pytest", "--color=no"])?;
    assert_contains(&output, " 7 passed");
    Ok(())
}

#[test]
fn node() -> Result<()> {
    let copy = tempfile::tempdir_in(libraries::node()?)?;
    copy_example("node", copy.path())?;
    let output = exec(copy.path(), Vec::new(), &["node", "--test", "--test-reporter=tap"])?;
    assert_contains(&output, "# pass 2\n");
    Ok(())
}

#[test]
fn go() -> Result<()> {
    libraries::go()?;
    let output = exec(&example("go"), Toolchain::default().pinned_or_local()?, &["go", "test", "-count=1", "-v"])?;
    assert_eq!(output.matches("--- PASS").count(), 3, "{output}");
    Ok(())
}
