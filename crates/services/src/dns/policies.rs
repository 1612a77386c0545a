//! Server policies. A network has at most one.

use super::{API, fresh, load, networks, revised};
use crate::core::links::{name_in, texts_at};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

const NETWORKS: &str = "networks.networkUrl";

fn store(tx: &mut Tx, name: &str, policy: &Value) -> Result<()> {
    let wanted = networks(tx, name, policy, NETWORKS)?;
    for other in tx
        .members(name.parent())
        .iter()
        .filter(|other| ***other != *name)
    {
        let theirs = tx.load(other)?;
        if let Some(url) = texts_at(&theirs, NETWORKS)
            .iter()
            .find(|url| wanted.contains(&name_in(name, url)))
        {
            let message = format!(
                "The network '{url}' is already bound to the policy '{}'.",
                other.leaf()
            );
            return Err(ApiError::bad_request(message).because("invalid"));
        }
    }
    tx.store(&API, name, policy);
    Ok(())
}

pub(super) fn create(tx: &mut Tx, call: &Call) -> Result<Value> {
    let policy = fresh(tx, call, "entity.policy")?;
    store(tx, &call.resource, &policy)?;
    Ok(policy)
}

pub(super) fn change(tx: &mut Tx, call: &Call) -> Result<Value> {
    let policy = revised(call, &load(tx, &call.resource)?, &["id", "name"]);
    store(tx, &call.resource, &policy)?;
    Ok(json!({ "policy": policy }))
}

pub(super) fn delete(tx: &mut Tx, call: &Call) -> Result<Value> {
    if let Some(network) = load(tx, &call.resource)?.list("networks").first() {
        return Err(ApiError::in_use(
            call.resource.leaf(),
            network.text("networkUrl"),
        ));
    }
    tx.remove(&call.resource);
    Ok(json!({}))
}
