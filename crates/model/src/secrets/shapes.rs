//! Secrets that are known by their looks, in whatever text they stand.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::REMOVED;
use super::fields::Kind;

struct Shape {
    /// A text can match only if it has one of these in lower case, which are far quicker to look for.
    hints: &'static [&'static str],
    /// The first group that takes part in a match is the secret. A match with none stays.
    pattern: Regex,
    kind: Kind,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed")
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let shape = |kind, hints, pattern: &str| Shape {
        hints,
        pattern: regex(pattern),
        kind,
    };
    let word = "(?:password|passwd|secret|token|api[_-]?key)";
    vec![
        // PEM, plain or in base64.
        shape(
            Kind::Key,
            &["-----begin", "ls0tls1"],
            r"(-----BEGIN [A-Z ]+-----(?s:.*?)(?:-----END [A-Z ]+-----|$)|LS0tLS1CRUdJTi[\w+/=]+)",
        ),
        // Google's access and refresh tokens, API keys and client secrets, and JWTs.
        shape(
            Kind::Token,
            &["ya29.", "1//", "aiza", "gocspx-", "eyj"],
            r"\b(ya29\.[\w.-]+|1//[\w-]{20,}|AIza[\w-]{30,}|GOCSPX-[\w-]+|eyJ[\w-]+\.[\w-]+\.[\w-]*)",
        ),
        shape(
            Kind::Token,
            &["bearer ", "authorization:"],
            r"(?i)(?:\bbearer |\bauthorization: ?(?:\w+ )?)([\w.~+/=%-]+)",
        ),
        // In a URL: a password, and the parameters that sign it or admit its holder.
        shape(Kind::Password, &["@"], r"://[^\s:/@]+:([^\s/@]+)@"),
        shape(
            Kind::Token,
            &[
                "key=",
                "sig=",
                "signature=",
                "credential=",
                "auth=",
                "upload_id=",
            ],
            r#"(?i)[?&][\w-]*(?:key|sig|signature|credential|auth|upload_id)=([^\s"'&]+)"#,
        ),
        // `password=…` and `password: …`. In `secrets/db-password:access`, a method follows the colon.
        shape(
            Kind::Password,
            &["passw", "secret", "token", "key"],
            &format!(r#"(?i)/[\w-]*{word}:[a-z]|{word}["']? ?[=:] ?["']?([^\s"'&,;]+)"#),
        ),
        // In a rule about a request's headers or query, every literal but a header's name.
        shape(
            Kind::Header,
            &["request.headers", "request.query"],
            r#"\[\s*['"][\w-]+['"]\s*\]|'((?:[^'\\]|\\.)+)'|"((?:[^"\\]|\\.)+)"|''|"""#,
        ),
    ]
});

pub(super) struct Found {
    pub kind: Kind,
    pub text: String,
}

/// Replaces the secrets in a text, and gives them.
pub(super) fn remove(text: &mut String) -> Vec<Found> {
    let lower = text.to_ascii_lowercase();
    let mut all = Vec::new();
    for shape in SHAPES
        .iter()
        .filter(|shape| shape.hints.iter().any(|hint| lower.contains(hint)))
    {
        let replace = |groups: &Captures| {
            let mut whole = groups[0].to_owned();
            if let Some(secret) = groups.iter().skip(1).flatten().next() {
                let start = secret.start() - groups.get(0).map_or(0, |whole| whole.start());
                whole.replace_range(start..start + secret.len(), REMOVED);
                all.push(Found {
                    kind: shape.kind,
                    text: secret.as_str().into(),
                });
            }
            whole
        };
        *text = shape.pattern.replace_all(text, replace).into_owned();
    }
    all
}

/// Whether a header's value is left to the load balancer, as in `{client_region},{client_city}`.
pub(super) fn is_only_variables(value: &str) -> bool {
    static VARIABLES: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[ ,]|\{[a-z0-9_]+\})*$"));
    VARIABLES.is_match(value)
}
