//! Go's module registry keeps large modules in a bucket on a host that the emulator answers for. Such a download is
//! sent on to the bucket's own host name, which clients reach without the proxy. Its signature covers the bucket and
//! the object, and not the host.

use http::StatusCode;

use super::{ApiRequest, Shared, front};
use fauxzone_client::direct::GO_MODULES_HOST;

pub(super) fn redirect(shared: &Shared, call: &ApiRequest) -> Option<fauxzone_engine::Response> {
    let (bucket, storage) = GO_MODULES_HOST.split_once('.')?;
    if call.host.as_deref() != Some(storage) {
        return None;
    }
    let path = call.target.strip_prefix('/')?;
    let object = path.strip_prefix(bucket)?.strip_prefix('/')?;
    let mut response =
        front::own_response(shared, StatusCode::TEMPORARY_REDIRECT, Default::default());
    response.headers.push((
        "location".into(),
        format!("https://{GO_MODULES_HOST}/{object}"),
    ));
    Some(response)
}
