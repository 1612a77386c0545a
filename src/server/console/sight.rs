//! What the faults have done to a resource, and what a client would see of it.

use std::collections::HashMap;
use std::sync::Arc;

use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::graph;
use crate::faults::{Effect, differences};
use crate::server::Shared;
use crate::server::backend::Backend;
use crate::server::control::{Failure, Params, aside};
use crate::services::Tx;
use crate::spec;
use crate::world::{Json as _, Name};

/// One fault's bearing on one resource.
#[derive(Serialize)]
pub(super) struct Mark {
    fault: Arc<str>,
    text: String,
    /// For a change that was stored.
    effect: Option<Effect>,
}

pub(super) struct Marks<'a> {
    backend: &'a Backend,
    tx: &'a Tx<'a>,
    /// The changes that faults have stored, with each fault's label.
    stored: HashMap<String, Vec<(Arc<str>, Effect)>>,
    is_any_in_force: bool,
}

impl<'a> Marks<'a> {
    pub(super) fn new(backend: &'a Backend, tx: &'a Tx<'a>) -> Self {
        let (in_force, mut stored) = (backend.faults.list(tx.now), HashMap::<_, Vec<_>>::new());
        let is_any_in_force = in_force.iter().any(|fault| !fault.spent);
        for fault in in_force.into_iter().chain(backend.faults.removed()) {
            for effect in
                fault.effects.into_iter().filter(|it| it.deed.lasts() && *it.resource.project() == *tx.project.id)
            {
                stored.entry(effect.resource.clone()).or_default().push((fault.label.as_str().into(), effect));
            }
        }
        Marks { backend, tx, stored, is_any_in_force }
    }

    pub(super) fn on(&self, name: &str) -> Vec<Mark> {
        let stored = self.stored.get(name).into_iter().flatten().filter(|(_, effect)| effect.is_current(self.tx));
        let mut marks: Vec<_> = stored
            .map(|(fault, effect)| Mark { fault: fault.clone(), text: effect.told("it"), effect: Some(effect.clone()) })
            .collect();
        let api = self.tx.record(name).filter(|_| self.is_any_in_force).map(|record| record.api);
        if let Some(get) = api.and_then(|api| spec::get_route(api, name)) {
            let bearing = self.backend.faults.bearing_on(self.tx, name, get.method.id);
            marks.extend(bearing.into_iter().map(|(fault, text)| Mark { fault, text, effect: None }));
        }
        marks
    }

    /// The same, and a mark for a `view` of something that the resource holds or links to.
    pub(super) fn on_served(&self, name: &str, served: &Value) -> Vec<Mark> {
        let mut marks = self.on(name);
        if marks.is_empty()
            && self.backend.faults.any_view()
            && self.backend.present(self.tx, name, false).is_some_and(|stored| stored != *served)
        {
            marks.push(Mark { fault: "view".into(), text: "Clients see part of it changed".into(), effect: None });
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
    aside(move || {
        let backend = &shared.backend;
        let Some(project) = backend.world.find(name.project()).filter(|project| project.size() > 0) else {
            return Ok(Json(json!({"marks": [], "listedBy": []})));
        };
        let pods = shared.kubernetes.as_ref().map(|kubernetes| kubernetes.pods(&project.id)).unwrap_or_default();
        let pods = pods.get(if name.collection() == "instances" { name.leaf() } else { &name });
        let seen = backend.inspect(&project, |tx| {
            let marks = Marks::new(backend, tx);
            let Some((stored, served)) = backend.present(tx, &name, false).zip(backend.present(tx, &name, true)) else {
                return json!({"marks": marks.on(&name), "listedBy": listers(backend, tx, &name)});
            };
            let trouble = super::lists::error_of(&stored).or(stored.given("statusMessage")).map(String::from);
            let census = (name.collection() == "instanceGroupManagers").then(|| graph::census(tx, &name));
            json!({
                "marks": marks.on_served(&name, &served), "differences": differences(&stored, &served), "served": served,
                "trouble": trouble.or_else(|| graph::setback(&census?)), "pods": pods,
            })
        });
        seen.map(Json)
    })
    .await
}

/// The pools that give clients a link to something that does not exist.
fn listers<'a>(backend: &Backend, tx: &'a Tx, missing: &str) -> Vec<&'a str> {
    let lists_it = |pool: Value| pool.list("instanceGroupUrls").iter().any(|link| link.text("").relative() == missing);
    let pools = super::names(tx).filter(|name| name.collection() == "nodePools");
    pools.filter(|pool| backend.present(tx, pool, true).is_some_and(lists_it)).collect()
}
