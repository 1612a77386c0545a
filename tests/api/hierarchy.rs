//! Resource Manager's folders, lists of projects, tag bindings and organization policies.

use serde_json::{Value, json};

use crate::support::{Api, ok, refused};

const MANAGER: &str = "/cloudresourcemanager/v3";

/// Creates a resource of Resource Manager, and gives its name.
fn create_named(api: &Api, collection: &str, body: Value) -> String {
    ok(api.post(&format!("{MANAGER}/{collection}"), body))["response"]["name"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_folder_is_deleted_only_when_empty_and_is_kept_afterwards() {
    let api = Api::start();
    let team = json!({"parent": "organizations/1", "displayName": "Team"});
    let outer = create_named(&api, "folders", team.clone());
    let reply = api.post(&format!("{MANAGER}/folders"), team.clone());
    refused(reply, 400, "uniqueness");

    let inner = create_named(
        &api,
        "folders",
        json!({"parent": outer, "displayName": "Team"}),
    );
    let reply = api.post(
        &format!("{MANAGER}/{outer}:move"),
        json!({"destinationParent": inner}),
    );
    refused(reply, 400, "inside itself");

    create_named(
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
    let found = ok(api.get(&format!("{MANAGER}/{outer}")));
    assert_eq!(found["state"], "DELETE_REQUESTED");
    assert_eq!(
        ok(api.get(&format!("{MANAGER}/folders?parent=organizations/1"))),
        json!({})
    );
    create_named(&api, "folders", team);
    let reply = api.post(&format!("{MANAGER}/{outer}:undelete"), json!({}));
    refused(reply, 400, "uniqueness");
}

#[test]
fn projects_are_listed_by_their_filter() {
    let api = Api::start();
    for (id, stage) in [
        ("team-prod", "prod"),
        ("team-test", "test"),
        ("other-tp", "prod"),
    ] {
        create_named(
            &api,
            "projects",
            json!({"projectId": id, "parent": "folders/7", "labels": {"stage": stage}}),
        );
    }
    let found = ok(api.get("/cloudbilling/v1/projects/team-prod/billingInfo"));
    assert_eq!(found["billingEnabled"], Value::Null);

    let list = |filter: &str| {
        api.get(&format!(
            "/cloudresourcemanager/v1/projects?filter={filter}"
        ))
    };
    let count = |filter| ok(list(filter))["projects"].as_array().map_or(0, Vec::len);
    assert_eq!(count("parent.id:7"), 3);
    assert_eq!(count("id:TEAM*"), 2);
    assert_eq!(count("id:team*+labels.stage:prod"), 1);
    assert_eq!(count("labels.owner:*"), 0);
    refused(list("id:a+OR+id:b"), 501, "OR");
}

#[test]
fn a_resource_has_one_value_of_a_tag_and_keeps_it_from_deletion() {
    let api = Api::start();
    let key = create_named(
        &api,
        "tagKeys",
        json!({"parent": "organizations/1", "shortName": "stage"}),
    );
    let [first, second] = ["a", "b"]
        .map(|name| create_named(&api, "tagValues", json!({"parent": key, "shortName": name})));
    let parent = "//cloudresourcemanager.googleapis.com/projects/5";
    let binding = create_named(
        &api,
        "tagBindings",
        json!({"parent": parent, "tagValueNamespacedName": "1/stage/a"}),
    );
    let reply = api.post(
        &format!("{MANAGER}/tagBindings"),
        json!({"parent": parent, "tagValue": second}),
    );
    refused(reply, 409, &key);
    refused(api.delete(&format!("{MANAGER}/{first}")), 400, "being used");
    ok(api.delete(&format!("{MANAGER}/{binding}")));
    ok(api.delete(&format!("{MANAGER}/{first}")));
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
        let answer = ok(call("listOrgPolicies", json!({})));
        assert_eq!(answer["policies"][0]["booleanPolicy"]["enforced"], true);
        ok(call("clearOrgPolicy", which.clone()));
        let answer = ok(call("getOrgPolicy", which));
        assert_eq!(answer["booleanPolicy"], Value::Null);
        let reply = call("getOrgPolicy", json!({"constraint": "requireOsLogin"}));
        refused(reply, 400, "constraints/API.NAME");
    }
}

#[test]
fn a_lien_keeps_its_project_from_being_deleted() {
    let api = Api::start();
    let liens = format!("{MANAGER}/liens");
    let mut lien = json!({"parent": "projects/demo", "origin": "terraform", "reason": "In use"});
    refused(api.post(&liens, lien.clone()), 400, "restrictions");
    lien["restrictions"] = json!(["resourcemanager.projects.delete"]);
    let lien = ok(api.post(&liens, lien));
    let path = format!("{MANAGER}/{}", lien["name"].as_str().unwrap());
    assert_eq!(ok(api.get(&path)), lien);
    let listed = ok(api.get(&format!("{liens}?parent=projects/demo")));
    assert_eq!(listed["liens"], json!([lien]));
    assert_eq!(
        ok(api.get(&format!("{liens}?parent=projects/other"))),
        json!({})
    );
    refused(
        api.get(&format!("{liens}?parent=folders/1")),
        400,
        "not the name of a project",
    );

    let project = format!("{MANAGER}/projects/demo");
    refused(api.delete(&project), 400, "A lien to prevent deletion");
    ok(api.delete(&path));
    refused(api.get(&path), 404, "not found");
    ok(api.delete(&project));
}

#[test]
fn no_project_has_the_number_zero() {
    let path = "/serviceusage/v1/projects/00000000000/services/serviceusage.googleapis.com";
    let words = "Project '00000000000' not found or permission denied.";
    refused(Api::start().get(path), 403, words);
}
