//! What all APIs share. Nothing here knows a particular one: it reaches each through [`Service`].

mod call;
mod error;
mod existing;
mod filter;
pub(crate) mod identity;
mod labels;
pub(crate) mod links;
pub(crate) mod operations;
mod pages;
mod pieces;
mod placeholders;
pub(crate) mod policy;
mod resources;
mod service;
pub(crate) mod surroundings;

pub(crate) use call::{Call, Reply, Transfer};
pub(crate) use error::{ApiError, Result, rpc_status};
pub(crate) use existing::Existing;
pub(crate) use filter::Filter;
pub(crate) use labels::check_labels;
pub(crate) use pages::Pager;
pub(crate) use pieces::Pieces;
pub(crate) use placeholders::Occasion;
pub(crate) use resources::Tx;
pub(crate) use service::{Service, Support};
