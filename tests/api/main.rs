//! The emulator as its users meet it: over HTTP, through the library and on the command line.
//! It is one binary because linking dominates the time these tests take.

#[cfg(unix)]
mod cli;
mod client_habits;
mod control;
mod fidelity;
mod journal;
mod proxy;
#[cfg(unix)]
mod scenarios;
#[cfg(unix)]
mod state;
mod support;
#[cfg(unix)]
mod supporting_apis;
mod sweep;
mod transport;
