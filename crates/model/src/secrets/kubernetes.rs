//! Kubernetes' objects, of which there is no description here. They keep their outline, and the texts that are listed.

use serde_json::Value;

use super::Secrets;
use super::fields::Kind;

/// The fields that say what an object is, where it runs and how it is doing.
const PLAIN: [&str; 24] = [
    "allocatable",
    "apiVersion",
    "capacity",
    "creationTimestamp",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "image",
    "kind",
    "labels",
    "limits",
    "matchLabels",
    "message",
    "name",
    "namespace",
    "nodeName",
    "nodeSelector",
    "phase",
    "reason",
    "requests",
    "resourceVersion",
    "taints",
    "type",
    "uid",
];

/// Their keys are the user's, so one that is spelt like a plain field is not that field.
const USERS: [&str; 4] = ["annotations", "binaryData", "data", "stringData"];

impl Secrets {
    pub fn remove_from_kubernetes(&mut self, value: &mut Value) {
        self.outline(value, "", false);
    }

    /// Erases every text that is not in or below a plain field.
    fn outline(&mut self, value: &mut Value, name: &str, is_plain: bool) {
        let is_plain = is_plain || PLAIN.contains(&name);
        match value {
            _ if USERS.contains(&name) => self.erase(value, Kind::Unjudged, name),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.outline(field, name, is_plain);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.outline(item, name, is_plain);
                }
            }
            // `status` is a word in a condition, and elsewhere an object that is not plain throughout.
            Value::String(_) if is_plain || name == "status" => self.search(value, name),
            Value::String(_) => self.erase(value, Kind::Unjudged, name),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_object_keeps_its_names_and_numbers_and_loses_other_texts() {
        let pod = |secret: &str| {
            json!({
                "kind": "Pod",
                "metadata": {"name": "web", "labels": {"app": "web"}, "annotations": {"name": secret}},
                "spec": {"priority": 3, "containers": [{"image": "nginx", "args": [secret], "env": [{"name": "A", "value": secret}]}]},
                "status": {"phase": "Running", "own": secret, "conditions": [{"type": "Ready", "status": "True"}]},
            })
        };
        let mut shown = pod("hunter2");
        Secrets::default().remove_from_kubernetes(&mut shown);
        assert_eq!(shown, pod("REDACTED"));
    }
}
