//! Grows the pools that have autoscaling on, for pods that do not fit. It never shrinks one for being idle.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::fit::{self, Bin};
use crate::Emulator;
use fauxzone_model::world::{Json, later};
use fauxzone_services::gke::{Fleet, Group};

/// How long a group that could not grow is left alone, as in the cluster autoscaler. It runs on the emulator's clock.
const BACK_OFF: SignedDuration = SignedDuration::from_mins(5);

#[derive(Default)]
pub(super) struct Autoscaler {
    /// By manager.
    shunned_until: HashMap<String, Timestamp>,
}

/// The nodes that a group has or is about to have, and how many more it is to get.
struct Plan<'a> {
    group: &'a Group,
    bins: Vec<Bin<'a>>,
    /// A new node, with the daemons that it will get.
    blank: Bin<'a>,
    added: i64,
}

impl Autoscaler {
    pub(super) async fn grow(
        &mut self,
        emulator: &dyn Emulator,
        fleet: &Fleet,
        nodes: &[Arc<Value>],
        pods: &[Arc<Value>],
    ) {
        let now = emulator.backend().world.now();
        self.shunned_until.retain(|_, until| *until > now);
        let sizes = self.sizes(fleet, nodes, pods);
        for (group, size) in sizes {
            let is_accepted = emulator.resize_group(&group.manager, size).await;
            if !is_accepted || size < group.size {
                self.shunned_until.insert(
                    group.manager.clone(),
                    later(now, emulator.backend().world.timing().scale(BACK_OFF)),
                );
            }
        }
    }

    /// The groups to resize, with their new sizes.
    fn sizes<'a>(
        &self,
        fleet: &'a Fleet,
        nodes: &'a [Arc<Value>],
        pods: &'a [Arc<Value>],
    ) -> Vec<(&'a Group, i64)> {
        let waiting = fit::waiting(pods);
        if waiting.is_empty() {
            return Vec::new();
        }
        let nodes = nodes
            .iter()
            .map(|node| (node.text("metadata.name"), &**node))
            .collect();
        let bound = fit::by_node(pods);
        let mut plans: Vec<_> = fleet
            .groups
            .iter()
            .map(|group| Plan::new(group, &nodes, &bound))
            .collect();
        let mut stalled = Vec::new();
        for pod in waiting {
            let needs = fit::requests(pod);
            if let Some(bin) = plans
                .iter_mut()
                .flat_map(|plan| &mut plan.bins)
                .find(|bin| bin.fits(pod, &needs))
            {
                bin.add(pod);
                continue;
            }
            let can_grow = |plan: &Plan| {
                let in_pool = plans
                    .iter()
                    .filter(|other| other.group.pool == plan.group.pool)
                    .map(|other| other.added);
                plan.group.failed == 0
                    && plan.added < plan.group.room
                    && in_pool.sum::<i64>() < plan.group.pool_room
                    && !self.shunned_until.contains_key(&plan.group.manager)
            };
            let suited: Vec<_> = (0..plans.len())
                .filter(|at| plans[*at].blank.fits(pod, &needs))
                .collect();
            let open = suited.iter().filter(|at| can_grow(&plans[**at]));
            let Some(&chosen) = open.min_by_key(|at| plans[**at].group.size + plans[**at].added)
            else {
                continue;
            };
            stalled.extend(suited.into_iter().filter(|at| plans[*at].group.failed > 0));
            let (mut bin, plan) = (plans[chosen].blank.clone(), &mut plans[chosen]);
            bin.add(pod);
            plan.bins.push(bin);
            plan.added += 1;
        }
        // A group that is short of machines gives up its missing nodes once another has been asked in its place.
        let size = |(at, Plan { group, added, .. }): (usize, &Plan<'a>)| {
            let is_scaled = (group.room, group.pool_room) != (0, 0);
            let change = if is_scaled && stalled.contains(&at) {
                -group.failed
            } else {
                *added
            };
            (change != 0).then_some((*group, group.size + change))
        };
        plans.iter().enumerate().filter_map(size).collect()
    }
}

impl<'a> Plan<'a> {
    fn new(
        group: &'a Group,
        nodes: &HashMap<&str, &'a Value>,
        bound: &HashMap<&str, Vec<&'a Value>>,
    ) -> Self {
        let names = || group.nodes.iter().map(|node| node.text("metadata.name"));
        let pods_on = |name| bound.get(name).into_iter().flatten().copied();
        let blank = Bin::new(
            &group.blank,
            names()
                .take(1)
                .flat_map(pods_on)
                .filter(|pod| fit::is_daemon(pod)),
        );
        let mut bins: Vec<_> = names()
            .filter_map(|name| Some(Bin::new(nodes.get(name)?, pods_on(name))))
            .collect();
        let expected = usize::try_from(group.size - group.failed).unwrap_or_default();
        bins.resize(expected.max(bins.len()), blank.clone());
        Plan {
            group,
            bins,
            blank,
            added: 0,
        }
    }
}
