//! Reads multipart bodies: those of batches, and of uploads to Storage.

use bytes::Bytes;
use memchr::memmem;

/// The boundary that a multipart `Content-Type` names.
pub fn boundary(content_type: &str) -> Option<&str> {
    let (_, value) = content_type
        .split(';')
        .skip(1)
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("boundary"))?;
    let boundary = value.trim().trim_matches(['"', '\'']);
    if boundary.is_empty() {
        None
    } else {
        Some(boundary)
    }
}

/// What the parts hold, which decides where one ends. Clients differ on whether lines end in CRLF or LF.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Any line may end either way, and a part may be left with a carriage return at its end.
    Text,
    /// The line end before a boundary is the same as after the first. gcloud ends its lines with a line feed alone, and
    /// then a carriage return before one is the object's.
    Binary,
}

pub struct Part {
    head: String,
    /// `None` if no empty line follows the headers.
    pub body: Option<Bytes>,
    /// Whether the whole body ended before the boundary that should follow this part.
    pub is_cut_short: bool,
}

impl Part {
    pub fn header(&self, wanted: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        Some(value.trim())
    }
}

/// The parts of a body, in order.
pub struct Parts {
    /// What follows the latest boundary. `None` once the body has ended without one.
    rest: Option<Bytes>,
    line_end: &'static str,
    /// A line end, two dashes and the boundary.
    delimiter: String,
}

impl Parts {
    /// `None` if the boundary is not in the body.
    pub fn new(body: &Bytes, boundary: &str, content: Content) -> Option<Self> {
        let dashes = format!("--{boundary}");
        let start = memmem::find(body, dashes.as_bytes())? + dashes.len();
        let rest = body.slice(start..);
        let is_crlf = content == Content::Binary && rest.starts_with(b"\r\n");
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        Some(Self {
            rest: Some(rest),
            line_end,
            delimiter: format!("{line_end}{dashes}"),
        })
    }

    /// Whether the latest boundary was the closing one.
    pub fn is_closed(&self) -> bool {
        self.rest
            .as_ref()
            .is_some_and(|rest| rest.starts_with(b"--"))
    }
}

impl Iterator for Parts {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        if self.is_closed() {
            return None;
        }
        let rest = self.rest.take()?;
        let found = memmem::find(&rest, self.delimiter.as_bytes());
        self.rest = found.map(|at| rest.slice(at + self.delimiter.len()..));
        let end = found.unwrap_or(rest.len());

        // The empty line of a part with no body may be the line end before the boundary.
        let lines = &rest[..rest.len().min(end + self.line_end.len())];
        let head_start = memchr::memchr(b'\n', lines).map_or(lines.len(), |at| at + 1);
        let (head, body) = split_head(&lines[head_start..]);
        let body_start = body.map(|body| end.min(lines.len() - body.len()));
        Some(Part {
            head: unfold(&String::from_utf8_lossy(head)),
            body: body_start.map(|start| rest.slice(start..end)),
            is_cut_short: found.is_none(),
        })
    }
}

/// Splits a message into its head and, if it has an empty line, what follows that.
pub fn split_head(message: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut end = 0;
    for line in message.split_inclusive(|byte| *byte == b'\n') {
        if line.iter().all(|byte| matches!(byte, b'\r' | b'\n')) {
            return (&message[..end], Some(&message[end + line.len()..]));
        }
        end += line.len();
    }
    (message, None)
}

/// Joins each line that starts with white space to the header above it.
fn unfold(head: &str) -> String {
    head.replace("\r\n", "\n")
        .replace("\n ", " ")
        .replace("\n\t", " ")
}
