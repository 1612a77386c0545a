//! The APIs that clients call on the side, as far as Compute and GKE work needs them.

pub(super) mod accounts;
mod constraints;
mod folders;
mod identity_pools;
mod keys;
pub(super) mod kms;
mod project_search;
pub(super) mod projects;
mod roles;
pub(super) mod secrets;
pub(super) mod service_usage;
mod tag_bindings;
mod tags;
pub(super) mod topics;
