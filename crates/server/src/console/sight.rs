//! What the faults have done to a resource, and what a client would see of it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::graph;
use crate::Shared;
use crate::control::{Failure, Params, run_blocking};
use fauxzone_engine::Backend;
use fauxzone_faults::{Effect, differences};
use fauxzone_kubernetes::Workloads;
use fauxzone_model::spec;
use fauxzone_model::world::{Json as _, Name};
use fauxzone_services::Tx;

/// One fault's bearing on one resource.
#[derive(Serialize)]
pub(super) struct Mark {
    fault: Arc<str>,
    text: String,
    /// For a change that was stored.
    effect: Option<Effect>,
}

impl Mark {
    /// For a resource that no rule selects, and that clients see changed all the same.
    pub(super) fn of_part() -> Mark {
        Mark {
            fault: "view".into(),
            text: "Clients see part of it changed".into(),
            effect: None,
        }
    }
}

pub(super) struct Marks<'a> {
    backend: &'a Backend,
    tx: &'a Tx<'a>,
    /// The changes that faults have stored, with each fault's label.
    stored: HashMap<String, Vec<(Arc<str>, Effect)>>,
    is_any_in_force: bool,
    pub workloads: Workloads,
}

impl<'a> Marks<'a> {
    pub(super) fn new(shared: &'a Shared, tx: &'a Tx<'a>) -> Self {
        let backend = &*shared.backend;
        let (in_force, mut stored) = (backend.faults.list(tx.now), HashMap::<_, Vec<_>>::new());
        let is_any_in_force = in_force.iter().any(|fault| !fault.spent);
        for fault in in_force.into_iter().chain(backend.faults.removed()) {
            for effect in fault
                .effects
                .into_iter()
                .filter(|it| it.deed.lasts() && *it.resource.project() == *tx.project.id)
            {
                stored
                    .entry(effect.resource.clone())
                    .or_default()
                    .push((fault.label.as_str().into(), effect));
            }
        }
        let workloads = shared
            .kubernetes
            .as_ref()
            .map(|it| it.workloads(&tx.project.id))
            .unwrap_or_default();
        Marks {
            backend,
            tx,
            stored,
            is_any_in_force,
            workloads,
        }
    }

    pub(super) fn on(&self, name: &str) -> Vec<Mark> {
        let mut marks = self.in_kubernetes(name);
        for (fault, effect) in self.stored.get(name).into_iter().flatten() {
            if let Some(effect) = effect.remains(self.tx) {
                marks.push(Mark {
                    fault: fault.clone(),
                    text: effect.told("it"),
                    effect: Some(effect),
                });
            }
        }
        let api = self
            .tx
            .record(name)
            .filter(|_| self.is_any_in_force)
            .map(|record| record.api);
        if let Some(get) = api.and_then(|api| spec::get_route(api, name)) {
            let bearing = self
                .backend
                .faults
                .bearing_on(self.tx, name, get.method.id, || self.is_disguised(name));
            marks.extend(bearing.into_iter().map(|(fault, text)| Mark {
                fault,
                text,
                effect: None,
            }));
        }
        marks
    }

    /// The same, and a mark for a `view` of something that the resource holds or links to.
    pub(super) fn on_served(&self, name: &str) -> Vec<Mark> {
        let mut marks = self.on(name);
        if marks.is_empty() && self.is_disguised(name) {
            marks.push(Mark::of_part());
        }
        marks
    }

    fn is_disguised(&self, name: &str) -> bool {
        let present = |served| self.backend.present(self.tx, name, served);
        self.backend.faults.any_view() && present(true) != present(false)
    }

    /// The marks of a pod that is kept unready, or of an instance whose node or pods are.
    fn in_kubernetes(&self, name: &str) -> Vec<Mark> {
        let mark = |fault: &Arc<str>, text| Mark {
            fault: fault.clone(),
            text,
            effect: None,
        };
        let mut marks = Vec::new();
        if let Some(trouble) = self
            .workloads
            .pod(name)
            .and_then(|pod| pod.trouble.as_ref())
        {
            marks.push(mark(
                &trouble.fault,
                format!("It is not ready: {}", trouble.message),
            ));
        }
        if let Some(trouble) = self.workloads.node_trouble(name) {
            marks.push(mark(
                &trouble.fault,
                format!("Its node is not ready: {}", trouble.message),
            ));
        }
        let mut unready_pods = BTreeMap::<_, usize>::new();
        for trouble in self
            .workloads
            .pods_on(name)
            .filter_map(|pod| pod.trouble.as_ref())
        {
            *unready_pods.entry(&trouble.fault).or_default() += 1;
        }
        for (fault, count) in unready_pods {
            marks.push(mark(fault, format!("Keeps {count} of its pods unready")));
        }
        marks
    }
}

#[derive(Deserialize)]
pub(super) struct Named {
    name: String,
}

pub(super) async fn resource(
    Extension(shared): Extension<Arc<Shared>>,
    Params(Named { name }): Params<Named>,
) -> Result<Json<Value>, Failure> {
    run_blocking(move || {
        let backend = &shared.backend;
        let Some(project) = backend.world.find(name.project()).filter(|project| project.size() > 0) else {
            return Ok(Json(json!({"marks": [], "listedBy": []})));
        };
        let seen = backend.inspect(&project, |tx| {
            let marks = Marks::new(&shared, tx);
            if let Some(pod) = marks.workloads.pod(&name) {
                let is_its_node = |it: &&str| it.collection() == "instances" && pod.node.as_deref() == Some(it.leaf());
                return json!({"marks": marks.on(&name), "pod": pod, "instance": super::names(tx).find(is_its_node)});
            }
            let Some((stored, served)) = backend.present(tx, &name, false).zip(backend.present(tx, &name, true)) else {
                return json!({"marks": marks.on(&name), "listedBy": listers(backend, tx, &name)});
            };
            let trouble = super::lists::error_of(&stored).or(stored.given("statusMessage")).map(String::from);
            let census = (name.collection() == "instanceGroupManagers").then(|| graph::census(tx, &name));
            let pods: Vec<_> = marks.workloads.pods_on(&name).take(super::ROWS).collect();
            json!({
                "marks": marks.on_served(&name), "differences": differences(&stored, &served), "served": served,
                "trouble": trouble.or_else(|| graph::setback(&census?)), "pods": pods,
            })
        });
        seen.map(Json)
    })
    .await
}

/// The pools that give clients a link to something that does not exist.
fn listers<'a>(backend: &Backend, tx: &'a Tx, missing: &str) -> Vec<&'a str> {
    let lists_it = |pool: Value| {
        pool.list("instanceGroupUrls")
            .iter()
            .any(|link| link.text("").relative() == missing)
    };
    let pools = super::names(tx).filter(|name| name.collection() == "nodePools");
    pools
        .filter(|pool| backend.present(tx, pool, true).is_some_and(lists_it))
        .collect()
}
