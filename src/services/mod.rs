//! What each method does. Services take a method and JSON, and know nothing of HTTP or of faults.

pub(crate) mod adoption;
mod apis;
mod compute;
mod container;
mod core;
#[cfg(test)]
mod coverage;
pub(crate) mod history;
mod migration;
mod platform;
mod registry;
mod standard;
mod storage;
#[cfg(test)]
mod tables;
mod validation;

pub(crate) use self::core::identity::{SCOPES, SIGN_IN_METHODS, USER, default_service_account, private_key, sign_in};
pub(crate) use self::core::{
    ApiError, Call, Occasion, Reply, Result, Transfer, Tx, operations, rpc_status, surroundings,
};
pub(crate) use apis::service_usage::check_enabled;
pub(crate) use compute::groups::Census;
pub(crate) use compute::groups::restarts::restart_rate;
pub(crate) use compute::kinds::needs::is_counted;
pub(crate) use compute::kinds::quotas::regional as quotas;
pub(crate) use compute::kinds::shared_vpc::host_of;
pub(crate) use compute::relocation::relocated;
pub(crate) use container::name_in_link;

pub(crate) mod gke {
    pub(crate) use super::container::kubernetes::*;
}

pub(crate) use migration::upgrade;
pub(crate) use registry::{begin, index, service};
pub(crate) use storage::MOST_OBJECT_BYTES;
