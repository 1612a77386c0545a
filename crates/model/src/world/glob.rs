//! Globs over names and method ids: `*` stays within a segment, and `**` spans any number of them.

const MAX_LENGTH: usize = 1000;

#[derive(Clone, Debug)]
pub struct Glob {
    pattern: Box<str>,
    /// What every match starts and ends with, which rules most names out quickly.
    prefix: Box<str>,
    suffix: Box<str>,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.is_empty() || pattern.len() > MAX_LENGTH {
            return Err(format!(
                "a glob must have from 1 to {MAX_LENGTH} characters"
            ));
        }
        match pattern
            .split('/')
            .find(|segment| segment.contains("**") && *segment != "**")
        {
            Some(segment) => Err(format!(
                "`**` must be a whole segment, but `{segment}` has more in it"
            )),
            None => Ok(Self {
                pattern: pattern.into(),
                prefix: pattern
                    .split('*')
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('/')
                    .into(),
                suffix: pattern
                    .rsplit('*')
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches('/')
                    .into(),
            }),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.pattern
    }

    /// What every match starts with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn matches(&self, name: &str) -> bool {
        name.ends_with(&*self.suffix)
            && name.starts_with(self.prefix())
            && wildcard(
                self.pattern.split('/'),
                name.split('/'),
                "**",
                Self::matches_text,
            )
    }

    /// Matches with `*` standing for any text at all.
    pub fn matches_text(pattern: &str, text: &str) -> bool {
        pattern == "*"
            || pattern == text
            || wildcard(pattern.bytes(), text.bytes(), b'*', |a, b| a == b)
    }
}

/// Only the latest wildcard is ever retried, which bounds the work by the product of the two lengths.
fn wildcard<T: PartialEq + Copy, I: Iterator<Item = T> + Clone>(
    mut pattern: I,
    mut input: I,
    any: T,
    same: impl Fn(T, T) -> bool,
) -> bool {
    let mut retry: Option<(I, I)> = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some(any) {
            retry = Some((pattern.clone(), input.clone()));
            continue;
        }
        match (wanted, input.next(), &mut retry) {
            (None, None, _) => return true,
            (Some(wanted), Some(found), _) if same(wanted, found) => {}
            (.., Some((after_wildcard, rest))) => {
                if rest.next().is_none() {
                    return false;
                }
                (pattern, input) = (after_wildcard.clone(), rest.clone());
            }
            (.., None) => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_respect_segments() {
        for (pattern, name, expected) in [
            (
                "**/clusters/prod",
                "projects/p/locations/l/clusters/prod",
                true,
            ),
            (
                "**/clusters/*",
                "projects/p/locations/l/clusters/prod/nodePools/a",
                false,
            ),
            ("projects/p/**", "projects/p", true),
            ("projects/p/**", "projects/p2/global", false),
            ("**/gke-*-grp", "a/gke-c-p-grp", true),
            ("**/a", "a", true),
            ("compute.*.insert", "compute.networks.insert", true),
            ("*", "a/b", false),
        ] {
            assert_eq!(
                Glob::new(pattern).unwrap().matches(name),
                expected,
                "{pattern} on {name}"
            );
        }
    }
}
