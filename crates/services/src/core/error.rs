//! The one error type of all APIs.

use fauxzone_model::spec::{Mismatch, Problem, snake_case};
use fauxzone_model::world::{Entry, Failure, Json, Name};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt::Display;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct ApiError {
    pub status: u16,
    /// The RPC status name.
    pub code: Cow<'static, str>,
    pub reason: Cow<'static, str>,
    pub domain: Cow<'static, str>,
    pub message: String,
    pub details: Box<[Value]>,
    /// Google finds it out only while it does the work, so it fails the operation rather than the call.
    pub is_late: bool,
    /// What the catalogue would need for the call to succeed.
    pub lacks: Option<Entry>,
}

/// Each RPC status name with its number, and the HTTP status and reason that it usually has. Of those that share an
/// HTTP status, the usual one is first.
const STATUSES: [(&str, u8, u16, &str); 16] = [
    ("INVALID_ARGUMENT", 3, 400, "badRequest"),
    ("FAILED_PRECONDITION", 9, 400, "failedPrecondition"),
    ("OUT_OF_RANGE", 11, 400, "badRequest"),
    ("UNAUTHENTICATED", 16, 401, "authError"),
    ("PERMISSION_DENIED", 7, 403, "forbidden"),
    ("NOT_FOUND", 5, 404, "notFound"),
    ("ALREADY_EXISTS", 6, 409, "alreadyExists"),
    ("ABORTED", 10, 409, "aborted"),
    ("FAILED_PRECONDITION", 9, 412, "conditionNotMet"),
    ("RESOURCE_EXHAUSTED", 8, 429, "rateLimitExceeded"),
    ("CANCELLED", 1, 499, "cancelled"),
    ("INTERNAL", 13, 500, "backendError"),
    ("DATA_LOSS", 15, 500, "backendError"),
    ("UNIMPLEMENTED", 12, 501, "notImplemented"),
    ("UNAVAILABLE", 14, 503, "backendError"),
    ("DEADLINE_EXCEEDED", 4, 504, "backendError"),
];

fn usual(status: u16) -> (&'static str, u8, u16, &'static str) {
    let of_class = if status < 500 {
        STATUSES[0]
    } else {
        ("UNKNOWN", 2, status, "backendError")
    };
    STATUSES
        .into_iter()
        .find(|row| row.2 == status)
        .unwrap_or(of_class)
}

/// The RPC status name and number of a failure: its own code if that is one, and otherwise its HTTP status's.
pub fn rpc_status(failure: &Failure) -> (&'static str, u8) {
    let (name, number, ..) = STATUSES
        .into_iter()
        .find(|row| row.0 == failure.code)
        .unwrap_or(usual(failure.status));
    (name, number)
}

impl ApiError {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        let (code, _, _, reason) = usual(status);
        let (domain, message) = ("global".into(), message.into());
        Self {
            status,
            code: code.into(),
            reason: reason.into(),
            domain,
            message,
            details: Box::default(),
            is_late: false,
            lacks: None,
        }
    }

    pub fn because(self, reason: impl Into<Cow<'static, str>>) -> Self {
        let reason = reason.into();
        let code = if reason == "failedPrecondition" {
            "FAILED_PRECONDITION".into()
        } else {
            self.code
        };
        Self {
            reason,
            code,
            ..self
        }
    }

    pub fn lacking(self, entry: Entry) -> Self {
        Self {
            lacks: Some(entry),
            ..self
        }
    }

    pub fn late(self) -> Self {
        Self {
            is_late: true,
            ..self
        }
    }

    pub fn not_an_instance(name: &str) -> Self {
        Self::bad_request(format!(
            "an event happens only to an instance, not to '{name}'"
        ))
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(400, message)
    }

    pub fn precondition(message: impl Into<String>) -> Self {
        Self::new(400, message).because("failedPrecondition")
    }

    pub fn aborted(message: impl Into<String>) -> Self {
        Self {
            code: "ABORTED".into(),
            ..Self::new(409, message).because("aborted")
        }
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
        Self::new(
            400,
            format!("The {kind} resource '{name}' is already being used by '{user}'"),
        )
        .because("resourceInUseByAnotherResource")
    }

    /// One of fauxzone's limits, which Google does not have.
    pub fn own_limit(message: impl Into<String>) -> Self {
        Self {
            domain: "usageLimits".into(),
            ..Self::new(403, message).because("quotaExceeded")
        }
    }

    pub fn immovable(name: &str) -> Self {
        Self::bad_request(format!(
            "only zonal and regional Compute resources can move, not '{name}'"
        ))
    }

    pub fn unimplemented(method: &str) -> Self {
        Self::new(
            501,
            format!("fauxzone does not implement {method}. Its coverage page lists what it does."),
        )
    }

    /// A body that does not fit its schema.
    pub fn mismatched(mismatches: &[Mismatch]) -> Self {
        let line = |Mismatch { path, problem }: &Mismatch| match problem {
            Problem::Value(wanted, found) => format!(
                "Invalid value at '{}' ({wanted}), {found}",
                snake_case(path)
            ),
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
        Self::new(
            400,
            mismatches.iter().map(line).collect::<Vec<_>>().join("\n"),
        )
        .because("invalid")
    }

    /// The usual body of an error reply.
    pub fn envelope(&self) -> Value {
        let mut entry =
            json!({"message": self.message, "domain": self.domain, "reason": self.reason});
        if self.status == 412 {
            entry.put("location", "If-Match");
            entry.put("locationType", "header");
        }
        let mut error = json!({"code": self.status, "message": self.message, "errors": [entry], "status": self.code});
        self.details
            .iter()
            .for_each(|detail| error.push("details", detail.clone()));
        json!({ "error": error })
    }
}
