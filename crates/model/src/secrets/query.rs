//! A request's query. A parameter keeps its value only if it is known, and is not a secret.

use super::{REMOVED, fields};
use crate::spec::Method;

/// What every one of Google's APIs takes, some with a `$` in front, and what uploads and the metadata server do.
const COMMON: [&str; 11] = [
    ".xgafv",
    "alt",
    "fields",
    "maxResults",
    "pageSize",
    "pageToken",
    "prettyPrint",
    "quotaUser",
    "recursive",
    "uploadType",
    "userProject",
];

/// Kubernetes' options for lists and writes.
const KUBERNETES: [&str; 12] = [
    "allowWatchBookmarks",
    "container",
    "dryRun",
    "fieldManager",
    "fieldSelector",
    "fieldValidation",
    "labelSelector",
    "limit",
    "resourceVersion",
    "timeout",
    "timeoutSeconds",
    "watch",
];

/// A path and query, without the secrets of the query.
pub fn clean_target(target: &str, method: Option<&Method>) -> String {
    let Some((path, query)) = target.split_once('?') else {
        return target.into();
    };
    let pairs: Vec<String> = query
        .split('&')
        .map(|pair| clean_pair(pair, method))
        .collect();
    format!("{path}?{}", pairs.join("&"))
}

fn clean_pair(pair: &str, method: Option<&Method>) -> String {
    let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
    let bare = name.trim_start_matches('$').trim_start_matches("%24");
    let own = method
        .iter()
        .flat_map(|method| &method.query)
        .map(|parameter| parameter.name);
    let is_known = own
        .chain(COMMON)
        .chain(KUBERNETES)
        .any(|known| fields::is_same(bare, known));
    let is_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"$%-._".contains(&byte));
    if pair.is_empty() || (is_known && fields::of_name(bare).is_none()) {
        pair.into()
    } else if is_name && !value.trim_matches('=').is_empty() {
        format!("{name}={REMOVED}")
    } else {
        // What is not a name and a value may be a secret from its first letter.
        REMOVED.into()
    }
}
