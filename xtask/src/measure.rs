//! The commands that measure a built emulator.

use std::path::PathBuf;

use anyhow::Result;
use xtask::{fidelity, process};

#[derive(clap::Args)]
pub struct Fidelity {
    /// A folder of .jsonl recordings
    dir: PathBuf,
    /// Replay only the files whose names contain this (repeatable)
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// List the mismatches by method and field
    #[arg(short, long)]
    verbose: bool,
    /// A fauxzone binary to use instead of building this checkout
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn fidelity(args: Fidelity) -> Result<()> {
    let binary = args.binary.map_or_else(process::build_fauxzone, Ok)?;
    print!("{}", fidelity::measure(&binary, &args.dir, &args.only)?.render(args.verbose)?);
    Ok(())
}
