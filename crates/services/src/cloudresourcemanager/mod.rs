//! Resource Manager: projects, the folders and organizations above them, liens and tags. This file maps each method to the
//! module that serves it.

mod constraints;
mod folders;
mod liens;
mod organizations;
mod project_search;
mod projects;
mod tag_bindings;
mod tags;

use crate::core::Call;
use crate::standard::{self, Standard, Verb, stored_policy};
use fauxzone_model::world::Json;
use folders::Folders;
use tags::Tags;

pub static API: Standard = Standard {
    hooks: &[
        ("folders", &Folders),
        ("tagKeys", &Tags),
        ("tagValues", &Tags),
    ],
    subject,
    // 2i2c-org/infrastructure#488
    denied: Some(|_| "The caller does not have permission".into()),
    references: tag_bindings::references,
    verbs: &[
        ("folders.move", Verb::Whole(folders::relocate)),
        ("liens.create", Verb::Json(liens::create)),
        ("liens.delete", Verb::Json(liens::delete)),
        ("liens.get", Verb::Json(liens::get)),
        ("liens.list", Verb::Json(liens::list)),
        ("organizations.get", Verb::Json(organizations::serve)),
        (
            "organizations.getIamPolicy",
            Verb::Json(organizations::serve),
        ),
        (
            "organizations.setIamPolicy",
            Verb::Json(organizations::serve),
        ),
        (
            "organizations.testIamPermissions",
            Verb::Json(organizations::serve),
        ),
        ("organizations.search", Verb::Json(organizations::search)),
        ("projects.getAncestry", Verb::Json(projects::ancestry)),
        ("projects.list", Verb::Json(project_search::list)),
        ("projects.search", Verb::Json(project_search::list)),
        ("projects.create", Verb::Whole(projects::create)),
        ("projects.get", Verb::Json(projects::get)),
        ("projects.update", Verb::Json(projects::update)),
        ("projects.delete", Verb::Whole(projects::delete)),
        ("projects.undelete", Verb::Whole(projects::undelete)),
        ("projects.getIamPolicy", Verb::Generic(stored_policy)),
        ("projects.setIamPolicy", Verb::Generic(stored_policy)),
        ("projects.testIamPermissions", Verb::Generic(stored_policy)),
        ("folders.clearOrgPolicy", Verb::Json(constraints::serve)),
        (
            "folders.getEffectiveOrgPolicy",
            Verb::Json(constraints::serve),
        ),
        ("folders.getOrgPolicy", Verb::Json(constraints::serve)),
        ("folders.listOrgPolicies", Verb::Json(constraints::serve)),
        ("folders.setOrgPolicy", Verb::Json(constraints::serve)),
        (
            "organizations.clearOrgPolicy",
            Verb::Json(constraints::serve),
        ),
        (
            "organizations.getEffectiveOrgPolicy",
            Verb::Json(constraints::serve),
        ),
        ("organizations.getOrgPolicy", Verb::Json(constraints::serve)),
        (
            "organizations.listOrgPolicies",
            Verb::Json(constraints::serve),
        ),
        ("organizations.setOrgPolicy", Verb::Json(constraints::serve)),
        ("projects.clearOrgPolicy", Verb::Json(constraints::serve)),
        (
            "projects.getEffectiveOrgPolicy",
            Verb::Json(constraints::serve),
        ),
        ("projects.getOrgPolicy", Verb::Json(constraints::serve)),
        ("projects.listOrgPolicies", Verb::Json(constraints::serve)),
        ("projects.setOrgPolicy", Verb::Json(constraints::serve)),
        ("tagBindings.create", Verb::Whole(tag_bindings::create)),
        ("tagBindings.list", Verb::Json(tag_bindings::list)),
        ("tagBindings.delete", Verb::Whole(tag_bindings::delete)),
        ("tagKeys.getNamespaced", Verb::Json(tags::get_namespaced)),
        ("tagValues.getNamespaced", Verb::Json(tags::get_namespaced)),
    ],
    ..Standard::new("cloudresourcemanager")
};

fn subject(call: &Call, path: &str) -> String {
    match call.method.id {
        "cloudresourcemanager.projects.create" => {
            format!(
                "projects/{}",
                call.body.text("projectId").replace('/', "%2F")
            )
        }
        "cloudresourcemanager.tagBindings.delete" => tag_bindings::in_path(path),
        id if id.contains(".liens.") => liens::subject(call, path),
        _ => standard::subject(call, path),
    }
}
