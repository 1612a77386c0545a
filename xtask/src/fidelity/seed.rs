//! Creates, through the API, the resources that existed before a recording began.

use anyhow::Result;
use serde_json::{Value, json};

use super::recording::{each_string, leaf, target};
use crate::emulator::Api;

const IMAGE: &str = "projects/debian-cloud/global/images/family/debian-12";
/// What a client does not send, or cannot without the versions and address ranges of the recording's day.
#[rustfmt::skip]
const NOT_SENT: [&str; 21] = [
    "id", "selfLink", "creationTimestamp", "createTime", "status", "statusDetails", "fingerprint", "labelFingerprint", "etag",
    "currentActions", "instanceGroup", "instanceGroupUrls", "masterAuth", "version", "initialClusterVersion",
    "currentMasterVersion", "currentNodeVersion", "natIP", "networkIP", "podRange", "podIpv4CidrBlock",
];

/// Creates each resource that a reply shows and the emulator lacks. One that is refused stays absent, and so counts
/// as wrong.
pub fn from_reply(api: &Api, reply: &Value) -> Result<()> {
    let link = reply["selfLink"]
        .as_str()
        .filter(|_| reply["name"].is_string());
    match (link, reply) {
        (Some(link), _) => create(api, target(link), reply),
        (_, Value::Object(fields)) => fields.values().try_for_each(|field| from_reply(api, field)),
        (_, Value::Array(items)) => items.iter().try_for_each(|item| from_reply(api, item)),
        _ => Ok(()),
    }
}

/// Gives the project, or its default network or one of that network's subnetworks, the settings that a reply shows.
pub fn adjust(api: &Api, target: &str, reply: &Value) -> Result<()> {
    let path = target.split('?').next().unwrap_or_default();
    let mut body = json!({"fingerprint": api.call("GET", path, &Value::Null)?.1["fingerprint"]});
    for field in [
        "description",
        "mtu",
        "privateIpGoogleAccess",
        "secondaryIpRanges",
    ] {
        body[field] = reply[field].clone();
    }
    let (status, refusal) = match reply.get("commonInstanceMetadata") {
        Some(metadata) => api.call(
            "POST",
            &format!("{path}/setCommonInstanceMetadata"),
            &json!({"items": metadata["items"]}),
        )?,
        None => api.call("PATCH", path, &body)?,
    };
    if status != 200 {
        eprintln!("note: cannot seed {path}: {}", refusal["error"]["message"]);
    }
    Ok(())
}

fn create(api: &Api, path: &str, resource: &Value) -> Result<()> {
    let Some((parent, _)) = path.rsplit_once('/').filter(|_| !path.contains("${")) else {
        return Ok(());
    };
    if leaf(parent) == "operations" || api.call("GET", path, &Value::Null)?.0 != 404 {
        return Ok(());
    }
    let mut body = resource.clone();
    strip(&mut body);
    let mut links = Vec::from_iter(parent.strip_suffix("/nodePools").map(String::from));
    each_string(&mut body, "", &mut |_, text| {
        if let Some(start) = text.find("projects/") {
            links.push(format!("/compute/v1/{}", &text[start..]));
        }
    });
    links.retain(|link| link != path);
    // A network comes before its subnetworks.
    links.sort_by_key(|link| !link.contains("/networks/"));
    for link in &links {
        if let Some(resource) = stand_in(link, &links, &body) {
            create(api, link, &resource)?;
        }
    }
    let body = match leaf(parent) {
        "clusters" => {
            if let Some(cluster) = body
                .as_object_mut()
                .filter(|cluster| cluster.contains_key("nodePools"))
            {
                cluster
                    .retain(|key, _| !["nodeConfig", "initialNodeCount"].contains(&key.as_str()));
            }
            // A reply says these twice, and a request may not.
            if let Some(cluster) = body
                .as_object_mut()
                .filter(|cluster| cluster.contains_key("loggingConfig"))
            {
                cluster.retain(|key, _| {
                    !["loggingService", "monitoringService"].contains(&key.as_str())
                });
            }
            // The ranges that GKE made for the cluster are made again.
            if let Some(policy) = body
                .get_mut("ipAllocationPolicy")
                .and_then(Value::as_object_mut)
            {
                policy.retain(|key, _| !key.ends_with("RangeName") && !key.ends_with("Cidr"));
                if let Some(cluster) = body.as_object_mut() {
                    cluster.remove("clusterIpv4Cidr");
                }
            }
            json!({"cluster": body})
        }
        "nodePools" => json!({"nodePool": body}),
        _ => body,
    };
    let (status, reply) = api.call("POST", parent, &body)?;
    if status != 200 {
        eprintln!("note: cannot seed {path}: {}", reply["error"]["message"]);
    }
    Ok(())
}

fn strip(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            // The version is not sent, and today's has no Docker images.
            fields.retain(|key, value| {
                !NOT_SENT.contains(&key.as_str()) && (key != "imageType" || value != "COS")
            });
            fields.values_mut().for_each(strip);
        }
        Value::Array(items) => items.iter_mut().for_each(strip),
        _ => {}
    }
}

/// The least that will do for a resource of which the recording shows only a link.
fn stand_in(path: &str, neighbours: &[String], user: &Value) -> Option<Value> {
    let project = path
        .split('/')
        .skip_while(|part| *part != "projects")
        .nth(1)?;
    let default = format!("projects/{project}/global/networks/default");
    let network = neighbours.iter().find(|link| link.contains("/networks/"));
    let network = network.map_or(default.as_str(), |link| {
        link.trim_start_matches("/compute/v1/")
    });
    let stateful = user["statefulPolicy"]["preservedState"]["disks"]
        .as_object()
        .into_iter()
        .flatten();
    let mut disks =
        vec![json!({"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": IMAGE}})];
    disks
        .extend(stateful.map(
            |(name, _)| json!({"deviceName": name, "initializeParams": {"diskSizeGb": "10"}}),
        ));
    let mut resource = match path.rsplit('/').nth(1)? {
        "networks" => json!({"autoCreateSubnetworks": false}),
        "subnetworks" => json!({"network": network, "ipCidrRange": "10.0.0.0/20"}),
        "disks" => json!({"sourceImage": IMAGE}),
        "healthChecks" => json!({"type": "TCP", "tcpHealthCheck": {"port": 80}}),
        "httpHealthChecks" | "targetPools" => json!({}),
        "instanceTemplates" => json!({"properties": {
            "machineType": "e2-medium",
            "disks": disks,
            "networkInterfaces": [{"network": default}],
        }}),
        "instanceGroupManagers" => json!({
            "targetSize": 1,
            "instanceTemplate": format!("projects/{project}/global/instanceTemplates/{}", leaf(path)),
        }),
        "clusters" => json!({"nodePools": [{"name": "stand-in", "initialNodeCount": 1}]}),
        _ => return None,
    };
    resource["name"] = leaf(path).into();
    Some(resource)
}
