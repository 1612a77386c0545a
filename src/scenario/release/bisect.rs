//! Finds the provider's release at which a scenario's result changes.

use serde::Serialize;

use super::{Toolchain, Version};
use crate::scenario::runner::Report;

/// Two releases with different results, and none between them that has either.
#[derive(Serialize)]
pub(crate) struct Change {
    pub last: String,
    pub before: String,
    pub first: String,
    pub after: String,
    /// The releases between them, which end in some third way.
    pub skipped: Vec<String>,
}

/// How a run ended, as far as that can be compared between releases.
pub(crate) fn result(report: &Report) -> String {
    match &report.failure {
        None => "passes".into(),
        Some(_) if report.symptom == Some(true) => "shows the symptom".into(),
        Some(failure) => failure.step.map_or("fails outside its steps".into(), |step| format!("fails at step {step}")),
    }
}

/// `play` gives the [`result`] on a release. The ends may be in either order.
pub(crate) async fn search(
    toolchain: &Toolchain,
    ends: [Version; 2],
    mut play: impl AsyncFnMut(Version) -> Result<String, String>,
) -> Result<Change, String> {
    let (mut low, mut high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    let (before, after) = (play(low).await?, play(high).await?);
    if before == after {
        return Err(format!("the scenario {before} on both {low} and {high}, so there is no change to look for"));
    }
    let mut skipped = Vec::new();
    while let Some(middle) = tokio::task::block_in_place(|| toolchain.between(low, high, &skipped))? {
        match play(middle).await? {
            result if result == before => low = middle,
            result if result == after => high = middle,
            _ => skipped.push(middle),
        }
    }
    skipped.sort();
    let skipped = skipped.iter().filter(|it| (low..high).contains(it)).map(Version::to_string).collect();
    Ok(Change { last: low.to_string(), before, first: high.to_string(), after, skipped })
}
