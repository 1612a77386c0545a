//! Which members are behind, how much disruption it takes to update them, and how many may be updated at once.

use super::group::Group;
use super::member::{Class, Doing, Member, Target, Version};
use super::policy::amount;
use crate::core::{Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde::Deserialize;
use serde_json::Value;

/// The note in which a manager's owner keeps an update policy that stands in for the manager's own.
pub(super) const IMPOSED_POLICY: &str = "rollout";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Disruption {
    None,
    Refresh,
    Restart,
    Replace,
}

impl Disruption {
    /// The properties that can change without a new instance. Source: Google's guide to rolling updates, from memory.
    pub const OF_FIELDS: [(&str, Self); 8] = [
        ("labels", Self::Refresh),
        ("metadata", Self::Refresh),
        ("tags", Self::Refresh),
        ("guestAccelerators", Self::Restart),
        ("machineType", Self::Restart),
        ("minCpuPlatform", Self::Restart),
        ("serviceAccounts", Self::Restart),
        ("shieldedInstanceConfig", Self::Restart),
    ];

    pub fn named(name: &str, usual: Self) -> Self {
        match name {
            "NONE" => Self::None,
            "REFRESH" => Self::Refresh,
            "RESTART" => Self::Restart,
            "REPLACE" => Self::Replace,
            _ => usual,
        }
    }

    pub fn name(self) -> &'static str {
        ["NONE", "REFRESH", "RESTART", "REPLACE"][self as usize]
    }

    pub fn at_least(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    fn between(tx: &Tx, from: &str, to: &str) -> Self {
        if from == to {
            return Self::None;
        }
        let [Some(from), Some(to)] =
            [from, to].map(|link| Some(tx.text_of(link.relative())?.at("properties")))
        else {
            return Self::Replace;
        };
        let fields = from
            .entries("")
            .chain(to.entries(""))
            .map(|(field, _)| field.as_str());
        let changed = fields.filter(|field| {
            from[field] != to[field] && !["description", "resourceManagerTags"].contains(field)
        });
        let needs = |field| {
            Self::OF_FIELDS
                .iter()
                .find(|(known, _)| *known == field)
                .map_or(Self::Replace, |row| row.1)
        };
        changed.map(needs).fold(Self::None, Self::at_least)
    }
}

/// The limits of a rollout that is under way.
pub(super) struct Limits {
    pub surge: i64,
    unavailable: i64,
    least: Disruption,
    most: Disruption,
    may_substitute: bool,
}

/// The next thing that a rollout would do.
struct Change {
    member: Member,
    version: Version,
    how: Disruption,
    substitutes: bool,
}

impl Group {
    /// Each version with the number of members that should run it.
    pub fn plan(&self) -> Vec<(Version, i64)> {
        let (size, versions) = (self.whole_size(), self.manager.list("versions"));
        let share = |version: &Value| {
            amount(version.at("targetSize"), size).map(|share| share.clamp(0, size))
        };
        let rest = size - versions.iter().filter_map(share).sum::<i64>();
        let planned = |version: &Value| Version {
            instance_template: version.text("instanceTemplate").into(),
            name: Deserialize::deserialize(version.at("name")).unwrap_or_default(),
        };
        versions
            .iter()
            .map(|version| (planned(version), share(version).unwrap_or(rest)))
            .collect()
    }

    fn has_old_config(&self, class: &Class) -> bool {
        class.shared != self.shared || class.has_old_state
    }

    /// Each version with how many more members it should have on the current configs.
    fn lacks(&self) -> Vec<(Version, i64)> {
        let fresh = |version: &Version| {
            self.count(|it| it.is_staying() && it.version == *version && !self.has_old_config(it))
        };
        self.plan()
            .into_iter()
            .map(|(version, share)| (version.clone(), share - fresh(&version)))
            .collect()
    }

    pub fn scarcest_version(&self) -> Version {
        self.lacks()
            .into_iter()
            .max_by_key(|(_, lack)| *lack)
            .map(|(version, _)| version)
            .unwrap_or_default()
    }

    /// The classes whose members are on old configs, or on a version that has too many.
    pub fn outdated(&self) -> Vec<Class> {
        let lacks = self.lacks();
        let is_wanted = |class: &Class| {
            lacks
                .iter()
                .any(|(version, lack)| *version == class.version && *lack >= 0)
        };
        let staying = self
            .classes
            .iter()
            .map(|(class, _)| class)
            .filter(|class| class.is_staying());
        staying
            .filter(|class| self.has_old_config(class) || !is_wanted(class))
            .cloned()
            .collect()
    }

    /// The version that a member gets when it is updated or made anew.
    pub fn version_for(&self, class: &Class) -> Version {
        let least = i64::from(self.has_old_config(class));
        let stays = self
            .lacks()
            .iter()
            .any(|(version, lack)| *version == class.version && *lack >= least);
        if stays {
            class.version.clone()
        } else {
            self.scarcest_version()
        }
    }

    /// What it takes to bring a member to a version and to the current configs.
    pub fn needed(&self, tx: &Tx, member: &Member, version: &Version) -> Disruption {
        let by_config = if ["internalIPs", "externalIPs"]
            .iter()
            .any(|kind| member.config[kind] != member.state[kind])
        {
            Disruption::Replace
        } else if self.has_old_config(&member.class) {
            Disruption::Refresh
        } else {
            Disruption::None
        };
        Disruption::between(
            tx,
            &member.class.version.instance_template,
            &version.instance_template,
        )
        .at_least(by_config)
    }

    /// `None` unless members are updated proactively.
    pub fn limits(&self, tx: &Tx) -> Option<Limits> {
        let imposed = tx.notes(&self.name).at(IMPOSED_POLICY);
        let policy = if imposed.is_object() {
            imposed
        } else {
            self.manager.at("updatePolicy")
        };
        if policy.text("type") != "PROACTIVE" {
            return None;
        }
        let limit = |field| {
            amount(policy.at(field), self.size(Target::Running))
                .unwrap_or_default()
                .max(0)
        };
        let may_substitute = policy.text("replacementMethod") != "RECREATE" && !self.is_stateful();
        let surge = if may_substitute { limit("maxSurge") } else { 0 };
        Some(Limits {
            surge,
            // With no way to surge, something must be allowed to stop.
            unavailable: limit("maxUnavailable").max(i64::from(surge == 0)),
            least: Disruption::named(policy.text("minimalAction"), Disruption::Replace),
            most: Disruption::named(
                policy.text("mostDisruptiveAllowedAction"),
                Disruption::Replace,
            ),
            may_substitute,
        })
    }

    /// The outdated member to see to next: one that is down already, or else one in the fullest zone.
    fn next_change(&self, tx: &Tx, limits: &Limits) -> Result<Option<Change>> {
        let mut classes = self.outdated();
        // A member in the middle of something is left to finish, unless it is stuck.
        classes.retain(|class| class.doing == Doing::None || class.failed);
        classes.sort_by_cached_key(|class| (!class.failed, -self.load_of(&class.zone)));
        for class in classes {
            let (member, version) = (self.one_of(tx, &class)?, self.version_for(&class));
            let mut how = self.needed(tx, &member, &version).at_least(limits.least);
            if how == Disruption::Restart && limits.unavailable == 0 {
                how = Disruption::Replace;
            }
            if how <= limits.most {
                let substitutes = how == Disruption::Replace && limits.may_substitute;
                return Ok(Some(Change {
                    member,
                    version,
                    how,
                    substitutes,
                }));
            }
        }
        Ok(None)
    }

    /// How many members beyond its size the group may have just now.
    pub fn surge(&self, tx: &Tx, limits: Option<&Limits>) -> Result<i64> {
        let Some(limits) =
            limits.filter(|limits| limits.surge > 0 && limits.most == Disruption::Replace)
        else {
            return Ok(0);
        };
        let outdated = self.outdated();
        if outdated.is_empty()
            || self
                .next_change(tx, limits)?
                .is_some_and(|change| !change.substitutes)
        {
            return Ok(0);
        }
        Ok(limits
            .surge
            .min(self.count(|class| outdated.contains(class))))
    }

    /// Takes one step of the rollout, and says whether there was one that the limits allow.
    pub fn roll(&mut self, tx: &mut Tx, limits: &Limits) -> Result<bool> {
        let Some(Change {
            mut member,
            version,
            how,
            substitutes,
        }) = self.next_change(tx, limits)?
        else {
            return Ok(false);
        };
        let size = self.whole_size();
        let has_room =
            self.count(|class| class.is_staying() || class.is_replaced) < size + limits.surge;
        if substitutes
            && has_room
            && !member.class.failed
            && self.lacks().iter().any(|(_, lack)| *lack > 0)
        {
            self.add(
                tx,
                Member {
                    class: Class {
                        target: member.class.target,
                        ..Class::default()
                    },
                    ..Member::default()
                },
            )?;
            return Ok(true);
        }
        let may_go_down = self.count(Class::is_available) > size - limits.unavailable;
        if !(may_go_down || member.class.failed || how <= Disruption::Refresh) {
            return Ok(false);
        }
        if substitutes {
            member.class.is_replaced = true;
            self.delete(tx, member)?;
        } else {
            self.update(tx, member, version, how)?;
        }
        Ok(true)
    }
}
