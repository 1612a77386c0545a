//! The manager's control loop: heal, resize, spread across zones, roll out versions, and report.

use super::group::{Group, Member, Target, Version};
use super::policy::{amount, check_sizes};
use crate::services::compute::link;
use crate::services::core::{ApiError, Result, Tx};
use crate::world::{Json, Name};
use serde::Deserialize;
use serde_json::json;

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
    /// Does whatever the settings call for, and stores the result.
    pub fn settle(mut self, tx: &mut Tx) -> Result<()> {
        check_sizes(&self.name, &self.manager)?;
        let missing: Vec<_> = self.members.keys().filter(|name| !tx.exists(&self.instance(name))).cloned().collect();
        for name in missing {
            self.recreate(tx, &name, self.version_for(&name))?;
        }
        for target in Target::ALL {
            self.resize(tx, target)?;
        }
        self.spread(tx)?;
        if self.manager.text("updatePolicy.type") == "PROACTIVE" {
            self.roll_out(tx)?;
        }
        self.report();
        self.store(tx);
        Ok(())
    }

    fn zones(&self) -> Vec<String> {
        let listed = self.manager.list("distributionPolicy.zones").iter().map(|entry| entry.text("zone").to_string());
        let single = self.manager.text("distributionPolicy.targetShape") == "ANY_SINGLE_ZONE";
        match self.name.zone() {
            Some(_) => vec![link(self.name.scope())],
            None => listed.take(if single { 1 } else { usize::MAX }).collect(),
        }
    }

    fn count(&self, test: impl Fn(&Member) -> bool) -> i64 {
        self.members.values().filter(|member| test(member)).count() as i64
    }

    /// Each zone with its number of members, the emptiest first.
    fn loads(&self) -> Vec<(i64, String)> {
        let mut loads: Vec<_> =
            self.zones().into_iter().map(|zone| (self.count(|member| member.zone == zone), zone)).collect();
        loads.sort_by_key(|(load, _)| *load);
        loads
    }

    /// Each version with the number of members that should run it.
    fn plan(&self) -> Vec<(Version, i64)> {
        let size = Target::ALL.iter().map(|target| self.size(*target)).sum();
        let versions = self.manager.list("versions");
        let share =
            |version: &serde_json::Value| amount(version.at("targetSize"), size).map(|share| share.clamp(0, size));
        let rest = size - versions.iter().filter_map(share).sum::<i64>();
        versions
            .iter()
            .map(|version| (Version::deserialize(version).unwrap_or_default(), share(version).unwrap_or(rest)))
            .collect()
    }

    /// The version that is furthest below its share.
    fn scarcest_version(&self) -> Version {
        let lack = |(version, share): &(Version, i64)| share - self.count(|member| member.version == *version);
        self.plan().into_iter().max_by_key(lack).map(|(version, _)| version).unwrap_or_default()
    }

    fn is_surplus(&self, version: &Version) -> bool {
        let share = self.plan().into_iter().find(|(planned, _)| planned == version).map_or(0, |(_, share)| share);
        self.count(|member| member.version == *version) > share
    }

    /// The version that a member gets when it is made anew.
    pub fn version_for(&self, name: &str) -> Version {
        let current = self.members.get(name).map(|member| &member.version).filter(|version| !self.is_surplus(version));
        current.cloned().unwrap_or_else(|| self.scarcest_version())
    }

    /// Adds a member where it is needed most, under a generated name unless one is given.
    pub fn add(&mut self, tx: &mut Tx, name: Option<&str>, target: Target) -> Result<()> {
        // A member that is to keep a zonal disk must be where the disk is.
        let disks = self.state_of(name.unwrap_or_default()).entries("disks");
        let pinned = disks.filter_map(|(_, disk)| disk.text("source").zone()).next();
        let suits = |zone: &String| pinned.is_none_or(|pinned| zone.leaf() == pinned);
        let zone = self.loads().into_iter().map(|(_, zone)| zone).find(suits);
        let zone =
            zone.ok_or_else(|| ApiError::bad_request("The instance's disks are in none of the group's zones."))?;
        let mut name = name.map(String::from);
        while name.is_none() {
            let drawn = format!("{}-{}", self.manager.text("baseInstanceName"), tx.chance().suffix());
            let taken =
                ["instances", "disks"].iter().any(|kind| tx.exists(&format!("{}/{kind}/{drawn}", zone.relative())));
            name = Some(drawn).filter(|drawn| !taken && !self.members.contains_key(drawn));
        }
        let member = Member { zone, version: self.scarcest_version(), target, ..Member::default() };
        self.start(tx, &name.unwrap_or_default(), member, "CREATING")
    }

    /// The member to give up first: one without a config, in the fullest zone, on a version that has too many.
    fn most_dispensable(&self, target: Target) -> Option<String> {
        let loads = self.loads();
        let wanted: Vec<_> =
            self.plan().into_iter().map(|(version, _)| version).filter(|version| !self.is_surplus(version)).collect();
        let rank = |(name, member): &(&String, &Member)| {
            let load = loads.iter().find(|(_, zone)| *zone == member.zone).map_or(i64::MAX, |(load, _)| *load);
            (!self.configs.contains_key(*name), load, !wanted.contains(&member.version))
        };
        self.members.iter().filter(|(_, member)| member.target == target).max_by_key(rank).map(|(name, _)| name.clone())
    }

    fn resize(&mut self, tx: &mut Tx, target: Target) -> Result<()> {
        let present = self.count(|member| member.target == target);
        for _ in present..self.size(target) {
            self.add(tx, None, target)?;
        }
        for _ in self.size(target)..present {
            self.most_dispensable(target).into_iter().for_each(|name| self.delete(tx, &name));
        }
        Ok(())
    }

    fn spread(&mut self, tx: &mut Tx) -> Result<()> {
        let even = self.manager.text("updatePolicy.instanceRedistributionType") == "PROACTIVE"
            && self.manager.text("distributionPolicy.targetShape") == "EVEN"
            && self.configs.is_empty();
        for _ in 0..if even { self.members.len() } else { 0 } {
            let loads = self.loads();
            let uneven = loads.first().zip(loads.last()).is_some_and(|(least, most)| most.0 - least.0 > 1);
            let Some(name) = self.most_dispensable(Target::Running).filter(|_| uneven) else { break };
            self.delete(tx, &name);
            self.add(tx, None, Target::Running)?;
        }
        Ok(())
    }

    fn has_old_config(&self, name: &str, member: &Member) -> bool {
        member.shared_config != *self.manager.at("allInstancesConfig.properties")
            || member.state != *self.state_of(name)
    }

    pub fn is_outdated(&self, name: &str) -> bool {
        self.members
            .get(name)
            .is_some_and(|member| self.has_old_config(name, member) || self.is_surplus(&member.version))
    }

    /// Replaces outdated members: as many at a time as the update policy allows, or all if they start instantly.
    fn roll_out(&mut self, tx: &mut Tx) -> Result<()> {
        let limit = |path| amount(self.manager.at(path), self.size(Target::Running)).unwrap_or_default();
        let at_a_time = (limit("updatePolicy.maxSurge") + limit("updatePolicy.maxUnavailable")).max(1);
        let substitutes = self.manager.text("updatePolicy.replacementMethod") == "SUBSTITUTE"
            && self.manager.text("updatePolicy.minimalAction") == "REPLACE"
            && !self.is_stateful();
        for name in self.members.keys().cloned().collect::<Vec<_>>() {
            if !self.is_outdated(&name) || self.count(|member| member.booting.is_some()) >= at_a_time {
                continue;
            }
            match self.members.get(&name).map(|member| member.target).filter(|_| substitutes) {
                Some(target) => {
                    self.delete(tx, &name);
                    self.add(tx, None, target)?;
                }
                None => self.recreate(tx, &name, self.version_for(&name))?,
            }
        }
        Ok(())
    }

    fn is_stateful(&self) -> bool {
        let mut policies = self.manager.entries("statefulPolicy.preservedState");
        !self.configs.is_empty() || policies.any(|(_, kept)| kept.entries("").next().is_some())
    }

    fn report(&mut self) {
        let doing = |action: &str| {
            self.count(|member| member.booting.as_ref().map_or("none", |(doing, _)| doing).eq_ignore_ascii_case(action))
        };
        let actions: serde_json::Map<_, _> =
            ACTIONS.iter().map(|action| (action.to_string(), doing(action).into())).collect();
        let plan = self.plan();
        let shared = self.manager.at("allInstancesConfig.properties");
        let status = json!({
            "isStable": self.count(|member| member.booting.is_some()) == 0,
            "versionTarget": {"isReached": plan.iter().all(|(version, share)| self.count(|member| member.version == *version) == *share)},
            "allInstancesConfig": {"effective": self.count(|member| member.shared_config != *shared) == 0},
            "stateful": {
                "hasStatefulConfig": self.is_stateful(),
                "isStateful": self.is_stateful(),
                "perInstanceConfigs": {"allEffective": self.members.iter().all(|(name, member)| member.state == *self.state_of(name))},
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
