//! One engine for the APIs that follow Google's resource-oriented design. An API is a [`Standard`] value.

mod kind;
mod lists;
mod operations;
mod resources;
mod verbs;

pub use kind::Kind;
pub use lists::{page, pager, stored_page};
pub use operations::operation;
pub use resources::{check_etag, check_id, exactly_one};
pub use verbs::{masked, patch, stored_policy, subject};

use crate::core::operations::Planned;
use crate::core::{ApiError, Call, Reply, Result, Service, Support, Tx};
use fauxzone_model::spec::{self, Api, Document, Method, Mismatch, Problem};
use fauxzone_model::world::{Catalogue, Failure, Json, Mark, Name, Tag};
use serde_json::Value;

pub struct Standard {
    pub name: &'static str,
    /// The package that its messages' types are named after, without the version.
    pub package: &'static str,
    /// The collections that the engine serves, by the last part of their names.
    pub collections: &'static [(&'static str, &'static dyn Collection)],
    /// Methods with code of their own, by id without the API's name.
    pub verbs: &'static [(&'static str, Verb)],
    /// The name of what a call is about.
    pub subject: fn(&Call, &str) -> String,
    pub seed: fn(&mut Tx),
    /// A resource's entries in the index.
    pub index: fn(&str, &Value) -> Vec<Mark>,
    pub ignores_unknown_fields: bool,
    /// Whether a change to a resource can take long.
    pub is_heavy: fn(&str) -> bool,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Json(fn(&mut Tx, &Call) -> Result<Value>),
    /// May answer with an [`operation`].
    Whole(fn(&mut Tx, &Call) -> Result<Reply>),
}

/// What is peculiar to one collection.
pub trait Collection: Sync {
    /// The standard verbs that it serves, apart from `get` and `list`.
    fn actions(&self) -> &'static [&'static str];

    fn missing(&self, name: &str) -> ApiError;

    /// The id of a new resource, where the server chooses it.
    fn new_id(&self, tx: &mut Tx, collection: &str) -> String {
        (tx.members(collection).len() + 1).to_string()
    }

    /// The resource that a new one goes into, and is deleted with.
    fn container(&self, _name: &str, _document: &Value) -> Option<String> {
        None
    }

    /// The fields that a patch cannot change.
    fn immutable(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a patch is refused without a mask. Otherwise it then replaces every field that can be set.
    fn needs_mask(&self) -> bool {
        true
    }

    /// The `state` in which a deleted resource is kept, if it is kept.
    fn deleted_state(&self) -> Option<&'static str> {
        None
    }

    /// The resources that must exist when it names them, and cannot be deleted while it does.
    fn uses(&self, _name: &str, _document: &Value) -> Vec<String> {
        Vec::new()
    }

    /// Checks and completes a new or changed document.
    fn prepare(&self, _tx: &mut Tx, _name: &str, _document: &mut Value) -> Result<()> {
        Ok(())
    }

    /// Has the effects of a create.
    fn created(&self, _tx: &mut Tx, _call: &Call, _name: &str) -> Result<()> {
        Ok(())
    }

    /// Adds the fields that follow from other resources.
    fn present(&self, _tx: &Tx, _name: &str, _document: &mut Value) {}

    /// Whether a list call shows this resource.
    fn is_listed(&self, _call: &Call, _document: &Value) -> bool {
        true
    }

    fn check_delete(&self, _tx: &Tx, _name: &str) -> Result<()> {
        Ok(())
    }
}

impl Standard {
    /// What an API has unless it says otherwise.
    pub const USUAL: Self = Self {
        name: "",
        package: "",
        collections: &[],
        verbs: &[],
        subject,
        seed: |_| (),
        index: |_, _| Vec::new(),
        ignores_unknown_fields: false,
        is_heavy: |_| false,
    };

    fn collection(&self, plural: &str) -> Option<&'static dyn Collection> {
        self.collections
            .iter()
            .find(|(name, _)| *name == plural)
            .map(|(_, kind)| *kind)
    }

    fn own_verb(&self, method: &Method) -> Option<Verb> {
        let (_, id) = method.id.split_once('.')?;
        self.verbs
            .iter()
            .find(|(known, _)| *known == id)
            .map(|(_, verb)| *verb)
    }
}

impl Service for Standard {
    fn name(&self) -> &'static str {
        self.name
    }

    fn support(&self, method: &Method) -> Option<Support> {
        if self.own_verb(method).is_some() {
            return Some(Support::Modelled);
        }
        verbs::lookup(self, method)?;
        Some(if matches!(method.action(), "create" | "patch") {
            Support::Modelled
        } else {
            Support::Generic
        })
    }

    fn accept(&self, call: &mut Call, mismatches: &mut Vec<Mismatch>) {
        if !(call.api.is_classic() && call.method.verb == "PATCH") {
            call.body.drop_nulls();
        }
        if self.ignores_unknown_fields {
            mismatches.retain(|found| !matches!(found.problem, Problem::UnknownField(_)));
        }
    }

    fn subject(&self, call: &Call, path: &str) -> String {
        if path.collection() == "operations" {
            operations::stored_name(path)
        } else {
            (self.subject)(call, path)
        }
    }

    fn is_heavy(&self, name: &str) -> bool {
        (self.is_heavy)(name)
    }

    fn serve(&self, tx: &mut Tx, call: &Call) -> Result<Reply> {
        let reply = match (self.own_verb(call.method), verbs::lookup(self, call.method)) {
            (Some(Verb::Json(verb)), _) => Reply::json(verb(tx, call)?),
            (Some(Verb::Whole(verb)), _) => verb(tx, call)?,
            (None, Some(verb)) => verb(self, tx, call)?,
            (None, None) => return Err(ApiError::unimplemented(call.method.id)),
        };
        if call.query.flag("validateOnly") {
            tx.undo_call();
        }
        Ok(reply)
    }

    fn envelope(&self, error: &ApiError) -> Value {
        let mut body = error.envelope();
        if spec::versions(self.name).any(Api::is_classic) && error.details.is_empty() {
            body.pull("error.status");
        }
        body
    }

    fn is_done_at_once(&self, _: &Call) -> bool {
        true
    }

    fn plan_report(&self, tx: &mut Tx, target: &str) -> Planned {
        operations::plan(tx, self.name, target)
    }

    fn finish(&self, tx: &Tx, name: &str, operation: &mut Value, failure: Option<Failure>) {
        operations::finish(tx, name, operation, failure);
    }

    fn seed(&self, tx: &mut Tx) -> Result<()> {
        (self.seed)(tx);
        Ok(())
    }

    fn index(&self, _: &Catalogue, name: &str, document: &Value) -> Vec<Mark> {
        let used = self
            .collection(name.collection())
            .map(|kind| kind.uses(name, document))
            .unwrap_or_default();
        let mut marks = (self.index)(name, document);
        marks.extend(used.iter().map(|used| Tag::Uses(used).mark()));
        marks.extend(lists::marks(name));
        marks
    }

    fn present(&self, tx: &Tx, name: &str) -> Result<Document> {
        let document = if self.collection(name.collection()).is_some() {
            self.read(tx, name)
        } else {
            tx.load(name)
        };
        document.map(Document::from)
    }

    fn save(&self, tx: &mut Tx, name: &str, document: Value) {
        tx.store(self, name, &document);
    }
}
