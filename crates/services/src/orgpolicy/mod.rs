//! Organization policies. They are recorded, and constrain nothing.

use crate::core::{Call, Reply, Result, Tx};
use crate::standard::{self, Kind, Standard, Verb};
use fauxzone_model::world::{Json, Name};

pub static API: Standard = Standard {
    name: "orgpolicy",
    collections: &[("policies", &POLICIES)],
    subject: |call, path| match call.action() {
        "create" => format!("{path}/{}", call.body.text("name").leaf()),
        _ => path.into(),
    },
    verbs: &[
        ("folders.policies.patch", Verb::Whole(patch)),
        ("organizations.policies.patch", Verb::Whole(patch)),
        ("projects.policies.patch", Verb::Whole(patch)),
    ],
    ..Standard::USUAL
};

/// The id is a constraint's name, which is not looked up.
const POLICIES: Kind = Kind {
    id: r"\w+(\.[\w-]+)+",
    is_numbered: true,
    needs_mask: false,
    ..Kind::USUAL
};

/// The mask's paths start at the request, and not at the policy.
fn patch(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let mut plain = call.clone();
    plain.query.put(
        "updateMask",
        call.query.text("updateMask").replace("policy.", ""),
    );
    standard::patch(&API, tx, &plain)
}
