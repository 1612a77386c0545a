//! Sets up the clients that this process starts, so that they reach this emulator.

use std::path::Path;

use tempfile::TempDir;

use super::Shared;
use fauxzone_client::{Client, DEFAULT_PROJECT, Variables, files};

impl Shared {
    /// The environment of a client that this process starts. `own` are the variables that a scenario gives it.
    pub fn environment(&self, client: &Client, own: &Variables) -> Result<Variables, String> {
        self.home_project.get_or_init(|| client.project.clone());
        let folder = self.client_folder()?;
        let launcher = self.options.launcher.as_deref();
        let mut variables = client.variables_here(&self.url, folder, launcher, own)?;
        if self.kubernetes.is_some() {
            fauxzone_client::add_kubectl_plugin(&mut variables, folder)?;
        }
        Ok(variables)
    }

    /// A folder with the CA and the credential, which lasts as long as the emulator.
    pub(super) fn client_folder(&self) -> Result<&Path, String> {
        match self.client_files.get_or_init(|| self.make_client_folder()) {
            Ok(folder) => Ok(folder.path()),
            Err(cause) => Err(cause.clone()),
        }
    }

    fn make_client_folder(&self) -> Result<TempDir, String> {
        let folder = files::scratch_folder()?;
        let ca = self.authority.pem()?;
        let credentials = fauxzone_client::service_account(&self.url, DEFAULT_PROJECT)?;
        fauxzone_client::write_files(folder.path(), &ca, &credentials)?;
        if self.kubernetes.is_some() {
            fauxzone_client::write_kubectl_plugin(folder.path())?;
        }
        Ok(folder)
    }
}
