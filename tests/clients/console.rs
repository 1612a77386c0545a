//! The console in Chromium, which is found through `CHROMIUM` or on `PATH`.

use anyhow::{Context, Result};
use xtask::libraries;
use xtask::process::{capture, find, repository};

use crate::support::{assert_contains, command};

#[test]
fn the_console_works_in_chromium() -> Result<()> {
    let on_path = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find).map(Into::into);
    let chromium = std::env::var_os("CHROMIUM").or_else(on_path).context("install Chromium, or set CHROMIUM")?;
    let variables = vec![("CHROMIUM", chromium), ("NODE_PATH", libraries::playwright()?.into())];
    let mut fauxzone = command("fauxzone", &repository().join("tests/clients"), variables)?;
    let report = capture(fauxzone.args(["exec", "--", "node", "--test-reporter=tap", "console.test.js"]))?;
    assert_contains(&report, "# pass 5\n# fail 0\n");
    Ok(())
}
