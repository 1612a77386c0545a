//! Google's client libraries for the Python, Node and Go examples, installed from each example's own manifest.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::package::{build_once, cache};
use crate::process::{capture, repository};

/// Makes a virtual environment for `examples/python`, and returns its `bin` folder.
pub fn python() -> Result<PathBuf> {
    let requirements = repository().join("examples/python/requirements.txt");
    let venv = cache()?.join(format!("python-{}", digest(&fs::read(&requirements)?)));
    build_once(&venv, || {
        eprintln!("Installing the Python libraries");
        capture(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
        capture(Command::new(venv.join("bin/pip")).args(["install", "--quiet", "--requirement"]).arg(&requirements))?;
        Ok(())
    })?;
    Ok(venv.join("bin"))
}

/// Installs the packages of `examples/node`, and returns a folder beneath which Node finds them.
pub fn node() -> Result<PathBuf> {
    let example = repository().join("examples/node");
    let home = cache()?.join(format!("node-{}", digest(&fs::read(example.join("package-lock.json"))?)));
    build_once(&home, || {
        eprintln!("Installing the Node libraries");
        fs::create_dir(&home)?;
        for manifest in ["package.json", "package-lock.json"] {
            fs::copy(example.join(manifest), home.join(manifest))?;
        }
        capture(Command::new("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&home))?;
        Ok(())
    })?;
    Ok(home)
}

/// Downloads the modules of `examples/go` into Go's own cache.
pub fn go() -> Result<()> {
    capture(Command::new("go").args(["mod", "download"]).current_dir(repository().join("examples/go")))?;
    Ok(())
}

fn digest(manifest: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    manifest.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
