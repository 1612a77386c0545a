//! Takes out of a copied module whatever would reach something real: other clouds, provisioners, backends and kubeconfigs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use hcl_edit::Decorate;
use hcl_edit::expr::{Array, Expression, ForIntro, FuncCall, Object, TraversalOperator};
use hcl_edit::structure::{Block, Body, Structure};
use hcl_edit::visit_mut::{self, VisitMut};
use serde_json::Value;

use super::configuration::{
    Module, OF_KUBERNETES, implied_provider, is_contained, key_name, label, root_name,
};
use fauxzone_model::world::{Json, digest, hex};

/// The start of what an attribute of a resource that was left out reads as.
pub(super) const PLACEHOLDER: &str = "left-out-by-fauxzone";

/// The functions whose every argument is a list.
const TAKE_LISTS: [&str; 7] = [
    "compact", "concat", "distinct", "flatten", "sort", "tolist", "toset",
];

const RESOURCE_BLOCKS: [&str; 3] = ["resource", "data", "ephemeral"];

#[derive(Clone, Copy)]
pub(super) struct Choices<'a> {
    pub keeps_provisioners: bool,
    /// The base makes what its `import` blocks once took over.
    pub keeps_imports: bool,
    /// The kinds, such as `data.http`, that the base has shown cannot be answered.
    pub unanswered: &'a BTreeSet<String>,
    /// Takes the place of the kubeconfigs that providers name.
    pub kubeconfig: &'a str,
}

#[derive(Default)]
pub(super) struct LeftOut {
    pub resources: BTreeSet<String>,
    /// The resources whose provisioners do not run.
    pub provisioned: BTreeSet<String>,
    pub uses_kubernetes: bool,
    /// The other blocks by their addresses, as they were first read.
    pub contained: BTreeMap<String, Declared>,
}

#[derive(PartialEq)]
pub(super) struct Declared {
    /// Its address without its name.
    pub kind: String,
    text: String,
}

/// Rewrites the module in `folder`, which has to lie in `scratch` if anything is to change. `prefix` starts its addresses.
pub(super) fn rewrite(
    folder: &Path,
    scratch: &Path,
    prefix: &str,
    choices: Choices,
    left_out: &mut LeftOut,
) -> Result<(), String> {
    let module = Module::read(folder)?;
    for (path, file) in &module.json_files {
        check_json(&module, file, choices).map_err(|what| {
            let name = path.file_name().unwrap_or_default().display();
            format!("{name} has {what}, which cannot be left out of a file in JSON; move that to a .tf file")
        })?;
        left_out.uses_kubernetes |= file
            .entries("resource")
            .any(|(kind, _)| OF_KUBERNETES.contains(&implied_provider(kind)));
    }
    let mut foreign = BTreeSet::new();
    for block in RESOURCE_BLOCKS.iter().flat_map(|kind| module.blocks(kind)) {
        let provider = module.provider_of(block);
        left_out.uses_kubernetes |= OF_KUBERNETES.contains(&provider);
        let whole_address = format!("{prefix}{}", address(block));
        if !is_contained(provider, block.has_ident("resource")) {
            left_out.resources.insert(whole_address);
            foreign.insert(address(block));
            continue;
        }
        if choices.unanswered.contains(&kind(block)) {
            foreign.insert(address(block));
        } else if block.body.has_blocks("provisioner") && !choices.keeps_provisioners {
            left_out.provisioned.insert(whole_address.clone());
        }
        left_out.contained.entry(whole_address).or_insert(Declared {
            kind: kind(block),
            text: block.body.to_string(),
        });
    }
    let mut editor = Editor {
        module: &module,
        foreign,
        choices,
    };
    for (path, original) in &module.files {
        let mut body = original.clone();
        editor.edit(&mut body);
        if body != *original {
            replace(path, scratch, &body.to_string())?;
        }
    }
    Ok(())
}

/// Replaces a file, and never writes through a link.
fn replace(path: &Path, scratch: &Path, text: &str) -> Result<(), String> {
    let failed = |error| format!("cannot rewrite {}: {error}", path.display());
    let folder = path
        .parent()
        .unwrap_or(path)
        .canonicalize()
        .map_err(failed)?;
    if !folder.starts_with(scratch) {
        return Err(format!(
            "the module in {} has parts that a rehearsal leaves out, and cannot be copied; give its source as a relative path",
            folder.display()
        ));
    }
    fs::remove_file(path).map_err(failed)?;
    fs::write(path, text).map_err(failed)
}

/// An error names what the file must not have.
fn check_json(module: &Module, value: &Value, choices: Choices) -> Result<(), String> {
    // Terraform takes a list of objects wherever it takes one.
    let each = |value: &'_ Value| match value {
        Value::Array(items) => items.clone(),
        other => vec![other.clone()],
    };
    for file in each(value) {
        for kind in RESOURCE_BLOCKS {
            let types = each(&file[kind]);
            for (name, blocks) in types.iter().flat_map(|types| types.entries("")) {
                if !is_contained(
                    module.provider_named(implied_provider(name)),
                    kind == "resource",
                ) {
                    return Err(format!("a {name}"));
                }
                if !choices.keeps_provisioners && blocks.to_string().contains("\"provisioner\":") {
                    return Err("a provisioner".into());
                }
            }
        }
        if file["provider"].to_string().contains("\"config_path") {
            return Err("the path of a kubeconfig".into());
        }
    }
    Ok(())
}

/// As expressions spell it.
fn address(block: &Block) -> String {
    format!("{}.{}", kind(block), label(block, 1))
}

fn kind(block: &Block) -> String {
    match block.ident.as_str() {
        "resource" => label(block, 0).into(),
        mode => format!("{mode}.{}", label(block, 0)),
    }
}

struct Editor<'a> {
    module: &'a Module,
    /// The addresses of the blocks that are left out.
    foreign: BTreeSet<String>,
    choices: Choices<'a>,
}

/// Each attribute has its own, so that a change from one to another shows in the plan.
fn placeholder(expression: &Expression) -> String {
    let mut bare = expression.clone();
    bare.decor_mut().clear();
    let mark = digest::<2>(bare.to_string().as_bytes());
    format!("{PLACEHOLDER}-{}", hex(&mark))
}

fn retain(body: &mut Body, keep: impl Fn(&Structure) -> bool) {
    for position in (0..body.len()).rev() {
        if body.get(position).is_some_and(|structure| !keep(structure)) {
            body.remove(position);
        }
    }
}

impl Editor<'_> {
    fn is_foreign_provider(&self, local_name: &str) -> bool {
        !is_contained(self.module.provider_named(local_name), false)
    }

    fn edit(&mut self, body: &mut Body) {
        retain(body, |structure| {
            structure.as_block().is_none_or(|block| self.keeps(block))
        });
        for block in body.blocks_mut() {
            match block.ident.to_string().trim() {
                "terraform" => self.edit_settings(&mut block.body),
                "module" => self.edit_call(&mut block.body),
                "provider" => self.edit_provider(block),
                "resource" | "removed" if !self.choices.keeps_provisioners => {
                    block.body.remove_blocks("provisioner");
                    block.body.remove_blocks("connection");
                }
                _ => {}
            }
        }
        self.visit_body_mut(body);
    }

    fn keeps(&self, block: &Block) -> bool {
        let is_about_foreign = |key| {
            let target = block.body.get_attribute(key);
            target.is_some_and(|target| self.rest_after_foreign(&target.value).is_some())
        };
        match block.ident.as_str() {
            "provider" => !self.is_foreign_provider(label(block, 0)),
            "import" => self.choices.keeps_imports && !is_about_foreign("to"),
            "moved" => !is_about_foreign("to"),
            "action" => false,
            kind => !RESOURCE_BLOCKS.contains(&kind) || !self.foreign.contains(&address(block)),
        }
    }

    fn edit_settings(&self, settings: &mut Body) {
        for kind in ["backend", "cloud", "encryption"] {
            settings.remove_blocks(kind);
        }
        for list in settings.get_blocks_mut("required_providers") {
            let is_kept = |entry: &Structure| {
                entry
                    .as_attribute()
                    .is_none_or(|it| !self.is_foreign_provider(&it.key))
            };
            retain(&mut list.body, is_kept);
        }
    }

    fn edit_call(&self, call: &mut Body) {
        if let Some(mut attribute) = call.get_attribute_mut("providers")
            && let Some(passed) = attribute.value_mut().as_object_mut()
        {
            let is_foreign = |value: &Expression| {
                root_name(value).is_some_and(|name| self.is_foreign_provider(name))
            };
            let foreign = passed
                .iter()
                .filter(|(key, value)| key_name(key).is_some() && is_foreign(value.expr()));
            for key in Vec::from_iter(foreign.map(|(key, _)| key.clone())) {
                passed.remove(&key);
            }
        }
    }

    fn edit_provider(&self, block: &mut Block) {
        // A pull request's job lacks the key that the configuration reads, and the emulator has its own.
        if self
            .module
            .provider_named(label(block, 0))
            .starts_with("google")
        {
            block.body.remove_attribute("credentials");
        }
        self.hide_kubeconfig(&mut block.body);
    }

    /// A placeholder is text, and cannot stand where a collection must.
    fn empty_if_foreign(&self, expression: &mut Expression, empty: impl Into<Expression>) {
        if self.rest_after_foreign(expression).is_some() {
            *expression = empty.into();
        }
    }

    /// A cluster on loopback, such as kind's, is one that the proxy would let a provider reach.
    fn hide_kubeconfig(&self, body: &mut Body) {
        let private = || Expression::from(self.choices.kubeconfig);
        let hide = |key: &str, value: &mut Expression| match key {
            "config_path" => *value = private(),
            "config_paths" => *value = Array::from_iter([private()]).into(),
            _ => {}
        };
        for mut attribute in body.attributes_mut() {
            let key = attribute.key.as_str().to_owned();
            hide(&key, attribute.value_mut());
            for (key, value) in attribute
                .value_mut()
                .as_object_mut()
                .into_iter()
                .flat_map(Object::iter_mut)
            {
                hide(key_name(key.get()).unwrap_or_default(), value.expr_mut());
            }
        }
        for block in body.blocks_mut() {
            self.hide_kubeconfig(&mut block.body);
        }
    }

    /// If an expression reads from a block that is left out, the steps that follow its address.
    fn rest_after_foreign<'e>(
        &self,
        expression: &'e Expression,
    ) -> Option<Vec<&'e TraversalOperator>> {
        let traversal = expression.as_traversal()?;
        let mut address = traversal.expr.as_variable()?.as_str().to_owned();
        let mut steps = traversal.operators.iter().map(|step| step.value());
        while !self.foreign.contains(&address) {
            let TraversalOperator::GetAttr(name) = steps.next()? else {
                return None;
            };
            address = format!("{address}.{}", name.as_str());
        }
        Some(steps.collect())
    }
}

impl VisitMut for Editor<'_> {
    fn visit_attr_mut(&mut self, mut attribute: hcl_edit::structure::AttributeMut) {
        let lists_resources = matches!(
            attribute.key.as_str(),
            "depends_on" | "replace_triggered_by"
        );
        if let (true, Some(list)) = (lists_resources, attribute.value_mut().as_array_mut()) {
            for position in (0..list.len()).rev() {
                if list
                    .get(position)
                    .is_some_and(|item| self.rest_after_foreign(item).is_some())
                {
                    list.remove(position);
                }
            }
        }
        if attribute.key.as_str() == "for_each" {
            self.empty_if_foreign(attribute.value_mut(), Object::new());
        }
        visit_mut::visit_attr_mut(self, attribute);
    }

    fn visit_for_intro_mut(&mut self, intro: &mut ForIntro) {
        self.empty_if_foreign(&mut intro.collection_expr, Array::new());
        visit_mut::visit_for_intro_mut(self, intro);
    }

    fn visit_func_call_mut(&mut self, call: &mut FuncCall) {
        if TAKE_LISTS.contains(&call.name.name.as_str()) {
            for argument in call.args.iter_mut() {
                self.empty_if_foreign(argument, Array::new());
            }
        }
        visit_mut::visit_func_call_mut(self, call);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expression) {
        let Some(rest) = self.rest_after_foreign(expression) else {
            return visit_mut::visit_expr_mut(self, expression);
        };
        let is_splat = |step: &&TraversalOperator| {
            matches!(
                step,
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_)
            )
        };
        let is_attribute =
            |step: &&TraversalOperator| matches!(step, TraversalOperator::GetAttr(_));
        *expression = if rest.iter().any(is_splat) {
            Array::new().into()
        } else if rest.iter().any(is_attribute) {
            placeholder(expression).into()
        } else {
            Object::new().into()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHOICES: Choices = Choices {
        keeps_provisioners: false,
        keeps_imports: false,
        unanswered: &BTreeSet::new(),
        kubeconfig: "/private",
    };

    fn rewritten(name: &str, text: &str) -> Result<(String, LeftOut), String> {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        fs::write(folder.join(name), text).unwrap();
        let mut left_out = LeftOut::default();
        rewrite(&folder, &folder, "", CHOICES, &mut left_out)?;
        Ok((fs::read_to_string(folder.join(name)).unwrap(), left_out))
    }

    #[test]
    fn nothing_of_another_cloud_is_left() {
        let text = r#"
terraform {
  backend "s3" { bucket = "real" }
  required_providers {
    dns    = { source = "cloudflare/cloudflare" }
    gcp    = { source = "hashicorp/google" }
  }
}
provider "dns" {}
provider "gcp" { credentials = file("key.json") }
locals {
  names = [for record in cloudflare_record.web.all : record.name]
  ids   = toset(cloudflare_record.web.ids)
}
provider "helm" { kubernetes = { config_path = "~/.kube/config" } }
provider "kubernetes" { config_paths = ["~/.kube/config"] }
data "aws_region" "here" {}
resource "cloudflare_record" "web" { provider = dns.prod }
resource "local_file" "kubeconfig" { filename = "/home/me/.kube/config" }
resource "google_compute_address" "web" {
  provider    = gcp
  description = "in ${data.aws_region.here.name}"
  depends_on  = [cloudflare_record.web, module.net]
  provisioner "local-exec" { command = "deploy" }
}
module "net" {
  source    = "./net"
  providers = { aws.west = aws.west, google = gcp }
  ids       = cloudflare_record.web[*].id
}
import {
  to = google_compute_address.web
  id = "web"
}
"#;
        let (text, left_out) = rewritten("main.tf", text).unwrap();
        for gone in [
            "s3",
            "dns",
            "cloudflare",
            "aws",
            "local_file",
            "deploy",
            ".kube",
            "import",
            "key.json",
        ] {
            assert!(!text.contains(gone), "{gone} in {text}");
        }
        for kept in [
            "hashicorp/google",
            "google = gcp",
            "module.net]",
            PLACEHOLDER,
            "ids       = []",
            "toset([])",
            "record in []",
        ] {
            assert!(text.contains(kept), "{kept} not in {text}");
        }
        text.parse::<Body>().unwrap();
        let names = [
            "cloudflare_record.web",
            "data.aws_region.here",
            "local_file.kubeconfig",
        ];
        assert_eq!(Vec::from_iter(left_out.resources), names);
        assert_eq!(
            Vec::from_iter(left_out.provisioned),
            ["google_compute_address.web"]
        );
    }

    #[test]
    fn a_placeholder_depends_only_on_the_attribute_that_it_stands_for() {
        let text = r#"
resource "aws_vpc" "main" {}
locals {
  all = [aws_vpc.main.id,   aws_vpc.main.id, aws_vpc.main.arn]
}
"#;
        let (text, _) = rewritten("main.tf", text).unwrap();
        let values = Vec::from_iter(text.split('"').filter(|part| part.starts_with(PLACEHOLDER)));
        assert_eq!(values[0], values[1]);
        assert_ne!(values[0], values[2]);
    }

    #[test]
    fn json_that_would_need_rewriting_is_refused() {
        for (file, what) in [
            (
                r#"{"resource": [{"aws_instance": {"a": {}}}]}"#,
                "a aws_instance",
            ),
            (
                r#"{"resource": {"null_resource": {"a": {"provisioner": []}}}}"#,
                "a provisioner",
            ),
        ] {
            let error = rewritten("main.tf.json", file).err().unwrap();
            assert!(error.contains(what), "{error}");
        }
        assert!(
            rewritten(
                "main.tf.json",
                r#"{"resource": {"google_compute_address": {"a": {}}}}"#
            )
            .is_ok()
        );
    }
}
