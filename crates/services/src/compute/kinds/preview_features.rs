//! Preview features, which every project has from the start. Turning one on is recorded, and
//! changes nothing else.

use super::Kind;
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, link, lists, standard};
use crate::core::{ApiError, Call, Reply, Result, Tx};
use fauxzone_model::world::Name;
use serde_json::{Value, json};

pub(super) struct PreviewFeatures;

/// The one that the manuals of gcloud and the Terraform provider name.
const ONLY: &str = "alpha-api-access";

impl Kind for PreviewFeatures {
    fn verbs(&self) -> Verbs {
        &[
            (
                "get",
                Verb::Whole(|tx, call| read(tx, &call.resource).map(Reply::json)),
            ),
            ("list", Verb::Whole(list)),
            ("update", Verb::Whole(update)),
        ]
    }
}

/// The feature as it was last set, or as a project starts with it.
fn read(tx: &Tx, name: &str) -> Result<Value> {
    if name.leaf() != ONLY {
        return Err(ApiError::not_found(name));
    }
    let untouched =
        || json!({"kind": "compute#previewFeature", "name": ONLY, "selfLink": link(name)});
    Ok(tx.get(name).unwrap_or_else(untouched))
}

fn list(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let feature = read(tx, &format!("{}/{ONLY}", call.resource))?;
    lists::page_of(call, "items", vec![feature]).map(Reply::json)
}

fn update(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let feature = read(tx, &call.resource)?;
    if !tx.exists(&call.resource) {
        engine::create(tx, &call.resource, feature, None)?;
    }
    Verb::Edit(standard::patch).run(tx, call)
}
