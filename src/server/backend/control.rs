//! What the control API, the command line and scenarios can do to a running emulator.

use super::Backend;
use super::timeline::aside;
use crate::faults::{Decisions, FaultStatus, Problem};
use crate::services::{self, Tx, operations};
use crate::spec;
use crate::world::{Glob, Project, Snapshot, Timing};
use jiff::SignedDuration;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Backend {
    /// Does `work` in a project as it is by now. That finishes what has come due, as any later look would.
    pub fn inspect<T>(&self, project: &Arc<Project>, work: impl FnMut(&mut Tx) -> T) -> Result<T, String> {
        aside(|| self.transact(std::slice::from_ref(project), work)).map_err(|error| error.message)
    }

    /// Gives the faults whose time has come their turns in every project.
    fn keep_appointments(&self) {
        self.faults.notice(&self.world, self.world.now());
        while let Some(next) = self.faults.next_appointment(|_| true)
            && let Ok(project) = self.project(&next.project)
            && self.inspect(&project, |_| ()).is_ok()
        {}
    }

    /// Adds a fault, and at once carries out those of its rules that need no call. If that fails, nothing has changed.
    pub fn add_fault(&self, fault: &Value) -> Result<FaultStatus, Problem> {
        aside(|| {
            let fault = self.faults.prepare(&self.world, fault)?;
            if fault.has_obstacle() {
                // What was due before it came does not meet it.
                self.each_project(|tx| fault.note_usage(tx));
            }
            let projects = fault.projects(&self.world);
            if !projects.is_empty() {
                let applied = self.transact(&projects, |tx| fault.apply(tx, &projects)).and_then(|applied| applied);
                applied.map_err(|error| Problem::new(format!("could not be applied: {}", error.message)))?;
            }
            let status = self.faults.install(fault.applied(), self.world.now());
            self.world.touch();
            Ok(status)
        })
    }

    pub fn list_faults(&self) -> Vec<FaultStatus> {
        self.keep_appointments();
        self.faults.list(self.world.now())
    }

    pub fn remove_fault(&self, id: u64) -> bool {
        self.remove_faults(Some(id))
    }

    pub fn clear_faults(&self) {
        self.remove_faults(None);
    }

    fn remove_faults(&self, only: Option<u64>) -> bool {
        self.keep_appointments();
        let hinders = self.faults.hinders(only);
        if hinders {
            self.each_project(|_| ());
        }
        let removed = self.faults.remove(only, self.world.now());
        self.world.touch();
        if hinders {
            self.resume();
        }
        removed
    }

    fn each_project(&self, mut work: impl FnMut(&mut Tx)) {
        for project in self.world.projects() {
            // This fails only in a world that is full, where nothing else can be done either.
            let _ = self.inspect(&project, &mut work);
        }
    }

    /// Lets work go on that was held up by a fault which is not in force.
    pub fn resume(&self) {
        let holders = self.faults.holders();
        self.each_project(|tx| {
            operations::release(tx, |key| !holders.contains(&key));
            tx.wake_all();
        });
    }

    /// A resource as the stable version of its API has it; with `served`, through the `view` rules.
    pub fn present(&self, tx: &Tx, name: &str, served: bool) -> Option<Value> {
        let document = tx.present(name)?;
        let route = spec::get_route(tx.record(name)?.api, name);
        let Some(spec::Route { api, method, .. }) = route.filter(|route| route.method.is_described) else {
            return Some(document.into_value());
        };
        let mut resource = api.project(&document, method.response);
        if served {
            let mut decisions = Decisions::default();
            self.faults.meet(method.id, name, &Value::Null, &mut decisions).preview(
                tx,
                &mut resource,
                (api, method.response),
            );
        }
        Some(resource)
    }

    /// The resources whose names match a glob, each as [`Self::present`] gives it.
    pub fn resources(&self, glob: &str, served: bool) -> Result<Vec<(String, Value)>, String> {
        let (glob, mut found) = (Glob::new(glob)?, Vec::new());
        for project in self.world.projects() {
            found.extend(self.inspect(&project, |tx| {
                let names = tx.scan(glob.prefix(), "").map(|(name, _)| name).filter(|name| glob.matches(name));
                names.filter_map(|name| Some((name.to_string(), self.present(tx, name, served)?))).collect::<Vec<_>>()
            })?);
        }
        Ok(found)
    }

    pub fn snapshot(&self, only: Option<&str>) -> Result<Snapshot, String> {
        let mut projects = self.world.projects();
        projects.retain(|project| only.is_none_or(|only| only == &*project.id));
        let mut saved = BTreeMap::new();
        for project in projects {
            if saved.contains_key(&project.id) {
                continue;
            }
            // Projects that refer to each other are saved as they were at one moment.
            let linked = self.world.circle(&project.id).filter(|_| only.is_none());
            let mut together = vec![project];
            together.extend(linked.iter().flat_map(|ids| ids.iter()).filter_map(|id| self.world.find(id)));
            let likenesses = self.transact(&together, |tx| {
                let likeness = |project: &Arc<Project>| {
                    tx.turn_to(&project.id);
                    (project.id.clone(), tx.likeness())
                };
                together.iter().map(likeness).collect::<BTreeMap<_, _>>()
            });
            saved.extend(likenesses.map_err(|error| error.message)?.into_iter().map(|(id, it)| (id, it.save())));
        }
        Ok(self.world.snapshot(saved))
    }

    /// An operation that was saved while a fault held it stays held until [`Self::resume`].
    pub fn restore(&self, json: &[u8], project: Option<&str>) -> Result<(), String> {
        let mut snapshot = Snapshot::parse(json)?;
        services::upgrade(&mut snapshot);
        self.keep_appointments();
        aside(|| self.world.restore(snapshot, project, services::index))?;
        self.faults.forget_effects(project);
        Ok(())
    }

    pub fn reset(&self, project: Option<&str>) {
        self.keep_appointments();
        aside(|| self.world.reset(project));
        self.faults.forget_effects(project);
    }

    pub fn patch_catalogue(&self, patch: &Value) -> Result<(), String> {
        self.world.patch_catalogue(patch)
    }

    pub fn advance_clock(&self, by: SignedDuration) -> Result<(), String> {
        self.world.advance(by)
    }

    /// What was due before the change runs under the timing that it had.
    pub fn set_timing(&self, timing: Timing) {
        self.each_project(|_| ());
        self.world.set_timing(timing);
    }
}
