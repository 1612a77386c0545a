//! Makes a scenario's commands use a chosen release of Terraform and of its Google provider.

pub(crate) mod bisect;
mod conda;
mod proof;
mod version;

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use fauxzone_client::files;
use fauxzone_client::{Variables, guard};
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
                Some(Mirror::Folder(
                    fs::read_dir(&folder)
                        .and_then(|_| std::path::absolute(&folder))
                        .map_err(failed)?,
                ))
            }
            other => other,
        };
        let names = wanted
            .iter()
            .flat_map(|it| [format!("terraform-{it}"), format!("terraform_{it}")]);
        let mut folders: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.retain(|folder| !guard::is_stand_in(folder));
        let mut programs = names.chain(["terraform".into()]).flat_map(|name| {
            folders.iter().filter_map(move |folder| {
                std::path::absolute(folder.join(name.clone() + consts::EXE_SUFFIX)).ok()
            })
        });
        let found = programs.find_map(|program| {
            let version = version_of(&program)
                .filter(|version| wanted.is_none_or(|wanted| wanted == *version))?;
            Some((program, version))
        });
        let (program, version) = match (found, wanted) {
            (Some(found), _) => found,
            (None, None) => {
                return Err(
                    "there is no `terraform` on PATH; choose a release with --terraform".into(),
                );
            }
            (None, Some(wanted)) => {
                let missing = |cause| {
                    format!(
                        "PATH has no Terraform {wanted}, as `terraform` or `terraform-{wanted}`, and {cause}"
                    )
                };
                let prefix = conda::install("terraform", wanted).map_err(missing)?;
                (
                    find_file(&prefix, &format!("terraform{}", consts::EXE_SUFFIX), "")?,
                    wanted,
                )
            }
        };
        Ok(Toolchain {
            program,
            version,
            mirror,
        })
    }

    pub(crate) fn pin(&self, provider: Option<Version>) -> Result<Pinned, String> {
        if provider.is_some() {
            self.require_no_override()?;
        }
        let (links, mut env) = (files::scratch_folder()?, Variables::new());
        let bin = links.path().join("bin");
        link(
            &self.program,
            &bin.join(format!("terraform{}", consts::EXE_SUFFIX)),
        )?;
        let path = env::join_paths(
            [bin]
                .into_iter()
                .chain(env::split_paths(&super::process::search_path(None))),
        );
        env.insert(
            "PATH".into(),
            Some(
                path.map_err(|error| error.to_string())?
                    .to_string_lossy()
                    .into(),
            ),
        );

        let release = |root: &Path, version: Version| {
            root.join(ADDRESS)
                .join(version.to_string())
                .join(platform())
        };
        let root = match (&self.mirror, provider) {
            (Some(Mirror::Folder(folder)), Some(version))
                if !in_folder(folder).contains(&version) =>
            {
                return Err(format!(
                    "{} has no release {version}",
                    folder.join(ADDRESS).display()
                ));
            }
            (Some(Mirror::Folder(folder)), _) => Some(folder.clone()),
            (Some(Mirror::CondaForge), Some(version)) => {
                let binary = find_file(
                    &conda::install(PROVIDER, version)?,
                    "",
                    &format!("{PROVIDER}_v"),
                )?;
                link(
                    &binary,
                    &release(links.path(), version).join(binary.file_name().unwrap_or_default()),
                )?;
                Some(links.path().to_owned())
            }
            _ => None,
        };
        if let Some(root) = root {
            let flat = provider
                .filter(|_| self.version < WITH_MIRRORS)
                .map(|version| release(&root, version));
            let option = format!("-plugin-dir={}", flat.unwrap_or(root).display());
            let earlier = env::var("TF_CLI_ARGS_init").unwrap_or_default();
            env.insert(
                "TF_CLI_ARGS_init".into(),
                Some(format!("{} {earlier}", shell_words::quote(&option))),
            );
        }
        let constraint = provider.map(|version| self.constraint(&version.to_string()));
        Ok(Pinned {
            env,
            constraint,
            provider,
            _links: links,
        })
    }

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
        let is_module = |file: &&PathBuf| {
            [".tf", ".tf.json"]
                .iter()
                .any(|end| file.to_string_lossy().ends_with(end))
        };
        let mut modules: Vec<_> = files
            .iter()
            .map(|(file, _)| file)
            .filter(is_module)
            .filter_map(|it| it.parent())
            .collect();
        if modules.is_empty() {
            return Err(
                "the scenario's folder has no Terraform files, so there is no provider to choose"
                    .into(),
            );
        }
        modules.push(Path::new(""));
        modules.dedup();
        for module in modules.into_iter().map(|module| scratch.join(module)) {
            [LOCK, OVERRIDE]
                .iter()
                .for_each(|name| drop(fs::remove_file(module.join(name))));
            let written = fs::write(module.join(OVERRIDE), constraint);
            written.map_err(|error| format!("cannot write to {}: {error}", module.display()))?;
        }
        Ok(())
    }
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
    let said = output(
        Command::new(program)
            .arg("version")
            .env("CHECKPOINT_DISABLE", "1"),
    )
    .ok()?;
    said.split_whitespace()
        .find_map(|word| word.strip_prefix('v')?.split('-').next()?.parse().ok())
}

/// The file under `folder` that has this name, or whose name starts with `start` if that is given.
fn find_file(folder: &Path, name: &str, start: &str) -> Result<PathBuf, String> {
    let is_it = |own: &str| own == name || (!start.is_empty() && own.starts_with(start));
    let files = files::contents(folder, &[])?
        .into_iter()
        .filter(|(_, kind)| !kind.is_dir())
        .map(|(file, _)| file);
    let found = files.into_iter().find(|file| {
        file.file_name()
            .and_then(|own| own.to_str())
            .is_some_and(is_it)
    });
    found
        .map(|file| folder.join(file))
        .ok_or_else(|| format!("{} holds no {name}{start}", folder.display()))
}

/// As Go spells it.
fn platform() -> String {
    let os = if cfg!(target_os = "macos") {
        "darwin"
    } else {
        consts::OS
    };
    format!(
        "{os}_{}",
        if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "amd64"
        }
    )
}

fn link(original: &Path, link: &Path) -> Result<(), String> {
    #[cfg(unix)]
    let make = || std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    let make = || fs::copy(original, link).map(drop);
    let made = link
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| make());
    made.map_err(|error| format!("cannot make {}: {error}", link.display()))
}

/// A command's standard output, or all that it said if it failed.
fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let done = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;
    let [out, error] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if done.status.success() {
        Ok(out)
    } else {
        Err(format!("{out}{error}").trim().into())
    }
}
