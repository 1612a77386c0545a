//! Checks replies against the files in `openapi/`, which it reads by itself rather than through the emulator's index.

use std::sync::{LazyLock, OnceLock};

use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi");

/// Each plain-HTTP base, and the file that describes what is under it.
static BASES: LazyLock<Vec<(String, String, OnceLock<Value>)>> = LazyLock::new(|| {
    let names = std::fs::read_dir(FOLDER)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files = names
        .filter_map(|name| Some(name.strip_suffix(".json")?.to_owned()))
        .filter(|file| file != "fauxzone.v1");
    files
        .map(|file| {
            (
                format!(
                    "/{}",
                    file.trim_start_matches("container.").replace('.', "/")
                ),
                file,
                OnceLock::new(),
            )
        })
        .collect()
});

/// The description of one API, such as `compute.v1`.
pub fn document(name: &str) -> &'static Value {
    let (.., document) = BASES.iter().find(|(_, file, _)| file == name).unwrap();
    document.get_or_init(|| {
        serde_json::from_slice(&std::fs::read(format!("{FOLDER}/{name}.json")).unwrap()).unwrap()
    })
}

/// Panics unless the reply to an API call has its method's schema, or is an error in Google's envelope.
pub fn assert_conforms(verb: &str, target: &str, status: u16, body: &Value) {
    // Two slips that clients make and Google forgives.
    let path = &*target
        .split('?')
        .next()
        .unwrap()
        .trim_end_matches('/')
        .replace("/projects/projects/", "/projects/");
    let Some((base, file, _)) = BASES
        .iter()
        .find(|(base, ..)| path.starts_with(&format!("{base}/")))
    else {
        return;
    };
    // A fault may answer with text, and sign-in calls share a base with Container but have no description.
    if !body.is_object() || ["/v1/userinfo", "/v1/token"].contains(&path) {
        return;
    }
    if status != 200 {
        let error = &body["error"];
        let whole = error["code"] == status
            && error["message"].is_string()
            && error["errors"][0]["reason"].is_string();
        return assert!(
            whole,
            "{verb} {target}: not Google's error envelope: {body:#}"
        );
    }
    let document = document(file);
    let path = &path[base.len()..];
    let path = path
        .strip_prefix(&base[base.rfind('/').unwrap()..])
        .filter(|rest| rest.starts_with('/'))
        .unwrap_or(path);
    let templates = document["paths"].as_object().unwrap().iter();
    let fitting = templates
        .filter(|(template, verbs)| fits(template, path) && verbs[verb.to_lowercase()].is_object());
    let (_, verbs) = fitting
        .min_by_key(|(template, _)| template.matches('{').count())
        .unwrap_or_else(|| panic!("no method at {verb} {target}"));
    let schema =
        &verbs[verb.to_lowercase()]["responses"]["200"]["content"]["application/json"]["schema"];
    if let Err(problem) = check(document, schema, body) {
        panic!("{verb} {target}: reply{problem}");
    }
}

fn fits(template: &str, path: &str) -> bool {
    let segment_fits = |(wanted, given): (&str, &str)| match wanted.split_once('}') {
        Some((_, custom_verb)) => given.find(':').map_or("", |at| &given[at..]) == custom_verb,
        None => wanted == given,
    };
    if let Some((start, end)) = template.split_once("{rest}") {
        return path.starts_with(start) && path.ends_with(end);
    }
    template.split('/').count() == path.split('/').count()
        && template.split('/').zip(path.split('/')).all(segment_fits)
}

/// Stricter than JSON Schema in one way: a field that the schema does not name is an error.
fn check(document: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    if let Some(target) = schema["$ref"].as_str() {
        return check(document, document.pointer(&target[1..]).unwrap(), value);
    }
    let sound = match (schema["type"].as_str(), value) {
        (None, _) => true,
        (Some("object"), Value::Object(fields)) => {
            return fields.iter().try_for_each(|(key, field)| {
                let described = schema["properties"]
                    .get(key)
                    .or(schema.get("additionalProperties"));
                let checked = described.map_or(Err(" is not in the schema".into()), |inner| {
                    check(document, inner, field)
                });
                checked.map_err(|problem| format!(".{key}{problem}"))
            });
        }
        (Some("array"), Value::Array(items)) => {
            return items
                .iter()
                .try_for_each(|item| check(document, &schema["items"], item));
        }
        (Some("string"), Value::String(text)) => {
            match (schema["enum"].as_array(), schema["format"].as_str()) {
                (Some(values), _) => values.contains(value),
                (_, Some("int64" | "uint64")) => text.parse::<i128>().is_ok(),
                _ => true,
            }
        }
        (Some("integer"), _) => value.is_i64(),
        (Some("number"), _) => value.is_number(),
        (Some("boolean"), _) => value.is_boolean(),
        _ => false,
    };
    if sound {
        Ok(())
    } else {
        Err(format!(" is {value}, which does not fit {schema}"))
    }
}

#[test]
fn the_check_notices_stray_fields_wrong_types_and_unknown_values() {
    let document = document("compute.v1");
    let schema = serde_json::json!({"$ref": "#/components/schemas/Disk"});
    assert!(
        check(
            document,
            &schema,
            &serde_json::json!({"sizeGb": "10", "status": "READY"})
        )
        .is_ok()
    );
    for disk in [
        r#"{"size": "10"}"#,
        r#"{"sizeGb": 10}"#,
        r#"{"status": "FINE"}"#,
        r#"{"labels": {"a": null}}"#,
    ] {
        assert!(
            check(document, &schema, &disk.parse().unwrap()).is_err(),
            "{disk}"
        );
    }
}
