//! Reads the part of an API's manifest that says how it behaves. The rest reaches the build through `openapi/`.

use super::Standard;
use super::kind::Kind;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/manifests");

/// By the API's name. Each is parsed when its API is first used.
static PARSED: LazyLock<BTreeMap<&str, OnceLock<Manifest>>> = LazyLock::new(|| {
    let apis = fauxzone_model::spec::apis().iter();
    apis.map(|api| (api.name, OnceLock::new())).collect()
});

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pub package: String,
    pub collections: BTreeMap<String, Kind>,
}

fn text_of(api: &str) -> &'static str {
    let file = FILES.get_file(format!("{api}.yaml"));
    let text = file.and_then(|file| file.contents_utf8());
    text.expect("every API has a manifest")
}

impl Standard {
    pub(super) fn manifest(&self) -> &'static Manifest {
        PARSED[self.name].get_or_init(|| self.parse_manifest())
    }

    fn parse_manifest(&self) -> Manifest {
        let mut manifest: Manifest =
            serde_saphyr::from_str(text_of(self.name)).expect("the built-in manifests are valid");
        for (collection, hooks) in self.hooks {
            let kind = manifest.collections.get_mut(*collection);
            kind.expect("hooks are for a collection of the manifest")
                .hooks = *hooks;
        }
        manifest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fauxzone_model::spec::{self, Method};
    use fauxzone_model::world::Json;
    use serde_json::Value;
    use std::fs;

    fn names() -> Vec<&'static str> {
        let files = FILES.files().map(|file| file.path().to_str().unwrap());
        files
            .filter_map(|file| file.strip_suffix(".yaml"))
            .collect()
    }

    #[test]
    fn each_description_was_generated_from_its_manifest_as_it_is_now() {
        const ADVICE: &str = "regenerate it with xtask/generate_openapi.py";
        for name in names() {
            let mut settings: Value = serde_saphyr::from_str(text_of(name)).unwrap();
            settings.pull("package");
            settings.pull("collections");
            let versions = settings.entries("versions").count();
            assert_eq!(spec::versions(name).count(), versions, "{name}: {ADVICE}");
            for api in spec::versions(name) {
                let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../openapi");
                let text = fs::read(format!("{folder}/{name}.{}.json", api.version)).unwrap();
                let description: Value = serde_json::from_slice(&text).unwrap();
                assert_eq!(
                    description.at("info.x-manifest"),
                    &settings,
                    "{name}: {ADVICE}"
                );
            }
        }
    }

    #[test]
    fn each_collection_has_a_described_get_and_a_valid_pattern_of_ids() {
        for name in names() {
            for (collection, kind) in Standard::new(name).parse_manifest().collections {
                let suffix = format!(".{collection}.get");
                let is_get = |method: &Method| method.is_described && method.id.ends_with(&suffix);
                let has_get = spec::versions(name).any(|api| api.methods().iter().any(is_get));
                assert!(
                    has_get,
                    "{name} has no described method that ends in {suffix}"
                );
                assert!(!kind.id_pattern().is_match(""), "{name} {collection}");
            }
        }
    }
}
