//! What is done to one member, and the phases that it passes through. A phase that takes no time is not waited for.

use super::group::Group;
use super::member::{Doing, Member, Phase, Target, Version};
use super::rollout::Disruption;
use crate::compute::{engine, link, timestamp};
use crate::core::{Result, Tx};
use fauxzone_model::world::{Json, Name, later};
use jiff::SignedDuration;
use serde_json::Value;

/// From an instance's creation until it runs.
pub(super) fn boot_time(tx: &Tx) -> SignedDuration {
    tx.timing.duration("compute.instances.insert", 30)
}

fn set_status(tx: &mut Tx, member: &Member, status: &str) {
    let name = member.instance();
    if let Some(mut instance) = tx
        .get(&name)
        .filter(|instance| instance.text("status") != status)
    {
        instance.put("status", status);
        engine::save(tx, &name, &mut instance);
    }
}

impl Group {
    fn wait(
        &mut self,
        tx: &mut Tx,
        mut member: Member,
        phase: Phase,
        duration: SignedDuration,
    ) -> Result<()> {
        if duration.is_zero() {
            return self.advance(tx, member, phase);
        }
        let due = later(tx.now, duration);
        member.phase = Some((phase, due));
        self.timers.insert(due);
        self.put(tx, &mut member);
        Ok(())
    }

    /// Takes a member on from a phase that has ended.
    pub fn advance(&mut self, tx: &mut Tx, mut member: Member, ended: Phase) -> Result<()> {
        member.phase = None;
        match ended {
            Phase::Leaving if member.class.doing == Doing::Deleting => self.purge(tx, &member),
            Phase::Leaving => {
                if self.has_instance(tx, &member) {
                    tx.destroy(&member.instance())?;
                }
                self.attempt(tx, member).map(drop)
            }
            Phase::Halting => {
                set_status(tx, &member, "STAGING");
                self.wait(tx, member, Phase::Staging, boot_time(tx))
            }
            Phase::Provisioning => {
                set_status(tx, &member, "STAGING");
                self.wait(
                    tx,
                    member,
                    Phase::Staging,
                    boot_time(tx) - boot_time(tx) / 3,
                )
            }
            // It was deleted as it started.
            Phase::Staging | Phase::Finishing if !self.has_instance(tx, &member) => {
                self.attempt(tx, member).map(drop)
            }
            Phase::Staging => {
                set_status(tx, &member, member.class.target.instance_status());
                member.class.doing = Doing::Verifying;
                let checked = if self.manager.list("autoHealingPolicies").is_empty() {
                    0
                } else {
                    15
                };
                let seconds = self
                    .manager
                    .int("updatePolicy.minReadySec")
                    .unwrap_or_default()
                    .max(checked);
                self.wait(
                    tx,
                    member,
                    Phase::Finishing,
                    tx.timing.scale(SignedDuration::from_secs(seconds)),
                )
            }
            Phase::Finishing => {
                let was_running =
                    matches!(member.class.doing, Doing::Verifying | Doing::Refreshing);
                if !was_running {
                    set_status(tx, &member, member.class.target.instance_status());
                    tx.wake_all();
                }
                (member.class.doing, member.class.request) = (Doing::None, None);
                self.put(tx, &mut member);
                // Whatever befell it meanwhile went unheeded.
                if was_running {
                    self.repair_if_broken(tx, member)
                } else {
                    Ok(())
                }
            }
        }
    }

    /// Makes a member's instance, or starts the one that it has, and says whether that worked.
    pub fn attempt(&mut self, tx: &mut Tx, mut member: Member) -> Result<bool> {
        tx.check_room()?;
        (member.setback, member.phase) = (None, None);
        let boot = boot_time(tx);
        let (result, phase, duration) = if self.has_instance(tx, &member) {
            let start = |instance: &mut Value| instance.put("status", "STAGING");
            (
                tx.atomically(|tx| engine::amend(tx, &member.instance(), start)),
                Phase::Staging,
                boot,
            )
        } else if boot.is_zero() {
            let status = member.class.target.instance_status();
            (self.make(tx, &mut member, status), Phase::Staging, boot)
        } else {
            (
                self.make(tx, &mut member, "PROVISIONING"),
                Phase::Provisioning,
                boot / 3,
            )
        };
        match result {
            Ok(()) => self.wait(tx, member, phase, duration).map(|()| true),
            Err(error) if self.is_strict && !error.is_late => Err(error),
            Err(error) => {
                tx.check_room()?;
                self.set_back(tx, member, error);
                Ok(false)
            }
        }
    }

    /// Tries each place and machine type that the member may have. The error is that of the first.
    fn make(&self, tx: &mut Tx, member: &mut Member, status: &str) -> Result<()> {
        member.state = member.config.clone();
        member.class.shared.clone_from(&self.shared);
        let mut outcome = Ok(());
        for (zone, machine_type) in self.choices(member) {
            let mut trial = Member {
                machine_type,
                ..member.clone()
            };
            trial.class.zone = zone;
            let made = tx.atomically(|tx| {
                let mut body = self.body(tx, &trial)?;
                body.put("status", status);
                engine::create(tx, &trial.instance(), body, Some(&self.name))?;
                self.preserve(tx, &mut trial)
            });
            if made.is_ok() {
                *member = trial;
                return made;
            }
            outcome = outcome.and(made);
        }
        outcome
    }

    /// A new member of a group that need not be even may go to any zone. A flexibility policy ranks machine types.
    fn choices(&self, member: &Member) -> Vec<(String, Option<String>)> {
        let mut zones = vec![member.class.zone.clone()];
        let may_move = matches!(
            self.manager.text("distributionPolicy.targetShape"),
            "ANY" | "BALANCED"
        );
        if may_move && member.class.doing == Doing::Creating && member.config.is_null() {
            zones.extend(
                self.zones()
                    .into_iter()
                    .filter(|zone| *zone != member.class.zone),
            );
        }
        let mut selections: Vec<_> = self
            .manager
            .entries("instanceFlexibilityPolicy.instanceSelections")
            .map(|(_, it)| it)
            .collect();
        selections.sort_by_key(|selection| selection.int("rank"));
        let mut machines: Vec<_> = selections
            .iter()
            .flat_map(|it| it.texts("machineTypes"))
            .map(|it| Some(it.leaf().into()))
            .collect();
        if machines.is_empty() {
            machines.push(None);
        }
        machines
            .iter()
            .flat_map(|machine| zones.iter().map(|zone| (zone.clone(), machine.clone())))
            .collect()
    }

    /// Begins to delete a member's instance: for good, or to make it anew.
    fn leave(&mut self, tx: &mut Tx, mut member: Member, doing: Doing) -> Result<()> {
        (member.class.doing, member.setback) = (doing, None);
        if !self.has_instance(tx, &member) {
            return if doing == Doing::Deleting {
                self.purge(tx, &member)
            } else {
                self.attempt(tx, member).map(drop)
            };
        }
        // The stateful policy may be newer than the instance.
        self.preserve(tx, &mut member)?;
        let duration = tx.timing.duration("compute.instances.delete", 45);
        if !duration.is_zero() {
            set_status(tx, &member, "STOPPING");
        }
        self.wait(tx, member, Phase::Leaving, duration)
    }

    pub fn delete(&mut self, tx: &mut Tx, member: Member) -> Result<()> {
        self.leave(tx, member, Doing::Deleting)
    }

    pub fn recreate(&mut self, tx: &mut Tx, mut member: Member, version: Version) -> Result<()> {
        // From now on it counts as up to date.
        (member.class.version, member.class.shared) = (version, self.shared.clone());
        if member.class.has_old_state {
            self.preserve(tx, &mut member)?;
            member.state = member.config.clone();
        }
        let doing = if member.class.doing == Doing::Creating {
            Doing::Creating
        } else {
            Doing::Recreating
        };
        self.leave(tx, member, doing)
    }

    /// Brings a member to a version and to the current configs, with no more than this disruption.
    pub fn update(
        &mut self,
        tx: &mut Tx,
        mut member: Member,
        version: Version,
        how: Disruption,
    ) -> Result<()> {
        if how == Disruption::Replace || member.class.doing != Doing::None {
            return self.recreate(tx, member, version);
        }
        (member.class.version, member.class.shared) = (version.clone(), self.shared.clone());
        member.state = member.config.clone();
        if how != Disruption::None
            && tx
                .atomically(|tx| self.change_in_place(tx, &member, how))
                .is_err()
        {
            return self.recreate(tx, member, version);
        }
        if how == Disruption::Restart && member.class.target == Target::Running {
            member.class.doing = Doing::Restarting;
            set_status(tx, &member, "STOPPING");
            return self.wait(
                tx,
                member,
                Phase::Halting,
                tx.timing.duration("compute.instances.stop", 45),
            );
        }
        member.class.doing = Doing::Refreshing;
        self.wait(
            tx,
            member,
            Phase::Finishing,
            tx.timing.scale(SignedDuration::from_secs(5)),
        )
    }

    fn change_in_place(&self, tx: &mut Tx, member: &Member, how: Disruption) -> Result<()> {
        let (mut wanted, started) = (self.body(tx, member)?, timestamp(tx.now));
        engine::amend(tx, &member.instance(), |instance| {
            for (field, _) in Disruption::OF_FIELDS
                .iter()
                .filter(|(_, needs)| *needs <= how)
            {
                instance.put(field, wanted.pull(field));
            }
            if how == Disruption::Restart {
                instance.put("lastStartTimestamp", started);
            }
            // A disk stays unless a config names another for its device.
            let mut disks = wanted.pull("disks");
            for disk in disks.items_mut("") {
                let is_it = |old: &&Value| {
                    old.at("deviceName") == disk.at("deviceName")
                        && disk
                            .given("source")
                            .is_none_or(|source| link(source.relative()) == old.text("source"))
                };
                if let Some(mut kept) = instance.list("disks").iter().find(is_it).cloned() {
                    kept.copy(disk, &["autoDelete", "mode"]);
                    *disk = kept;
                }
            }
            instance.put("disks", disks);
        })
    }

    /// Stops, suspends, starts or resumes a member.
    pub fn set_target(&mut self, tx: &mut Tx, mut member: Member, target: Target) -> Result<()> {
        let from = std::mem::replace(&mut member.class.target, target);
        if matches!(member.class.doing, Doing::Creating | Doing::Recreating) {
            self.put(tx, &mut member);
            return Ok(());
        }
        let (doing, status) = match (from, target) {
            (_, Target::Stopped) => (Doing::Stopping, "STOPPING"),
            (_, Target::Suspended) => (Doing::Suspending, "SUSPENDING"),
            (Target::Suspended, _) => (Doing::Resuming, ""),
            _ => (Doing::Starting, ""),
        };
        (member.class.doing, member.setback) = (doing, None);
        if target == Target::Running {
            return self.attempt(tx, member).map(drop);
        }
        set_status(tx, &member, status);
        self.wait(
            tx,
            member,
            Phase::Finishing,
            tx.timing.duration("compute.instances.stop", 45),
        )
    }
}
