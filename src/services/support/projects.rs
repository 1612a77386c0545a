//! Resource Manager's and Billing's view of a project. Every project exists and is billed from its first use.

use super::{Verbs, stored_policy};
use crate::services::{Call, Result};
use crate::world::{Json, Tx};
use serde_json::{Value, json};

const BILLING_ACCOUNT: &str = "billingAccounts/000000-000000-000000";

pub(super) const VERBS: Verbs = &[
    ("cloudresourcemanager.projects.get", get),
    ("cloudresourcemanager.projects.getIamPolicy", stored_policy),
    ("cloudresourcemanager.projects.setIamPolicy", stored_policy),
    ("cloudresourcemanager.projects.testIamPermissions", stored_policy),
    ("cloudbilling.projects.getBillingInfo", billing_info),
    ("cloudbilling.projects.updateBillingInfo", update_billing_info),
];

fn get(tx: &mut Tx, call: &Call) -> Result<Value> {
    let (id, number) = (&tx.project.id, tx.project.number.to_string());
    let created = tx.get(&call.resource).unwrap_or_default().text("creationTimestamp").parse::<jiff::Timestamp>().ok();
    let name = if call.api.version == "v1" { id.to_string() } else { format!("projects/{number}") };
    Ok(json!({
        "createTime": created,
        "displayName": id,
        "lifecycleState": "ACTIVE",
        "name": name,
        "projectId": id,
        "projectNumber": number,
        "state": "ACTIVE",
    }))
}

fn billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    let account = tx.notes(&call.resource).at("billingAccount").as_str().unwrap_or(BILLING_ACCOUNT);
    Ok(json!({
        "billingAccountName": account,
        "billingEnabled": !account.is_empty(),
        "name": format!("{}/billingInfo", call.resource),
        "projectId": tx.project.id,
    }))
}

fn update_billing_info(tx: &mut Tx, call: &Call) -> Result<Value> {
    tx.set_note(&call.resource, "billingAccount", call.body.text("billingAccountName"));
    billing_info(tx, call)
}
