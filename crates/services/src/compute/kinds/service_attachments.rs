//! Private Service Connect: service attachments, and the forwarding rules that connect to them. The
//! rules are from cloud.google.com/vpc/docs/about-controlling-access-published-services. No limit
//! is counted.

use super::Kind;
use crate::compute::engine;
use crate::core::{Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name, project_number};
use serde_json::{Value, json};

pub(super) struct ServiceAttachments;

impl Kind for ServiceAttachments {
    fn saved(&self, tx: &mut Tx, name: &str, attachment: &Value, _: Option<&Value>) -> Result<()> {
        for endpoint in engine::users(tx, name, "forwardingRules") {
            let mut rule = tx.load(&endpoint)?;
            if attachment.flag("reconcileConnections")
                || rule.text("pscConnectionStatus") == "PENDING"
            {
                rule.put("pscConnectionStatus", status(attachment, &endpoint, &rule));
                engine::save(tx, &endpoint, &mut rule);
            }
        }
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, attachment: &mut Document) {
        let rules = engine::users(tx, name, "forwardingRules")
            .into_iter()
            .filter_map(|rule| tx.get(&rule));
        let endpoint = |rule: Value| {
            json!({
                "consumerNetwork": rule.at("network"),
                "endpoint": rule.at("selfLink"),
                "pscConnectionId": rule.at("pscConnectionId"),
                "status": rule.at("pscConnectionStatus"),
            })
        };
        let endpoints: Vec<_> = rules.map(endpoint).collect();
        if !endpoints.is_empty() {
            attachment.put("connectedEndpoints", json!(endpoints));
        }
    }
}

/// Gives a forwarding rule its connection, if its target is an attachment.
pub(super) fn connect(tx: &mut Tx, name: &str, rule: &mut Value) {
    let target = rule.text("target").relative();
    if target.collection() == "serviceAttachments"
        && !rule.has("pscConnectionId")
        && let Some(attachment) = tx.get(target)
    {
        rule.put("pscConnectionStatus", status(&attachment, name, rule));
        rule.put("pscConnectionId", tx.random().id());
    }
}

/// Whether an attachment accepts the forwarding rule `endpoint`, rejects it, or leaves it pending.
fn status(attachment: &Value, endpoint: &str, rule: &Value) -> &'static str {
    // A consumer is named by its endpoint, its network or its project.
    let is_consumer = |named: &str| {
        if named.contains('/') {
            [endpoint, rule.text("network").relative()].contains(&named.relative())
        } else {
            project_number(named) == project_number(endpoint.project())
        }
    };
    let is_listed = |entry: &Value| {
        ["endpointUrl", "networkUrl", "projectIdOrNum"]
            .iter()
            .any(|field| entry.given(field).is_some_and(is_consumer))
    };
    if attachment.text("connectionPreference") == "ACCEPT_AUTOMATIC" {
        "ACCEPTED"
    } else if attachment
        .texts("consumerRejectLists")
        .iter()
        .any(|named| is_consumer(named))
    {
        "REJECTED"
    } else if attachment.list("consumerAcceptLists").iter().any(is_listed) {
        "ACCEPTED"
    } else {
        "PENDING"
    }
}
