//! The world before the change: the base or a state, and the workloads.

use std::path::{Path, PathBuf};

use jiff::SignedDuration;
use serde_json::Value;

use super::Rehearsal;
use super::configuration::{Module, is_contained};
use super::report::Report;
use super::stage::{self, Stage};
use crate::import::Import;
use crate::scenario::Scenario;
use crate::scenario::folder::read_text;
use fauxzone_model::world::{Json, Name};

/// Long enough for autoscaling to have removed the nodes that the base does not need.
const STEADY_AFTER: SignedDuration = SignedDuration::from_mins(30);
const MANIFEST_ENDINGS: [&str; 3] = ["yaml", "yml", "json"];

pub(crate) enum Start {
    /// A git reference, or else the merge base with the default branch.
    Base(Option<String>),
    State(PathBuf),
}

/// Manifests for one cluster.
#[derive(Clone)]
pub(crate) struct Workloads {
    /// Its name, which may be left out if there is only one.
    pub cluster: Option<String>,
    /// A file or a folder.
    pub path: PathBuf,
}

/// If the start is a state, adds its resources to the scenarios, and gives the copy of it that agrees with them.
pub(super) async fn import_state(
    rehearsal: &mut Rehearsal,
    report: &mut Report,
) -> Result<Option<String>, String> {
    let Start::State(file) = &rehearsal.start else {
        return Ok(None);
    };
    let name = file.display().to_string();
    report.base = format!("the state {name}");
    let failed = |error| format!("cannot read {name}: {error}");
    let mut import = Import::new(None);
    import.keeps_secrets = true;
    import.read(&name, std::fs::File::open(file).map_err(failed)?)?;
    let imported = import.finish(None).await?.write(false)?;
    let copy = imported
        .files
        .iter()
        .find(|file| file.name == "terraform.tfstate");
    let mut state: Value = copy
        .and_then(|copy| copy.text.parse().ok())
        .ok_or_else(|| format!("{name} is no Terraform state"))?;
    // The configuration will lack these, so a plan would destroy them for real.
    state.discard("resources", |resource| {
        let source = resource
            .text("provider")
            .split('"')
            .nth(1)
            .unwrap_or_default();
        !is_contained(source.leaf(), resource["mode"] == "managed")
    });
    let scenario = Scenario::load(&imported.scenario)?;
    rehearsal.client.project = scenario
        .project()
        .unwrap_or(&rehearsal.client.project)
        .into();
    rehearsal.scenarios.insert(0, scenario);
    Ok(Some(state.to_string()))
}

/// Brings the emulator to where the real cloud is before the change.
pub(super) async fn prepare(
    rehearsal: &Rehearsal,
    stage: &mut Stage,
    state: Option<String>,
    report: &mut Report,
) -> Result<(), String> {
    if let Some(state) = state {
        stage::write(&stage.state_file(), &state)?;
    }
    if let Start::Base(reference) = &rehearsal.start {
        let commit = stage.checkout.commit(reference.as_deref())?;
        report.base = format!("the commit {commit:.12}");
        (rehearsal.progress)(&format!("Applying {}", report.base));
        stage.checkout.fill_with_commit(&commit)?;
        // A new stack starts from nothing.
        if !Module::read(&stage.checkout.folder())?.is_empty() {
            stage.initialize(rehearsal, true).await?;
            super::base::apply(rehearsal, stage).await?;
        }
    }
    for workloads in &rehearsal.workloads {
        (rehearsal.progress)(&format!(
            "Adding the workloads of {}",
            workloads.path.display()
        ));
        rehearsal.kubernetes.as_ref()?;
        let cluster = cluster_for(workloads, stage)?;
        let refusals = stage
            .server
            .shared()
            .load_manifests(&cluster, read_objects(&workloads.path)?)
            .await?;
        report.unchecked.extend(
            refusals
                .iter()
                .map(|refusal| format!("The cluster did not take the {refusal}")),
        );
    }
    super::idle::wait().await;
    stage.server.settle().await;
    if !stage.server.census().workloads.is_empty() {
        stage.server.shared().advance_clock(STEADY_AFTER).await?;
    }
    Ok(())
}

fn cluster_for(workloads: &Workloads, stage: &Stage) -> Result<String, String> {
    let all = stage
        .server
        .backend
        .resources("projects/*/locations/*/clusters/*", false)?;
    let mut names = Vec::from_iter(all.into_iter().map(|(name, _)| name));
    let listed = Vec::from_iter(names.iter().map(|name| name.leaf())).join(", ");
    if let Some(wanted) = &workloads.cluster {
        names.retain(|name| name.ends_with(&format!("/{wanted}")) || name == wanted);
    }
    match (names.pop(), names.is_empty()) {
        (Some(only), true) => Ok(only),
        _ if listed.is_empty() => Err("--workloads: there is no cluster before the change".into()),
        _ => Err(format!(
            "--workloads: say which cluster they run in, as in CLUSTER=FILE; there are {listed}"
        )),
    }
}

/// The objects of a file, or of the files in and below a folder.
fn read_objects(path: &Path) -> Result<Vec<Value>, String> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let contents = fauxzone_client::files::contents(path, &[])?;
        files = contents
            .into_iter()
            .map(|(name, _)| path.join(name))
            .collect();
        files.retain(|file| {
            file.extension()
                .is_some_and(|ending| MANIFEST_ENDINGS.iter().any(|known| ending == *known))
        });
        files.sort();
    }
    let mut objects = Vec::new();
    for file in files {
        let documents = serde_saphyr::from_multiple::<Value>(&read_text(&file)?);
        for mut document in
            documents.map_err(|error| format!("cannot parse {}: {error}", file.display()))?
        {
            match document.pull("items") {
                Value::Array(items) => objects.extend(items),
                _ => objects.push(document),
            }
        }
    }
    objects.retain(|object| object.has("kind") && object.has("metadata.name"));
    if objects.is_empty() {
        return Err(format!(
            "--workloads: {} has no Kubernetes objects",
            path.display()
        ));
    }
    Ok(objects)
}
