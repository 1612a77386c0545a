//! Variables as text for a shell or a CI system to read.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Variables;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "EnvFormat")]
pub(crate) enum Format {
    /// For `eval` in sh, bash and zsh.
    Sh,
    /// For `source` in fish.
    Fish,
    /// For `Invoke-Expression`.
    Powershell,
    /// For appending to `$GITHUB_ENV`, which can empty a variable but not unset it.
    Github,
    /// One flat object, where null means unset.
    Json,
}

impl Format {
    pub(crate) fn render(self, variables: &Variables) -> String {
        let line: fn(&str, Option<&str>) -> String = match self {
            Format::Json => return format!("{:#}\n", serde_json::json!(variables)),
            Format::Sh => |name, value| match value {
                Some(value) => format!("export {name}='{}'", value.replace('\'', r"'\''")),
                None => format!("unset {name}"),
            },
            Format::Fish => |name, value| match value {
                Some(value) => format!("set -gx {name} '{}'", value.replace('\\', r"\\").replace('\'', r"\'")),
                None => format!("set -e {name}; or true"),
            },
            Format::Powershell => |name, value| match value {
                Some(value) => format!("$env:{name} = '{}'", value.replace('\'', "''")),
                None => format!("$env:{name} = $null"),
            },
            Format::Github => |name, value| format!("{name}={}", value.unwrap_or_default().replace('\n', " ")),
        };
        variables.iter().map(|(name, value)| line(name, value.as_deref()) + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quoting() {
        let variables = Variables::from([("A".into(), Some(r"it's $x\".into())), ("B".into(), None)]);
        assert_eq!(Format::Sh.render(&variables), "export A='it'\\''s $x\\'\nunset B\n");
        assert_eq!(Format::Fish.render(&variables), "set -gx A 'it\\'s $x\\\\'\nset -e B; or true\n");
        assert_eq!(Format::Powershell.render(&variables), "$env:A = 'it''s $x\\'\n$env:B = $null\n");
        assert_eq!(Format::Github.render(&variables), "A=it's $x\\\nB=\n");
    }
}
