//! A scenario's text: writes it from resources and faults, wherever they came from, and reads it.

mod document;
pub mod yaml;

pub use document::Document;

use serde_json::{Value, json};

use fauxzone_model::world::{Json, Name};
use fauxzone_services::adoption::Existing;

/// The scenario format that this release writes, and the largest file that it reads.
pub const VERSION: u64 = 1;
pub const MOST_BYTES: usize = 4 << 20;

/// A scenario in the making. Each resource and fault has a remark to stand above it, which may be empty.
#[derive(Default)]
pub struct Draft {
    /// The keys that come first, such as `description` and `catalogue`. A null is left out.
    pub settings: Vec<(&'static str, Value)>,
    pub resources: Vec<(Existing, String)>,
    pub faults: Vec<(Value, String)>,
    pub steps: Vec<(Value, String)>,
}

impl Draft {
    pub fn text(&self) -> String {
        let mut out = format!("version: {VERSION}\n");
        for (key, value) in self.settings.iter().filter(|(_, value)| !value.is_null()) {
            yaml::entry(&mut out, 0, key, value);
        }
        let resources: Vec<_> = self
            .resources
            .iter()
            .map(|(it, remark)| (written(it), remark.clone()))
            .collect();
        // What people edit most comes first.
        for (key, items) in [
            ("steps", &self.steps),
            ("faults", &self.faults),
            ("resources", &resources),
        ] {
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
    item.put(
        "fields",
        Some(resource.fields.clone()).filter(|fields| fields.entries("").next().is_some()),
    );
    item
}

/// Refuses a text that would be refused when it is read.
pub fn check_text(text: &str) -> Result<(), String> {
    Document::read("the scenario", text.as_bytes()).map(drop)
}

/// Refuses resources that a scenario file cannot hold, before any work is spent on them.
pub fn check_size(resources: &[Existing]) -> Result<(), String> {
    if resources
        .iter()
        .map(|resource| written(resource).to_string().len())
        .sum::<usize>()
        <= MOST_BYTES
    {
        return Ok(());
    }
    Err(format!(
        "the {} resources pass the limit of {} MiB for a scenario",
        resources.len(),
        MOST_BYTES >> 20
    ))
}

/// Drops what follows from a resource's name or from other resources.
pub fn shorten(resource: &mut Existing, has_pools: bool) {
    let derived: &[&str] = match resource.name.collection() {
        "clusters" if has_pools => &["currentNodeCount", "instanceGroupUrls", "nodeConfig"],
        "networks" => &["subnetworks"],
        "projects" => &["quotas"],
        _ => &[],
    };
    ["kind", "selfLink"]
        .iter()
        .chain(derived)
        .for_each(|field| drop(resource.fields.pull(field)));
    if [resource.name.leaf(), &resource.name].contains(&resource.fields.text("name")) {
        resource.fields.pull("name");
    }
}
