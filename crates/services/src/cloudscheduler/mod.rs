//! Cloud Scheduler's jobs, which never run.

use crate::core::{Call, Result, Tx};
use crate::standard::{Complete, Standard, Verb, exactly_one};
use fauxzone_model::world::Json;
use serde_json::Value;

pub static API: Standard = Standard {
    hooks: &[("jobs", &Complete(complete))],
    verbs: &[
        (
            "projects.locations.jobs.pause",
            Verb::Json(|tx, call| set_state(tx, call, "PAUSED")),
        ),
        (
            "projects.locations.jobs.resume",
            Verb::Json(|tx, call| set_state(tx, call, "ENABLED")),
        ),
    ],
    ..Standard::new("cloudscheduler")
};

/// From the descriptions of the targets' `headers`. Terraform's provider 4 crashes on a target that has none.
const USER_AGENTS: [(&str, &str); 2] = [
    (
        "appEngineHttpTarget",
        "AppEngine-Google; (+http://code.google.com/appengine)",
    ),
    ("httpTarget", "Google-Cloud-Scheduler"),
];

fn complete(tx: &mut Tx, _: &str, job: &mut Value) -> Result<()> {
    exactly_one(job, &["appEngineHttpTarget", "httpTarget", "pubsubTarget"])?;
    job.put("userUpdateTime", tx.now.to_string());
    if job.has("httpTarget") {
        job.fill("attemptDeadline", "180s");
    }
    for (target, agent) in USER_AGENTS {
        if job.has(target) {
            job.fill(&format!("{target}.headers.User-Agent"), agent);
        }
    }
    Ok(())
}

fn set_state(tx: &mut Tx, call: &Call, state: &str) -> Result<Value> {
    let mut job = API.load(tx, &call.resource)?;
    job.put("state", state);
    API.write(tx, &call.resource, job)?;
    API.read(tx, &call.resource)
}
