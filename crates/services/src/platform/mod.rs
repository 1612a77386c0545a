//! The APIs that configurations of Compute and GKE use beside them. Unless a comment says otherwise, a rule is from the
//! API's Discovery document, and the words of its error are fauxzone's.

pub(super) mod certificates;
pub(super) mod cloud_run;
pub(super) mod connectivity;
pub(super) mod connectors;
pub(super) mod dns;
pub(super) mod fleets;
pub(super) mod iap;
pub(super) mod network_security;
pub(super) mod network_services;
pub(super) mod org_policy;
pub(super) mod repositories;
pub(super) mod service_directory;
pub(super) mod service_networking;
