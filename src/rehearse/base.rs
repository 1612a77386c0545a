//! Applies the base.
//!
//! A real stack has grown over years, and seldom applies to an empty cloud in one go. But it is running, so whatever it
//! needs must exist. Each failed apply is therefore followed by the remedies that its errors call for, and another try.
//! What no remedy helps is `stuck`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::assume::{self, partial};
use super::calls::{self, Failed};
use super::losses::Inventory;
use super::stage::Stage;
use super::stuck::Stuck;
use super::terraform::{Diagnostic, Run};
use super::{Rehearsal, failures, missing};
use fauxzone_model::world::{Json, Name};
use fauxzone_services::adoption::{self, Existing};

const MOST_TRIES: usize = 15;

/// An error in planning a `kubernetes_manifest`, and the types that have to be applied before it can be planned.
const PREREQUISITES: [(&str, &[&str]); 2] = [
    (
        "Failed to construct REST client",
        &["google_container_cluster", "google_container_node_pool"],
    ),
    (
        "did not recognize GroupVersionKind",
        &["helm_release", "kubectl_manifest"],
    ),
];

const REMOTE_STATE: &str = "data.terraform_remote_state";
/// The data sources that read from outside the emulator.
const READ_OUTSIDE: [&str; 3] = ["data.external", "data.http", REMOTE_STATE];

/// The parts of the catalogue from which Google retires things. What was made with those lives on.
const RETIRING: [&str; 2] = ["add.gke", "add.images"];

struct Base<'a> {
    rehearsal: &'a Rehearsal,
    stage: &'a mut Stage,
    /// What the next apply is limited to, if anything.
    targets: Vec<String>,
    /// The types that have had their turn in `targets`.
    targeted_kinds: BTreeSet<String>,
    /// What was added to the catalogue.
    patches: Vec<Value>,
    /// The addresses that have been made in any try, and those that have failed in any.
    made: BTreeSet<String>,
    failed: BTreeSet<String>,
}

pub(super) async fn apply(rehearsal: &Rehearsal, stage: &mut Stage) -> Result<(), String> {
    let server = stage.server.shared().clone();
    let world = &server.backend.world;
    let _setting_up = world.begin_set_up();
    let todays = world.catalogue();
    let mut base = Base {
        rehearsal,
        stage,
        targets: Vec::new(),
        targeted_kinds: BTreeSet::new(),
        patches: Vec::new(),
        made: BTreeSet::new(),
        failed: BTreeSet::new(),
    };
    base.apply().await?;
    world.set_catalogue(todays);
    for patch in &base.patches {
        if !RETIRING.iter().any(|part| patch.has(part)) {
            world.patch_catalogue(patch)?;
        }
    }
    Ok(())
}

impl Base<'_> {
    async fn apply(&mut self) -> Result<(), String> {
        let mut tries = 0;
        loop {
            let run = self.stage.apply(self.rehearsal, &self.targets).await?;
            if run.has_succeeded() && self.targets.is_empty() {
                return Ok(());
            }
            if run.has_succeeded() {
                self.targets.clear();
                continue;
            }
            tries += 1;
            let may_go_on = tries < MOST_TRIES && run.gave_up.is_none();
            if !may_go_on || !self.remedy(&run).await? {
                return self.make_do(&run).await;
            }
            (self.rehearsal.progress)("Applying the base again, with more of what it needs");
        }
    }

    /// Goes on with the part that has been applied, if the rest can at least be planned.
    async fn make_do(&mut self, run: &Run) -> Result<(), String> {
        let failure = failures::explain("the base cannot be applied", run, &self.stage.server);
        let plan = self.stage.plan(self.rehearsal, &[]).await?;
        let Ok(changes) = plan else {
            return Err(failure);
        };
        self.stage.stuck = Stuck { changes, failure };
        Ok(())
    }

    /// Says whether another try may get further.
    async fn remedy(&mut self, run: &Run) -> Result<bool, String> {
        if self.target_prerequisites(run) {
            return Ok(true);
        }
        let mut has_hope = assume::ranges(self.stage, run)?;
        // What a range would have cured must not be imported.
        has_hope = has_hope || self.import_refused(run).await?;
        has_hope |= assume::resources(self.rehearsal, self.stage, run).await?;
        has_hope |= assume::projects(self.stage, run).await;
        has_hope |= self.extend_catalogue(run)?;
        has_hope |= self.leave_out_unanswered(run)?;
        // A resource that names another without referring to it may only have come too early.
        for (address, _) in &run.completed {
            has_hope |= self.made.insert(address.clone());
        }
        for address in run.errors.iter().filter_map(|error| error.address.clone()) {
            has_hope |= self.failed.insert(address);
        }
        Ok(has_hope)
    }

    /// Adds the versions, images, zones and the like that the base uses and the catalogue lacks.
    fn extend_catalogue(&mut self, run: &Run) -> Result<bool, String> {
        let known = self.patches.len();
        for entry in &run.calls {
            let Some((patch, message)) = &entry.trace.lacked else {
                continue;
            };
            // The provider also tries names in vain on its way to the right one.
            let is_behind = |error: &Diagnostic| {
                calls::repeats(&error.text, message)
                    || (entry.verb.is_safe()
                        && error.text.contains("Could not find")
                        && calls::mentions(&error.text, entry.trace.resource.leaf()))
            };
            if run.errors.iter().any(is_behind) && !self.patches.contains(patch) {
                self.stage.server.backend.patch_catalogue(patch)?;
                self.stage.forgive(message);
                self.patches.push(patch.clone());
            }
        }
        Ok(self.patches.len() > known)
    }

    /// Takes a resource whose creation has been refused twice as it is described, and imports it. Its owners did the same,
    /// or else reached it by updates or under older rules.
    async fn import_refused(&mut self, run: &Run) -> Result<bool, String> {
        let existing = Inventory::of(&self.stage.server);
        let mut has_imported = false;
        for error in &run.errors {
            let Some(address) = &error.address else {
                continue;
            };
            let is_due = self.failed.contains(address)
                && !self.stage.imported.contains(address)
                && missing::names(error, &run.calls, &existing).is_empty();
            if !is_due {
                continue;
            }
            let failed = calls::behind(&error.text, &run.calls);
            let Some(resource) = failed.as_ref().and_then(refused_creation) else {
                continue;
            };
            let id = resource.name.trim_start_matches("b/").to_owned();
            self.stage.server.backend.adopt(&[resource])?;
            has_imported |= self.stage.import(self.rehearsal, address, &id).await?;
        }
        Ok(has_imported)
    }

    /// Leaves out the kinds of data source that need an API which is not served, or something outside the emulator.
    fn leave_out_unanswered(&mut self, run: &Run) -> Result<bool, String> {
        let mut has_left_out = false;
        for kind in run.errors.iter().filter_map(unanswered_kind) {
            has_left_out |= self.stage.leave_out(self.rehearsal, &kind)?;
        }
        Ok(has_left_out)
    }

    /// Limits the next apply to what must exist before the rest can be planned. Says whether there is any such thing.
    fn target_prerequisites(&mut self, run: &Run) -> bool {
        let mut kinds = BTreeSet::from_iter(run.errors.iter().flat_map(prerequisites));
        kinds.retain(|kind| self.targeted_kinds.insert(kind.clone()));
        let blocks = self.stage.left_out.contained.iter();
        let needed = blocks.filter(|(_, block)| kinds.contains(&block.kind));
        let known = self.targets.len();
        self.targets
            .extend(needed.map(|(address, _)| address.clone()));
        self.targets.len() > known
    }
}

/// The types whose resources may cure an error in planning.
fn prerequisites(error: &Diagnostic) -> Vec<String> {
    // A data source may read what the stack itself makes, without depending on it.
    let own_kind = error.kind().unwrap_or_default();
    if let Some(kind) = own_kind.strip_prefix("data.") {
        // Or it reads from inside that, as `google_storage_bucket_object` does from a `google_storage_bucket`.
        let outer = kind.match_indices('_').map(|(end, _)| &kind[..end]);
        return outer.chain([kind]).map(String::from).collect();
    }
    let rows = PREREQUISITES
        .iter()
        .filter(|(words, _)| error.text.contains(words));
    rows.flat_map(|(_, kinds)| kinds.iter().map(|kind| kind.to_string()))
        .collect()
}

fn unanswered_kind(error: &Diagnostic) -> Option<String> {
    // Another stack's state is empty here, so its outputs are missing. That error has no address.
    if error.text.starts_with("Unsupported attribute") {
        return Some(REMOTE_STATE.into());
    }
    let kind = error.kind()?;
    let is_unserved = kind.starts_with("data.") && error.is_unserved();
    (is_unserved || READ_OUTSIDE.contains(&kind.as_str())).then_some(kind)
}

/// What a call would have made, if it was refused for its fields.
fn refused_creation(Failed { entry, .. }: &Failed) -> Option<Existing> {
    let name = &*entry.trace.resource;
    let is_for_its_fields =
        entry.status == 400 && entry.trace.lacked.is_none() && entry.trace.faults.is_empty();
    if !is_for_its_fields || !calls::is_creation(entry.trace.method?) {
        return None;
    }
    adoption::getter(name)?;
    let mut body: Value = serde_json::from_slice(&entry.request).ok()?;
    // Some requests wrap the resource, as in `{"nodePool": {…}}`.
    let wrapped = body.pull(name.collection().trim_end_matches('s'));
    let fields = if wrapped.is_object() { wrapped } else { body };
    Some(partial(name, fields))
}
