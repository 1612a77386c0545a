//! The private copy in which Terraform runs.
//!
//! Every file lies at its real path below the copy's root, so that paths such as `../../modules` still hold. The base and
//! the working tree take turns at the same place, since a path can end up in a resource.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::configuration::Module;
use fauxzone_client::files;

/// The branches that may be the default one, in order of preference.
const DEFAULT_BRANCHES: [&str; 5] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];
const MOST_FILES: usize = 200_000;
/// For the ignored files of one subfolder.
const MOST_IGNORED_FILES: usize = 1000;
const MOST_IGNORED_BYTES: u64 = 256 << 20;

pub(super) struct Checkout {
    root: PathBuf,
    /// The user's root module, and the top of its repository.
    folder: PathBuf,
    repository: Option<PathBuf>,
}

/// Runs git, and gives what it printed. It takes no lock, and runs no hook.
fn git(folder: &Path, arguments: &[&str], index: Option<&Path>) -> Result<String, String> {
    let mut command = Command::new("git");
    command.args([
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "core.splitIndex=false",
    ]);
    command.args(arguments).current_dir(folder);
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_LFS_SKIP_SMUDGE", "1")]);
    command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    let output = command
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        let error = String::from_utf8_lossy(&output.stderr);
        return Err(format!("git {} failed: {}", arguments[0], error.trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout)
        .trim_end_matches('\n')
        .into())
}

/// The paths that `git ls-files` lists with these options.
fn listed(folder: &Path, options: &[&str]) -> Result<Vec<PathBuf>, String> {
    let names = git(folder, &[&["ls-files", "-z"], options].concat(), None)?;
    Ok(names
        .split_terminator('\0')
        .map(|name| folder.join(name))
        .collect())
}

/// Terraform's own files, which tie a folder to its real state.
fn is_terraforms(path: &Path) -> bool {
    let is_data = path
        .components()
        .any(|part| part.as_os_str() == ".terraform");
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_data || name.starts_with("terraform.tfstate")
}

fn is_little(files: &[PathBuf]) -> bool {
    let sizes = files.iter().flat_map(fs::metadata).map(|it| it.len());
    files.len() <= MOST_IGNORED_FILES && sizes.sum::<u64>() <= MOST_IGNORED_BYTES
}

impl Checkout {
    pub(super) fn new(scratch: &Path, folder: &Path) -> Result<Self, String> {
        let failed = |error| format!("cannot use the folder {}: {error}", folder.display());
        let folder = folder.canonicalize().map_err(failed)?;
        let top = git(&folder, &["rev-parse", "--show-toplevel"], None).ok();
        Ok(Checkout {
            root: scratch.canonicalize().map_err(failed)?.join("tree"),
            repository: top.and_then(|top| Path::new(&top).canonicalize().ok()),
            folder,
        })
    }

    /// Where a real path is in the copy.
    fn mirror(&self, real: &Path) -> PathBuf {
        let mut path = self.root.clone();
        for part in real.components() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::ParentDir if path != self.root => {
                    path.pop();
                }
                _ => {}
            }
        }
        path
    }

    /// The copy of the root module.
    pub(super) fn folder(&self) -> PathBuf {
        self.mirror(&self.folder)
    }

    /// The copy of a file, if there is one. A file that the repository lacks is the same for the base and the change.
    pub(super) fn copy_or_original(&self, file: &Path) -> Result<PathBuf, String> {
        let real = file
            .canonicalize()
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        let copy = self.mirror(&real);
        Ok(if copy.exists() { copy } else { real })
    }

    /// The commit that a reference names, or by default the merge base with the default branch.
    pub(super) fn commit(&self, reference: Option<&str>) -> Result<String, String> {
        if self.repository.is_none() {
            return Err(format!(
                "{} is in no git repository, so there is no base to compare it with; give --from-state FILE",
                self.folder.display()
            ));
        }
        let Some(reference) = reference else {
            let merge_base = |branch| git(&self.folder, &["merge-base", "HEAD", branch], None).ok();
            let found = DEFAULT_BRANCHES.into_iter().find_map(merge_base);
            return found.ok_or("HEAD has no merge base with a default branch; give --base REF, or fetch more history".into());
        };
        let commit = format!("{reference}^{{commit}}");
        git(&self.folder, &["rev-parse", "--verify", "--end-of-options", &commit], None)
            .map_err(|_| format!("--base: the repository has no commit `{reference}`; a shallow clone has to fetch it"))
    }

    pub(super) fn fill_with_commit(&self, commit: &str) -> Result<(), String> {
        self.empty()?;
        let top = self.repository.as_deref().unwrap_or(&self.folder);
        // An index of its own leaves the user's alone.
        let index = self.root.with_file_name("index");
        let prefix = format!("--prefix={}/", self.mirror(top).display());
        git(top, &["read-tree", commit], Some(&index))?;
        git(top, &["checkout-index", "--all", &prefix], Some(&index))?;
        // Files that git does not know are the user's settings, unless they are new configuration.
        let variables = ["--others", "--exclude-standard", "--", ":(glob)*.tfvars*"];
        let mut settings = listed(&self.folder, &variables)?;
        settings.extend(self.ignored_files()?);
        settings.retain(|file| !self.mirror(file).ancestors().any(|it| self.leads_out(it)));
        self.copy_files(&settings)?;
        self.complete()
    }

    pub(super) fn fill_with_working_tree(&self) -> Result<(), String> {
        self.empty()?;
        let Some(top) = &self.repository else {
            self.copy_folder(&self.folder)?;
            return self.complete();
        };
        let files = listed(top, &["--cached", "--others", "--exclude-standard"])?;
        self.copy_files(&files)?;
        self.copy_files(&self.ignored_files()?)?;
        self.complete()
    }

    /// What the folder keeps out of git, such as keys and builds. A subfolder with a great deal of that is a tool's cache.
    fn ignored_files(&self) -> Result<Vec<PathBuf>, String> {
        let mut by_subfolder = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        let ignored = listed(
            &self.folder,
            &["--others", "--ignored", "--exclude-standard"],
        )?;
        for file in ignored.into_iter().filter(|file| !is_terraforms(file)) {
            let mut above = file.ancestors().skip(1);
            let subfolder = above.find(|it| it.parent() == Some(&self.folder));
            let subfolder = subfolder.unwrap_or(&self.folder).to_owned();
            by_subfolder.entry(subfolder).or_default().push(file);
        }
        by_subfolder.retain(|subfolder, files| *subfolder == self.folder || is_little(files));
        Ok(by_subfolder.into_values().flatten().collect())
    }

    /// A commit's link may lead out of the copy, and nothing may be written there.
    fn leads_out(&self, path: &Path) -> bool {
        let stays_inside = |target: PathBuf| target.starts_with(&self.root);
        path.is_symlink() && !path.canonicalize().is_ok_and(stays_inside)
    }

    fn empty(&self) -> Result<(), String> {
        let failed = |error| format!("cannot prepare {}: {error}", self.root.display());
        if self.root.exists() {
            fs::remove_dir_all(&self.root).map_err(failed)?;
        }
        files::make_private_folder(&self.folder()).map_err(failed)
    }

    /// A link to a file becomes a file. What is no file, such as a submodule, is left to [`Self::complete`].
    fn copy_files(&self, files: &[PathBuf]) -> Result<(), String> {
        if files.len() > MOST_FILES {
            return Err(format!(
                "a rehearsal runs in a copy of the repository, which has over {MOST_FILES} files"
            ));
        }
        for file in files
            .iter()
            .filter(|file| file.is_file() && !is_terraforms(file))
        {
            let copy = self.mirror(file);
            let failed = |error| format!("cannot copy {}: {error}", file.display());
            fs::create_dir_all(copy.parent().unwrap_or(&self.root)).map_err(failed)?;
            if !copy.exists() {
                fs::copy(file, &copy).map_err(failed)?;
            }
        }
        Ok(())
    }

    fn copy_folder(&self, real: &Path) -> Result<(), String> {
        let contents = files::contents(real, &[real.join(".terraform")])?;
        let files = Vec::from_iter(contents.into_iter().map(|(name, _)| real.join(name)));
        self.copy_files(&files)
    }

    /// Drops the root module's state, and adds the local modules that the copy lacks: those outside the repository, in a
    /// submodule or behind a link.
    fn complete(&self) -> Result<(), String> {
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            if is_terraforms(Path::new(&entry.file_name())) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
        let mut seen = Vec::new();
        let mut left = vec![self.folder.clone()];
        while let Some(real) = left.pop() {
            let copy = self.mirror(&real);
            if seen.contains(&copy) {
                continue;
            }
            if self.leads_out(&copy) {
                let _ = fs::remove_file(&copy);
            }
            let is_missing =
                fs::read_dir(&copy).map_or(true, |mut entries| entries.next().is_none());
            if is_missing && real != self.folder && real.is_dir() {
                self.copy_folder(&real)?;
            }
            left.extend(
                Module::read(&copy)?
                    .local_sources()
                    .map(|source| real.join(source)),
            );
            seen.push(copy);
        }
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_ignored_file_is_copied_but_never_through_a_link_of_the_base() {
        let [stack, outside, scratch] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        let stack = stack.path();
        fs::write(stack.join(".gitignore"), "*.key").unwrap();
        std::os::unix::fs::symlink(outside.path(), stack.join("linked")).unwrap();
        git(stack, &["init"], None).unwrap();
        git(stack, &["add", "--all"], None).unwrap();
        let base = git(stack, &["write-tree"], None).unwrap();
        git(stack, &["rm", "--force", "linked"], None).unwrap();
        for folder in ["linked", "keys"] {
            fs::create_dir(stack.join(folder)).unwrap();
            fs::write(stack.join(folder).join("a.key"), "key").unwrap();
        }

        let checkout = Checkout::new(scratch.path(), stack).unwrap();
        checkout.fill_with_commit(&base).unwrap();
        assert!(checkout.folder().join("keys/a.key").exists());
        assert!(!outside.path().join("a.key").exists());
    }
}
