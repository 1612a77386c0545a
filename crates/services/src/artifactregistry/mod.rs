//! Artifact Registry's repositories, which hold nothing.

use crate::core::{Result, Tx};
use crate::standard::{Kind, Standard};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub static API: Standard = Standard {
    name: "artifactregistry",
    package: "google.devtools.artifactregistry",
    collections: &[("repositories", &REPOSITORIES)],
    ..Standard::USUAL
};

/// The fields that are required or immutable are those of the Terraform provider's resource.
const REPOSITORIES: Kind = Kind {
    required: &["format"],
    immutable: &["format", "kmsKeyName", "mode"],
    defaults: || json!({"mode": "STANDARD_REPOSITORY"}),
    needs_mask: false,
    complete,
    ..Kind::USUAL
};

fn complete(_: &mut Tx, name: &str, repository: &mut Value) -> Result<()> {
    let host = format!(
        "{}-{}.pkg.dev",
        name.location(),
        repository.text("format").to_lowercase()
    );
    repository.put(
        "registryUri",
        format!("{host}/{}/{}", name.project(), name.leaf()),
    );
    Ok(())
}
