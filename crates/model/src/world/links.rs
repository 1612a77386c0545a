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
    pub fn referrers(&self, id: &str) -> Option<Ids> {
        self.referrers.get(id).cloned()
    }

    pub fn linked_projects(&self, id: &str) -> Option<Ids> {
        self.linked_sets.get(id).cloned()
    }

    pub fn add(&mut self, from: &Arc<str>, to: &Arc<str>) {
        if !Arc::make_mut(self.referrers.entry(to.clone()).or_default()).insert(from.clone()) {
            return;
        }
        let mut linked_set = BTreeSet::from([from.clone(), to.clone()]);
        linked_set.extend(
            [from, to]
                .into_iter()
                .filter_map(|id| self.linked_sets.get(id))
                .flat_map(|ids| ids.iter().cloned()),
        );
        let linked_set = Arc::new(linked_set);
        self.linked_sets
            .extend(linked_set.iter().map(|id| (id.clone(), linked_set.clone())));
    }
}

/// The projects that a stored document mentions.
pub(super) fn mentions(json: &str) -> impl Iterator<Item = &str> {
    const START: &str = "projects/";
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(START));
    FINDER.find_iter(json.as_bytes()).map(|at| {
        let rest = &json[at + START.len()..];
        &rest[..rest
            .bytes()
            .position(|byte| matches!(byte, b'/' | b'"'))
            .unwrap_or_default()]
    })
}
