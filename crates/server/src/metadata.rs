//! The routes of an instance's metadata server that programs find their project, zone and token by.

use http::request::Parts;
use http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use super::{ApiRequest, Shared, front};
use fauxzone_client::{DEFAULT_PROJECT, ZONE};
use fauxzone_engine::Response;
use fauxzone_model::world::{Json, Project};
use fauxzone_services::{Caller, SCOPES, default_service_account};

const BASE: &str = "/computeMetadata/v1/";
const FLAVOR: (&str, &str) = ("metadata-flavor", "Google");

/// Libraries ask for the root to learn whether there is a metadata server.
pub(super) fn claims(head: &Parts) -> bool {
    head.uri.path().starts_with(BASE)
        || head.uri.path() == "/" && head.headers.contains_key(FLAVOR.0)
}

pub(super) async fn answer(shared: &Shared, call: ApiRequest, headers: &HeaderMap) -> Response {
    let mut response = if headers
        .get(FLAVOR.0)
        .is_some_and(|flavor| flavor == FLAVOR.1)
    {
        look_up(shared, &call).await
    } else {
        text(
            shared,
            StatusCode::FORBIDDEN,
            "Missing required header \"Metadata-Flavor\": \"Google\"\n",
        )
    };
    response.headers.push((FLAVOR.0.into(), FLAVOR.1.into()));
    shared.record(call, &mut response);
    response
}

fn text(shared: &Shared, status: StatusCode, text: &str) -> Response {
    Response {
        content_type: "application/text",
        ..front::own_response(shared, status, text.to_owned().into())
    }
}

async fn look_up(shared: &Shared, call: &ApiRequest) -> Response {
    let (path, query) = call.target.split_once('?').unwrap_or((&call.target, ""));
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let id = shared
        .home_project
        .get()
        .map_or(DEFAULT_PROJECT, String::as_str);
    let project = Project::new(id, &shared.backend.world);
    let email = default_service_account(&project);
    let keys: Vec<&str> = path
        .strip_prefix(BASE)
        .unwrap_or_default()
        .split_terminator('/')
        .collect();
    let value = match keys[..] {
        [] => "instance/\nproject/\n".into(),
        ["project"] => "numeric-project-id\nproject-id\n".into(),
        ["project", "project-id"] => project.id.to_string(),
        ["project", "numeric-project-id"] => project.number.to_string(),
        ["instance"] => "service-accounts/\nzone\n".into(),
        ["instance", "zone"] => format!("projects/{}/zones/{ZONE}", project.number),
        ["instance", "service-accounts"] => format!("{email}/\ndefault/\n"),
        ["instance", "service-accounts", account, ref rest @ ..]
            if account == "default" || account == email =>
        {
            match rest {
                [] if query.contains("recursive=true") => {
                    let scopes: Vec<_> = SCOPES.split(' ').collect();
                    let account = json!({"aliases": ["default"], "email": email, "scopes": scopes});
                    return front::own_response(shared, StatusCode::OK, account.to_string().into());
                }
                [] => "aliases\nemail\nidentity\nscopes\ntoken\n".into(),
                ["aliases"] => "default".into(),
                ["email"] => email,
                ["scopes"] => SCOPES.replace(' ', "\n") + "\n",
                ["token"] => return sign_in(shared, call, &email).await,
                ["identity"] => return identity(sign_in(shared, call, &email).await),
                _ => return missing(shared),
            }
        }
        _ => return missing(shared),
    };
    text(shared, StatusCode::OK, &value)
}

fn missing(shared: &Shared) -> Response {
    text(
        shared,
        StatusCode::NOT_FOUND,
        "fauxzone's metadata has only the project, the zone and the service account.\n",
    )
}

/// Faults on `oauth2.token` reach this too.
async fn sign_in(shared: &Shared, call: &ApiRequest, account: &str) -> Response {
    let token = Caller::account(account).token();
    shared
        .call_unrecorded(&ApiRequest {
            target: format!("/token?access_token={token}"),
            ..call.clone()
        })
        .await
}

/// The id token of a sign-in's reply. A failed sign-in is passed on as it is.
fn identity(signed_in: Response) -> Response {
    let tokens: Value = serde_json::from_slice(&signed_in.body).unwrap_or_default();
    match tokens.given("id_token") {
        Some(token) => Response {
            content_type: "application/text",
            body: token.to_owned().into(),
            ..signed_in
        },
        None => signed_in,
    }
}
