//! The `if…Match` parameters and headers, on which locks and safe retries rest.

use crate::core::{ApiError, Call, Result};
use fauxzone_model::world::Json;
use serde_json::Value;

/// Checks the conditions in `query` that start with `prefix`, which is `if` or `ifSource`. What does not exist has
/// generation 0, and meets no other condition.
pub(super) fn check(call: &Call, query: &Value, prefix: &str, found: Option<&Value>) -> Result<()> {
    for (parameter, field) in [
        ("Generation", "generation"),
        ("Metageneration", "metageneration"),
    ] {
        let given = |ending: &str| query.int(&format!("{prefix}{parameter}{ending}"));
        let current = found.and_then(|found| found.int(field));
        let absent = if field == "generation" { Some(0) } else { None };
        if given("Match").is_some_and(|wanted| Some(wanted) != current.or(absent)) {
            return Err(failed());
        }
        match (given("NotMatch"), current) {
            (Some(unwanted), Some(current)) if unwanted == current && call.is_read() => {
                return Err(not_modified());
            }
            (Some(unwanted), _) if current.is_none_or(|current| current == unwanted) => {
                return Err(failed());
            }
            _ => {}
        }
    }
    check_etag(call, query, prefix, found)
}

/// `If-Match` and `If-None-Match`, as RFC 9110 has them. A policy or an access control list has an etag of its own.
fn check_etag(call: &Call, query: &Value, prefix: &str, found: Option<&Value>) -> Result<()> {
    if call.action().contains("Iam") || call.method.id.contains("AccessControls") {
        return Ok(());
    }
    let is_named = |header: &str| {
        let Some(found) = found else { return false };
        let mut etags = header
            .split(',')
            .map(|etag| etag.trim().trim_start_matches("W/").trim_matches('"'));
        etags.any(|etag| etag == "*" || etag == found.text("etag"))
    };
    if query
        .given(&format!("{prefix}EtagMatch"))
        .is_some_and(|header| !is_named(header))
    {
        return Err(failed());
    }
    if query
        .given(&format!("{prefix}EtagNotMatch"))
        .is_some_and(is_named)
    {
        return Err(if call.is_read() {
            not_modified()
        } else {
            failed()
        });
    }
    Ok(())
}

fn not_modified() -> ApiError {
    ApiError::new(304, "Not Modified").because("notModified")
}

pub(super) fn failed() -> ApiError {
    ApiError::new(
        412,
        "At least one of the pre-conditions you specified did not hold.",
    )
}
