//! A real Kubernetes control plane behind each cluster. `docs/kubernetes.md` is the manual.

mod autopilot;
mod autoscaler;
mod client;
mod cloud;
mod cluster;
mod etcd;
mod fit;
pub(super) mod gateway;
mod kubelet;
mod mirror;
mod plane;
mod programs;
mod request;
mod setup;
mod watched;
mod workloads;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::json;
use tokio::task::JoinSet;

use super::Shared;
use cluster::Cluster;
use fauxzone_model::world::{Json, Snapshot};
use plane::Plane;
use programs::Host;

pub use programs::Programs;
pub(super) use workloads::Workloads;

/// Each takes about 400 MB.
const MOST_PLANES: usize = 10;

/// How long a snapshot waits for an etcd that has died to come back.
const ETCD_RESTART: Duration = Duration::from_secs(8);

/// The note on a cluster in which a snapshot has its [`setup::Saved`].
const NOTE: &str = "kubernetes";

pub(super) struct Kubernetes {
    programs: Programs,
    running: Mutex<Running>,
}

#[derive(Default)]
struct Running {
    /// Made for the first plane.
    host: Option<Arc<Host>>,
    planes: Vec<Arc<Plane>>,
    started: u64,
    tasks: JoinSet<()>,
    is_stopped: bool,
}

impl Kubernetes {
    pub(super) fn new(programs: Programs) -> Self {
        Kubernetes {
            programs,
            running: Mutex::default(),
        }
    }

    /// The cluster's control plane, which this starts if need be. It may not be ready yet.
    fn plane(&self, shared: &Arc<Shared>, cluster: &Cluster) -> Result<Arc<Plane>, String> {
        let found = |running: &Running| {
            running
                .planes
                .iter()
                .find(|plane| plane.cluster == *cluster)
                .cloned()
        };
        if let Some(plane) = found(&self.running.lock()) {
            return Ok(plane);
        }
        // These are about to notice that, and stop.
        let deleted: Vec<_> = self
            .planes()
            .into_iter()
            .filter(|plane| !plane.cluster.exists(&shared.backend))
            .collect();
        let origin = setup::Origin::of(cluster, &shared.backend)?;
        let mut running = self.running.lock();
        if let Some(plane) = found(&running) {
            return Ok(plane);
        }
        if running.is_stopped {
            return Err("fauxzone is stopping".into());
        }
        if running
            .planes
            .iter()
            .filter(|plane| !deleted.iter().any(|it| Arc::ptr_eq(it, plane)))
            .count()
            >= MOST_PLANES
        {
            return Err(format!(
                "fauxzone runs at most {MOST_PLANES} control planes; delete a cluster to make room"
            ));
        }
        let host = running.host(&self.programs, shared.options.warn)?;
        running.started += 1;
        let plane = Arc::new(Plane::new(cluster.clone(), host, running.started, origin)?);
        running.planes.push(plane.clone());
        while running.tasks.try_join_next().is_some() {}
        running.tasks.spawn(plane.clone().live(shared.clone()));
        Ok(plane)
    }

    fn planes(&self) -> Vec<Arc<Plane>> {
        self.running.lock().planes.clone()
    }

    pub(super) fn workloads(&self, project: &str) -> Workloads {
        let mut workloads = Workloads::default();
        for plane in self
            .planes()
            .iter()
            .filter(|plane| &*plane.cluster.project.id == project)
        {
            workloads.add(plane);
        }
        workloads
    }

    fn forget(&self, plane: &Arc<Plane>) {
        self.running
            .lock()
            .planes
            .retain(|other| !Arc::ptr_eq(other, plane));
    }

    /// Adds the objects of the running planes. A cluster that has none running keeps those that it was loaded with.
    /// After an error the snapshot is whole all the same, with the objects as they were last known.
    pub(super) fn save(&self, shared: &Shared, snapshot: &mut Snapshot) -> Result<(), String> {
        let deadline = Instant::now() + ETCD_RESTART;
        let mut outcome = Ok(());
        for plane in self
            .planes()
            .iter()
            .filter(|plane| plane.cluster.exists(&shared.backend))
        {
            let Cluster { project, name, .. } = &plane.cluster;
            let Some(record) = snapshot
                .projects
                .get_mut(&project.id)
                .and_then(|it| it.resources.get_mut(&**name))
            else {
                continue;
            };
            if let Err(cause) = plane.copy_objects(deadline) {
                outcome = Err(format!("cannot save the latest objects of {name}: {cause}"));
            }
            if let Some(saved) = plane.last_known() {
                Arc::make_mut(record.notes.get_or_insert_default()).put(NOTE, json!(*saved));
            }
        }
        outcome
    }

    pub(super) fn stop(&self) {
        let stopped = Running {
            is_stopped: true,
            ..Running::default()
        };
        let Running { host, tasks, .. } = std::mem::replace(&mut *self.running.lock(), stopped);
        drop(tasks);
        if let Some(host) = host {
            host.stop();
        }
    }
}

impl Running {
    fn host(&mut self, programs: &Programs, warn: fn(&str)) -> Result<Arc<Host>, String> {
        if let Some(host) = &self.host {
            return Ok(host.clone());
        }
        let host = self
            .host
            .insert(Arc::new(Host::new(programs.clone())?))
            .clone();
        let own = host.clone();
        self.tasks.spawn(async move {
            let ended = |how| {
                warn(&format!("restarting etcd: {how}"));
                // One that was killed leaves its socket, and the next would not replace it.
                let _ = std::fs::remove_file(etcd::socket(own.folder()));
            };
            own.keep("etcd", &etcd::flags(), "etcd.log", ended).await;
        });
        Ok(host)
    }
}
