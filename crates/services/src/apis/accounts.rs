//! IAM's methods, and its service accounts.

use super::{identity_pools, keys, roles};
use crate::core::identity::{ACCESS_TOKEN, default_service_account};
use crate::core::links::in_project;
use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::{self, Standard, Verb, stored_page, stored_policy};
use fauxzone_model::world::{Json, Name, is_label, later};
use jiff::SignedDuration;
use serde_json::{Value, json};

pub static IAM: Standard = Standard {
    name: "iam",
    package: "google.iam",
    collections: &[
        ("managedIdentities", &identity_pools::MEMBERS),
        ("namespaces", &identity_pools::MEMBERS),
        ("providers", &identity_pools::PROVIDERS),
        ("workloadIdentityPools", &identity_pools::POOLS),
    ],
    subject,
    seed,
    is_heavy: |name| name.leaf() == "keys",
    verbs: &[
        ("organizations.roles.create", Verb::Json(roles::serve)),
        ("organizations.roles.get", Verb::Json(roles::serve)),
        ("organizations.roles.list", Verb::Json(roles::serve)),
        ("organizations.roles.patch", Verb::Json(roles::serve)),
        ("organizations.roles.delete", Verb::Json(roles::serve)),
        ("organizations.roles.undelete", Verb::Json(roles::serve)),
        ("projects.roles.create", Verb::Json(roles::serve)),
        ("projects.roles.get", Verb::Json(roles::serve)),
        ("projects.roles.list", Verb::Json(roles::serve)),
        ("projects.roles.patch", Verb::Json(roles::serve)),
        ("projects.roles.delete", Verb::Json(roles::serve)),
        ("projects.roles.undelete", Verb::Json(roles::serve)),
        (
            "projects.serviceAccounts.keys.create",
            Verb::Json(keys::create),
        ),
        ("projects.serviceAccounts.keys.list", Verb::Json(keys::list)),
        ("projects.serviceAccounts.keys.get", Verb::Json(keys::serve)),
        (
            "projects.serviceAccounts.keys.enable",
            Verb::Json(keys::serve),
        ),
        (
            "projects.serviceAccounts.keys.disable",
            Verb::Json(keys::serve),
        ),
        (
            "projects.serviceAccounts.keys.delete",
            Verb::Json(keys::serve),
        ),
        (
            "projects.locations.workloadIdentityPools.listAttestationRules",
            ATTESTATION,
        ),
        (
            "projects.locations.workloadIdentityPools.setAttestationRules",
            ATTESTATION,
        ),
        (
            "projects.locations.workloadIdentityPools.namespaces.managedIdentities.listAttestationRules",
            ATTESTATION,
        ),
        (
            "projects.locations.workloadIdentityPools.namespaces.managedIdentities.setAttestationRules",
            ATTESTATION,
        ),
        ("projects.serviceAccounts.create", Verb::Json(create)),
        (
            "projects.serviceAccounts.get",
            Verb::Json(|tx, call| load(tx, &call.resource)),
        ),
        ("projects.serviceAccounts.list", Verb::Json(list)),
        ("projects.serviceAccounts.patch", Verb::Json(change)),
        ("projects.serviceAccounts.update", Verb::Json(change)),
        ("projects.serviceAccounts.enable", Verb::Json(change)),
        ("projects.serviceAccounts.disable", Verb::Json(change)),
        ("projects.serviceAccounts.delete", Verb::Json(delete)),
        (
            "projects.serviceAccounts.getIamPolicy",
            Verb::Json(stored_policy),
        ),
        (
            "projects.serviceAccounts.setIamPolicy",
            Verb::Json(stored_policy),
        ),
        (
            "projects.serviceAccounts.testIamPermissions",
            Verb::Json(stored_policy),
        ),
    ],
    ..Standard::USUAL
};

pub static CREDENTIALS: Standard = Standard {
    name: "iamcredentials",
    subject,
    verbs: &[(
        "projects.serviceAccounts.generateAccessToken",
        Verb::Json(impersonate),
    )],
    ..Standard::USUAL
};

const ATTESTATION: Verb = Verb::Whole(identity_pools::attestation_rules);
const DOMAIN: &str = ".iam.gserviceaccount.com";

/// The project `-` stands for the one in an account's address.
fn subject(call: &Call, path: &str) -> String {
    let id = |field| call.body.text(field).replace('/', "%2F");
    match (path.leaf(), call.action()) {
        ("serviceAccounts", "create") => {
            return format!("{path}/{}@{}{DOMAIN}", id("accountId"), path.project());
        }
        ("roles", "create") => return format!("{path}/{}", id("roleId")),
        _ => {}
    }
    let (user, domain) = path.part(3).split_once('@').unwrap_or_default();
    match domain
        .strip_suffix(DOMAIN)
        .or(user.strip_suffix("-compute"))
    {
        Some(project) if path.project() == "-" => in_project(path, project),
        _ => standard::subject(call, path),
    }
}

fn store(tx: &mut Tx, name: &str, mut account: Value) -> Value {
    let id = format!("10{}", tx.chance().id());
    let identity = json!({"email": name.leaf(), "etag": "MDEwMjE5MjA=", "name": name, "oauth2ClientId": id, "projectId": name.project(), "uniqueId": id});
    json_patch::merge(&mut account, &identity);
    tx.store(&IAM, name, &account);
    account
}

/// Makes the account that Compute instances run as by default.
fn seed(tx: &mut Tx) {
    let name = format!(
        "projects/{}/serviceAccounts/{}",
        tx.project.id,
        default_service_account(tx.project)
    );
    store(
        tx,
        &name,
        json!({"displayName": "Compute Engine default service account"}),
    );
}

fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    let id = call.body.text("accountId");
    if !is_label(id, 6..=30) {
        return Err(ApiError::bad_request(format!(
            "The account ID \"{id}\" must have 6 to 30 characters and match [a-z]([-a-z0-9]*[a-z0-9])."
        )));
    }
    if tx.exists(&call.resource) {
        return Err(ApiError::new(
            409,
            format!(
                "Service account {id} already exists within project projects/{}.",
                tx.project.id
            ),
        ));
    }
    let mut account = json!({});
    account.copy(
        call.body.at("serviceAccount"),
        &["description", "displayName"],
    );
    Ok(store(tx, &call.resource, account))
}

fn all(tx: &Tx) -> Vec<Value> {
    tx.documents(&format!("projects/{}/serviceAccounts", tx.project.id))
}

pub(super) fn load(tx: &Tx, name: &str) -> Result<Value> {
    let by_id = || {
        all(tx)
            .into_iter()
            .find(|account| account.text("uniqueId") == name.leaf())
    };
    tx.get(name)
        .or_else(by_id)
        .ok_or_else(|| ApiError::new(404, "Unknown service account"))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    stored_page(tx, call, &call.resource, "accounts", Some)
}

fn change(tx: &mut Tx, call: &Call) -> Result<Value> {
    let mut account = load(tx, &call.resource)?;
    match call.action() {
        "update" => account.put("displayName", call.body.text("displayName")),
        "patch" => {
            for (field, spelling) in [("description", "description"), ("displayName", "display")] {
                if call.body.text("updateMask").contains(spelling) {
                    account.put(field, call.body.at("serviceAccount").text(field));
                }
            }
        }
        action => account.put("disabled", action == "disable"),
    }
    tx.store(&IAM, account.text("name"), &account);
    Ok(account)
}

fn delete(tx: &mut Tx, call: &Call) -> Result<Value> {
    let account = load(tx, &call.resource)?;
    tx.destroy(account.text("name"))?;
    Ok(json!({}))
}

fn impersonate(tx: &mut Tx, _: &Call) -> Result<Value> {
    let expiry = later(
        tx.now.max(jiff::Timestamp::now()),
        SignedDuration::from_hours(1),
    );
    Ok(json!({"accessToken": ACCESS_TOKEN, "expireTime": format!("{expiry:.0}")}))
}
