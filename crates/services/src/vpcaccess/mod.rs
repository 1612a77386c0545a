//! Serverless VPC Access. A connector has no instances of its own.

use crate::compute::kinds::ranges::{conflict, parse_range};
use crate::core::links::name_or_id_in;
use crate::core::{ApiError, Result, Tx};
use crate::standard::{Kind, Standard};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub static API: Standard = Standard {
    name: "vpcaccess",
    package: "google.cloud.vpcaccess",
    collections: &[("connectors", &CONNECTORS)],
    ..Standard::USUAL
};

/// The pattern of ids, and the need for a /28, are from cloud.google.com/vpc/docs/configure-serverless-vpc-access.
const CONNECTORS: Kind = Kind {
    id: "[a-z][-a-z0-9]{0,23}[a-z0-9]",
    immutable: &["ipCidrRange", "network", "subnet"],
    defaults: || json!({"machineType": "e2-micro", "state": "READY"}),
    references: &[("network", "global/networks")],
    also_uses: subnetwork,
    needs_mask: false,
    complete,
    ..Kind::USUAL
};

fn subnetwork(name: &str, connector: &Value) -> Option<String> {
    let project = connector
        .given("subnet.projectId")
        .unwrap_or(name.project());
    Some(format!(
        "projects/{project}/regions/{}/subnetworks/{}",
        name.location(),
        connector.given("subnet.name")?
    ))
}

fn complete(tx: &mut Tx, name: &str, connector: &mut Value) -> Result<()> {
    let range = match subnetwork(name, connector) {
        Some(subnetwork) => {
            connector.fill("subnet.projectId", name.project());
            tx.load(&subnetwork)?.text("ipCidrRange").to_string()
        }
        None => {
            connector.fill("network", "default");
            connector.text("ipCidrRange").into()
        }
    };
    let Some(range) = parse_range(&range).filter(|range| range.prefix_len() == 28) else {
        return Err(ApiError::bad_request(format!(
            "A connector's range must be a /28, and '{range}' is not."
        )));
    };
    let network = name_or_id_in(name, "global/networks", connector.text("network"));
    if !connector.has("subnet")
        && let Some((other, holder)) = conflict(tx, &network, range, "")
    {
        return Err(ApiError::bad_request(format!(
            "The range {range} overlaps {other} of {holder}."
        )));
    }
    // An instance carries 100 Mbps, and a number of instances wins over a throughput.
    let count = |instances: &str, throughput: &str, usual: i64| {
        connector
            .int(instances)
            .or(connector.int(throughput).map(|rate| rate / 100))
            .unwrap_or(usual)
    };
    let (least, most) = (
        count("minInstances", "minThroughput", 2),
        count("maxInstances", "maxThroughput", 10),
    );
    if least < 2 || most <= least || most > 10 {
        return Err(ApiError::bad_request(
            "The minimum of instances must be from 2, and below a maximum of up to 10.",
        ));
    }
    let sizes = json!({"maxInstances": most, "maxThroughput": most * 100, "minInstances": least, "minThroughput": least * 100});
    json_patch::merge(connector, &sizes);
    Ok(())
}
