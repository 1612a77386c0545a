//! The one error type of all APIs, and their envelopes.

use crate::spec::{Api, Mismatch, Problem, snake_case};
use crate::world::{Json, Name, digest, hex};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt::Display;

pub(crate) type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub(crate) struct ApiError {
    pub status: u16,
    /// The RPC status name.
    pub code: Cow<'static, str>,
    pub reason: Cow<'static, str>,
    pub domain: Cow<'static, str>,
    pub message: String,
    pub details: Box<[Value]>,
}

/// Each HTTP status with its usual RPC status name, that name's number, and its usual reason.
const STATUSES: [(u16, &str, u8, &str); 12] = [
    (400, "INVALID_ARGUMENT", 3, "badRequest"),
    (401, "UNAUTHENTICATED", 16, "authError"),
    (403, "PERMISSION_DENIED", 7, "forbidden"),
    (404, "NOT_FOUND", 5, "notFound"),
    (409, "ALREADY_EXISTS", 6, "alreadyExists"),
    (412, "FAILED_PRECONDITION", 9, "conditionNotMet"),
    (429, "RESOURCE_EXHAUSTED", 8, "rateLimitExceeded"),
    (499, "CANCELLED", 1, "cancelled"),
    (500, "INTERNAL", 13, "backendError"),
    (501, "UNIMPLEMENTED", 12, "notImplemented"),
    (503, "UNAVAILABLE", 14, "backendError"),
    (504, "DEADLINE_EXCEEDED", 4, "backendError"),
];

fn usual(status: u16) -> (u16, &'static str, u8, &'static str) {
    let of_class = if status < 500 {
        (status, "INVALID_ARGUMENT", 3, "badRequest")
    } else {
        (status, "UNKNOWN", 2, "backendError")
    };
    STATUSES.into_iter().find(|row| row.0 == status).unwrap_or(of_class)
}

pub(super) fn rpc_number(status: u16) -> u8 {
    usual(status).2
}

impl ApiError {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        let (_, code, _, reason) = usual(status);
        let (domain, message) = ("global".into(), message.into());
        Self { status, code: code.into(), reason: reason.into(), domain, message, details: Box::default() }
    }

    pub fn because(self, reason: impl Into<Cow<'static, str>>) -> Self {
        let reason = reason.into();
        let code = if reason == "failedPrecondition" { "FAILED_PRECONDITION".into() } else { self.code };
        Self { reason, code, ..self }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(400, message)
    }

    pub fn precondition(message: impl Into<String>) -> Self {
        Self::new(400, message).because("failedPrecondition")
    }

    pub fn aborted(message: impl Into<String>) -> Self {
        Self { code: "ABORTED".into(), ..Self::new(409, message).because("aborted") }
    }

    pub fn invalid(field: &str, value: impl Display, why: impl Display) -> Self {
        let message = format!("Invalid value for field '{field}': '{value}'. {why}");
        Self::new(400, message.trim_end()).because("invalid")
    }

    /// Refuses the value at `path` in a resource.
    pub fn invalid_at(resource: &Value, path: &str, why: impl Display) -> Self {
        Self::invalid_value(&format!("resource.{path}"), resource.at(path), why)
    }

    /// Refuses a JSON value, which is shown without quotes, and as nothing if it is null.
    pub fn invalid_value(field: &str, value: &Value, why: impl Display) -> Self {
        let shown = match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        Self::invalid(field, shown, why)
    }

    pub fn required(field: &str) -> Self {
        Self::new(400, format!("Required field '{field}' not specified")).because("required")
    }

    pub fn not_found(name: &str) -> Self {
        Self::new(404, format!("The resource '{name}' was not found"))
    }

    pub fn already_exists(name: &str) -> Self {
        Self::new(409, format!("The resource '{name}' already exists"))
    }

    pub fn not_ready(name: &str) -> Self {
        Self::new(400, format!("The resource '{name}' is not ready")).because("resourceNotReady")
    }

    pub fn in_use(name: &str, user: &str) -> Self {
        let plural = snake_case(name.collection());
        let kind = match (plural.strip_suffix("ies"), plural.strip_suffix("sses")) {
            (Some(stem), _) => format!("{stem}y"),
            (_, Some(stem)) => format!("{stem}ss"),
            _ => plural.trim_end_matches('s').into(),
        };
        Self::new(400, format!("The {kind} resource '{name}' is already being used by '{user}'"))
            .because("resourceInUseByAnotherResource")
    }

    pub fn quota(message: impl Into<String>) -> Self {
        Self { domain: "usageLimits".into(), ..Self::new(403, message).because("quotaExceeded") }
    }

    pub fn unimplemented(method: &str) -> Self {
        Self::new(501, format!("fauxzone does not implement {method}. Its coverage page lists what it does."))
    }

    /// A body that does not fit its schema.
    pub fn mismatched(mismatches: &[Mismatch]) -> Self {
        let line = |Mismatch { path, problem }: &Mismatch| match problem {
            Problem::Value(wanted, found) => format!("Invalid value at '{}' ({wanted}), {found}", snake_case(path)),
            Problem::UnknownField(name) => format!(
                "Invalid JSON payload received. Unknown name \"{name}\" at '{}': Cannot find field.",
                snake_case(path)
            ),
            Problem::NotRepeating => {
                let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
                format!(
                    "Invalid JSON payload received. Unknown name \"{name}\" at '{}': Proto field is not repeating, \
                     cannot start list.",
                    snake_case(parent)
                )
            }
        };
        Self::new(400, mismatches.iter().map(line).collect::<Vec<_>>().join("\n")).because("invalid")
    }

    /// The body that `api` sends for this error.
    pub fn envelope(&self, api: Option<&Api>) -> Value {
        let mut entry = json!({"message": self.message, "domain": self.domain, "reason": self.reason});
        if self.status == 412 {
            entry.put("location", "If-Match");
            entry.put("locationType", "header");
        }
        let mut error = json!({"code": self.status, "message": self.message, "errors": [entry]});
        // Compute's own errors have no status name; those of the layers in front of it come with details, and do.
        if !api.is_some_and(Api::is_compute) || !self.details.is_empty() {
            error.put("status", &*self.code);
        }
        self.details.iter().for_each(|detail| error.push("details", detail.clone()));
        if api.is_some_and(|api| api.name == "container") {
            let id = format!("0x{}", hex(&digest::<8>(self.message.as_bytes())));
            error.push("details", json!({"@type": "type.googleapis.com/google.rpc.RequestInfo", "requestId": id}));
        }
        json!({ "error": error })
    }
}
