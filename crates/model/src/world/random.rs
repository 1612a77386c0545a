//! The seeded generator behind every id, name suffix and probability.

use super::snapshot::SavedRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// One stream of numbers. It can be wound back, so that a call which is undone has drawn nothing.
#[derive(Clone)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// Each `stream` draws its own sequence, so that one project's traffic cannot change another's ids.
    pub fn new(seed: u64, stream: &str) -> Self {
        let key = digest(format!("{seed}/{stream}").as_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// How much has been drawn.
    pub fn position(&self) -> u64 {
        u64::try_from(self.0.get_word_pos()).unwrap_or_default()
    }

    /// Goes to an earlier or later [`Self::position`].
    pub fn seek(&mut self, position: u64) {
        if self.position() != position {
            self.0.set_word_pos(position.into());
        }
    }

    /// From 0 up to but not including `limit`.
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit.max(1)
    }

    /// From 0 up to but not including 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A Compute id: 19 digits that fit a signed 64-bit integer.
    pub fn id(&mut self) -> String {
        const SMALLEST: u64 = 1_000_000_000_000_000_000;
        (SMALLEST + self.below(8 * SMALLEST)).to_string()
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill_bytes(&mut bytes);
        bytes
    }

    /// `N` bytes, as twice as many hexadecimal digits.
    pub fn hex<const N: usize>(&mut self) -> String {
        hex(&self.bytes::<N>())
    }

    pub fn uuid(&mut self) -> String {
        uuid::Builder::from_random_bytes(self.bytes())
            .into_uuid()
            .to_string()
    }

    /// The four characters that end a managed instance's name.
    pub fn suffix(&mut self) -> String {
        const LETTERS: &[u8; 30] = b"0123456789bcdfghjklmnpqrstvwxz";
        self.bytes::<4>()
            .iter()
            .map(|byte| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]))
            .collect()
    }
}

impl From<&Random> for SavedRandom {
    fn from(random: &Random) -> Self {
        SavedRandom {
            seed: random.0.get_seed(),
            drawn: random.position(),
        }
    }
}

impl From<&SavedRandom> for Random {
    fn from(saved: &SavedRandom) -> Self {
        let mut random = Random(ChaCha8Rng::from_seed(saved.seed));
        random.seek(saved.drawn);
        random
    }
}

/// The first `N` bytes of SHA-256.
pub fn digest<const N: usize>(data: &[u8]) -> [u8; N] {
    let full = ring::digest::digest(&ring::digest::SHA256, data);
    std::array::from_fn(|at| full.as_ref().get(at).copied().unwrap_or_default())
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]))
        .collect()
}
