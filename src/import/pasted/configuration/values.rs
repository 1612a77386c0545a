//! HCL's expressions: their constant values, and what they refer to.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::expr::{Expression, ForIntro, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::template::{Directive, Element, Interpolation};
use hcl_edit::visit::{self, Visit};
use hcl_edit::{Decorate, Decorated, Spanned};
use serde_json::Value;

use super::Block;

/// A longer text is not a name, and no constant is worked out of it.
const MOST_CONSTANT_BYTES: usize = 1000;
/// How long a chain of locals is followed.
const MOST_LINKS: usize = 4;

/// The name that stands for a value which the report masked, or which was left out.
pub(in crate::import) const LACKING: &str = "lacking";
/// The step of a reference that is an index or a splat.
pub(super) const INDEX: &str = "*";

pub(in crate::import) fn parse(text: &str) -> Option<Expression> {
    let mut body = crate::hcl::parse(&format!("value = {text}\n")).ok()?;
    let mut value = body.remove_attribute("value")?.value;
    value.decor_mut().clear();
    Some(value)
}

/// A reference in the form that every release of Terraform reads. `path` must be made of identifiers.
pub(in crate::import) fn interpolation(path: &str) -> Expression {
    parse(&format!("\"${{{path}}}\"")).unwrap_or_else(Expression::null)
}

pub(in crate::import) fn lacking() -> Expression {
    interpolation(LACKING)
}

/// The text with `_` for whatever an identifier cannot have.
pub(in crate::import) fn identifier(text: &str) -> String {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
    let name = text.replace(|letter| !is_allowed(letter), "_");
    if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        name
    } else {
        format!("_{name}")
    }
}

pub(in crate::import) fn expression(value: &Value) -> Expression {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(expression).collect(),
        Value::Object(entries) => {
            let entry =
                |(key, value): (&String, &Value)| (Expression::from(&**key), expression(value));
            entries.iter().map(entry).collect()
        }
        other => parse(&other.to_string()).unwrap_or_else(Expression::null),
    }
}

pub(in crate::import) fn key_text(key: &ObjectKey) -> String {
    match key {
        ObjectKey::Ident(name) => name.as_str().into(),
        ObjectKey::Expression(key) => key.as_str().map_or_else(|| key.to_string(), Into::into),
    }
}

/// The value of an expression that refers to nothing.
pub(in crate::import) fn literal(value: &Expression) -> Option<Value> {
    Constants::default().value(value)
}

/// The variables and locals whose values are known without Terraform, by address.
#[derive(Default)]
pub(in crate::import) struct Constants(BTreeMap<String, Value>);

impl Constants {
    pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Constants {
        let mut definitions = Vec::new();
        for block in blocks {
            if block.kind == "variable" {
                definitions.extend(block.get("default").map(|value| (block.address(), value)));
            } else if block.kind == "locals" {
                let locals = block.arguments.iter();
                definitions.extend(locals.map(|it| (format!("local.{}", it.name), &it.value)));
            }
        }
        let mut constants = Constants::default();
        for _ in 0..MOST_LINKS {
            for (address, definition) in &definitions {
                if let Some(value) = constants.value(definition)
                    && value.to_string().len() < MOST_CONSTANT_BYTES
                {
                    constants.0.insert(address.clone(), value);
                }
            }
        }
        constants
    }

    /// An argument of a block, if it is a known text.
    pub fn text(&self, block: &Block, name: &str) -> Option<String> {
        self.value(block.get(name)?)?.as_str().map(Into::into)
    }

    pub fn value(&self, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::String(text) => Some(text.as_str().into()),
            Expression::Bool(flag) => Some((*flag.value()).into()),
            Expression::Number(number) => serde_json::from_str(&number.value().to_string()).ok(),
            Expression::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Expression::Object(entries) => entries
                .iter()
                .map(|(key, entry)| Some((key_text(key), self.value(entry.expr())?)))
                .collect(),
            Expression::Traversal(traversal) => self.0.get(&path(traversal)?.join(".")).cloned(),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => self.value(&only.expr),
                _ => {
                    let parts = template.iter().map(|element| self.part(element));
                    parts.collect::<Option<String>>().map(Value::from)
                }
            },
            _ => None,
        }
    }

    fn part(&self, element: &Element) -> Option<String> {
        match element {
            Element::Literal(text) => Some(text.as_str().into()),
            Element::Interpolation(inner) => self.value(&inner.expr)?.as_str().map(Into::into),
            Element::Directive(_) => None,
        }
    }
}

/// The steps of a reference, such as `var`, `pools`, [`INDEX`] and `name`.
pub(super) fn path(traversal: &Traversal) -> Option<Vec<String>> {
    let mut steps = vec![traversal.expr.as_variable()?.as_str().to_owned()];
    for operator in &traversal.operators {
        steps.push(match operator.value() {
            TraversalOperator::GetAttr(name) => name.as_str().into(),
            _ => INDEX.into(),
        });
    }
    Some(steps)
}

/// All that an expression uses.
#[derive(Default)]
pub(super) struct Uses {
    pub references: Vec<Vec<String>>,
    pub functions: Vec<String>,
    /// Whether a text has a directive, or something that a release of Terraform might take for code.
    pub has_unsafe_text: bool,
    /// How many interpolations the visit is inside.
    depth: usize,
    /// The variables of its `for` expressions.
    bound: BTreeSet<String>,
}

impl Uses {
    pub fn of(expression: &Expression) -> Uses {
        let mut uses = Uses::default();
        uses.visit_expr(expression);
        uses.references
            .retain(|reference| !uses.bound.contains(&reference[0]));
        uses
    }

    /// Terraform 0.11 has other rules for escapes, and finds the end of an interpolation by counting all braces.
    fn see_text(&mut self, text: &str) {
        let has_marker = text.contains("${") || text.contains("%{");
        self.has_unsafe_text |= has_marker || (self.depth > 0 && text.contains(['{', '}']));
    }
}

impl Visit for Uses {
    fn visit_expr(&mut self, node: &Expression) {
        match node {
            Expression::Variable(name) => self.references.push(vec![name.as_str().into()]),
            _ => visit::visit_expr(self, node),
        }
    }

    fn visit_traversal(&mut self, node: &Traversal) {
        match path(node) {
            Some(steps) => self.references.push(steps),
            None => self.visit_expr(&node.expr),
        }
        for operator in &node.operators {
            self.visit_traversal_operator(operator);
        }
    }

    fn visit_func_call(&mut self, node: &FuncCall) {
        let words = node.name.namespace.iter().chain([&node.name.name]);
        let words: Vec<_> = words.map(|word| word.as_str()).collect();
        self.functions.push(words.join("::"));
        visit::visit_func_call(self, node);
    }

    fn visit_for_intro(&mut self, node: &ForIntro) {
        let names = node.key_var.iter().chain([&node.value_var]);
        self.bound.extend(names.map(|name| name.as_str().into()));
        visit::visit_for_intro(self, node);
    }

    fn visit_directive(&mut self, _: &Directive) {
        self.has_unsafe_text = true;
    }

    fn visit_interpolation(&mut self, node: &Interpolation) {
        self.depth += 1;
        visit::visit_interpolation(self, node);
        self.depth -= 1;
    }

    fn visit_string(&mut self, node: &Decorated<String>) {
        self.see_text(node);
    }

    fn visit_literal(&mut self, node: &Spanned<String>) {
        self.see_text(node);
        // It would escape an interpolation after it, whose quoted texts would then be code.
        self.has_unsafe_text |= node.ends_with('$');
    }
}
