//! Request bodies, batches, and faults that act on the connection.

use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use serde_json::json;

use crate::support::{Api, eventually, ok, refused};

const NETWORKS: &str = "/compute/v1/projects/demo/global/networks";
const NEW_NETWORK: &str = r#"{"name": "new", "autoCreateSubnetworks": false}"#;
const GZIP: &[(&str, &str)] = &[("content-encoding", "gzip")];

fn send(api: &Api, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(api.url.trim_start_matches("http://")).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn insert(api: &Api) -> TcpStream {
    send(
        api,
        &format!(
            "POST {NETWORKS} HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n{NEW_NETWORK}",
            NEW_NETWORK.len()
        ),
    )
}

fn broken_insert(transport: &str) -> (Api, TcpStream) {
    let api = Api::start();
    api.fault(
        json!({"when": {"method": "compute.networks.insert", "phase": "after"}, "reply": {"transport": transport}}),
    );
    let stream = insert(&api);
    (api, stream)
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_reset_is_a_real_tcp_reset() {
    let (api, mut stream) = broken_insert("reset");
    assert_eq!(
        stream.read(&mut [0]).unwrap_err().kind(),
        ErrorKind::ConnectionReset
    );
    ok(api.get(&format!("{NETWORKS}/new")));
    assert_eq!(api.journal("faulted=true")[0]["transport"], "reset");
}

#[test]
fn a_truncated_reply_stops_halfway_through_its_declared_length() {
    let (_api, mut stream) = broken_insert("truncate");
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let declared: usize = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "))
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!((body.len(), body.is_empty()), (declared / 2, false));
}

#[test]
fn a_hung_call_holds_up_no_other() {
    let (api, mut stream) = broken_insert("hang");
    eventually(|| api.get(&format!("{NETWORKS}/new")).0 == 200);
    stream
        .set_read_timeout(Some(Duration::from_millis(200)))
        .unwrap();
    assert!(matches!(
        stream.read(&mut [0]).unwrap_err().kind(),
        ErrorKind::WouldBlock | ErrorKind::TimedOut
    ));
}

#[test]
fn a_delayed_call_completes_after_its_client_has_left() {
    let api = Api::start();
    api.fault(json!({"when": {"method": "compute.networks.insert"}, "delay": "500ms"}));
    let stream = insert(&api);
    eventually(|| ok(api.get("/_fauxzone/v1/faults"))[0]["fired"] == 1);
    drop(stream);
    assert_eq!(
        api.journal("method=compute.networks.insert&wait=60s")[0]["status"],
        200
    );
    ok(api.get(&format!("{NETWORKS}/new")));
}

#[test]
fn a_client_that_leaves_in_mid_body_changes_nothing() {
    let api = Api::start();
    drop(send(
        &api,
        &format!("POST {NETWORKS} HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\n{NEW_NETWORK}"),
    ));
    assert_eq!(api.journal("wait=60s")[0]["status"], 400);
    assert_eq!(api.get(&format!("{NETWORKS}/new")).0, 404);
}

#[test]
fn gzip_bodies_are_read_within_the_size_limit() {
    let api = Api::start();
    ok(api
        .send("POST", NETWORKS, GZIP, &gzip(NEW_NETWORK.as_bytes()))
        .unwrap());
    ok(api.get(&format!("{NETWORKS}/new")));
    let members = [gzip(br#"{"name": "#), gzip(br#""two"}"#)].concat();
    ok(api
        .send("POST", NETWORKS, &[("content-encoding", "GZIP")], &members)
        .unwrap());
    refused(
        api.send("POST", NETWORKS, GZIP, &members[..members.len() - 4])
            .unwrap(),
        400,
        "not valid gzip",
    );
    refused(
        api.send("POST", NETWORKS, GZIP, b"{}").unwrap(),
        400,
        "not valid gzip",
    );
    refused(
        api.send("POST", NETWORKS, GZIP, &gzip(&vec![b' '; 9 << 20]))
            .unwrap(),
        413,
        "exceeds the limit",
    );
    refused(
        api.send("POST", NETWORKS, &[("content-encoding", "br")], b"{}")
            .unwrap(),
        415,
        "br is not supported",
    );
}

#[test]
fn an_oversized_body_is_refused_before_it_is_sent() {
    let api = Api::start();
    let mut response = String::new();
    let mut stream = send(
        &api,
        &format!("POST {NETWORKS} HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n"),
    );
    stream.read_to_string(&mut response).unwrap();
    assert!(
        response.starts_with("HTTP/1.1 413 ") && response.contains("8388608 bytes"),
        "{response}"
    );
}

#[test]
fn a_client_that_sends_a_whole_refused_body_gets_the_refusal() {
    let api = Api::start();
    let body = " ".repeat(30 << 20);
    let sized = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let chunked = format!(
        "Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{body}\r\n0\r\n\r\n",
        body.len()
    );
    for (target, rest, status) in [
        (NETWORKS, &sized, 413),
        (NETWORKS, &chunked, 413),
        ("/_fauxzone/v1/faults", &sized, 413),
        (
            "/_fauxzone/v1/state",
            &format!("Origin: http://other.example\r\n{sized}"),
            403,
        ),
        ("http://other.example/", &sized, 403),
    ] {
        let mut stream = send(
            &api,
            &format!("POST {target} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{rest}"),
        );
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(
            response.starts_with(&format!("HTTP/1.1 {status} ")),
            "{target}: {response}"
        );
    }
}

#[test]
fn a_client_that_offers_an_oversized_body_is_not_asked_for_it() {
    let api = Api::start();
    let mut response = String::new();
    let head = format!(
        "POST {NETWORKS} HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 9000000\r\n\r\n"
    );
    send(&api, &head).read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 413 "), "{response}");
}

#[test]
fn a_client_that_closes_its_own_side_gets_its_reply() {
    let api = Api::start();
    api.fault(json!({"when": {"method": "compute.networks.list"}, "delay": "300ms"}));
    let default = format!("{NETWORKS}/default");
    for path in [default.as_str(), "/_fauxzone/v1/resources"]
        .repeat(50)
        .into_iter()
        .chain([NETWORKS])
    {
        let mut stream = send(
            &api,
            &format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        );
        let mut response = String::new();
        stream.shutdown(Shutdown::Write).unwrap();
        stream.read_to_string(&mut response).unwrap();
        assert!(
            response.starts_with("HTTP/1.1 200 ") && response.trim_end().ends_with('}'),
            "{path}: {response}"
        );
    }
}

#[test]
fn a_post_can_stand_for_a_get_with_a_long_query() {
    let api = Api::start();
    ok(api
        .send("POST", NETWORKS, &[], NEW_NETWORK.as_bytes())
        .unwrap());
    let list = ok(api
        .send(
            "POST",
            NETWORKS,
            &[("x-http-method-override", "GET")],
            b"filter=name%3Dnew",
        )
        .unwrap());
    assert_eq!(
        list["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|network| &network["name"])
            .collect::<Vec<_>>(),
        ["new"]
    );
}

#[test]
fn each_part_of_a_batch_is_a_call_of_its_own() {
    let api = Api::start();
    api.fault(json!({"when": {"resource": "**/networks/default"}, "reply": {"status": 503}}));
    let part = |id: u8, request: &str| {
        format!(
            "--b\r\nContent-Type: application/http\r\nContent-ID: <x+{id}>\r\n\r\n{request}\r\n"
        )
    };
    let parts = [
        part(
            1,
            &format!(
                "POST {NETWORKS} HTTP/1.1\r\nContent-Type: application/json\r\n\r\n{NEW_NETWORK}"
            ),
        ),
        part(
            2,
            &format!("GET https://compute.googleapis.com{NETWORKS}/new HTTP/1.1\r\n\r\n"),
        ),
        part(3, &format!("GET {NETWORKS}/default HTTP/1.1\r\n\r\n")),
    ];
    let batch = |body: String| {
        api.send(
            "POST",
            "/batch/compute/v1",
            &[("content-type", "multipart/mixed; boundary=b")],
            body.as_bytes(),
        )
    };

    refused(
        batch(parts.concat()).unwrap(),
        400,
        "closing line --b-- is missing",
    );
    let reply = ok(batch(parts.concat() + "--b--\r\n").unwrap());
    let outline: Vec<_> = reply
        .as_str()
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("HTTP/") || line.starts_with("Content-ID"))
        .collect();
    let expected = "Content-ID: <response-x+1>, HTTP/1.1 200 OK, Content-ID: <response-x+2>, HTTP/1.1 200 OK, \
        Content-ID: <response-x+3>, HTTP/1.1 503 Service Unavailable";
    assert_eq!(outline.join(", "), expected);
    assert_eq!(api.journal("method=compute.networks.*").len(), 3);
}
