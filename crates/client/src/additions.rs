//! Additions to variables that are the user's too, such as `PATH`. Each replaces what an earlier emulator added.

use std::env;
use std::fmt::Display;
use std::path::PathBuf;

use super::Variables;
use super::format::sh_text;

pub(super) struct Addition {
    pub variable: String,
    pub join: Join,
    pub value: String,
    /// A program that must be on `PATH` for the addition to be made.
    pub only_with: Option<&'static str>,
}

/// How an addition joins a variable's value, and how an earlier one is known.
#[derive(Clone, Copy)]
pub(super) enum Join {
    /// At the front of a list of paths. An earlier one has a part of this name.
    Paths(&'static str),
    /// At the end of a line of options. An earlier one starts and ends like this.
    Options {
        start: &'static str,
        end: &'static str,
    },
}

impl Addition {
    pub(super) fn new(variable: &str, join: Join, value: impl Display) -> Addition {
        Addition {
            variable: variable.into(),
            join,
            value: value.to_string(),
            only_with: None,
        }
    }

    /// A command that makes the addition in a shell whose variables this process does not know.
    pub(super) fn sh_command(&self) -> String {
        let name = &self.variable;
        let value = sh_text(&self.value);
        let export = match self.join {
            Join::Paths(_) => format!("export {name}={value}\"${{{name}:+:${name}}}\""),
            Join::Options { .. } => format!("export {name}=\"${{{name}:+${name} }}\"{value}"),
        };
        match self.only_with {
            Some(program) => format!("if command -v {program} >/dev/null; then {export}; fi"),
            None => export,
        }
    }

    fn remove_earlier(&self, own: &str) -> String {
        match self.join {
            Join::Paths(marker) => {
                let kept = paths(own)
                    .into_iter()
                    .filter(|path| !path.iter().any(|part| part == marker));
                joined_paths(kept).unwrap_or_else(|| own.into())
            }
            Join::Options { start, end: "" } => own.replace(start, "").trim().into(),
            Join::Options { start, end } => {
                let Some((before, after)) = own.split_once(end) else {
                    return own.into();
                };
                match before.rsplit_once(start) {
                    Some((earlier, _)) => joined_options(earlier, after),
                    None => own.into(),
                }
            }
        }
    }

    fn add_to(&self, own: &str) -> String {
        match self.join {
            // A list has no way to name a folder with its separator in the name, and then stays as it is.
            Join::Paths(_) => {
                let all = [PathBuf::from(&self.value)].into_iter().chain(paths(own));
                joined_paths(all).unwrap_or_else(|| own.into())
            }
            Join::Options { .. } => joined_options(own, &self.value),
        }
    }
}

/// Makes the additions to what a client with these `variables` would have.
pub(super) fn apply(additions: &[Addition], variables: &mut Variables) -> Result<(), String> {
    for addition in additions {
        let own = addition.remove_earlier(&current(variables, &addition.variable)?);
        variables.insert(addition.variable.clone(), Some(own));
    }
    let own_path = paths(&current(variables, "PATH")?);
    let is_installed = |program: &str| own_path.iter().any(|folder| folder.join(program).is_file());
    for addition in additions {
        if !addition.value.is_empty() && addition.only_with.is_none_or(is_installed) {
            let value = addition.add_to(&current(variables, &addition.variable)?);
            variables.insert(addition.variable.clone(), Some(value));
        }
    }
    Ok(())
}

/// What a client that inherits this process's environment, changed by `variables`, has in a variable.
pub(super) fn current(variables: &Variables, name: &str) -> Result<String, String> {
    if let Some(value) = variables.get(name) {
        return Ok(value.clone().unwrap_or_default());
    }
    match env::var(name) {
        Err(env::VarError::NotUnicode(_)) => {
            Err(format!("cannot add to {name}, which is not UTF-8 text"))
        }
        found => Ok(found.unwrap_or_default()),
    }
}

fn paths(list: &str) -> Vec<PathBuf> {
    if list.is_empty() {
        Vec::new()
    } else {
        env::split_paths(list).collect()
    }
}

fn joined_paths(paths: impl Iterator<Item = PathBuf>) -> Option<String> {
    env::join_paths(paths).ok()?.into_string().ok()
}

fn joined_options(first: &str, second: &str) -> String {
    format!("{} {}", first.trim(), second.trim()).trim().into()
}
