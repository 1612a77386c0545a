//! What `rules.json` says about each collection: defaults, and the checks that need no code.

use crate::core::{ApiError, Result, check_labels};
use crate::validation::is_set;
use fauxzone_model::world::{Json, Name, is_label, visit_path};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

/// One collection's entry. Fields are named by dotted paths, which pass through every item of a
/// list.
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
    /// The `operationType` of each method for which it is not simply the method's name. The key is
    /// that name or the id.
    pub operation_types: BTreeMap<String, String>,
}

/// The `status` of a resource while it is made, once it is ready, and while it is deleted.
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

/// The rules of a collection, which are empty if it has no entry.
pub(super) fn of(collection: &str) -> &'static Rules {
    static NONE: LazyLock<Rules> = LazyLock::new(Rules::default);
    ALL.get(collection).unwrap_or(&NONE)
}

/// Whether a request has made a choice in a field. An empty object counts, since it can pick one of
/// several options.
fn is_chosen(value: &Value) -> bool {
    is_set(value) || value.is_object()
}

impl Rules {
    /// Refuses a document that breaks one of these rules. `old` is what it replaces.
    pub fn check(&self, name: &str, document: &Value, old: Option<&Value>) -> Result<()> {
        self.check_required(document)?;
        if let Some(old) = old {
            self.check_immutable(document, old)?;
        }
        self.check_ranges(document)?;
        self.check_exclusive(document)?;
        self.check_values(name, document)?;
        self.check_lists(document)?;
        check_labels(document.at("labels"))
            .map_err(|why| ApiError::invalid("resource.labels", "", why))
    }

    fn check_required(&self, document: &Value) -> Result<()> {
        for field in &self.required {
            if !is_chosen(document.at(field)) {
                return Err(ApiError::required(&format!("resource.{field}")));
            }
        }
        Ok(())
    }

    fn check_immutable(&self, document: &Value, old: &Value) -> Result<()> {
        for field in &self.immutable {
            if is_chosen(old.at(field)) && old.at(field) != document.at(field) {
                let why = "This field cannot be modified.";
                return Err(ApiError::invalid_at(document, field, why));
            }
        }
        Ok(())
    }

    fn check_ranges(&self, document: &Value) -> Result<()> {
        for (path, &(least, greatest)) in &self.ranges {
            let mut numbers = Vec::new();
            visit_path(document, path, &mut |value| numbers.extend(value.int("")));
            for number in numbers {
                check_range(&format!("resource.{path}"), number, least, greatest)?;
            }
        }
        Ok(())
    }

    fn check_exclusive(&self, document: &Value) -> Result<()> {
        for fields in &self.exclusive {
            let mut chosen = fields.iter().filter(|field| is_chosen(document.at(field)));
            if let Some(first) = chosen.next()
                && let Some(second) = chosen.next()
            {
                let why = format!("It cannot be set together with '{first}'.");
                return Err(ApiError::invalid_at(document, second, why));
            }
        }
        Ok(())
    }

    fn check_values(&self, name: &str, document: &Value) -> Result<()> {
        for path in &self.fractions {
            let why = "Must be greater than or equal to 0.0";
            check_each(document, path, why, |value| value.as_f64() >= Some(0.0))?;
            let why = "Must be less than or equal to 1.0";
            check_each(document, path, why, |value| value.as_f64() <= Some(1.0))?;
        }
        for path in &self.cidrs {
            check_each(document, path, "Must be a CIDR address range.", is_cidr)?;
        }
        for path in &self.same_region {
            let why = "It must be in the same region as this resource.";
            check_each(document, path, why, |link| {
                link.text("").region() == name.region()
            })?;
        }
        for (path, collections) in &self.leads_to {
            check_each(document, path, "Unexpected resource collection.", |link| {
                let found = link.text("").collection();
                collections.iter().any(|allowed| allowed == found)
            })?;
        }
        Ok(())
    }

    fn check_lists(&self, document: &Value) -> Result<()> {
        for (list, most) in &self.longest {
            if document.list(list).len() > *most {
                let why = format!("It can have at most {most}.");
                return Err(ApiError::invalid_at(document, list, why));
            }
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

/// Whether a value is an address or a range of them.
fn is_cidr(value: &Value) -> bool {
    let text = value.text("");
    text.parse::<ipnet::IpNet>().is_ok() || text.parse::<std::net::IpAddr>().is_ok()
}

/// The values at `path`. A list there gives its items.
pub(super) fn values_at<'a>(document: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut values = Vec::new();
    visit_path(document, path, &mut |found| match found {
        Value::Array(items) => values.extend(items),
        one => values.push(one),
    });
    values
}

/// Refuses the first value at `path`, or in a list there, that does not fit.
fn check_each(
    document: &Value,
    path: &str,
    why: &str,
    mut fits: impl FnMut(&Value) -> bool,
) -> Result<()> {
    for value in values_at(document, path) {
        if is_chosen(value) && !fits(value) {
            return Err(ApiError::invalid_value(
                &format!("resource.{path}"),
                value,
                why,
            ));
        }
    }
    Ok(())
}

/// Refuses a number outside these limits, which are included.
pub(super) fn check_range(field: &str, number: i64, least: i64, greatest: i64) -> Result<()> {
    let why = if number < least {
        format!("Must be greater than or equal to {least}")
    } else if number > greatest {
        format!("Must be less than or equal to {greatest}")
    } else {
        return Ok(());
    };
    Err(ApiError::invalid(field, number, why))
}

/// Refuses a name that is not a label in the form of RFC 1035.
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
