//! Requests whose outcome on Google is known from a public report or from Google's own sources.

use serde::Deserialize;
use serde_json::Value;

use crate::support::steps::{Edits, Player, Step, tables};
use crate::support::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    source: String,
    /// All but the last must succeed.
    steps: Vec<Step>,
    /// The last is refused, with these words where the source gives any.
    error: Option<String>,
    /// What the last one's reply has, by dotted path.
    #[serde(default)]
    has: Edits,
    /// Why fauxzone is known to end otherwise.
    differs: Option<String>,
    /// Whether fauxzone is known to refuse in other words.
    #[serde(default)]
    reworded: bool,
}

/// Whether a case ends as on Google, and whether in its words. An error is what happened instead.
fn outcome(mut player: Player, case: &Case) -> Result<Result<(), String>, String> {
    let (last, setup) = case.steps.split_last().unwrap();
    for step in setup {
        player
            .play(step)
            .map_err(|refusal| format!("{} was refused: {}", step.0, refusal.text))?;
    }
    match (player.play(last), &case.error) {
        (Ok(_), Some(_)) => Err("accepted".into()),
        (Err(refusal), Some(words)) if refusal.status != 501 => {
            Ok(if refusal.text.contains(words) {
                Ok(())
            } else {
                Err(refusal.text)
            })
        }
        (Err(refusal), _) => Err(refusal.text),
        (Ok(reply), None) => {
            let at = |path: &str| {
                reply
                    .pointer(&format!("/{}", path.replace('.', "/")))
                    .unwrap_or(&Value::Null)
            };
            let wrong = case.has.iter().find(|(path, wanted)| at(path) != *wanted);
            wrong.map_or(Ok(Ok(())), |(path, _)| {
                Err(format!("{path} is {}", at(path)))
            })
        }
    }
}

/// With `--nocapture` it prints each file's score, which is how a new batch is scored before it is learnt from.
#[test]
fn cases_end_as_on_google() {
    let api = Api::start();
    let mut surprises = Vec::new();
    for (file, cases) in tables::<Case>("tests/api/cases/known") {
        let (mut alike, mut quoted, mut verbatim) = (0, 0, 0);
        for (at, case) in cases.iter().enumerate() {
            let outcome = outcome(Player::new(&api, format!("{file}-{at}")), case);
            let has_words = case.error.as_ref().is_some_and(|words| !words.is_empty());
            alike += usize::from(outcome.is_ok());
            quoted += usize::from(has_words);
            verbatim += usize::from(has_words && outcome == Ok(Ok(())));
            if (outcome.is_err(), matches!(outcome, Ok(Err(_))))
                != (case.differs.is_some(), case.reworded)
            {
                surprises.push(format!("{file} {at} {}: {outcome:?}", case.source));
            }
        }
        println!(
            "{file}: {alike} of {} end as on Google; {verbatim} of {quoted} in its words",
            cases.len()
        );
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
