//! What a resource inherits policies and tags from: its project, that project's folders, and their organization.

use super::Tx;
use fauxzone_model::world::{Json, Name, Note, project_number};
use serde_json::Value;

/// The folder or organization that a project is in.
pub const PARENT: Note<String> = Note::new("details.parent");

/// Google nests folders ten deep. A snapshot may hold a cycle.
const MOST_LEVELS: usize = 16;

/// The project, folder or organization that a name is, or is directly in.
pub fn container(tx: &Tx, name: &str) -> Option<String> {
    match name.part(0) {
        "projects" if name.part(1).parse::<u64>().is_ok() => Some(project(tx, name.part(1))),
        "billingAccounts" | "folders" | "organizations" | "projects" => {
            Some([name.part(0), name.part(1)].join("/"))
        }
        // The record that holds an organization's IAM policy.
        "~organizationPolicies" => Some(format!("organizations/{}", name.part(1))),
        "b" => {
            let bucket = tx.get(&format!("b/{}", name.part(1)))?;
            Some(project(tx, bucket.given("projectNumber")?))
        }
        // A tag's value is in its key.
        "tagValues" => {
            let key = tx.get(&format!("tagValues/{}", name.part(1)))?;
            stated_parent(tx, key.given("parent")?)
        }
        "tagKeys" => stated_parent(tx, &format!("tagKeys/{}", name.part(1))),
        _ => stated_parent(tx, name),
    }
}

/// The name of the project that has this id or number.
pub fn project(tx: &Tx, id: &str) -> String {
    match tx.world.find(id) {
        Some(project) => format!("projects/{}", project.id),
        None => format!("projects/{id}"),
    }
}

/// The names of the projects that have been used, which it locks. Calls also name what is not the user's project: `-`,
/// a number whose project is unknown, a project of public images, or the tenant of one of Google's services.
pub fn projects(tx: &Tx) -> Vec<String> {
    let mut names = Vec::new();
    for project in tx.world.projects() {
        let id = &*project.id;
        let is_id = id.contains(char::is_alphabetic);
        let is_tenant = id.ends_with("-tp")
            && tx.exists(&format!("projects/{id}/global/networks/servicenetworking"));
        if is_id && !is_tenant && !tx.catalogue.images.contains_key(id) {
            names.push(format!("projects/{id}"));
        }
    }
    names
}

fn stated_parent(tx: &Tx, name: &str) -> Option<String> {
    let document = tx.get(name)?;
    let parent = document.given("parent")?;
    match parent.strip_prefix("projects/") {
        Some(id) => Some(project(tx, id)),
        None => Some(parent.into()),
    }
}

/// A resource's container and those above it, the nearest first. Each is looked up only when it is asked for, because
/// folders are behind another lock than projects.
pub fn containers<'a>(tx: &'a Tx, name: &str) -> impl Iterator<Item = String> + use<'a> {
    let mut first = container(tx, name);
    let mut last: Option<String> = None;
    let next = move || {
        last = first.take().or_else(|| above(tx, last.as_deref()?));
        last.clone()
    };
    std::iter::from_fn(next).take(MOST_LEVELS)
}

fn above(tx: &Tx, container: &str) -> Option<String> {
    match container.part(0) {
        "projects" => tx.note(container, PARENT),
        "folders" => stated_parent(tx, container),
        _ => None,
    }
}

/// A tag's value, which is bound to a container.
#[derive(Clone)]
pub struct Tag {
    /// As in `tagKeys/1`.
    pub key_id: String,
    /// As in `tagValues/2`.
    pub value_id: String,
    /// As in `123/environment/test`.
    pub namespaced_name: String,
}

impl Tag {
    /// An entry of a request's `resourceManagerTags`, which has ids or else a namespaced key and a short name.
    pub fn given(tx: &Tx, key: &str, value: &str) -> Self {
        let namespaced_name = format!("{key}/{value}");
        let is_it = |stored: &Value| {
            stored.text("name") == value || stored.text("namespacedName") == namespaced_name
        };
        match tx.documents("tagValues").into_iter().find(is_it) {
            Some(stored) => Self {
                key_id: stored.text("parent").into(),
                value_id: stored.text("name").into(),
                namespaced_name: stored.text("namespacedName").into(),
            },
            None => Self {
                key_id: key.into(),
                value_id: value.into(),
                namespaced_name,
            },
        }
    }
}

/// The tags that a resource has from its containers. Of two values of a key, the nearer counts.
pub fn tags(tx: &Tx, name: &str) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    for container in containers(tx, name) {
        let mut spellings = vec![container.clone()];
        if container.part(0) == "projects" {
            spellings.push(format!("projects/{}", project_number(container.leaf())));
        }
        for spelling in spellings {
            let full_name = format!("//cloudresourcemanager.googleapis.com/{spelling}");
            let bindings = format!("tagBindings/{}/tagValues", full_name.replace('/', "%2F"));
            for binding in tx.documents(&bindings) {
                let value_id = binding.text("tagValue");
                let key_id = tx.owner(value_id).unwrap_or_default();
                if tags.iter().all(|tag| tag.key_id != *key_id) {
                    tags.push(Tag {
                        key_id: key_id.to_string(),
                        value_id: value_id.into(),
                        namespaced_name: binding.text("tagValueNamespacedName").into(),
                    });
                }
            }
        }
    }
    tags
}
