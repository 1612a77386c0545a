//! Bytes that are stored in base64, a piece in each record, and decoded only as they are read.

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;

/// It shares the records' text, so it costs little, and outlasts a change to them.
#[derive(Clone, Default)]
pub struct Pieces {
    /// Each record's JSON, and the part of its bytes that is wanted.
    unread: VecDeque<(Arc<str>, Range<usize>)>,
    decoded: VecDeque<u8>,
}

#[derive(Deserialize)]
struct Piece<'a> {
    #[serde(borrow)]
    data: Cow<'a, str>,
}

impl Pieces {
    pub fn push(&mut self, record: Arc<str>, wanted: Range<usize>) {
        self.unread.push_back((record, wanted));
    }

    /// How many bytes are left.
    pub fn length(&self) -> usize {
        let unread: usize = self.unread.iter().map(|(_, wanted)| wanted.len()).sum();
        self.decoded.len() + unread
    }
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.is_empty()
            && let Some((record, wanted)) = self.unread.pop_front()
        {
            let piece: Piece = serde_json::from_str(&record)?;
            let bytes = BASE64.decode(&*piece.data).map_err(io::Error::other)?;
            let wanted = bytes.get(wanted).ok_or(ErrorKind::UnexpectedEof)?;
            self.decoded = wanted.to_vec().into();
        }
        self.decoded.read(buffer)
    }
}
