//! A local, in-memory Compute Engine and GKE API that behaves like Google's, and misbehaves like Google's on request.
//!
//! This library starts an emulator inside a Rust test. Everything else is done over HTTP: Google's APIs, and the
//! control API under `/_fauxzone/v1/`.
//!
//! ```no_run
//! let emulator = fauxzone::Emulator::start()?;
//! emulator.add_fault("{when: {method: compute.networks.insert, times: 2}, reply: {status: 503}}")?;
//! let status = emulator.command("terraform")?.args(["apply", "-auto-approve"]).status()?;
//! assert!(status.success());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cli;
mod emulator;
mod hcl;
mod import;
mod rehearse;
mod scenario;

pub use emulator::{Builder, Emulator, Error};

/// The `fauxzone` command. It is public only so that the binary can call it.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}
