//! Compute Engine: one engine for the standard verbs, and a small module for each kind with rules of its own.

pub(super) mod adoption;
mod catalogue;
pub(super) mod engine;
pub(super) mod facts;
pub(super) mod groups;
pub(super) mod kinds;
mod lists;
mod operations;
pub(super) mod references;
pub(super) mod relocation;
pub(super) mod rules;
mod settings;
mod standard;
pub(super) mod verbs;

use crate::core::operations::{Planned, seconds_in};
use crate::core::{ApiError, Call, Reply, Result, Service, Support, Tx};

use fauxzone_model::spec::{COMPUTE_LINK, Document, Method, Mismatch};
use fauxzone_model::world::{Catalogue, Entry, Event, Failure, Json, Mark, Name, Tag, is_label};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;
use std::sync::LazyLock;
use verbs::Verb;

/// What operations typically take. The first match counts.
const TYPICAL_SECONDS: [(&str, i64); 10] = [
    ("compute.instanceGroupManagers.delete", 60),
    ("compute.regionInstanceGroupManagers.delete", 60),
    ("compute.instances.insert", 15),
    ("compute.instances.delete", 45),
    ("compute.instances.stop", 45),
    ("compute.images.insert", 60),
    ("compute.snapshots.insert", 40),
    ("compute.networks.*", 20),
    ("compute.subnetworks.*", 20),
    ("*", 5),
];

pub(super) struct Compute;

impl Service for Compute {
    fn name(&self) -> &'static str {
        "compute"
    }

    fn support(&self, method: &Method) -> Option<Support> {
        let (collection, action) = (collection_of(method), method.action());
        let has_code = match lookup(method)? {
            Verb::Copy(_) | Verb::Set(_) | Verb::Merge(_) | Verb::Add(..) | Verb::Remove(..) => {
                false
            }
            _ if own_verb(method).is_some() || catalogue::COLLECTIONS.contains(&collection) => true,
            _ => matches!(action, "insert" | "patch" | "update") && kinds::has_code(collection),
        };
        Some(if has_code {
            Support::Modelled
        } else {
            Support::Generic
        })
    }

    /// A patch gives null a meaning.
    fn accept(&self, call: &mut Call, _: &mut Vec<Mismatch>) {
        if call.method.verb != "PATCH" && !call.action().starts_with("patch") {
            call.body.drop_nulls();
        }
    }

    fn subject(&self, call: &Call, path: &str) -> String {
        subject(call, path)
    }

    fn canonical(&self, tx: &Tx, name: &str) -> Option<String> {
        by_id(tx, name)
    }

    /// A bulk insert is about the collection `instances` itself.
    fn is_heavy(&self, name: &str) -> bool {
        ["autoscalers", "instanceGroupManagers", "resizeRequests"].contains(&name.collection())
            || name.leaf() == "instances"
    }

    fn serve(&self, tx: &mut Tx, call: &Call) -> Result<Reply> {
        serve(tx, call)
    }

    /// Compute's own errors have no status name; those of the layers in front of it come with details, and do.
    fn envelope(&self, error: &ApiError) -> Value {
        let mut body = error.envelope();
        if error.details.is_empty() {
            body.pull("error.status");
        }
        body
    }

    /// Zonal, regional and global resources share their permissions, apart from a few.
    fn denied(&self, method: &str, name: &str) -> String {
        let (kind, action) = method
            .trim_start_matches("compute.")
            .split_once('.')
            .unwrap_or_default();
        let kind = match kind {
            "regionAutoscalers" => "autoscalers",
            "regionDisks" => "disks",
            "regionInstanceGroupManagers" => "instanceGroupManagers",
            "regionInstanceGroups" => "instanceGroups",
            "regionInstanceTemplates" => "instanceTemplates",
            other => other,
        };
        let action = match action {
            "aggregatedList" => "list",
            "bulkInsert" | "insert" => "create",
            "patch" => "update",
            "wait" => "get",
            other => other,
        };
        format!("Required 'compute.{kind}.{action}' permission for '{name}'")
    }

    fn typical_seconds(&self, method: &str) -> i64 {
        seconds_in(&TYPICAL_SECONDS, method)
    }

    fn is_done_at_once(&self, call: &Call) -> bool {
        rules::of(call.resource.collection())
            .done_at_once
            .iter()
            .any(|action| action == call.action())
    }

    fn plan_report(&self, tx: &mut Tx, target: &str) -> Planned {
        operations::plan_event(tx, target, "update")
    }

    fn finish(&self, tx: &Tx, _: &str, operation: &mut Value, failure: Option<Failure>) {
        operations::finish(tx, operation, failure);
    }

    fn seed(&self, tx: &mut Tx) -> Result<()> {
        kinds::projects::seed(tx)
    }

    fn index(&self, catalogue: &Catalogue, name: &str, document: &Value) -> Vec<Mark> {
        if name.is_private() {
            return groups::index_private(name, document);
        }
        let mut marks = Vec::from_iter(document.given("id").map(|id| Tag::Id(id).mark()));
        match name.collection() {
            "disks" | "instances" => kinds::needs::index(catalogue, name, document, &mut marks),
            "instanceGroupManagers" => groups::index(name, document, &mut marks),
            "operations" => operations::index(document, &mut marks),
            "subnetworks" => kinds::ranges::index(document, &mut marks),
            _ => {}
        }
        if name.collection() != "operations" {
            references::index(name, document, &mut marks);
            kinds::quotas::index(name, &mut marks);
        }
        marks.sort_unstable();
        marks.dedup();
        marks
    }

    fn present(&self, tx: &Tx, name: &str) -> Result<Document> {
        engine::present(tx, name)
    }

    fn save(&self, tx: &mut Tx, name: &str, mut document: Value) {
        engine::save(tx, name, &mut document);
    }

    fn tamper(&self, tx: &mut Tx, name: &str, old: &Value, mut document: Value) -> Result<()> {
        engine::save(tx, name, &mut document);
        if name.collection() == "instanceGroupManagers"
            && old.at("targetSize") != document.at("targetSize")
        {
            groups::reconcile(tx, name)?;
        }
        Ok(())
    }

    fn reconcile(&self, tx: &mut Tx, name: &str) -> Result<()> {
        match name.collection() {
            "instances" => kinds::termination::check_clock(tx, name),
            _ => groups::tick(tx, name),
        }
    }

    fn disturbed(&self, tx: &mut Tx, name: &str, owned: &str) -> Result<()> {
        if owned.collection() == "instances" {
            groups::look_after(tx, name, owned.leaf())
        } else {
            Ok(())
        }
    }

    fn apply_event(&self, tx: &mut Tx, name: &str, event: Event) -> Result<()> {
        kinds::termination::apply_event(tx, name, event)
    }

    fn relocate(&self, tx: &mut Tx, name: &str, region: &str) -> Result<()> {
        relocation::relocate(tx, name, region)
    }

    fn dismantle(&self, tx: &mut Tx, name: &str, document: &Value) -> Result<()> {
        kinds::of(name.collection()).dismantle(tx, name, document)
    }
}

/// The full URL of the resource with this relative name.
pub(super) fn link(name: &str) -> String {
    [COMPUTE_LINK, name].concat()
}

/// The field that says where a zonal or regional resource is.
fn place_field(name: &str) -> &'static str {
    if name.zone().is_some() {
        "zone"
    } else {
        "region"
    }
}

/// Whether a name is in a collection that only the catalogue fills.
pub(super) fn is_offered(name: &str) -> bool {
    catalogue::COLLECTIONS.contains(&name.collection()) || name.collection() == "imageFamilyViews"
}

/// Compute reports times in US Pacific time.
fn timestamp(time: Timestamp) -> String {
    static PACIFIC: LazyLock<TimeZone> =
        LazyLock::new(|| TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap_or(TimeZone::UTC));
    format!("{:.3}", time.display_with_offset(PACIFIC.to_offset(time)))
}

/// Whether a method's path ends in the resource or collection it is about, rather than in a verb.
fn ends_in_subject(method: &Method) -> bool {
    let standard = matches!(
        method.action(),
        "insert" | "list" | "aggregatedList" | "get" | "patch" | "update"
    );
    standard || method.path.ends_with('}')
}

/// The collection that a method belongs to, as its path spells it. Zonal, regional and global ones share a spelling.
pub(super) fn collection_of(method: &Method) -> &'static str {
    let path = if ends_in_subject(method) {
        method.path
    } else {
        method.path.parent()
    };
    let literal = |segment: &&str| {
        !segment.starts_with('{') && !matches!(*segment, "global" | "family" | "aggregated")
    };
    path.rsplit('/').find(literal).unwrap_or_default()
}

/// The name of what a call is about.
fn subject(call: &Call, path: &str) -> String {
    let named = |name: &str| format!("{path}/{}", name.replace('/', "%2F"));
    match call.action() {
        "insert" => named(call.body.text("name")),
        "patch" | "update" if call.method.takes("autoscaler") => named(
            call.query
                .given("autoscaler")
                .unwrap_or(call.body.text("name")),
        ),
        _ if ends_in_subject(call.method) => path.into(),
        // A few old verbs of global resources have no scope in their path.
        _ if path.part(2).ends_with("Proxies") => {
            format!(
                "projects/{}/global/{}/{}",
                path.project(),
                path.part(2),
                path.part(3)
            )
        }
        _ => path.parent().into(),
    }
}

fn own_verb(method: &Method) -> Option<Verb> {
    let verbs = kinds::of(collection_of(method)).verbs();
    verbs
        .iter()
        .find(|(action, _)| *action == method.action())
        .map(|(_, verb)| *verb)
}

/// What serves a method, if anything does.
pub(super) fn lookup(method: &Method) -> Option<Verb> {
    own_verb(method)
        .or_else(|| standard::lookup(method))
        .or_else(|| verbs::shared(method.action()))
}

fn serve(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let verb = lookup(call.method).ok_or_else(|| ApiError::unimplemented(call.method.id))?;
    check_place(tx, &call.resource)?;
    check_path(call)?;
    if let Some(id) = call.query.given("requestId") {
        if uuid::Uuid::try_parse(id).ok().is_none_or(|id| id.is_nil()) {
            return Err(ApiError::invalid(
                "requestId",
                id,
                "The request ID must be a valid, non-zero UUID.",
            ));
        }
        if let Some(earlier) = tx.tagged(Tag::Request(id)).find_map(|name| tx.get(name)) {
            return Ok(Reply::json(earlier));
        }
    }
    if !call.is_read() {
        facts::FACTS.check_call(tx, call, collection_of(call.method), "resource")?;
    }
    let reply = match tx.atomically(|tx| verb.run(tx, call)) {
        Err(error) if error.is_late => operations::fail(tx, call, "", error),
        other => other?,
    };
    if call.query.flag("validateOnly") {
        tx.undo_call();
    }
    Ok(reply)
}

/// The description gives a pattern for the name in a path. The words are from mcuadros/gce-docker#4.
fn check_path(call: &Call) -> Result<()> {
    const NAMED: [&str; 8] = [
        "addresses",
        "disks",
        "firewalls",
        "instanceTemplates",
        "instances",
        "networks",
        "routers",
        "subnetworks",
    ];
    let leaf = call.resource.leaf();
    let is_id = leaf.bytes().all(|byte| byte.is_ascii_digit());
    let is_named = call
        .method
        .path
        .contains(&format!("/{}/{{", call.resource.collection()));
    if !is_named
        || !NAMED.contains(&call.resource.collection())
        || is_id
        || is_label(leaf, 1..=63)
        || leaf == "-"
    {
        return Ok(());
    }
    let pattern = "[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?|[1-9][0-9]{0,19}";
    let message = format!(
        "Invalid value '{leaf}'. Values must match the following regular expression: '{pattern}'"
    );
    Err(ApiError::bad_request(message).because("invalidParameter"))
}

fn check_place(tx: &Tx, name: &str) -> Result<()> {
    let (place, known) = match name.part(2) {
        "zones" => ("zone", tx.catalogue.has_zone(name.location())),
        "regions" => ("region", tx.catalogue.regions.contains_key(name.location())),
        _ => return Ok(()),
    };
    if known || name.part(4).is_empty() {
        Ok(())
    } else {
        rules::check_name(place, name.location())?;
        Err(
            ApiError::invalid(place, name.location(), format!("Unknown {place}."))
                .lacking(Entry::Place),
        )
    }
}

/// The Compute resource that a number stands for, when a name ends in one.
pub fn by_id(tx: &Tx, name: &str) -> Option<String> {
    let id = Some(name.leaf()).filter(|leaf| leaf.bytes().all(|byte| byte.is_ascii_digit()))?;
    tx.tagged(Tag::Id(id))
        .find(|found| found.parent() == name.parent())
        .map(|found| found.to_string())
}
