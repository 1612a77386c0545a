//! What every other crate works on, with no rule of any API in it.
//!
//! - [`spec`] has Google's API descriptions. It routes a request to a method, checks a body against its schema, and
//!   renders a stored document as the version of the API that was called.
//! - [`world`] holds the state: projects and their resources, the steps that are queued on them, the catalogue, the
//!   clock and the seeded generator. All of it is read and changed through a transaction.
//! - [`secrets`] says which parts of a call are secret, and removes them.

pub mod secrets;
pub mod spec;
pub mod world;
