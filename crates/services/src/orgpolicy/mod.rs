//! Organization policies. They are recorded, and constrain nothing.

use crate::core::{Call, Reply, Result, Tx};
use crate::standard::{self, Standard, Verb};
use fauxzone_model::world::{Json, Name};

pub static API: Standard = Standard {
    subject,
    verbs: &[
        ("folders.policies.patch", Verb::Whole(patch)),
        ("organizations.policies.patch", Verb::Whole(patch)),
        ("projects.policies.patch", Verb::Whole(patch)),
    ],
    ..Standard::new("orgpolicy")
};

/// A create has the policy's name in its body.
fn subject(call: &Call, path: &str) -> String {
    match call.action() {
        "create" => format!("{path}/{}", call.body.text("name").leaf()),
        _ => path.into(),
    }
}

/// The mask's paths start at the request, and not at the policy.
fn patch(tx: &mut Tx, call: &Call) -> Result<Reply> {
    let mut plain = call.clone();
    plain.query.put(
        "updateMask",
        call.query.text("updateMask").replace("policy.", ""),
    );
    standard::patch(&API, tx, &plain)
}
