//! A job that has only curl connects to an emulator running beside it, as in `examples/ci`.

use anyhow::Result;
use xtask::emulator;
use xtask::process::capture;

use crate::support::{assert_contains, binary, command, example};

#[test]
fn the_connect_script_points_clients_at_a_service() -> Result<()> {
    let (_process, api) = emulator::serve(binary(), &[])?;
    let folder = tempfile::tempdir()?;
    let job = r#". "$0" && test "$HTTPS_PROXY" = "$FAUXZONE_URL" &&
        curl -fsS https://compute.googleapis.com/compute/v1/projects/demo/global/networks/default"#;
    let mut shell = command(
        "sh",
        folder.path(),
        vec![("FAUXZONE_URL", api.url().into())],
    )?;
    assert_contains(
        &capture(shell.args(["-c", job]).arg(example("ci/connect.sh")))?,
        "compute#network",
    );
    Ok(())
}
