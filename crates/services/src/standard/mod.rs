//! One engine for the APIs that follow Google's resource-oriented design.
//!
//! An API is a [`Standard`] value. A call goes to one of the API's own [`Verb`]s if it has one for that method.
//! Otherwise `verbs` or `lists` serves it, and asks the resource's [`Collection`] for what is peculiar to it. Most
//! collections are entries in the API's manifest, to which [`Hooks`] can add code. `resources` checks and stores the
//! documents, and `operations` wraps a reply in a long-running operation.

mod kind;
mod lists;
mod manifest;
mod operations;
mod resources;
mod verbs;

pub use kind::Hooks;
pub use lists::{page, pager, stored_page};
pub use operations::operation;
pub use resources::{check_etag, check_id, exactly_one};
pub use verbs::{mask_paths, patch, stored_policy, subject};

use crate::core::operations::Planned;
use crate::core::{ApiError, Call, Reply, Result, Service, Support, Tx};
use fauxzone_model::spec::{self, Api, Document, Method, Mismatch, Problem};
use fauxzone_model::world::{Catalogue, Failure, Json, Mark, Name, Tag};
use serde_json::Value;

pub struct Standard {
    pub name: &'static str,
    /// Code for the collections of its manifest.
    pub hooks: &'static [(&'static str, Hooks)],
    /// The collections that are all code, by the last part of their names.
    pub collections: &'static [(&'static str, &'static dyn Collection)],
    /// Methods with code of their own, by id without the API's name.
    pub verbs: &'static [(&'static str, Verb)],
    /// The name of what a call is about.
    pub subject: fn(&Call, &str) -> String,
    /// Makes what a new project comes with.
    pub seed: fn(&mut Tx),
    /// A resource's entries in the index.
    pub index: fn(&str, &Value) -> Vec<Mark>,
    pub ignores_unknown_fields: bool,
    /// Whether a change to a resource can take long.
    pub is_heavy: fn(&str) -> bool,
}

/// The code for one method.
#[derive(Clone, Copy)]
pub enum Verb {
    Json(fn(&mut Tx, &Call) -> Result<Value>),
    /// The same, for code that models nothing about the resource, such as a list that is always empty.
    Generic(fn(&mut Tx, &Call) -> Result<Value>),
    /// May answer with an [`operation`].
    Whole(fn(&mut Tx, &Call) -> Result<Reply>),
}

/// What is peculiar to one collection.
pub trait Collection: Sync {
    /// Whether it has a standard verb. Every collection has `get`, `list` and the IAM policy verbs.
    fn serves(&self, action: &str) -> bool;

    /// Whether a create or a patch runs code that was written for this collection.
    fn has_code_for(&self, _action: &str) -> bool {
        true
    }

    /// The error for a member that does not exist.
    fn missing(&self, name: &str) -> ApiError;

    /// The id of a new resource, where the server chooses it.
    fn new_id(&self, tx: &mut Tx, collection: &str) -> String {
        (tx.members(collection).len() + 1).to_string()
    }

    /// The resource that a new one goes into, and is deleted with.
    fn container(&self, _name: &str, _document: &Value) -> Option<String> {
        None
    }

    /// Whether a patch is refused if it changes this field.
    fn is_immutable(&self, _path: &str) -> bool {
        false
    }

    /// Whether a patch is refused without a mask. Otherwise it then replaces every field that can be set.
    fn needs_mask(&self) -> bool {
        true
    }

    /// The `state` in which a deleted resource is kept, if it is kept.
    fn deleted_state(&self) -> Option<&str> {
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

    /// Refuses a delete for a reason other than that the resource is in use.
    fn check_delete(&self, _tx: &Tx, _name: &str) -> Result<()> {
        Ok(())
    }
}

impl Standard {
    /// An API that has only what its manifest says.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            hooks: &[],
            collections: &[],
            verbs: &[],
            subject,
            seed: |_| (),
            index: |_, _| Vec::new(),
            ignores_unknown_fields: false,
            is_heavy: |_| false,
        }
    }

    fn collection(&self, plural: &str) -> Option<&'static dyn Collection> {
        match self.collections.iter().find(|(name, _)| *name == plural) {
            Some((_, collection)) => Some(*collection),
            None => Some(self.manifest().collections.get(plural)?),
        }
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
        match self.own_verb(method) {
            Some(Verb::Generic(_)) => return Some(Support::Generic),
            Some(_) => return Some(Support::Modelled),
            None => {}
        }
        verbs::lookup(self, method)?;
        let action = method.action();
        if matches!(action, "create" | "patch")
            && self.collection(verbs::plural(method))?.has_code_for(action)
        {
            Some(Support::Modelled)
        } else {
            Some(Support::Generic)
        }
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
        let reply = match self.own_verb(call.method) {
            Some(Verb::Json(verb) | Verb::Generic(verb)) => Reply::json(verb(tx, call)?),
            Some(Verb::Whole(verb)) => verb(tx, call)?,
            None => match verbs::lookup(self, call.method) {
                Some(verb) => verb(self, tx, call)?,
                None => return Err(ApiError::unimplemented(call.method.id)),
            },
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
        let mut marks = (self.index)(name, document);
        if let Some(collection) = self.collection(name.collection()) {
            for used in collection.uses(name, document) {
                marks.push(Tag::Uses(&used).mark());
            }
        }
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
