//! Instance group managers, zonal and regional.

mod group;
mod policy;
mod reconcile;
pub(super) mod resize_requests;
mod verbs;

use super::kinds::Kind;
use super::verbs::Verbs;
use super::{engine, link};
use crate::services::core::{Result, Tx};
use crate::spec::Document;
use crate::world::{Json, Mark, Name, Tag};
use group::Group;
use serde_json::{Value, json};

pub(super) struct Managers;

/// Brings a manager's instances in line with its settings. A manager that has gone is left alone.
pub(crate) fn reconcile(tx: &mut Tx, name: &str) -> Result<()> {
    if tx.exists(name) { Group::load(tx, name)?.settle(tx) } else { Ok(()) }
}

/// Brings up the instances whose start-up time has passed.
pub(crate) fn boot(tx: &mut Tx, name: &str) -> Result<()> {
    let mut group = Group::load(tx, name)?;
    group.finish_booting(tx);
    group.settle(tx)
}

/// Makes every member that is behind anew, whatever the update policy says.
pub(crate) fn update_all(tx: &mut Tx, name: &str) -> Result<()> {
    let mut group = Group::load(tx, name)?;
    for member in group.members.keys().cloned().collect::<Vec<_>>() {
        if group.is_outdated(&member) {
            group.recreate(tx, &member, group.version_for(&member))?;
        }
    }
    group.settle(tx)
}

/// A manager's `targetSize`, from the index. One that has gone has none.
pub(crate) fn target_size(tx: &Tx, manager: &str) -> i64 {
    tx.total(Tag::Counts(manager, "targetSize"))
}

pub(super) fn index(name: &str, manager: &Value, marks: &mut Vec<Mark>) {
    marks.extend(manager.int("targetSize").map(|size| Tag::Counts(name, "targetSize").add(size)));
}

fn group_of(manager: &str) -> String {
    format!("{}/instanceGroups/{}", manager.scope(), manager.leaf())
}

impl Kind for Managers {
    fn prepare(&self, tx: &mut Tx, name: &str, manager: &mut Value, old: Option<&Value>) -> Result<()> {
        manager.fill("baseInstanceName", name.leaf());
        manager.fill("serviceAccount", format!("{}@cloudservices.gserviceaccount.com", tx.project.number));
        if manager.given("resourcePolicies.workloadPolicy").is_none() {
            manager.pull("resourcePolicies");
        }
        if manager.entries("instanceFlexibilityPolicy").next().is_none() {
            manager.pull("instanceFlexibilityPolicy");
        }
        policy::complete(tx, name, manager, old)?;
        // Named ports belong to the instance group, and can be given to the manager only at the start.
        let ports = manager.pull("namedPorts");
        if old.is_none() {
            let template = engine::find(tx, manager.text("instanceTemplate").relative()).unwrap_or_default();
            let description = format!("This instance group is controlled by Instance Group Manager '{}'.", name.leaf());
            let mut group = json!({"description": description, "namedPorts": ports});
            if let Some(nic) = template.list("properties.networkInterfaces").first() {
                group.copy(nic, &["network", "subnetwork"]);
            }
            engine::create(tx, &group_of(name), group, Some(name))?;
            manager.put("instanceGroup", link(&group_of(name)));
        }
        Ok(())
    }

    fn saved(&self, tx: &mut Tx, name: &str, _: &Value, _: Option<&Value>) -> Result<()> {
        reconcile(tx, name)
    }

    fn present(&self, tx: &Tx, name: &str, manager: &mut Document) {
        let manager = manager.edit();
        manager.copy(&tx.get(&group_of(name)).unwrap_or_default(), &["namedPorts"]);
        if let Some(autoscaler) = engine::users(tx, name, "autoscalers").first() {
            manager.put("status.autoscaler", link(autoscaler));
        }
    }

    fn dismantle(&self, tx: &mut Tx, name: &str, _: &Value) -> Result<()> {
        if let Ok(mut group) = Group::load(tx, name) {
            group.members.keys().cloned().collect::<Vec<_>>().iter().for_each(|member| group.delete(tx, member));
        }
        Ok(())
    }

    fn verbs(&self) -> Verbs {
        verbs::VERBS
    }
}
