//! How clients find and trust the emulator, and are kept from everything real: files, variables, a guard on Terraform's
//! state, and a sandbox.

mod additions;
mod credential;
pub mod direct;
mod environment;
pub mod files;
mod format;
pub mod guard;
mod launcher;
pub mod relay;
mod runtimes;
mod sandbox;

use std::fs;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use format::sh_text;

pub use credential::service_account;
pub use environment::{NOWHERE, Variables, ZONE, closed, pulumi_backend};
pub use format::Format;
pub use launcher::Launcher;

pub const DEFAULT_PROJECT: &str = "demo";
const CA_FILE: &str = "ca.pem";
const CREDENTIALS_FILE: &str = "credentials.json";
const GCLOUD_FOLDER: &str = "gcloud";
const BOTO_FILE: &str = "boto";
const PULUMI_FOLDER: &str = "pulumi";
const PLUGIN_FOLDER: &str = "bin";
const ROOTS_FOLLOW: &str = "\n# Above is fauxzone's CA, and below are this machine's roots.\n";

/// Where systems keep their trusted roots.
const SYSTEM_ROOTS: [&str; 4] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

/// How clients reach the emulator.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// Clients call Google's host names, and the emulator answers as their HTTPS proxy.
    Proxy,
    /// Terraform and gcloud call plain-HTTP endpoints; the proxy catches whatever ignores them.
    Endpoints,
}

impl Default for Via {
    /// Go programs trust `SSL_CERT_FILE` everywhere but on macOS and Windows.
    fn default() -> Self {
        if cfg!(any(target_os = "macos", windows)) {
            Via::Endpoints
        } else {
            Via::Proxy
        }
    }
}

/// The choices behind a client's environment.
#[derive(Clone)]
pub struct Client {
    pub via: Via,
    pub project: String,
    /// Hosts that the client reaches without the proxy.
    pub direct: Vec<String>,
}

impl Default for Client {
    fn default() -> Self {
        Client {
            via: Via::default(),
            project: DEFAULT_PROJECT.into(),
            direct: Vec::new(),
        }
    }
}

impl Client {
    /// A script that sets up a shell on another machine, which has saved the CA and the credential in `folder`.
    pub fn sh_script(&self, url: &str, folder: &Path) -> Result<String, String> {
        let mut script = Format::Sh.render(&self.variables(url, folder)?);
        for addition in self.additions_elsewhere(url, folder)? {
            script += &(addition.sh_command() + "\n");
        }
        for file in support_files("/bin/sh") {
            script += &(file.sh_command(folder) + "\n");
        }
        Ok(script)
    }
}

/// Writes a stand-in for the plugin that gcloud's kubeconfig names.
pub fn write_kubectl_plugin(folder: &Path) -> Result<(), String> {
    let plugin = ClientFile {
        path: format!("{PLUGIN_FOLDER}/gke-gcloud-auth-plugin"),
        text: include_str!("hooks/gke-gcloud-auth-plugin.sh").into(),
        is_program: true,
    };
    plugin
        .write(folder)
        .map_err(|error| format!("cannot write kubectl's plugin: {error}"))
}

/// Puts that stand-in at the end of `PATH`, where a real plugin wins over it.
pub fn add_kubectl_plugin(variables: &mut Variables, folder: &Path) -> Result<(), String> {
    let path = additions::current(variables, "PATH")?;
    let plugins = folder.join(PLUGIN_FOLDER);
    variables.insert("PATH".into(), Some(format!("{path}:{}", plugins.display())));
    Ok(())
}

/// A file of a client's folder that is the same for every emulator.
struct ClientFile {
    /// Relative to that folder.
    path: String,
    text: String,
    is_program: bool,
}

impl ClientFile {
    fn write(&self, folder: &Path) -> std::io::Result<()> {
        let path = folder.join(&self.path);
        // Another shell may be running this very script.
        if fs::read(&path).is_ok_and(|existing| existing == self.text.as_bytes()) {
            return Ok(());
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, &self.text)?;
        #[cfg(unix)]
        if self.is_program {
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    }

    /// A command that does what [`Self::write`] does.
    fn sh_command(&self, folder: &Path) -> String {
        let path = folder.join(&self.path);
        let parent = sh_text(&path.parent().unwrap_or(folder).to_string_lossy());
        let path = sh_text(&path.to_string_lossy());
        let write = format!(
            "mkdir -p {parent} && printf %s {} >{path}",
            sh_text(&self.text)
        );
        if self.is_program {
            format!("{write} && chmod +x {path}")
        } else {
            write
        }
    }
}

/// The hooks and the guard, whose scripts are for `shell`, and the empty settings that stand in for the user's.
fn support_files(shell: &str) -> Vec<ClientFile> {
    let settings = [
        // gcloud's note of whether it runs on Compute Engine, which it otherwise finds out by probing.
        (format!("{GCLOUD_FOLDER}/gce"), "False"),
        (BOTO_FILE.into(), ""),
        // Pulumi wants its backend's folder to exist.
        (format!("{PULUMI_FOLDER}/.keep"), ""),
    ];
    let mut files = runtimes::files();
    files.extend(guard::files(shell));
    files.extend(settings.map(|(path, text)| ClientFile {
        path,
        text: text.into(),
        is_program: false,
    }));
    files
}

/// Writes the files that [`Client::variables`] names. The CA file replaces a client's trusted roots, so it carries
/// this machine's too, for the hosts that the client reaches directly.
pub fn write_files(folder: &Path, ca: &str, credentials: &str) -> Result<(), String> {
    let chosen = std::env::var("SSL_CERT_FILE").ok();
    let roots = chosen
        .iter()
        .map(String::as_str)
        .chain(SYSTEM_ROOTS)
        .find_map(|path| fs::read_to_string(path).ok());
    let roots = roots.unwrap_or_default();
    // An earlier emulator's CA has the same name, and some clients try only the first certificate of a name.
    let roots = roots
        .split_once(ROOTS_FOLLOW)
        .map_or(roots.as_str(), |(_, roots)| roots);
    let roots = format!("{ca}{ROOTS_FOLLOW}{roots}");
    let write = || {
        crate::files::make_private_folder(folder)?;
        for file in support_files(guard::local_shell()) {
            file.write(folder)?;
        }
        fs::write(folder.join(CA_FILE), &roots)?;
        fs::write(
            folder.join(runtimes::TRUST_STORE),
            runtimes::trust_store(&roots),
        )?;
        fs::write(folder.join(CREDENTIALS_FILE), credentials)
    };
    write().map_err(|error| {
        format!(
            "cannot write the CA and the credential to {}: {error}",
            folder.display()
        )
    })
}
