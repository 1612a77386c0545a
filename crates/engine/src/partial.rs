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
        mask.unknown_field(api, of)
            .map_or(Ok(()), |field| Err(invalid(field)))?;
        Ok(mask)
    }

    fn unknown_field(&self, api: &Api, of: Type) -> Option<&str> {
        self.0
            .iter()
            .find_map(|(name, inner)| match (of.shape(), api.schema(of)) {
                (Shape::List(item), _) => self.unknown_field(api, item),
                (Shape::Map(item), _) => inner.unknown_field(api, item),
                (_, Some(schema)) if name != "*" => schema
                    .field(name)
                    .map_or(Some(name), |field| inner.unknown_field(api, field.of)),
                _ => None,
            })
    }

    fn add(&mut self, name: String, inner: Mask) {
        match self.0.get_mut(&name) {
            Some(present) if present.0.is_empty() || inner.0.is_empty() => present.0.clear(),
            Some(present) => inner
                .0
                .into_iter()
                .for_each(|(name, inner)| present.add(name, inner)),
            None => drop(self.0.insert(name, inner)),
        }
    }

    pub fn apply(&self, value: &mut Value) {
        match value {
            _ if self.0.is_empty() => {}
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply(item)),
            Value::Object(fields) => {
                fields.retain(|name, field| {
                    self.0
                        .get(name)
                        .or(self.0.get("*"))
                        .map(|inner| inner.apply(field))
                        .is_some()
                });
            }
            _ => {}
        }
    }
}

fn list(input: &mut &str, depth: usize) -> winnow::Result<Mask> {
    let masks: Vec<Mask> =
        separated(1.., |input: &mut &str| selection(input, depth), ',').parse_next(input)?;
    let mut all = Mask::default();
    masks
        .into_iter()
        .flat_map(|mask| mask.0)
        .for_each(|(name, inner)| all.add(name, inner));
    Ok(all)
}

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
