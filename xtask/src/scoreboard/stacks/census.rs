//! The list of stacks, in `census.yaml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};
use xtask::package::Package;
use xtask::toolchain;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Stack {
    /// `OWNER/NAME` on GitHub.
    pub repository: String,
    pub commit: String,
    /// Its root module.
    pub folder: String,
    half: Half,
    /// Whether it installs Helm charts from elsewhere.
    #[serde(default)]
    pub remote_charts: bool,
    /// Why it is not run.
    pub left_out: Option<String>,
    /// Each provider's release, as `VERSION`, or as `VERSION = NAME VERSION` if another stands in for it.
    #[serde(default)]
    providers: BTreeMap<String, String>,
    #[serde(default)]
    pub variables: Map<String, Value>,
    /// Calls that make what it reads from its owner's project, in the form of a scenario's `setup`.
    #[serde(default)]
    pub existing: Vec<Value>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Half {
    Learning,
    Aside,
}

/// A provider's release that a stack is offered.
pub struct Release<'a> {
    pub source: &'a str,
    pub version: &'a str,
    /// The name and version of the program that runs.
    program: (&'a str, &'a str),
}

pub fn read() -> Result<Vec<Stack>> {
    Ok(serde_saphyr::from_str(include_str!("census.yaml"))?)
}

impl Stack {
    /// It starts with the half, so that `--only` can choose one.
    pub fn name(&self) -> String {
        let half = match self.half {
            Half::Learning => "learning",
            Half::Aside => "aside",
        };
        format!("{half}/{}", self.repository)
    }

    pub fn group(&self) -> String {
        let half = match self.half {
            Half::Learning => "Learning",
            Half::Aside => "Set aside",
        };
        let charts = if self.remote_charts {
            ", with empty charts"
        } else {
            ""
        };
        format!("{half}{charts}")
    }

    pub fn releases(&self) -> impl Iterator<Item = Release<'_>> {
        self.providers
            .iter()
            .map(|(source, text)| Release::parse(source, text))
    }
}

impl<'a> Release<'a> {
    pub fn parse(source: &'a str, text: &'a str) -> Self {
        let name = source.rsplit('/').next().unwrap_or(source);
        let (version, stand_in) = text.split_once(" = ").unwrap_or((text, ""));
        Release {
            source,
            version,
            program: stand_in.split_once(' ').unwrap_or((name, version)),
        }
    }

    /// Its program, which is installed from conda-forge unless it is one of those that were `built`.
    pub fn binary(&self, built: &[PathBuf]) -> Result<PathBuf> {
        let (name, version) = self.program;
        let package = format!("terraform-provider-{name}");
        let file = format!("{package}_v{version}");
        match built.iter().find(|path| path.ends_with(&file)) {
            Some(path) => Ok(path.clone()),
            None => toolchain::provider_binary(&Package::standalone(&package, version).install()?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn each_stack_has_its_own_owner_and_either_providers_or_a_reason() {
        let mut owners = BTreeSet::new();
        for stack in read().unwrap() {
            let name = stack.name();
            assert!(
                owners.insert(name.split('/').nth(1).unwrap().to_owned()),
                "{name}"
            );
            assert!(
                stack.left_out.is_some() || stack.releases().count() > 0,
                "{name}"
            );
        }
    }
}
