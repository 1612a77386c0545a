//! Service Directory: the namespaces and services that forwarding rules register in. They have no endpoints.

use crate::standard::{Kind, Standard};

pub static API: Standard = Standard {
    name: "servicedirectory",
    package: "google.cloud.servicedirectory",
    collections: &[
        ("namespaces", &NAMESPACES),
        (
            "services",
            &Kind {
                is_nested: true,
                ..NAMESPACES
            },
        ),
    ],
    ..Standard::USUAL
};

const NAMESPACES: Kind = Kind {
    id: "[a-z]([-a-z0-9]{0,61}[a-z0-9])?",
    uid: Some("uid"),
    ..Kind::USUAL
};
