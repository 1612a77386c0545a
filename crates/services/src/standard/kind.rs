//! A collection that is described by facts, with code only for the rest.

use super::Collection;
use crate::core::links::{name_or_id_in, numbered, texts_at};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::snake_case;
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

/// The places that are not regions. Which of them an API has is not checked.
pub(super) const WIDE_LOCATIONS: [&str; 4] = ["asia", "europe", "global", "us"];

pub struct Kind {
    pub actions: &'static [&'static str],
    /// The regular expression that an id must match.
    pub id: &'static str,
    pub required: &'static [&'static str],
    pub immutable: &'static [&'static str],
    pub defaults: fn() -> Value,
    /// The fields that name what must exist, and cannot be deleted meanwhile. Each comes with the collection that it
    /// leads into, as a path from the project, which is where a bare name is looked for.
    pub references: &'static [(&'static str, &'static str)],
    /// One more such resource, whose name takes working out.
    pub also_uses: fn(&str, &Value) -> Option<String>,
    /// The field that holds a random identifier.
    pub uid: Option<&'static str>,
    /// Whether it is inside another resource, and goes with it.
    pub is_nested: bool,
    /// Whether its location can be a zone.
    pub is_zonal: bool,
    /// Whether Google gives its project's number in its name.
    pub is_numbered: bool,
    pub needs_mask: bool,
    pub deleted_state: Option<&'static str>,
    pub complete: fn(&mut Tx, &str, &mut Value) -> Result<()>,
    pub created: fn(&mut Tx, &str) -> Result<()>,
}

impl Kind {
    /// What a kind has unless it says otherwise.
    pub const USUAL: Self = Self {
        actions: &["create", "patch", "delete"],
        id: "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?",
        required: &[],
        immutable: &[],
        defaults: || json!({}),
        references: &[],
        also_uses: |_, _| None,
        uid: None,
        is_nested: false,
        is_zonal: false,
        is_numbered: false,
        needs_mask: true,
        deleted_state: None,
        complete: |_, _, _| Ok(()),
        created: |_, _| Ok(()),
    };

    /// Each reference's field and target, and the collection that the target should be in.
    fn targets(&self, name: &str, document: &Value) -> Vec<(&'static str, String, &'static str)> {
        let mut targets = Vec::new();
        for &(field, collection) in self.references {
            for text in texts_at(document, field) {
                targets.push((
                    field,
                    name_or_id_in(name, collection, text),
                    collection.leaf(),
                ));
            }
        }
        targets
    }

    fn check_name(&self, tx: &Tx, name: &str) -> Result<()> {
        let location = name.part(3);
        let is_known =
            WIDE_LOCATIONS.contains(&location) || tx.catalogue.regions.contains_key(location);
        if name.part(2) == "locations"
            && !is_known
            && !(self.is_zonal && tx.catalogue.has_zone(location))
        {
            return Err(ApiError::new(
                403,
                format!("Location {location} is not found or access is unauthorized."),
            ));
        }
        if !regex_lite::Regex::new(&format!("^(?:{})$", self.id))
            .is_ok_and(|id| id.is_match(name.leaf()))
        {
            return Err(ApiError::bad_request(format!(
                "The id '{}' must match the pattern {}.",
                name.leaf(),
                self.id
            )));
        }
        Ok(())
    }
}

impl Collection for Kind {
    fn actions(&self) -> &'static [&'static str] {
        self.actions
    }

    fn missing(&self, name: &str) -> ApiError {
        ApiError::new(404, format!("Resource '{name}' was not found"))
    }

    /// A collection whose create takes no id has one member.
    fn new_id(&self, _: &mut Tx, _: &str) -> String {
        "default".into()
    }

    fn container(&self, name: &str, _: &Value) -> Option<String> {
        self.is_nested.then(|| name.parent().parent().into())
    }

    fn immutable(&self) -> &'static [&'static str] {
        self.immutable
    }

    fn needs_mask(&self) -> bool {
        self.needs_mask
    }

    fn deleted_state(&self) -> Option<&'static str> {
        self.deleted_state
    }

    fn prepare(&self, tx: &mut Tx, name: &str, document: &mut Value) -> Result<()> {
        self.check_name(tx, name)?;
        if let Some(field) = self
            .required
            .iter()
            .find(|field| !document.has(field) || document.at(field) == "")
        {
            return Err(ApiError::bad_request(format!(
                "The field '{}' is required.",
                snake_case(field)
            )));
        }
        document.fill_defaults(&(self.defaults)());
        if let Some(field) = self.uid {
            document.fill(field, tx.chance().uuid());
        }
        let targets = self.targets(name, document);
        if let Some((field, target, wanted)) = targets
            .iter()
            .find(|(_, target, wanted)| target.collection() != *wanted)
        {
            let field = snake_case(field);
            return Err(ApiError::bad_request(format!(
                "The field '{field}' names '{target}', and not one of {wanted}."
            )));
        }
        (self.complete)(tx, name, document)
    }

    fn uses(&self, name: &str, document: &Value) -> Vec<String> {
        let targets = self
            .targets(name, document)
            .into_iter()
            .map(|(_, target, _)| target);
        targets.chain((self.also_uses)(name, document)).collect()
    }

    fn created(&self, tx: &mut Tx, _: &Call, name: &str) -> Result<()> {
        (self.created)(tx, name)
    }

    fn present(&self, _: &Tx, name: &str, document: &mut Value) {
        if self.is_numbered {
            document.put("name", numbered(name));
        }
    }
}
