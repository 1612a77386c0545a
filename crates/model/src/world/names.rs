//! Takes relative names apart: `projects/P/zones/Z/instances/N`, `projects/P/global/networks/N`.

/// Methods on a name, or on a link that holds one. A part that is not there is empty.
pub trait Name {
    fn as_name(&self) -> &str;

    /// The name inside a link; a name is returned as it is.
    fn relative(&self) -> &str {
        let text = self.as_name();
        if let Some(name) = text.strip_prefix("https://www.googleapis.com/compute/v1/")
            && name.starts_with("projects/")
        {
            return name;
        }
        if !text.starts_with("http") {
            return text;
        }
        text.find("/projects/")
            .or(text.find("/locations/global/"))
            .map_or(text, |at| &text[at + 1..])
    }

    /// The segment at a position, counted from 0.
    fn part(&self, position: usize) -> &str {
        pieces(self.relative(), b'/')
            .nth(position)
            .unwrap_or_default()
    }

    /// The last segment.
    fn leaf(&self) -> &str {
        split_last(self.as_name(), b'/').1
    }

    /// Everything before the last segment.
    fn parent(&self) -> &str {
        split_last(self.as_name(), b'/').0
    }

    /// The last but one segment, such as `instances`.
    fn collection(&self) -> &str {
        self.parent().leaf()
    }

    /// Whether it names a record that a service keeps for itself. No route leads to one, and no scan finds it. An
    /// object in a bucket can have any name.
    fn is_private(&self) -> bool {
        self.collection().starts_with('~') && !self.as_name().starts_with("b/")
    }

    /// Empty for what belongs to no project.
    fn project(&self) -> &str {
        self.relative()
            .strip_prefix("projects/")
            .and_then(|rest| pieces(rest, b'/').next())
            .unwrap_or_default()
    }

    /// The id of the cluster that a name is, or is inside.
    fn cluster(&self) -> &str {
        if self.part(4) == "clusters" {
            self.part(5)
        } else {
            ""
        }
    }

    /// The id of the node pool that a name is, if it is one.
    fn pool(&self) -> Option<&str> {
        match (self.part(6), self.part(7)) {
            ("nodePools", pool) if !pool.is_empty() => Some(pool),
            _ => None,
        }
    }

    /// The zone or region; empty for what is global.
    fn location(&self) -> &str {
        if matches!(self.part(2), "zones" | "regions" | "locations") {
            self.part(3)
        } else {
            ""
        }
    }

    /// The location, if it is a zone.
    fn zone(&self) -> Option<&str> {
        Some(self.location()).filter(|location| region_of(location) != *location)
    }

    fn region(&self) -> &str {
        region_of(self.location())
    }

    /// `projects/P/zones/Z`, `projects/P/regions/R` or `projects/P/global`.
    fn scope(&self) -> &str {
        let name = self.relative();
        let segments = match (self.part(0), self.location()) {
            ("organizations" | "projects", "") => 3,
            ("projects", _) => 4,
            _ => 2,
        };
        name.match_indices('/')
            .nth(segments - 1)
            .map_or(name, |(at, _)| &name[..at])
    }
}

impl Name for str {
    fn as_name(&self) -> &str {
        self
    }
}

/// `str::split` at an ASCII byte. Names and paths are so short that setting up the standard searcher costs more than
/// the search, and every request splits hundreds of them.
pub(super) fn pieces(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| byte == separator);
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// What is before and after the last separator. With none, all is after.
pub(super) fn split_last(text: &str, separator: u8) -> (&str, &str) {
    text.bytes()
        .rposition(|byte| byte == separator)
        .map_or(("", text), |at| (&text[..at], &text[at + 1..]))
}

pub const MAX_PROJECT_ID: usize = 100;

pub fn is_project_id(id: &str) -> bool {
    id.len() <= MAX_PROJECT_ID
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
}

/// Whether a name matches `[a-z]([-a-z0-9]*[a-z0-9])?` and has one of these lengths.
pub fn is_label(name: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        && lengths.contains(&name.len())
        && name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && !name.ends_with('-')
}

/// A zone's region. A region is its own.
pub fn region_of(location: &str) -> &str {
    location
        .rsplit_once('-')
        .filter(|(_, letter)| letter.len() == 1)
        .map_or(location, |(region, _)| region)
}
