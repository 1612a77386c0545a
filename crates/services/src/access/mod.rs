//! Which permissions a call needs, and whether its caller has them.
//!
//! [`needs`] lists them for every call: the method's own, those of `needs.yaml`, those of an instance's parts
//! (`machines`), and those of Google's service `agents`. Under `--enforce-iam`, [`judge`] looks each up in the policies
//! (`grants`), and [`refusal`] words the first that is denied. `credentials` tells who signs in, and `cover` which
//! predefined roles have some permissions.

mod agents;
pub mod cover;
mod credentials;
mod denials;
mod grants;
mod kubernetes;
mod machines;
mod table;

pub use credentials::{Credential, OAUTH};
pub use denials::refusal;
pub use grants::check_account;
pub use kubernetes::kubernetes_need;

use crate::core::links::name_in;
use crate::core::{Call, Caller, Tx, hierarchy, permissions};
use fauxzone_model::world::{Json, Name};

/// The method under which `lag` rules meet the look-up of a permission.
pub const AUTHORIZE: &str = "iam.authorize";

const ACT_AS: &str = "iam.serviceAccounts.actAs";

/// A permission that a call needs on one resource.
#[derive(Clone, PartialEq)]
pub struct Need {
    pub permission: &'static str,
    pub resource: String,
    /// The project, folder or organization on which a role that has it can be granted.
    pub place: String,
    /// The address of the service agent that needs it, if the caller does not.
    pub agent: Option<String>,
    /// Set only under `--enforce-iam`.
    pub is_denied: bool,
}

/// The needs of one call, as they are found.
struct Needs<'a> {
    tx: &'a Tx<'a>,
    call: &'a Call,
    found: Vec<Need>,
}

impl Needs<'_> {
    fn add(&mut self, permission: &'static str, resource: &str) {
        self.add_for(None, permission, resource);
    }

    fn add_for(&mut self, agent: Option<&str>, permission: &'static str, resource: &str) {
        if is_public_image(self.tx, resource) {
            return;
        }
        let place = hierarchy::container(self.tx, resource).or_else(|| self.named_container());
        // It is in nothing that has a policy, so the service will not find it.
        let Some(place) = place else {
            return;
        };
        self.found.push(Need {
            permission,
            resource: resource.into(),
            place,
            agent: agent.map(String::from),
            is_denied: false,
        });
    }

    /// The container that a request names, for what is made or listed outside the names of projects.
    fn named_container(&self) -> Option<String> {
        let Call { query, body, .. } = self.call;
        if let Some(project) = query.given("project") {
            return Some(hierarchy::project(self.tx, project));
        }
        let in_query = ["parent", "parentId", "network"].map(|key| query.given(key));
        let in_body = ["parent", "network", "consumerNetwork"].map(|key| body.given(key));
        let named = in_query.into_iter().chain(in_body).flatten().next()?;
        let named = named.trim_start_matches("//cloudresourcemanager.googleapis.com/");
        hierarchy::container(self.tx, &name_in("", named))
    }

    fn add_own(&mut self) {
        let call = self.call;
        let Some(permission) = permissions::of_method(call.method.id) else {
            return;
        };
        if call.method.id != "cloudresourcemanager.projects.create" {
            return self.add(permission, &call.resource);
        }
        // Anyone may make a project that is in no organization.
        let body = &call.body;
        let in_v1 = body.given("parent.id");
        let in_v1 = in_v1.map(|id| format!("{}s/{id}", body.text("parent.type")));
        if let Some(parent) = in_v1.as_deref().or(body.given("parent")) {
            self.add(permission, parent);
        }
    }
}

/// Everyone may read and use the images of Google's public projects.
fn is_public_image(tx: &Tx, name: &str) -> bool {
    let is_about_images = matches!(name.part(3), "images") || name.part(4) == "imageFamilyViews";
    is_about_images && tx.catalogue.images.contains_key(name.project())
}

/// What a call needs, the method's own permission first.
pub fn needs(tx: &Tx, call: &Call) -> Vec<Need> {
    let mut needs = Needs {
        tx,
        call,
        found: Vec::new(),
    };
    needs.add_own();
    if !call.is_read() {
        table::add(&mut needs);
        machines::add(&mut needs);
        agents::add(&mut needs);
    }
    let mut found = needs.found;
    if found.len() > 1 {
        let mut seen = std::collections::HashSet::new();
        found.retain(|it| seen.insert((it.permission, it.resource.clone(), it.agent.clone())));
    }
    found
}

/// The positions of the needs that are denied.
pub fn judge(tx: &Tx, caller: &Caller, needs: &[Need]) -> Vec<usize> {
    let is_denied = |position: &usize| {
        let need = &needs[*position];
        let agent = need.agent.as_deref().map(Caller::account);
        !grants::allows(tx, agent.as_ref().unwrap_or(caller), need)
    };
    (0..needs.len()).filter(is_denied).collect()
}

/// A call of `testIamPermissions` without the permissions that its caller lacks.
pub fn with_held_permissions(tx: &Tx, call: &Call) -> Call {
    let is_held = |permission: &str| grants::holds(tx, &call.caller, permission, &call.resource);
    let mut narrowed = call.clone();
    for holder in [&mut narrowed.body, &mut narrowed.query] {
        holder.discard("permissions", |permission| !is_held(permission.text("")));
    }
    narrowed
}
