//! Work that waits in a project's deadline queue. It is data, so that a snapshot can carry it.

use super::Edit;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Task {
    /// The operation that ends with this task.
    pub operation: Option<String>,
    pub steps: Vec<Step>,
    pub failure: Option<Failure>,
    /// The fault whose removal makes the task due. Faults are not saved, so neither is this.
    #[serde(skip)]
    pub held_by: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) enum Step {
    /// Applies a merge patch, typically to leave a transitional status.
    Merge { resource: String, patch: Value },
    /// Deletes a resource with all it owns.
    Destroy { resource: String },
    /// Brings a group's new instances up.
    Boot { resource: String },
    /// Changes a resource as another actor would.
    Tamper { resource: String, edit: Edit },
    /// Moves a resource to another region.
    Relocate { resource: String, region: String },
}

impl Step {
    pub fn resource(&self) -> &str {
        let (Self::Merge { resource, .. }
        | Self::Destroy { resource }
        | Self::Boot { resource }
        | Self::Tamper { resource, .. }
        | Self::Relocate { resource, .. }) = self;
        resource
    }
}

/// Why an operation failed.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Failure {
    pub status: u16,
    pub code: String,
    pub message: String,
}
