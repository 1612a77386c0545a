//! Routes.

use super::{Kind, networks};
use crate::compute::{engine, link, references, rules};
use crate::core::{ApiError, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::Value;

pub(super) struct Routes;

/// Makes a route that comes and goes with a network or subnetwork.
pub(super) fn create_system_route(
    tx: &mut Tx,
    prefix: &str,
    mut route: Value,
    owner: &str,
) -> Result<()> {
    let name = format!(
        "projects/{}/global/routes/{prefix}-{}",
        owner.project(),
        tx.random().hex::<8>()
    );
    let gateway = references::parse(owner, route.text("nextHopGateway"));
    route.put("nextHopGateway", gateway.as_deref().map(link));
    route.fill_defaults(&rules::of("routes").defaults);
    engine::stamp(tx, &name, &mut route);
    engine::save(tx, &name, &mut route);
    tx.set_owner(&name, Some(owner));
    Ok(())
}

impl Kind for Routes {
    fn prepare(&self, tx: &mut Tx, name: &str, route: &mut Value, _: Option<&Value>) -> Result<()> {
        if !route.has("network") {
            route.put("network", networks::default_link(tx, name)?);
        }
        let has_next_hop = route
            .entries("")
            .any(|(field, hop)| field.starts_with("nextHop") && hop != "");
        if !has_next_hop {
            return Err(ApiError::invalid(
                "resource",
                route.text("name"),
                "A route must have exactly one next hop.",
            ));
        }
        Ok(())
    }

    fn check_delete(&self, _: &Tx, _: &str, route: &Value) -> Result<()> {
        if route.has("nextHopNetwork") {
            Err(ApiError::bad_request("The local route cannot be deleted."))
        } else {
            Ok(())
        }
    }
}
