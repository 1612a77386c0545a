//! Cloud Run's services, as the targets of serverless endpoint groups. One is ready at once, and runs nothing.
//! The two versions of the API have no field in common, and a service has only those of the one that wrote it.

use crate::core::{ApiError, Call, Result, Tx};
use crate::standard::{self, Kind, Standard, Verb};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub static API: Standard = Standard {
    name: "run",
    package: "google.cloud.run",
    collections: &[("services", &SERVICES)],
    subject,
    verbs: &[
        ("namespaces.services.create", Verb::Json(create)),
        ("namespaces.services.replaceService", Verb::Json(replace)),
    ],
    ..Standard::USUAL
};

const SERVICES: Kind = Kind {
    id: "[a-z]([-a-z0-9]{0,61}[a-z0-9])?",
    needs_mask: false,
    complete,
    ..Kind::USUAL
};

/// Version 1 has the project as a namespace, and the region in its host name.
fn subject(call: &Call, path: &str) -> String {
    if path.part(0) != "namespaces" {
        return standard::subject(call, path);
    }
    let id = if call.action() == "create" {
        call.body.text("metadata.name")
    } else {
        path.part(3)
    };
    let location = call.query.given("location").unwrap_or("-");
    format!(
        "projects/{}/locations/{}/services/{}",
        path.part(1),
        location.leaf(),
        id.replace('/', "%2F")
    )
}

fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    let name = API.add(
        tx,
        call.resource.parent(),
        Some(call.resource.leaf()),
        call.body.clone(),
    )?;
    API.read(tx, &name)
}

fn replace(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (old, mut service) = (API.load(tx, &call.resource)?, call.body.clone());
    let version = service.given("metadata.resourceVersion");
    if version.is_some_and(|version| version != old.text("metadata.resourceVersion")) {
        return Err(ApiError::aborted(format!(
            "Conflict for resource '{}'.",
            call.resource.leaf()
        )));
    }
    service.copy(&old, &["createTime", "generation", "uid"]);
    API.write(tx, &call.resource, service)?;
    API.read(tx, &call.resource)
}

fn complete(tx: &mut Tx, name: &str, service: &mut Value) -> Result<()> {
    let is_knative = service.has("spec");
    if service
        .list(if is_knative {
            "spec.template.spec.containers"
        } else {
            "template.containers"
        })
        .is_empty()
    {
        return Err(ApiError::bad_request(
            "The service's template must have a container.",
        ));
    }
    let generation = service
        .int("generation")
        .unwrap_or_default()
        .saturating_add(1);
    let revision = format!("{}-{generation:05}-{}", name.leaf(), tx.chance().suffix());
    let url = format!(
        "https://{}-{}.{}.run.app",
        name.leaf(),
        tx.project.number,
        name.location()
    );
    service.put("generation", generation.to_string());
    service.fill("uid", tx.chance().uuid());
    let (defaults, facts) = if is_knative {
        let defaults = json!({"spec": {"traffic": [{"latestRevision": true, "percent": 100}]}});
        let facts = json!({
            "apiVersion": "serving.knative.dev/v1",
            "kind": "Service",
            "metadata": {
                "creationTimestamp": service.at("createTime"),
                "generation": generation,
                "namespace": tx.project.number.to_string(),
                "resourceVersion": tx.chance().hex::<6>(),
                "uid": service.at("uid"),
            },
            "status": {
                "conditions": [{"status": "True", "type": "Ready"}],
                "latestCreatedRevisionName": revision,
                "latestReadyRevisionName": revision,
                "observedGeneration": generation,
                "url": url,
            },
        });
        (defaults, facts)
    } else {
        let traffic = json!([{"percent": 100, "type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST"}]);
        let revision = format!("{name}/revisions/{revision}");
        let facts = json!({
            "latestCreatedRevision": revision,
            "latestReadyRevision": revision,
            "observedGeneration": generation.to_string(),
            "terminalCondition": {"state": "CONDITION_SUCCEEDED", "type": "Ready"},
            "uri": url,
            "urls": [url],
        });
        (
            json!({"ingress": "INGRESS_TRAFFIC_ALL", "launchStage": "GA", "traffic": traffic}),
            facts,
        )
    };
    service.fill_defaults(&defaults);
    json_patch::merge(service, &facts);
    Ok(())
}
