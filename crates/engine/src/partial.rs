//! Partial responses: the `fields` parameter, such as `items(name,labels/env),nextPageToken`.

use fauxzone_model::spec::{Api, Shape, Type};
use fauxzone_services::{ApiError, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use winnow::Parser;
use winnow::ascii::multispace0;
use winnow::combinator::{alt, delimited, empty, fail, preceded, separated};
use winnow::token::{one_of, take_while};

const MAX_DEPTH: usize = 32;

/// The fields to keep. One with nothing below it is kept whole.
#[derive(Default)]
pub(super) struct Mask(BTreeMap<String, Mask>);

impl Mask {
    pub fn parse(text: &str, api: &Api, of: Type) -> Result<Self> {
        let invalid = |what: &str| {
            ApiError::bad_request(format!("Invalid field selection {what}"))
                .because("invalidParameter")
        };
        let mask = (|input: &mut &str| list(input, 0))
            .parse(text)
            .map_err(|_| {
                invalid(&format!(
                    "{text}. Write it like a,b/c,d(e,f), at most {MAX_DEPTH} deep."
                ))
            })?;
        match mask.unknown_field(api, of) {
            Some(field) => Err(invalid(field)),
            None => Ok(mask),
        }
    }

    /// The first field in the mask that the type `of` does not have.
    fn unknown_field(&self, api: &Api, of: Type) -> Option<&str> {
        match of.shape() {
            Shape::List(item) => return self.unknown_field(api, item),
            Shape::Map(item) => {
                return self
                    .0
                    .values()
                    .find_map(|inner| inner.unknown_field(api, item));
            }
            _ => {}
        }
        let schema = api.schema(of)?;
        let mut named = self.0.iter().filter(|(name, _)| *name != "*");
        named.find_map(|(name, inner)| match schema.field(name) {
            Some(field) => inner.unknown_field(api, field.of),
            None => Some(name),
        })
    }

    /// Keeps what `other` keeps as well.
    fn merge(&mut self, other: Mask) {
        for (name, inner) in other.0 {
            match self.0.get_mut(&name) {
                Some(present) if present.0.is_empty() || inner.0.is_empty() => present.0.clear(),
                Some(present) => present.merge(inner),
                None => {
                    self.0.insert(name, inner);
                }
            }
        }
    }

    /// Removes the fields that the mask does not keep.
    pub fn apply(&self, value: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        match value {
            Value::Array(items) => {
                for item in items {
                    self.apply(item);
                }
            }
            Value::Object(fields) => fields.retain(|name, field| {
                let inner = self.0.get(name).or(self.0.get("*"));
                if let Some(inner) = inner {
                    inner.apply(field);
                }
                inner.is_some()
            }),
            _ => {}
        }
    }
}

/// Parses selections that are separated by commas.
fn list(input: &mut &str, depth: usize) -> winnow::Result<Mask> {
    let masks: Vec<Mask> =
        separated(1.., |input: &mut &str| selection(input, depth), ',').parse_next(input)?;
    let mut all = Mask::default();
    for mask in masks {
        all.merge(mask);
    }
    Ok(all)
}

/// Parses `a`, `a/b` or `a(b,c)`.
fn selection(input: &mut &str, depth: usize) -> winnow::Result<Mask> {
    if depth > MAX_DEPTH {
        return fail(input);
    }
    let name = delimited(
        multispace0,
        take_while(1.., |c: char| c.is_alphanumeric() || "_-*@".contains(c)),
        multispace0,
    )
    .parse_next(input)?;
    let inner = alt((
        preceded(one_of(['/', '.']), |input: &mut &str| {
            selection(input, depth + 1)
        }),
        delimited(
            '(',
            |input: &mut &str| list(input, depth + 1),
            (')', multispace0),
        ),
        empty.map(|()| Mask::default()),
    ));
    inner
        .map(|inner| Mask([(name.to_string(), inner)].into()))
        .parse_next(input)
}
