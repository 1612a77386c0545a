//! Parses Terraform's language as Terraform does.

use std::sync::LazyLock;

use hcl_edit::parser::{Error, parse_body};
use hcl_edit::structure::Body;
use regex_lite::Regex;

/// Each costs another pass over the text.
const MOST_RESPELLINGS: usize = 100;

/// Terraform lets a map repeat a key, and takes the last value. The parser refuses that, so a repeat is given another
/// spelling of the same key.
pub(crate) fn parse(text: &str) -> Result<Body, Error> {
    let mut text = text.to_owned();
    for _ in 0..MOST_RESPELLINGS {
        let error = match parse_body(&text) {
            Err(error) if error.message().contains("redefined object key") => error,
            parsed => return parsed,
        };
        text = respell_key(&text, error.location().offset()).ok_or(error)?;
    }
    parse_body(&text)
}

/// `name` becomes `"name"`, and any other key is put in parentheses.
fn respell_key(text: &str, offset: usize) -> Option<String> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?:([A-Za-z_][\w-]*)|\(*(?:"(?:[^"\\]|\\.)*"|[\w.-]+)\)*)"#)
            .expect("the pattern is valid")
    });
    let (before, rest) = text.split_at_checked(offset)?;
    let is_name = KEY.captures(rest)?.get(1).is_some();
    let spelling = if is_name { "\"$0\"" } else { "($0)" };
    Some(format!("{before}{}", KEY.replace(rest, spelling)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_keeps_its_meaning_and_its_place() {
        let text = "# é\nm = {\n  a = 1\n  a = 2\n  a = 3\n  \"b=\" = 4, \"b=\" = 5\n  (var.c) = 6\n  (var.c) = 7\n}\n";
        let respelt = "# é\nm = {\n  a = 1\n  \"a\" = 2\n  (\"a\") = 3\n  \"b=\" = 4, (\"b=\") = 5\n  (var.c) = 6\n  ((var.c)) = 7\n}\n";
        assert_eq!(parse(text).unwrap().to_string(), respelt);
    }

    #[test]
    fn a_repeated_argument_is_refused_as_terraform_refuses_it() {
        assert!(parse("a = 1\na = 2\n").is_err());
    }
}
