//! The body of a multipart upload: an object's metadata, and then its bytes.

use bytes::Bytes;
use memchr::memmem;

pub(super) struct Part {
    pub content_type: String,
    pub body: Bytes,
}

/// The boundary that a multipart `Content-Type` names.
pub fn boundary(content_type: &str) -> Option<&str> {
    (content_type.split(';').skip(1))
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("boundary"))
        .map(|(_, value)| value.trim().trim_matches(['"', '\'']))
        .filter(|boundary| !boundary.is_empty())
}

pub(super) fn split(body: &Bytes, content_type: &str) -> Result<[Part; 2], &'static str> {
    let dashes = format!(
        "--{}",
        boundary(content_type).ok_or("Content-Type names no boundary")?
    );
    let start = memmem::find(body, dashes.as_bytes()).ok_or("the boundary is not in the body")?
        + dashes.len();
    // gcloud ends its lines with a line feed alone, and then a carriage return before one is the object's.
    let line_end = if body[start..].starts_with(b"\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let (delimiter, gap) = (format!("{line_end}{dashes}"), line_end.repeat(2));
    let mut rest = body.slice(start..);
    let mut next = || -> Result<Part, &'static str> {
        let end = memmem::find(&rest, delimiter.as_bytes())
            .ok_or("it must have two parts and a closing boundary")?;
        let head_end = memmem::find(&rest[..end + line_end.len()], gap.as_bytes())
            .ok_or("a part has no empty line after its headers")?;
        let head = String::from_utf8_lossy(&rest[..head_end]);
        let header = head
            .lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let content_type = header.map_or("", |(_, value)| value.trim()).into();
        let part = Part {
            content_type,
            body: rest.slice(end.min(head_end + gap.len())..end),
        };
        rest = rest.slice(end + delimiter.len()..);
        Ok(part)
    };
    let parts = [next()?, next()?];
    if rest.starts_with(b"--") {
        Ok(parts)
    } else {
        Err("it has more than two parts")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TYPE: &str = "multipart/related; boundary='=b'";

    fn body(end: &str, content: &str) -> Bytes {
        format!("--=b{end}Content-Type: application/json{end}{end}{{}}{end}--=b{end}content-type: a/b{end}{end}{content}{end}--=b--").into()
    }

    #[test]
    fn content_comes_out_to_the_byte_with_either_line_end() {
        for end in ["\n", "\r\n"] {
            for content in ["", "x\r", "\r\n\r\n", "\n--="] {
                let [metadata, object] = split(&body(end, content), TYPE).unwrap();
                assert_eq!(
                    (&*metadata.body, &*object.body, &*object.content_type),
                    (&b"{}"[..], content.as_bytes(), "a/b")
                );
            }
        }
    }

    #[test]
    fn a_body_cut_anywhere_is_refused() {
        let whole = body("\r\n", "content");
        assert!((0..whole.len()).all(|length| split(&whole.slice(..length), TYPE).is_err()));
    }
}
