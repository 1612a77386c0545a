//! Variables as text for a shell or a CI system to read.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Variables;
use super::environment::stand_in;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "EnvFormat")]
pub enum Format {
    /// For `eval` in sh, bash and zsh.
    Sh,
    /// For `source` in fish.
    Fish,
    /// For `Invoke-Expression`.
    Powershell,
    /// For appending to `$GITHUB_ENV`, which cannot unset a variable, so it gets a value that means the same.
    Github,
    /// One flat object, where null means unset.
    Json,
}

impl Format {
    pub fn render(self, variables: &Variables) -> String {
        let line = match self {
            Format::Json => return format!("{:#}\n", serde_json::json!(variables)),
            Format::Sh => sh_line,
            Format::Fish => fish_line,
            Format::Powershell => powershell_line,
            Format::Github => github_line,
        };
        let mut text = String::new();
        for (name, value) in variables {
            // The step that saved a real key in this file removes it at the end of the job, and finds it by this variable.
            if self == Format::Github && name == "GOOGLE_GHA_CREDS_PATH" {
                continue;
            }
            text += &line(name, value.as_deref());
            text.push('\n');
        }
        text
    }

    /// A last line that makes the reader fail, where it can.
    pub fn failure(self) -> &'static str {
        match self {
            Format::Sh | Format::Fish => "false\n",
            Format::Powershell => "throw 'fauxzone env failed'\n",
            Format::Github | Format::Json => "",
        }
    }
}

fn sh_line(name: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("export {name}={}", sh_text(value)),
        None => format!("unset {name}"),
    }
}

fn fish_line(name: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => {
            let escaped = value.replace('\\', r"\\").replace('\'', r"\'");
            format!("set -gx {name} '{escaped}'")
        }
        None => format!("set -e {name}; or true"),
    }
}

fn powershell_line(name: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("$env:{name} = {}", powershell_text(value)),
        None => format!("$env:{name} = $null"),
    }
}

fn github_line(name: &str, value: Option<&str>) -> String {
    match value {
        // GitHub refuses to set this one, so a step must copy it.
        Some(value) if name == "NODE_OPTIONS" => github_entry("FAUXZONE_NODE_OPTIONS", value),
        Some(value) => github_entry(name, value),
        None => github_entry(name, &stand_in(name)),
    }
}

/// Quotes text as one word for sh.
pub(super) fn sh_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// An expression in printable ASCII. PowerShell takes typographic quotes for quotes, can decode other letters into
/// them with a legacy code page, and evaluates piped text a line at a time.
fn powershell_text(text: &str) -> String {
    let mut expression = String::from("'");
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'\'') => expression.push_str("''"),
            Ok(plain @ b' '..=b'~') => expression.push(plain.into()),
            _ => expression.push_str(&format!("' + [char]0x{unit:04X} + '")),
        }
    }
    expression + "'"
}

/// A value of several lines goes between two markers that it does not contain.
fn github_entry(name: &str, value: &str) -> String {
    if !value.contains(['\n', '\r']) {
        return format!("{name}={value}");
    }
    let mut marker = String::from("END");
    while value.contains(&marker) {
        marker.push('_');
    }
    format!("{name}<<{marker}\n{value}\n{marker}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quoting() {
        let variables =
            Variables::from([("A".into(), Some(r"it's $x\".into())), ("B".into(), None)]);
        assert_eq!(
            Format::Sh.render(&variables),
            "export A='it'\\''s $x\\'\nunset B\n"
        );
        assert_eq!(
            Format::Fish.render(&variables),
            "set -gx A 'it\\'s $x\\\\'\nset -e B; or true\n"
        );
        assert_eq!(
            Format::Powershell.render(&variables),
            "$env:A = 'it''s $x\\'\n$env:B = $null\n"
        );
        assert_eq!(Format::Github.render(&variables), "A=it's $x\\\nB=\n");
    }

    #[test]
    fn quotes_of_any_kind_and_line_breaks_stay_text() {
        let render = |format: Format, text: &str| {
            format.render(&Variables::from([("A".into(), Some(text.into()))]))
        };
        assert_eq!(
            render(Format::Powershell, "Dan’s\n"),
            "$env:A = 'Dan' + [char]0x2019 + 's' + [char]0x000A + ''\n"
        );
        assert_eq!(
            render(Format::Powershell, "😀"),
            "$env:A = '' + [char]0xD83D + '' + [char]0xDE00 + ''\n"
        );
        assert_eq!(
            render(Format::Github, "a\nEND\nB=c"),
            "A<<END_\na\nEND\nB=c\nEND_\n"
        );
        assert_eq!(render(Format::Github, "a\rB=c"), "A<<END\na\rB=c\nEND\n");
    }
}
