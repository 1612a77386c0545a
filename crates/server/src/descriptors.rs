//! The process's limit on open files, of which each connection takes one.

/// Kept for all else: the state file, commands' pipes, and the connections that are being turned away.
const RESERVED: usize = 128;

/// How many connections the limit has room for.
pub(super) fn room() -> usize {
    let limit = limit().unwrap_or(usize::MAX);
    limit - RESERVED.min(limit / 2)
}

#[cfg(unix)]
fn limit() -> Option<usize> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile)
        .current?
        .try_into()
        .ok()
}

#[cfg(not(unix))]
fn limit() -> Option<usize> {
    None
}

/// Raises the limit to fit this many connections, as far as the system allows. Children would inherit it, so this is
/// for a process that starts none.
#[cfg(unix)]
pub fn make_room(connections: usize) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    if room() < connections {
        let wanted = (connections + RESERVED) as u64;
        let maximum = getrlimit(Resource::Nofile).maximum;
        let current = Some(wanted.min(maximum.unwrap_or(wanted)));
        // If it fails, the refusal of a connection names the limit.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

#[cfg(not(unix))]
pub fn make_room(_connections: usize) {}
