//! Saves a scenario that has been written in a folder of its own.

use std::fs;
use std::path::Path;

use super::{Document, FILE_NAMES, Files, Scenario};

/// Refuses a folder that holds a scenario already, and anything that is not a folder.
pub(crate) fn check_place(folder: &Path) -> Result<(), String> {
    if folder.exists() && !folder.is_dir() {
        return Err(format!("{} is not a folder", folder.display()));
    }
    match FILE_NAMES
        .iter()
        .map(|name| folder.join(name))
        .find(|file| file.symlink_metadata().is_ok())
    {
        Some(file) => Err(format!(
            "{} exists already; remove it, or choose another folder",
            file.display()
        )),
        None => Ok(()),
    }
}

/// Checks a scenario's text and saves it in a folder, which is made if need be. A failure leaves nothing behind.
pub(crate) fn save(text: &str, folder: &Path) -> Result<(), String> {
    check_place(folder)?;
    let document = Document::read("the scenario", text.as_bytes())?;
    Scenario::new("", document, Files::None)?;
    let missing: Vec<_> = folder
        .ancestors()
        .take_while(|path| !path.exists())
        .collect();
    let Err(error) = write(text, folder) else {
        return Ok(());
    };
    for made in missing {
        let _ = fs::remove_dir(made);
    }
    Err(format!("cannot write to {}: {error}", folder.display()))
}

fn write(text: &str, folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    fauxzone_client::files::write_atomically(&folder.join(FILE_NAMES[0]), text.as_bytes())
}
