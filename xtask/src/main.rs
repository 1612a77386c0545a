//! Development commands, run as `cargo xtask COMMAND`.

mod clients;
mod matrix;
mod measure;
mod reports;
mod round_trips;
mod scoreboard;
mod sweeps;
mod with;

use std::process::ExitCode;

use clap::Parser;

/// Development commands for fauxzone
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Send generated bad requests, and check that none gives a 500 or changes the state
    BadRequests(measure::BadRequests),
    /// Measure speed and memory beside nginx and moto
    Bench(measure::Bench),
    /// Install the pinned real clients that `cargo test --test clients` runs
    Clients,
    /// Replay recordings of Google's APIs, and compare the replies field by field
    Fidelity(measure::Fidelity),
    /// Replay the incidents on their broken and fixed releases, and write the tables of docs/incidents.md
    Matrix(matrix::Args),
    /// Rehearse the changes that were merged into public infrastructure repositories, and count the verdicts
    Merged(scoreboard::stacks::merged::Args),
    /// Apply, plan and destroy the examples of Terraform modules, and score them
    Modules(scoreboard::modules::Args),
    /// Pack the sources into one archive that `cargo install --path` takes once it is unpacked
    Package,
    /// Import bug reports, and count those whose test fails with the labelled symptom
    Reports(reports::Args),
    /// Import each incident's debug log, and see whether the result shows its symptom
    RoundTrip(round_trips::Args),
    /// Run the Google provider's own acceptance tests, already built, and score them
    Scoreboard(scoreboard::provider::Args),
    /// Run many clients at once, and check that nothing is lost and memory levels off
    Soak(measure::Soak),
    /// Run Google's samples and module examples with only the permissions that they were reported to need
    Roles(scoreboard::roles::Args),
    /// Apply, plan and destroy public GKE deployments, and score them
    Stacks(scoreboard::stacks::Args),
    /// Apply Google's samples and module examples, import only each state, and score the plans
    States(scoreboard::states::Args),
    /// Sweep each incident's commands without its faults, and see whether a finding shows its symptom
    Sweep(sweeps::Args),
    /// Run a command with a chosen Terraform and provider release
    With(with::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::BadRequests(args) => measure::bad_requests(args),
        Task::Bench(args) => measure::bench(args),
        Task::Clients => clients::run(),
        Task::Fidelity(args) => measure::fidelity(args),
        Task::Matrix(args) => matrix::run(args),
        Task::Merged(args) => scoreboard::stacks::merged::run(args),
        Task::Modules(args) => scoreboard::modules::run(args),
        Task::Package => package(),
        Task::Reports(args) => reports::run(args),
        Task::RoundTrip(args) => round_trips::run(args),
        Task::Roles(args) => scoreboard::roles::run(args),
        Task::Scoreboard(args) => scoreboard::provider::run(args),
        Task::Soak(args) => measure::soak(args),
        Task::Stacks(args) => scoreboard::stacks::run(args),
        Task::States(args) => scoreboard::states::run(args),
        Task::Sweep(args) => sweeps::run(args),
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

fn package() -> anyhow::Result<()> {
    let archive = xtask::archive::build(&xtask::process::repository().join("target/package"))?;
    println!("Wrote {}", archive.display());
    Ok(())
}
