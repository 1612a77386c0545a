//! One project's resources, in name order, with an index that spares every request a scan.

use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Bound;
use std::sync::Arc;

/// A fact about a resource by which it can be found.
#[derive(Hash)]
pub(crate) enum Tag<'a> {
    /// It refers to the resource of this name.
    Uses(&'a str),
    Owner(&'a str),
    Id(&'a str),
    /// It holds an address in a subnetwork, or an external one if that name is empty.
    Address(&'a str, &'a str),
    /// It is the operation that this `requestId` started.
    Request(&'a str),
    /// It is an unfinished operation on the resource of this name.
    Running(&'a str),
}

impl Tag<'_> {
    /// The index keeps only this hash: among ten million tags the chance of any collision is below 1 in 100,000.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// The resource, with the fields of every API version.
    pub json: Arc<str>,
    /// The resource that made this one and takes it along when deleted.
    pub owner: Option<Arc<str>>,
    /// What the service remembers but the resource does not show, such as an IAM policy.
    pub notes: Option<Arc<Value>>,
    pub tags: Arc<[u64]>,
}

impl Record {
    pub fn document(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Store {
    /// Hashed, because names share long prefixes that a tree would compare again at every level.
    records: HashMap<Arc<str>, Record>,
    order: BTreeSet<Arc<str>>,
    index: BTreeSet<(u64, Arc<str>)>,
}

impl Store {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn get(&self, name: &str) -> Option<&Record> {
        self.records.get(name)
    }

    /// Sets or removes a record, and returns the one it replaces.
    pub fn replace(&mut self, name: &str, record: Option<Record>) -> (Arc<str>, Option<Record>) {
        let (name, old) = match self.records.remove_entry(name) {
            Some((name, old)) => (name, Some(old)),
            None => (name.into(), None),
        };
        let same_tags = old.as_ref().zip(record.as_ref()).is_some_and(|(a, b)| a.tags == b.tags && a.owner == b.owner);
        if !same_tags {
            for key in old.iter().flat_map(keys) {
                self.index.remove(&(key, name.clone()));
            }
            self.index.extend(record.iter().flat_map(keys).map(|key| (key, name.clone())));
        }
        match (&old, &record) {
            (None, Some(_)) => drop(self.order.insert(name.clone())),
            (Some(_), None) => drop(self.order.remove(&name)),
            _ => {}
        }
        self.records.extend(record.map(|record| (name.clone(), record)));
        (name, old)
    }

    /// The records whose names start with `prefix` and sort after `after`.
    pub fn scan<'a>(
        &'a self,
        prefix: &'a str,
        after: &str,
    ) -> impl Iterator<Item = (&'a Arc<str>, &'a Record)> + use<'a> {
        let start = if after >= prefix { Bound::Excluded(after) } else { Bound::Included(prefix) };
        let names = self.order.range::<str, _>((start, Bound::Unbounded));
        names.take_while(move |name| name.starts_with(prefix)).filter_map(|name| self.records.get_key_value(name))
    }

    pub fn tagged<'a>(&'a self, tag: &Tag) -> impl Iterator<Item = &'a Arc<str>> + use<'a> {
        let key = tag.key();
        self.index.range((key, Arc::default())..).take_while(move |entry| entry.0 == key).map(|entry| &entry.1)
    }
}

fn keys(record: &Record) -> impl Iterator<Item = u64> {
    record.tags.iter().copied().chain(record.owner.as_deref().map(|owner| Tag::Owner(owner).key()))
}
