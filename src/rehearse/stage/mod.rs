//! The emulator and the private copy of one rehearsal.

mod commands;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;

use super::Rehearsal;
use super::checkout::Checkout;
use super::configuration::Module;
use super::leave_out::{self, Choices, Declared, LeftOut};
use super::stuck::Stuck;
use super::terraform::{Change, Run};
use crate::scenario;
use crate::scenario::folder::read_text;
use fauxzone_client::{Variables, files, guard};
use fauxzone_model::world::{Json, Mode};
use fauxzone_server::unserved::Unserved;
use fauxzone_server::{Options, Server};

/// Terraform applies override files in the order of their names.
const OVERRIDE: &str = "zz_fauxzone_backend_override.tf.json";
const JOURNAL_BYTES: usize = 512 << 20;

/// The changes, or the run that failed to plan them.
pub(super) type Plan = Result<Vec<Change>, Run>;

pub(super) struct Stage {
    pub server: Server,
    pub checkout: Checkout,
    pub left_out: LeftOut,
    /// The names of the resources that were made only because the base needs them.
    pub assumed: BTreeSet<String>,
    /// The addresses of those in the base that could not be created.
    pub imported: BTreeSet<String>,
    pub stuck: Stuck,
    /// The catalogue's refusals that were lifted for the base.
    forgiven: BTreeSet<String>,
    /// The kinds of data source that are left out because they get no answer.
    unanswered: BTreeSet<String>,
    /// What the emulator has warned of.
    warnings: Arc<Mutex<Vec<String>>>,
    unserved: Arc<Unserved>,
    variables: Variables,
    /// The flags that give Terraform's variables to the configuration that is checked out.
    variable_flags: Vec<String>,
    /// The path of `_scratch`, without links.
    scratch: PathBuf,
    _scratch: TempDir,
}

impl Stage {
    pub(super) async fn new(rehearsal: &Rehearsal) -> Result<Stage, String> {
        let folder = files::scratch_folder()?;
        let scratch = folder
            .path()
            .canonicalize()
            .map_err(|error| error.to_string())?;
        let checkout = Checkout::new(&scratch, &rehearsal.folder)?;
        let warnings = Arc::new(Mutex::new(Vec::new()));
        let kept = warnings.clone();
        let unserved = Arc::new(Unserved::new(move |warning| {
            kept.lock().push(warning.into())
        }));

        let mut options = Options::private(scenario::settings(&rehearsal.scenarios, None)?);
        options.settings.is_strict |= rehearsal.is_strict;
        options.settings.timing.mode = Mode::Instant;
        options.limits.journal_bytes = JOURNAL_BYTES;
        // A control plane starts only when its cluster is called.
        options.kubernetes =
            scenario::programs(&rehearsal.scenarios, rehearsal.kubernetes.clone().ok())?;
        options.unserved = Some(unserved.clone());
        // Some of the provider's resources retry a 501 until their timeout.
        options.refuses_unserved = true;
        options.launcher = Some(rehearsal.launcher.clone());
        options.warn = rehearsal.warn;
        let mut server = Server::bind(options)?;
        scenario::apply(&rehearsal.scenarios, &server, false).await?;
        server.serve()?;

        let mut own = guard::scratch_variables(&scratch);
        own.insert(
            "TF_DATA_DIR".into(),
            Some(scratch.join("data").display().to_string()),
        );
        own.insert("TF_IN_AUTOMATION".into(), Some("1".into()));
        own.insert("CHECKPOINT_DISABLE".into(), Some("1".into()));
        Ok(Stage {
            variables: server.environment(&rehearsal.client, &own)?,
            server,
            checkout,
            left_out: LeftOut::default(),
            assumed: BTreeSet::new(),
            imported: BTreeSet::new(),
            stuck: Stuck::default(),
            forgiven: BTreeSet::new(),
            unanswered: BTreeSet::new(),
            warnings,
            unserved,
            variable_flags: Vec::new(),
            scratch,
            _scratch: folder,
        })
    }

    /// Where the local backend keeps the state of the workspace in use.
    pub(super) fn state_file(&self) -> PathBuf {
        match std::env::var("TF_WORKSPACE") {
            Ok(name) if !name.is_empty() && name != "default" => self
                .scratch
                .join("workspaces")
                .join(name)
                .join("terraform.tfstate"),
            _ => self.scratch.join("terraform.tfstate"),
        }
    }

    /// Makes what has been checked out safe to apply, and installs its modules and providers.
    pub(super) async fn initialize(
        &mut self,
        rehearsal: &Rehearsal,
        is_base: bool,
    ) -> Result<(), String> {
        let folder = self.checkout.folder();
        let root = Module::read(&folder)?;
        if root.is_empty() {
            return Err(format!(
                "{} has no Terraform files",
                rehearsal.folder.display()
            ));
        }
        let which = if is_base { "the base" } else { "the change" };
        self.variable_flags = self.flags_for(rehearsal, &root)?;
        self.rewrite(rehearsal, is_base, &[(String::new(), PathBuf::new())])?;
        if root.blocks("module").next().is_some() || !root.json_files.is_empty() {
            self.succeed(
                rehearsal,
                &["get", "-no-color"],
                &format!("the modules of {which} cannot be installed"),
            )
            .await?;
            self.rewrite(rehearsal, is_base, &self.installed_modules()?)?;
        }
        if self.left_out.uses_kubernetes {
            rehearsal
                .kubernetes
                .as_ref()
                .map_err(|why| format!("the configuration uses Kubernetes. {why}"))?;
        }
        let backend = serde_json::json!({"terraform": {"backend": {"local": {
            "path": self.scratch.join("terraform.tfstate"),
            "workspace_dir": self.scratch.join("workspaces"),
        }}}});
        write(&folder.join(OVERRIDE), &backend.to_string())?;
        let init = ["init", "-no-color", "-input=false"];
        self.succeed(rehearsal, &init, &format!("{which} cannot be initialized"))
            .await
    }

    /// Takes what would reach something real out of these modules, each of which has the start of its addresses.
    fn rewrite(
        &mut self,
        rehearsal: &Rehearsal,
        is_base: bool,
        modules: &[(String, PathBuf)],
    ) -> Result<(), String> {
        let kubeconfig = self.variables.get("KUBECONFIG").cloned().flatten();
        let choices = Choices {
            keeps_provisioners: rehearsal.runs_provisioners,
            keeps_imports: !is_base,
            unanswered: &self.unanswered,
            kubeconfig: &kubeconfig.unwrap_or_default(),
        };
        for (prefix, module) in modules {
            let folder = self.checkout.folder().join(module);
            leave_out::rewrite(&folder, &self.scratch, prefix, choices, &mut self.left_out)?;
        }
        Ok(())
    }

    /// Takes every block of a kind out of the base, and later out of the change. Says whether there are any left to take.
    pub(super) fn leave_out(&mut self, rehearsal: &Rehearsal, kind: &str) -> Result<bool, String> {
        let is_used = self.left_out.contained.values().any(|it| it.kind == kind);
        if !is_used || !self.unanswered.insert(kind.into()) {
            return Ok(false);
        }
        let mut modules = self.installed_modules()?;
        modules.push((String::new(), PathBuf::new()));
        self.rewrite(rehearsal, true, &modules)?;
        Ok(true)
    }

    /// The blocks that are left out for want of an answer. They are then forgotten, with all the others.
    pub(super) fn take_unanswered(&mut self) -> BTreeMap<String, Declared> {
        let mut blocks = std::mem::take(&mut self.left_out.contained);
        blocks.retain(|_, block| self.unanswered.contains(&block.kind));
        blocks
    }

    /// Terraform refuses a `-var` that is not declared, as a new one is not in the base.
    fn flags_for(&self, rehearsal: &Rehearsal, root: &Module) -> Result<Vec<String>, String> {
        let mut flags = Vec::new();
        for file in &rehearsal.variable_files {
            flags.push(format!(
                "-var-file={}",
                self.checkout.copy_or_original(file)?.display()
            ));
        }
        for variable in &rehearsal.variables {
            let (name, _) = variable.split_once('=').unwrap_or_default();
            if root.declares_variable(name) {
                flags.push(format!("-var={variable}"));
            }
        }
        Ok(flags)
    }

    /// The start of each module's addresses, and its folder.
    fn installed_modules(&self) -> Result<Vec<(String, PathBuf)>, String> {
        let file = self.scratch.join("data/modules/modules.json");
        if !file.exists() {
            return Ok(Vec::new());
        }
        let manifest: Value = read_text(&file)?
            .parse()
            .map_err(|error| format!("cannot read the list of modules: {error}"))?;
        let modules = manifest
            .list("Modules")
            .iter()
            .filter(|module| module.given("Key").is_some());
        let prefix = |module: &Value| {
            module
                .text("Key")
                .split('.')
                .map(|name| format!("module.{name}."))
                .collect()
        };
        Ok(modules
            .map(|module| (prefix(module), module.text("Dir").into()))
            .collect())
    }

    /// Notes that the base got what the catalogue had refused with this error, and takes back the warning of it.
    pub(super) fn forgive(&mut self, error: &str) {
        let error = error.trim_end_matches('.');
        let mut warnings = self.warnings.lock();
        warnings.retain(|warning| !warning.contains(error));
        self.forgiven.insert(error.into());
    }

    pub(super) fn has_refused_a_host(&self) -> bool {
        self.warnings
            .lock()
            .iter()
            .any(|warning| warning.contains("--direct"))
    }

    /// Sentences on what was left out, or let through unchecked.
    pub(super) fn unchecked(&self) -> Vec<String> {
        self.unserved.name_what_was_only_stored();
        let mut sentences = Vec::from_iter(self.stuck.describe());
        for (what, addresses) in [
            (
                "These belong to other providers, and were left out",
                &self.left_out.resources,
            ),
            (
                "These data sources get no answer here, and were left out",
                &self.unanswered,
            ),
            (
                "The provisioners of these did not run",
                &self.left_out.provisioned,
            ),
            (
                "The base needs these, so they were taken to exist, with default fields",
                &self.assumed,
            ),
            (
                "These of the base would be refused if they were new, so they were imported",
                &self.imported,
            ),
            (
                "The base is running, so it was spared these errors of the catalogue",
                &self.forgiven,
            ),
        ] {
            if !addresses.is_empty() {
                sentences.push(format!(
                    "{what}: {}.",
                    Vec::from_iter(addresses.iter().cloned()).join(", ")
                ));
            }
        }
        let mut warnings = self.warnings.lock().clone();
        // Terraform's calls come in no fixed order.
        warnings.sort();
        sentences.extend(warnings);
        sentences
    }
}

pub(super) fn write(path: &Path, text: &str) -> Result<(), String> {
    let failed = |error| format!("cannot write {}: {error}", path.display());
    files::make_private_folder(path.parent().unwrap_or(path)).map_err(failed)?;
    // It may be a link of the user's.
    let _ = std::fs::remove_file(path);
    std::fs::write(path, text).map_err(failed)
}
