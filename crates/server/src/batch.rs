//! Google's HTTP batch protocol: a `multipart/mixed` body whose parts are whole HTTP requests.
//! Each part is a call like any other, so faults match it and the journal shows it.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use http::{Method, StatusCode, Uri};

use super::{Call, Shared, front, is_google_host};
use fauxzone_engine::Ending;

const MOST_CALLS: usize = 1000;
/// Once the replies fill this much, the remaining calls are refused. Those that ran keep their replies.
const MOST_REPLY_MIB: usize = 64;
const BOUNDARY: &str = "batch_fauxzone_Zq7vXk3wPe";
const CONTENT_TYPE: &str = "multipart/mixed; boundary=batch_fauxzone_Zq7vXk3wPe";

struct Part {
    id: Option<String>,
    call: Call,
}

pub(super) fn claims(call: &Call) -> bool {
    call.verb == Method::POST
        && call
            .target
            .strip_prefix("/batch")
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
}

pub(super) async fn answer(
    shared: &Shared,
    batch: Call,
    content_type: &str,
) -> fauxzone_engine::Response {
    let parts = match parse(&batch.body, content_type, batch.host.as_ref()) {
        Ok(parts) => parts,
        Err(cause) => {
            return front::refuse(
                shared,
                batch,
                StatusCode::BAD_REQUEST,
                &format!("Invalid batch: {cause}."),
            );
        }
    };
    let (mut body, mut ending) = (Vec::new(), Ending::Whole);
    for Part { id, call } in parts {
        let response = if body.len() < MOST_REPLY_MIB << 20 {
            shared.call(call).await
        } else {
            let message = format!(
                "This call was not made, because the replies before it fill the limit of {MOST_REPLY_MIB} MiB for a batch. \
                 Send it in another."
            );
            front::refuse(shared, call, StatusCode::PAYLOAD_TOO_LARGE, &message)
        };
        write_part(&mut body, id.as_deref(), &response).expect("writing to memory succeeds");
        // The calls share one connection, so a fault that breaks it breaks it for all.
        if response.ending != Ending::Whole {
            ending = response.ending;
        }
    }
    body.extend_from_slice(format!("--{BOUNDARY}--\r\n").as_bytes());
    fauxzone_engine::Response {
        content_type: CONTENT_TYPE,
        ending,
        ..front::own_response(shared, StatusCode::OK, body.into())
    }
}

fn write_part(
    out: &mut Vec<u8>,
    id: Option<&str>,
    response: &fauxzone_engine::Response,
) -> std::io::Result<()> {
    write!(out, "--{BOUNDARY}\r\nContent-Type: application/http\r\n")?;
    if let Some(id) = id {
        match id.strip_prefix('<') {
            Some(bracketed) => write!(out, "Content-ID: <response-{bracketed}\r\n")?,
            None => write!(out, "Content-ID: response-{id}\r\n")?,
        }
    }
    let reason = StatusCode::from_u16(response.status)
        .ok()
        .and_then(|status| status.canonical_reason());
    write!(
        out,
        "\r\nHTTP/1.1 {} {}\r\n",
        response.status,
        reason.unwrap_or("Unknown")
    )?;
    write!(
        out,
        "Content-Type: {}\r\nContent-Length: {}\r\n",
        response.content_type,
        response.body.len()
    )?;
    for (name, value) in &response.headers {
        write!(out, "{name}: {value}\r\n")?;
    }
    out.write_all(b"\r\n")?;
    out.write_all(&response.body)?;
    out.write_all(b"\r\n")
}

fn parse(body: &[u8], content_type: &str, host: Option<&Arc<str>>) -> Result<Vec<Part>, String> {
    let boundary = fauxzone_engine::boundary(content_type)
        .ok_or("Content-Type must be multipart/mixed with a boundary")?;
    let text = format!(
        "\n{}",
        str::from_utf8(body).map_err(|_| "the body is not UTF-8")?
    );
    let mut parts = Vec::new();
    for section in text.split(&format!("\n--{boundary}")).skip(1) {
        if section.starts_with("--") {
            return if parts.is_empty() {
                Err("it has no parts".into())
            } else {
                Ok(parts)
            };
        }
        if parts.len() == MOST_CALLS {
            return Err(format!("it has more than {MOST_CALLS} parts"));
        }
        let part = section
            .split_once('\n')
            .and_then(|(_, section)| parse_part(section, host));
        parts.push(
            part.ok_or_else(|| format!("part {} does not hold an HTTP request", parts.len() + 1))?,
        );
    }
    Err(format!("the closing line --{boundary}-- is missing"))
}

fn parse_part(section: &str, host: Option<&Arc<str>>) -> Option<Part> {
    let (headers, request) = split_head(section);
    // A line that starts with white space continues the header above it.
    let headers = headers
        .replace("\r\n", "\n")
        .replace("\n ", " ")
        .replace("\n\t", " ");
    let id = (headers.lines().filter_map(|line| line.split_once(':')))
        .find(|(name, _)| name.eq_ignore_ascii_case("content-id"))
        .map(|(_, id)| id.trim().to_owned());
    let (head, body) = split_head(request);
    let mut words = head.lines().next()?.split_whitespace();
    let (verb, uri): (Method, Uri) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let host = uri
        .host()
        .filter(|host| is_google_host(host))
        .map(Arc::from)
        .or_else(|| host.cloned());
    let target = uri
        .path_and_query()
        .filter(|target| target.path().starts_with('/'))?
        .to_string();
    Some(Part {
        id,
        call: Call {
            verb,
            host,
            target,
            body: Bytes::copy_from_slice(body.trim().as_bytes()),
            ..Call::default()
        },
    })
}

/// Splits at the first empty line. Clients differ on whether lines end in CRLF or LF.
fn split_head(text: &str) -> (&str, &str) {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end_matches(['\r', '\n']).is_empty() {
            return (&text[..end], &text[end + line.len()..]);
        }
        end += line.len();
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TYPE: &str = r#"multipart/mixed; boundary="==b==""#;
    const BODY: &str = "--==b==\nContent-Type: application/http\nContent-ID: <a +\n 1>\n\n\
        POST https://compute.googleapis.com/compute/v1/x?alt=json HTTP/1.1\nHost: h\n\n{\"name\": \"é\"}\n\
        --==b==\n\nGET /y\n--==b==--\n";

    #[test]
    fn parts_parse_with_either_line_end() {
        for body in [BODY.to_owned(), BODY.replace('\n', "\r\n")] {
            let [first, second] = &parse(body.as_bytes(), TYPE, None).unwrap()[..] else {
                panic!("expected two parts")
            };
            assert_eq!(first.id.as_deref(), Some("<a + 1>"));
            assert_eq!(first.call.host.as_deref(), Some("compute.googleapis.com"));
            assert_eq!(first.call.target, "/compute/v1/x?alt=json");
            assert_eq!(first.call.body, "{\"name\": \"é\"}");
            assert_eq!(
                (
                    &second.call.verb,
                    second.call.target.as_str(),
                    second.call.body.len()
                ),
                (&Method::GET, "/y", 0)
            );
        }
    }

    #[test]
    fn a_batch_cut_anywhere_is_refused_whole() {
        for length in 0..BODY.len() - 1 {
            assert!(
                parse(&BODY.as_bytes()[..length], TYPE, None).is_err(),
                "{length}"
            );
        }
    }

    #[test]
    fn no_single_changed_byte_adds_a_call() {
        for (index, byte) in
            (0..BODY.len()).flat_map(|index| b"\n\r-: <\xff".map(|byte| (index, byte)))
        {
            let mut body = BODY.as_bytes().to_vec();
            body[index] = byte;
            assert!(parse(&body, TYPE, None).map_or(0, |parts| parts.len()) <= 2);
        }
    }

    #[test]
    fn too_many_parts_are_refused() {
        let body = "--==b==\n\nGET /y\n".repeat(MOST_CALLS + 1) + "--==b==--";
        assert_eq!(
            parse(body.as_bytes(), TYPE, None).err().unwrap(),
            "it has more than 1000 parts"
        );
    }
}
