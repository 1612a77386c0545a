//! `cargo xtask clients`: install everything that the real-client tests run, so that they can then run offline.

use anyhow::Result;
use xtask::incident::{Scenario, TESTED};
use xtask::package::{
    self, GCLOUD, GRPCURL, OLDER_PROVIDERS, OPENTOFU, PROVIDER, Package, TERRAFORM, TERRAGRUNT,
    TUTORIAL_PROVIDERS,
};
use xtask::toolchain::Toolchain;
use xtask::{libraries, process};

pub fn run() -> Result<()> {
    libraries::python()?;
    libraries::node()?;
    libraries::go()?;
    libraries::java()?;
    libraries::playwright()?;
    libraries::schemathesis()?;

    Package::gcloud(GCLOUD).install()?;
    Package::standalone("grpcurl", GRPCURL).install()?;
    Package::standalone("terragrunt", TERRAGRUNT).install()?;
    for shell in Package::shells() {
        shell.install()?;
    }
    Toolchain::default().pinned()?;
    Toolchain::with_kubernetes()?;
    Toolchain::opentofu(OPENTOFU, PROVIDER).pinned()?;
    for provider in OLDER_PROVIDERS.iter().chain(&TUTORIAL_PROVIDERS) {
        Toolchain::terraform(TERRAFORM, provider).pinned()?;
    }
    for scenario in Scenario::named(&process::build_fauxzone()?, TESTED)? {
        for (release, _) in scenario.releases() {
            release.pinned()?;
        }
    }

    println!("The clients are in {}", package::cache()?.display());
    Ok(())
}
