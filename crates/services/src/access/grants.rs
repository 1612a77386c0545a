//! Looks a permission up in the allow and deny policies of a resource and of all that it is in.

use super::Need;
use super::machines::account;
use crate::core::expression::Expression;
use crate::core::policy::POLICY;
use crate::core::{ApiError, Caller, Result, Tx, hierarchy, roles};
use fauxzone_model::world::{Glob, Json, Name};
use serde_json::{Value, json};

/// A bucket's members that stand for whoever has a basic role on a project.
const ROLE_HOLDERS: [(&str, &str); 3] = [
    ("projectEditor", "roles/editor"),
    ("projectOwner", "roles/owner"),
    ("projectViewer", "roles/viewer"),
];

/// Whether a caller has a permission on a resource.
struct Question<'a> {
    tx: &'a Tx<'a>,
    caller: &'a Caller,
    permission: &'a str,
    resource: &'a str,
    /// The resource's container. The resource itself may be yet to be made.
    place: &'a str,
}

pub(super) fn allows(tx: &Tx, caller: &Caller, need: &Need) -> bool {
    let question = Question {
        tx,
        caller,
        permission: need.permission,
        resource: &need.resource,
        place: &need.place,
    };
    question.answer()
}

pub(super) fn holds(tx: &Tx, caller: &Caller, permission: &str, resource: &str) -> bool {
    let question = Question {
        tx,
        caller,
        permission,
        resource,
        place: &hierarchy::container(tx, resource).unwrap_or_default(),
    };
    question.answer()
}

/// Refuses a service account that has been disabled. The words are from memory.
pub fn check_account(tx: &Tx, caller: &Caller) -> Result<()> {
    if let Some(address) = caller.member().strip_prefix("serviceAccount:")
        && let Some(account) = tx.record(&account(tx, address))
        // It is searched as text, since this is on the path of every call.
        && account.json.contains(r#""disabled":true"#)
    {
        return Err(ApiError::new(
            401,
            "Request had invalid authentication credentials. Expected OAuth 2 access token, login cookie or other valid \
             authentication credential.",
        ));
    }
    Ok(())
}

impl Question<'_> {
    /// The default user has every permission, so that no policy can lock a test out.
    fn answer(&self) -> bool {
        self.caller.is_default() || (self.is_allowed() && !self.is_denied())
    }

    fn is_allowed(&self) -> bool {
        let mut name = self.resource;
        while name.len() > self.place.len() || name.starts_with("b/") {
            if self.is_allowed_by(name) {
                return true;
            }
            name = name.parent();
        }
        let mut containers = hierarchy::containers(self.tx, self.place);
        containers.any(|container| self.is_allowed_by(&container))
    }

    fn is_allowed_by(&self, name: &str) -> bool {
        bindings(self.tx, name).iter().any(|binding| {
            self.is_among(binding)
                && self.is_in_role(binding.text("role"))
                && self.meets(binding.given("condition.expression"))
        })
    }

    fn is_among(&self, binding: &Value) -> bool {
        let mut members = binding.list("members").iter();
        members.any(|member| self.is_member(member.text("")))
    }

    /// Nothing is known of who is in a Google group.
    fn is_member(&self, member: &str) -> bool {
        let (kind, id) = member.split_once(':').unwrap_or((member, ""));
        if let Some((_, role)) = ROLE_HOLDERS.iter().find(|(known, _)| *known == kind) {
            let project = hierarchy::project(self.tx, id);
            let mut with_role = bindings(self.tx, &project)
                .iter()
                .filter(|it| it.at("role") == role);
            return with_role.any(|it| {
                it.texts("members")
                    .iter()
                    .any(|member| self.caller.is(member))
            });
        }
        match kind {
            "allUsers" => true,
            "allAuthenticatedUsers" => !self.caller.member().starts_with("principal"),
            "domain" => {
                let own = self.caller.member();
                own.starts_with("user:") && own.ends_with(&format!("@{id}"))
            }
            _ => self.caller.is(member),
        }
    }

    fn is_in_role(&self, role: &str) -> bool {
        if role.starts_with("roles/") {
            return roles::includes(&self.tx.catalogue, role, self.permission);
        }
        let Some(custom) = self.tx.text_of(role) else {
            return false;
        };
        // A role of hundreds of permissions is searched as text, since this is on the path of every call.
        let lists_it = |record: &fauxzone_model::world::Record| {
            let (_, rest) = record
                .json
                .split_once("\"includedPermissions\":[")
                .unwrap_or_default();
            let (list, _) = rest.split_once(']').unwrap_or_default();
            list.contains(&format!("\"{}\"", self.permission))
        };
        self.tx.record(role).is_some_and(lists_it)
            && custom.at("deleted") != true
            && custom.at("stage") != "DISABLED"
    }

    /// A condition that cannot be evaluated does not hold.
    fn meets(&self, condition: Option<&str>) -> bool {
        let Some(text) = condition else {
            return true;
        };
        let variables = json!({"resource": attributes(self.permission, self.resource)});
        let holds =
            Expression::parse(text).and_then(|it| it.holds(self.tx, self.place, &variables));
        holds.unwrap_or_default()
    }

    fn is_denied(&self) -> bool {
        hierarchy::containers(self.tx, self.place).any(|container| {
            let policies = self.tx.documents(&(container + "/denypolicies"));
            let mut rules = policies.iter().flat_map(|policy| policy.list("rules"));
            rules.any(|rule| self.is_denied_by(rule.at("denyRule")))
        })
    }

    fn is_denied_by(&self, rule: &Value) -> bool {
        let permission = format!(
            "{}/{}",
            host_of(self.permission),
            without_service(self.permission)
        );
        let has_permission = |field| {
            let mut globs = rule.list(field).iter();
            globs.any(|glob| Glob::matches_text(glob.text(""), &permission))
        };
        let has_caller = |field| {
            rule.list(field)
                .iter()
                .any(|it| self.is_principal(it.text("")))
        };
        has_permission("deniedPermissions")
            && !has_permission("exceptionPermissions")
            && has_caller("deniedPrincipals")
            && !has_caller("exceptionPrincipals")
            && self.meets(rule.given("denialCondition.expression"))
    }

    /// Deny policies spell members in their own way.
    fn is_principal(&self, principal: &str) -> bool {
        let account =
            principal.strip_prefix("principal://iam.googleapis.com/projects/-/serviceAccounts/");
        match account.or(principal.strip_prefix("principal://goog/subject/")) {
            Some(address) => self.caller.address().eq_ignore_ascii_case(address),
            None => principal == "principalSet://goog/public:all" || self.caller.is(principal),
        }
    }
}

fn bindings<'a>(tx: &'a Tx, name: &str) -> &'a [Value] {
    let policy = match name.strip_prefix("organizations/") {
        Some(id) if !id.contains('/') => {
            tx.note_json(&format!("~organizationPolicies/{id}"), POLICY)
        }
        _ => tx.note_json(name, POLICY),
    };
    policy.list("bindings")
}

/// The service that a permission starts with, such as `compute`.
pub(super) fn service_of(permission: &str) -> &str {
    permission.split('.').next().unwrap_or_default()
}

fn without_service(permission: &str) -> &str {
    let parts = permission.split_once('/').or(permission.split_once('.'));
    parts.unwrap_or_default().1
}

fn host_of(permission: &str) -> String {
    match service_of(permission) {
        "resourcemanager" => "cloudresourcemanager.googleapis.com".into(),
        service => format!("{service}.googleapis.com"),
    }
}

/// What a condition knows of a resource. The forms are those of Google's reference of resource attributes, from memory.
fn attributes(permission: &str, resource: &str) -> Value {
    let is_list = permission.ends_with(".list");
    let name = match resource.strip_prefix("b/") {
        Some(rest) if is_list => format!("projects/_/buckets/{}", rest.part(0)),
        Some(rest) => format!(
            "projects/_/buckets/{}",
            rest.replacen("/o/", "/objects/", 1)
        ),
        None if is_list => format!("projects/{}", resource.project()),
        None if resource.zone().is_some() => resource.replacen("/locations/", "/zones/", 1),
        None => resource.into(),
    };
    let collection = if name.contains("/objects/") {
        "objects"
    } else {
        name.collection()
    };
    let host = match collection {
        "folders" | "organizations" | "projects" => host_of("resourcemanager"),
        _ => host_of(permission),
    };
    let mut kind = crate::core::singular(collection);
    if let Some(initial) = kind.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    json!({"name": name, "service": host, "type": format!("{host}/{kind}")})
}
