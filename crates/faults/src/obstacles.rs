//! The rules that act where an instance is made, whoever makes it: a `shortage`, and an `outcome` for what has an owner.

use super::armed::Armed;
use super::format::{Scarcity, ShortageSpec, When};
use super::problem::Problem;
use super::rule::{Action, Rule};
use super::{Faults, Prepared};
use fauxzone_model::world::{Glob, Name, Totals};
use fauxzone_services::availability::{Availability, Bite, Scarce, Shortage, Supply};
use fauxzone_services::{ApiError, Placeholders, Tx, is_counted};
use std::sync::Arc;

/// What a manager does when it makes a member.
const INSERT: &str = "compute.instances.insert";

pub(super) fn shortage(spec: &ShortageSpec) -> Result<Shortage, Problem> {
    let ShortageSpec {
        of,
        location,
        machine_type,
        metric,
        subnetwork,
        range,
        limit,
        room,
    } = spec;
    for (key, value, wanted, word) in [
        ("machineType", machine_type, Scarcity::Capacity, "capacity"),
        ("metric", metric, Scarcity::Quota, "quota"),
        ("subnetwork", subnetwork, Scarcity::Addresses, "addresses"),
        ("range", range, Scarcity::Addresses, "addresses"),
    ] {
        if value.is_some() && *of != wanted {
            return Err(Problem::new(format!("this goes with `of: {word}`")).under(&[key]));
        }
    }
    let supply = match (limit, room) {
        (Some(_), Some(_)) => {
            return Err(Problem::new("give `limit` or `room`, not both").under(&["room"]));
        }
        (Some(limit), None) => Supply::Limit((*limit).into()),
        (None, Some(room)) => Supply::Room((*room).into()),
        (None, None) => Supply::Exhausted,
    };
    let any = |name: &Option<String>| name.clone().unwrap_or("*".into());
    let (of, key, name) = match (of, range) {
        (Scarcity::Capacity, _) => (Scarce::Capacity, "machineType", any(machine_type)),
        (Scarcity::Quota, _) => (
            Scarce::Quota,
            "metric",
            metric.clone().unwrap_or("CPUS".into()),
        ),
        (Scarcity::Addresses, None) => (Scarce::Addresses, "subnetwork", any(subnetwork)),
        (Scarcity::Addresses, Some(range)) => (
            Scarce::Aliases,
            "range",
            format!("{}/{range}", any(subnetwork)),
        ),
    };
    if of == Scarce::Quota && !is_counted(&name) && !matches!(supply, Supply::Exhausted) {
        return Err(Problem::new(format!(
            "the use of `{name}` is not counted, so it can only be used up"
        ))
        .under(&[key]));
    }
    let glob = |key, pattern: &str| {
        Glob::new(pattern).map_err(|message| Problem::new(message).under(&[key]))
    };
    Ok(Shortage {
        of,
        location: glob("location", &any(location))?,
        name: glob(key, &name)?,
        supply,
    })
}

pub(super) fn check_conditions(when: &When) -> Result<(), Problem> {
    let given = [
        ("method", when.method.is_some()),
        ("body", !when.body.is_empty()),
        ("state", when.state.is_some()),
    ];
    match given.into_iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) => Err(Problem::new(format!(
            "a shortage holds for every call, so it has no `{key}`"
        ))
        .under(&["when", key])),
        None => Ok(()),
    }
}

impl Rule {
    pub(super) fn is_obstacle(&self) -> bool {
        match self.action {
            Action::Shortage(_) => true,
            Action::Outcome(_) => {
                self.owner.is_some()
                    && self
                        .calls
                        .methods
                        .as_ref()
                        .is_some_and(|ids| ids.contains(INSERT))
            }
            _ => false,
        }
    }

    /// Here an owner's owners count too, so that a rule can name a pool or a cluster.
    fn stands_before(&self, tx: &Tx, name: &str) -> bool {
        let mut owners = std::iter::successors(tx.owner(name), |owner| tx.owner(owner)).take(4);
        self.calls.matches_name(name)
            && self
                .project
                .as_ref()
                .is_none_or(|glob| glob.matches(&tx.project.id))
            && self
                .owner
                .as_ref()
                .is_none_or(|glob| owners.any(|owner| glob.matches(&owner)))
    }
}

impl Armed {
    fn usage_at_start(&self, tx: &Tx) -> Arc<Totals> {
        self.progress
            .lock()
            .usage
            .get(&tx.project.id)
            .cloned()
            .unwrap_or_default()
    }
}

impl Prepared {
    pub fn has_obstacle(&self) -> bool {
        self.rules.iter().any(|armed| armed.rule.is_obstacle())
    }

    /// Notes what a project has in use, which `room` is counted from.
    pub fn note_usage(&self, tx: &Tx) {
        for armed in &self.rules {
            if let Action::Shortage(Shortage {
                supply: Supply::Room(_),
                ..
            }) = armed.rule.action
            {
                armed
                    .progress
                    .lock()
                    .usage
                    .insert(tx.project.id.clone(), Arc::new(tx.totals().clone()));
            }
        }
    }
}

impl Faults {
    /// Whether a fault, or any, can hold work up.
    pub fn hinders(&self, only: Option<u64>) -> bool {
        let hinders = |rule: &Rule| rule.is_obstacle() || matches!(rule.action, Action::Hold(None));
        self.armed()
            .iter()
            .any(|armed| only.is_none_or(|only| only == armed.id) && hinders(&armed.rule))
    }
}

impl Availability for Faults {
    fn obstacle(&self, tx: &Tx, name: &str, bites: Bite) -> Option<(Arc<str>, ApiError)> {
        let error_of = |armed: &Armed| match &armed.rule.action {
            Action::Shortage(shortage) => bites(shortage, &armed.usage_at_start(tx)),
            Action::Outcome(outcome) if name.collection() == "instances" => {
                let instance = tx.get(name)?;
                let message = Placeholders {
                    tx,
                    method: INSERT,
                    resource: name,
                }
                .text(&outcome.message);
                let error = ApiError::new(outcome.status.unwrap_or(400), message)
                    .because(outcome.code.to_lowercase());
                let fits = armed.rule.calls.matches_call(INSERT, &instance);
                if fits { Some(error.late()) } else { None }
            }
            _ => None,
        };
        for armed in self
            .armed()
            .iter()
            .filter(|armed| armed.rule.is_obstacle() && armed.rule.stands_before(tx, name))
        {
            // A doomed transaction will be done again, and counts then.
            if let Some(error) = error_of(armed)
                && !tx.is_doomed()
                && armed.fires(tx.now)
            {
                armed.note_blocked(tx, name);
                return Some((armed.label.clone(), error));
            }
        }
        None
    }

    fn each_shortage(&self, tx: &Tx, visit: &mut dyn FnMut(&Shortage, &Totals)) {
        for armed in self.armed().iter() {
            let rule = &armed.rule;
            if let Action::Shortage(shortage) = &rule.action
                && rule.calls.resource.is_none()
                && rule.stands_before(tx, "")
                && armed.would_fire(tx.now)
            {
                visit(shortage, &armed.usage_at_start(tx));
            }
        }
    }
}
