//! Writes JSON values as YAML that people read: on one line where that fits, and as a block where it does not.

use serde_json::Value;

const WIDTH: usize = 120;

/// The keys that read best at the top of their map. The others follow in the order of the alphabet.
const FIRST: [&str; 10] = [
    "name",
    "owner",
    "partial",
    "optional",
    "when",
    "method",
    "resource",
    "status",
    "run",
    "terraform",
];

/// Appends `key: value` at this indentation.
pub fn entry(out: &mut String, indent: usize, key: &str, value: &Value) {
    let key = text(key);
    let line = flow(value);
    out.extend([&" ".repeat(indent), &key, ":"]);
    let is_long = indent + key.len() + line.len() + 2 > WIDTH && line.len() > 2;
    let is_short_text = |item: &Value| item.as_str().is_some_and(|text| text.len() < 30);
    match value {
        Value::Array(items) if is_long && items.iter().all(is_short_text) => {
            out.push('\n');
            rows(out, indent + 2, items);
        }
        Value::Array(items) if is_long => {
            out.push('\n');
            for value in items {
                item(out, indent + 2, value);
            }
        }
        Value::Object(_) if is_long => {
            out.push('\n');
            block(out, indent + 2, value);
        }
        _ => out.extend([" ", &line, "\n"]),
    }
}

/// The same in less room: maps that are more than `levels` deep take one line each, however long.
pub fn dense_entry(out: &mut String, indent: usize, key: &str, value: &Value, levels: usize) {
    out.extend([&" ".repeat(indent), &text(key), ":"]);
    if levels == 0 || entries(value).next().is_none() {
        return out.extend([" ", &flow(value), "\n"]);
    }
    out.push('\n');
    for (key, value) in entries(value) {
        dense_entry(out, indent + 2, key, value, levels - 1);
    }
}

/// Appends a map's entries, one below the other.
fn block(out: &mut String, indent: usize, map: &Value) {
    for (key, value) in entries(map) {
        entry(out, indent, key, value);
    }
}

/// Appends a list in brackets, with four items a line.
fn rows(out: &mut String, indent: usize, items: &[Value]) {
    let margin = " ".repeat(indent);
    let rows: Vec<_> = items.chunks(4).map(flow_items).collect();
    let rows = rows.join(&format!(",\n{margin} "));
    out.extend([&margin, "[", &rows, "]\n"]);
}

/// Appends `- value` at this indentation.
pub fn item(out: &mut String, indent: usize, value: &Value) {
    let start = out.len();
    let line = flow(value);
    if indent + line.len() + 2 > WIDTH && entries(value).next().is_some() {
        block(out, indent + 2, value);
        out.replace_range(start + indent..start + indent + 1, "-");
    } else {
        out.extend([&" ".repeat(indent), "- ", &line, "\n"]);
    }
}

/// Appends a comment, which stays one whatever it holds.
pub fn comment(out: &mut String, indent: usize, remark: &str) {
    let remark = escape(&remark.replace(char::is_control, " "));
    out.extend([&" ".repeat(indent), "# ", &remark, "\n"]);
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let mut all: Vec<_> = value.as_object().into_iter().flatten().collect();
    all.sort_by_key(|(key, _)| {
        FIRST
            .iter()
            .position(|first| first == key)
            .unwrap_or(FIRST.len())
    });
    all.into_iter()
}

/// A value on one line, in YAML's flow style.
fn flow(value: &Value) -> String {
    match value {
        Value::String(string) => text(string),
        Value::Array(items) => format!("[{}]", flow_items(items)),
        Value::Object(_) => {
            let pairs: Vec<_> = entries(value)
                .map(|(key, value)| format!("{}: {}", text(key), flow(value)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

fn flow_items(items: &[Value]) -> String {
    items.iter().map(flow).collect::<Vec<_>>().join(", ")
}

/// Bare where no reader could take it for anything but text.
fn text(string: &str) -> String {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_bare = string.starts_with(|first: char| first.is_ascii_alphabetic())
        && !string.ends_with([':', ' '])
        && !string.contains(": ")
        && string
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./:@ ".contains(&byte))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(string));
    if is_bare {
        string.into()
    } else {
        escape(&Value::from(string).to_string())
    }
}

/// JSON leaves these characters bare in a string, where YAML refuses them or takes them for line breaks.
pub fn escape(json: &str) -> String {
    let mut yaml = String::new();
    for letter in json.chars() {
        match letter {
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => yaml.push_str(&format!("\\u{:04x}", u32::from(letter))),
            _ => yaml.push(letter),
        }
    }
    yaml
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::Document;
    use serde_json::json;

    #[test]
    fn whatever_is_written_reads_back_the_same() {
        let texts = [
            "",
            "1.30",
            "12",
            "true",
            "No",
            "a: b",
            "a:",
            "- x",
            "a #b",
            "*",
            "<<",
            "é\u{85}\u{2028}\n\"",
            "a, b",
        ];
        let map: Value = texts
            .iter()
            .map(|text| {
                (
                    *text,
                    json!([
                        text,
                        {},
                        [],
                        null,
                        0.5,
                        12.345678901234567,
                        2.638344616030823e-256
                    ]),
                )
            })
            .collect();
        let value = json!([map, [map], {"long": "x".repeat(200), "map": map, "short": vec![texts; 3].concat()}, {}]);
        let mut out = String::new();
        comment(&mut out, 0, "a remark\nwith: lines\u{2028}in: it");
        entry(&mut out, 0, "all", &value);
        dense_entry(&mut out, 0, "dense", &value[2], 2);
        let expected = json!({"all": value, "dense": value[2]});
        assert_eq!(
            Document::read("f", out.as_bytes()).unwrap().value(),
            expected,
            "{out}"
        );
    }
}
