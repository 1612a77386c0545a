//! A stack's working copy, and the few changes that let it run here. None of them touches a resource of Google's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use regex_lite::Regex;
use serde_json::{Map, Value, json};
use walkdir::WalkDir;
use xtask::process;

use super::census::Stack;

/// The folder, in the root module, of a chart that installs nothing.
pub const EMPTY_CHART: &str = "./empty-chart";

const REQUIRED_VERSION: &str = r#"\brequired_version *= *"[^"]*""#;
pub const PREVENT_DESTROY: &str = r"\bprevent_destroy *= *true";

/// Checks out the stack's commit, and gives it its variables and a local state.
pub fn make(stack: &Stack, repositories: &Path, copy: &Path) -> Result<()> {
    let _ = fs::remove_dir_all(copy);
    check_out(repositories, &stack.repository, &stack.commit, copy)?;
    let root = copy.join(&stack.folder);
    // A state is its owner's.
    for file in ["terraform.tfstate", "terraform.tfstate.backup"] {
        let _ = fs::remove_file(root.join(file));
    }
    let backend = json!({"terraform": {"backend": {"local": {}}}});
    fs::write(
        root.join("zz_backend_override.tf.json"),
        backend.to_string(),
    )?;
    let variables = serde_json::to_string(&stack.variables)?;
    fs::write(root.join("zz.auto.tfvars.json"), variables)?;
    take_offline(copy, &root)?;
    strike(copy, PREVENT_DESTROY)
}

pub fn check_out(repositories: &Path, repository: &str, commit: &str, copy: &Path) -> Result<()> {
    let clone = repositories.join(format!("{repository}.git"));
    let mut git = Command::new("git");
    git.args(["clone", "--quiet", "--shared", "--no-checkout"]);
    process::capture(git.args([&clone, copy]))?;
    let mut git = Command::new("git");
    git.args(["checkout", "--quiet", commit]);
    process::capture(git.current_dir(copy))?;
    Ok(())
}

/// Has it make do with what is at hand: one Terraform, an empty chart, and providers whose hashes are not in its lock file.
pub fn take_offline(copy: &Path, root: &Path) -> Result<()> {
    let _ = fs::remove_file(root.join(".terraform.lock.hcl"));
    fs::create_dir_all(root.join(EMPTY_CHART))?;
    let chart = "{apiVersion: v2, name: empty, version: 1.0.0}";
    fs::write(root.join(EMPTY_CHART).join("Chart.yaml"), chart)?;
    adapt_modules(copy)
}

/// Allows any Terraform, and replaces the remote charts.
pub fn adapt_modules(copy: &Path) -> Result<()> {
    strike(copy, REQUIRED_VERSION)?;
    replace_charts(copy)
}

/// The path and text of each file of every module.
fn configuration(copy: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(copy) {
        let entry = entry?;
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "tf") {
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
            files.push((entry.into_path(), text));
        }
    }
    Ok(files)
}

/// Takes every match of a pattern out of every module.
pub fn strike(copy: &Path, pattern: &str) -> Result<()> {
    let pattern = Regex::new(pattern)?;
    for (path, text) in configuration(copy)? {
        fs::write(path, &*pattern.replace_all(&text, ""))?;
    }
    Ok(())
}

/// Puts the empty chart in the place of each remote one.
fn replace_charts(copy: &Path) -> Result<()> {
    let releases = Regex::new(r#"(?ms)^resource "helm_release" "([\w-]+)" \{(.*?)^\}"#)?;
    let remote = Regex::new(r#"(?m)^ *(repository *=|chart *= *"(oci|https?):)"#)?;
    for (path, text) in configuration(copy)? {
        let mut overrides = Map::<String, Value>::new();
        for release in releases.captures_iter(&text) {
            if remote.is_match(&release[2]) {
                let local = json!({"chart": EMPTY_CHART, "repository": null, "version": null});
                overrides.insert(release[1].into(), local);
            }
        }
        if !overrides.is_empty() {
            let file = json!({"resource": {"helm_release": overrides}});
            fs::write(
                path.with_extension("charts_override.tf.json"),
                file.to_string(),
            )?;
        }
    }
    Ok(())
}

/// Marks as sensitive the outputs that a log complains of, so that a child module can be a root.
pub fn hide_outputs(root: &Path, log: &str) -> Result<()> {
    let mut outputs = Map::new();
    for output in Regex::new(r#"\d+: output "([\w-]+)""#)?.captures_iter(log) {
        outputs.insert(output[1].into(), json!({"sensitive": true}));
    }
    let file = json!({"output": outputs}).to_string();
    Ok(fs::write(root.join("zz_outputs_override.tf.json"), file)?)
}
