//! A manager's custom verbs.

use super::group::Group;
use super::member::{Doing, Member, Target};
use super::repair;
use super::rollout::Disruption;
use crate::compute::kinds::termination::UNHEALTHY;
use crate::compute::verbs::{Verb, Verbs};
use crate::compute::{engine, link, lists, references, rules, standard};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

pub(super) const VERBS: Verbs = &[
    (
        "abandonInstances",
        Verb::Act(|tx, call| each_instance(tx, call, abandon)),
    ),
    (
        "applyUpdatesToInstances",
        Verb::Act(|tx, call| each_instance(tx, call, apply_updates)),
    ),
    (
        "createInstances",
        Verb::Act(|tx, call| put_all(tx, call, "instances")),
    ),
    (
        "deleteInstances",
        Verb::Act(|tx, call| each_instance(tx, call, delete)),
    ),
    ("deletePerInstanceConfigs", Verb::Act(delete_configs)),
    (
        "listErrors",
        Verb::Read(|tx, call, _| lists::page_of(call, "items", repair::errors(tx, &call.resource))),
    ),
    ("listManagedInstances", Verb::Read(list_instances)),
    ("listPerInstanceConfigs", Verb::Read(list_configs)),
    ("patch", Verb::Edit(patch)),
    (
        "patchPerInstanceConfigs",
        Verb::Act(|tx, call| put_all(tx, call, "perInstanceConfigs")),
    ),
    (
        "recreateInstances",
        Verb::Act(|tx, call| each_instance(tx, call, recreate)),
    ),
    ("resize", Verb::Edit(resize)),
    ("resizeAdvanced", Verb::Copy(&["targetSize"])),
    (
        "resumeInstances",
        Verb::Act(|tx, call| each_instance(tx, call, change_power)),
    ),
    (
        "setAutoHealingPolicies",
        Verb::Copy(&["autoHealingPolicies"]),
    ),
    ("setInstanceTemplate", Verb::Edit(set_template)),
    ("setTargetPools", Verb::Copy(&["targetPools"])),
    (
        "startInstances",
        Verb::Act(|tx, call| each_instance(tx, call, change_power)),
    ),
    (
        "stopInstances",
        Verb::Act(|tx, call| each_instance(tx, call, change_power)),
    ),
    (
        "suspendInstances",
        Verb::Act(|tx, call| each_instance(tx, call, change_power)),
    ),
    (
        "updatePerInstanceConfigs",
        Verb::Act(|tx, call| put_all(tx, call, "perInstanceConfigs")),
    ),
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
fn each_instance(
    tx: &mut Tx,
    call: &Call,
    act: fn(&mut Tx, &Call, &mut Group, Member) -> Result<()>,
) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    let mut named = call.body.texts("instances");
    if call.body.flag("allInstances") {
        named = group
            .members(tx)?
            .iter()
            .filter(|member| member.class.is_staying())
            .map(Member::instance)
            .collect();
    } else if named.is_empty() {
        return Err(ApiError::required("resource.instances"));
    }
    for (at, given) in named.iter().enumerate() {
        let field = format!("resource.instances[{at}]");
        let instance = references::require(&call.resource, &field, given)?;
        if instance.region() != call.resource.region()
            || call
                .resource
                .zone()
                .is_some_and(|zone| zone != instance.location())
        {
            return Err(ApiError::invalid(
                &field,
                given,
                "The instance is not in the group's zone or region.",
            ));
        }
        let (reason, why) = match group
            .member(tx, instance.leaf())?
            .filter(|member| member.instance() == instance)
        {
            Some(member) if member.class.is_staying() => {
                act(tx, call, &mut group, member)?;
                continue;
            }
            Some(_) => (
                "invalid",
                "The instance is already being deleted from the managed instance group",
            ),
            None => (
                "memberNotFound",
                "The instance is not a member of the managed instance group",
            ),
        };
        if !call.body.flag("skipInstancesOnValidationError") {
            return Err(ApiError::invalid(
                &field,
                given,
                format!("{why} '{}'.", call.resource.leaf()),
            )
            .because(reason));
        }
    }
    group.settle(tx)
}

fn delete(tx: &mut Tx, _: &Call, group: &mut Group, member: Member) -> Result<()> {
    group.adjust_size(member.class.target, -1);
    group.delete(tx, member)
}

fn abandon(tx: &mut Tx, _: &Call, group: &mut Group, member: Member) -> Result<()> {
    group.adjust_size(member.class.target, -1);
    group.forget(tx, &member);
    if group.has_instance(tx, &member) {
        let name = member.instance();
        if member.phase.is_some() {
            let mut instance = tx.load(&name)?;
            instance.put("status", member.class.target.instance_status());
            engine::save(tx, &name, &mut instance);
        }
        tx.set_owner(&name, None);
    }
    Ok(())
}

fn recreate(tx: &mut Tx, _: &Call, group: &mut Group, member: Member) -> Result<()> {
    let version = group.version_for(&member.class);
    group.recreate(tx, member, version)
}

fn apply_updates(tx: &mut Tx, call: &Call, group: &mut Group, member: Member) -> Result<()> {
    let version = group.version_for(&member.class);
    let least = Disruption::named(call.body.text("minimalAction"), Disruption::None);
    let most = Disruption::named(
        call.body.text("mostDisruptiveAllowedAction"),
        Disruption::Replace,
    );
    let how = group.needed(tx, &member, &version).at_least(least);
    if how > most {
        return Err(ApiError::bad_request(format!(
            "Effective update action for instance '{}' is {}, which is more disruptive than the most disruptive allowed action {}.",
            member.instance(),
            how.name(),
            most.name()
        )));
    }
    if how == Disruption::None && version == member.class.version {
        Ok(())
    } else {
        group.update(tx, member, version, how)
    }
}

fn change_power(tx: &mut Tx, call: &Call, group: &mut Group, member: Member) -> Result<()> {
    let (from, to) = match call.action() {
        "stopInstances" => (Target::Running, Target::Stopped),
        "suspendInstances" => (Target::Running, Target::Suspended),
        "startInstances" => (Target::Stopped, Target::Running),
        _ => (Target::Suspended, Target::Running),
    };
    if member.class.target != from {
        let why = format!("The instance must be {} for this.", from.instance_status());
        return Err(ApiError::invalid(
            "resource.instances",
            member.instance(),
            why,
        ));
    }
    group.adjust_size(from, -1);
    group.adjust_size(to, 1);
    group.set_target(tx, member, to)
}

/// Stores one per-instance config, and adds its instance if the group lacks it.
fn put_config(tx: &mut Tx, call: &Call, group: &mut Group, config: &Value) -> Result<()> {
    let name = config.text("name");
    rules::check_name("resource.name", name)?;
    let member = group.member(tx, name)?;
    let present = member.as_ref().and_then(describe_config);
    if config
        .given("fingerprint")
        .zip(present)
        .is_some_and(|(given, present)| given != present.text("fingerprint"))
    {
        return Err(ApiError::new(412, "Invalid fingerprint."));
    }
    let kept = member
        .as_ref()
        .map(|member| &member.config)
        .filter(|_| call.action() == "patchPerInstanceConfigs");
    let mut state = kept
        .filter(|kept| kept.is_object())
        .cloned()
        .unwrap_or_else(|| json!({}));
    if config.has("preservedState") {
        json_patch::merge(&mut state, config.at("preservedState"));
    }
    references::resolve(tx, &group.name, &mut state, None)?;
    for (kind, defaults) in [
        (
            "disks",
            json!({"autoDelete": "NEVER", "mode": "READ_WRITE"}),
        ),
        ("internalIPs", json!({"autoDelete": "NEVER"})),
        ("externalIPs", json!({"autoDelete": "NEVER"})),
    ] {
        let entries = state
            .find_mut(kind)
            .and_then(Value::as_object_mut)
            .into_iter()
            .flatten();
        entries.for_each(|(_, entry)| entry.fill_defaults(&defaults));
    }
    if !config.has("preservedState") && call.action() == "createInstances" {
        state = Value::Null;
    }
    if let Some(member) = member {
        group.put(
            tx,
            &mut Member {
                config: state,
                ..member
            },
        );
        return Ok(());
    }
    group.adjust_size(Target::Running, 1);
    super::policy::check_sizes(&group.name, &group.manager)?;
    group.add(
        tx,
        Member {
            name: name.into(),
            config: state,
            ..Member::default()
        },
    )
}

fn put_all(tx: &mut Tx, call: &Call, list: &str) -> Result<()> {
    let mut group = Group {
        is_strict: true,
        ..Group::load(tx, &call.resource)?
    };
    for config in call.body.list(list) {
        if call.action() == "createInstances" {
            // The code is from kubernetes/autoscaler#5496.
            group
                .check_free(tx, config.text("name"))
                .map_err(|error| error.because("memberAlreadyExists").late())?;
        }
        put_config(tx, call, &mut group, config)?;
    }
    Group {
        is_strict: false,
        ..group
    }
    .settle(tx)
}

fn delete_configs(tx: &mut Tx, call: &Call) -> Result<()> {
    let mut group = Group::load(tx, &call.resource)?;
    for name in call.body.texts("names") {
        if let Some(member) = group.member(tx, &name)? {
            group.put(
                tx,
                &mut Member {
                    config: Value::Null,
                    ..member
                },
            );
        }
    }
    group.settle(tx)
}

fn describe_config(member: &Member) -> Option<Value> {
    // A deleted config stays listed until the instance has given up the state that it describes.
    let (state, status) = match (&member.config, &member.state) {
        (Value::Null, Value::Null) => return None,
        (Value::Null, state) => (state, "DELETING"),
        (config, state) if config != state => (config, "UNAPPLIED"),
        (config, _) if member.class.doing == Doing::None => (config, "EFFECTIVE"),
        (config, _) => (config, "APPLYING"),
    };
    let mut config = json!({"name": member.name, "preservedState": state, "status": status});
    engine::refresh_fingerprint(&mut config);
    Some(config)
}

fn list_configs(tx: &mut Tx, call: &Call, _: Value) -> Result<Value> {
    let members = Group::load(tx, &call.resource)?.members(tx)?;
    lists::page_of(
        call,
        "items",
        members.iter().filter_map(describe_config).collect(),
    )
}

fn list_instances(tx: &mut Tx, call: &Call, manager: Value) -> Result<Value> {
    let group = Group::load(tx, &call.resource)?;
    let describe = |member: Member| {
        let name = member.instance();
        let mut entry = json!({
            "name": member.name,
            "instance": link(&name),
            "currentAction": member.class.doing,
            "targetStatus": member.class.target,
            "version": member.class.version,
            "preservedStateFromConfig": member.state,
            "preservedStateFromPolicy": member.from_policy,
        });
        entry.put(
            "propertiesFromFlexibilityPolicy.machineType",
            member.machine_type.as_deref(),
        );
        if let Some(setback) = &member.setback {
            entry.push(
                "lastAttempt.errors.errors",
                json!({"code": setback.code, "message": setback.message}),
            );
        }
        let Some(instance) = tx
            .text_of(&name)
            .filter(|_| group.has_instance(tx, &member))
        else {
            return entry;
        };
        let status = instance.at("status");
        let health = if member.class.doing != Doing::None || status != "RUNNING" {
            "UNKNOWN"
        } else if tx.notes(&name).flag(UNHEALTHY) {
            "UNHEALTHY"
        } else {
            "HEALTHY"
        };
        for policy in manager.list("autoHealingPolicies") {
            entry.push(
                "instanceHealth",
                json!({"healthCheck": policy.at("healthCheck"), "detailedHealthState": health}),
            );
        }
        entry.put("id", instance.at("id"));
        entry.put("instanceStatus", status);
        entry
    };
    let items = group.members(tx)?.into_iter().map(describe).collect();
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
