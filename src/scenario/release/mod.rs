//! Makes a scenario's commands use a chosen release of Terraform and of its Google provider.
//!
//! A [`Toolchain`] is a Terraform program and a source of providers. Pinning it to a release of the provider gives
//! [`Pinned`], the variables and the override file that a run needs. `proof` then checks that the run used that release,
//! and `bisect` tries many.

pub(crate) mod bisect;
mod conda;
mod proof;
mod version;

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use fauxzone_client::{Variables, files, guard};
use proof::Proof;
pub(crate) use version::Version;

const PROVIDER: &str = "terraform-provider-google";
/// Where the provider is in a mirror.
const ADDRESS: &str = "registry.terraform.io/hashicorp/google";
/// Terraform applies override files in the order of their names.
const OVERRIDE: &str = "zz_fauxzone_override.tf";
const LOCK: &str = ".terraform.lock.hcl";
/// The first Terraform with `required_providers`, and the first that knows a mirror's layout.
const WITH_REQUIREMENTS: Version = Version([0, 12, 0]);
const WITH_MIRRORS: Version = Version([0, 13, 0]);

/// Where the provider comes from, if not from Terraform's own installation.
#[derive(Clone)]
pub(crate) enum Mirror {
    Folder(PathBuf),
    CondaForge,
}

/// A Terraform program, and where it gets the provider.
pub(crate) struct Toolchain {
    program: PathBuf,
    version: Version,
    mirror: Option<Mirror>,
}

/// What makes commands use one pair of releases.
pub(crate) struct Pinned {
    pub(super) env: Variables,
    /// The text of the override file, if the provider is pinned.
    constraint: Option<String>,
    provider: Option<Version>,
    _links: TempDir,
}

impl Toolchain {
    /// With no release `wanted`, it is the `terraform` on `PATH`.
    pub(crate) fn find(
        wanted: Option<Version>,
        mirror: Option<Mirror>,
    ) -> Result<Toolchain, String> {
        let mirror = match mirror {
            Some(Mirror::Folder(folder)) => {
                let failed =
                    |error| format!("cannot read the mirror {}: {error}", folder.display());
                fs::read_dir(&folder).map_err(failed)?;
                Some(Mirror::Folder(
                    std::path::absolute(&folder).map_err(failed)?,
                ))
            }
            other => other,
        };
        if let Some((program, version)) = find_on_path(wanted) {
            return Ok(Toolchain {
                program,
                version,
                mirror,
            });
        }
        let Some(version) = wanted else {
            return Err(
                "there is no `terraform` on PATH; choose a release with --terraform".into(),
            );
        };
        let prefix = conda::install("terraform", version).map_err(|cause| {
            format!("PATH has no Terraform {version}, as `terraform` or `terraform-{version}`, and {cause}")
        })?;
        let program = find_file(&prefix, &format!("terraform{}", consts::EXE_SUFFIX), "")?;
        Ok(Toolchain {
            program,
            version,
            mirror,
        })
    }

    /// Makes commands use this Terraform, and this release of the provider if one is given.
    pub(crate) fn pin(&self, provider: Option<Version>) -> Result<Pinned, String> {
        if provider.is_some() {
            self.require_no_override()?;
        }
        let links = files::scratch_folder()?;
        let bin = links.path().join("bin");
        link(
            &self.program,
            &bin.join(format!("terraform{}", consts::EXE_SUFFIX)),
        )?;
        let mut folders = vec![bin];
        folders.extend(env::split_paths(&super::process::search_path(None)));
        let path = env::join_paths(folders).map_err(|error| error.to_string())?;
        let mut env = Variables::new();
        env.insert("PATH".into(), Some(path.to_string_lossy().into()));

        if let Some(mirror) = self.mirror_folder(provider, links.path())? {
            let plugins = match provider {
                Some(version) if self.version < WITH_MIRRORS => release_folder(&mirror, version),
                _ => mirror,
            };
            let option = format!("-plugin-dir={}", plugins.display());
            let earlier = env::var("TF_CLI_ARGS_init").unwrap_or_default();
            let options = format!("{} {earlier}", shell_words::quote(&option));
            env.insert("TF_CLI_ARGS_init".into(), Some(options));
        }
        let constraint = provider.map(|version| self.constraint(&version.to_string()));
        Ok(Pinned {
            env,
            constraint,
            provider,
            _links: links,
        })
    }

    /// The mirror that Terraform is to install from, if any. One for conda-forge's release is made in `links`.
    fn mirror_folder(
        &self,
        provider: Option<Version>,
        links: &Path,
    ) -> Result<Option<PathBuf>, String> {
        match (&self.mirror, provider) {
            (Some(Mirror::Folder(folder)), Some(version))
                if !in_folder(folder).contains(&version) =>
            {
                Err(format!(
                    "{} has no release {version}",
                    folder.join(ADDRESS).display()
                ))
            }
            (Some(Mirror::Folder(folder)), _) => Ok(Some(folder.clone())),
            (Some(Mirror::CondaForge), Some(version)) => {
                let prefix = conda::install(PROVIDER, version)?;
                let binary = find_file(&prefix, "", &format!("{PROVIDER}_v"))?;
                let name = binary.file_name().unwrap_or_default();
                link(&binary, &release_folder(links, version).join(name))?;
                Ok(Some(links.to_owned()))
            }
            _ => Ok(None),
        }
    }

    /// Configuration that limits the provider to these versions, in the syntax of this Terraform.
    fn constraint(&self, versions: &str) -> String {
        if self.version < WITH_REQUIREMENTS {
            return format!("provider \"google\" {{\n  version = \"{versions}\"\n}}\n");
        }
        format!("terraform {{\n  required_providers {{\n    google = \"{versions}\"\n  }}\n}}\n")
    }
}

impl Pinned {
    /// What a run fills in to show that the provider's release was used, if one is chosen.
    pub(super) fn proof(&self) -> Option<Proof> {
        self.provider.map(Proof::new)
    }

    /// Pins the provider in every Terraform module of a scratch folder.
    pub(super) fn apply(&self, scratch: &Path) -> Result<(), String> {
        let Some(constraint) = &self.constraint else {
            return Ok(());
        };
        let files = files::contents(scratch, &[scratch.join(".terraform")])?;
        let mut modules = Vec::new();
        for (file, _) in &files {
            let name = file.to_string_lossy();
            if name.ends_with(".tf") || name.ends_with(".tf.json") {
                modules.extend(file.parent());
            }
        }
        if modules.is_empty() {
            return Err(
                "the scenario's folder has no Terraform files, so there is no provider to choose"
                    .into(),
            );
        }
        modules.push(Path::new(""));
        modules.sort();
        modules.dedup();
        for module in modules.into_iter().map(|module| scratch.join(module)) {
            for name in [LOCK, OVERRIDE] {
                let _ = fs::remove_file(module.join(name));
            }
            let written = fs::write(module.join(OVERRIDE), constraint);
            written.map_err(|error| format!("cannot write to {}: {error}", module.display()))?;
        }
        Ok(())
    }
}

/// The first Terraform on `PATH` of the release that is `wanted`, or of any. The guard's stand-ins do not count.
fn find_on_path(wanted: Option<Version>) -> Option<(PathBuf, Version)> {
    let mut names = Vec::new();
    if let Some(wanted) = wanted {
        names.push(format!("terraform-{wanted}"));
        names.push(format!("terraform_{wanted}"));
    }
    names.push("terraform".into());
    let path = env::var_os("PATH").unwrap_or_default();
    for name in names {
        let file = name + consts::EXE_SUFFIX;
        for folder in env::split_paths(&path) {
            if !guard::is_stand_in(&folder)
                && let Ok(program) = std::path::absolute(folder.join(&file))
                && let Some(version) = version_of(&program)
                && wanted.is_none_or(|wanted| wanted == version)
            {
                return Some((program, version));
            }
        }
    }
    None
}

/// Where a mirror has one unpacked release for this machine.
fn release_folder(mirror: &Path, version: Version) -> PathBuf {
    mirror
        .join(ADDRESS)
        .join(version.to_string())
        .join(platform())
}

/// The provider's releases in a mirror, unpacked or as the archives that `terraform providers mirror` saves.
fn in_folder(mirror: &Path) -> Vec<Version> {
    let names = fs::read_dir(mirror.join(ADDRESS))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let version = |name: &str| {
        name.strip_prefix(PROVIDER)
            .and_then(|rest| rest.split('_').nth(1))
            .unwrap_or(name)
            .parse()
            .ok()
    };
    names.filter_map(|name| version(name.to_str()?)).collect()
}

fn version_of(program: &Path) -> Option<Version> {
    let mut command = Command::new(program);
    command.arg("version").env("CHECKPOINT_DISABLE", "1");
    let said = output(&mut command).ok()?;
    said.split_whitespace()
        .find_map(|word| word.strip_prefix('v')?.split('-').next()?.parse().ok())
}

/// The file under `folder` that has this name, or whose name starts with `start` if that is given.
fn find_file(folder: &Path, name: &str, start: &str) -> Result<PathBuf, String> {
    let is_it = |own: &str| own == name || (!start.is_empty() && own.starts_with(start));
    for (file, kind) in files::contents(folder, &[])? {
        let own = file.file_name().and_then(|own| own.to_str());
        if !kind.is_dir() && own.is_some_and(is_it) {
            return Ok(folder.join(file));
        }
    }
    Err(format!("{} holds no {name}{start}", folder.display()))
}

/// As Go spells it.
fn platform() -> String {
    let os = if cfg!(target_os = "macos") {
        "darwin"
    } else {
        consts::OS
    };
    let arch = if cfg!(target_arch = "aarch64") {
        "arm64"
    } else {
        "amd64"
    };
    format!("{os}_{arch}")
}

/// Makes a symbolic link and the folder that it is in. Windows gets a copy.
fn link(original: &Path, link: &Path) -> Result<(), String> {
    let failed = |error| format!("cannot make {}: {error}", link.display());
    if let Some(folder) = link.parent() {
        fs::create_dir_all(folder).map_err(failed)?;
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(original, link).map_err(failed)?;
    #[cfg(not(unix))]
    fs::copy(original, link).map_err(failed)?;
    Ok(())
}

/// A command's standard output, or all that it said if it failed.
fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let done = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;
    let out = String::from_utf8_lossy(&done.stdout).into_owned();
    let error = String::from_utf8_lossy(&done.stderr);
    if done.status.success() {
        Ok(out)
    } else {
        Err(format!("{out}{error}").trim().into())
    }
}
