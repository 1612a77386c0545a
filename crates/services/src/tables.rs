//! Checks every path in the JSON tables and the tables of verbs against the schemas, where a misspelt one would do nothing.

use super::compute::verbs::Verb;
use super::compute::{self, rules};
use super::{container, history};
use fauxzone_model::spec::{self, Api, Shape, Type};
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

/// The types that a value has in the versions and scopes of its API.
type Types = Vec<(&'static Api, Type)>;

fn resources(api: &str, collection: &str) -> Types {
    let gets =
        spec::versions(api).flat_map(|api| api.methods().iter().map(move |method| (api, method)));
    let is_its = |path: &str| {
        if path.ends_with('}') {
            path.collection() == collection
        } else {
            path.leaf() == collection
        }
    };
    gets.filter(|(_, get)| get.action() == "get" && is_its(get.path))
        .map(|(api, get)| (api, get.response))
        .collect()
}

#[track_caller]
fn follow(types: &Types, path: &str) -> Types {
    let step = |(api, of): (&'static Api, Type), key: &str| match of.shape() {
        Shape::Map(item) => Some((api, item)),
        Shape::List(item) if key.parse::<usize>().is_ok() => Some((api, item)),
        _ => Some((api, api.schema(of.item())?.field(key)?.of)),
    };
    let found: Types = types
        .iter()
        .filter_map(|start| path.split('.').try_fold(*start, step))
        .collect();
    let schema = types
        .first()
        .and_then(|(api, of)| api.schema(of.item()))
        .map(|schema| schema.name);
    assert!(!found.is_empty(), "{schema:?} has no `{path}`");
    found
}

/// Checks a tree in the notation of [`Json::fill_defaults`].
fn check_defaults(types: &Types, defaults: &Value) {
    for (key, default) in defaults.entries("") {
        let inner = follow(types, key.trim_end_matches("[]").trim_end_matches('?'));
        if default.is_object() {
            check_defaults(&inner, default);
        } else {
            assert_eq!(spec::misfit(default, &inner), None, "{key}");
        }
    }
}

#[test]
fn computes_rules_name_fields_that_exist() {
    for (collection, rules) in rules::ALL.iter() {
        let types = resources("compute", collection);
        assert!(!types.is_empty(), "{collection}");
        check_defaults(&types, &rules.defaults);
        let lists = [
            &rules.required,
            &rules.immutable,
            &rules.fractions,
            &rules.cidrs,
            &rules.same_region,
            &rules.secret,
            &rules.fingerprinted,
        ];
        let keys = rules
            .ranges
            .keys()
            .chain(rules.longest.keys())
            .chain(rules.leads_to.keys());
        for path in lists
            .into_iter()
            .chain(&rules.exclusive)
            .flatten()
            .chain(keys)
        {
            follow(&types, path);
        }
        for (list, key) in &rules.unique {
            follow(&types, &format!("{list}.{key}"));
        }
        for other in rules.leads_to.values().flatten() {
            assert!(!resources("compute", other).is_empty(), "{other}");
        }
        for state in rules
            .states
            .iter()
            .flat_map(|states| [&states.creating, &states.ready, &states.deleting])
        {
            assert_eq!(
                spec::misfit(&state.as_str().into(), &follow(&types, "status")),
                None,
                "{collection}"
            );
        }
        let methods = || {
            spec::versions("compute")
                .flat_map(Api::methods)
                .filter(|it| compute::collection_of(it) == collection)
        };
        for named in rules
            .done_at_once
            .iter()
            .chain(rules.operation_types.keys())
        {
            assert!(
                methods().any(|method| method.id == named || method.action() == named),
                "{collection} {named}"
            );
        }
        for key in &rules.verbatim {
            assert!(
                types.iter().any(|(api, of)| holds_key(api, *of, key, 4)),
                "{collection} {key}"
            );
        }
    }
}

fn holds_key(api: &Api, of: Type, key: &str, depth: usize) -> bool {
    let mut fields = api
        .schema(of.item())
        .into_iter()
        .flat_map(|schema| &schema.fields);
    depth > 0 && fields.any(|field| field.name == key || holds_key(api, field.of, key, depth - 1))
}

#[test]
fn computes_tabled_verbs_read_and_write_fields_that_exist() {
    for api in spec::versions("compute") {
        for method in api.methods() {
            let (resource, request) = (
                resources("compute", compute::collection_of(method)),
                vec![(api, method.request)],
            );
            let (written, read) = match compute::lookup(method) {
                Some(Verb::Copy(fields)) => (fields.to_vec(), fields.to_vec()),
                Some(Verb::Set(field) | Verb::Merge(field)) => (vec![field], Vec::new()),
                Some(Verb::Add(list, from) | Verb::Remove(list, from)) => (vec![list], vec![from]),
                _ => continue,
            };
            written
                .iter()
                .for_each(|path| drop(follow(&resource, path)));
            read.iter().for_each(|path| drop(follow(&request, path)));
        }
    }
}

#[test]
fn containers_defaults_name_fields_that_exist() {
    let (cluster, pool) = (
        resources("container", "clusters"),
        resources("container", "nodePools"),
    );
    for (section, defaults) in container::defaults("").entries("") {
        let list = |path| {
            assert_eq!(
                spec::misfit(defaults, &follow(&cluster, path)),
                None,
                "{section}"
            )
        };
        match section.as_str() {
            "autopilot" | "cluster" => check_defaults(&cluster, defaults),
            "autoscaling" => check_defaults(&follow(&cluster, "autoscaling"), defaults),
            "clusterFromVersion" => defaults
                .entries("")
                .for_each(|(_, newer)| check_defaults(&cluster, newer)),
            "pool" => check_defaults(&pool, defaults),
            "autoprovisioningScopes" | "oauthScopes" => list("nodeConfig.oauthScopes"),
            "loggingComponents" => list("loggingConfig.componentConfig.enableComponents"),
            "monitoringComponents" => list("monitoringConfig.componentConfig.enableComponents"),
            other => panic!("nothing checks `{other}`"),
        }
    }
}

#[test]
fn the_history_names_fields_that_exist() {
    for change in history::CHANGES.iter() {
        let types: Types = ["compute", "container"]
            .iter()
            .flat_map(|api| resources(api, &change.collection))
            .collect();
        for path in change
            .before
            .remove
            .iter()
            .chain(change.before.set.keys())
            .chain(change.condition.keys())
        {
            follow(&types, path);
        }
    }
}
