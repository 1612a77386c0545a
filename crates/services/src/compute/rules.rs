//! What `rules.json` says about each collection: defaults, and the checks that need no code.

use crate::core::{ApiError, Result, check_labels};
use fauxzone_model::world::{Json, Name, is_label, visit_path};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Rules {
    /// In the notation of [`Json::fill_defaults`].
    pub defaults: Value,
    pub required: Vec<String>,
    pub immutable: Vec<String>,
    /// The least and the greatest value, by path.
    pub ranges: BTreeMap<String, (i64, i64)>,
    /// Fields that run from 0 to 1.
    pub fractions: Vec<String>,
    /// Fields that hold an address or a range of them.
    pub cidrs: Vec<String>,
    /// The most items that each list may have.
    pub longest: BTreeMap<String, usize>,
    /// The field in which each list's items must differ.
    pub unique: BTreeMap<String, String>,
    /// Links that must lead into the resource's own region.
    pub same_region: Vec<String>,
    /// The collections that each link may lead into.
    pub leads_to: BTreeMap<String, Vec<String>>,
    /// Fields that are accepted and never shown.
    pub secret: Vec<String>,
    /// Sets of fields of which at most one may be given.
    pub exclusive: Vec<Vec<String>>,
    /// Parts that have a fingerprint of their own.
    pub fingerprinted: Vec<String>,
    /// Fields whose references stay as they were sent, and are not checked.
    pub verbatim: Vec<String>,
    /// Whether a patch or update must carry the fingerprint.
    pub needs_fingerprint: bool,
    /// Whether deleting a resource in use is refused by the operation rather than by the reply.
    pub refuses_late: bool,
    /// Whether it is a single resource that always exists, rather than a collection.
    pub is_setting: bool,
    pub states: Option<States>,
    /// The methods whose operation is done in its first reply.
    pub done_at_once: Vec<String>,
    /// The `operationType` of each method for which it is not simply the method's name. The key is that name or the id.
    pub operation_types: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct States {
    pub creating: String,
    pub ready: String,
    pub deleting: String,
}

pub static ALL: LazyLock<BTreeMap<String, Rules>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("rules.json")).expect("the built-in rules are valid")
});

pub(super) fn of(collection: &str) -> &'static Rules {
    static NONE: LazyLock<Rules> = LazyLock::new(Rules::default);
    ALL.get(collection).unwrap_or(&NONE)
}

/// Whether a field has a value that says something.
fn is_set(value: &Value) -> bool {
    !(value.is_null()
        || value == ""
        || value == false
        || value.as_array().is_some_and(Vec::is_empty))
}

impl Rules {
    pub fn check(&self, name: &str, document: &Value, old: Option<&Value>) -> Result<()> {
        if let Some(field) = self
            .required
            .iter()
            .find(|field| !is_set(document.at(field)))
        {
            return Err(ApiError::required(&format!("resource.{field}")));
        }
        let changed = |field: &&String| {
            old.is_some_and(|old| is_set(old.at(field)) && old.at(field) != document.at(field))
        };
        if let Some(field) = self.immutable.iter().find(changed) {
            return Err(ApiError::invalid_at(
                document,
                field,
                "This field cannot be modified.",
            ));
        }
        for (path, &(least, greatest)) in &self.ranges {
            let mut numbers = Vec::new();
            visit_path(document, path, &mut |value| numbers.extend(value.int("")));
            numbers.into_iter().try_for_each(|number| {
                check_range(&format!("resource.{path}"), number, least, greatest)
            })?;
        }
        for fields in &self.exclusive {
            if let [first, second, ..] = fields
                .iter()
                .filter(|field| is_set(document.at(field)))
                .collect::<Vec<_>>()[..]
            {
                return Err(ApiError::invalid_at(
                    document,
                    second,
                    format!("It cannot be set together with '{first}'."),
                ));
            }
        }
        self.check_values(name, document)?;
        self.check_lists(document)?;
        check_labels(document.at("labels"))
            .map_err(|why| ApiError::invalid("resource.labels", "", why))
    }

    fn check_values(&self, name: &str, document: &Value) -> Result<()> {
        for path in &self.fractions {
            check_each(
                document,
                path,
                "Must be greater than or equal to 0.0",
                |value| value.as_f64() >= Some(0.0),
            )?;
            check_each(
                document,
                path,
                "Must be less than or equal to 1.0",
                |value| value.as_f64() <= Some(1.0),
            )?;
        }
        for path in &self.cidrs {
            let fits = |text: &str| {
                text.parse::<ipnet::IpNet>().is_ok() || text.parse::<std::net::IpAddr>().is_ok()
            };
            check_each(document, path, "Must be a CIDR address range.", |value| {
                fits(value.text(""))
            })?;
        }
        for path in &self.same_region {
            let fits = |link: &Value| link.text("").region() == name.region();
            check_each(
                document,
                path,
                "It must be in the same region as this resource.",
                fits,
            )?;
        }
        for (path, collections) in &self.leads_to {
            check_each(document, path, "Unexpected resource collection.", |link| {
                collections
                    .iter()
                    .any(|collection| collection == link.text("").collection())
            })?;
        }
        Ok(())
    }

    fn check_lists(&self, document: &Value) -> Result<()> {
        if let Some((list, most)) = self
            .longest
            .iter()
            .find(|(list, most)| document.list(list).len() > **most)
        {
            return Err(ApiError::invalid_at(
                document,
                list,
                format!("It can have at most {most}."),
            ));
        }
        for (list, key) in &self.unique {
            let mut seen = HashSet::new();
            let why = match key.as_str() {
                // The words are from a test of the Terraform provider.
                "priority" => "Cannot have rules with the same priorities.".into(),
                _ => format!("Two of them cannot have the same {key}."),
            };
            check_each(document, &format!("{list}.{key}"), &why, |value| {
                seen.insert(value.clone())
            })?;
        }
        Ok(())
    }
}

/// Refuses the first value at `path`, or in a list there, that does not fit.
fn check_each(
    document: &Value,
    path: &str,
    why: &str,
    mut fits: impl FnMut(&Value) -> bool,
) -> Result<()> {
    let mut values = Vec::new();
    visit_path(document, path, &mut |found| match found {
        Value::Array(items) => values.extend(items),
        one => values.push(one),
    });
    let misfit = values
        .into_iter()
        .find(|value| is_set(value) && !fits(value));
    misfit.map_or(Ok(()), |value| {
        Err(ApiError::invalid_value(
            &format!("resource.{path}"),
            value,
            why,
        ))
    })
}

/// Refuses the first problem that holds. Each has its condition, the path below `field` that it is about, and a reason.
pub(super) fn first_problem(
    field: &str,
    holder: &Value,
    problems: &[(bool, &str, &str)],
) -> Result<()> {
    let found = problems.iter().find(|problem| problem.0);
    found.map_or(Ok(()), |(_, path, why)| {
        Err(ApiError::invalid_value(
            &format!("{field}.{path}"),
            holder.at(path),
            why,
        ))
    })
}

pub(super) fn check_range(field: &str, number: i64, least: i64, greatest: i64) -> Result<()> {
    match number {
        _ if number < least => Err(ApiError::invalid(
            field,
            number,
            format!("Must be greater than or equal to {least}"),
        )),
        _ if number > greatest => Err(ApiError::invalid(
            field,
            number,
            format!("Must be less than or equal to {greatest}"),
        )),
        _ => Ok(()),
    }
}

pub(super) fn check_name(field: &str, name: &str) -> Result<()> {
    if is_label(name, 1..=63) {
        return Ok(());
    }
    Err(ApiError::invalid(
        field,
        name,
        "Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)'",
    ))
}
