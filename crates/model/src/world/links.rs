//! Which projects mention which. A step in one can read or change another that it mentions, so their steps must run
//! in one order of time, whichever of them is looked at.

use foldhash::HashMap;
use memchr::memmem::Finder;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

pub type Ids = Arc<BTreeSet<Arc<str>>>;

/// A link stays when its last mention has gone. That costs a little waiting at most, and changes no result.
#[derive(Default)]
pub(super) struct Links {
    referrers: HashMap<Arc<str>, Ids>,
    /// For each project that has links, all that they lead to in either direction, itself included.
    linked_sets: HashMap<Arc<str>, Ids>,
}

impl Links {
    /// The projects that mention this one.
    pub fn referrers(&self, id: &str) -> Option<Ids> {
        self.referrers.get(id).cloned()
    }

    pub fn linked_projects(&self, id: &str) -> Option<Ids> {
        self.linked_sets.get(id).cloned()
    }

    pub fn add(&mut self, from: &Arc<str>, to: &Arc<str>) {
        let referrers = Arc::make_mut(self.referrers.entry(to.clone()).or_default());
        let is_new = referrers.insert(from.clone());
        if !is_new {
            return;
        }
        let mut merged = BTreeSet::from([from.clone(), to.clone()]);
        for id in [from, to] {
            if let Some(linked) = self.linked_sets.get(id) {
                merged.extend(linked.iter().cloned());
            }
        }
        let merged = Arc::new(merged);
        for id in merged.iter() {
            self.linked_sets.insert(id.clone(), merged.clone());
        }
    }
}

/// The projects that a stored document mentions.
pub(super) fn mentions(json: &str) -> impl Iterator<Item = &str> {
    const START: &str = "projects/";
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(START));
    FINDER.find_iter(json.as_bytes()).map(|at| {
        let rest = &json[at + START.len()..];
        let end = rest.bytes().position(|byte| matches!(byte, b'/' | b'"'));
        &rest[..end.unwrap_or_default()]
    })
}
