//! Takes tokens, keys, certificates, passwords and the values of metadata out of what a scenario is made from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::world::Json;

const REMOVED: &str = "REDACTED";
/// The same in base64, for the fields that clients decode.
const REMOVED_BYTES: &str = "UkVEQUNURUQ=";

/// The metadata that GKE and instance group managers set, apart from what holds credentials, as `kube-env` does.
const GOOGLES_KEYS: [&str; 10] = [
    "cluster-location",
    "cluster-name",
    "cluster-uid",
    "created-by",
    "disable-legacy-endpoints",
    "gci-metrics-enabled",
    "gci-update-strategy",
    "google-compute-enable-pcid",
    "instance-template",
    "serial-port-logging-enable",
];

/// How the names of secret fields end, in lower case and without punctuation, with what each holds.
const FIELDS: [(&str, &str); 17] = [
    ("password", "passwords"),
    ("passwd", "passwords"),
    ("secret", "secrets"),
    ("secrethash", "secrets"),
    ("secretsha256", "secrets"),
    ("token", "tokens"),
    ("accesskey", "keys"),
    ("apikey", "keys"),
    ("clientkey", "keys"),
    ("encryptedkey", "keys"),
    ("keydata", "keys"),
    ("keyvalue", "keys"),
    ("privatekey", "keys"),
    ("rawkey", "keys"),
    ("cert", "certificates"),
    ("certificate", "certificates"),
    ("certs", "certificates"),
];

/// Fields that are secret inside another, by the names of both.
const INNER_FIELDS: [(&str, &str, &str); 3] = [
    ("md5AuthenticationKeys", "key", "keys"),
    ("payload", "data", "secrets"),
    ("shieldedInstanceInitialState", "content", "certificates"),
];

/// Secrets that are known by their looks, wherever they stand: words of which each has one, which are quicker to look
/// for, and a pattern whose groups stay.
static SHAPES: LazyLock<[(&[&str], Regex, &str); 4]> = LazyLock::new(|| {
    let regex = |pattern| Regex::new(pattern).expect("the patterns are fixed");
    [
        (
            &["-----begin", "ls0tls1"][..],
            regex(r"-----BEGIN [A-Z ]+-----(?s:.*?)(?:-----END [A-Z ]+-----|$)|LS0tLS1CRUdJTi[\w+/=]+"),
            "keys",
        ),
        (
            &["ya29.", "1//", "aiza", "gocspx-", "eyj"],
            regex(r"\b(?:ya29\.[\w.-]+|1//[\w-]{20,}|AIza[\w-]{30,}|GOCSPX-[\w-]+|eyJ[\w-]+\.[\w-]+\.[\w-]*)"),
            "tokens",
        ),
        (
            &["bearer ", "authorization:", "@"],
            regex(r"(?i)(\bbearer |\bauthorization: ?\w+ )[\w.~+/=%-]+|(://[^\s:/@]+:)[^\s/@]+(@)"),
            "tokens",
        ),
        (
            &["passw", "secret", "token", "key"],
            regex(r#"(?i)((?:password|passwd|secret|token|api[_-]?key)["']? ?[=:] ?["']?)[^\s"'&,;]+"#),
            "passwords",
        ),
    ]
});

#[derive(Default)]
pub(super) struct Secrets {
    /// The names of the fields or metadata keys that lost their values, by what they held.
    pub removed: BTreeMap<&'static str, BTreeSet<String>>,
    values: BTreeSet<String>,
}

impl Secrets {
    pub fn remove(&mut self, value: &mut Value) {
        self.walk(value, &mut Vec::new());
    }

    fn walk(&mut self, value: &mut Value, path: &mut Vec<String>) {
        let key = path.last().cloned().unwrap_or_default();
        // An error's details have `metadata` of another kind, which clients read.
        let is_metadata = ["metadata", "commonInstanceMetadata", "partnerMetadata"].contains(&&*key)
            && path.first().is_none_or(|first| first != "error");
        let item = value.given("key").map(String::from).filter(|_| key == "items");
        match value {
            Value::Object(fields) => {
                let is_listed = fields.get("items").is_some_and(Value::is_array) || fields.contains_key("fingerprint");
                for (inner, field) in fields {
                    if key == "items" && inner == "value" {
                        self.metadata(item.as_deref().unwrap_or_default(), field);
                    } else if is_metadata && !is_listed && field != "compute#metadata" {
                        self.metadata(inner, field);
                    } else {
                        path.push(inner.clone());
                        self.walk(field, path);
                        path.pop();
                    }
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, path)),
            Value::String(text) => self.text(text, &key, path),
            _ => {}
        }
    }

    fn metadata(&mut self, key: &str, value: &mut Value) {
        if !GOOGLES_KEYS.contains(&key) {
            value.each_text_mut(&mut |text| self.replace(text, REMOVED, "values of metadata", key));
        }
    }

    fn text(&mut self, text: &mut String, key: &str, path: &[String]) {
        let plain = key.to_lowercase().replace(['-', '_'], "");
        let is_link = text.starts_with("https://www.googleapis.com/") || text.starts_with("projects/");
        let by_name = FIELDS.iter().find(|(end, _)| plain.ends_with(end) && !is_link).map(|(_, kind)| *kind);
        let is_inner = |(outer, inner, _): &&(&str, &str, &str)| *inner == key && path.iter().any(|it| it == outer);
        if let Some(kind) = by_name.or(INNER_FIELDS.iter().find(is_inner).map(|(.., kind)| *kind)) {
            let is_bytes = ["certificates", "keys"].contains(&kind) || key == "data";
            return self.replace(text, if is_bytes { REMOVED_BYTES } else { REMOVED }, kind, key);
        }
        let lower = text.to_ascii_lowercase();
        for (words, shape, kind) in SHAPES.iter() {
            if words.iter().any(|word| lower.contains(word)) && shape.is_match(text) {
                *text = shape.replace_all(text, format!("${{1}}${{2}}{REMOVED}${{3}}")).into();
                self.removed.entry(kind).or_default().insert(format!("part of {key}"));
            }
        }
    }

    fn replace(&mut self, text: &mut String, with: &str, kind: &'static str, key: &str) {
        if !text.is_empty() {
            self.values.insert(std::mem::replace(text, with.into()));
            self.removed.entry(kind).or_default().insert(key.into());
        }
    }

    /// Gives a function that takes what has been removed out of messages and descriptions, which may quote it. A value
    /// that is also a resource's name is no secret, and a short one would be found everywhere.
    pub fn quotations(&self, names: &[String]) -> impl Fn(&mut Value) + use<> {
        let names: BTreeSet<_> = names.iter().flat_map(|name| name.split('/')).collect();
        let values = self.values.iter().filter(|value| (6..=4096).contains(&value.len()) && !names.contains(&***value));
        let finder =
            aho_corasick::AhoCorasick::builder().match_kind(aho_corasick::MatchKind::LeftmostLongest).build(values);
        let finder = finder.expect("what is kept of a log is far below the automaton's limits");
        move |value| {
            value.each_text_mut(&mut |text| {
                if text.contains(' ') {
                    let mut clean = String::new();
                    finder.replace_all_with(text, &mut clean, |_, _, clean| {
                        clean.push_str(REMOVED);
                        true
                    });
                    *text = clean;
                }
            });
        }
    }
}
