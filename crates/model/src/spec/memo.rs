//! Keeps bytes that were rendered for one read, so that the next read of the same records need not render them again.
//!
//! Stored text never changes: a write puts new text in its place. So a key can name text by its address, nothing has to
//! be invalidated, and a write costs later reads only the records that it replaced. Each entry keeps its source alive,
//! so that no other text can get the same address.

use bytes::Bytes;
use foldhash::HashMap;
use parking_lot::RwLock;

/// When the entries take this much memory, all are dropped. Those still in use come back at their next read.
const MAX_BYTES: usize = 16 << 20;
/// A larger entry would push out too many others.
const MAX_ENTRY_BYTES: usize = MAX_BYTES / 4;
/// About what an entry takes in the table and the allocator.
const ENTRY_OVERHEAD: usize = 256;

/// Rendered bytes, by a key that says what they were rendered from and how.
#[derive(Default)]
pub struct Memo(RwLock<Entries>);

#[derive(Default)]
struct Entries {
    by_key: HashMap<Box<[u8]>, Entry>,
    bytes: usize,
}

struct Entry {
    rendered: Bytes,
    _source: Box<dyn Send + Sync>,
}

impl Memo {
    pub fn get(&self, key: &[u8]) -> Option<Bytes> {
        let entries = self.0.read();
        entries.by_key.get(key).map(|entry| entry.rendered.clone())
    }

    /// Keeps `rendered`. `source` must own everything whose address is in `key`, and takes about `source_bytes`.
    pub fn put(
        &self,
        key: &[u8],
        rendered: Bytes,
        source: impl Send + Sync + 'static,
        source_bytes: usize,
    ) {
        let size = key.len() + rendered.len() + source_bytes + ENTRY_OVERHEAD;
        if size > MAX_ENTRY_BYTES {
            return;
        }
        let entry = Entry {
            rendered,
            _source: Box::new(source),
        };
        let mut entries = self.0.write();
        if entries.bytes + size > MAX_BYTES {
            *entries = Entries::default();
        }
        entries.bytes += size;
        entries.by_key.insert(key.into(), entry);
    }
}

/// Adds to a key where a value lies in memory, and its size.
pub fn push_address<T: ?Sized>(key: &mut Vec<u8>, value: &T) {
    key.extend(std::ptr::from_ref(value).addr().to_ne_bytes());
    key.extend(size_of_val(value).to_ne_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn sources_are_held_only_up_to_the_limit() {
        const SOURCE_BYTES: usize = 1 << 20;
        let memo = Memo::default();
        let source = Arc::new(());
        for key in 0..100 {
            memo.put(&[key], "x".into(), source.clone(), SOURCE_BYTES);
            assert_eq!(memo.get(&[key]), Some("x".into()));
            let held = Arc::strong_count(&source) - 1;
            assert!((1..=MAX_BYTES / SOURCE_BYTES).contains(&held));
        }
    }
}
