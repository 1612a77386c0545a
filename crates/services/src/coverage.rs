//! Writes `docs/coverage.md` from the registry, and fails if the committed page is out of date.

use super::core::Support;
use super::service;
use fauxzone_model::spec::{self, Api, Method};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const INTRODUCTION: &str = "\
# Coverage

This page is generated from the method registry by `UPDATE_GENERATED=1 cargo test`.

- A **modelled** method has code for what it does to its kind of resource: a verb of its own, or the checks and side
  effects of a create or a change.
- A **generic** method is served by an engine, as for every other kind. Names, links, fingerprints, references, in-use
  checks and operations are handled, and so are the defaults and limits that a table gives. Plain reads, deletes,
  labels and IAM policies are generic even where the resource is modelled.
- An **unimplemented** method is routed, and answers 501 with its id.

Every method of each API's Discovery document counts. Container's `zones` and `locations` routes share an id and count
once.

| API | Methods | Modelled | Generic | Unimplemented | Served |
|---|--:|--:|--:|--:|--:|
";

fn level(api: &Api, method: &Method) -> usize {
    let support = if method.is_described {
        service(api).support(method)
    } else {
        None
    };
    [Some(Support::Modelled), Some(Support::Generic), None]
        .iter()
        .position(|level| *level == support)
        .unwrap()
}

fn page() -> String {
    let mut page = INTRODUCTION.to_string();
    let mut details: BTreeMap<&str, BTreeMap<&str, [BTreeSet<&str>; 3]>> = BTreeMap::new();
    for api in spec::apis() {
        let mut ids: [BTreeSet<&str>; 3] = Default::default();
        for method in api.methods() {
            let collection = method.id.rsplit('.').nth(1).unwrap();
            details
                .entry(api.name)
                .or_default()
                .entry(collection)
                .or_default()[level(api, method)]
            .insert(method.action());
            ids[level(api, method)].insert(method.id);
        }
        let [modelled, generic, missing] = ids.map(|ids| ids.len());
        let all = modelled + generic + missing;
        let share = 100.0 * (all - missing) as f64 / all as f64;
        writeln!(
            page,
            "| {} {} | {all} | {modelled} | {generic} | {missing} | {share:.1}% |",
            api.name, api.version
        )
        .unwrap();
    }
    for (api, collections) in details {
        writeln!(
            page,
            "\n## {api}\n\n| Collection | Modelled | Generic | Unimplemented |\n|---|---|---|---|"
        )
        .unwrap();
        for (collection, levels) in collections {
            writeln!(
                page,
                "| {collection} | {} |",
                levels
                    .map(|actions| Vec::from_iter(actions).join(", "))
                    .join(" | ")
            )
            .unwrap();
        }
    }
    page
}

#[test]
fn the_coverage_page_is_current() {
    xtask::generated::assert_current("docs/coverage.md", &page());
}

#[test]
fn every_container_method_is_served() {
    for api in spec::versions("container") {
        let missing: Vec<_> = api
            .methods()
            .iter()
            .filter(|m| service(api).support(m).is_none())
            .map(|m| m.id)
            .collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
