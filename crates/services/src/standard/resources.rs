//! Reading and storing the resources of a standard API, under their collections' rules.

use super::{Collection, Standard};
use crate::core::links::in_project;
use crate::core::{ApiError, Result, Tx, check_labels};
use fauxzone_model::spec;
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

impl Standard {
    pub(super) fn kind_of(&self, name: &str) -> Result<&'static dyn Collection> {
        let kind = self.collection(name.collection());
        kind.ok_or_else(|| ApiError::bad_request(format!("'{name}' is not a valid resource name.")))
    }

    pub fn load(&self, tx: &Tx, name: &str) -> Result<Value> {
        let kind = self.kind_of(name)?;
        tx.get(name).ok_or_else(|| kind.missing(name))
    }

    /// A resource as a client sees it.
    pub fn read(&self, tx: &Tx, name: &str) -> Result<Value> {
        let mut document = self.load(tx, name)?;
        self.kind_of(name)?.present(tx, name, &mut document);
        Ok(document)
    }

    /// Stores a document, with the times and the etag that its schema has.
    pub fn write(&self, tx: &mut Tx, name: &str, mut document: Value) -> Result<()> {
        let has = |field| {
            spec::types_of(self.name, name)
                .any(|(api, of)| api.schema(of).is_some_and(|it| it.field(field).is_some()))
        };
        document.put("name", name);
        if has("createTime") {
            document.fill("createTime", tx.now.to_string());
        }
        if has("updateTime") {
            document.put("updateTime", tx.now.to_string());
        }
        if has("etag") {
            document.put("etag", format!("\"{}\"", tx.chance().hex::<7>()));
        }
        check_labels(document.at("labels")).map_err(ApiError::bad_request)?;
        let kind = self.kind_of(name)?;
        kind.prepare(tx, name, &mut document)?;
        let known = tx
            .get(name)
            .map(|old| kind.uses(name, &old))
            .unwrap_or_default();
        for used in kind
            .uses(name, &document)
            .iter()
            .filter(|used| !known.contains(used))
        {
            let project = tx
                .world
                .find(used.project())
                .filter(|_| !used.project().is_empty());
            if !tx.exists(
                &project.map_or_else(|| used.clone(), |project| in_project(used, &project.id)),
            ) {
                return Err(ApiError::bad_request(format!(
                    "{name} refers to '{used}', which was not found."
                )));
            }
        }
        tx.store(self, name, &document);
        Ok(())
    }

    /// Makes a resource in `collection`, and returns its name. Without an id, the server chooses one.
    pub fn add(
        &self,
        tx: &mut Tx,
        collection: &str,
        id: Option<&str>,
        document: Value,
    ) -> Result<String> {
        let kind = self.kind_of(&format!("{collection}/"))?;
        let name = format!(
            "{collection}/{}",
            id.map_or_else(|| kind.new_id(tx, collection), String::from)
        );
        let container = kind.container(&name, &document);
        if let Some(container) = &container {
            self.load(tx, container)?;
        }
        if tx.exists(&name) {
            return Err(ApiError::new(
                409,
                format!("Resource {name} already exists."),
            ));
        }
        tx.check_room()?;
        self.write(tx, &name, document)?;
        tx.set_owner(&name, container.as_deref());
        Ok(name)
    }
}

/// Refuses an id with other characters than letters, digits and `others`.
pub fn check_id(id: &str, others: &str, lengths: std::ops::RangeInclusive<usize>) -> Result<()> {
    if lengths.contains(&id.len())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || others.contains(c))
    {
        return Ok(());
    }
    let (least, most) = lengths.into_inner();
    Err(ApiError::bad_request(format!(
        "The id '{id}' must match the pattern [a-zA-Z0-9{others}]{{{least},{most}}}."
    )))
}

pub fn check_etag(given: Option<&str>, document: &Value) -> Result<()> {
    if given.is_some_and(|etag| etag != document.text("etag")) {
        Err(ApiError::aborted(
            "The etag in the request does not match the resource's current etag.",
        ))
    } else {
        Ok(())
    }
}

/// Refuses a document that has none of these fields, or several. Gives the place of the one that it has.
pub fn exactly_one(document: &Value, fields: &[&str]) -> Result<usize> {
    match (0..fields.len())
        .filter(|at| document.has(fields[*at]))
        .collect::<Vec<_>>()[..]
    {
        [at] => Ok(at),
        _ => Err(ApiError::bad_request(format!(
            "Exactly one of {} must be set.",
            fields.join(", ")
        ))),
    }
}
