//! The shapes of generated values: the only things that are not compared exactly.

use std::collections::HashMap;

use regex_lite::Regex;

/// Fields whose whole value is opaque.
pub const VERSION_STAMPS: [&str; 4] =
    ["fingerprint", "labelFingerprint", "etag", "resourceVersion"];
const OPAQUE: [&str; 6] = [
    "clusterCaCertificate",
    "clientCertificate",
    "clientKey",
    "content",
    "requestId",
    "user",
];

/// Applied in order to every string, on both sides.
const PATTERNS: [(&str, &str); 13] = [
    (
        r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)",
        "<time>",
    ),
    (r"\$\{\w*IPV4\}|\b\d{1,3}(\.\d{1,3}){3}\b", "<address>"),
    (r"\b[0-9a-f]{1,4}(:[0-9a-f]{0,4}){3,7}", "<address>"),
    (r"\b1\.\d+\.\d+-gke\.\d+\b", "<version>"),
    (r"^gke-\d+-gke\d+-.*", "<node image>"),
    (r"(-v|built on )20\d{6}[a-z]?\b", "$1<date>"),
    (
        r"\boperation-\d+-[0-9a-f-]+|\bdefault-route-(r-)?[0-9a-f]{16}",
        "<name>",
    ),
    // A placeholder stands for a name or a numeric id.
    (r"\$\{\w+\}|\breplayed-[a-z]+-\d+|\b\d{15,21}\b", "<name>"),
    (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<uuid>"),
    (r"\b[0-9a-f]{8}\b", "<hash>"),
    (r"\b\d{11,13}\b", "<project number>"),
    (r"\b[0-9a-f]{32,}\b", "<long hash>"),
    (r"(gke-.*-<hash>)-[a-z0-9]{4}$", "$1-<suffix>"),
];

pub struct Shapes {
    patterns: Vec<(Regex, &'static str)>,
    known: HashMap<String, String>,
}

impl Default for Shapes {
    fn default() -> Self {
        let compile = |(pattern, shape): &(&str, _)| {
            (Regex::new(pattern).expect("the table is valid"), *shape)
        };
        Self {
            patterns: PATTERNS.iter().map(compile).collect(),
            known: HashMap::new(),
        }
    }
}

impl Shapes {
    /// `text` with every generated part replaced by the name of its kind.
    pub fn of(&mut self, key: &str, text: &str) -> String {
        if !text.is_empty() && (VERSION_STAMPS.contains(&key) || OPAQUE.contains(&key)) {
            return "<opaque>".into();
        }
        if key == "id" && !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return "<name>".into();
        }
        let apply = |text: String, (pattern, shape): &(Regex, &str)| {
            pattern.replace_all(&text, *shape).into_owned()
        };
        self.known
            .entry(text.into())
            .or_insert_with(|| self.patterns.iter().fold(text.into(), apply))
            .clone()
    }
}

/// Whether two shapes agree. A name that GKE cut short still has Google's start of the test's random suffix.
pub fn agree(google: &str, ours: &str) -> bool {
    let alike = |(google, ours): (u8, u8)| {
        google == ours || (ours == b'z' && google.is_ascii_alphanumeric())
    };
    google == ours
        || (google.len() == ours.len()
            && ours.contains("gke-")
            && google.bytes().zip(ours.bytes()).all(alike))
}
