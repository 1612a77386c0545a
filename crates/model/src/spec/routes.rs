//! Finds the method that a host, verb and path name.

use super::{Api, Method, apis};
use foldhash::HashMap;

/// A tree of path segments.
#[derive(Default)]
pub(super) struct Node {
    literals: HashMap<&'static str, Node>,
    parameter: Option<Box<Node>>,
    /// Where `{rest}` leads, which stands for all that is left of a path.
    rest: Option<Box<Node>>,
    /// The HTTP verb, the `:custom` verb and the position of each method that ends here.
    ends: Vec<(&'static str, &'static str, usize)>,
}

impl Node {
    pub fn build(methods: &[Method]) -> Self {
        let mut root = Self::default();
        for (position, method) in methods.iter().enumerate() {
            let (path, custom) = method.path.split_once(':').unwrap_or((method.path, ""));
            let mut end = &mut root;
            for segment in path.split('/') {
                end = if segment == "{rest}" {
                    end.rest.get_or_insert_default()
                } else if segment.starts_with('{') {
                    end.parameter.get_or_insert_default()
                } else {
                    end.literals.entry(segment).or_default()
                };
            }
            end.ends.push((method.verb, custom, position));
        }
        root
    }

    fn find(&self, path: Option<&str>, verb: &str, custom: &str) -> Option<usize> {
        let Some(path) = path else {
            return self
                .ends
                .iter()
                .find(|end| end.0 == verb && end.1 == custom)
                .map(|end| end.2);
        };
        let (segment, rest) = path
            .bytes()
            .position(|byte| byte == b'/')
            .map_or((path, None), |at| (&path[..at], Some(&path[at + 1..])));
        let parameter = self.parameter.as_deref().filter(|_| !segment.is_empty());
        let found = self
            .literals
            .get(segment)
            .into_iter()
            .chain(parameter)
            .find_map(|node| node.find(rest, verb, custom));
        found.or_else(|| self.rest.as_ref()?.find(None, verb, custom))
    }
}

pub struct Route<'a> {
    pub api: &'static Api,
    pub method: &'static Method,
    /// The path below the API's base, without a `:custom` verb.
    pub path: &'a str,
}

pub enum RouteError {
    UnknownApi,
    UnknownMethod(&'static Api),
}

impl Api {
    /// Routes a path that is relative to this API's base.
    pub fn route<'a>(&'static self, verb: &str, path: &'a str) -> Option<Route<'a>> {
        let index = self.index();
        // The Terraform provider ends several paths with a slash. An object's name can end in one.
        let names_object = self.name == "storage" && verb != "POST" && path.contains("/o/");
        let path = path
            .strip_suffix('/')
            .filter(|_| !names_object)
            .unwrap_or(path);
        // These have no custom verbs, and a project's id or an object's name may hold a colon.
        let has_verbs = !matches!(self.name, "compute" | "storage");
        let (path, custom) = match path.rsplit_once(':') {
            Some((path, custom)) if has_verbs && !custom.is_empty() && !custom.contains('/') => {
                (path, custom)
            }
            _ => (path, ""),
        };
        let method = index
            .methods
            .get(index.routes.find(Some(path), verb, custom)?)?;
        Some(Route {
            api: self,
            method,
            path,
        })
    }

    /// The place that a host such as `us-central1-run.googleapis.com` names.
    pub fn location_in<'a>(&self, host: &'a str) -> Option<&'a str> {
        let has_such_hosts = matches!(self.name, "cloudresourcemanager" | "run");
        host.strip_suffix(self.host)?
            .strip_suffix('-')
            .filter(|_| has_such_hosts)
    }

    fn strip_base<'a>(&self, host: Option<&str>, path: &'a str) -> Option<&'a str> {
        let below_version = |path: &'a str| path.strip_prefix(self.version)?.strip_prefix('/');
        let rest = match host {
            None => path.strip_prefix(self.plain_base)?,
            Some(host)
                if self.is_classic() && (host == self.host || host == "www.googleapis.com") =>
            {
                path.strip_prefix(self.plain_base)?
            }
            Some(host) if host == self.host || self.location_in(host).is_some() => {
                let knative = path
                    .strip_prefix("/apis/serving.knative.dev/")
                    .filter(|_| self.name == "run");
                below_version(knative.or(path.strip_prefix('/'))?)?
            }
            Some(_) => return None,
        };
        // Some clients add the version to an endpoint setting that already ends in it.
        let rest = below_version(rest).unwrap_or(rest);
        // Compute accepts `projects/projects/P`, which the Terraform provider sent in release 3.51.0 and others.
        if self.is_compute() && rest.starts_with("projects/projects/") {
            return rest.strip_prefix("projects/");
        }
        Some(rest)
    }
}

/// Routes a request. `host` is given only when the request named one of Google's.
pub fn route<'a>(host: Option<&str>, verb: &str, path: &'a str) -> Result<Route<'a>, RouteError> {
    let plain = host
        .filter(|host| host.contains(".mtls."))
        .map(|host| host.replace(".mtls.", "."));
    let host = plain.as_deref().or(host);
    let found = apis()
        .iter()
        .find_map(|api| Some((api, api.strip_base(host, path)?)));
    let (api, rest) = found.ok_or(RouteError::UnknownApi)?;
    api.route(verb, rest).ok_or(RouteError::UnknownMethod(api))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_is_reached_by_its_own_path() {
        for api in apis() {
            for method in api.methods() {
                let path = method.path.replace(['{', '}'], "0");
                let found = api.route(method.verb, &path).map(|route| route.method.id);
                assert_eq!(found, Some(method.id), "{} {path}", method.verb);
            }
        }
    }

    #[test]
    fn hosts_bases_and_doubled_versions_lead_to_the_same_method() {
        for (host, path) in [
            (None, "/v1/projects/p/zones/z/clusters/c/legacyAbac"),
            (
                None,
                "/v1beta1/v1beta1/projects/p/locations/z/clusters/c:setLegacyAbac",
            ),
            (
                Some("container.googleapis.com"),
                "/v1/projects/p/locations/z/clusters/c:setLegacyAbac",
            ),
        ] {
            let id = route(host, "POST", path).ok().map(|route| route.method.id);
            assert_eq!(id, Some("container.clusters.setLegacyAbac"), "{path}");
        }
    }
}
