//! The manager's control loop: resize, roll out, spread across zones, and report.

use super::group::Group;
use super::member::{Class, CurrentAction, Member, Target, Version};
use super::policy::{amount, check_sizes, next_name};
use super::resize_requests;
use super::rollout::Limits;
use crate::compute::link;
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};
use std::cmp::Reverse;

/// The counters of a manager's `currentActions`.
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

/// How readily a member is deleted when its group is too large. The greatest goes first, and an
/// earlier field outweighs all later ones.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct DeletionRank {
    has_no_config: bool,
    /// It could not be made, in a group that need not stay even.
    failed_in_uneven_group: bool,
    /// The members in its zone. A zone that the group no longer has counts as the fullest.
    zone_size: i64,
    failed: bool,
    is_unavailable: bool,
    is_outdated: bool,
}

impl Group {
    /// Does all that the settings call for and the limits allow, stores the result, and tells the
    /// manager's owner.
    pub fn reconcile(mut self, tx: &mut Tx) -> Result<()> {
        check_sizes(&self.name, &self.manager)?;
        self.check_room(tx)?;
        let limits = self.limits(tx);
        // Settings that a fault has made contradictory must not keep the loop going for ever.
        let most_steps = 8 * (self.whole_size() + self.count(|_| true) + 1);
        for _ in 0..most_steps {
            if !self.step(tx, limits.as_ref())? {
                break;
            }
        }
        self.plan_retry(tx);
        self.report();
        resize_requests::follow(tx, &self)?;
        let name = self.name.clone();
        self.store(tx);
        if let Some(owner) = tx.owner(&name) {
            tx.disturb(&owner, &name)?;
        }
        Ok(())
    }

    /// Each instance is a copy of its template, so too many large ones can be refused before any is
    /// made.
    fn check_room(&self, tx: &Tx) -> Result<()> {
        let template = tx.record(self.manager.text("instanceTemplate").relative());
        let bytes_each = template.map_or(0, |record| record.json.len());
        let missing = self.whole_size() - self.count(Class::is_staying);
        tx.check_room_for(bytes_each * usize::try_from(missing).unwrap_or_default())
    }

    /// Acts on one member, and says whether there was anything to do.
    fn step(&mut self, tx: &mut Tx, limits: Option<&Limits>) -> Result<bool> {
        if self.resize(tx, limits)? {
            return Ok(true);
        }
        if let Some(limits) = limits
            && self.roll(tx, limits)?
        {
            return Ok(true);
        }
        self.spread(tx)
    }

    /// Links to the zones in which the group puts members.
    pub fn zones(&self) -> Vec<String> {
        if self.name.zone().is_some() {
            return vec![link(self.name.scope())];
        }
        let listed = self.manager.list("distributionPolicy.zones").iter();
        let mut zones: Vec<String> = listed.map(|entry| entry.text("zone").into()).collect();
        if self.manager.text("distributionPolicy.targetShape") == "ANY_SINGLE_ZONE" {
            zones.truncate(1);
        }
        zones
    }

    /// The number of members in a zone, without those that are being deleted.
    pub fn zone_size(&self, zone: &str) -> i64 {
        self.count(|class| class.is_staying() && class.zone == zone)
    }

    /// Adds a member where it is needed most, under a generated name unless it has one.
    pub fn add(&mut self, tx: &mut Tx, mut member: Member) -> Result<()> {
        let zone = self.choose_zone(tx, &member)?;
        if member.name.is_empty() {
            member.name = self.draw_name(tx, &zone)?;
        }
        member.class.zone = zone;
        member.class.version = self.scarcest_version();
        member.class.action = CurrentAction::Creating;
        self.start(tx, member)
    }

    /// The zone for a new member.
    fn choose_zone(&self, tx: &Tx, member: &Member) -> Result<String> {
        let mut zones = self.zones();
        // A member that is to keep a zonal disk must be where the disk is.
        let mut disks = member.config.entries("disks");
        if let Some(pinned) = disks.find_map(|(_, disk)| disk.text("source").zone()) {
            zones.retain(|zone| zone.leaf() == pinned);
        }

        let is_rolling_out = self.limits(tx).is_some();
        let outdated = if is_rolling_out {
            self.outdated()
        } else {
            Vec::new()
        };
        let up_to_date = |zone: &str| {
            self.count(|class| {
                class.is_staying() && class.zone == zone && !outdated.contains(class)
            })
        };
        let is_surge = self.count(Class::is_staying) >= self.whole_size();
        let zones = zones.into_iter();
        let chosen = if is_surge {
            // A substitute goes where one is being replaced, so that the group keeps its shape.
            zones.min_by_key(|zone| (up_to_date(zone), Reverse(self.zone_size(zone))))
        } else {
            zones.min_by_key(|zone| (self.zone_size(zone), up_to_date(zone)))
        };
        chosen.ok_or_else(|| {
            ApiError::bad_request("The instance's disks are in none of the group's zones.")
        })
    }

    /// A name that no member has, and no instance or disk in the zone.
    fn draw_name(&self, tx: &mut Tx, zone: &str) -> Result<String> {
        loop {
            let name = next_name(tx, &self.name, self.manager.text("baseInstanceName"));
            let is_taken =
                |collection| tx.exists(&format!("{}/{collection}/{name}", zone.relative()));
            if !is_taken("instances") && !is_taken("disks") && self.member(tx, &name)?.is_none() {
                return Ok(name);
            }
        }
    }

    /// Whether the group moves members by itself to keep its zones even.
    fn stays_even(&self) -> bool {
        self.manager.text("updatePolicy.instanceRedistributionType") == "PROACTIVE"
            && self.manager.text("distributionPolicy.targetShape") == "EVEN"
    }

    /// The member to delete first, among those with this target status.
    fn next_to_delete(&self, tx: &Tx, target: Target) -> Result<Option<Member>> {
        let outdated = self.outdated();
        let zones = self.zones();
        let rank = |class: &&Class| {
            let zone_size = if zones.contains(&class.zone) {
                self.zone_size(&class.zone)
            } else {
                i64::MAX
            };
            DeletionRank {
                has_no_config: !class.has_config,
                failed_in_uneven_group: class.failed && !self.stays_even(),
                zone_size,
                failed: class.failed,
                is_unavailable: !class.is_available(),
                is_outdated: outdated.contains(class),
            }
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
            let present = self.count(|class| class.is_staying() && class.target == target);
            let excess = present - self.size(target);
            if excess < 0 {
                // A member that a rollout is deleting still counts against its surge.
                let leaving = self.count(|class| class.is_replaced);
                let most = self.whole_size() + limits.map_or(0, |limits| limits.surge);
                if leaving == 0 || self.count(Class::is_staying) + leaving < most {
                    self.add(tx, Member::with_target(target))?;
                    return Ok(true);
                }
            } else if excess > 0
                && excess > self.surge(tx, limits)?
                && let Some(member) = self.next_to_delete(tx, target)?
            {
                self.delete(tx, member)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Deletes a member in a zone that has too many, once nothing else is going on. Resizing then
    /// adds one elsewhere.
    fn spread(&mut self, tx: &mut Tx) -> Result<bool> {
        let busy_or_pinned =
            self.count(|class| class.has_config || class.action != CurrentAction::None);
        if !self.stays_even() || busy_or_pinned > 0 {
            return Ok(false);
        }
        let Some(member) = self.next_to_delete(tx, Target::Running)? else {
            return Ok(false);
        };
        let sizes: Vec<i64> = self
            .zones()
            .iter()
            .map(|zone| self.zone_size(zone))
            .collect();
        let most = sizes.iter().copied().max().unwrap_or_default();
        let least = sizes.iter().copied().min().unwrap_or_default();
        if most - least <= 1 || self.zone_size(&member.class.zone) != most {
            return Ok(false);
        }
        self.delete(tx, member)?;
        Ok(true)
    }

    /// Writes the manager's output fields from the counts of its members.
    fn report(&mut self) {
        let mut actions: Value = ACTIONS.iter().map(|action| (*action, 0)).collect();
        for (class, count) in &self.classes {
            let action = json!(class.action).text("").to_lowercase();
            let so_far = actions.int(&action).unwrap_or_default();
            actions.put(&action, so_far + count);
        }
        let plan = self.plan();
        let is_stable = self.count(|class| class.action != CurrentAction::None) == 0;

        let status = json!({
            "isStable": is_stable,
            "versionTarget": {"isReached": self.has_reached(&plan)},
            "allInstancesConfig": {
                "effective": self.count(|class| class.config_revision != self.config_revision) == 0,
            },
            "stateful": {
                "hasStatefulConfig": self.is_stateful(),
                "isStateful": self.is_stateful(),
                "perInstanceConfigs": {
                    "allEffective": self.count(|class| class.has_old_state) == 0,
                },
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

    /// Whether each version has its share of the members, and no member has another. A member
    /// counts for its version from the moment that it is being made from it.
    fn has_reached(&self, plan: &[(Version, i64)]) -> bool {
        for (version, share) in plan {
            if self.count(|class| class.version == *version && class.is_staying()) != *share {
                return false;
            }
        }
        let is_planned = |class: &Class| plan.iter().any(|(version, _)| *version == class.version);
        self.count(|class| !is_planned(class)) == 0
    }
}
