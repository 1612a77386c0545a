//! Server reflection, which lets a tool such as grpcurl call without the protos.

use bytes::Bytes;
use http::{Request, Response};
use hyper::body::{Body, Incoming};
use tonic_reflection::server::Builder;
use tower::ServiceExt;

use fauxzone_model::spec::rpc::DESCRIPTORS;

pub fn claims(request: &Request<Incoming>) -> bool {
    request.uri().path().starts_with("/grpc.reflection.")
}

pub async fn answer(
    request: Request<Incoming>,
) -> Response<
    impl Body<Data = Bytes, Error: std::error::Error + Send + Sync + 'static> + Send + Unpin + 'static,
> {
    let builder = || Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
    let valid = "the built-in descriptors are valid";
    let Ok(response) = if request
        .uri()
        .path()
        .starts_with("/grpc.reflection.v1alpha.")
    {
        builder()
            .build_v1alpha()
            .expect(valid)
            .oneshot(request)
            .await
    } else {
        builder().build_v1().expect(valid).oneshot(request).await
    };
    response
}
