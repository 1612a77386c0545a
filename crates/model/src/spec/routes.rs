//! Finds the method that a host, verb and path name.

use super::{Api, Method, apis};
use foldhash::HashMap;
use std::borrow::Cow;

/// A tree of path segments.
#[derive(Default)]
pub(super) struct Node {
    literals: HashMap<&'static str, Box<Node>>,
    parameter: Option<Box<Node>>,
    /// Where `{rest}` leads, which stands for all that is left of a path.
    rest: Option<Box<Node>>,
    ends: Vec<End>,
}

/// A method whose path ends at a node.
struct End {
    verb: &'static str,
    /// What follows the colon in a path such as `NAME:enable`, or empty.
    custom_verb: &'static str,
    /// Its place among the API's methods.
    position: usize,
}

impl Node {
    pub fn build(methods: &[Method]) -> Self {
        let mut root = Self::default();
        for (position, method) in methods.iter().enumerate() {
            let (path, custom_verb) = method.path.split_once(':').unwrap_or((method.path, ""));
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
            // Most of the thousands of nodes end one method, and a first push makes room for four.
            end.ends.reserve_exact(1);
            end.ends.push(End {
                verb: method.verb,
                custom_verb,
                position,
            });
        }
        root
    }

    /// The position of the method that the rest of a path leads to. A literal segment wins over a parameter.
    fn find(&self, path: Option<&str>, verb: &str, custom_verb: &str) -> Option<usize> {
        let Some(path) = path else {
            let end = self
                .ends
                .iter()
                .find(|end| end.verb == verb && end.custom_verb == custom_verb)?;
            return Some(end.position);
        };
        let (segment, rest) = match path.bytes().position(|byte| byte == b'/') {
            Some(slash) => (&path[..slash], Some(&path[slash + 1..])),
            None => (path, None),
        };
        if let Some(literal) = self.literals.get(segment)
            && let Some(position) = literal.find(rest, verb, custom_verb)
        {
            return Some(position);
        }
        if !segment.is_empty()
            && let Some(parameter) = &self.parameter
            && let Some(position) = parameter.find(rest, verb, custom_verb)
        {
            return Some(position);
        }
        // A deny policy's attachment point is one parameter, whose slashes have been decoded by now.
        if segment == "cloudresourcemanager.googleapis.com"
            && self.rest.is_none()
            && let Some(parameter) = &self.parameter
        {
            return parameter.find(Some(rest?.splitn(3, '/').nth(2)?), verb, custom_verb);
        }
        self.rest.as_ref()?.find(None, verb, custom_verb)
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
    /// Routes a path that is relative to this API's base, or a stored name.
    pub fn route<'a>(&'static self, verb: &str, path: &'a str) -> Option<Route<'a>> {
        let path = self.without_final_slash(verb, path);
        let (path, custom_verb) = self.split_custom_verb(path);
        let index = self.index();
        let public = self.public_name(path);
        let position = index.routes.find(Some(&public), verb, custom_verb)?;
        Some(Route {
            api: self,
            method: index.methods.get(position)?,
            path,
        })
    }

    /// The Terraform provider ends several paths with a slash. It stays only where it can be part of a name.
    fn without_final_slash<'a>(&self, verb: &str, path: &'a str) -> &'a str {
        if let Some(marker) = self.manifest.free_names_after
            && verb != "POST"
            && path.contains(marker)
        {
            return path;
        }
        path.strip_suffix('/').unwrap_or(path)
    }

    fn split_custom_verb<'a>(&self, path: &'a str) -> (&'a str, &'a str) {
        if !self.manifest.colons_in_names
            && let Some((name, custom_verb)) = path.rsplit_once(':')
            && !custom_verb.is_empty()
            && !custom_verb.contains('/')
            && (!self.manifest.colons_in_ids || custom_verb.chars().all(char::is_alphabetic))
        {
            return (name, custom_verb);
        }
        (path, "")
    }

    /// The place that a host such as `us-central1-run.googleapis.com` names.
    pub fn location_in<'a>(&self, host: &'a str) -> Option<&'a str> {
        if !self.manifest.regional_hosts {
            return None;
        }
        host.strip_suffix(self.host)?.strip_suffix('-')
    }

    fn strip_version<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(self.version)?.strip_prefix('/')
    }

    /// The path below this API's base, if the host and the path are this API's.
    fn strip_base<'a>(&self, host: Option<&str>, path: &'a str) -> Option<&'a str> {
        let rest = match host {
            None => path.strip_prefix(self.plain_base)?,
            Some(host)
                if self.is_classic()
                    && self.manifest.other_base.is_none()
                    && (host == self.host || host == "www.googleapis.com") =>
            {
                path.strip_prefix(self.plain_base)?
            }
            Some(host) if host == self.host || self.location_in(host).is_some() => {
                let below_other_base = self
                    .manifest
                    .other_base
                    .and_then(|base| path.strip_prefix(base));
                let versioned = below_other_base.or(path.strip_prefix('/'))?;
                self.strip_version(versioned)?
            }
            Some(_) => return None,
        };
        // Some clients add the version to an endpoint setting that already ends in it.
        let rest = self.strip_version(rest).unwrap_or(rest);
        if let Some(prefix) = self.manifest.repeatable_prefix
            && let Some(shorter) = rest.strip_prefix(prefix)
            && shorter.starts_with(prefix)
        {
            return Some(shorter);
        }
        Some(rest)
    }
}

/// The API's usual host, for one of its others: `NAME.mtls.googleapis.com` or `NAME.REGION.rep.googleapis.com`.
pub fn plain_host(host: &str) -> Cow<'_, str> {
    let is_variant = [".mtls.googleapis.com", ".rep.googleapis.com"]
        .iter()
        .any(|ending| host.ends_with(ending));
    match host.split_once('.') {
        Some((name, _)) if is_variant => format!("{name}.googleapis.com").into(),
        _ => host.into(),
    }
}

/// Routes a request. `host` is given only when the request named one of Google's.
pub fn route<'a>(host: Option<&str>, verb: &str, path: &'a str) -> Result<Route<'a>, RouteError> {
    let host = host.map(plain_host);
    let host = host.as_deref();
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
