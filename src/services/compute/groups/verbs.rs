//! A manager's custom verbs.

use super::group::{Group, Member, Target};
use crate::services::compute::verbs::{Verb, Verbs};
use crate::services::compute::{engine, link, lists, references, rules, standard};
use crate::services::core::{ApiError, Call, Result, Tx};
use crate::world::{Json, Name};
use serde_json::{Value, json};

pub(super) const VERBS: Verbs = &[
    ("abandonInstances", Verb::Act(|tx, call| each_instance(tx, call, abandon))),
    ("applyUpdatesToInstances", Verb::Act(|tx, call| each_instance(tx, call, apply_updates))),
    ("createInstances", Verb::Act(create_instances)),
    ("deleteInstances", Verb::Act(|tx, call| each_instance(tx, call, delete))),
    ("deletePerInstanceConfigs", Verb::Act(delete_configs)),
    // An instance that cannot be made fails the call that asked for it, so there is never an error left to list.
    ("listErrors", Verb::Read(|_, call, _| lists::page_of(call, "items", Vec::new()))),
    ("listManagedInstances", Verb::Read(list_instances)),
    ("listPerInstanceConfigs", Verb::Read(list_configs)),
    ("patch", Verb::Edit(patch)),
    ("patchPerInstanceConfigs", Verb::Act(put_configs)),
    ("recreateInstances", Verb::Act(|tx, call| each_instance(tx, call, recreate))),
    ("resize", Verb::Edit(resize)),
    ("resizeAdvanced", Verb::Copy(&["targetSize"])),
    ("resumeInstances", Verb::Act(|tx, call| each_instance(tx, call, change_power))),
    ("setAutoHealingPolicies", Verb::Copy(&["autoHealingPolicies"])),
    ("setInstanceTemplate", Verb::Edit(set_template)),
    ("setTargetPools", Verb::Copy(&["targetPools"])),
    ("startInstances", Verb::Act(|tx, call| each_instance(tx, call, change_power))),
    ("stopInstances", Verb::Act(|tx, call| each_instance(tx, call, change_power))),
    ("suspendInstances", Verb::Act(|tx, call| each_instance(tx, call, change_power))),
    ("updatePerInstanceConfigs", Verb::Act(put_configs)),
];

fn resize(_: &mut Tx, call: &Call, manager: &mut Value) -> Result<()> {
    manager.put("targetSize", call.query.int("size"));
    Ok(())
}

fn set_template(_: &mut Tx, call: &Call, manager: &mut Value) -> Result<()> {
    manager.put("instanceTemplate", call.body.given("instanceTemplate"));
    manager.pull("versions");
    Ok(())
}

/// Acts on each member that the body names.
fn each_instance(tx: &mut Tx, call: &Call, act: fn(&mut Tx, &Call, &mut Group, &str) -> Result<()>) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    let named = match call.body.flag("allInstances") {
        true => group.members.keys().map(|member| group.instance(member)).collect(),
        false if call.body.list("instances").is_empty() => return Err(ApiError::required("resource.instances")),
        false => call.body.texts("instances"),
    };
    for (at, given) in named.iter().enumerate() {
        let field = format!("resource.instances[{at}]");
        let instance = references::require(&call.resource, &field, given)?;
        if group.instance(instance.leaf()) == instance {
            act(tx, call, &mut group, instance.leaf())?;
        } else if !call.body.flag("skipInstancesOnValidationError") {
            let why = format!("The instance is not a member of the managed instance group '{}'.", call.resource.leaf());
            return Err(ApiError::invalid(&field, given, why).because("memberNotFound"));
        }
    }
    group.settle(tx)
}

fn target_of(group: &Group, name: &str) -> Target {
    group.members.get(name).map(|member| member.target).unwrap_or_default()
}

fn delete(tx: &mut Tx, _: &Call, group: &mut Group, name: &str) -> Result<()> {
    group.adjust_size(target_of(group, name), -1);
    group.delete(tx, name);
    Ok(())
}

fn abandon(tx: &mut Tx, _: &Call, group: &mut Group, name: &str) -> Result<()> {
    let target = target_of(group, name);
    group.set_target(tx, name, target);
    group.adjust_size(target, -1);
    tx.set_owner(&group.instance(name), None);
    group.members.remove(name);
    group.configs.remove(name);
    Ok(())
}

fn recreate(tx: &mut Tx, _: &Call, group: &mut Group, name: &str) -> Result<()> {
    group.recreate(tx, name, group.version_for(name))
}

fn apply_updates(tx: &mut Tx, call: &Call, group: &mut Group, name: &str) -> Result<()> {
    let forced = matches!(call.body.text("minimalAction"), "REPLACE" | "RESTART");
    if forced || group.is_outdated(name) { recreate(tx, call, group, name) } else { Ok(()) }
}

fn change_power(tx: &mut Tx, call: &Call, group: &mut Group, name: &str) -> Result<()> {
    let (from, to) = match call.action() {
        "stopInstances" => (Target::Running, Target::Stopped),
        "suspendInstances" => (Target::Running, Target::Suspended),
        "startInstances" => (Target::Stopped, Target::Running),
        _ => (Target::Suspended, Target::Running),
    };
    if target_of(group, name) != from {
        let why = format!("The instance must be {} for this.", from.instance_status());
        return Err(ApiError::invalid("resource.instances", group.instance(name), why));
    }
    group.adjust_size(from, -1);
    group.adjust_size(to, 1);
    group.set_target(tx, name, to);
    Ok(())
}

/// Stores one per-instance config, and adds its instance if the group lacks it.
fn put_config(tx: &mut Tx, call: &Call, group: &mut Group, config: &Value) -> Result<()> {
    let name = config.text("name");
    rules::check_name("resource.name", name)?;
    let kept = group.configs.get(name).filter(|_| call.action() == "patchPerInstanceConfigs");
    let mut state = kept.cloned().unwrap_or_else(|| json!({}));
    if config.has("preservedState") {
        json_patch::merge(&mut state, config.at("preservedState"));
    }
    references::resolve(tx, &group.name, &mut state, None)?;
    for (kind, defaults) in [
        ("disks", json!({"autoDelete": "NEVER", "mode": "READ_WRITE"})),
        ("internalIPs", json!({"autoDelete": "NEVER"})),
        ("externalIPs", json!({"autoDelete": "NEVER"})),
    ] {
        let entries = state.find_mut(kind).and_then(Value::as_object_mut).into_iter().flatten();
        entries.for_each(|(_, entry)| entry.fill_defaults(&defaults));
    }
    if config.has("preservedState") || call.action() != "createInstances" {
        group.configs.insert(name.into(), state);
    }
    if group.members.contains_key(name) {
        return Ok(());
    }
    group.adjust_size(Target::Running, 1);
    super::policy::check_sizes(&group.name, &group.manager)?;
    group.add(tx, Some(name), Target::Running)
}

fn create_instances(tx: &mut Tx, call: &Call) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    for config in call.body.list("instances") {
        if group.members.contains_key(config.text("name")) {
            return Err(ApiError::already_exists(&group.instance(config.text("name"))));
        }
        put_config(tx, call, &mut group, config)?;
    }
    group.settle(tx)
}

fn put_configs(tx: &mut Tx, call: &Call) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    call.body.list("perInstanceConfigs").iter().try_for_each(|config| put_config(tx, call, &mut group, config))?;
    group.settle(tx)
}

fn delete_configs(tx: &mut Tx, call: &Call) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    call.body.texts("names").iter().for_each(|name| drop(group.configs.remove(name)));
    group.settle(tx)
}

fn list_configs(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    let group = Group::load(tx, &call.resource)?;
    let describe = |(name, member): (&String, &Member)| {
        // A deleted config stays listed until the instance has given up the state that it describes.
        let (state, status) = match group.configs.get(name) {
            Some(state) => (state, if *state == member.state { "EFFECTIVE" } else { "UNAPPLIED" }),
            None => (Some(&member.state).filter(|state| state.is_object())?, "DELETING"),
        };
        let mut config = json!({"name": name, "preservedState": state, "status": status});
        engine::refresh_fingerprint(&mut config);
        Some(config)
    };
    lists::page_of(call, "items", group.members.iter().filter_map(describe).collect())
}

fn list_instances(tx: &mut Tx, call: &Call, manager: Value) -> Result<Value> {
    let group = Group::load(tx, &call.resource)?;
    let describe = |(name, member): (&String, &Member)| {
        let instance = tx.get(&group.instance(name)).unwrap_or_default();
        let health = if member.booting.is_some() { "UNKNOWN" } else { "HEALTHY" };
        let check = |policy: &Value| json!({"healthCheck": policy.at("healthCheck"), "detailedHealthState": health});
        json!({
            "name": name,
            "id": instance.at("id"),
            "instance": link(&group.instance(name)),
            "instanceStatus": instance.at("status"),
            "instanceHealth": manager.list("autoHealingPolicies").iter().map(check).collect::<Vec<_>>(),
            "currentAction": member.booting.as_ref().map_or("NONE", |(action, _)| action),
            "targetStatus": member.target,
            "version": member.version,
            "preservedStateFromConfig": member.state,
        })
    };
    let items = group.members.iter().map(describe).collect();
    match manager.text("listManagedInstancesResults") {
        "PAGINATED" => lists::page_of(call, "managedInstances", items),
        _ => lists::all_of(call, "managedInstances", items),
    }
}

/// An instance selection that a patch names is replaced, not merged.
fn patch(tx: &mut Tx, call: &Call, manager: &mut Value) -> Result<()> {
    const SELECTIONS: &str = "instanceFlexibilityPolicy.instanceSelections";
    if let Some(selections) = manager.find_mut(SELECTIONS).and_then(Value::as_object_mut) {
        selections.retain(|name, _| call.body.at(SELECTIONS).get(name).is_none());
    }
    standard::patch(tx, call, manager)
}
