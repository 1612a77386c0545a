//! Writes `docs/coverage.md` from the registry, and fails if the committed page is out of date.

use super::{Support, compute, container, support};
use crate::spec::{self, Api, Method};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const INTRODUCTION: &str = "\
# Coverage

This page is generated from the method registry by `UPDATE_GENERATED=1 cargo test`.

- A **modelled** method belongs to a resource with rules of its own: defaults, checks and side effects.
- A **generic** method stores and returns what it is given, with names, links, fingerprints, references, in-use checks
  and operations handled as for every other.
- An **unimplemented** method is routed, and answers 501 with its id.

Container's `zones` and `locations` routes share an id and count once.

| API | Methods | Modelled | Generic | Unimplemented | Served |
|---|--:|--:|--:|--:|--:|
";

fn level(api: &Api, method: &Method) -> usize {
    let support = match api.name {
        "compute" => compute::lookup(method).map(|(support, _)| support),
        "container" => container::support(method),
        _ => support::support(method),
    };
    [Some(Support::Modelled), Some(Support::Generic), None].iter().position(|level| *level == support).unwrap()
}

fn page() -> String {
    let mut page = INTRODUCTION.to_string();
    let mut details: BTreeMap<&str, BTreeMap<&str, [BTreeSet<&str>; 3]>> = BTreeMap::new();
    for api in spec::apis() {
        let mut ids: [BTreeSet<&str>; 3] = Default::default();
        for method in api.methods() {
            let collection = method.id.rsplit('.').nth(1).unwrap();
            details.entry(api.name).or_default().entry(collection).or_default()[level(api, method)]
                .insert(method.action());
            ids[level(api, method)].insert(method.id);
        }
        let [modelled, generic, missing] = ids.map(|ids| ids.len());
        let all = modelled + generic + missing;
        let share = 100.0 * (all - missing) as f64 / all as f64;
        writeln!(page, "| {} {} | {all} | {modelled} | {generic} | {missing} | {share:.1}% |", api.name, api.version)
            .unwrap();
    }
    for (api, collections) in details {
        writeln!(page, "\n## {api}\n\n| Collection | Modelled | Generic | Unimplemented |\n|---|---|---|---|").unwrap();
        for (collection, levels) in collections {
            writeln!(
                page,
                "| {collection} | {} |",
                levels.map(|actions| Vec::from_iter(actions).join(", ")).join(" | ")
            )
            .unwrap();
        }
    }
    page
}

#[test]
fn the_coverage_page_is_current() {
    crate::generated::assert_current("docs/coverage.md", &page());
}

#[test]
fn every_container_method_is_served() {
    for api in spec::versions("container") {
        let missing: Vec<_> = api.methods().iter().filter(|m| container::support(m).is_none()).map(|m| m.id).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
