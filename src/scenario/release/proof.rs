//! Makes sure that a run used the release of the provider that was asked for. A result on any other says nothing of it.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{LOCK, Toolchain, Version, output};
use crate::scenario::expect::plain;
use fauxzone_client::{files, guard};

/// Terraform's warning under `dev_overrides`. It goes on with lines such as `- hashicorp/google in /home/me/bin`.
const OVERRIDDEN: &str = "hashicorp/google in ";
const OVERRIDES_WARNING: &str = "Provider development overrides are in effect";

/// What Terraform says of a plugin that it cannot start.
const NOT_STARTED: [&str; 4] = [
    "Failed to load plugin schemas",
    "Failed to instantiate provider",
    "failed to instantiate provider",
    "Incompatible API version with plugin",
];

impl Toolchain {
    /// Refuses settings under which Terraform runs a local build in place of whatever it installs.
    pub(super) fn require_no_override(&self) -> Result<(), String> {
        if std::env::var("TF_REATTACH_PROVIDERS")
            .is_ok_and(|providers| providers.contains("google\""))
        {
            return Err(
                "TF_REATTACH_PROVIDERS has Terraform use a running provider, so no release can be chosen".into()
            );
        }
        let folder = files::scratch_folder()?;
        fs::write(folder.path().join("main.tf"), "terraform {}\n")
            .map_err(|error| error.to_string())?;
        let mut init = Command::new(&self.program);
        init.args(["init", "-no-color"])
            .current_dir(folder.path())
            .env("CHECKPOINT_DISABLE", "1");
        init.env_remove("TF_DATA_DIR");
        guard::allow_init(&mut init);
        let said = output(&mut init).unwrap_or_else(|said| said);
        require_no_override_in(&plain(&said))
    }
}

fn require_no_override_in(output: &str) -> Result<(), String> {
    if output.contains(OVERRIDES_WARNING) && output.contains(OVERRIDDEN) {
        return Err("Terraform's settings have `dev_overrides` for hashicorp/google, so that build runs in place of \
                    any release; remove the override, or name other settings in TF_CLI_CONFIG_FILE"
            .into());
    }
    Ok(())
}

/// What the steps of one run have shown so far.
pub(crate) struct Proof {
    provider: Version,
    is_installed: bool,
    /// Why the release cannot have run.
    problem: Option<String>,
}

impl Proof {
    pub(super) fn new(provider: Version) -> Proof {
        Proof {
            provider,
            is_installed: false,
            problem: None,
        }
    }

    /// Takes in a step that has ended. A later one may clean the folder.
    pub(crate) fn observe(&mut self, scratch: &Path, output: &str) {
        let output = plain(output);
        let provider = self.provider;
        self.is_installed = self.is_installed
            || output.contains(&format!("Installed hashicorp/google v{provider} "))
            || is_installed(scratch, provider);
        if let Err(cause) = require_no_override_in(&output) {
            self.problem = Some(cause);
        }
        if NOT_STARTED.iter().any(|text| output.contains(text)) {
            self.problem = Some(format!(
                "Terraform could not start its providers, so release {provider} did not run"
            ));
        }
    }

    pub(crate) fn conclude(self) -> Result<(), String> {
        match self.problem {
            Some(problem) => Err(problem),
            None if self.is_installed => Ok(()),
            None => Err(format!(
                "no step installed release {} of the provider, so it did not run",
                self.provider
            )),
        }
    }
}

/// Terraform 0.14 and later note the release in the lock file. Earlier ones note their choice in `.terraform/plugins`.
fn is_installed(scratch: &Path, provider: Version) -> bool {
    let entry = format!("hashicorp/google\" {{ version = \"{provider}\"");
    let names_it = |file: &Path| {
        let text = || plain(&fs::read_to_string(scratch.join(file)).unwrap_or_default());
        let is_plugin_note = file.iter().any(|part| part == "plugins")
            && (file.ends_with("lock.json") || file.ends_with("selections.json"));
        (file.ends_with(LOCK) && text().contains(&entry))
            || (is_plugin_note && text().contains("google\""))
    };
    files::contents(scratch, &[])
        .unwrap_or_default()
        .iter()
        .any(|(file, _)| names_it(file))
}
