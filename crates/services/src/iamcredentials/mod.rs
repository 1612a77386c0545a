//! IAM Credentials. Whoever impersonates a service account gets the one token that everyone has.

use crate::core::identity::ACCESS_TOKEN;
use crate::core::{Call, Result, Tx};
use crate::iam::subject;
use crate::standard::{Standard, Verb};
use fauxzone_model::world::later;
use jiff::SignedDuration;
use serde_json::{Value, json};

pub static API: Standard = Standard {
    subject,
    verbs: &[(
        "projects.serviceAccounts.generateAccessToken",
        Verb::Json(impersonate),
    )],
    ..Standard::new("iamcredentials")
};

fn impersonate(tx: &mut Tx, _: &Call) -> Result<Value> {
    let expiry = later(
        tx.now.max(jiff::Timestamp::now()),
        SignedDuration::from_hours(1),
    );
    Ok(json!({"accessToken": ACCESS_TOKEN, "expireTime": format!("{expiry:.0}")}))
}
