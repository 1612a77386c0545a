//! File-system chores that several commands share.

use std::fs::{self, File, FileType};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use etcetera::BaseStrategy;
use tempfile::TempPath;
use walkdir::{DirEntry, WalkDir};

const MOST_GIB: u64 = 2;
const MOST_FILES: usize = 200_000;
const MOST_LINKS: usize = 40;

/// Replaces `path` in one step: a reader, or a crash, finds the old content or the new and never a mixture. States and
/// reports can hold secrets, so the file is private to the user.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    // A rename would replace a link or a device, where the user means what lies behind it.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, content);
    }
    let path = follow_links(path)?;
    // `remove_drafts` knows a draft by this name.
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let suffix = format!(".{}-{serial}.tmp", std::process::id());
    let draft = TempPath::try_from_path(with_suffix(&path, &suffix))?;
    let mut file = create_private(&draft, &path)?;
    file.write_all(content)?;
    file.sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Removes what a kill in the middle of [`write_atomically`] left beside `path`.
pub fn remove_drafts(path: &Path) {
    let Ok(path) = std::path::absolute(path) else {
        return;
    };
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return;
    };
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    let prefix = format!("{}.", name.to_string_lossy());
    for entry in entries.flatten() {
        if let Some(name) = entry.file_name().to_str()
            && let Some(suffix) = name.strip_prefix(&prefix)
            && let Some(numbers) = suffix.strip_suffix(".tmp")
            && let Some((process, serial)) = numbers.split_once('-')
            && process.parse::<u32>().is_ok()
            && serial.parse::<u64>().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes the file `draft`, which is to replace `path`. If that one is shared with a group alone, so is the draft.
#[cfg(unix)]
fn create_private(draft: &Path, path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o600)
        .open(draft)?;
    if let Ok(existing) = fs::metadata(path)
        && existing.permissions().mode() & 0o007 == 0
    {
        file.set_permissions(existing.permissions())?;
    }
    Ok(file)
}

#[cfg(not(unix))]
fn create_private(draft: &Path, _path: &Path) -> io::Result<File> {
    File::create(draft)
}

/// Makes a folder, and any that it lies in, for the user alone. One that exists stays as it is.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// The file that a symbolic link leads to, whether or not it exists yet. Any other path comes back as it is.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// `path` with text added to its last part, such as `state.json.lock`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The user's cache folder for fauxzone, if there is one and it can be made.
pub fn cache_folder() -> Option<PathBuf> {
    let folder = etcetera::choose_base_strategy()
        .ok()?
        .cache_dir()
        .join("fauxzone");
    fs::create_dir_all(&folder).ok()?;
    Some(folder)
}

/// A private folder that is removed when the value is dropped.
pub fn scratch_folder() -> Result<tempfile::TempDir, String> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("fauxzone-").tempdir().map_err(|error| {
        format!("cannot make a temporary folder: {error}; set TMPDIR to a writable one")
    })
}

/// Copies a working folder, leaving out `.git` and anything in `except`. Links that stay inside the folder point into
/// the copy, so that writing through one cannot change the original.
pub fn copy_folder(from: &Path, to: &Path, except: &[&Path]) -> Result<(), String> {
    let failed = |error| {
        format!(
            "cannot copy {} to {}: {error}",
            from.display(),
            to.display()
        )
    };
    make_private_folder(to).map_err(failed)?;
    let from = from.canonicalize().map_err(failed)?;
    let to = to.canonicalize().map_err(failed)?;
    let mut except: Vec<PathBuf> = except
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    except.push(to.clone());
    for (relative, kind) in contents(&from, &except)? {
        let source = from.join(&relative);
        let target = to.join(&relative);
        let copied = if kind.is_dir() {
            fs::create_dir_all(&target)
        } else if kind.is_file() {
            copy_file(&source, &target)
        } else if kind.is_symlink() {
            copy_link(&source, &target, &from, &relative)
        } else {
            continue;
        };
        copied.map_err(|error| format!("cannot copy {}: {error}", source.display()))?;
    }
    Ok(())
}

/// Everything under `root` by relative path, each folder before what it holds. The limits catch a scenario that was
/// saved in a home folder, before anything is copied.
pub fn contents(root: &Path, except: &[PathBuf]) -> Result<Vec<(PathBuf, FileType)>, String> {
    let failed = |error: walkdir::Error| {
        let path = error.path().unwrap_or(root).display();
        match error.io_error() {
            Some(cause) => format!("cannot read {path}: {cause}"),
            None => format!("cannot read {path}: {error}"),
        }
    };
    let is_wanted = |entry: &DirEntry| {
        entry.file_name() != ".git" && !except.iter().any(|path| path == entry.path())
    };
    let mut found = Vec::new();
    let mut bytes = 0;
    for entry in WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry.map_err(failed)?;
        let relative = entry
            .path()
            .strip_prefix(root)
            .expect("a walk stays under its root");
        found.push((relative.to_owned(), entry.file_type()));
        bytes += entry.metadata().map_err(failed)?.len();
        if bytes > MOST_GIB << 30 || found.len() > MOST_FILES {
            return Err(format!(
                "commands run in a copy of {}, which holds over {MOST_GIB} GiB or {MOST_FILES} files; \
                 use a folder that holds only what they need",
                root.display()
            ));
        }
    }
    Ok(found)
}

fn copy_file(source: &Path, target: &Path) -> io::Result<()> {
    fs::copy(source, target)?;
    Ok(())
}

/// Copies the link at `relative` under `root`. One that leads inside `root` becomes relative, and so leads into the copy.
#[cfg(unix)]
fn copy_link(source: &Path, target: &Path, root: &Path, relative: &Path) -> io::Result<()> {
    let written = fs::read_link(source)?;
    let resolved = source.canonicalize().unwrap_or(written);
    let destination = match resolved.strip_prefix(root) {
        Ok(inside) => {
            let up_to_root = "../".repeat(relative.components().count() - 1);
            Path::new(".").join(up_to_root).join(inside)
        }
        Err(_) => resolved,
    };
    std::os::unix::fs::symlink(destination, target)
}

#[cfg(not(unix))]
fn copy_link(source: &Path, target: &Path, _root: &Path, _relative: &Path) -> io::Result<()> {
    copy_file(source, target)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn writing_through_a_copied_link_leaves_the_original_alone() {
        let original = scratch_folder().unwrap();
        let copy = scratch_folder().unwrap();
        fs::create_dir(original.path().join("sub")).unwrap();
        fs::write(original.path().join("data"), "old").unwrap();
        symlink(
            original.path().join("data"),
            original.path().join("sub/link"),
        )
        .unwrap();
        copy_folder(original.path(), copy.path(), &[]).unwrap();
        fs::write(copy.path().join("sub/link"), "new").unwrap();
        assert_eq!(
            fs::read_to_string(original.path().join("data")).unwrap(),
            "old"
        );
        assert_eq!(fs::read_to_string(copy.path().join("data")).unwrap(), "new");
    }

    #[test]
    fn a_folder_can_be_copied_into_itself() {
        let folder = scratch_folder().unwrap();
        fs::write(folder.path().join("data"), "x").unwrap();
        copy_folder(folder.path(), &folder.path().join("copy"), &[]).unwrap();
        assert!(folder.path().join("copy/data").exists());
        assert!(!folder.path().join("copy/copy").exists());
    }

    #[test]
    fn a_huge_folder_is_refused_before_anything_is_copied() {
        let original = scratch_folder().unwrap();
        let copy = scratch_folder().unwrap();
        File::create(original.path().join("sparse"))
            .unwrap()
            .set_len(3 << 30)
            .unwrap();
        assert!(
            copy_folder(original.path(), copy.path(), &[])
                .unwrap_err()
                .contains("over 2 GiB")
        );
        assert_eq!(fs::read_dir(copy.path()).unwrap().count(), 0);
    }

    #[test]
    fn an_atomic_write_follows_a_link_and_leaves_no_draft() {
        let folder = scratch_folder().unwrap();
        fs::write(folder.path().join("data"), "old").unwrap();
        symlink("data", folder.path().join("link")).unwrap();
        write_atomically(&folder.path().join("link"), b"new").unwrap();
        assert_eq!(
            fs::read_to_string(folder.path().join("data")).unwrap(),
            "new"
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
