//! Fills `{resource}`, `{zone}` and their like into texts.

use super::Tx;
use fauxzone_model::world::{Edit, Json, Name};
use serde_json::Value;

/// The call or resource that a text is about.
#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub tx: &'a Tx<'a>,
    pub method: &'a str,
    pub resource: &'a str,
}

impl Placeholders<'_> {
    fn value(&self, key: &str) -> Option<String> {
        let name = self.resource;
        // Kubernetes and signing in have none.
        let service = || self.tx.service_named(self.method.split('.').next()?);
        Some(match key {
            "resource" => name.into(),
            "name" => name.leaf().into(),
            "project" => self.tx.project.id.to_string(),
            "projectNumber" => self.tx.project.number.to_string(),
            "location" => name.location().into(),
            "region" => name.region().into(),
            // For something regional, one of its region's zones.
            "zone" => name
                .zone()
                .map(String::from)
                .or_else(|| self.tx.catalogue.zones_of(name.region()).pop())?,
            "cluster" => name.cluster().into(),
            "method" => self.method.into(),
            "denied" => service().map_or_else(
                || format!("Permission denied on {name}."),
                |it| it.denied(self.method, name),
            ),
            "notFound" => service().map_or_else(
                || format!("{name} was not found."),
                |it| it.missing(name).message,
            ),
            "service" => format!("{}.googleapis.com", self.method.split('.').next()?),
            _ => return None,
        })
    }

    pub fn text(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut text = parts.next().unwrap_or_default().to_string();
        for part in parts {
            match part
                .split_once('}')
                .and_then(|(key, rest)| Some((self.value(key)?, rest)))
            {
                Some((value, rest)) => text.extend([&value, rest]),
                None => text.extend(["{", part]),
            }
        }
        text
    }

    pub fn json(&self, template: &Value) -> Value {
        let mut filled = template.clone();
        filled.each_text_mut(&mut |text| *text = self.text(text));
        filled
    }

    pub fn edit(&self, template: &Edit) -> Edit {
        let mut edit = template.clone();
        for value in edit
            .merge
            .values_mut()
            .chain(edit.set.values_mut())
            .chain(edit.append.values_mut())
        {
            *value = self.json(value);
        }
        edit
    }
}
