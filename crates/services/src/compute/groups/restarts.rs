//! The one kind of work that never ends: a manager starts anew each member whose `maxRunDuration`
//! has run out.

use super::group::Group;
use super::member::Target;
use crate::core::Tx;
use fauxzone_model::world::{Json, Name};
use std::collections::BTreeSet;

/// How many members a second are restarted by the managers that have work due, or whose instances
/// have.
pub fn restart_rate(tx: &Tx) -> f64 {
    let mut managers = BTreeSet::new();
    for step in tx.due().flat_map(|task| &task.steps) {
        match step.resource.collection() {
            "instanceGroupManagers" => managers.extend([step.resource.as_str().into()]),
            "instances" => managers.extend(tx.owner(&step.resource)),
            _ => {}
        }
    }
    managers
        .iter()
        .filter_map(|name| Group::load(tx, name).ok())
        .map(|group| group.restart_rate(tx))
        .sum()
}

impl Group {
    /// This group's restarts a second, as if every member had the shortest duration of any version.
    fn restart_rate(&self, tx: &Tx) -> f64 {
        let policy = self.manager.at("instanceLifecyclePolicy");
        if policy.text("defaultActionOnFailure") == "DO_NOTHING" {
            return 0.0;
        }
        let versions = self.manager.list("versions").iter();
        let templates =
            versions.filter_map(|version| tx.get(version.text("instanceTemplate").relative()));
        let durations = templates
            .filter_map(|template| template.int("properties.scheduling.maxRunDuration.seconds"));
        match durations.filter(|seconds| *seconds > 0).min() {
            Some(seconds) => self.size(Target::Running) as f64 / seconds as f64,
            None => 0.0,
        }
    }
}
