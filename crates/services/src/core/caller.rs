//! Who makes a call. A token says whose it is, so the emulator remembers none, and a token outlives a restart.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use fauxzone_model::world::Json;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;

/// The token of the default user. Another's has its members after this and a dot.
const TOKEN: &str = "fauxzone-access-token";
const DEFAULT_MEMBER: &str = "user:user@example.com";

/// The address of the account in the key that clients are given starts so. It stands for the default user.
pub const OWN_ACCOUNT: &str = "fauxzone@";

/// The journal keeps each call's caller.
const MOST_TOKEN_BYTES: usize = 16 << 10;

/// The default one is the default user.
#[derive(Clone, Default)]
pub struct Caller(Option<Arc<[String]>>);

impl Caller {
    /// The first member is who it is, and the others are the sets that it is in.
    pub fn of_members(members: Vec<String>) -> Self {
        match members.first() {
            Some(member) if member != DEFAULT_MEMBER => Self(Some(members.into())),
            _ => Self::default(),
        }
    }

    pub fn account(address: &str) -> Self {
        if address.starts_with(OWN_ACCOUNT) {
            return Self::default();
        }
        Self::of_members(vec![format!("serviceAccount:{address}")])
    }

    /// Whoever an `Authorization` header names. A token that fauxzone cannot read is the default user's.
    pub fn of_header(authorization: &str) -> Self {
        let token = authorization.rsplit(' ').next().unwrap_or_default();
        Self::of_token(token)
    }

    pub fn of_token(token: &str) -> Self {
        if token.len() > MOST_TOKEN_BYTES {
            return Self::default();
        }
        if let Some((TOKEN, members)) = token.split_once('.') {
            return Self::of_members(decode(members));
        }
        // Google's libraries may sign a token of their own with an account's key.
        let claims = claims_of(token);
        match claims.given("iss") {
            Some(issuer) if issuer.ends_with(".gserviceaccount.com") => Self::account(issuer),
            _ => Self::default(),
        }
    }

    pub fn token(&self) -> String {
        match &self.0 {
            None => TOKEN.into(),
            Some(members) => format!("{TOKEN}.{}", BASE64.encode(json!(**members).to_string())),
        }
    }

    pub fn is_default(&self) -> bool {
        self.0.is_none()
    }

    /// As a policy names it, such as `serviceAccount:ADDRESS`.
    pub fn member(&self) -> &str {
        let first = self.0.as_deref().and_then(<[String]>::first);
        first.map_or(DEFAULT_MEMBER, String::as_str)
    }

    /// Whether it is this member, or is in this set.
    pub fn is(&self, member: &str) -> bool {
        match &self.0 {
            Some(members) => members.iter().any(|own| own.eq_ignore_ascii_case(member)),
            None => member == DEFAULT_MEMBER,
        }
    }

    /// Its address, or the whole principal of a federated identity.
    pub fn address(&self) -> &str {
        match self.member().split_once(':') {
            Some(("serviceAccount" | "user", address)) => address,
            _ => self.member(),
        }
    }
}

/// The claims of a JWT, or null. Its signature is not checked.
pub fn claims_of(token: &str) -> Value {
    token.split('.').nth(1).map(decode).unwrap_or_default()
}

fn decode<T: Default + DeserializeOwned>(part: &str) -> T {
    let bytes = BASE64.decode(part.trim_end_matches('='));
    serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default()
}
