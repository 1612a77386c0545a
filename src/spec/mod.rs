//! Methods, routes and schemas, as `openapi/` describes them. Nothing here knows what a method does.

mod conform;
mod index;
mod project;
mod routes;

pub(crate) use conform::{Mismatch, Problem, snake_case};
pub(crate) use routes::{Route, RouteError, route};

use index::Index;
use std::sync::OnceLock;

/// The prefix of every stored Compute link.
pub(crate) const COMPUTE_LINK: &str = "https://www.googleapis.com/compute/v1/";
/// The prefix of every stored Container link.
pub(crate) const CONTAINER_LINK: &str = "https://container.googleapis.com/v1/";

/// One version of one API.
pub(crate) struct Api {
    pub name: &'static str,
    pub version: &'static str,
    pub host: &'static str,
    /// Where the API is served when the request does not name one of Google's hosts.
    pub plain_base: &'static str,
    source: &'static str,
    index: OnceLock<Index>,
}

macro_rules! api {
    ($name:literal, $version:literal) => {
        api!($name, $version, concat!("/", $name, "/", $version, "/"))
    };
    ($name:literal, $version:literal, $base:expr) => {
        Api {
            name: $name,
            version: $version,
            host: concat!($name, ".googleapis.com"),
            plain_base: $base,
            source: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".", $version)),
            index: OnceLock::new(),
        }
    };
}

static APIS: [Api; 13] = [
    api!("compute", "v1"),
    api!("compute", "beta"),
    api!("container", "v1", "/v1/"),
    api!("container", "v1beta1", "/v1beta1/"),
    api!("cloudbilling", "v1"),
    api!("cloudkms", "v1"),
    api!("cloudresourcemanager", "v1"),
    api!("cloudresourcemanager", "v3"),
    api!("iam", "v1"),
    api!("iamcredentials", "v1"),
    api!("pubsub", "v1"),
    api!("secretmanager", "v1"),
    api!("serviceusage", "v1"),
];

pub(crate) fn apis() -> &'static [Api] {
    &APIS
}

/// The versions of one API, the stable one first.
pub(crate) fn versions(name: &str) -> impl Iterator<Item = &'static Api> {
    APIS.iter().filter(move |api| api.name == name)
}

impl Api {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::parse(self.source))
    }

    pub fn is_compute(&self) -> bool {
        self.name == "compute"
    }

    pub fn methods(&self) -> &[Method] {
        &self.index().methods
    }

    /// The schema of an object type.
    pub fn schema(&self, of: Type) -> Option<&Schema> {
        self.index().schemas.get(of.0.strip_prefix('#')?)
    }
}

pub(crate) struct Method {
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

pub(crate) struct Parameter {
    pub name: &'static str,
    pub of: Type,
    pub required: bool,
}

pub(crate) struct Schema {
    pub name: &'static str,
    /// The constant in Compute's `kind` field, or empty.
    pub kind: &'static str,
    /// Sorted by name.
    pub fields: Vec<Field>,
}

impl Schema {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.binary_search_by(|field| field.name.cmp(name)).ok().and_then(|at| self.fields.get(at))
    }
}

pub(crate) struct Field {
    pub name: &'static str,
    pub of: Type,
    pub output_only: bool,
}

/// A type, in the notation that the build script writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Type(&'static str);

pub(crate) enum Shape {
    Text,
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
    pub fn shape(self) -> Shape {
        match self.0.split_at_checked(1) {
            Some(("s", _)) => Shape::Text,
            Some(("=", values)) => Shape::Enum(values),
            Some(("i", _)) => Shape::Int32,
            Some(("l", _)) => Shape::Int64,
            Some(("n", _)) => Shape::Number,
            Some(("b", _)) => Shape::Bool,
            Some(("[", item)) => Shape::List(Type(item)),
            Some(("{", item)) => Shape::Map(Type(item)),
            Some(("#", _)) => Shape::Object,
            _ => Shape::Any,
        }
    }

    /// What a list or map holds; any other type is its own item.
    pub fn item(self) -> Type {
        Type(self.0.trim_start_matches(['[', '{']))
    }
}
