//! Which experiment is tried next.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::Family;

/// Hands out the positions of experiments: family by family, or with a budget so that the families share the time.
pub(super) struct Schedule {
    shares: BTreeMap<Family, Share>,
    is_shared: bool,
}

#[derive(Default)]
struct Share {
    waiting: VecDeque<usize>,
    running: usize,
    spent: Duration,
}

impl Schedule {
    pub(super) fn new(families: impl Iterator<Item = Family>, is_shared: bool) -> Schedule {
        let mut shares = BTreeMap::<_, Share>::new();
        for (at, family) in families.enumerate() {
            shares.entry(family).or_default().waiting.push_back(at);
        }
        Schedule { shares, is_shared }
    }

    pub(super) fn next(&mut self) -> Option<usize> {
        let mut open = self
            .shares
            .values_mut()
            .filter(|share| !share.waiting.is_empty());
        let share = if self.is_shared {
            open.min_by_key(|share| (share.running, share.spent))?
        } else {
            open.next()?
        };
        share.running += 1;
        share.waiting.pop_front()
    }

    /// Ends a turn. An experiment that has a `rest` is its family's next.
    pub(super) fn finish(&mut self, family: Family, spent: Duration, rest: Option<usize>) {
        let share = self.shares.entry(family).or_default();
        share.running -= 1;
        share.spent += spent;
        if let Some(at) = rest {
            share.waiting.push_front(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_goes_to_the_family_that_has_had_least_of_it() {
        let families = [
            [Family::Delete; 3],
            [Family::Transient; 3],
            [Family::Fields; 3],
        ]
        .concat();
        let order = |is_shared| {
            let mut schedule = Schedule::new(families.iter().copied(), is_shared);
            let turn = || {
                let at = schedule.next()?;
                schedule.finish(
                    families[at],
                    Duration::from_secs(if at == 3 { 10 } else { 1 }),
                    None,
                );
                Some(at)
            };
            std::iter::from_fn(turn).collect::<Vec<_>>()
        };
        assert_eq!(order(false), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(order(true), [0, 3, 6, 1, 7, 2, 8, 4, 5]);
    }
}
