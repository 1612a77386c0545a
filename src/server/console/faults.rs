//! The faults in force and those whose changes stay, and adding faults as people type them.

use std::sync::Arc;

use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::faults;
use crate::server::Shared;
use crate::server::control::{Failure, Params, aside};
use crate::world::Json as _;

pub(super) async fn list(Extension(shared): Extension<Arc<Shared>>) -> Result<Json<Value>, Failure> {
    aside(move || {
        let (in_force, mut removed) = (shared.backend.list_faults(), shared.backend.faults.removed());
        for fault in &mut removed {
            let told = fault
                .effects
                .iter()
                .take(1)
                .map(|effect| effect.told(crate::world::Name::leaf(&*effect.resource)) + ".");
            fault.account = [format!("Removed, but {}.", faults::what_stays(fault))].into_iter().chain(told).collect();
        }
        Ok(Json(json!({"faults": in_force, "removed": removed})))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Scope {
    /// For the faults that name no project themselves.
    project: Option<String>,
}

/// Takes a fault or a list of them, in YAML or JSON. All are checked before any is added.
pub(super) async fn add(
    Extension(shared): Extension<Arc<Shared>>,
    Params(scope): Params<Scope>,
    text: String,
) -> Result<Json<Value>, Failure> {
    aside(move || {
        let mut given =
            match serde_saphyr::from_str(&text).map_err(|error| format!("This is not YAML or JSON: {error}"))? {
                Value::Null => return Err("Type a rule first.".into()),
                Value::Array(list) => list,
                fault => vec![fault],
            };
        for fault in &mut given {
            faults::check(fault).map_err(|problem| problem.to_string())?;
            fault.fill(if fault.has("preset") { "with.project" } else { "when.project" }, scope.project.clone());
        }
        let added = given.iter().map(|fault| shared.backend.add_fault(fault).map_err(|problem| problem.to_string()));
        Ok(Json(json!(added.collect::<Result<Vec<_>, _>>()?)))
    })
    .await
}
