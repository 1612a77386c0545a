//! The errors of an apply: which are Google's refusals, and which only show what the rehearsal lacks.

use super::calls::{self, Calls, Failed, letters};
use super::leave_out::PLACEHOLDER;
use super::losses::Inventory;
use super::missing;
use super::report::{Finding, Kind, Report, count};
use super::stage::Stage;
use super::terraform::{Action, Change, Diagnostic, Run};
use fauxzone_model::world::Name;
use fauxzone_server::Shared;
use fauxzone_server::journal::Entry;

/// Why a command other than the change's apply has failed, and what would supply the things that it missed.
pub(super) fn explain(failure: &str, run: &Run, shared: &Shared) -> String {
    let mut text = format!("{failure}: {}", run.failure());
    if text.contains(PLACEHOLDER) {
        text += &format!("\n`{PLACEHOLDER}` stands for a value from something that was left out.");
    }
    if run
        .errors
        .iter()
        .any(|error| error.text.starts_with("No value for required variable"))
    {
        text += "\nGive variables with --var, --var-file or TF_VAR_NAME.";
    }
    let existing = Inventory::of(shared);
    let lacked = |error| missing::names(error, &run.calls, &existing);
    let lacked = Vec::from_iter(run.errors.iter().flat_map(lacked));
    if !lacked.is_empty() {
        text += &missing::how_to_supply(lacked);
    }
    text
}

/// A plan that fails is a finding if a provider or `prevent_destroy` refuses a resource, as it would with the real cloud.
/// Any other error, such as a data source's or a missing file, may come of the rehearsal.
pub(super) fn judge_plan(run: &Run, stage: &Stage, report: &mut Report) -> Result<(), String> {
    let existing = Inventory::of(&stage.server);
    let is_refusal = |error: &Diagnostic| {
        let is_of_resource = error.kind().is_some_and(|kind| !kind.starts_with("data."))
            || error.text.starts_with("Instance cannot be destroyed");
        is_of_resource && obstacle(error, &run.calls, &[], &existing, stage).is_none()
    };
    if run.errors.is_empty() || !run.errors.iter().all(is_refusal) {
        return Err(explain("the change cannot be planned", run, &stage.server));
    }
    let headline = "the change cannot be planned, so nothing is applied";
    let mut finding = Finding::new(Kind::Refused, "the plan", headline.into());
    finding.address = run.errors.iter().filter_map(|it| it.address.clone()).min();
    finding.details = run.failure().lines().map(String::from).collect();
    report.findings.push(finding);
    Ok(())
}

pub(super) fn judge(
    run: &Run,
    changes: &[Change],
    calls: &Calls,
    before: &Inventory,
    stage: &Stage,
    report: &mut Report,
) {
    if run.has_succeeded() {
        return;
    }
    let left = state_left(run, changes);
    if let Some(why) = &run.gave_up {
        let is_waiting =
            |change: &&Change| !is_done(run, change) && !change.kind.starts_with("google_");
        let address = changes
            .iter()
            .find(is_waiting)
            .map(|change| change.address.clone());
        let subject = address.as_deref().unwrap_or("the apply");
        let mut finding =
            Finding::new(Kind::Refused, subject, format!("{subject} does not finish"));
        finding.details = [vec![why.clone()], left].concat();
        report.findings.push(Finding { address, ..finding });
        return;
    }
    if run.errors.is_empty() {
        report.obstacles.push(format!(
            "the apply ended with status {}: {}",
            run.code,
            run.failure()
        ));
    }
    for error in &run.errors {
        match obstacle(error, &run.calls, changes, before, stage) {
            Some(why) => {
                let address = error.address.as_deref().unwrap_or("the apply");
                report
                    .obstacles
                    .push(format!("{address}: {}{why}", error.text));
            }
            None => {
                let mut finding = refusal(error, changes, calls);
                finding.details.extend(left.clone());
                report.findings.push(finding);
            }
        }
    }
}

/// Why an error says nothing of what Google would do, if it does not.
fn obstacle(
    error: &Diagnostic,
    entries: &[Entry],
    changes: &[Change],
    before: &Inventory,
    stage: &Stage,
) -> Option<String> {
    if error.text.contains(PLACEHOLDER) {
        return Some("\nIt needs a value from something that was left out.".into());
    }
    let failed = calls::behind(&error.text, entries);
    if error.is_unserved() {
        return Some("\nfauxzone does not serve this call.".into());
    }
    if failed.is_none() && stage.has_refused_a_host() {
        return Some("\nA host was refused, which may be the cause.".into());
    }
    let is_named = |name: &&String| calls::mentions(&error.text, name.leaf());
    let assumed = Vec::from_iter(stage.assumed.iter().filter(is_named).cloned());
    if !assumed.is_empty() {
        let advice = missing::how_to_supply(assumed);
        return Some(format!(
            "\nThe cause may be the default fields of something that was only taken to exist.{advice}"
        ));
    }
    // What the stack has had, or is about to have, is missing through the change's own fault.
    let lacked = missing::names(error, entries, before);
    let is_planned = |name: &String| changes.iter().any(|change| calls::is_about(change, name));
    (!lacked.is_empty() && !lacked.iter().any(is_planned)).then(|| missing::how_to_supply(lacked))
}

fn refusal(error: &Diagnostic, changes: &[Change], calls: &Calls) -> Finding {
    // Many resources can get the same error.
    let is_own = |failed: &Failed| {
        let address = calls.write(failed.entry).and_then(|it| it.address.as_ref());
        address.is_some() && address == error.address.as_ref()
    };
    let own = calls::all_behind(&error.text, &calls.entries)
        .into_iter()
        .rfind(is_own);
    let failed = own.or_else(|| calls::behind(&error.text, &calls.entries));
    let call = failed
        .as_ref()
        .and_then(|failed| calls.write(failed.entry))
        .cloned();
    // The errors of a destroy name no address.
    let address = error
        .address
        .clone()
        .or_else(|| call.as_ref()?.address.clone());
    let subject = address.as_deref().unwrap_or("the apply");
    let message = failed
        .as_ref()
        .map_or(&error.text, |failed| &failed.message);
    let mut finding = Finding::new(
        Kind::Refused,
        subject,
        format!("{subject} fails: {message}"),
    );
    let change = changes
        .iter()
        .find(|change| Some(&change.address) == address.as_ref());
    finding.cause = change.map(Change::describe);
    finding.details.push(match failed {
        Some(failed) => rule(&failed, calls),
        None => "the provider itself refuses this".into(),
    });
    Finding {
        address,
        call,
        ..finding
    }
}

/// What made the emulator refuse a call.
fn rule(failed: &Failed, calls: &Calls) -> String {
    if let Some(fault) = failed.entry.trace.faults.first() {
        return format!("it meets the fault {fault}");
    }
    let message = letters(&failed.message);
    let mut broken = calls
        .entries
        .iter()
        .flat_map(|entry| &entry.trace.broken_rules);
    match broken.find(|(error, _)| message.contains(&letters(error))) {
        Some((_, rule)) => format!("the rule is {rule}"),
        None => {
            "the rule is one of those in code, which docs/validation.md lists with their sources"
                .into()
        }
    }
}

fn did(run: &Run, change: &Change, action: &str) -> bool {
    run.completed
        .iter()
        .any(|(address, done)| *address == change.address && done == action)
}

fn is_done(run: &Run, change: &Change) -> bool {
    match change.action {
        Action::Create => did(run, change, "create"),
        Action::Update => did(run, change, "update"),
        Action::Delete => did(run, change, "delete"),
        Action::DeleteThenCreate | Action::CreateThenDelete => {
            did(run, change, "create") && did(run, change, "delete")
        }
    }
}

/// Sentences on the state in which a failed apply leaves the stack.
fn state_left(run: &Run, changes: &[Change]) -> Vec<String> {
    let done = changes.iter().filter(|change| is_done(run, change)).count();
    let mut sentences = vec![format!(
        "the apply stops with {done} of its {} made",
        count(changes.len(), "change")
    )];
    for change in changes {
        if change.action == Action::DeleteThenCreate
            && did(run, change, "delete")
            && !is_done(run, change)
        {
            sentences.push(format!(
                "it leaves {} destroyed, and not made again",
                change.address
            ));
        }
    }
    sentences
}
