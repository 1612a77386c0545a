//! The emulator as its users meet it: over HTTP, through the library and on the command line.
//! It is one binary because linking dominates the time these tests take.

#[cfg(unix)]
mod cli;
mod client_habits;
mod control;
mod fidelity;
mod fuzz;
mod journal;
#[cfg(unix)]
mod limits;
mod proxy;
#[cfg(unix)]
mod scenarios;
#[cfg(unix)]
mod state;
mod stress;
mod support;
mod supporting_apis;
#[cfg(unix)]
mod sweep;
mod transport;
