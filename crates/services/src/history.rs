//! Replies as Google gave them on an earlier day, for a catalogue that has `asOf`.

use super::{Placeholders, Tx};
use fauxzone_model::world::{Edit, Json, Name, matches_fields};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::sync::LazyLock;

/// A row of `history.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Change {
    /// The day of the first recording that shows it.
    on: Date,
    #[serde(rename = "in")]
    pub collection: String,
    #[serde(default, rename = "where")]
    pub condition: Map<String, Value>,
    /// What undoes it.
    pub before: Edit,
}

pub(super) static CHANGES: LazyLock<Vec<Change>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("history.json")).expect("the built-in history is valid")
});

/// Undoes, in each resource of a reply, what Google has changed since the catalogue's day.
pub fn turn_back(tx: &Tx, reply: &mut Value) {
    let Some(day) = tx.catalogue.as_of else {
        return;
    };
    match reply {
        Value::Object(fields) => {
            for field in fields.values_mut() {
                turn_back(tx, field);
            }
        }
        Value::Array(items) => {
            for item in items {
                turn_back(tx, item);
            }
            return;
        }
        _ => return,
    }
    let collection = reply.text("selfLink").collection().to_owned();
    let placeholders = Placeholders {
        tx,
        method: "",
        resource: "",
    };
    for change in CHANGES.iter() {
        if day < change.on
            && change.collection == collection
            && matches_fields(reply, &change.condition)
        {
            placeholders.edit(&change.before).apply(reply);
        }
    }
}
