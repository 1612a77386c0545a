//! The body of an upload: an object's metadata, its bytes, or both.

use crate::multipart::{self, Content, Part, Parts};
use bytes::Bytes;

#[derive(Default)]
pub(super) struct Upload {
    /// JSON.
    pub metadata: Bytes,
    pub content: Bytes,
    pub content_type: String,
}

/// Reads a multipart upload, or says what is wrong with it.
pub(super) fn split(body: &Bytes, content_type: &str) -> Result<Upload, &'static str> {
    let boundary = multipart::boundary(content_type).ok_or("Content-Type names no boundary")?;
    let mut parts =
        Parts::new(body, boundary, Content::Binary).ok_or("the boundary is not in the body")?;
    let metadata = body_of(&next_whole(&mut parts)?)?;
    let object = next_whole(&mut parts)?;
    let content = body_of(&object)?;
    if !parts.is_closed() {
        return Err("it has more than two parts");
    }
    Ok(Upload {
        metadata,
        content,
        content_type: object.header("content-type").unwrap_or_default().into(),
    })
}

fn next_whole(parts: &mut Parts) -> Result<Part, &'static str> {
    match parts.next() {
        Some(part) if !part.is_cut_short => Ok(part),
        _ => Err("it must have two parts and a closing boundary"),
    }
}

fn body_of(part: &Part) -> Result<Bytes, &'static str> {
    part.body
        .clone()
        .ok_or("a part has no empty line after its headers")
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
                let upload = split(&body(end, content), TYPE).unwrap();
                assert_eq!(
                    (&*upload.metadata, &*upload.content, &*upload.content_type),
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
