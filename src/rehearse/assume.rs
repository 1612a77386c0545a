//! Makes what the base uses and does not make, such as a shared network, a secret or an image.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use super::calls::{self, Failed};
use super::losses::Inventory;
use super::stage::Stage;
use super::terraform::{Diagnostic, Run};
use super::{Rehearsal, missing};
use fauxzone_model::spec::COMPUTE_LINK;
use fauxzone_model::world::{Json, Name, digest, hex};
use fauxzone_server::ApiRequest;
use fauxzone_server::journal::Entry;
use fauxzone_services::adoption::Existing;

pub(super) fn partial(name: &str, fields: Value) -> Existing {
    Existing {
        name: name.into(),
        owner: None,
        fields,
        is_partial: true,
    }
}

/// Makes the resources that a run missed, and says whether there were any.
pub(super) async fn resources(
    rehearsal: &Rehearsal,
    stage: &mut Stage,
    run: &Run,
) -> Result<bool, String> {
    // It is taken now, since an earlier remedy may have imported what the run missed.
    let existing = Inventory::of(&stage.server);
    let chain = |error| missing::names(error, &run.calls, &existing);
    let mut chains = BTreeSet::from_iter(run.errors.iter().map(chain));
    chains.retain(|chain| !chain.is_empty());
    if chains.is_empty() {
        return Ok(false);
    }
    // A data source that fails keeps the base from being planned, and is then what is missing.
    let planned = stage.plan(rehearsal, &[]).await?.unwrap_or_default();
    let is_own = |name: &String| planned.iter().any(|change| calls::is_about(change, name));
    chains.retain(|chain| !chain.iter().any(is_own));

    let mut names = BTreeSet::from_iter(chains.into_iter().flatten());
    names.retain(|name| !stage.assumed.contains(name));
    stage.assumed.extend(names.iter().cloned());
    let resources = names.iter().map(|name| partial(name, fields(name, stage)));
    let resources = Vec::from_iter(resources);
    stage.server.backend.adopt(&resources)?;
    Ok(!resources.is_empty())
}

/// Those that a resource cannot do without.
fn fields(name: &str, stage: &Stage) -> Value {
    match name.collection() {
        // The provider may have asked for the family.
        "images" => json!({"family": name.leaf()}),
        "managedZones" => json!({"dnsName": format!("{}.example.com.", name.leaf())}),
        "networks" => json!({"autoCreateSubnetworks": true}),
        "subnetworks" => {
            let networks = format!("projects/{}/global/networks", name.project());
            let assumed = stage.assumed.iter().find(|it| it.parent() == networks);
            let network = assumed.cloned().unwrap_or(format!("{networks}/default"));
            json!({
                "network": format!("{COMPUTE_LINK}{network}"),
                "ipCidrRange": spare_range(name),
            })
        }
        _ => json!({}),
    }
}

/// A /16 of the addresses from 240.0.0.0 on, which Google allows and few stacks use.
fn spare_range(owner: &str) -> String {
    let [first, second] = digest(owner.as_bytes());
    format!("{}.{second}.0.0/16", 240 + first % 15)
}

/// Makes a project for each search by labels that found none, if the base then took a first item. Says whether there were any.
pub(super) async fn projects(stage: &mut Stage, run: &Run) -> bool {
    let lacks_item = |error: &Diagnostic| error.text.starts_with("Invalid index");
    if !run.errors.iter().any(lacks_item) {
        return false;
    }
    let mut has_made = false;
    for labels in run.calls.iter().filter_map(labels_sought_in_vain) {
        let mark = hex(&digest::<3>(labels.to_string().as_bytes()));
        let name = format!("projects/assumed-{mark}");
        let call = ApiRequest {
            verb: http::Method::PUT,
            target: format!("/cloudresourcemanager/v1/{name}"),
            body: json!({"labels": labels}).to_string().into(),
            ..ApiRequest::default()
        };
        let response = stage.server.call_unrecorded(&call).await;
        has_made |= response.status == 200 && stage.assumed.insert(name);
    }
    has_made
}

/// The labels in the filter of a list of projects that came back empty.
fn labels_sought_in_vain(entry: &Entry) -> Option<Value> {
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"labels\.([\w-]+)[=:]"?([\w-]*)"#).expect("the pattern is valid")
    });
    if entry.trace.method != Some("cloudresourcemanager.projects.list") {
        return None;
    }
    let call = entry.record();
    let (_, query) = call.path.split_once('?')?;
    let (_, filter) = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "filter")?;
    let terms = TERM.captures_iter(&filter).map(|term| term.extract().1);
    let labels = Value::from_iter(terms.map(|[key, value]| (key, value)));
    let is_in_vain = call.response?.list("projects").is_empty();
    (is_in_vain && labels != json!({})).then_some(labels)
}

/// Adds the secondary ranges that a run's clusters and pools missed, and says whether there were any.
pub(super) fn ranges(stage: &mut Stage, run: &Run) -> Result<bool, String> {
    let mut has_added = false;
    for error in &run.errors {
        let Some((name, range)) = missing_range(error, run) else {
            continue;
        };
        let backend = &stage.server.backend;
        let Some((_, mut fields)) = backend.resources(&name, false)?.into_iter().next() else {
            continue;
        };
        let is_same = |other: &Value| other["rangeName"] == range["rangeName"];
        if fields.list("secondaryIpRanges").iter().any(is_same) {
            continue;
        }
        fields.push("secondaryIpRanges", range);
        let whole = Existing {
            is_partial: false,
            ..partial(&name, fields)
        };
        backend.adopt(&[whole])?;
        stage.assumed.insert(name);
        has_added = true;
    }
    Ok(has_added)
}

/// The name of a subnetwork, and the secondary range that an error says it lacks.
fn missing_range(error: &Diagnostic, run: &Run) -> Option<(String, Value)> {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"secondary range "(.+)" not found in network "(.+)", subnetwork "(.+)""#)
            .expect("the pattern is valid")
    });
    let Failed { entry, message } = calls::behind(&error.text, &run.calls)?;
    let (_, [range, network, subnetwork]) = WORDS.captures(&message)?.extract();
    let project = network.relative().project();
    let region = entry.trace.resource.region();
    let name = format!("projects/{project}/regions/{region}/subnetworks/{subnetwork}");
    let request: Value = serde_json::from_slice(&entry.request).ok()?;
    let given = request.given("nodePool.networkConfig.podIpv4CidrBlock");
    let block = given.map_or(spare_range(&format!("{name}/{range}")), String::from);
    Some((name, json!({"rangeName": range, "ipCidrRange": block})))
}
