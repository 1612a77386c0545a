//! What each method does. Services take a method and JSON, and know nothing of HTTP or of faults.

mod call;
mod compute;
mod container;
#[cfg(test)]
mod coverage;
mod error;
pub(crate) mod history;
pub(crate) mod operations;
mod policy;
mod resources;
mod support;

pub(crate) use call::Call;
pub(crate) use error::{ApiError, Result};
pub(crate) use resources::{name_in_link, present, relocated, run_step, tags};
pub(crate) use support::token::{SIGN_IN_METHODS, sign_in};

use crate::world::{ORGANIZATION, Tx};
use serde_json::Value;

pub(crate) enum Reply {
    Json(Value),
    /// An operation that [`operations::begin`] has yet to start.
    Operation(operations::Planned),
}

/// How faithfully a method is served.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Support {
    /// It has rules of its own.
    Modelled,
    /// The engine stores and returns what it is given.
    Generic,
}

pub(crate) fn serve(tx: &mut Tx, call: &Call) -> Result<Reply> {
    match call.api.name {
        "compute" => compute::serve(tx, call),
        "container" => container::serve(tx, call),
        _ => support::serve(tx, call).map(Reply::Json),
    }
}

/// Gives a new project its default network, and finishes whatever has come due.
pub(crate) fn catch_up(tx: &mut Tx) -> Result<()> {
    if tx.is_empty() && &*tx.project.id != ORGANIZATION {
        compute::seed(tx)?;
        support::seed(tx);
        tx.commit();
    }
    operations::finish_due(tx);
    Ok(())
}
