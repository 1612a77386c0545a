//! How clients find and trust the emulator: a CA file, a credential file and environment variables.

mod credential;
mod environment;
mod format;
mod runtimes;

use std::fs;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Shared;

pub(crate) use credential::service_account;
pub(crate) use environment::{Variables, ZONE};
pub(crate) use format::Format;

pub(crate) const DEFAULT_PROJECT: &str = "demo";
const CA_FILE: &str = "ca.pem";
const CREDENTIALS_FILE: &str = "credentials.json";
const GCLOUD_FOLDER: &str = "gcloud";
const KUBECONFIG_FILE: &str = "kubeconfig";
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
pub(crate) enum Via {
    /// Clients call Google's host names, and the emulator answers as their HTTPS proxy.
    Proxy,
    /// Terraform and gcloud call plain-HTTP endpoints; the proxy catches whatever ignores them.
    Endpoints,
}

impl Default for Via {
    /// Go programs trust `SSL_CERT_FILE` everywhere but on macOS and Windows.
    fn default() -> Self {
        if cfg!(any(target_os = "macos", windows)) { Via::Endpoints } else { Via::Proxy }
    }
}

/// The choices behind a client's environment.
#[derive(Clone)]
pub(crate) struct Client {
    pub via: Via,
    pub project: String,
    /// Hosts that the client reaches without the proxy.
    pub direct: Vec<String>,
}

impl Default for Client {
    fn default() -> Self {
        Client { via: Via::default(), project: DEFAULT_PROJECT.into(), direct: Vec::new() }
    }
}

impl Shared {
    /// The environment of a client that this process starts.
    pub(crate) fn environment(&self, client: &Client) -> Result<Variables, String> {
        self.home_project.get_or_init(|| client.project.clone());
        let mut variables = client.variables_here(&self.url, self.client_folder()?)?;
        self.offer_plugin(&mut variables)?;
        Ok(variables)
    }

    /// With Kubernetes on, ends `PATH` with a stand-in for the plugin that gcloud's kubeconfig names.
    pub(crate) fn offer_plugin(&self, variables: &mut Variables) -> Result<(), String> {
        if self.kubernetes.is_some() {
            let own = || std::env::var("PATH").map_err(|cause| format!("cannot add to PATH: {cause}"));
            let path = variables.remove("PATH").flatten().map_or_else(own, Ok)?;
            variables
                .insert("PATH".into(), Some(format!("{path}:{}", self.client_folder()?.join(PLUGIN_FOLDER).display())));
        }
        Ok(())
    }

    /// A folder with the CA and the credential, which lasts as long as the emulator.
    pub(super) fn client_folder(&self) -> Result<&Path, String> {
        let folder = self.client_files.get_or_init(|| {
            let folder = crate::files::scratch_folder()?;
            write_files(folder.path(), &self.authority.pem()?, &service_account(&self.url, DEFAULT_PROJECT)?)?;
            if self.kubernetes.is_some() {
                write_plugin(&folder.path().join(PLUGIN_FOLDER))
                    .map_err(|error| format!("cannot write kubectl's plugin: {error}"))?;
            }
            Ok(folder)
        });
        folder.as_ref().map(|folder| folder.path()).map_err(String::clone)
    }
}

fn write_plugin(folder: &Path) -> std::io::Result<()> {
    let plugin = folder.join("gke-gcloud-auth-plugin");
    fs::create_dir_all(folder)?;
    fs::write(&plugin, include_str!("hooks/gke-gcloud-auth-plugin.sh"))?;
    #[cfg(unix)]
    fs::set_permissions(&plugin, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// Writes the files that [`Client::variables`] names. The CA file replaces a client's trusted roots, so it carries
/// this machine's too, for the hosts that the client reaches directly.
pub(crate) fn write_files(folder: &Path, ca: &str, credentials: &str) -> Result<(), String> {
    let chosen = std::env::var("SSL_CERT_FILE").ok();
    let roots = chosen.iter().map(String::as_str).chain(SYSTEM_ROOTS).find_map(|path| fs::read_to_string(path).ok());
    let roots = roots.unwrap_or_default();
    // An earlier emulator's CA has the same name, and some clients try only the first certificate of a name.
    let roots = roots.split_once(ROOTS_FOLLOW).map_or(roots.as_str(), |(_, roots)| roots);
    let roots = format!("{ca}{ROOTS_FOLLOW}{roots}");
    fs::create_dir_all(folder.join(GCLOUD_FOLDER))
        // gcloud's note of whether it runs on Compute Engine, which it otherwise finds out by probing.
        .and_then(|()| fs::write(folder.join(GCLOUD_FOLDER).join("gce"), "False"))
        .and_then(|()| fs::write(folder.join(CA_FILE), &roots))
        .and_then(|()| runtimes::write_files(folder, &roots))
        .and_then(|()| fs::write(folder.join(CREDENTIALS_FILE), credentials))
        .map_err(|error| format!("cannot write the CA and the credential to {}: {error}", folder.display()))
}
