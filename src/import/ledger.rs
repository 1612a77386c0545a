//! What is known of each resource, before the current command changed anything and since.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::exchange::is_create;
use super::history::Entry;
use super::observations::{Observation, spell_as_stored};
use fauxzone_model::world::{Json, Name};
use fauxzone_services::Call;
use fauxzone_services::adoption::{getter, name_by_id};

#[derive(Clone)]
enum Known {
    Gone,
    There(Observation),
}

#[derive(Default)]
struct Record {
    /// A pool's place in its cluster's list.
    order: usize,
    before: Option<Known>,
    /// Whether `before` comes from the current command.
    is_fresh: bool,
    after: Option<Known>,
    /// The method with which the current command made it.
    maker: Option<&'static str>,
    manager: Option<String>,
}

#[derive(Default)]
pub(super) struct Ledger {
    records: BTreeMap<String, Record>,
    /// Whether the current command has had a write accepted.
    has_written: bool,
    pub bytes: usize,
}

/// The cloud that a scenario starts from.
#[derive(Default)]
pub(super) struct Start {
    /// In the order of their names, but for a cluster's pools.
    pub seen: Vec<Observation>,
    /// What must not exist: it answered 404, or the last command had yet to make it.
    pub absent: BTreeSet<String>,
    /// Those of `absent` that answered 404 and were not made.
    pub missing: BTreeSet<String>,
    /// Those of `seen` that the last command made, with the method.
    pub made: BTreeMap<String, &'static str>,
    /// The manager of each instance that one listed.
    pub managers: BTreeMap<String, String>,
}

/// Roughly the length of a value's text.
pub(super) fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 4,
        Value::Array(items) => 4 + items.iter().map(size).sum::<usize>(),
        Value::Object(fields) => {
            4 + fields
                .iter()
                .map(|(key, field)| key.len() + size(field))
                .sum::<usize>()
        }
        _ => 8,
    }
}

/// The fields that a create asked for.
pub(super) fn asked_for(call: &Call) -> Value {
    let wrapped = ["cluster", "nodePool", "serviceAccount"]
        .into_iter()
        .map(|key| call.body.at(key));
    let mut fields = wrapped
        .filter(|_| call.api.name != "compute")
        .find(|it| it.is_object())
        .unwrap_or(&call.body)
        .clone();
    fields.pull("nodePools");
    spell_as_stored(&mut fields);
    fields
}

fn cluster_of(name: &str) -> Option<&str> {
    name.pool().map(|_| name.parent().parent())
}

/// What is made along with a resource: a pool's managers, or an instance's own disk.
fn companions(observation: &Observation) -> Vec<String> {
    let disks = observation
        .fields
        .list("disks")
        .iter()
        .map(|disk| disk.text("source"));
    let managers = observation
        .fields
        .list("instanceGroupUrls")
        .iter()
        .map(|link| link.text(""));
    disks
        .filter(|disk| disk.leaf() == observation.name.leaf())
        .chain(managers)
        .map(|link| link.relative().into())
        .collect()
}

impl Ledger {
    fn record(&mut self, name: &str) -> &mut Record {
        self.records.entry(name.into()).or_insert_with(|| {
            self.bytes += 200 + name.len();
            Record::default()
        })
    }

    /// The call with which the current command made a resource, or the cluster that it is in.
    pub fn maker<'a>(&self, name: &'a str) -> Option<(&'static str, &'a str)> {
        [Some(name), cluster_of(name)]
            .into_iter()
            .flatten()
            .find_map(|name| Some((self.records.get(name)?.maker?, name)))
    }

    fn note(&mut self, name: &str, known: Known) {
        if getter(name).is_none() {
            return;
        }
        let (is_made, has_written) = (self.maker(name).is_some(), self.has_written);
        let record = self.record(name);
        let slot = if is_made || (has_written && record.is_fresh) {
            &mut record.after
        } else {
            &mut record.before
        };
        let weight = |known: &Option<Known>| {
            if let Some(Known::There(observation)) = known {
                size(&observation.fields)
            } else {
                0
            }
        };
        let old = weight(slot);
        *slot = Some(match (known, slot.take()) {
            (Known::There(observation), Some(Known::There(earlier))) => {
                Known::There(observation.after(earlier))
            }
            (known, _) => known,
        });
        let new = weight(slot);
        record.is_fresh |= !is_made;
        self.bytes = (self.bytes + new).saturating_sub(old);
    }

    pub fn see(&mut self, observation: Observation) {
        self.note(&observation.name.clone(), Known::There(observation));
    }

    pub fn miss(&mut self, name: &str) {
        self.note(name, Known::Gone);
    }

    /// Notes that a resource exists, unless it has been seen to.
    pub fn suppose(&mut self, name: &str, fields: Value) {
        let known = self
            .records
            .get(name)
            .and_then(|record| record.after.as_ref().or(record.before.as_ref()));
        if let Some(route) = getter(name).filter(|_| !matches!(known, Some(Known::There(_)))) {
            self.see(Observation {
                name: name.into(),
                api: route.api,
                fields,
                is_partial: true,
            });
        }
    }

    pub fn manage(&mut self, instance: &str, manager: &str) {
        if getter(instance).is_some() {
            self.record(instance).manager = Some(manager.into());
        }
    }

    /// Notes the order of the pools among one reply's observations. A whole cluster has no others.
    pub fn list_pools(&mut self, observations: &[Observation]) {
        for (order, pool) in observations
            .iter()
            .filter(|observation| observation.name.pool().is_some() && observations.len() > 1)
            .enumerate()
        {
            self.record(&pool.name).order = order;
        }
        let listed: BTreeSet<_> = observations
            .iter()
            .map(|observation| &observation.name)
            .collect();
        for cluster in observations.iter().filter(|observation| {
            observation.name.collection() == "clusters" && !observation.is_partial
        }) {
            let prefix = format!("{}/nodePools/", cluster.name);
            let pools = self
                .records
                .range(prefix.clone()..)
                .map(|(name, _)| name)
                .take_while(|it| it.starts_with(&prefix));
            let unlisted: Vec<_> = pools
                .filter(|pool| !listed.contains(pool))
                .cloned()
                .collect();
            unlisted.iter().for_each(|pool| self.miss(pool));
        }
    }

    /// Notes a write that was accepted.
    pub fn change(&mut self, call: &Call) {
        if getter(&call.resource).is_some() && is_create(call) {
            let record = self.record(&call.resource);
            (record.maker, record.after) = (Some(call.method.id), None);
        } else if self.maker(&call.resource).is_none() {
            self.suppose(&call.resource, Value::Object(Default::default()));
        }
        self.has_written = true;
    }

    /// Makes the end of a command, which made these calls, the start of the next.
    pub fn next_command(&mut self, entries: &[Entry]) {
        let done = entries
            .iter()
            .filter(|entry| entry.is_accepted() && entry.failure().is_none());
        let last: BTreeMap<_, _> = done
            .map(|entry| (&entry.call().resource, entry.call()))
            .collect();
        for (name, call) in last {
            let is_unread = self
                .records
                .get(name)
                .is_some_and(|record| record.after.is_none());
            if call.action() == "delete" {
                let below = self
                    .records
                    .range(name.clone()..)
                    .map(|(it, _)| it)
                    .take_while(|it| it.starts_with(name));
                let gone: Vec<_> = below
                    .filter(|it| *it == name || cluster_of(it) == Some(name))
                    .cloned()
                    .collect();
                gone.iter()
                    .for_each(|name| self.record(name).after = Some(Known::Gone));
            } else if is_create(call) && is_unread {
                self.record(name).before = None;
                self.suppose(name, asked_for(call));
            }
        }
        for record in self.records.values_mut() {
            // A name that was free before a create says nothing of what a failed one has left.
            let before = record.before.take().filter(|_| record.maker.is_none());
            (record.before, record.is_fresh, record.maker) =
                (record.after.take().or(before), false, None);
        }
        self.has_written = false;
    }

    /// The cloud as the last command found it, and with it what that command made and was seen to.
    pub fn start(&self, entries: &[Entry]) -> Start {
        let went_wrong = |entry: &&Entry| match entry.reply() {
            Some(reply) => {
                entry.failure().is_some()
                    || (reply.is_error() && reply.status != 404 && !entry.recovered)
            }
            None => !entry.recovered,
        };
        let creates = entries
            .iter()
            .filter(|entry| is_create(entry.call()) && entry.is_accepted());
        let failed: BTreeSet<_> = creates
            .filter(went_wrong)
            .map(|entry| &*entry.call().resource)
            .collect();
        let is_failure = entries.iter().any(|entry| went_wrong(&entry));

        let (mut start, mut records) = (Start::default(), Vec::from_iter(&self.records));
        records.sort_by_key(|(name, record)| {
            (
                cluster_of(name).unwrap_or(name),
                name.pool().map(|_| record.order),
            )
        });
        for (name, record) in records {
            let has_failed = [Some(&**name), cluster_of(name)]
                .into_iter()
                .flatten()
                .any(|it| failed.contains(it));
            // A client that looked before it made the resource will look again when the command is repeated.
            let is_looked_for =
                record.before.is_some() && cluster_of(name).and_then(|it| self.maker(it)).is_none();
            match (&record.before, &record.after, self.maker(name)) {
                (Some(Known::There(observation)), ..) => start.seen.push(observation.clone()),
                (_, Some(Known::There(observation)), Some(_))
                    if !(has_failed || (is_looked_for && is_failure)) =>
                {
                    start.seen.push(observation.clone());
                    start
                        .made
                        .extend(record.maker.map(|maker| (name.clone(), maker)));
                }
                (Some(Known::Gone), None | Some(Known::Gone), None) if record.is_fresh => {
                    start.missing.insert(name.clone());
                    start.absent.insert(name.clone());
                }
                (None, None, None) => {}
                (_, after, _) => {
                    start.absent.insert(name.clone());
                    if let Some(Known::There(observation)) = after {
                        start.absent.extend(companions(observation));
                    }
                }
            }
            start.managers.extend(
                record
                    .manager
                    .clone()
                    .map(|manager| (name.clone(), manager)),
            );
        }
        // A pool that answered cannot outlive a cluster that then did not.
        let is_absent = |name: &str| start.absent.contains(name);
        start.seen.retain(|observation| {
            !is_absent(&observation.name) && !cluster_of(&observation.name).is_some_and(is_absent)
        });
        name_by_id(
            start
                .seen
                .iter_mut()
                .map(|observation| &mut observation.name),
        );
        start
    }
}
