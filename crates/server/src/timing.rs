//! Durations and timing as users write them, in scenarios, options and control requests.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::SignedDuration;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use fauxzone_faults::Problem;
use fauxzone_model::world::{LONGEST_DURATION, Mode, Timing};

/// A length of time such as `1m30s`. It is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Span(pub SignedDuration);

impl Span {
    pub fn real(self) -> Duration {
        self.0.unsigned_abs()
    }
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        Span(duration.try_into().unwrap_or(LONGEST_DURATION))
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse::<SignedDuration>() {
            Ok(duration) if duration.is_negative() => Err(format!("`{text}` is negative")),
            Ok(duration) if duration > LONGEST_DURATION => {
                Err(format!("`{text}` is longer than ten years"))
            }
            Ok(duration) => Ok(Span(duration)),
            Err(_) => Err(format!(
                "`{text}` is not a duration; write it like 500ms, 45s or 1h30m"
            )),
        }
    }
}

impl TryFrom<Value> for Span {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:#}", self.0).replace(' ', ""))
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl JsonSchema for Span {
    fn schema_name() -> Cow<'static, str> {
        "Span".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "A duration such as 500ms, 45s or 1h30m."})
    }
}

/// How operations take time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    /// The reply says RUNNING, and the next request finds the operation DONE.
    Instant,
    /// Operations take their typical time, divided by the speed.
    Realistic,
    /// Time passes only when the clock is advanced.
    Manual,
}

/// Timing. What is left out stays as it is.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimingChange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Pace>,
    /// Divides realistic durations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// How long operations run, by method id or glob, in every mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub durations: Option<BTreeMap<String, Span>>,
}

impl TimingChange {
    pub fn apply_to(&self, mut timing: Timing) -> Result<Timing, Problem> {
        timing.mode = match self.mode {
            Some(Pace::Instant) => Mode::Instant,
            Some(Pace::Realistic) => Mode::Realistic,
            Some(Pace::Manual) => Mode::Manual,
            None => timing.mode,
        };
        timing.speed = self.speed.unwrap_or(timing.speed);
        if !(0.001..=1e6).contains(&timing.speed) {
            return Err(Problem::new("must be from 0.001 to 1000000").under(&["speed"]));
        }
        if let Some(durations) = &self.durations {
            for method in durations.keys() {
                fauxzone_faults::check_method(method)
                    .map_err(|message| Problem::new(message).under(&["durations", method]))?;
            }
            timing.durations = durations
                .iter()
                .map(|(method, span)| (method.clone(), span.0))
                .collect();
        }
        Ok(timing)
    }
}

impl From<Timing> for TimingChange {
    fn from(timing: Timing) -> Self {
        let mode = match timing.mode {
            Mode::Instant => Pace::Instant,
            Mode::Realistic => Pace::Realistic,
            Mode::Manual => Pace::Manual,
        };
        let durations = timing
            .durations
            .into_iter()
            .map(|(method, duration)| (method, Span(duration)))
            .collect();
        TimingChange {
            mode: Some(mode),
            speed: Some(timing.speed),
            durations: Some(durations),
        }
    }
}

/// A mode, or a map of mode, speed and durations.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum TimingSpec {
    Mode(Pace),
    Full(TimingChange),
}

impl TimingSpec {
    pub fn change(&self) -> TimingChange {
        match self {
            TimingSpec::Mode(mode) => TimingChange {
                mode: Some(*mode),
                ..TimingChange::default()
            },
            TimingSpec::Full(change) => change.clone(),
        }
    }
}

/// Written out because a derived untagged enum says only that nothing matched, and not which key is wrong.
impl<'de> Deserialize<'de> for TimingSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = TimingSpec;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("instant, realistic, manual, or a map of mode, speed and durations")
            }

            fn visit_str<E: de::Error>(self, mode: &str) -> Result<TimingSpec, E> {
                Pace::deserialize(mode.into_deserializer()).map(TimingSpec::Mode)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<TimingSpec, A::Error> {
                TimingChange::deserialize(de::value::MapAccessDeserializer::new(map))
                    .map(TimingSpec::Full)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
