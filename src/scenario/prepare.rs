//! Brings an emulator to the state that scenarios start from.

use serde_json::Value;

use super::Scenario;
use super::format::Resource;
use crate::server::kubernetes::Programs;
use crate::server::{Call, Shared};
use crate::services::adoption::Existing;
use crate::world::{Settings, Timing};

/// What must be known before the emulator exists. Later scenarios win, and `seed` wins over all.
pub(crate) fn settings(scenarios: &[Scenario], seed: Option<u64>) -> Result<Settings, String> {
    let files = || scenarios.iter().rev().map(|scenario| &scenario.file);
    let seed = seed.or_else(|| files().find_map(|file| file.seed)).unwrap_or_default();
    let mut timings = files().rev().filter_map(|file| file.timing.as_ref());
    let timing = timings.try_fold(Timing::default(), |timing, spec| spec.change().apply_to(timing));
    Ok(Settings {
        seed,
        is_strict: files().find_map(|file| file.strict).unwrap_or_default(),
        start: files().find_map(|file| file.start),
        timing: timing.map_err(|problem| problem.to_string())?,
    })
}

/// Kubernetes' programs, if the command line has `given` them or the scenarios ask for them.
pub(crate) fn programs(scenarios: &[Scenario], given: Option<Programs>) -> Result<Option<Programs>, String> {
    let is_wanted = scenarios.iter().rev().find_map(|scenario| scenario.file.kubernetes).unwrap_or_default();
    if given.is_none() && is_wanted { Programs::find(None).map(Some) } else { Ok(given) }
}

/// Every scenario's set-up comes before any fault, so it is undisturbed. A state that was `restored` from a file
/// already holds the resources, and what the catalogue patches and set-up calls made.
pub(crate) async fn apply(scenarios: &[Scenario], shared: &Shared, restored: bool) -> Result<(), String> {
    let backend = &shared.backend;
    let unapplied = if restored { &[] } else { scenarios };
    for Scenario { name, file, setup, .. } in unapplied {
        if let Some(patch) = &file.catalogue {
            backend.patch_catalogue(&patch.clone().into()).map_err(|cause| format!("{name}: {cause}"))?;
        }
        let timing = backend.world.timing();
        backend.set_timing(Timing::default());
        let resources: Vec<_> = file.resources.iter().flatten().map(existing).collect();
        backend.adopt(&resources).map_err(|cause| format!("{name}: resources: {cause}"))?;
        for call in setup {
            let failed = |cause| format!("{name}: the set-up call `{}` failed: {cause}", call.line);
            complete(shared, &call.call).await.map_err(failed)?;
        }
        backend.set_timing(timing);
    }
    for Scenario { name, file, .. } in scenarios {
        for fault in file.faults.iter().flatten() {
            backend.add_fault(fault).map_err(|problem| format!("{name}: faults: {problem}"))?;
        }
    }
    if restored {
        backend.resume();
    }
    Ok(())
}

/// Makes a bucket with the usual settings, unless there is one of that name.
pub(crate) async fn make_bucket(shared: &Shared, project: &str, name: &str) -> Result<(), String> {
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("project", project).finish();
    let (target, body) = (format!("/storage/v1/b?{query}"), serde_json::json!({ "name": name }).to_string().into());
    match succeed(shared, &Call { verb: http::Method::POST, target, body, ..Call::default() }).await {
        Err(cause) if !cause.starts_with("409 ") => Err(cause),
        _ => Ok(()),
    }
}

fn existing(Resource { name, owner, partial, fields }: &Resource) -> Existing {
    Existing { name: name.clone(), owner: owner.clone(), fields: fields.clone().into(), is_partial: *partial }
}

/// Makes a call, and checks the operation that it starts.
async fn complete(shared: &Shared, call: &Call) -> Result<(), String> {
    let reply = succeed(shared, call).await?;
    let link = reply["selfLink"].as_str().filter(|_| reply["operationType"].is_string());
    let Some(link) = link.and_then(|link| link.parse::<http::Uri>().ok()) else { return Ok(()) };
    let (host, target) = (link.host().map(Into::into), link.path().into());
    let operation = succeed(shared, &Call { verb: http::Method::GET, host, target, ..Call::default() }).await?;
    let error = &operation["error"];
    match error["message"].as_str().or(error["errors"][0]["message"].as_str()) {
        Some(message) => Err(format!("its operation ended with: {message}")),
        None => Ok(()),
    }
}

async fn succeed(shared: &Shared, call: &Call) -> Result<Value, String> {
    let response = shared.call_unrecorded(call).await;
    let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    match response.status {
        200..300 => Ok(reply),
        status => Err(format!("{status} {}", reply["error"]["message"].as_str().unwrap_or_default())),
    }
}
