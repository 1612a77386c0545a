//! gRPC, and the enum numbers that come from its descriptors.

mod parity;

use serde_json::{Value, json};

use crate::support::resources::{CLUSTER, POOL, path_of};
use crate::support::rpc::{Answer, framed};
use crate::support::{Api, ok, refused};

const GET_CLUSTER: &str = "google.container.v1.ClusterManager/GetCluster";

fn get_cluster(api: &Api) -> Answer {
    api.rpc(GET_CLUSTER, json!({"name": &CLUSTER[4..]}))
}

#[track_caller]
fn fails(answer: Answer, code: u8, text: &str) {
    let status = answer.unwrap_err();
    assert!(
        status["code"] == code && status["message"].as_str().unwrap().contains(text),
        "{status}"
    );
}

#[test]
fn the_founding_faults_show() {
    let api = Api::start();
    api.cluster(json!({}));
    assert_eq!(
        get_cluster(&api).unwrap()["shieldedNodes"],
        json!({"enabled": true})
    );
    api.fault(json!({"preset": "missing-shielded-nodes"}));
    api.fault(json!({"preset": "dangling-igm"}));
    let cluster = get_cluster(&api).unwrap();
    assert_eq!(cluster.get("shieldedNodes"), None);
    let links = cluster["nodePools"][0]["instanceGroupUrls"]
        .as_array()
        .unwrap();
    assert!(
        links.iter().any(|link| api.get(&path_of(link)).0 == 404),
        "{links:?}"
    );

    let call = &api.journal("method=container.clusters.get&limit=1")[0];
    assert_eq!(call["rpc"], "google.container.v1.ClusterManager.GetCluster");
    assert_eq!(call["response"]["name"], "prod");
}

#[test]
fn a_reply_fault_becomes_what_a_grpc_client_would_see() {
    let api = Api::start();
    api.cluster(json!({}));
    let once = |reply: Value| {
        api.fault(json!({"when": {"method": "container.clusters.get", "times": 1}, "reply": reply}))
    };
    for (status, code) in [
        (503, 14),
        (429, 8),
        (403, 7),
        (401, 16),
        (500, 13),
        (504, 4),
        (404, 5),
    ] {
        once(json!({"status": status, "message": "100% größer"}));
        fails(get_cluster(&api), code, "100% größer");
    }
    once(json!({"status": 200, "body": "{ \"name\": \"other\",\n \"newer\": 1 }"}));
    assert_eq!(get_cluster(&api), Ok(json!({"name": "other"})));
    once(json!({"status": 200, "body": "{\"name\": 1}"}));
    fails(
        get_cluster(&api),
        13,
        "does not fit google.container.v1.Cluster",
    );

    let request = framed(&[&[0x2a, CLUSTER.len() as u8 - 4], &CLUSTER.as_bytes()[4..]].concat());
    once(json!({"status": 502, "body": "<html>"}));
    let (status, headers, _) = api.send_rpc(GET_CLUSTER, request.clone()).unwrap();
    assert_eq!((status, headers.get("grpc-status")), (502, None));
    for transport in ["reset", "truncate"] {
        once(json!({ "transport": transport }));
        assert!(
            api.send_rpc(GET_CLUSTER, request.clone()).is_err(),
            "{transport}"
        );
    }
    assert!(get_cluster(&api).is_ok());
}

#[test]
fn a_bad_request_is_told_its_cause() {
    let api = Api::start();
    fails(
        api.rpc(GET_CLUSTER, json!({"name": "prod"})),
        3,
        "'name' must look like 'projects/*/locations/*/clusters/*'",
    );
    fails(
        api.rpc(
            GET_CLUSTER,
            json!({"name": "projects/demo/locations/us-central1/clusters/a?b#c%"}),
        ),
        5,
        "a?b#c%",
    );
    for (name, body, code, text) in [
        (GET_CLUSTER, vec![0, 0], "3", "exactly one gRPC message"),
        (
            GET_CLUSTER,
            framed(&[0x2a, 9]),
            "3",
            "is no google.container.v1.GetClusterRequest",
        ),
        (
            GET_CLUSTER,
            framed(&[0xf8, 0x07, 1]),
            "3",
            "Field 127 of google.container.v1.GetClusterRequest is newer",
        ),
        (
            GET_CLUSTER,
            framed(&vec![0; 9 << 20]),
            "3",
            "exceeds the limit",
        ),
        (
            "google.bigtable.v2.Bigtable/ReadRows",
            framed(&[]),
            "12",
            "does not emulate",
        ),
    ] {
        let (_, headers, _) = api.send_rpc(name, body).unwrap();
        assert!(
            headers["grpc-status"] == code
                && headers["grpc-message"].to_str().unwrap().contains(text),
            "{headers:?}"
        );
    }
}

#[test]
fn the_deprecated_name_fields_work_too() {
    let api = Api::start();
    api.cluster(json!({}));
    let by_parts = json!({"projectId": "demo", "zone": "us-central1", "clusterId": "prod"});
    assert_eq!(api.rpc(GET_CLUSTER, by_parts).unwrap()["name"], "prod");
}

#[test]
fn the_supporting_apis_answer() {
    let api = Api::start();
    let call = |name: &str, request: Value| {
        api.rpc(&format!("google.{name}"), request)
            .unwrap_or_else(|error| panic!("{name}: {error}"))
    };
    let account = call(
        "iam.admin.v1.IAM/CreateServiceAccount",
        json!({"name": "projects/demo", "accountId": "builder"}),
    );
    let name = format!(
        "projects/-/serviceAccounts/{}",
        account["email"].as_str().unwrap()
    );
    let token = call(
        "iam.credentials.v1.IAMCredentials/GenerateAccessToken",
        json!({"name": name, "scope": ["a"]}),
    );
    assert!(
        token["accessToken"].is_string() && token["expireTime"].is_string(),
        "{token}"
    );
    assert_eq!(
        api.journal("limit=1")[0]["response"]["accessToken"],
        "REDACTED"
    );

    let kms = "cloud.kms.v1.KeyManagementService";
    let ring = call(
        &format!("{kms}/CreateKeyRing"),
        json!({"parent": "projects/demo/locations/global", "keyRingId": "r", "keyRing": {}}),
    );
    let key = json!({"parent": ring["name"], "cryptoKeyId": "k", "cryptoKey": {"purpose": "ENCRYPT_DECRYPT"}});
    assert_eq!(
        call(&format!("{kms}/CreateCryptoKey"), key)["primary"]["state"],
        "ENABLED"
    );
    let policy = json!({"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]});
    call(
        "iam.v1.IAMPolicy/SetIamPolicy",
        json!({"resource": ring["name"], "policy": policy}),
    );
    assert_eq!(
        call(
            "iam.v1.IAMPolicy/GetIamPolicy",
            json!({"resource": ring["name"]})
        )["bindings"],
        policy["bindings"]
    );

    let topic = json!({"name": "projects/demo/topics/events", "labels": {"a": "b"}});
    call(
        "pubsub.v1.Publisher/CreateTopic",
        json!({"name": topic["name"]}),
    );
    assert_eq!(
        call(
            "pubsub.v1.Publisher/UpdateTopic",
            json!({"topic": topic, "updateMask": "labels"})
        ),
        topic
    );
    let secret = json!({"parent": "projects/demo", "secretId": "s", "secret": {"replication": {"automatic": {}}}});
    assert!(
        call(
            "cloud.secretmanager.v1.SecretManagerService/CreateSecret",
            secret
        )["createTime"]
            .is_string()
    );
    assert_eq!(
        call(
            "cloud.resourcemanager.v3.Projects/GetProject",
            json!({"name": "projects/demo"})
        )["projectId"],
        "demo"
    );

    let tag = json!({"tagKey": {"parent": "projects/demo", "shortName": "env"}});
    let operation = call("cloud.resourcemanager.v3.TagKeys/CreateTagKey", tag);
    let operation = call(
        "longrunning.Operations/GetOperation",
        json!({"name": operation["name"]}),
    );
    assert_eq!(operation["response"]["shortName"], "env", "{operation}");
    let service = json!({"name": "projects/demo/services/pubsub.googleapis.com"});
    call(
        "api.serviceusage.v1.ServiceUsage/EnableService",
        service.clone(),
    );
    assert_eq!(
        call("api.serviceusage.v1.ServiceUsage/GetService", service)["state"],
        "ENABLED"
    );
}

#[test]
fn rest_reads_and_writes_enums_by_their_protobuf_numbers() {
    let api = Api::start();
    let cluster = api.cluster(json!({
        "monitoringConfig": {"componentConfig": {"enableComponents": [1, 3, 9]}},
        "loggingConfig": {"componentConfig": {"enableComponents": [1, 7]}},
        "networkConfig": {"gatewayApiConfig": {"channel": 4}},
        "nodePools": [{"name": "workers", "initialNodeCount": 1, "upgradeSettings": {"strategy": 3, "maxSurge": 1}}],
    }));
    let components = |config: &str| &cluster[config]["componentConfig"]["enableComponents"];
    assert_eq!(
        *components("monitoringConfig"),
        json!(["SYSTEM_COMPONENTS", "APISERVER", "POD"])
    );
    assert_eq!(
        *components("loggingConfig"),
        json!(["SYSTEM_COMPONENTS", "KCP_SSHD"])
    );
    assert_eq!(
        cluster["networkConfig"]["gatewayApiConfig"]["channel"],
        "CHANNEL_STANDARD"
    );
    assert_eq!(ok(api.get(POOL))["upgradeSettings"]["strategy"], "SURGE");
    let (_, numbered) = api
        .send(
            "GET",
            &format!("{POOL}?%24alt=json%3Benum-encoding%3Dint"),
            &[],
            &[],
        )
        .unwrap();
    assert_eq!(
        (
            &numbered["upgradeSettings"]["strategy"],
            &numbered["status"]
        ),
        (&json!(3), &json!(2))
    );
    refused(
        api.put(POOL, json!({"upgradeSettings": {"strategy": 1}})),
        400,
        "(TYPE_ENUM), 1",
    );
}
