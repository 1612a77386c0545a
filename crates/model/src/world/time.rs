//! The clock, and how long operations take on it.

use super::Glob;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Instant;

/// Ten years, which keeps every sum of times far from overflowing.
pub const LONGEST_DURATION: SignedDuration = SignedDuration::from_hours(24 * 3650);

/// How operations pass time.
#[derive(
    Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The reply says RUNNING, and the next request finds the operation DONE.
    #[default]
    Instant,
    /// Operations take their typical time, divided by the speed.
    Realistic,
    /// Operations take their typical time, on a clock that moves only when told to.
    Manual,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    pub mode: Mode,
    pub speed: f64,
    /// By method id or glob. These apply in every mode, and the longest pattern wins.
    pub durations: BTreeMap<String, SignedDuration>,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            mode: Mode::Instant,
            speed: 1.0,
            durations: BTreeMap::new(),
        }
    }
}

impl Timing {
    /// How long the operation of a method takes here.
    pub fn duration(&self, method: &str, typical_seconds: i64) -> SignedDuration {
        let chosen = self
            .durations
            .iter()
            .filter(|(pattern, _)| Glob::matches_text(pattern, method));
        let chosen = chosen
            .max_by_key(|(pattern, _)| pattern.len())
            .map(|(_, duration)| *duration);
        match chosen {
            Some(duration) if self.mode == Mode::Instant => duration,
            _ => self.scale(chosen.unwrap_or(SignedDuration::from_secs(typical_seconds))),
        }
    }

    /// How long something takes here that takes `duration` at Google.
    pub fn scale(&self, duration: SignedDuration) -> SignedDuration {
        match self.mode {
            Mode::Instant => SignedDuration::ZERO,
            Mode::Manual => duration,
            Mode::Realistic => {
                SignedDuration::try_from_secs_f64(duration.as_secs_f64() / self.speed)
                    .unwrap_or(duration)
            }
        }
    }
}

/// The emulator's time. It runs with real time or stands still, and can be moved forward.
pub(super) struct Clock {
    reading: Timestamp,
    /// When `reading` was taken, if the clock is running.
    running_since: Option<Instant>,
    has_fixed_start: bool,
}

impl Clock {
    /// 9000-01-01, which leaves room for every deadline that is added to the time.
    const LATEST: Timestamp = Timestamp::constant(221_845_392_000, 0);

    pub fn new(start: Option<Timestamp>, mode: Mode) -> Self {
        let reading = start.unwrap_or_else(Timestamp::now);
        let mut clock = Self {
            reading,
            running_since: None,
            has_fixed_start: start.is_some(),
        };
        clock.set_mode(mode);
        clock
    }

    pub fn now(&self) -> Timestamp {
        self.running_since
            .and_then(|since| self.reading.checked_add(since.elapsed()).ok())
            .unwrap_or(self.reading)
    }

    pub fn set(&mut self, now: Timestamp) {
        self.reading = now;
        if let Some(since) = &mut self.running_since {
            *since = Instant::now();
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.reading = self.now();
        let runs = mode == Mode::Realistic || (mode == Mode::Instant && !self.has_fixed_start);
        self.running_since = if runs { Some(Instant::now()) } else { None };
    }

    pub fn advance(&mut self, by: SignedDuration) -> Result<(), String> {
        if by.is_negative() {
            return Err(format!("the clock cannot move backwards, by {by:#}"));
        }
        let now = later(self.now(), by);
        if now >= Self::LATEST {
            return Err(format!("{by:#} would move the clock past the year 9000"));
        }
        self.set(now);
        Ok(())
    }
}

/// `time + by`, or the end of time.
pub fn later(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.checked_add(by).unwrap_or(Timestamp::MAX)
}
