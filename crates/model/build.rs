//! Boils `openapi/` down to a table of APIs and the line-based indexes that `src/spec/index.rs` reads, so that start-up
//! parses no JSON.

use serde_json::Value;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Container's `zones` routes spell some methods differently from its `locations` routes.
const ZONAL_SPELLINGS: [(&str, &str); 9] = [
    ("clusters.addons", "clusters.setAddons"),
    ("clusters.legacyAbac", "clusters.setLegacyAbac"),
    ("clusters.locations", "clusters.setLocations"),
    ("clusters.logging", "clusters.setLogging"),
    ("clusters.master", "clusters.updateMaster"),
    ("clusters.monitoring", "clusters.setMonitoring"),
    ("clusters.resourceLabels", "clusters.setResourceLabels"),
    ("nodePools.autoscaling", "nodePools.setAutoscaling"),
    ("getServerconfig", "getServerConfig"),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=openapi");
    let out = env::var("OUT_DIR")?;
    let mut apis = Vec::new();
    for entry in fs::read_dir("openapi")? {
        let path = entry?.path();
        let Some(stem) = path
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(".json"))
        else {
            continue;
        };
        let (name, version) = stem
            .split_once('.')
            .ok_or("a description is named API.VERSION.json")?;
        if name != "fauxzone" {
            fs::write(
                Path::new(&out).join(stem),
                index(&serde_json::from_slice(&fs::read(&path)?)?)?,
            )?;
            apis.push((
                name.to_owned(),
                version.contains("beta") || version.contains("alpha"),
                version.to_owned(),
            ));
        }
    }
    // The stable version of each comes first.
    apis.sort();
    let rows: Vec<_> = apis
        .iter()
        .map(|(name, _, version)| format!("api!({name:?}, {version:?})"))
        .collect();
    fs::write(
        Path::new(&out).join("apis.rs"),
        format!(
            "static APIS: [Api; {}] = [{}];",
            rows.len(),
            rows.join(", ")
        ),
    )?;
    Ok(())
}

fn index(document: &Value) -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    for (path, verbs) in entries(&document["paths"]) {
        for (verb, operation) in entries(verbs) {
            let schema =
                |holder: &Value| type_code(&holder["content"]["application/json"]["schema"]);
            let id = method_id(text(&operation["operationId"]));
            let (request, response) = (
                schema(&operation["requestBody"]),
                schema(&operation["responses"]["200"]),
            );
            let mark = if operation["responses"]["200"].is_object() {
                'M'
            } else {
                'm'
            };
            let (verb, path) = (verb.to_uppercase(), path.trim_start_matches('/'));
            writeln!(out, "{mark} {id} {verb} {path} {request} {response}")?;
            for parameter in operation["parameters"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|p| p["in"] == "query")
            {
                let mark = if parameter["required"] == true {
                    'Q'
                } else {
                    'q'
                };
                writeln!(
                    out,
                    "{mark} {} {}",
                    text(&parameter["name"]),
                    type_code(&parameter["schema"])
                )?;
            }
        }
    }
    for (name, schema) in entries(&document["components"]["schemas"]) {
        writeln!(
            out,
            "S {name} {}",
            text(&schema["properties"]["kind"]["default"])
        )?;
        fields(&mut out, name, schema)?;
    }
    Ok(out)
}

/// Writes a schema's fields, then each anonymous object among them as a schema of its own.
fn fields(out: &mut String, name: &str, schema: &Value) -> std::fmt::Result {
    let mut inline = Vec::new();
    for (key, field) in entries(&schema["properties"]) {
        let inner = format!("{name}.{key}");
        let mark = if field["readOnly"] == true { 'F' } else { 'f' };
        writeln!(
            out,
            "{mark} {key} {}",
            type_code(field).replace('?', &format!("#{inner}"))
        )?;
        let object = [field, &field["items"], &field["additionalProperties"]];
        inline.extend(
            object
                .into_iter()
                .find(|node| node["properties"].is_object())
                .map(|node| (inner, node)),
        );
    }
    for (inner, node) in inline {
        writeln!(out, "S {inner} ")?;
        fields(out, &inner, node)?;
    }
    Ok(())
}

/// The notation that `spec::Type` reads; `?` stands for an anonymous object.
fn type_code(node: &Value) -> String {
    if let Some(target) = node["$ref"].as_str() {
        return format!("#{}", target.rsplit('/').next().unwrap_or(target));
    }
    if let Some(values) = node["enum"].as_array() {
        return format!("={}", values.iter().map(text).collect::<Vec<_>>().join("|"));
    }
    match (text(&node["type"]), text(&node["format"])) {
        ("array", _) => format!("[{}", type_code(&node["items"])),
        ("object", _) if node["properties"].is_object() => "?".into(),
        ("object", _) => format!("{{{}", type_code(&node["additionalProperties"])),
        ("string", "int64" | "uint64") => "l".into(),
        ("string", "google-datetime") => "t".into(),
        ("string", "google-duration") => "d".into(),
        ("string", _) => "s".into(),
        ("integer", _) => "i".into(),
        ("number", _) => "n".into(),
        ("boolean", _) => "b".into(),
        _ => "*".into(),
    }
}

/// Shortens Container's ids so that one covers both of its route families.
fn method_id(id: &str) -> String {
    let Some(rest) = id.strip_prefix("container.projects.") else {
        return id.into();
    };
    let inner = rest
        .strip_prefix("zones.")
        .or(rest.strip_prefix("locations."))
        .filter(|inner| *inner != "list");
    let short = inner
        .unwrap_or(rest)
        .replace("clusters.nodePools.", "nodePools.");
    let spelling = ZONAL_SPELLINGS.iter().find(|(zonal, _)| *zonal == short);
    format!(
        "container.{}",
        spelling.map_or(short.as_str(), |(_, usual)| usual)
    )
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
