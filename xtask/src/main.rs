//! Development commands, run as `cargo xtask COMMAND`.

mod clients;
mod with;

use std::process::ExitCode;

use clap::Parser;

/// Development commands for fauxzone
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install the pinned real clients that `cargo test --test clients` runs
    Clients,
    /// Run a command with a chosen Terraform and provider release
    With(with::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Clients => clients::run(),
        Task::With(args) => with::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
