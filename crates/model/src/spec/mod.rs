//! Methods, routes and schemas, as `openapi/` describes them. Nothing here knows what a method does.

mod conform;
mod document;
mod index;
pub mod memo;
mod numbers;
mod prune;
mod render;
mod routes;
pub mod rpc;
mod stored_names;
mod text;
pub mod wire;

pub use conform::{Mismatch, Problem, camel_case, misfit, snake_case};
pub use document::Document;
pub use prune::prune;
pub use routes::{Route, RouteError, plain_host, route};
pub use text::Text;

use crate::world::Name;
use index::Index;
use std::sync::OnceLock;

/// The prefix of every stored Compute link.
pub const COMPUTE_LINK: &str = "https://www.googleapis.com/compute/v1/";
/// The prefix of every stored Container link.
pub const CONTAINER_LINK: &str = "https://container.googleapis.com/v1/";

/// One version of one API.
pub struct Api {
    pub name: &'static str,
    pub version: &'static str,
    pub host: &'static str,
    /// Where the API is served when the request does not name one of Google's hosts.
    pub plain_base: &'static str,
    pub manifest: Manifest,
    /// The index that the build script wrote, which is parsed at first use.
    source: &'static str,
    index: OnceLock<Index>,
    numbers: OnceLock<numbers::Numbers>,
}

/// What an API's manifest says of one version. `crates/services/manifests/README.md` describes each key.
pub struct Manifest {
    pub title: &'static str,
    /// The X of each `GOOGLE_X_CUSTOM_ENDPOINT` that points the Terraform provider at this version.
    pub terraform: &'static [&'static str],
    pub terraform_adds_version: bool,
    pub must_be_enabled: bool,
    pub no_gcloud_endpoint: bool,
    pub agent_domain: Option<&'static str>,
    pub enables: &'static [&'static str],
    classic: bool,
    ignores_unknown_enums: bool,
    ignores_unknown_fields: bool,
    link_prefix: Option<&'static str>,
    colons_in_ids: bool,
    colons_in_names: bool,
    regional_hosts: bool,
    free_names_after: Option<&'static str>,
    other_base: Option<&'static str>,
    repeatable_prefix: Option<&'static str>,
    /// A collection's name in Google's paths, and in stored names.
    stored_as: &'static [(&'static str, &'static str)],
}

include!(concat!(env!("OUT_DIR"), "/apis.rs"));

pub fn apis() -> &'static [Api] {
    &APIS
}

/// The versions of one API, the stable one first.
pub fn versions(name: &str) -> impl Iterator<Item = &'static Api> {
    APIS.iter().filter(move |api| api.name == name)
}

impl Api {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::parse(self.source))
    }

    /// Whether it is of the style that came before protocol buffers: zeros are shown, a patch is a merge in which null
    /// removes a field, and an error has no status name.
    pub fn is_classic(&self) -> bool {
        self.manifest.classic
    }

    pub fn methods(&self) -> &[Method] {
        &self.index().methods
    }

    /// The schema of an object type.
    pub fn schema(&self, of: Type) -> Option<&Schema> {
        self.index().schema(of.0.strip_prefix('#')?)
    }
}

pub struct Method {
    /// Whether more than its route and id is known, without which it cannot be served.
    pub is_described: bool,
    pub id: &'static str,
    pub verb: &'static str,
    /// The path template, relative to the API's base.
    pub path: &'static str,
    pub request: Type,
    pub response: Type,
    pub query: Vec<Parameter>,
}

impl Method {
    /// The last part of the id, such as `insert`.
    pub fn action(&self) -> &'static str {
        self.id.rsplit('.').next().unwrap_or(self.id)
    }

    pub fn takes(&self, parameter: &str) -> bool {
        self.query.iter().any(|known| known.name == parameter)
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub of: Type,
    pub required: bool,
}

pub struct Schema {
    pub name: &'static str,
    /// The constant in Compute's `kind` field, or empty.
    pub kind: &'static str,
    /// Sorted by name.
    pub fields: Vec<Field>,
    positions: foldhash::HashMap<&'static str, usize>,
}

impl Schema {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.get(*self.positions.get(name)?)
    }
}

pub struct Field {
    pub name: &'static str,
    pub of: Type,
    pub output_only: bool,
    /// Whether false, 0 and "" are shown, where the API would otherwise leave them out.
    pub has_explicit_presence: bool,
}

/// The type of a resource in each version of its API that can get one by this name, the stable one first.
pub fn types_of(api: &str, name: &str) -> impl Iterator<Item = (&'static Api, Type)> {
    let path = path_like(name).map_or(name, |(_, path)| path);
    versions(api).filter_map(move |api| Some((api, api.route("GET", path)?.method.response)))
}

/// For a stored name that is not the path of its `get`, the API and a path that has the same `get`.
pub fn path_like(name: &str) -> Option<(&'static str, &'static str)> {
    match (name.part(0), name.part(2), name.part(4)) {
        // An object's name may have slashes.
        ("b", "o", _) if !name.part(3).is_empty() => Some(("storage", "b/-/o/-")),
        ("projects", "dnsPolicies", "") if name.collection() == "dnsPolicies" => {
            Some(("dns", "projects/-/policies/-"))
        }
        _ => None,
    }
}

/// The route that reads a resource, in the first version of an API that has one.
pub fn get_route<'a>(api: &str, name: &'a str) -> Option<Route<'a>> {
    let path = path_like(name).map_or(name, |(_, path)| path);
    versions(api).find_map(|api| api.route("GET", path))
}

/// A type, in the notation that the build script writes.
#[derive(Clone, Copy, PartialEq)]
pub struct Type(&'static str);

pub enum Shape {
    Text,
    /// RFC 3339, kept in UTC.
    Time,
    /// Seconds, as in `1.5s`.
    Duration,
    /// The values, separated by `|`.
    Enum(&'static str),
    Int32,
    /// Sent as a string.
    Int64,
    Number,
    Bool,
    List(Type),
    Map(Type),
    Object,
    Any,
}

impl Type {
    pub const ANY: Self = Self("*");

    #[inline]
    pub fn shape(self) -> Shape {
        let inner = self.0.get(1..).unwrap_or_default();
        match self.0.bytes().next() {
            Some(b's') => Shape::Text,
            Some(b't') => Shape::Time,
            Some(b'd') => Shape::Duration,
            Some(b'=') => Shape::Enum(inner),
            Some(b'i') => Shape::Int32,
            Some(b'l') => Shape::Int64,
            Some(b'n') => Shape::Number,
            Some(b'b') => Shape::Bool,
            Some(b'[') => Shape::List(Type(inner)),
            Some(b'{') => Shape::Map(Type(inner)),
            Some(b'#') => Shape::Object,
            _ => Shape::Any,
        }
    }

    /// What a list or map holds; any other type is its own item.
    pub fn item(self) -> Type {
        Type(self.0.trim_start_matches(['[', '{']))
    }
}
