//! The flags that put a Kubernetes API behind each cluster.

use std::path::PathBuf;

use clap::Args;

use fauxzone_kubernetes::Programs;

#[derive(Args)]
pub(super) struct KubernetesArgs {
    /// Put a real Kubernetes API behind each cluster, with etcd and Kubernetes' programs from PATH
    #[arg(long, env = "FAUXZONE_KUBERNETES", value_parser = clap::builder::FalseyValueParser::new())]
    kubernetes: bool,
    /// The same, with the programs from this folder
    #[arg(long, env = "FAUXZONE_KUBERNETES_DIR", value_name = "FOLDER")]
    kubernetes_dir: Option<PathBuf>,
}

impl KubernetesArgs {
    pub(super) fn programs(&self) -> Result<Option<Programs>, String> {
        let folder = self.kubernetes_dir.as_deref();
        if !self.kubernetes && folder.is_none() {
            return Ok(None);
        }
        Programs::find(folder).map(Some)
    }
}
