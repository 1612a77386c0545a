//! How one API's resource names another's.

use fauxzone_model::world::{Name, project_number};

/// The relative name in a URL or a full name, such as `//HOST/NAME`. The project of `from` goes by its id there.
pub fn name_in(from: &str, text: &str) -> String {
    let start = ["projects/", "organizations/"]
        .iter()
        .filter_map(|root| text.find(root))
        .min();
    let name = &text[start.unwrap_or_default()..];
    if !from.project().is_empty() && name.project() == project_number(from.project()).to_string() {
        return in_project(name, from.project());
    }
    name.into()
}

/// The same where the text may be a bare id, in a collection of the project of `from`.
pub fn name_or_id_in(from: &str, collection: &str, text: &str) -> String {
    if text.contains('/') {
        name_in(from, text)
    } else {
        format!("projects/{}/{collection}/{text}", from.project())
    }
}

/// The name of the service account that has this address, if it is one that a project has made.
pub fn account_name(address: &str) -> Option<String> {
    let (_, domain) = address.split_once('@')?;
    let project = domain.strip_suffix(".iam.gserviceaccount.com")?;
    Some(["projects", project, "serviceAccounts", address].join("/"))
}

/// A name with its project spelt in another way.
pub fn in_project(name: &str, project: &str) -> String {
    name.replacen(
        &format!("projects/{}", name.project()),
        &format!("projects/{project}"),
        1,
    )
}

/// A name with its project given by number.
pub fn numbered(name: &str) -> String {
    in_project(name, &project_number(name.project()).to_string())
}
