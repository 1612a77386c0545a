//! How many experiments run at once. Much of a sweep is spent waiting for clients that back off or hang.

use std::num::NonZeroUsize;
use std::time::Duration;

/// Each run takes memory, even while it waits.
const MOST_PER_CPU: usize = 3;
const LOOK_EVERY: Duration = Duration::from_millis(200);

pub(crate) struct Jobs {
    /// As many as this run however busy the machine is.
    pub usual: usize,
    most: usize,
}

impl Jobs {
    /// A number that is given is exact. So is the default with Kubernetes, whose control planes are large.
    pub(crate) fn new(given: Option<NonZeroUsize>, has_kubernetes: bool) -> Self {
        let cpus = std::thread::available_parallelism().ok();
        let usual = given.or(cpus).map_or(1, NonZeroUsize::get);
        let is_exact = given.is_some() || has_kubernetes;
        let most = if is_exact {
            usual
        } else {
            usual * MOST_PER_CPU
        };
        Jobs { usual, most }
    }

    /// Ends when one more may start beside those that are running. A run that had to share its CPU could seem to hang.
    pub(super) async fn room_beside(&self, running: usize) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
            if self.has_room(running, &load) {
                return;
            }
        }
    }

    /// The fourth word of Linux's `load` counts the threads that want a CPU, the reader's among them.
    fn has_room(&self, running: usize, load: &str) -> bool {
        let runnable = load.split([' ', '/']).nth(3);
        let runnable = runnable.and_then(|count| count.parse::<usize>().ok());
        running < self.most && runnable.is_some_and(|count| count <= self.usual)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_BUSY: &str = "1.90 1.20 0.80 2/310 4242\n";
    const TWO_BUSY: &str = "1.90 1.20 0.80 3/310 4242\n";

    #[test]
    fn more_start_only_while_a_cpu_is_known_to_be_idle() {
        let jobs = Jobs { usual: 2, most: 6 };
        assert!(jobs.has_room(5, ONE_BUSY));
        assert!(!jobs.has_room(6, ONE_BUSY));
        assert!(!jobs.has_room(2, TWO_BUSY));
        assert!(!jobs.has_room(2, ""));
    }

    #[test]
    fn a_given_number_is_never_exceeded() {
        assert!(!Jobs::new(NonZeroUsize::new(2), false).has_room(2, ONE_BUSY));
    }
}
