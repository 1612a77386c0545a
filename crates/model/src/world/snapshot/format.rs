//! The saved form of the state. Every later release must read it, so no type here is a live one.
//!
//! Version 1 lacks each `api`, `incarnation`, `heldBy` and `waits`, and some of what services keep has another shape there.
//! Version 2 lacks `epoch`, `holds`, `faults` and `applied`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) const VERSION: u64 = 3;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    pub version: u64,
    pub clock: Timestamp,
    /// When the clock started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub epoch: Option<Timestamp>,
    /// The changes made to the built-in catalogue, in order.
    pub catalogue: Vec<Value>,
    pub projects: BTreeMap<Arc<str>, SavedProject>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<Extent>,
    /// How far faults have got. None of them is put in force by being here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<SavedFault>,
    /// In a state file, a digest of each part of a scenario that has been applied to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub applied: Option<BTreeSet<String>>,
}

/// How much of an emulator's state a snapshot has.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    All,
    Part,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedProject {
    /// The position of the project's random generator.
    pub drawn: u64,
    pub serial: u64,
    pub resources: BTreeMap<Arc<str>, SavedResource>,
    pub tasks: Vec<SavedTask>,
    /// Finished operations, oldest first.
    pub finished: Vec<Arc<str>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedResource {
    #[serde(default)]
    pub api: String,
    #[serde(default)]
    pub incarnation: u64,
    pub document: Box<RawValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<Arc<Value>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTask {
    pub due: Timestamp,
    pub serial: u64,
    pub task: SavedWork,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SavedWork {
    pub operation: Option<String>,
    pub steps: Vec<SavedStep>,
    pub failure: Option<SavedFailure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub waits: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedStep {
    #[serde(flatten)]
    pub action: SavedAction,
    #[serde(default)]
    pub incarnation: u64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum SavedAction {
    Merge {
        resource: String,
        patch: Value,
    },
    Destroy {
        resource: String,
    },
    #[serde(alias = "boot")]
    Reconcile {
        resource: String,
    },
    Await {
        resource: String,
    },
    Preempt {
        resource: String,
    },
    Sicken {
        resource: String,
    },
    Tamper {
        resource: String,
        edit: SavedEdit,
    },
    Relocate {
        resource: String,
        region: String,
    },
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedEdit {
    pub remove: Vec<String>,
    pub merge: Map<String, Value>,
    pub set: Map<String, Value>,
    pub append: Map<String, Value>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedFailure {
    pub status: u16,
    pub code: String,
    pub message: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedFault {
    /// As it was given. The rest is for a fault that is given in the same words.
    pub fault: Value,
    /// What the operations that it holds have as their `heldBy`.
    pub key: u64,
    pub added: Timestamp,
    pub rules: Vec<SavedRule>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SavedRule {
    pub matched: u64,
    pub fired: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fired: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opened: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed: Option<Timestamp>,
    /// The turn that a rule which needs no call has yet to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<SavedTurn>,
    /// The generator of a rule that has a probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<SavedRandom>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<SavedEffect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<SavedCall>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum SavedTurn {
    Waiting,
    Due {
        time: Timestamp,
        projects: BTreeSet<Arc<str>>,
    },
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedRandom {
    pub seed: [u8; 32],
    pub drawn: u64,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedEffect {
    pub resource: String,
    pub deed: String,
    /// Each has a `path`, and a `before` and an `after` where the field was there.
    pub differences: Vec<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incarnation: Option<u64>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCall {
    pub method: String,
    pub resource: String,
}

impl Snapshot {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u64>,
        }
        let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
        let damaged = |cause: &dyn std::fmt::Display| format!("the snapshot is damaged: {cause}");
        match serde_json::from_slice::<Header>(json)
            .map_err(|cause| damaged(&cause))?
            .version
        {
            Some(1..=VERSION) => {}
            Some(newer) if newer > VERSION => {
                return Err(format!(
                    "the snapshot has format version {newer}, which is newer than this release reads ({VERSION}); \
                     upgrade fauxzone"
                ));
            }
            _ => return Err("this is not a fauxzone snapshot: it has no known `version`".into()),
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
            .map_err(|e| damaged(&e))
    }
}
