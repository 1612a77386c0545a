//! `cargo xtask with`: run a command with a chosen Terraform and provider.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use xtask::package;
use xtask::toolchain::Toolchain;

#[derive(clap::Args)]
pub struct Args {
    /// The Terraform release to put on PATH
    #[arg(long, value_name = "VERSION", default_value = package::TERRAFORM)]
    terraform: String,
    /// An OpenTofu release to put on PATH instead, as both `tofu` and `terraform`
    #[arg(long, value_name = "VERSION", conflicts_with = "terraform")]
    opentofu: Option<String>,
    /// The hashicorp/google release that `terraform init` installs, offline
    #[arg(long, value_name = "VERSION", default_value = package::PROVIDER)]
    provider: String,
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<()> {
    let toolchain = match &args.opentofu {
        Some(version) => Toolchain::opentofu(version, &args.provider),
        None => Toolchain::terraform(&args.terraform, &args.provider),
    };
    let (program, arguments) = args.command.split_first().context("no command given")?;
    let error = Command::new(program)
        .args(arguments)
        .envs(toolchain.pinned()?)
        .exec();
    Err(error).with_context(|| format!("cannot start `{}`", program.display()))
}
