//! Globs over names and method ids: `*` stays within a segment, and `**` spans any number of them.

const MAX_LENGTH: usize = 1000;

/// A pattern that has been checked.
#[derive(Clone, Debug)]
pub struct Glob {
    pattern: Box<str>,
    /// What every match starts and ends with, which rules most names out quickly.
    prefix: Box<str>,
    suffix: Box<str>,
    /// The suffix's last byte. Every call is tried against every fault's glob, and this is the quickest way to a no.
    last_byte: Option<u8>,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.is_empty() || pattern.len() > MAX_LENGTH {
            return Err(format!(
                "a glob must have from 1 to {MAX_LENGTH} characters"
            ));
        }
        let is_malformed = |segment: &&str| segment.contains("**") && *segment != "**";
        if let Some(segment) = pattern.split('/').find(is_malformed) {
            return Err(format!(
                "`**` must be a whole segment, but `{segment}` has more in it"
            ));
        }
        let before_stars = pattern.split('*').next().unwrap_or_default();
        let after_stars = pattern.rsplit('*').next().unwrap_or_default();
        let suffix = after_stars.trim_start_matches('/');
        Ok(Self {
            pattern: pattern.into(),
            prefix: before_stars.trim_end_matches('/').into(),
            suffix: suffix.into(),
            last_byte: suffix.bytes().last(),
        })
    }

    pub fn as_str(&self) -> &str {
        &self.pattern
    }

    /// What every match starts with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    #[inline]
    pub fn matches(&self, name: &str) -> bool {
        let may_match = self
            .last_byte
            .is_none_or(|byte| name.as_bytes().last() == Some(&byte));
        may_match && self.matches_whole(name)
    }

    fn matches_whole(&self, name: &str) -> bool {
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
                pattern = after_wildcard.clone();
                input = rest.clone();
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
