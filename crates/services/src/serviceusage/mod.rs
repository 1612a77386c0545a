//! Service Usage. Whether a service is enabled is recorded, and enforced only under `--strict`. The limits are from
//! its Discovery document.

mod names;

use crate::core::identity::service_agent;
use crate::core::{ApiError, Call, Reply, Result, Tx};
use crate::standard::{Standard, Verb, operation, page, pager};
use fauxzone_model::spec::{self, Api};
use fauxzone_model::world::{Json, Name, Note, digest};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The hosts of a project's enabled services, once it has changed them.
const ENABLED: Note<BTreeSet<String>> = Note::new("services");

/// Whether the last call that named a service enabled it. Of the other services, the real project's state is unknown.
const CHOSEN: Note<BTreeMap<String, bool>> = Note::new("chosenServices");

const MOST_ENABLED_AT_ONCE: usize = 20;
const MOST_READ_AT_ONCE: usize = 30;
const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 200;

pub static API: Standard = Standard {
    verbs: &[
        ("services.get", Verb::Json(get)),
        ("services.list", Verb::Json(list)),
        ("services.batchGet", Verb::Json(batch_get)),
        ("services.enable", Verb::Whole(enable)),
        ("services.disable", Verb::Whole(disable)),
        ("services.batchEnable", Verb::Whole(batch_enable)),
        ("services.generateServiceIdentity", Verb::Whole(identity)),
    ],
    ..Standard::new("serviceusage")
};

fn project(tx: &Tx) -> String {
    format!("projects/{}", tx.project.id)
}

/// The hosts of the project's enabled services. At first these are all that fauxzone serves, less those that
/// `--strict` makes a project enable.
fn enabled(tx: &Tx) -> BTreeSet<String> {
    if let Some(enabled) = tx.note(&project(tx), ENABLED) {
        return enabled;
    }
    let apis = spec::apis().iter().filter(|api| !is_enforced(tx, api));
    apis.map(|api| api.host.into()).collect()
}

fn is_enforced(tx: &Tx, api: &Api) -> bool {
    tx.world.is_strict && api.manifest.must_be_enabled
}

/// Under `--strict`, refuses a call to an API that its project has not enabled. Public images are anyone's to read.
pub fn check_enabled(tx: &Tx, call: &Call) -> Result<()> {
    if !is_enforced(tx, call.api) {
        return Ok(());
    }
    let host = call.api.host;
    let title = call.api.manifest.title;
    let project = call.resource.project();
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

/// Enables an API in a project that has one of its resources, if `--strict` would refuse its calls.
pub fn enable_used(tx: &mut Tx, api: &Api) {
    if is_enforced(tx, api) && !enabled(tx).contains(api.host) {
        set(tx, &[api.host.into()], true);
    }
}

/// Enables or disables services. One that is enabled may bring others with it.
fn set(tx: &mut Tx, services: &[String], on: bool) {
    let mut enabled = enabled(tx);
    if on {
        enabled.extend(services.iter().cloned());
        for api in spec::apis() {
            if services.iter().any(|service| service == api.host) {
                let others = api.manifest.enables.iter();
                enabled.extend(others.map(|other| format!("{other}.googleapis.com")));
            }
        }
    } else {
        enabled.retain(|service| !services.contains(service));
    }
    let project = project(tx);
    tx.set_note(&project, ENABLED, enabled);
}

/// The same, for services that a call has named.
fn choose(tx: &mut Tx, services: &[String], on: bool) {
    set(tx, services, on);
    let project = project(tx);
    let mut chosen = tx.note(&project, CHOSEN).unwrap_or_default();
    chosen.extend(services.iter().map(|service| (service.clone(), on)));
    tx.set_note(&project, CHOSEN, chosen);
}

/// The service that a client means. One that an older snapshot has enabled may have any name.
fn resolve(tx: &Tx, given: &str) -> Result<String> {
    if enabled(tx).contains(given) {
        return Ok(given.into());
    }
    names::resolve(&tx.catalogue, given)
}

/// The same for a batch.
fn resolve_all(tx: &Tx, given: &[String], most: usize) -> Result<Vec<String>> {
    if given.len() > most {
        return Err(ApiError::bad_request(format!(
            "A single request can name a maximum of {most} services, and this names {}.",
            given.len()
        )));
    }
    given.iter().map(|name| resolve(tx, name.leaf())).collect()
}

fn describe(tx: &Tx, service: &str) -> Value {
    let parent = format!("projects/{}", tx.project.number);
    let state = if enabled(tx).contains(service) {
        "ENABLED"
    } else {
        "DISABLED"
    };
    json!({
        "config": {"name": service},
        "name": format!("{parent}/services/{service}"),
        "parent": parent,
        "state": state,
    })
}

fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    // No project has the number 0. Terraform's provider asks for it, expects these words, and crashes on a success
    // (`resourceGoogleProjectCheckPreRequisites`).
    let project = call.resource.project();
    if project.parse() == Ok(0_u64) {
        let message = format!("Project '{project}' not found or permission denied.");
        return Err(ApiError::new(403, message));
    }
    Ok(describe(tx, &resolve(tx, call.resource.leaf())?))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Value> {
    let mut pager = pager(call)?;
    if pager.size == usize::MAX {
        pager.size = USUAL_PAGE;
    } else if pager.size > LARGEST_PAGE {
        let message = format!("The page size cannot exceed {LARGEST_PAGE}.");
        return Err(ApiError::bad_request(message));
    }
    let enabled = enabled(tx);
    let mut listed: BTreeSet<_> = names::known(&tx.catalogue).collect();
    listed.extend(enabled.iter().map(String::as_str));
    match call.query.text("filter") {
        "" => {}
        "state:ENABLED" => listed.retain(|service| enabled.contains(*service)),
        "state:DISABLED" => listed.retain(|service| !enabled.contains(*service)),
        other => {
            return Err(ApiError::bad_request(format!(
                "The filter '{other}' is not state:ENABLED or state:DISABLED."
            )));
        }
    }
    let rest = listed.split_off(pager.after.as_str());
    let items = rest.iter().map(|service| (service, describe(tx, service)));
    Ok(page(&pager, "services", items))
}

fn batch_get(tx: &mut Tx, call: &Call) -> Result<Value> {
    let services = resolve_all(tx, &call.query.texts("names"), MOST_READ_AT_ONCE)?;
    let services: Vec<_> = services.iter().map(|it| describe(tx, it)).collect();
    Ok(json!({ "services": services }))
}

fn enable(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let service = resolve(tx, call.resource.leaf())?;
    choose(tx, std::slice::from_ref(&service), true);
    let response = json!({"service": describe(tx, &service)});
    let kind = "google.api.serviceusage.v1.EnableServiceResponse";
    Ok(operation(tx, call, kind, response))
}

fn disable(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let service = resolve(tx, call.resource.leaf())?;
    let enabled = enabled(tx);
    let chosen = tx.note(&project(tx), CHOSEN).unwrap_or_default();
    // One that went with another can still be disabled: project-factory's destroy does so, and no report has it fail.
    let is_known =
        |service: &str, on: bool| chosen.get(service).map_or(tx.is_strict(), |it| *it == on);
    if !enabled.contains(&service) && is_known(&service, false) {
        let message = format!("The service {service} is not currently enabled.");
        return Err(ApiError::precondition(message));
    }

    let mut dependents = dependents(&service);
    dependents.retain(|dependent| enabled.contains(dependent));
    if call.body.flag("disableDependentServices") {
        set(tx, &dependents, false);
    } else if dependents.iter().any(|it| is_known(it, true)) {
        // hashicorp/terraform-provider-google#5424.
        return Err(ApiError::precondition(format!(
            "The service {service} is depended on by the following active service(s): {}; Please specify \
             disable_dependent_services=true if you want to proceed with disabling all services.",
            dependents.join(",")
        )));
    }
    choose(tx, std::slice::from_ref(&service), false);
    let response = json!({"service": describe(tx, &service)});
    let kind = "google.api.serviceusage.v1.DisableServiceResponse";
    Ok(operation(tx, call, kind, response))
}

/// The services that bring this one with them.
fn dependents(service: &str) -> Vec<String> {
    let name = service.strip_suffix(".googleapis.com").unwrap_or_default();
    let apis = spec::apis().iter();
    let apis = apis.filter(|api| api.manifest.enables.contains(&name));
    let mut hosts: Vec<String> = apis.map(|api| api.host.into()).collect();
    hosts.dedup();
    hosts
}

fn batch_enable(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let services = resolve_all(tx, &call.body.texts("serviceIds"), MOST_ENABLED_AT_ONCE)?;
    choose(tx, &services, true);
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

/// The service agent of a service in this project. No account is stored for it.
fn identity(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let service = resolve(tx, call.resource.leaf())?;
    let Some(service) = service.strip_suffix(".googleapis.com") else {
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
    // From memory: this API, which is not served and so has no manifest, has its agent under another name.
    let agent = match service {
        "meshconfig" => "servicemesh",
        other => other,
    };
    let email = service_agent(tx.project, agent);
    let number = u64::from_be_bytes(digest(email.as_bytes()));
    let identity = json!({"email": email, "uniqueId": format!("1{number:020}")});
    Ok(operation(
        tx,
        call,
        "google.api.serviceusage.v1beta1.ServiceIdentity",
        identity,
    ))
}
