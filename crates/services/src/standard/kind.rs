//! A collection that its API's manifest describes, with code only for what the manifest cannot say.

use super::Collection;
use crate::core::links::{name_or_id_in, numbered, texts_at};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::snake_case;
use fauxzone_model::world::{Json, Name};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The places that are not regions. Which of them an API has is not checked.
pub(super) const WIDE_LOCATIONS: [&str; 4] = ["asia", "europe", "global", "us"];

/// An entry of a manifest's `collections`. `manifests/README.md` describes each key.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Kind {
    actions: Vec<String>,
    id: String,
    required: Vec<String>,
    immutable: Vec<String>,
    defaults: Value,
    references: BTreeMap<String, String>,
    uid: Option<String>,
    nested: bool,
    zonal: bool,
    numbered: bool,
    needs_mask: bool,
    deleted_state: Option<String>,
    #[serde(skip)]
    pub hooks: Hooks,
}

impl Default for Kind {
    fn default() -> Self {
        Self {
            actions: vec!["create".into(), "patch".into(), "delete".into()],
            id: "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?".into(),
            required: Vec::new(),
            immutable: Vec::new(),
            defaults: Value::Null,
            references: BTreeMap::new(),
            uid: None,
            nested: false,
            zonal: false,
            numbered: false,
            needs_mask: true,
            deleted_state: None,
            hooks: Hooks::NONE,
        }
    }
}

type Complete = fn(&mut Tx, &str, &mut Value) -> Result<()>;
type Created = fn(&mut Tx, &str) -> Result<()>;

/// The code that an API adds to a collection of its manifest. Each function is given the resource's name.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Checks and completes a new or changed document, after the manifest's rules.
    pub complete: Option<Complete>,
    /// Has the side effects of a create.
    pub created: Option<Created>,
    /// Works out the name of one more resource that a document refers to.
    pub also_uses: fn(&str, &Value) -> Option<String>,
}

impl Hooks {
    pub const NONE: Self = Self {
        complete: None,
        created: None,
        also_uses: |_, _| None,
    };

    pub const fn complete(complete: Complete) -> Self {
        Self {
            complete: Some(complete),
            ..Self::NONE
        }
    }
}

/// A resource that a document names.
struct Reference<'a> {
    field: &'a str,
    target: String,
    /// The collection that the target must be in.
    collection: &'a str,
}

impl Kind {
    fn references(&self, name: &str, document: &Value) -> Vec<Reference<'_>> {
        let mut references = Vec::new();
        for (field, collection) in &self.references {
            for text in texts_at(document, field) {
                references.push(Reference {
                    field,
                    target: name_or_id_in(name, collection, text),
                    collection: collection.leaf(),
                });
            }
        }
        references
    }

    fn check_location(&self, tx: &Tx, name: &str) -> Result<()> {
        let location = name.part(3);
        let is_known = WIDE_LOCATIONS.contains(&location)
            || tx.catalogue.regions.contains_key(location)
            || self.zonal && tx.catalogue.has_zone(location);
        if name.part(2) == "locations" && !is_known {
            let message = format!("Location {location} is not found or access is unauthorized.");
            return Err(ApiError::new(403, message));
        }
        Ok(())
    }

    /// Matches a whole id.
    pub fn id_pattern(&self) -> Regex {
        Regex::new(&format!("^(?:{})$", self.id)).expect("the built-in patterns of ids are valid")
    }

    fn check_id(&self, id: &str) -> Result<()> {
        if !self.id_pattern().is_match(id) {
            let message = format!("The id '{id}' must match the pattern {}.", self.id);
            return Err(ApiError::bad_request(message));
        }
        Ok(())
    }

    fn check_required(&self, document: &Value) -> Result<()> {
        for field in &self.required {
            if !document.has(field) || document.at(field) == "" {
                let message = format!("The field '{}' is required.", snake_case(field));
                return Err(ApiError::bad_request(message));
            }
        }
        Ok(())
    }

    /// Refuses a reference into the wrong collection. Whether its target exists is checked when it is stored.
    fn check_references(&self, name: &str, document: &Value) -> Result<()> {
        for Reference {
            field,
            target,
            collection,
        } in self.references(name, document)
        {
            if target.collection() != collection {
                let field = snake_case(field);
                return Err(ApiError::bad_request(format!(
                    "The field '{field}' names '{target}', and not one of {collection}."
                )));
            }
        }
        Ok(())
    }
}

impl Collection for Kind {
    fn serves(&self, action: &str) -> bool {
        self.actions.iter().any(|served| served == action)
    }

    fn has_code_for(&self, action: &str) -> bool {
        self.hooks.complete.is_some() || action == "create" && self.hooks.created.is_some()
    }

    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Resource '{name}' was not found"))
    }

    /// A collection whose create takes no id has one member.
    fn new_id(&self, _: &mut Tx, _: &str) -> String {
        "default".into()
    }

    fn container(&self, name: &str, _: &Value) -> Option<String> {
        if self.nested {
            Some(name.parent().parent().into())
        } else {
            None
        }
    }

    fn is_immutable(&self, path: &str) -> bool {
        self.immutable.iter().any(|immutable| immutable == path)
    }

    fn needs_mask(&self) -> bool {
        self.needs_mask
    }

    fn deleted_state(&self) -> Option<&str> {
        self.deleted_state.as_deref()
    }

    fn prepare(&self, tx: &mut Tx, name: &str, document: &mut Value) -> Result<()> {
        self.check_location(tx, name)?;
        self.check_id(name.leaf())?;
        self.check_required(document)?;
        document.fill_defaults(&self.defaults);
        if let Some(field) = &self.uid {
            document.fill(field, tx.random().uuid());
        }
        self.check_references(name, document)?;
        match self.hooks.complete {
            Some(complete) => complete(tx, name, document),
            None => Ok(()),
        }
    }

    fn uses(&self, name: &str, document: &Value) -> Vec<String> {
        let references = self.references(name, document).into_iter();
        let mut used: Vec<_> = references.map(|reference| reference.target).collect();
        used.extend((self.hooks.also_uses)(name, document));
        used
    }

    fn created(&self, tx: &mut Tx, _: &Call, name: &str) -> Result<()> {
        match self.hooks.created {
            Some(created) => created(tx, name),
            None => Ok(()),
        }
    }

    fn present(&self, _: &Tx, name: &str, document: &mut Value) {
        if self.numbered {
            document.put("name", numbered(name));
        }
    }
}
