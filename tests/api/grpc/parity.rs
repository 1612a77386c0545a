//! Two emulators get the same calls, one over REST and one over gRPC, and must agree on everything.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::resources::with;
use crate::support::rpc::{POOL, as_message, method};
use crate::support::{Api, ok};

const LOCATION: &str = "projects/demo/locations/us-central1-a";

/// The codes of `google.rpc.Code` that these calls can end with.
const CODES: [(&str, u8); 4] = [
    ("INVALID_ARGUMENT", 3),
    ("NOT_FOUND", 5),
    ("ALREADY_EXISTS", 6),
    ("FAILED_PRECONDITION", 9),
];

type Step = (String, String, String, String, Value);

struct Twins {
    rest: Api,
    grpc: Api,
    version: &'static str,
    last_operation: String,
}

impl Twins {
    /// Tells whether the call succeeded.
    fn call(&mut self, (rpc, verb, below, suffix, fields): &Step) -> bool {
        let name = format!("google.container.{}.ClusterManager/{rpc}", self.version);
        let resource = match below.as_str() {
            "PROJECT" => "projects/demo".into(),
            _ => format!("{LOCATION}{}", below.replace("LAST", &self.last_operation)),
        };
        let key = if method(&name).input().get_field_by_name("name").is_some() {
            "name"
        } else {
            "parent"
        };
        let over_grpc = self
            .grpc
            .rpc(&name, with(fields.clone(), json!({ key: resource })));
        let body = Some(fields.clone()).filter(|_| verb != "GET" && verb != "DELETE");
        let (status, over_rest) =
            self.rest
                .call(verb, &format!("/{}/{resource}{suffix}", self.version), body);
        if status == 200 {
            assert_eq!(
                over_grpc,
                Ok(as_message(method(&name).output(), &over_rest)),
                "{rpc} {fields}"
            );
        } else {
            let error = &over_rest["error"];
            let (_, code) = CODES
                .iter()
                .find(|(name, _)| error["status"] == *name)
                .unwrap_or_else(|| panic!("{error}"));
            let status = POOL.get_message_by_name("google.rpc.Status").unwrap();
            assert_eq!(
                over_grpc,
                Err(as_message(
                    status,
                    &with(error.clone(), json!({ "code": code }))
                )),
                "{rpc}"
            );
        }
        if over_rest["operationType"].is_string() {
            self.last_operation = over_rest["name"].as_str().unwrap().into();
        }
        let [rest, grpc] = [&self.rest, &self.grpc].map(|api| {
            api.advance("3h");
            ok(api.get("/_fauxzone/v1/resources?served=true&name=**"))
        });
        assert!(
            rest == grpc,
            "after {rpc} {fields}: {}",
            differences(&rest, &grpc)
        );
        status == 200
    }
}

fn differences(left: &Value, right: &Value) -> String {
    let differing = left
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, resource)| right[name.as_str()] != **resource);
    differing
        .map(|(name, resource)| format!("\n{resource}\n{}", right[name.as_str()]))
        .collect()
}

fn every_method_agrees(version: &'static str) {
    let start = || Api::with_scenario(json!({"timing": "manual", "start": "2026-10-01T00:00:00Z"}));
    let mut twins = Twins {
        rest: start(),
        grpc: start(),
        version,
        last_operation: "none".into(),
    };
    let service = POOL
        .get_service_by_name(&format!("google.container.{version}.ClusterManager"))
        .unwrap();
    let all: BTreeSet<_> = service
        .methods()
        .map(|method| method.name().to_owned())
        .collect();
    let mut steps: Vec<Step> = serde_saphyr::from_str(include_str!("container.yaml")).unwrap();
    steps.retain(|(rpc, ..)| all.contains(rpc));
    assert_eq!(
        steps
            .iter()
            .map(|(rpc, ..)| rpc.clone())
            .collect::<BTreeSet<_>>(),
        all
    );

    // Before the cluster is there, every call that names it fails.
    for step in steps
        .iter()
        .filter(|(_, _, below, ..)| below.starts_with('/'))
    {
        assert!(!twins.call(step), "{step:?}");
    }
    let refused: Vec<_> = steps
        .iter()
        .filter(|step| !twins.call(step))
        .map(|(rpc, ..)| rpc.as_str())
        .collect();
    // No upgrade of the control plane is waiting to be completed.
    assert_eq!(refused, ["CompleteControlPlaneUpgrade"]);
}

#[test]
fn v1() {
    every_method_agrees("v1");
}

#[test]
fn v1beta1() {
    every_method_agrees("v1beta1");
}
