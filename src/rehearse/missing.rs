//! The resources that Terraform's errors say do not exist, and the scenario that would supply them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use super::calls::{self, Failed};
use super::losses::Inventory;
use super::terraform::Diagnostic;
use fauxzone_model::world::{Json, Name};
use fauxzone_server::journal::Entry;
use fauxzone_services::adoption;

const WORDS: [&str; 4] = [
    "not found",
    "cannot be found",
    "does not exist",
    "Could not find",
];

fn says_missing(text: &str) -> bool {
    WORDS.iter().any(|words| text.contains(words))
}

/// The resource of a project that an error is about the lack of, after those around it that are lacking too.
pub(super) fn names(error: &Diagnostic, entries: &[Entry], existing: &Inventory) -> Vec<String> {
    let Some(innermost) = sought(error, entries) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    let mut name = innermost.as_str();
    while name.collection() != "projects" && adoption::getter(name).is_some() && !existing.has(name)
    {
        names.insert(0, name.to_owned());
        name = name.parent().parent();
    }
    names
}

fn sought(error: &Diagnostic, entries: &[Entry]) -> Option<String> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"projects/[\w./@-]*\w").expect("the pattern is valid"));
    let Failed { entry, message } = failed_call(error, entries)?;
    // What Google itself lacks, such as a machine type, is no gap of the rehearsal's.
    let is_googles = entry.trace.lacked.is_some() || !entry.trace.faults.is_empty();
    if is_googles || (entry.status != 404 && !says_missing(&message)) {
        return None;
    }
    let resource = &*entry.trace.resource;
    if entry.verb.is_safe() {
        let first_version = resource.replace("/versions/latest", "/versions/1");
        return Some(first_version.replace("/images/family/", "/images/"));
    }
    if let Some(name) = network_of_cluster(entry, &message) {
        return Some(name);
    }
    let name = match NAME.find(&message) {
        // GKE's errors spell a cluster's name in the old way.
        Some(name) if name.as_str().contains("/clusters/") => {
            name.as_str().replace("/zones/", "/locations/")
        }
        Some(name) => name.as_str().into(),
        None if entry.status != 404 => return None,
        // Storage's errors name nothing.
        None if resource.part(0) == "b" => format!("b/{}", resource.part(1)),
        None if entry.trace.method.is_some_and(calls::is_creation) => {
            resource.parent().parent().into()
        }
        None => resource.into(),
    };
    Some(name)
}

/// GKE's errors give only the id of a network or a subnetwork, so the request has to say where it is.
fn network_of_cluster(entry: &Entry, message: &str) -> Option<String> {
    let cluster = &*entry.trace.resource;
    let (field, scope) = match message.split_once(" \"")? {
        ("Network", _) => ("network", "global".into()),
        ("Subnetwork", _) => ("subnetwork", format!("regions/{}", cluster.region())),
        _ => return None,
    };
    let request: Value = serde_json::from_slice(&entry.request).ok()?;
    let given = request["cluster"].given(field)?.relative();
    if given.starts_with("projects/") {
        return Some(given.into());
    }
    let project = cluster.project();
    Some(format!(
        "projects/{project}/{scope}/{field}s/{}",
        given.leaf()
    ))
}

fn failed_call<'a>(error: &Diagnostic, entries: &'a [Entry]) -> Option<Failed<'a>> {
    if let Some(failed) = calls::behind(&error.text, entries) {
        return Some(failed);
    }
    // The provider words some errors itself. It tries a name as an image's before it tries it as a family's.
    let is_vain_read = |entry: &&Entry| {
        entry.status == 404
            && entry.verb.is_safe()
            && calls::mentions(&error.text, entry.trace.resource.leaf())
    };
    let entry = entries.iter().find(is_vain_read)?;
    says_missing(&error.text).then(|| Failed {
        entry,
        message: String::new(),
    })
}

/// Lines to follow an error.
pub(super) fn how_to_supply(names: impl IntoIterator<Item = String>) -> String {
    let mut text = String::from(
        "\nIf these exist in the real project, describe them in a file and give it as --scenario:",
    );
    text += "\n  version: 1\n  resources:";
    for name in BTreeSet::from_iter(names) {
        let mut resource = json!({"name": name, "partial": true});
        if name.collection() == "images" {
            resource["fields"] = json!({"family": name.leaf()});
        }
        text += &format!("\n    - {resource}");
    }
    text
}
