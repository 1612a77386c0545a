//! The emulator inside a Rust test, with any HTTP client. Run: `cargo test --test rust-example`

use fauxzone::Emulator;
use serde_json::{Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ZONE: &str = "projects/demo/zones/us-central1-a";
const LOCATION: &str = "projects/demo/locations/us-central1-a";

fn get(url: &str) -> Result<Value> {
    Ok(serde_json::from_str(
        &ureq::get(url).call()?.body_mut().read_to_string()?,
    )?)
}

/// Makes a call, and waits for its operation to be done.
fn post(url: &str, body: Value, operations: &str) -> Result<Value> {
    let mut response = ureq::post(url)
        .content_type("application/json")
        .send(body.to_string())?;
    let mut operation: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
    while operation["status"] != "DONE" {
        operation = get(&format!(
            "{operations}/{}",
            operation["name"].as_str().ok_or("no operation")?
        ))?;
    }
    Ok(operation)
}

#[test]
fn a_groups_instances_are_listed_in_pages() -> Result {
    let emulator = Emulator::start()?;
    let global = format!("{}/compute/v1/projects/demo/global", emulator.url());
    let zone = format!("{}/compute/v1/{ZONE}", emulator.url());

    let image = "projects/debian-cloud/global/images/family/debian-12";
    let template = json!({"name": "web", "properties": {
        "machineType": "e2-medium",
        "disks": [{"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": image}}],
        "networkInterfaces": [{"network": "global/networks/default"}],
    }});
    let created = post(
        &format!("{global}/instanceTemplates"),
        template,
        &format!("{global}/operations"),
    )?;
    let group = json!({"name": "web", "instanceTemplate": created["targetLink"], "targetSize": 3});
    post(
        &format!("{zone}/instanceGroupManagers"),
        group,
        &format!("{zone}/operations"),
    )?;

    emulator.add_fault("{when: {method: compute.instances.list}, page: 2}")?;

    let first = get(&format!("{zone}/instances"))?;
    let token = first["nextPageToken"]
        .as_str()
        .ok_or("there is one page only")?;
    let second = get(&format!("{zone}/instances?pageToken={token}"))?;
    assert_eq!(
        [&first, &second].map(|page| page["items"].as_array().map(Vec::len)),
        [Some(2), Some(1)]
    );
    Ok(())
}

#[test]
fn a_node_pool_can_name_a_group_that_is_gone() -> Result {
    let emulator = Emulator::start()?;
    let gke = format!("{}/v1/{LOCATION}", emulator.url());
    let cluster = json!({"cluster": {"name": "prod", "initialNodeCount": 1}});
    post(
        &format!("{gke}/clusters"),
        cluster,
        &format!("{gke}/operations"),
    )?;

    emulator.add_fault("preset: dangling-igm")?;

    let pool = get(&format!("{gke}/clusters/prod/nodePools/default-pool"))?;
    let link = pool["instanceGroupUrls"][0]
        .as_str()
        .ok_or("the pool has no group")?;
    let answer = ureq::get(link.replace("https://www.googleapis.com", emulator.url())).call();
    assert!(
        matches!(answer, Err(ureq::Error::StatusCode(404))),
        "{answer:?}"
    );
    Ok(())
}
