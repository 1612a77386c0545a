//! The `if…Match` parameters, on which locks and safe retries rest.

use crate::services::core::{ApiError, Call, Result};
use crate::world::Json;
use serde_json::Value;

/// Checks the conditions in `query` that start with `prefix`, which is `if` or `ifSource`. What does not exist has
/// generation 0, and meets no other condition.
pub(super) fn check(call: &Call, query: &Value, prefix: &str, found: Option<&Value>) -> Result<()> {
    for (parameter, field) in [("Generation", "generation"), ("Metageneration", "metageneration")] {
        let given = |ending: &str| query.int(&format!("{prefix}{parameter}{ending}"));
        let current = found.and_then(|found| found.int(field));
        let absent = Some(0).filter(|_| field == "generation");
        if given("Match").is_some_and(|wanted| Some(wanted) != current.or(absent)) {
            return Err(failed());
        }
        match (given("NotMatch"), current) {
            (Some(unwanted), Some(current)) if unwanted == current && call.is_read() => {
                return Err(ApiError::new(304, "Not Modified").because("notModified"));
            }
            (Some(unwanted), _) if current.is_none_or(|current| current == unwanted) => return Err(failed()),
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn failed() -> ApiError {
    ApiError::new(412, "At least one of the pre-conditions you specified did not hold.")
}
