//! What rules can know beyond the document that they check.

use super::Subject;
use crate::services::compute::kinds::{images, machines, shared_vpc};
use crate::services::compute::{engine, references};
use crate::world::{Json, Name, Tag};
use jiff::Timestamp;
use serde_json::{Value, json};
use std::borrow::Cow;

pub(super) fn get<'a>(subject: Subject<'a>, fact: &str) -> Cow<'a, Value> {
    let Subject { tx, name, document, .. } = subject;
    if let Some((_, given)) = subject.facts.iter().find(|(given, _)| *given == fact) {
        return Cow::Borrowed(given);
    }
    let users = |of: &str, collection: &str| {
        engine::users(tx, of, collection).into_iter().filter(|other| other != name).collect::<Vec<_>>()
    };
    let load = |names: Vec<String>| names.iter().filter_map(|name| tx.get(name)).collect();
    let network = || references::parse(name, document.text("network")).unwrap_or_default();
    let siblings = || {
        let near = users(&network(), name.collection()).into_iter().filter(|other| other.parent() == name.parent());
        near.filter_map(|other| tx.get(&other))
    };
    Cow::Owned(match fact {
        "old" => return Cow::Borrowed(subject.old.unwrap_or(&Value::Null)),
        // The whole document, for a path that is not to follow the field into its list.
        "own" => return Cow::Borrowed(document),
        "new" => subject.old.is_none().into(),
        "project" => name.project().into(),
        "workloadPool" => format!("{}.svc.id.goog", name.project()).into(),
        "region" => name.region().into(),
        "scope" if name.zone().is_some() => "zonal".into(),
        "scope" => if name.location().is_empty() { "global" } else { "regional" }.into(),
        // What a method is called on.
        "resource" => tx.get(name).unwrap_or_default(),
        "cluster" => tx.get(&format!("{}/clusters/{}", name.scope(), name.cluster())).unwrap_or_default(),
        "machine" => machines::facts(tx, if document.has("config") { document.at("config") } else { document }),

        "placementPolicy" => {
            let leaf = document.text("placementPolicy.policyName").leaf();
            tx.get(&format!("projects/{}/regions/{}/resourcePolicies/{leaf}", name.project(), name.region()))
                .unwrap_or_default()
        }
        "localSsds" => count(document.list("disks"), |disk| disk.text("type") == "SCRATCH"),
        "interfaces" if name.collection() == "nodePools" => {
            (1 + document.list("networkConfig.additionalNodeNetworkConfigs").len()).into()
        }
        "interfaces" => count(document.list("networkInterfaces"), |nic| !nic.has("parentNicName")),
        // The exclusions that have not ended, and that hold back every upgrade.
        "fullExclusions" => {
            let all = document.entries("maintenancePolicy.window.maintenanceExclusions").map(|(_, window)| window);
            count(all, |window| {
                matches!(window.text("maintenanceExclusionOptions.scope"), "" | "NO_UPGRADES")
                    && window.text("endTime").parse().is_ok_and(|end: Timestamp| end > tx.now)
            })
        }
        "diskUsers" => {
            load(users(&references::parse(name, document.text("sourceDisk")).unwrap_or_default(), "instances"))
        }
        "autoscalers" => load(users(name, "autoscalers")),
        // The network's routes that a user made, apart from the default ones.
        "routes" => {
            let mut routes: Value =
                load(users(&network(), "routes").into_iter().filter(|it| tx.owner(it).is_none()).collect());
            routes.discard("", |route| route.text("destRange").ends_with("/0"));
            routes
        }
        // The reservations of the addresses that an instance's interfaces have.
        "reservations" => {
            let configs = document.list("networkInterfaces").iter().flat_map(|nic| nic.list("accessConfigs"));
            let holders = configs.flat_map(|access| tx.tagged(Tag::Address("", access.text("natIP"))));
            load(holders.filter(|holder| holder.collection() == "addresses").map(|holder| holder.to_string()).collect())
        }
        "otherNats" => siblings().flat_map(|router| router.list("nats").to_vec()).collect(),
        "activePurposes" => {
            siblings().filter(|it| it.text("role") == "ACTIVE").map(|mut it| it.pull("purpose")).collect()
        }
        // The projects whose subnetworks this one may use.
        "hosts" => json!([name.project(), shared_vpc::host_of(tx).map(|host| host.leaf().to_string())]),
        "maintenanceHours" => json!(maintenance_hours(document.at("maintenancePolicy.window.recurringWindow"))),
        _ => {
            debug_assert!(false, "no fact is named {fact}");
            Value::Null
        }
    })
}

fn count<'a>(items: impl IntoIterator<Item = &'a Value>, counts: impl Fn(&Value) -> bool) -> Value {
    items.into_iter().filter(|item| counts(item)).count().into()
}

/// The Compute resource that a link leads to, with the `project` and `region` that its name has.
pub(super) fn follow(subject: Subject, link: &str) -> Value {
    let Some(name) = references::parse(subject.name, link) else { return Value::Null };
    let tx = subject.tx;
    let mut found = images::in_family(tx, &name).or_else(|| engine::find(tx, &name)).unwrap_or_default();
    let is_own = name.project() == tx.project.number.to_string();
    found.put("project", if is_own { subject.name.project() } else { name.project() });
    found.put("region", name.region());
    found
}

/// Whether a service account's address, or a relative name, is not known to stand for nothing.
pub(super) fn may_exist(subject: Subject, text: &str) -> bool {
    let project = subject.name.project();
    let name = match text.split_once('@') {
        Some((_, domain)) if domain.strip_suffix(".iam.gserviceaccount.com") == Some(project) => {
            format!("projects/{project}/serviceAccounts/{text}")
        }
        _ => text.split("/cryptoKeyVersions/").next().unwrap_or_default().into(),
    };
    name.project() != project || subject.tx.exists(&name)
}

/// The most hours that a daily or weekly window can offer in 32 days.
fn maintenance_hours(window: &Value) -> Option<f64> {
    let time = |field| window.at("window").text(field).parse::<Timestamp>().ok();
    let hours = time("endTime")?.duration_since(time("startTime")?).as_secs_f64() / 3600.0;
    let part = |key| window.text("recurrence").split(';').find_map(|part| part.strip_prefix(key));
    let times = match (part("FREQ=")?, part("BYDAY=")) {
        ("DAILY", _) => 32,
        ("WEEKLY", days) => 5 * days.map_or(1, |days| days.split(',').count()),
        _ => return None,
    };
    Some(hours * times as f64)
}
