//! The variables that an example is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
pub struct Values {
    required: Map<String, Value>,
    examples: BTreeMap<String, Map<String, Value>>,
}

impl Values {
    pub fn read() -> Result<Self> {
        Ok(serde_saphyr::from_str(include_str!("variables.yaml"))?)
    }

    /// The usual value of each variable that has no default, and then the example's own.
    pub fn of(&self, example: &str, folder: &Path) -> Result<Value> {
        let mut values = Map::new();
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "tf") {
                let names = required(&fs::read_to_string(path)?)?;
                values.extend(
                    self.required
                        .clone()
                        .into_iter()
                        .filter(|(name, _)| names.contains(name)),
                );
            }
        }
        values.extend(self.examples.get(example).cloned().unwrap_or_default());
        Ok(values.into())
    }
}

/// The variables that have no default, in text that `terraform fmt` has laid out.
fn required(text: &str) -> Result<Vec<String>> {
    let block = Regex::new(r#"(?ms)^variable "(\w+)" \{(\}|.*?^\})"#)?;
    let default = Regex::new(r"(?m)^  default +=")?;
    Ok(block
        .captures_iter(text)
        .filter(|found| !default.is_match(&found[2]))
        .map(|found| found[1].into())
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_is_given_only_what_has_no_default() {
        let folder = tempfile::tempdir().unwrap();
        let text = "variable \"project\" {}\nvariable \"region\" {\n  default = \"x\"\n}\nvariable \"zones\" {\n}\n";
        fs::write(folder.path().join("variables.tf"), text).unwrap();
        let values = Values::read().unwrap().of("any", folder.path()).unwrap();
        assert_eq!(
            values,
            serde_json::json!({"project": "demo", "zones": ["us-central1-a"]})
        );
    }
}
