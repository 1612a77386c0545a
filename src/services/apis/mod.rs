//! The APIs that clients call on the side, as far as Compute and GKE work needs them.

pub(super) mod accounts;
pub(super) mod kms;
pub(super) mod projects;
pub(super) mod secrets;
pub(super) mod service_usage;
mod tags;
pub(super) mod topics;
