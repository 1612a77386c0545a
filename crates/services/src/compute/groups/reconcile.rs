//! The manager's control loop: resize, roll out, spread across zones, and report.

use super::group::Group;
use super::member::{Class, Doing, Member, Target};
use super::policy::{amount, check_sizes};
use super::resize_requests;
use super::rollout::Limits;
use crate::compute::link;
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

const ACTIONS: [&str; 13] = [
    "abandoning",
    "creating",
    "creatingWithoutRetries",
    "deleting",
    "none",
    "recreating",
    "refreshing",
    "restarting",
    "resuming",
    "starting",
    "stopping",
    "suspending",
    "verifying",
];

impl Group {
    /// Does all that the settings call for and the limits allow, stores the result, and tells the manager's owner.
    pub fn settle(mut self, tx: &mut Tx) -> Result<()> {
        check_sizes(&self.name, &self.manager)?;
        // Each instance is a copy of its template, so too many large ones can be refused before any is made.
        let template = tx
            .record(self.manager.text("instanceTemplate").relative())
            .map_or(0, |record| record.json.len());
        let missing =
            usize::try_from(self.whole_size() - self.count(Class::is_staying)).unwrap_or_default();
        tx.check_room_for(template * missing)?;
        let limits = self.limits(tx);
        // Settings that a fault has made contradictory must not keep the loop going for ever.
        for _ in 0..8 * (self.whole_size() + self.count(|_| true) + 1) {
            let has_acted = self.resize(tx, limits.as_ref())?
                || limits
                    .as_ref()
                    .map_or(Ok(false), |limits| self.roll(tx, limits))?
                || self.spread(tx)?;
            if !has_acted {
                break;
            }
        }
        self.plan_retry(tx);
        self.report();
        resize_requests::follow(tx, &self)?;
        let name = self.name.clone();
        self.store(tx);
        tx.owner(&name)
            .map_or(Ok(()), |owner| tx.disturb(&owner, &name))
    }

    pub fn zones(&self) -> Vec<String> {
        if self.name.zone().is_some() {
            return vec![link(self.name.scope())];
        }
        let listed = self
            .manager
            .list("distributionPolicy.zones")
            .iter()
            .map(|entry| entry.text("zone").to_string());
        let single = self.manager.text("distributionPolicy.targetShape") == "ANY_SINGLE_ZONE";
        listed.take(if single { 1 } else { usize::MAX }).collect()
    }

    pub fn load_of(&self, zone: &str) -> i64 {
        self.count(|class| class.is_staying() && class.zone == zone)
    }

    /// Adds a member where it is needed most, under a generated name unless it has one.
    pub fn add(&mut self, tx: &mut Tx, mut member: Member) -> Result<()> {
        // A member that is to keep a zonal disk must be where the disk is.
        let pinned = member
            .config
            .entries("disks")
            .find_map(|(_, disk)| disk.text("source").zone());
        let zones = self
            .zones()
            .into_iter()
            .filter(|zone| pinned.is_none_or(|pinned| zone.leaf() == pinned));
        // A substitute goes where one is being replaced, so that the group keeps its shape.
        let outdated = if self.limits(tx).is_some() {
            self.outdated()
        } else {
            Vec::new()
        };
        let settled = |zone: &String| {
            self.count(|class| {
                class.is_staying() && class.zone == *zone && !outdated.contains(class)
            })
        };
        let is_surge = self.count(Class::is_staying) >= self.whole_size();
        let zone = zones.min_by_key(|zone| {
            if is_surge {
                (settled(zone), -self.load_of(zone))
            } else {
                (self.load_of(zone), settled(zone))
            }
        });
        let zone = zone.ok_or_else(|| {
            ApiError::bad_request("The instance's disks are in none of the group's zones.")
        })?;
        while member.name.is_empty() {
            let drawn =
                super::policy::next_name(tx, &self.name, self.manager.text("baseInstanceName"));
            let is_taken = |kind| tx.exists(&format!("{}/{kind}/{drawn}", zone.relative()));
            if !is_taken("instances") && !is_taken("disks") && self.member(tx, &drawn)?.is_none() {
                member.name = drawn;
            }
        }
        member.class = Class {
            zone,
            version: self.scarcest_version(),
            doing: Doing::Creating,
            ..member.class
        };
        self.attempt(tx, member).map(drop)
    }

    fn stays_even(&self) -> bool {
        self.manager.text("updatePolicy.instanceRedistributionType") == "PROACTIVE"
            && self.manager.text("distributionPolicy.targetShape") == "EVEN"
    }

    /// The member to give up first: one without a config, that could not be made, in the fullest zone, and outdated.
    fn most_dispensable(&self, tx: &Tx, target: Target) -> Result<Option<Member>> {
        let (outdated, zones) = (self.outdated(), self.zones());
        let rank = |class: &&Class| {
            let load = if zones.contains(&class.zone) {
                self.load_of(&class.zone)
            } else {
                i64::MAX
            };
            let is_lost = class.failed && !self.stays_even();
            (
                !class.has_config,
                is_lost,
                load,
                class.failed,
                !class.is_available(),
                outdated.contains(class),
            )
        };
        let candidates = self
            .classes
            .iter()
            .map(|(class, _)| class)
            .filter(|class| class.is_staying() && class.target == target);
        candidates
            .max_by_key(rank)
            .map(|class| self.one_of(tx, class))
            .transpose()
    }

    /// Adds or deletes one member if the group has too few or too many, and says whether it did.
    fn resize(&mut self, tx: &mut Tx, limits: Option<&Limits>) -> Result<bool> {
        for target in Target::ALL {
            let excess = self.count(|class| class.is_staying() && class.target == target)
                - self.size(target);
            if excess < 0 {
                // A member that a rollout is deleting still counts against its surge.
                let leaving = self.count(|class| class.is_replaced);
                let most = self.whole_size() + limits.map_or(0, |limits| limits.surge);
                if leaving == 0 || self.count(Class::is_staying) + leaving < most {
                    self.add(
                        tx,
                        Member {
                            class: Class {
                                target,
                                ..Class::default()
                            },
                            ..Member::default()
                        },
                    )?;
                    return Ok(true);
                }
            } else if excess > 0
                && excess > self.surge(tx, limits)?
                && let Some(member) = self.most_dispensable(tx, target)?
            {
                self.delete(tx, member)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives up a member in a zone that has too many, once nothing else is going on. Resizing then adds one elsewhere.
    fn spread(&mut self, tx: &mut Tx) -> Result<bool> {
        if !self.stays_even()
            || self.count(|class| class.has_config || class.doing != Doing::None) > 0
        {
            return Ok(false);
        }
        let zones = self.zones();
        let loads = || zones.iter().map(|zone| self.load_of(zone));
        let is_uneven = loads()
            .max()
            .zip(loads().min())
            .is_some_and(|(most, least)| most - least > 1);
        match self.most_dispensable(tx, Target::Running) {
            Ok(Some(member))
                if is_uneven && Some(self.load_of(&member.class.zone)) == loads().max() =>
            {
                self.delete(tx, member).map(|()| true)
            }
            other => other.map(|_| false),
        }
    }

    fn report(&mut self) {
        let mut actions: Value = ACTIONS.iter().map(|action| (*action, 0)).collect();
        for (class, count) in &self.classes {
            let action = json!(class.doing).text("").to_lowercase();
            actions[&action] = (actions.int(&action).unwrap_or_default() + count).into();
        }
        let plan = self.plan();
        let is_stable = self.count(|class| class.doing != Doing::None) == 0;
        // A member counts for its version from the moment that it is being made from it.
        let has_share = |(version, share): &(_, i64)| {
            self.count(|class| class.version == *version && class.is_staying()) == *share
        };
        let is_planned = |class: &Class| plan.iter().any(|(version, _)| *version == class.version);
        let status = json!({
            "isStable": is_stable,
            "versionTarget": {"isReached": plan.iter().all(has_share) && self.count(|class| !is_planned(class)) == 0},
            "allInstancesConfig": {"effective": self.count(|class| class.shared != self.shared) == 0},
            "stateful": {
                "hasStatefulConfig": self.is_stateful(),
                "isStateful": self.is_stateful(),
                "perInstanceConfigs": {"allEffective": self.count(|class| class.has_old_state) == 0},
            },
        });
        self.manager.put("status", status);
        self.manager.put("currentActions", actions);
        for (version, (_, share)) in self.manager.items_mut("versions").iter_mut().zip(plan) {
            version.put("targetSize.calculated", share);
        }
        for path in ["updatePolicy.maxSurge", "updatePolicy.maxUnavailable"] {
            let calculated = amount(self.manager.at(path), self.size(Target::Running));
            self.manager.slot(path).put("calculated", calculated);
        }
    }
}
