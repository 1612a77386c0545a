//! `cargo xtask clients`: install everything that the real-client tests run.

use anyhow::Result;
use xtask::package::{self, OLDER_PROVIDERS, OPENTOFU, PROVIDER, TERRAFORM};
use xtask::toolchain::Toolchain;

pub fn run() -> Result<()> {
    let older = OLDER_PROVIDERS.map(|provider| Toolchain::terraform(TERRAFORM, provider));
    for toolchain in [Toolchain::default(), Toolchain::opentofu(OPENTOFU, PROVIDER)].iter().chain(&older) {
        toolchain.pinned_or_local()?;
    }
    println!("The clients are in {}", package::cache()?.display());
    Ok(())
}
