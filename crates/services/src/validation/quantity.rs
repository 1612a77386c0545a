//! Amounts that can be compared: numbers, sizes such as `10Mi`, percentages, durations such as
//! `2h45m`, and times.

use serde_json::Value;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Bytes,
    Percent,
    Duration,
    Time,
}

/// Each unit's suffix, its kind, and its size in the smallest unit of that kind.
const UNITS: [(&str, Kind, f64); 12] = [
    ("", Kind::Number, 1.0),
    ("%", Kind::Percent, 1.0),
    ("Ki", Kind::Bytes, 1024.0),
    ("Mi", Kind::Bytes, 1024.0 * 1024.0),
    ("Gi", Kind::Bytes, 1024.0 * 1024.0 * 1024.0),
    ("ns", Kind::Duration, 1.0),
    ("us", Kind::Duration, 1e3),
    ("µs", Kind::Duration, 1e3),
    ("ms", Kind::Duration, 1e6),
    ("s", Kind::Duration, 1e9),
    ("m", Kind::Duration, 60e9),
    ("h", Kind::Duration, 3600e9),
];

struct Quantity {
    kind: Kind,
    amount: f64,
}

/// Reads a number, a time, or a number with a unit. Only a duration may have several of those in a
/// row.
fn parse(value: &Value) -> Option<Quantity> {
    let Some(mut text) = value.as_str() else {
        return Some(Quantity {
            kind: Kind::Number,
            amount: value.as_f64()?,
        });
    };
    if let Ok(time) = text.parse::<jiff::Timestamp>() {
        return Some(Quantity {
            kind: Kind::Time,
            amount: time.as_millisecond() as f64,
        });
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
    let mut total = 0.0;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !is_numeric(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
        let (_, kind, factor) = UNITS.into_iter().find(|(suffix, ..)| *suffix == unit)?;
        total += number.parse::<f64>().ok()? * factor;
        match kind {
            _ if rest.is_empty() => {
                return Some(Quantity {
                    kind,
                    amount: total,
                });
            }
            Kind::Duration => text = rest,
            _ => return None,
        }
    }
}

/// `None` unless both are amounts of one kind.
pub(super) fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    let a = parse(a)?;
    let b = parse(b)?;
    if a.kind != b.kind {
        return None;
    }
    a.amount.partial_cmp(&b.amount)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn amounts_compare_within_their_kind() {
        assert_eq!(
            compare(&json!("2h45m"), &json!("9900s")),
            Some(Ordering::Equal)
        );
        assert_eq!(
            compare(&json!("1Gi"), &json!("500Mi")),
            Some(Ordering::Greater)
        );
        assert_eq!(compare(&json!("-1"), &json!(0.5)), Some(Ordering::Less));
        for unlike in ["10%", "", "ms", "1Mi2s", "é"] {
            assert_eq!(compare(&json!(unlike), &json!("1s")), None, "{unlike}");
        }
    }
}
