//! Instance groups. A managed one shows its manager's instances; an unmanaged one keeps a list.

use super::Kind;
use crate::compute::verbs::{self, Verb, Verbs};
use crate::compute::{link, lists};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::spec::Document;
use fauxzone_model::world::{Json, Name, Tag};
use serde_json::{Value, json};

pub(super) struct InstanceGroups;

pub(super) fn members(tx: &Tx, name: &str) -> Vec<String> {
    // The list holds ids, so that a new instance with an old member's name is not taken for it.
    let listed = tx
        .notes(name)
        .list("members")
        .iter()
        .flat_map(|id| tx.tagged(Tag::Id(id.text(""))));
    let manager = tx.owner(name);
    let managed = manager
        .iter()
        .flat_map(|manager| tx.tagged(Tag::Owner(manager)));
    listed
        .chain(managed)
        .filter(|name| name.collection() == "instances")
        .map(|name| name.to_string())
        .collect()
}

impl Kind for InstanceGroups {
    fn receive(&self, _: &mut Tx, call: &Call, group: &mut Value) -> Result<()> {
        group.copy(&call.body, &["network"]);
        Ok(())
    }

    fn present(&self, tx: &Tx, name: &str, group: &mut Document) {
        let group = group.edit();
        group.put("size", members(tx, name).len());
    }

    fn check_delete(&self, tx: &Tx, name: &str, _: &Value) -> Result<()> {
        check_unmanaged(tx, name)
    }

    fn verbs(&self) -> Verbs {
        &[
            ("addInstances", Verb::Edit(change_members)),
            ("removeInstances", Verb::Edit(change_members)),
            ("listInstances", Verb::Read(list_instances)),
            ("setNamedPorts", Verb::Edit(set_named_ports)),
        ]
    }
}

fn check_unmanaged(tx: &Tx, name: &str) -> Result<()> {
    tx.owner(name)
        .map_or(Ok(()), |manager| Err(ApiError::in_use(name, &manager)))
}

fn change_members(tx: &mut Tx, call: &Call, group: &mut Value) -> Result<()> {
    let (name, adding) = (&call.resource, call.action() == "addInstances");
    check_unmanaged(tx, name)?;
    let mut ids = tx.notes(name).at("members").clone();
    for member in verbs::links(call, "instances.instance")? {
        let member = member.text("").relative();
        let instance = tx.load(member)?;
        let refuse = |reason: &'static str, why: &str| {
            Err(
                ApiError::bad_request(format!("The instance '{member}' {why} '{name}'."))
                    .because(reason),
            )
        };
        let nic = instance
            .list("networkInterfaces")
            .first()
            .unwrap_or(&Value::Null);
        match (adding, ids.discard("", |id| id == instance.at("id")) > 0) {
            (true, true) => return refuse("memberAlreadyExists", "is already a member of"),
            (false, false) => return refuse("memberNotFound", "is not a member of"),
            (true, _) if member.scope() != name.scope() => {
                return refuse("invalid", "is not in the zone of");
            }
            (true, _) if group.has("network") && group.at("network") != nic.at("network") => {
                return refuse("wrongNetwork", "is not in the network of");
            }
            (true, _) => {
                ids.push("", instance.at("id").clone());
                group.copy(nic, &["network", "subnetwork"]);
            }
            (false, true) => {}
        }
    }
    tx.set_note(name, "members", ids);
    Ok(())
}

fn list_instances(tx: &mut Tx, call: &Call, group: Value) -> Result<Value> {
    let describe = |name: &String| {
        let status = tx.text_of(name).map(|instance| instance.at("status"));
        json!({"instance": link(name), "status": status, "namedPorts": group.at("namedPorts")})
    };
    let wanted = |item: &Value| {
        call.body.text("instanceState") != "RUNNING" || item.text("status") == "RUNNING"
    };
    let mut reply = lists::page_of(
        call,
        "items",
        members(tx, &call.resource)
            .iter()
            .map(describe)
            .filter(wanted)
            .collect(),
    )?;
    ["id", "selfLink"]
        .iter()
        .for_each(|field| drop(reply.pull(field)));
    Ok(reply)
}

fn set_named_ports(_: &mut Tx, call: &Call, group: &mut Value) -> Result<()> {
    if call
        .body
        .given("fingerprint")
        .is_some_and(|given| given != group.text("fingerprint"))
    {
        return Err(ApiError::new(412, "Invalid fingerprint."));
    }
    group.put("namedPorts", call.body.at("namedPorts").clone());
    Ok(())
}
