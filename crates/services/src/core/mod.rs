//! What all APIs share. Nothing here knows a particular one: it reaches each through [`Service`].

mod call;
mod error;
mod existing;
mod filter;
pub mod identity;
mod labels;
pub mod links;
pub mod operations;
mod pages;
mod pieces;
mod placeholders;
pub mod policy;
mod resources;
mod service;
pub mod surroundings;

pub use call::{Call, Reply, Transfer};
pub use error::{ApiError, Result, rpc_status};
pub use existing::Existing;
pub use filter::Filter;
pub use labels::check_labels;
pub use pages::Pager;
pub use pieces::Pieces;
pub use placeholders::Occasion;
pub use resources::Tx;
pub use service::{Service, Support};
