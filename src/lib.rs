//! A local Compute Engine and GKE API.
