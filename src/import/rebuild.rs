//! Makes the scenario and the report from what has been read.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::anonymise::Aliases;
use super::exchange::Answer;
use super::history::Entry;
use super::ledger::Start;
use super::report::{Report, census};
use super::rules::short;
use super::secrets::Secrets;
use super::sights::Sight;
use super::{Command, HOW_TO_LOG, Import, Imported, catalogue, implied, rehearsal};
use crate::scenario::draft::{self, Draft};
use crate::server::backend::Backend;
use crate::services::adoption::Existing;
use crate::spec;
use crate::world::{Json, Name, Settings};

pub(super) async fn rebuild(import: Import, anonymise: bool) -> Result<Imported, String> {
    let Import { mut history, commands, losses, elsewhere, .. } = import;
    let backend = Backend::new(Settings::default());
    let mut start = history.ledger.start(&history.entries);
    // The catalogue has these.
    start.seen.retain(|it| {
        it.name.collection() != "images" || backend.world.catalogue().image(it.name.project(), it.name.leaf()).is_none()
    });
    let results = history.entries.iter_mut().flat_map(|entry| entry.results.values_mut());
    let unknown: BTreeSet<_> = start.seen.iter_mut().chain(results).flat_map(prune).collect();
    let secrets = remove_secrets(&mut start, &mut history.entries);

    let written = history.entries.iter().filter(|entry| entry.is_accepted()).map(Entry::call);
    let documents = start.seen.iter().map(|sight| (&*sight.name, &sight.fields));
    let documents: Vec<_> = documents.chain(written.map(|call| (&*call.resource, &call.body))).collect();
    let patch = catalogue::patch(&backend.world.catalogue(), &history.server_config, &documents);
    if !patch.is_null() {
        backend.patch_catalogue(&patch)?;
    }
    let catalogue = backend.world.catalogue();
    let mut cloud = implied::complete(&start, &history.entries, &catalogue);
    let with_pools: BTreeSet<String> = cloud.resources.iter().map(|it| it.name.parent().parent().into()).collect();
    cloud.resources.iter_mut().for_each(|resource| shorten(resource, with_pools.contains(&resource.name)));
    draft::check_size(&cloud.resources)?;
    backend.adopt(&cloud.resources)?;
    let rehearsal = rehearsal::rehearse(&backend, &start, &history).await;

    let names =
        || cloud.resources.iter().map(|it| &*it.name).chain(history.entries.iter().map(|it| &*it.call().resource));
    let mut projects = BTreeMap::<_, usize>::new();
    names()
        .filter(|name| name.collection() != "images")
        .for_each(|name| *projects.entry(name.project()).or_default() += 1);
    let project =
        projects.into_iter().filter(|(id, _)| crate::services::adoption::getter(&format!("projects/{id}")).is_some());
    let project = project.max_by_key(|(_, count)| *count).map(|(id, _)| id);
    if project.is_none() && rehearsal.faults.is_empty() && patch.is_null() && history.is_empty() {
        return Err(format!("none of the log's calls shows anything of an API that fauxzone emulates. {HOW_TO_LOG}"));
    }

    let mut report = Report::default();
    let inferred =
        |resource: &Existing| cloud.reasons.get(&resource.name).map(|by| format!("inferred from {}", short(by)));
    let seen = census(start.seen.iter().map(|sight| sight.name.collection()));
    report.section("Found", describe(&commands).chain((!seen.is_empty()).then(|| format!("resources: {seen}"))));
    let implied = cloud.resources.iter().filter_map(|it| Some(format!("{}, {}", short(&it.name), inferred(it)?)));
    let offered = (!patch.is_null()).then(|| "places or GKE versions that fauxzone's catalogue lacks".into());
    report.section("Inferred", implied.chain(offered));
    report.section("Faults", rehearsal.faults.iter().map(|(_, purpose)| purpose.clone()));
    report.section("Oddities", oddities(&start, &cloud.dangling).chain(rehearsal.oddities));
    let listed = |keys: &BTreeSet<String>| keys.iter().cloned().collect::<Vec<_>>().join(", ");
    report.section("Removed", secrets.removed.iter().map(|(kind, keys)| format!("{kind}: {}", listed(keys))));
    let lost = losses.iter().map(|(what, count)| format!("{what}: {count}"));
    let foreign =
        elsewhere.iter().map(|(host, count)| format!("calls to {host} that fauxzone does not emulate: {count}"));
    let fields = (!unknown.is_empty()).then(|| format!("fields that the API description lacks: {}", listed(&unknown)));
    report.section("Not carried over", lost.chain(foreign).chain(fields).chain(rehearsal.shortfalls));

    let last = commands.last().expect("an import with no command is refused");
    let release = last.terraform.as_ref().zip(last.provider.as_ref());
    let mut resources: Vec<_> =
        cloud.resources.iter().map(|it| (it.clone(), inferred(it).unwrap_or_default())).collect();
    resources.sort_by_key(|(resource, _)| resource.rank());
    let draft = Draft {
        settings: vec![
            ("description", json!("Imported from a log.")),
            (
                "incident",
                json!(
                    release
                        .map(|(terraform, provider)| json!({"broken": {"terraform": terraform, "provider": provider}}))
                ),
            ),
            ("project", json!(project)),
            ("catalogue", patch),
        ],
        steps: steps(last),
        faults: rehearsal.faults,
        resources,
    };
    let scenario = draft.text();
    if !anonymise {
        return Ok(Imported { scenario, report: report.text().into() });
    }
    let is_public = |project: &str| catalogue.images.contains_key(project);
    let known = format!("{scenario}\n{}\nprojects/{}", report.text(), project.unwrap_or_default());
    let aliases = Aliases::of(&known, is_public);
    let Aliases { projects, accounts, addresses, .. } = aliases;
    report.section("Renamed", [format!("projects {projects}, accounts {accounts}, public addresses {addresses}")]);
    Ok(Imported { scenario: aliases.apply(&scenario), report: aliases.apply(report.text()) })
}

/// Drops the fields that cannot be served, and gives their names.
fn prune(sight: &mut Sight) -> Vec<String> {
    let types: Vec<_> = spec::types_of(sight.api.name, &sight.name).collect();
    let paths = spec::prune(&mut sight.fields, &types);
    paths.into_iter().map(|path| format!("{}.{path}", sight.name.collection())).collect()
}

fn remove_secrets(start: &mut Start, entries: &mut [Entry]) -> Secrets {
    let names: Vec<_> = start
        .seen
        .iter()
        .map(|it| it.name.clone())
        .chain(entries.iter().map(|it| it.call().resource.clone()))
        .collect();
    let mut values: Vec<&mut Value> = start.seen.iter_mut().map(|sight| &mut sight.fields).collect();
    for Entry { request, answer, operation, results, .. } in entries {
        values.extend(request.call.iter_mut().map(|call| &mut call.body));
        values.extend(results.values_mut().map(|sight| &mut sight.fields).chain([operation]));
        if let Answer::Reply(reply) = answer {
            values.push(&mut reply.body);
        }
    }
    let mut secrets = Secrets::default();
    values.iter_mut().for_each(|value| secrets.remove(value));
    values.into_iter().for_each(secrets.quotations(&names));
    secrets
}

/// Drops what follows from a resource's name or from other resources.
fn shorten(resource: &mut Existing, has_pools: bool) {
    let derived: &[&str] = match resource.name.collection() {
        "clusters" if has_pools => &["currentNodeCount", "instanceGroupUrls", "nodeConfig"],
        "networks" => &["subnetworks"],
        "projects" => &["quotas"],
        _ => &[],
    };
    ["kind", "selfLink"].iter().chain(derived).for_each(|field| drop(resource.fields.pull(field)));
    if [resource.name.leaf(), &resource.name].contains(&resource.fields.text("name")) {
        resource.fields.pull("name");
    }
}

fn describe(commands: &[Command]) -> impl Iterator<Item = String> {
    commands.iter().zip(1..).map(|(command, number)| {
        let mut words = Vec::from_iter((commands.len() > 1).then(|| format!("command {number}")));
        words.extend(command.subcommand.map(|name| format!("terraform {name}")));
        words.extend(command.provider.iter().map(|version| format!("provider {version}")));
        words.push(format!("replies {}, errors {}", command.calls, command.errors));
        let is_chosen = commands.len() > 1 && number == commands.len();
        words.join(", ") + if is_chosen { "; the scenario starts here, and --command chooses another" } else { "" }
    })
}

fn oddities<'a>(start: &'a Start, dangling: &'a [(String, String)]) -> impl Iterator<Item = String> + 'a {
    let linked: BTreeSet<_> = dangling.iter().map(|(_, to)| to).collect();
    let links = dangling.iter().map(|(from, to)| match from.pool() {
        Some(pool) if to.collection() == "instanceGroupManagers" => {
            format!("pool {pool} lists a manager that answered 404: {}", to.leaf())
        }
        _ => format!("{} links to {}, which answered 404", short(from), short(to)),
    });
    // Clients try a family's name as an image's first.
    let missing = start
        .missing
        .iter()
        .filter(move |name| !linked.contains(name) && name.collection() != "images")
        .map(|name| format!("{} answered 404", short(name)));
    let unwell = start.seen.iter().filter_map(|Sight { name, fields, .. }| match fields.text("status") {
        status @ ("DEGRADED" | "ERROR" | "FAILED" | "RUNNING_WITH_ERROR") => {
            Some(format!("{} has the status {status}", short(name)))
        }
        _ => (fields.at("status.isStable") == false).then(|| format!("{} is not stable", short(name))),
    });
    links.chain(missing).chain(unwell)
}

/// The command again. Only its name is taken from the log, whose text must never be run.
fn steps(command: &Command) -> Vec<(Value, String)> {
    let run = match command.subcommand {
        Some(name @ ("apply" | "destroy")) => format!("terraform {name} -auto-approve"),
        Some(name @ ("plan" | "refresh" | "test")) => format!("terraform {name}"),
        _ => return Vec::new(),
    };
    let advice = "Put the reporter's configuration and state in this folder.";
    vec![(json!({"run": "terraform init"}), advice.into()), (json!({ "run": run }), String::new())]
}
