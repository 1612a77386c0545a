//! What the control API, the command line and scenarios can do to a running emulator.

use super::{Backend, weight};
use crate::faults::{FaultStatus, Problem};
use crate::services;
use crate::spec;
use crate::world::{Glob, Name, Project, Snapshot, Timing, Tx};
use jiff::SignedDuration;
use serde_json::Value;

impl Backend {
    /// Makes a change that the cache cannot see.
    fn change<T>(&self, change: impl FnOnce() -> T) -> T {
        let result = weight::aside(change);
        self.cache.invalidate();
        result
    }

    /// Carries out the faults whose time has come, which takes the locks of projects.
    pub(super) fn catch_up(&self) {
        if self.faults.any_waiting() {
            weight::aside(|| self.faults.catch_up(&self.world));
        }
    }

    /// Reads a project as it is by now. That finishes what has come due, which any later look would find done too.
    fn inspect<T>(&self, project: &Project, read: impl FnOnce(&Tx) -> T) -> T {
        let mut tx = project.begin(&self.world);
        // Only seeding can fail, and then the project is simply still empty.
        let _ = services::catch_up(&mut tx);
        read(&tx)
    }

    pub(super) fn look(&self, name: &str) -> Option<Value> {
        let project = self.world.find(name.project())?;
        self.inspect(&project, |tx| tx.get(&name.replacen(name.project(), &project.id, 1)))
    }

    pub fn add_fault(&self, fault: &Value) -> Result<FaultStatus, Problem> {
        self.change(|| self.faults.add(&self.world, fault))
    }

    pub fn list_faults(&self) -> Vec<FaultStatus> {
        self.catch_up();
        weight::aside(|| self.faults.list())
    }

    pub fn remove_fault(&self, id: u64) -> bool {
        self.catch_up();
        self.change(|| self.faults.remove(&self.world, Some(id)))
    }

    pub fn clear_faults(&self) {
        self.catch_up();
        self.change(|| self.faults.remove(&self.world, None));
    }

    /// A resource as v1 of its API has it; with `served`, through the `view` rules.
    pub fn present(&self, tx: &Tx, name: &str, served: bool) -> Option<Value> {
        let mut resource = services::present(tx, name)?;
        if let Some(route) = spec::apis().iter().find_map(|api| api.route("GET", name)) {
            route.api.project(&mut resource, route.method.response);
            if served {
                self.faults.meet(route.method.id, name, &Value::Null).preview(tx, &mut resource);
            }
        }
        Some(resource)
    }

    /// Reads a project after the faults that have come due.
    pub fn inspect_now<T>(&self, project: &Project, read: impl FnOnce(&Tx) -> T) -> T {
        self.catch_up();
        self.inspect(project, read)
    }

    /// The resources whose names match a glob, each as [`Self::present`] gives it.
    pub fn resources(&self, glob: &str, served: bool) -> Result<Vec<(String, Value)>, String> {
        let glob = Glob::new(glob)?;
        self.catch_up();
        let matching = |tx: &Tx| -> Vec<_> {
            tx.scan(glob.prefix(), "")
                .filter(|(name, _)| glob.matches(name))
                .filter_map(|(name, _)| Some((name.to_string(), self.present(tx, name, served)?)))
                .collect()
        };
        Ok(self.world.projects().iter().flat_map(|project| self.inspect(project, matching)).collect())
    }

    pub fn snapshot(&self, project: Option<&str>) -> Snapshot {
        self.catch_up();
        self.world.projects().iter().for_each(|project| self.inspect(project, |_| ()));
        self.world.snapshot(project)
    }

    pub fn restore(&self, json: &[u8], project: Option<&str>) -> Result<(), String> {
        let snapshot = Snapshot::parse(json)?;
        self.change(|| self.world.restore(snapshot, project, services::tags))
    }

    pub fn reset(&self, project: Option<&str>) {
        self.change(|| self.world.reset(project));
    }

    pub fn patch_catalogue(&self, patch: &Value) -> Result<(), String> {
        self.change(|| self.world.patch_catalogue(patch))
    }

    pub fn advance_clock(&self, by: SignedDuration) -> Result<(), String> {
        self.world.advance(by)
    }

    pub fn set_timing(&self, timing: Timing) {
        self.world.set_timing(timing);
    }
}
