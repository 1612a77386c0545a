//! A project as a tree of clusters, node pools, instance group managers and instances, with its broken links.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::{ROWS, names};
use crate::server::backend::Backend;
use crate::services::Tx;
use crate::world::{Json, Name, Tag};

/// How many of a group's instances are drawn.
const MEMBERS: usize = 24;

#[derive(Default, Serialize)]
struct Node {
    name: String,
    status: String,
    detail: String,
    /// Why the link to it leads nowhere.
    broken: Option<String>,
    children: Vec<Node>,
    /// How many children are not drawn.
    more: usize,
}

pub(super) fn of(backend: &Backend, tx: &Tx) -> Value {
    let (mut clusters, mut managers, mut instances) = (Vec::new(), Vec::new(), Vec::new());
    for name in names(tx) {
        match name.collection() {
            "clusters" => clusters.push(name),
            "instanceGroupManagers" => managers.push(name),
            "instances" if tx.owner(name).is_none() => instances.push(name),
            _ => {}
        }
    }
    let mut roots: Vec<_> = clusters.iter().take(ROWS).map(|name| cluster(backend, tx, name)).collect();
    let pools = roots.iter().flat_map(|cluster| &cluster.children);
    let linked: HashSet<_> = pools.flat_map(|pool| &pool.children).map(|manager| manager.name.clone()).collect();
    managers.retain(|name| !linked.contains(*name));
    roots.extend(managers.iter().take(ROWS).map(|name| manager(tx, name)));
    let more = clusters.len().saturating_sub(ROWS) + managers.len().saturating_sub(ROWS);
    json!({"roots": roots, "more": more, "loose": members(tx, instances.into_iter())})
}

/// Follows the links that a client would be given, so that a `view` fault shows too.
fn cluster(backend: &Backend, tx: &Tx, name: &str) -> Node {
    let cluster = backend.present(tx, name, true).unwrap_or_default();
    let pool = |pool: &Value| {
        let links = pool.list("instanceGroupUrls").iter().filter_map(Value::as_str);
        Node {
            name: format!("{name}/nodePools/{}", pool.text("name")),
            status: pool.text("status").into(),
            detail: pool.at("config").text("machineType").into(),
            children: links.map(|link| manager(tx, link.relative())).collect(),
            ..Node::default()
        }
    };
    Node {
        name: name.into(),
        status: cluster.text("status").into(),
        detail: format!("{}\n{}", name.location(), cluster.text("currentMasterVersion")),
        children: cluster.list("nodePools").iter().map(pool).collect(),
        ..Node::default()
    }
}

fn manager(tx: &Tx, name: &str) -> Node {
    let Some(manager) = tx.get(name) else {
        let broken = Some("Listed by the pool, but does not exist".into());
        return Node { name: name.into(), detail: name.location().into(), broken, ..Node::default() };
    };
    let template = manager.text("instanceTemplate").relative();
    let gone = template.project() == name.project() && !tx.exists(template);
    let owned = tx.tagged(Tag::Owner(name)).map(|owned| &**owned);
    Node {
        name: name.into(),
        detail: format!("{} · size {}", name.location(), manager.at("targetSize")),
        broken: if gone { Some(format!("Its template {} does not exist", template.leaf())) } else { None },
        ..members(tx, owned.filter(|owned| owned.collection() == "instances"))
    }
}

fn members<'a>(tx: &Tx, mut instances: impl Iterator<Item = &'a str>) -> Node {
    let instance = |name: &str| {
        let status = tx.text_of(name).map(|text| text.at("status").text("").into()).unwrap_or_default();
        Node { name: name.into(), status, ..Node::default() }
    };
    Node {
        children: instances.by_ref().take(MEMBERS).map(instance).collect(),
        more: instances.count(),
        ..Node::default()
    }
}
