//! Names what clients ask for in vain. They retry a 501 or a refused tunnel in silence, which looks like a hang.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fauxzone_engine::Response;
use fauxzone_model::world::Json;
use http::StatusCode;
use parking_lot::Mutex;
use serde_json::Value;

use super::ApiRequest;
use super::front::error_body;
use super::log::printable;

const MOST_NAMED: usize = 100;

fn is_unserved(response: &Response) -> bool {
    response.status == 501 && response.trace.faults.is_empty()
}

/// Gives the answer to an unserved call status 400, and keeps its message.
pub(super) fn refuse(response: &mut Response) {
    if is_unserved(response) {
        let envelope: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        response.status = StatusCode::BAD_REQUEST.as_u16();
        response.body = error_body(StatusCode::BAD_REQUEST, envelope.text("error.message"));
    }
}

/// Warns once of each unserved method, refused host, denial and gap in the catalogue. Several emulators can share one.
pub struct Unserved {
    warn: Box<dyn Fn(&str) + Send + Sync>,
    given: Mutex<HashSet<String>>,
    /// The collections whose documents were stored with few checks, by their API's title.
    stored: Mutex<BTreeMap<&'static str, BTreeSet<&'static str>>>,
}

impl Unserved {
    pub fn new(warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Unserved {
            warn: Box::new(warn),
            given: Mutex::default(),
            stored: Mutex::default(),
        }
    }

    pub(super) fn answered(&self, call: &ApiRequest, response: &Response) {
        if let Some((patch, error)) = &response.trace.lacked {
            let error = error.trim_end_matches('.');
            self.warn_once(&format!(
                "fauxzone's catalogue refused a call: {error}. If Google has it, add it with a scenario: catalogue: {patch}"
            ));
        }
        if response.status < 300
            && let Some((api, method)) = response.trace.route
            && let Some(collection) = fauxzone_services::stored_with_few_checks(api, method)
        {
            let mut stored = self.stored.lock();
            stored
                .entry(api.manifest.title)
                .or_default()
                .insert(collection);
        }
        if !is_unserved(response) {
            return;
        }
        // The query can hold a credential.
        let path = call.target.split('?').next().unwrap_or_default();
        let name = match response.trace.method {
            Some(method) => method.to_owned(),
            None => format!(
                "{} {}{path}",
                call.verb,
                call.host.as_deref().unwrap_or_default()
            ),
        };
        self.warn_once(&format!(
            "fauxzone answered 501 (not implemented) to {name}"
        ));
    }

    /// Names what was stored with few checks. It is for the end of a command, whose success says little about those.
    pub fn name_what_was_only_stored(&self) {
        let stored = std::mem::take(&mut *self.stored.lock());
        let mut apis = Vec::new();
        for (title, collections) in stored {
            apis.push(format!(
                "{title} ({})",
                Vec::from_iter(collections).join(", ")
            ));
        }
        if !apis.is_empty() {
            (self.warn)(&format!(
                "fauxzone stored these with few checks, so Google may refuse what passed here: {}",
                apis.join("; ")
            ));
        }
    }

    pub(super) fn warn_once(&self, warning: &str) {
        let warning = printable(warning);
        let mut given = self.given.lock();
        if given.len() > MOST_NAMED || !given.insert(warning.clone()) {
            return;
        }
        let too_many = given.len() > MOST_NAMED;
        drop(given);
        if too_many {
            (self.warn)(&format!(
                "fauxzone has named {MOST_NAMED} unserved methods, hosts and denials, and will name no more"
            ));
        } else {
            (self.warn)(&warning);
        }
    }
}
