//! Folders, lists of projects and tag bindings; IAM's roles, keys and pools; and service identities.

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde_json::{Value, json};

use crate::support::{Api, ok, refused};

const MANAGER: &str = "/cloudresourcemanager/v3";

fn made(api: &Api, collection: &str, body: Value) -> String {
    ok(api.post(&format!("{MANAGER}/{collection}"), body))["response"]["name"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_folder_is_deleted_only_when_empty_and_is_kept_afterwards() {
    let api = Api::start();
    let team = json!({"parent": "organizations/1", "displayName": "Team"});
    let outer = made(&api, "folders", team.clone());
    refused(
        api.post(&format!("{MANAGER}/folders"), team.clone()),
        400,
        "uniqueness",
    );
    let inner = made(
        &api,
        "folders",
        json!({"parent": outer, "displayName": "Team"}),
    );
    refused(
        api.post(
            &format!("{MANAGER}/{outer}:move"),
            json!({"destinationParent": inner}),
        ),
        400,
        "inside itself",
    );
    made(
        &api,
        "projects",
        json!({"projectId": "team-prod", "parent": inner}),
    );
    for folder in [&outer, &inner] {
        refused(api.delete(&format!("{MANAGER}/{folder}")), 400, "not empty");
    }
    for name in ["projects/team-prod", &inner, &outer] {
        ok(api.delete(&format!("{MANAGER}/{name}")));
    }
    assert_eq!(
        ok(api.get(&format!("{MANAGER}/{outer}")))["state"],
        "DELETE_REQUESTED"
    );
    assert_eq!(
        ok(api.get(&format!("{MANAGER}/folders?parent=organizations/1"))),
        json!({})
    );
    made(&api, "folders", team);
    refused(
        api.post(&format!("{MANAGER}/{outer}:undelete"), json!({})),
        400,
        "uniqueness",
    );
}

#[test]
fn projects_are_listed_by_their_filter() {
    let api = Api::start();
    for (id, stage) in [
        ("team-prod", "prod"),
        ("team-test", "test"),
        ("other-tp", "prod"),
    ] {
        made(
            &api,
            "projects",
            json!({"projectId": id, "parent": "folders/7", "labels": {"stage": stage}}),
        );
    }
    assert_eq!(
        ok(api.get("/cloudbilling/v1/projects/team-prod/billingInfo"))["billingEnabled"],
        Value::Null
    );
    let list = |filter: &str| {
        api.get(&format!(
            "/cloudresourcemanager/v1/projects?filter={filter}"
        ))
    };
    let count = |filter| ok(list(filter))["projects"].as_array().map_or(0, Vec::len);
    assert_eq!(
        [
            "parent.id:7",
            "id:TEAM*",
            "id:team*+labels.stage:prod",
            "labels.owner:*"
        ]
        .map(count),
        [3, 2, 1, 0]
    );
    refused(list("id:a+OR+id:b"), 501, "OR");
}

#[test]
fn a_resource_has_one_value_of_a_tag_and_keeps_it_from_deletion() {
    let api = Api::start();
    let key = made(
        &api,
        "tagKeys",
        json!({"parent": "organizations/1", "shortName": "stage"}),
    );
    let [first, second] =
        ["a", "b"].map(|name| made(&api, "tagValues", json!({"parent": key, "shortName": name})));
    let parent = "//cloudresourcemanager.googleapis.com/projects/5";
    let binding = made(
        &api,
        "tagBindings",
        json!({"parent": parent, "tagValueNamespacedName": "1/stage/a"}),
    );
    refused(
        api.post(
            &format!("{MANAGER}/tagBindings"),
            json!({"parent": parent, "tagValue": second}),
        ),
        409,
        &key,
    );
    refused(api.delete(&format!("{MANAGER}/{first}")), 400, "being used");
    ok(api.delete(&format!("{MANAGER}/{binding}")));
    ok(api.delete(&format!("{MANAGER}/{first}")));
}

#[test]
fn deleted_roles_and_pools_keep_their_names() {
    let api = Api::start();
    let roles = "/iam/v1/projects/demo/roles";
    let role = json!({"roleId": "reader", "role": {"title": "Reader"}});
    ok(api.post(roles, role.clone()));
    assert_eq!(ok(api.delete(&format!("{roles}/reader")))["deleted"], true);
    refused(api.post(roles, role), 409, "already exists");
    refused(
        api.patch(&format!("{roles}/reader"), json!({})),
        400,
        "has been deleted",
    );
    assert_eq!(
        ok(api.post(&format!("{roles}/reader:undelete"), json!({})))["title"],
        "Reader"
    );
    let change = |mask: &str| {
        api.patch(
            &format!("{roles}/reader?updateMask={mask}"),
            json!({"stage": "GA"}),
        )
    };
    refused(change("stage,titel"), 400, "titel");
    let changed = ok(change("stage,etag"));
    assert_eq!([&changed["stage"], &changed["title"]], ["GA", "Reader"]);

    let pools = "/iam/v1/projects/demo/locations/global/workloadIdentityPools";
    let create = |id: &str| api.post(&format!("{pools}?workloadIdentityPoolId={id}"), json!({}));
    refused(create("gcp-pool"), 400, "reserved");
    assert!(
        !ok(create("pool"))["response"]["name"]
            .as_str()
            .unwrap()
            .contains("demo")
    );
    let provider = format!("{pools}/pool/providers?workloadIdentityPoolProviderId=main");
    refused(
        api.post(
            &provider,
            json!({"oidc": {"issuerUri": "https://example.com"}}),
        ),
        400,
        "google.subject",
    );
    ok(api.delete(&format!("{pools}/pool")));
    refused(create("pool"), 409, "already exists");
    assert_eq!(
        ok(api.post(&format!("{pools}/pool:undelete"), json!({})))["response"]["state"],
        "ACTIVE"
    );
}

#[test]
fn a_key_shows_its_private_half_once_and_goes_with_its_account() {
    let api = Api::start();
    let create = || {
        ok(api.post(
            "/iam/v1/projects/demo/serviceAccounts",
            json!({"accountId": "deployer"}),
        ))
    };
    let account = format!(
        "/iam/v1/projects/-/serviceAccounts/{}",
        create()["email"].as_str().unwrap()
    );
    let key = ok(api.post(&format!("{account}/keys"), json!({})));
    let decoded =
        |value: &Value| String::from_utf8(BASE64.decode(value.as_str().unwrap()).unwrap()).unwrap();
    assert!(decoded(&key["privateKeyData"]).contains("BEGIN PRIVATE KEY"));
    let read = ok(api.get(&format!(
        "/iam/v1/{}?publicKeyType=TYPE_X509_PEM_FILE",
        key["name"].as_str().unwrap()
    )));
    assert!(
        decoded(&read["publicKeyData"]).contains("BEGIN CERTIFICATE")
            && read["privateKeyData"].is_null()
    );
    ok(api.delete(&account));
    create();
    assert_eq!(ok(api.get(&format!("{account}/keys"))), json!({}));
}

#[test]
fn a_service_has_an_agent_in_each_project() {
    let path = "/serviceusage/v1beta1/projects/demo/services/container.googleapis.com:generateServiceIdentity";
    let email = ok(Api::start().post(path, json!({})))["response"]["email"].take();
    assert_eq!(
        email,
        "service-496268734596@container-engine-robot.iam.gserviceaccount.com"
    );
}

#[test]
fn a_constraints_policy_is_kept_until_it_is_cleared() {
    let api = Api::start();
    for owner in ["projects/demo", "folders/7", "organizations/1"] {
        let call = |verb: &str, body: Value| {
            api.post(&format!("/cloudresourcemanager/v1/{owner}:{verb}"), body)
        };
        let which = json!({"constraint": "constraints/compute.requireOsLogin"});
        let mut policy = ok(call("getOrgPolicy", which.clone()));
        policy["booleanPolicy"] = json!({"enforced": true});
        ok(call("setOrgPolicy", json!({"policy": policy})));
        assert_eq!(
            call("setOrgPolicy", json!({"policy": policy})).0,
            409,
            "the etag is stale"
        );
        assert_eq!(
            ok(call("listOrgPolicies", json!({})))["policies"][0]["booleanPolicy"]["enforced"],
            true
        );
        ok(call("clearOrgPolicy", which.clone()));
        assert_eq!(
            ok(call("getOrgPolicy", which))["booleanPolicy"],
            Value::Null
        );
        refused(
            call("getOrgPolicy", json!({"constraint": "requireOsLogin"})),
            400,
            "constraints/API.NAME",
        );
    }
}
