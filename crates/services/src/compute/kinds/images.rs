//! Images and their families.

use super::Kind;
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{catalogue, engine};
use crate::core::{ApiError, Call, Reply, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) struct Images;
pub(super) struct FamilyViews;

/// The image that a name stands for. `images/family/F` is the family's newest one that is not
/// deprecated, and so is `imageFamilyViews/F` in any zone.
pub fn resolve(tx: &Tx, name: &str) -> Option<Value> {
    if name.collection() == "images" {
        engine::find(tx, name)
    } else {
        in_family(tx, name)
    }
}

/// Like [`resolve`], for the name of a family alone. A public one is found without a look into its
/// project.
pub fn in_family(tx: &Tx, name: &str) -> Option<Value> {
    if !matches!(name.collection(), "family" | "imageFamilyViews") {
        return None;
    }
    let collection = format!("projects/{}/global/images", name.project());
    let current = |image: &Value| {
        image.text("family") == name.leaf()
            && matches!(image.text("deprecated.state"), "" | "ACTIVE")
    };

    let public = tx.catalogue.family(name.project(), name.leaf());
    let public = public.and_then(|image| catalogue::get(tx, &format!("{collection}/{image}")));
    public.or_else(|| {
        tx.documents(&collection)
            .into_iter()
            .filter(current)
            .max_by_key(created)
    })
}

fn created(image: &Value) -> Option<jiff::Timestamp> {
    image.text("creationTimestamp").parse().ok()
}

fn require(tx: &Tx, name: &str) -> Result<Value> {
    resolve(tx, name).ok_or_else(|| catalogue::blame(tx, name, ApiError::not_found(name)))
}

impl Kind for Images {
    fn prepare(
        &self,
        tx: &mut Tx,
        name: &str,
        image: &mut Value,
        old: Option<&Value>,
    ) -> Result<()> {
        if old.is_some() {
            return Ok(());
        }
        let size = super::disks::inherit(tx, name, image)?;
        image.fill("diskSizeGb", size.unwrap_or(10).to_string());
        let locations = super::snapshots::storage_locations(image.text("sourceDisk"));
        image.fill_defaults(&json!({
            "archiveSizeBytes": "2063659776",
            "sourceType": "RAW",
            "storageLocations": locations,
        }));
        super::encryption::seal(tx, image, "imageEncryptionKey")?;
        Ok(())
    }

    /// The beta API says when a public image reached each zone. Here it reached all of them when it
    /// was built.
    fn present(&self, tx: &Tx, name: &str, image: &mut Document) {
        let image = image.edit();
        let is_public = tx.catalogue.images.contains_key(name.project());
        if is_public && let Some(built) = created(image) {
            let zones = tx
                .catalogue
                .zones()
                .into_iter()
                .map(|zone| (format!("zones/{zone}"), json!(built)));
            let zones: serde_json::Map<_, _> = zones.collect();
            image.put(
                "rolloutOverride",
                json!({"defaultRolloutTime": built, "locationRolloutPolicies": zones}),
            );
        }
    }

    fn verbs(&self) -> Verbs {
        &[
            ("deprecate", Verb::Set("deprecated")),
            ("getFromFamily", Verb::Whole(get_from_family)),
        ]
    }
}

impl Kind for FamilyViews {
    fn verbs(&self) -> Verbs {
        &[("get", Verb::Whole(get_family_view))]
    }
}

fn get_from_family(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let mut image = require(tx, &call.resource)?.into();
    Images.present(tx, &call.resource, &mut image);
    Ok(Reply::Document(image))
}

fn get_family_view(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let project = call.resource.project();
    let family = call.resource.leaf();
    let image = require(
        tx,
        &format!("projects/{project}/global/images/family/{family}"),
    )?;
    Ok(Reply::json(json!({ "image": image })))
}
