//! Monitoring, Logging, Pub/Sub, BigQuery and the other APIs that a platform is set up with.

use serde_json::{Value, json};

use crate::support::resources::{PROJECT, each};
use crate::support::{Api, Reply, ok, refused};

const LOGGING: &str = "/logging/v2/projects/demo";

/// A read of a name with slashes or colons, which OpenAPI cannot describe, so that its reply is not checked.
fn read_free_name(api: &Api, path: &str) -> Reply {
    api.send("GET", path, &[], b"").unwrap()
}

#[test]
fn a_channel_that_a_policy_names_is_deleted_only_by_force() {
    let api = Api::start();
    let channel =
        json!({"type": "slack", "labels": {"auth_token": "xoxb-1234", "channel_name": "#Ops"}});
    let channel = ok(api.post("/monitoring/v3/projects/demo/notificationChannels", channel));
    assert_eq!(channel["labels"]["auth_token"], "******");
    let policy = json!({
        "conditions": [{"conditionPrometheusQueryLanguage": {"query": "up"}}],
        "displayName": "Down",
        "notificationChannels": [channel["name"]],
    });
    let policy = ok(api.post("/monitoring/v3/projects/demo/alertPolicies", policy));
    let path = |resource: &Value| format!("/monitoring/v3/{}", resource["name"].as_str().unwrap());
    refused(api.delete(&path(&channel)), 400, "being used");
    ok(api.delete(&format!("{}?force=true", path(&channel))));
    assert_eq!(
        ok(api.get(&path(&policy)))["notificationChannels"],
        Value::Null
    );
}

#[test]
fn built_in_buckets_and_sinks_can_be_changed_but_not_made_or_deleted() {
    let api = Api::start();
    let sinks = format!("{LOGGING}/sinks");
    let sink =
        json!({"name": "events", "destination": "pubsub.googleapis.com/projects/demo/topics/t"});
    let made = ok(api.post(&format!("{sinks}?uniqueWriterIdentity=true"), sink));
    assert!(
        made["writerIdentity"]
            .as_str()
            .unwrap()
            .contains("@gcp-sa-logging.")
    );
    ok(api.patch(
        &format!("{sinks}/_Default?updateMask=disabled"),
        json!({"disabled": true}),
    ));
    let listed = ok(api.get(&sinks))["sinks"].take();
    assert_eq!(each(&listed, "name"), ["_Default", "_Required", "events"]);
    assert_eq!(listed[0]["disabled"], true);
    refused(api.delete(&format!("{sinks}/_Default")), 400, "built in");

    let buckets = format!("{LOGGING}/locations/global/buckets");
    refused(
        api.post(&format!("{buckets}?bucketId=_Default"), json!({})),
        409,
        "already exists",
    );
    let reply = api.patch(
        &format!("{buckets}/_Required?updateMask=retentionDays"),
        json!({"retentionDays": 1}),
    );
    refused(reply, 400, "locked bucket");
    ok(api.post(&format!("{buckets}?bucketId=audit"), json!({})));
    ok(api.delete(&format!("{buckets}/audit")));
    assert_eq!(
        ok(api.get(&format!("{buckets}/audit")))["lifecycleState"],
        "DELETE_REQUESTED"
    );
    refused(
        api.post(&format!("{buckets}?bucketId=audit"), json!({})),
        409,
        "already exists",
    );
}

#[test]
fn a_metrics_name_can_have_slashes() {
    let api = Api::start();
    ok(api.post(
        &format!("{LOGGING}/metrics"),
        json!({"name": "web/errors", "filter": "severity=ERROR"}),
    ));
    let metric = read_free_name(&api, &format!("{LOGGING}/metrics/web%2Ferrors")).1;
    assert_eq!(
        metric["metricDescriptor"]["type"],
        "logging.googleapis.com/user/web/errors"
    );
}

#[test]
fn the_audit_log_has_a_projects_changes_without_their_secrets() {
    let api = Api::start();
    let networks = format!("{PROJECT}/global/networks");
    api.make(
        &networks,
        json!({"name": "main", "autoCreateSubnetworks": false}),
    );
    refused(api.delete(&format!("{networks}/none")), 404, "not found");
    let instance =
        json!({"name": "ledger", "rootPassword": "hunter2", "settings": {"tier": "db-f1-micro"}});
    ok(api.post("/sqladmin/v1/projects/demo/instances", instance));
    ok(api.put("/pubsub/v1/projects/demo/topics/events", json!({})));
    ok(api.put("/pubsub/v1/projects/other/topics/events", json!({})));

    let read = |filter: &str| {
        let request = json!({"resourceNames": ["projects/demo"], "filter": filter, "orderBy": "timestamp desc"});
        ok(api.post("/logging/v2/entries:list", request))["entries"].take()
    };
    let methods = |filter: &str| -> Vec<Value> {
        let entries = read(filter);
        let entries = entries.as_array().into_iter().flatten();
        entries
            .map(|entry| entry["protoPayload"]["methodName"].clone())
            .collect()
    };
    assert_eq!(methods("").len(), 4);
    assert!(!read("").to_string().contains("hunter2"));
    assert_eq!(methods("")[0], "google.pubsub.v1.Publisher.CreateTopic");
    assert_eq!(methods("severity>=WARNING"), ["v1.compute.networks.delete"]);
    let filter = r#"timestamp>="2001-01-01T00:00:00Z" AND resource.type="gce_network" protoPayload.methodName:insert"#;
    assert_eq!(methods(filter), ["v1.compute.networks.insert"]);
}

#[test]
fn a_subscription_needs_its_topic_and_outlives_it() {
    let api = Api::start();
    let topic = "/pubsub/v1/projects/demo/topics/events";
    let worker = "/pubsub/v1/projects/demo/subscriptions/worker";
    let subscription = json!({"topic": "projects/demo/topics/events"});
    refused(
        api.put(worker, subscription.clone()),
        404,
        "resource=events",
    );
    ok(api.put(topic, json!({})));
    assert_eq!(
        ok(api.put(worker, subscription))["expirationPolicy"]["ttl"],
        "2678400s"
    );
    let attached = ok(api.get(&format!("{topic}/subscriptions")));
    assert_eq!(
        attached["subscriptions"],
        json!(["projects/demo/subscriptions/worker"])
    );
    ok(api.delete(topic));
    ok(api.put(topic, json!({})));
    assert_eq!(ok(api.get(worker))["topic"], "_deleted-topic_");
}

#[test]
fn a_dataset_with_tables_is_deleted_only_with_its_contents() {
    let api = Api::start();
    let datasets = "/bigquery/v2/projects/demo/datasets";
    let made = ok(api.post(
        datasets,
        json!({"datasetReference": {"datasetId": "usage"}}),
    ));
    assert_eq!(made["id"], "demo:usage");
    let table = json!({"tableReference": {"tableId": "t"}, "schema": {"fields": [{"name": "a"}, {"name": "b"}]}});
    ok(api.post(&format!("{datasets}/usage/tables"), table));
    let query = |text: &str| {
        api.post(
            "/bigquery/v2/projects/demo/queries",
            json!({ "query": text }),
        )
    };
    refused(query("SELECT 1"), 501, "except to drop columns");
    ok(query("ALTER TABLE `demo.usage.t` DROP COLUMN `a`"));
    let table = format!("{datasets}/usage/tables/t");
    assert_eq!(
        each(&ok(api.get(&table))["schema"]["fields"], "name"),
        ["b"]
    );

    refused(
        api.delete(&format!("{datasets}/usage")),
        400,
        "still in use",
    );
    ok(api.delete(&format!("{datasets}/usage?deleteContents=true")));
    refused(api.get(&table), 404, "Not found: Table demo:usage.t");
}

#[test]
fn a_pool_waits_for_its_authorities_and_its_name_is_never_free_again() {
    let api = Api::start();
    let pools = "/privateca/v1/projects/demo/locations/us-central1/caPools";
    let make_pool = || api.post(&format!("{pools}?caPoolId=mesh"), json!({"tier": "DEVOPS"}));
    ok(make_pool());
    let authorities = format!("{pools}/mesh/certificateAuthorities");
    let root = json!({"type": "SELF_SIGNED", "config": {}, "keySpec": {}, "lifetime": "86400s"});
    ok(api.post(&format!("{authorities}?certificateAuthorityId=root"), root));
    ok(api.post(&format!("{authorities}/root:enable"), json!({})));
    refused(
        api.delete(&format!("{authorities}/root")),
        400,
        "is ENABLED",
    );
    ok(api.post(&format!("{authorities}/root:disable"), json!({})));
    refused(api.delete(&format!("{pools}/mesh")), 400, "grace period");
    ok(api.delete(&format!("{authorities}/root?skipGracePeriod=true")));
    ok(api.delete(&format!("{pools}/mesh")));
    refused(make_pool(), 400, "may not be reused");
}

#[test]
fn a_web_apps_id_has_colons_and_still_takes_a_verb() {
    let api = Api::start();
    let project = "/firebase/v1beta1/projects/demo";
    refused(api.get(project), 404, "not found");
    ok(api.post(&format!("{project}:addFirebase"), json!({})));
    let made = ok(api.post(
        &format!("{project}/webApps"),
        json!({"displayName": "Shop"}),
    ));
    let app = format!(
        "{project}/webApps/{}",
        made["response"]["appId"].as_str().unwrap()
    );
    assert_eq!(ok(read_free_name(&api, &app))["displayName"], "Shop");
    let config = ok(read_free_name(&api, &format!("{app}/config")));
    assert_eq!(config["projectId"], "demo");
    ok(api
        .send("POST", &format!("{app}:remove"), &[], b"{}")
        .unwrap());
    refused(read_free_name(&api, &app), 404, "not found");
}

#[test]
fn a_scheduled_request_gets_a_user_agent() {
    let jobs = "projects/demo/locations/us-central1/jobs";
    let job = json!({
        "name": format!("{jobs}/renew"),
        "schedule": "0 0 * * *",
        "httpTarget": {"uri": "https://example.com/"},
    });
    let job = ok(Api::start().post(&format!("/cloudscheduler/v1/{jobs}"), job));
    let headers = json!({"User-Agent": "Google-Cloud-Scheduler"});
    assert_eq!(job["httpTarget"]["headers"], headers);
}
