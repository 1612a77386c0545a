//! Every API that is served.

use super::core::availability::Availability;
use super::core::{Service, Tx};
use super::{apis, compute, container, platform, storage};
use fauxzone_model::spec::Api;
use fauxzone_model::world::{self, Catalogue, Mark};
use serde_json::Value;

/// A new project is seeded by each, in this order.
static SERVICES: &[&dyn Service] = &[
    &compute::Compute,
    &container::Container,
    &apis::accounts::IAM,
    &apis::accounts::CREDENTIALS,
    &apis::kms::API,
    &apis::projects::BILLING,
    &apis::projects::RESOURCE_MANAGER,
    &apis::secrets::API,
    &apis::service_usage::API,
    &apis::topics::API,
    &platform::certificates::API,
    &platform::cloud_run::API,
    &platform::connectivity::API,
    &platform::connectors::API,
    &platform::dns::API,
    &platform::fleets::API,
    &platform::iap::API,
    &platform::network_security::API,
    &platform::network_services::API,
    &platform::org_policy::API,
    &platform::repositories::API,
    &platform::service_directory::API,
    &platform::service_networking::API,
    &storage::API,
];

fn named(name: &str) -> Option<&'static dyn Service> {
    SERVICES
        .iter()
        .copied()
        .find(|service| service.name() == name)
}

pub fn service(api: &Api) -> &'static dyn Service {
    named(api.name).expect("every description has a service")
}

/// Lets a transaction reach the services.
pub fn begin<'a>(tx: world::Tx<'a>, availability: &'a dyn Availability) -> Tx<'a> {
    Tx::new(tx, SERVICES, availability)
}

/// Indexes a resource of a snapshot.
pub fn index(
    catalogue: &Catalogue,
    api: &str,
    name: &str,
    document: &Value,
) -> Option<(&'static str, Vec<Mark>)> {
    named(api).map(|service| (service.name(), service.index(catalogue, name, document)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Call;
    use fauxzone_model::spec;
    use fauxzone_model::world::Name;
    use std::collections::HashMap;
    use std::path::Path;

    /// Resources are stored by name, so an API whose names another has must spell them differently in its `subject`.
    #[test]
    fn no_two_apis_store_resources_under_one_name() {
        let mut owners = HashMap::new();
        for api in spec::apis() {
            let stored = |method: &&spec::Method| {
                method.action() == "get" && service(api).support(method).is_some()
            };
            for method in api.methods().iter().filter(stored) {
                let path: Vec<_> = method
                    .path
                    .split('/')
                    .map(|part| if part.starts_with('{') { "*" } else { part })
                    .collect();
                let route = spec::Route {
                    api,
                    method,
                    path: &path.join("/"),
                };
                let shape = Call::new(
                    service(api),
                    &route,
                    std::iter::empty::<(&str, &str)>(),
                    Ok(Value::Null),
                )
                .resource;
                let owner = *owners.entry(shape).or_insert(api.name);
                // The project is one resource that several APIs show, and operations have random ids.
                assert!(
                    owner == api.name
                        || ["projects", "operations"].contains(&method.path.collection()),
                    "{}",
                    method.id
                );
            }
        }
    }

    fn sources(folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        entries
            .flat_map(|path| {
                if path.is_dir() {
                    sources(&path)
                } else {
                    vec![std::fs::read_to_string(path).unwrap()]
                }
            })
            .collect()
    }

    #[test]
    fn each_layer_knows_only_those_below_it() {
        let layers: [(&str, &[&str]); 8] = [
            ("core", &["core"]),
            ("standard", &["core", "standard"]),
            ("apis", &["core", "standard", "apis"]),
            ("storage", &["core", "standard", "storage"]),
            ("validation", &["core", "validation"]),
            ("compute", &["core", "validation", "apis", "compute"]),
            ("platform", &["core", "standard", "compute", "platform"]),
            ("container", &["core", "validation", "compute", "container"]),
        ];
        let import = regex_lite::Regex::new(r"(?:crate|super::super)::(\{|\w+)").unwrap();
        for (layer, known) in layers {
            let files = sources(
                &Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("src")
                    .join(layer),
            );
            assert!(!files.is_empty());
            for source in files {
                for found in import.captures_iter(&source) {
                    assert!(known.contains(&&found[1]), "{layer} has `{}`", &found[0]);
                }
                if matches!(layer, "core" | "standard") {
                    assert!(
                        !source.contains("is_compute") && !source.contains("_LINK"),
                        "{layer}"
                    );
                    for api in spec::apis() {
                        assert!(
                            !source.contains(&format!("\"{}", api.name)),
                            "{layer} names {}",
                            api.name
                        );
                    }
                }
            }
        }
    }
}
