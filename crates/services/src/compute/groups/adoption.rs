//! The members of a manager that exists already.

use super::group::Group;
use super::member::{Class, CurrentAction, Member};
use super::policy::SIZES;
use crate::compute::link;
use crate::core::{Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

/// Changes a manager's settings so that it makes no instance.
pub fn clear_sizes(manager: &mut Value) {
    for size in SIZES {
        manager.put(size, 0);
    }
}

/// Makes these instances members, makes those of them that do not exist, and adds more up to the
/// manager's size.
pub fn adopt_members<'a>(
    tx: &mut Tx,
    name: &str,
    instances: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let mut group = Group::load(tx, name)?;
    for instance in instances {
        let class = Class {
            zone: link(instance.scope()),
            version: group.scarcest_version(),
            config_revision: group.config_revision.clone(),
            ..Class::default()
        };
        let mut member = Member {
            name: instance.leaf().into(),
            class,
            ..Member::default()
        };
        if tx.exists(instance) {
            group.put(tx, &mut member);
        } else {
            member.class.action = CurrentAction::Creating;
            group.attempt(tx, member)?;
        }
    }
    group.reconcile(tx)
}
