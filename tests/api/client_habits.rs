//! Requests that look wrong, but that real clients send and Google accepts.

use crate::support::{Api, ok};

#[test]
fn compute_accepts_a_doubled_projects_segment() {
    let api = Api::start();
    let network = ok(api.get("/compute/beta/projects/projects/demo/global/networks/default"));
    assert_eq!(network["selfLink"], "https://www.googleapis.com/compute/beta/projects/demo/global/networks/default");
}
