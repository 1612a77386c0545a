//! Writes a scenario from resources and faults, wherever they came from.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::document::MOST_BYTES;
use super::{Document, FILE_NAMES, Files, Scenario, yaml};
use crate::services::adoption::Existing;
use crate::world::Json;

/// A scenario in the making. Each resource and fault has a remark to stand above it, which may be empty.
#[derive(Default)]
pub(crate) struct Draft {
    /// The keys that come first, such as `description` and `catalogue`. A null is left out.
    pub settings: Vec<(&'static str, Value)>,
    pub resources: Vec<(Existing, String)>,
    pub faults: Vec<(Value, String)>,
    pub steps: Vec<(Value, String)>,
}

impl Draft {
    pub(crate) fn text(&self) -> String {
        let mut out = format!("version: {}\n", super::format::VERSION);
        for (key, value) in self.settings.iter().filter(|(_, value)| !value.is_null()) {
            yaml::entry(&mut out, 0, key, value);
        }
        let resources: Vec<_> = self.resources.iter().map(|(it, remark)| (written(it), remark.clone())).collect();
        // What people edit most comes first.
        for (key, items) in [("steps", &self.steps), ("faults", &self.faults), ("resources", &resources)] {
            if !items.is_empty() {
                out.extend(["\n", key, ":\n"]);
            }
            for (item, remark) in items {
                if !remark.is_empty() {
                    yaml::comment(&mut out, 2, remark);
                }
                yaml::item(&mut out, 2, item);
            }
        }
        out
    }
}

fn written(resource: &Existing) -> Value {
    let mut item = json!({"name": resource.name});
    item.put("owner", resource.owner.clone());
    item.put("partial", resource.is_partial.then_some(true));
    item.put("fields", Some(resource.fields.clone()).filter(|fields| fields.entries("").next().is_some()));
    item
}

/// Refuses resources that a scenario file cannot hold, before any work is spent on them.
pub(crate) fn check_size(resources: &[Existing]) -> Result<(), String> {
    if resources.iter().map(|resource| written(resource).to_string().len()).sum::<usize>() <= MOST_BYTES {
        return Ok(());
    }
    Err(format!("the {} resources pass the limit of {} MiB for a scenario", resources.len(), MOST_BYTES >> 20))
}

/// Refuses a folder that holds a scenario already, and anything that is not a folder.
pub(crate) fn check_place(folder: &Path) -> Result<(), String> {
    if folder.exists() && !folder.is_dir() {
        return Err(format!("{} is not a folder", folder.display()));
    }
    match FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.symlink_metadata().is_ok()) {
        Some(file) => Err(format!("{} exists already; remove it, or choose another folder", file.display())),
        None => Ok(()),
    }
}

/// Checks a scenario's text and saves it in a folder, which is made if need be. A failure leaves nothing behind.
pub(crate) fn save(text: &str, folder: &Path) -> Result<(), String> {
    check_place(folder)?;
    Scenario::new("", Document::read("the scenario", text.as_bytes())?, Files::None)?;
    let missing: Vec<_> = folder.ancestors().take_while(|path| !path.exists()).collect();
    let write = || crate::files::write_atomically(&folder.join(FILE_NAMES[0]), text.as_bytes());
    fs::create_dir_all(folder).and_then(|()| write()).map_err(|error| {
        missing.iter().for_each(|made| drop(fs::remove_dir(made)));
        format!("cannot write to {}: {error}", folder.display())
    })
}
