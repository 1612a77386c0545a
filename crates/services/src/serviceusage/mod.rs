//! Service Usage. Whether a service is enabled is recorded, and enforced only under `--strict`.

use crate::core::{ApiError, Call, Reply, Result, Tx};
use crate::standard::{Standard, Verb, operation, page, pager};
use fauxzone_model::spec;
use fauxzone_model::world::{Json, Name, digest};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub static API: Standard = Standard {
    name: "serviceusage",
    verbs: &[
        (
            "services.get",
            Verb::Json(|tx, call| Ok(describe(tx, call.resource.leaf()))),
        ),
        ("services.list", Verb::Json(list)),
        ("services.batchGet", Verb::Json(batch_get)),
        ("services.enable", Verb::Whole(switch)),
        ("services.disable", Verb::Whole(switch)),
        ("services.batchEnable", Verb::Whole(batch_enable)),
        ("services.generateServiceIdentity", Verb::Whole(identity)),
    ],
    ..Standard::USUAL
};

fn project(tx: &Tx) -> String {
    format!("projects/{}", tx.project.id)
}

/// The APIs that a new project has to enable, with their titles.
const OFF_AT_FIRST: [(&str, &str); 18] = [
    ("artifactregistry.googleapis.com", "Artifact Registry"),
    ("certificatemanager.googleapis.com", "Certificate Manager"),
    (
        "cloudkms.googleapis.com",
        "Cloud Key Management Service (KMS)",
    ),
    ("compute.googleapis.com", "Compute Engine"),
    ("container.googleapis.com", "Kubernetes Engine"),
    ("dns.googleapis.com", "Cloud DNS"),
    ("gkehub.googleapis.com", "GKE Hub"),
    ("iap.googleapis.com", "Cloud Identity-Aware Proxy"),
    ("networkconnectivity.googleapis.com", "Network Connectivity"),
    ("networksecurity.googleapis.com", "Network Security"),
    ("networkservices.googleapis.com", "Network Services"),
    ("orgpolicy.googleapis.com", "Organization Policy"),
    ("pubsub.googleapis.com", "Cloud Pub/Sub"),
    ("run.googleapis.com", "Cloud Run Admin"),
    ("secretmanager.googleapis.com", "Secret Manager"),
    ("servicedirectory.googleapis.com", "Service Directory"),
    ("servicenetworking.googleapis.com", "Service Networking"),
    ("vpcaccess.googleapis.com", "Serverless VPC Access"),
];

/// At first, the services that fauxzone serves, less those above under `--strict`.
fn enabled(tx: &Tx) -> BTreeSet<String> {
    let is_on =
        |host: &&str| !tx.world.is_strict || OFF_AT_FIRST.iter().all(|(off, _)| off != host);
    match tx.notes(&project(tx)) {
        notes if notes.has("services") => notes.texts("services").into_iter().collect(),
        _ => spec::apis()
            .iter()
            .map(|api| api.host)
            .filter(is_on)
            .map(String::from)
            .collect(),
    }
}

/// Under `--strict`, refuses a call to an API that its project has not enabled. Public images are anyone's to read.
pub fn check_enabled(tx: &Tx, call: &Call) -> Result<()> {
    let (host, project) = (call.api.host, call.resource.project());
    let Some((_, title)) = OFF_AT_FIRST
        .iter()
        .find(|(off, _)| tx.world.is_strict && *off == host)
    else {
        return Ok(());
    };
    if project.is_empty() || tx.catalogue.images.contains_key(project) || enabled(tx).contains(host)
    {
        return Ok(());
    }
    let message = format!(
        "{title} API has not been used in project {project} before or it is disabled. Enable it by visiting \
         https://console.developers.google.com/apis/api/{host}/overview?project={project} then retry."
    );
    let detail = json!({
        "@type": "type.googleapis.com/google.rpc.ErrorInfo",
        "reason": "SERVICE_DISABLED",
        "domain": "googleapis.com",
        "metadata": {"consumer": format!("projects/{}", tx.project.number), "service": host},
    });
    let error = ApiError::new(403, message).because("accessNotConfigured");
    Err(ApiError {
        domain: "usageLimits".into(),
        details: Box::new([detail]),
        ..error
    })
}

fn set(tx: &mut Tx, services: &[String], on: bool) {
    let mut enabled = enabled(tx);
    if on {
        enabled.extend(services.iter().cloned());
        if services
            .iter()
            .any(|service| service == "container.googleapis.com")
        {
            enabled.extend([
                "compute.googleapis.com".into(),
                "pubsub.googleapis.com".into(),
            ]);
        }
    } else {
        enabled.retain(|service| !services.contains(service));
    }
    let project = project(tx);
    tx.set_note(&project, "services", json!(enabled));
}

fn describe(tx: &Tx, service: &str) -> Value {
    let parent = format!("projects/{}", tx.project.number);
    let state = if enabled(tx).contains(service) {
        "ENABLED"
    } else {
        "DISABLED"
    };
    json!({"config": {"name": service}, "name": format!("{parent}/services/{service}"), "parent": parent, "state": state})
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let pager = pager(call)?;
    let mut listed = enabled(tx).split_off(&pager.after);
    if call.query.text("filter").contains("DISABLED") {
        listed.clear();
    }
    Ok(page(
        &pager,
        "services",
        listed
            .iter()
            .map(|service| (service, describe(tx, service))),
    ))
}

fn batch_get(tx: &mut Tx, call: &Call) -> Result<Value> {
    Ok(
        json!({"services": call.query.texts("names").iter().map(|name| describe(tx, name.leaf())).collect::<Vec<_>>()}),
    )
}

fn switch(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let (service, on) = (call.resource.leaf(), call.action() == "enable");
    set(tx, &[service.into()], on);
    let kind = format!(
        "google.api.serviceusage.v1.{}ServiceResponse",
        if on { "Enable" } else { "Disable" }
    );
    let response = json!({"service": describe(tx, service)});
    Ok(operation(tx, call, &kind, response))
}

fn batch_enable(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let services = call.body.texts("serviceIds");
    set(tx, &services, true);
    let described: Vec<_> = services
        .iter()
        .map(|service| describe(tx, service))
        .collect();
    Ok(operation(
        tx,
        call,
        "google.api.serviceusage.v1.BatchEnableServicesResponse",
        json!({ "services": described }),
    ))
}

/// The service agents whose domain is not `gcp-sa-` and their service's name. From memory.
const AGENT_DOMAINS: [(&str, &str); 6] = [
    ("compute", "compute-system"),
    ("container", "container-engine-robot"),
    ("meshconfig", "gcp-sa-servicemesh"),
    ("run", "serverless-robot-prod"),
    ("servicenetworking", "service-networking"),
    ("storage", "gs-project-accounts"),
];

fn identity(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let Some(service) = call.resource.leaf().strip_suffix(".googleapis.com") else {
        return Err(ApiError::new(
            403,
            format!("Service '{}' was not found.", call.resource.leaf()),
        ));
    };
    if call.resource.project().is_empty() {
        return Err(ApiError::unimplemented(&format!(
            "{} outside a project",
            call.method.id
        )));
    }
    let known = AGENT_DOMAINS.iter().find(|(name, _)| *name == service);
    let domain = known.map_or(format!("gcp-sa-{service}"), |(_, domain)| {
        domain.to_string()
    });
    let email = format!(
        "service-{}@{domain}.iam.gserviceaccount.com",
        tx.project.number
    );
    let identity = json!({"email": email, "uniqueId": format!("1{:020}", u64::from_be_bytes(digest(email.as_bytes())))});
    Ok(operation(
        tx,
        call,
        "google.api.serviceusage.v1beta1.ServiceIdentity",
        identity,
    ))
}
