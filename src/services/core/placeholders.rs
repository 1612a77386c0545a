//! Fills `{resource}`, `{zone}` and their like into a rule's texts.

use crate::world::{Edit, Json, Name, Tx};
use serde_json::Value;

/// What a rule is firing on.
#[derive(Clone, Copy)]
pub(super) struct Occasion<'a> {
    pub tx: &'a Tx<'a>,
    pub method: &'a str,
    pub resource: &'a str,
}

impl Occasion<'_> {
    fn value(&self, key: &str) -> Option<String> {
        let name = self.resource;
        Some(match key {
            "resource" => name.into(),
            "name" => name.leaf().into(),
            "project" => self.tx.project.id.to_string(),
            "projectNumber" => self.tx.project.number.to_string(),
            "location" => name.location().into(),
            "region" => name.region().into(),
            // For something regional, one of its region's zones.
            "zone" => name.zone().map(String::from).or_else(|| self.tx.catalogue.zones_of(name.region()).pop())?,
            "cluster" => name.part(5).into(),
            "method" => self.method.into(),
            "service" => format!("{}.googleapis.com", self.method.split('.').next()?),
            _ => return None,
        })
    }

    pub fn text(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let start = parts.next().unwrap_or_default().to_string();
        parts.fold(start, |text, part| {
            match part.split_once('}').and_then(|(key, rest)| Some(self.value(key)? + rest)) {
                Some(filled) => text + &filled,
                None => text + "{" + part,
            }
        })
    }

    pub fn json(&self, template: &Value) -> Value {
        let mut filled = template.clone();
        filled.each_text_mut(&mut |text| *text = self.text(text));
        filled
    }

    pub fn edit(&self, template: &Edit) -> Edit {
        let mut edit = template.clone();
        [&mut edit.merge, &mut edit.set, &mut edit.append]
            .into_iter()
            .flatten()
            .for_each(|(_, value)| *value = self.json(value));
        edit
    }
}
