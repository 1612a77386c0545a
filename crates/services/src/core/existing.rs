//! A resource that exists already, somewhere else, and is to be taken in.

use fauxzone_model::world::Json;
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Existing {
    pub name: String,
    pub owner: Option<String>,
    /// An object, which need not repeat what the name says.
    pub fields: Value,
    /// Whether the fields that it lacks get their usual values.
    pub is_partial: bool,
}

impl Existing {
    /// The document to store, given the usual one. Of that, a whole resource takes only the `identity` fields it lacks.
    pub fn over(&self, mut usual: Value, identity: &[&str]) -> Value {
        if self.is_partial {
            json_patch::merge(&mut usual, &self.fields);
            return usual;
        }
        let mut exact = self.fields.clone();
        for field in identity {
            exact.fill(field, usual.pull(field));
        }
        exact
    }
}
