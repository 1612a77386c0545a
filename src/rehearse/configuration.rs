//! The files of one Terraform module, and the providers that its blocks belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};
use serde_json::Value;

use crate::hcl;
use crate::scenario::folder::read_text;
use fauxzone_model::world::{Json, Name};

/// The providers whose resources exist only in the emulator or in the state.
const CONTAINED: [&str; 14] = [
    "archive",
    "cloudinit",
    "external",
    "google",
    "google-beta",
    "helm",
    "http",
    "kubectl",
    "kubernetes",
    "null",
    "random",
    "template",
    "time",
    "tls",
];
pub(super) const OF_KUBERNETES: [&str; 3] = ["helm", "kubectl", "kubernetes"];

/// Whether a rehearsal may use a provider, which is named by the last part of its source. The resources of `local` write
/// wherever they are told to, and its data sources only read.
pub(super) fn is_contained(provider: &str, is_managed: bool) -> bool {
    CONTAINED.contains(&provider) || provider == "terraform" || (provider == "local" && !is_managed)
}

pub(super) struct Module {
    pub files: Vec<(PathBuf, Body)>,
    /// Those in Terraform's JSON syntax.
    pub json_files: Vec<(PathBuf, Value)>,
    /// The provider that each local name stands for, where `required_providers` says.
    providers: BTreeMap<String, String>,
}

pub(super) fn label(block: &Block, position: usize) -> &str {
    block
        .labels
        .get(position)
        .map_or("", |label| label.as_str())
}

/// The first name of an expression such as `aws.west`.
pub(super) fn root_name(expression: &Expression) -> Option<&str> {
    match expression {
        Expression::Variable(name) => Some(name.as_str()),
        Expression::Traversal(traversal) => root_name(&traversal.expr),
        _ => None,
    }
}

pub(super) fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(expression) => expression.as_str().or(root_name(expression)),
    }
}

/// Every module has a `main.tf`, so the folder is named too. The rest of the path is the private copy's.
fn unparsable(path: &Path, error: impl std::fmt::Display) -> String {
    let above = path.ancestors().nth(2).unwrap_or(path);
    let name = path.strip_prefix(above).unwrap_or(path);
    format!("cannot parse {}: {error}", name.display())
}

impl Module {
    /// A folder that does not exist has no files.
    pub(super) fn read(folder: &Path) -> Result<Module, String> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths = Vec::from_iter(
            entries
                .map(|entry| entry.path())
                .filter(|path| path.is_file()),
        );
        paths.sort();
        let mut module = Module {
            files: Vec::new(),
            json_files: Vec::new(),
            providers: BTreeMap::new(),
        };
        for path in paths {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let has_ending = |endings: [&str; 2]| {
                !name.starts_with('.') && endings.iter().any(|end| name.ends_with(end))
            };
            if has_ending([".tf", ".tofu"]) {
                let body = hcl::parse(&read_text(&path)?).map_err(|it| unparsable(&path, it))?;
                module.files.push((path, body));
            } else if has_ending([".tf.json", ".tofu.json"]) {
                let text = read_text(&path)?;
                let value = text.parse().map_err(|it| unparsable(&path, it))?;
                module.json_files.push((path, value));
            }
        }
        module.providers = module.required_providers();
        Ok(module)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.json_files.is_empty()
    }

    pub(super) fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.files
            .iter()
            .flat_map(move |(_, body)| body.get_blocks(kind))
    }

    fn required_providers(&self) -> BTreeMap<String, String> {
        let mut providers = BTreeMap::new();
        let lists = self
            .blocks("terraform")
            .flat_map(|block| block.body.get_blocks("required_providers"));
        for entry in lists.flat_map(|list| list.body.attributes()) {
            let mut fields = entry
                .value
                .as_object()
                .into_iter()
                .flat_map(|object| object.iter());
            let source = fields.find(|(key, _)| key_name(key) == Some("source"));
            if let Some(source) = source.and_then(|(_, value)| value.expr().as_str()) {
                providers.insert(entry.key.as_str().into(), source.leaf().to_lowercase());
            }
        }
        providers
    }

    pub(super) fn provider_named<'a>(&'a self, local_name: &'a str) -> &'a str {
        self.providers
            .get(local_name)
            .map_or(local_name, String::as_str)
    }

    /// The provider of a `resource`, `data` or `ephemeral` block.
    pub(super) fn provider_of<'a>(&'a self, block: &'a Block) -> &'a str {
        let chosen = block.body.get_attribute("provider");
        let chosen = chosen.and_then(|attribute| root_name(&attribute.value));
        self.provider_named(chosen.unwrap_or(implied_provider(label(block, 0))))
    }

    /// The sources of its modules that are paths.
    pub(super) fn local_sources(&self) -> impl Iterator<Item = &str> {
        let in_hcl = self
            .blocks("module")
            .filter_map(|block| block.body.get_attribute("source")?.value.as_str());
        let in_json = self
            .json_files
            .iter()
            .flat_map(|(_, file)| file.entries("module"));
        let sources = in_hcl.chain(in_json.map(|(_, call)| call.text("source")));
        sources.filter(|source| source.starts_with("./") || source.starts_with("../"))
    }

    pub(super) fn declares_variable(&self, name: &str) -> bool {
        self.blocks("variable").any(|block| label(block, 0) == name)
            || self
                .json_files
                .iter()
                .any(|(_, file)| !file["variable"][name].is_null())
    }
}

/// The local name of the provider that a type of resource belongs to by default.
pub(super) fn implied_provider(kind: &str) -> &str {
    kind.split('_').next().unwrap_or_default()
}
