//! What the development commands and the real-client tests share: pinned clients, and ways to run them.

pub mod emulator;
pub mod fidelity;
pub mod incident;
pub mod libraries;
pub mod package;
pub mod process;
pub mod toolchain;
