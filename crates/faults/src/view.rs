//! The `view` action.

use super::account::{Deed, Effect};
use super::armed::Armed;
use super::rule::{Change, Rule};
use fauxzone_model::spec::{Api, Type};
use fauxzone_model::world::{Edit, Json, Name};
use fauxzone_services::{Placeholders, Tx, name_in_link, relocated};
use serde_json::{Value, json};

/// One rule's pass over one reply.
pub(super) struct Viewer<'a> {
    pub tx: &'a Tx<'a>,
    pub method: &'a str,
    pub rule: &'a Rule,
    pub change: &'a Change,
    /// Asked at each thing that the rule would change. It decides once for the whole reply.
    pub fires: &'a mut dyn FnMut() -> bool,
    /// The rule whose account is to have what is done, unless nobody is served.
    pub witness: Option<&'a Armed>,
}

fn is_compute_link(text: &str) -> bool {
    text.starts_with("https://www.googleapis.com/compute/")
}

/// The name of the resource that an object is, if it is one rather than a list or a part.
fn name_of(object: &Value) -> Option<String> {
    let own = object
        .given("selfLink")
        .filter(|_| !object.text("kind").ends_with("List"))
        .map(name_in_link);
    own.or_else(|| {
        object
            .given("name")
            .filter(|name| name.starts_with("projects/"))
            .map(String::from)
    })
}

impl Viewer<'_> {
    /// `subject` is the name of what the call was about, which stands in for a reply that does not name itself.
    pub fn apply(&mut self, reply: &mut Value, subject: &str, (api, of): (&Api, Type)) {
        let anonymous = name_of(reply).is_none() && !self.method.to_lowercase().ends_with("list");
        if anonymous && self.rule.selects(self.tx, subject) {
            // Such a reply may be about the resource without being it, and then takes only the fields that it has.
            let has = |path: &str| {
                api.schema(of).is_some_and(|schema| {
                    schema
                        .field(path.split('.').next().unwrap_or(path))
                        .is_some()
                })
            };
            let mut edit = self.change.edit.clone();
            edit.remove.retain(|path| has(path));
            for values in [&mut edit.merge, &mut edit.set, &mut edit.append] {
                values.retain(|path, _| has(path));
            }
            self.change_one(reply, subject, &edit);
        }
        if !(anonymous && self.rule.calls.resource.is_none()) {
            self.walk(reply, false);
        }
    }

    /// Returns whether the value stays in the list that holds it.
    fn walk(&mut self, value: &mut Value, listed: bool) -> bool {
        let name = name_of(value);
        if let Some(name) = name
            .as_deref()
            .filter(|name| self.rule.selects(self.tx, name))
        {
            if self.change.vanish && listed && (self.fires)() {
                self.note(name, Deed::Hidden, None);
                return false;
            }
            self.change_one(value, name, &self.change.edit);
            // A rule with no `resource` is about the outermost ones only.
            if self.rule.calls.resource.is_none() || self.change.relocate.is_some() {
                return true;
            }
        }
        match value {
            Value::Object(fields) => fields
                .values_mut()
                .for_each(|field| _ = self.walk(field, false)),
            Value::Array(items) => items.retain_mut(|item| self.walk(item, true)),
            Value::String(link) if is_compute_link(link) => {
                if let Some(region) = &self.change.relocate
                    && self.rule.selects(self.tx, link.relative())
                    && (self.fires)()
                {
                    let moved = relocated(&self.tx.catalogue, link, region);
                    let before = std::mem::replace(link, moved);
                    let versions = (&json!({"selfLink": before}), &json!({"selfLink": link}));
                    self.note(before.relative(), Deed::Disguised, Some(versions));
                }
            }
            _ => {}
        }
        true
    }

    fn change_one(&mut self, resource: &mut Value, name: &str, edit: &Edit) {
        let relocate = &self.change.relocate;
        if (*edit == Default::default() && relocate.is_none()) || !(self.fires)() {
            return;
        }
        let before = self
            .witness
            .filter(|armed| armed.progress.lock().account.is_new(name))
            .map(|_| resource.clone());
        Placeholders {
            tx: self.tx,
            method: self.method,
            resource: name,
        }
        .edit(edit)
        .apply(resource);
        if let Some(region) = relocate.as_ref().filter(|_| !name.location().is_empty()) {
            resource.each_text_mut(&mut |text| {
                if is_compute_link(text) && text.region() == name.region() {
                    *text = relocated(&self.tx.catalogue, text, region);
                }
            });
        }
        if let Some(before) = before {
            self.note(name, Deed::Disguised, Some((&before, resource)));
        }
    }

    fn note(&self, name: &str, deed: Deed, versions: Option<(&Value, &Value)>) {
        if let Some(armed) = self
            .witness
            .filter(|armed| armed.progress.lock().account.is_new(name))
        {
            let effect = Effect::new(self.tx, name, deed, versions);
            armed.progress.lock().account.note(effect);
        }
    }
}
