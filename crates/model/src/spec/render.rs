//! Writes a document, which holds the fields of every version, as the version that was called has it.

use super::document::Fields;
use super::text::Reader;
use super::{Api, COMPUTE_LINK, CONTAINER_LINK, Document, Field, Schema, Shape, Type};
use serde_json::Value;

/// Links that are the same in every version: a token's issuer, and a field that can hold a host's name as well.
const UNVERSIONED: [&str; 2] = ["identityProvider", "pscTargetService"];
/// So are the sources of a disk that is yet to be made, which the Terraform provider expects back as it sent them.
const UNMADE_DISK: &str = "AttachedDiskInitializeParams";

/// How values that are not empty start, which is all that decides whether their field is left out.
const SOME_OBJECT: &str = "{\"";
const SOME_LIST: &str = "[{";

impl Api {
    pub fn render(&self, document: &Document, of: Type, pretty: bool) -> String {
        // An API's links to its own resources name the version that was called.
        let own_links = [("compute", COMPUTE_LINK), ("container", CONTAINER_LINK)];
        let own_links = own_links
            .into_iter()
            .find(|(api, _)| *api == self.name)
            .map(|(_, link)| link);
        let mut writer = Writer {
            api: self,
            keeps_zeros: self.is_classic(),
            own_links: own_links.filter(|_| self.version != "v1"),
            pretty,
            depth: 0,
            out: String::with_capacity(document.stored_bytes() * if pretty { 2 } else { 1 } + 1024),
        };
        writer.document(document, of);
        if pretty {
            writer.out.push('\n');
        }
        writer.out
    }

    /// What [`Self::render`] writes, for further changes.
    pub fn project(&self, document: &Document, of: Type) -> Value {
        serde_json::from_str(&self.render(document, of, false)).unwrap_or_default()
    }
}

struct Writer<'a> {
    api: &'a Api,
    keeps_zeros: bool,
    own_links: Option<&'static str>,
    pretty: bool,
    depth: usize,
    out: String,
}

impl Writer<'_> {
    fn document(&mut self, document: &Document, of: Type) {
        match document {
            Document::Json(value) => self.value(
                &mut Reader::new(&serde_json::to_string(value).unwrap_or_default()),
                of,
            ),
            Document::Text(text) => self.value(&mut Reader::new(text.as_str()), of),
            Document::Object { stored, fields, .. } => {
                self.object(
                    &mut Reader::new(stored.as_ref().map_or("{}", |text| text.as_str())),
                    fields,
                    of,
                );
            }
            Document::List(items) => {
                self.open('[');
                for item in items {
                    self.separate();
                    self.document(item, item_of(of));
                }
                self.close(']');
            }
        }
    }

    fn value(&mut self, reader: &mut Reader, of: Type) {
        match reader.peek() {
            b'{' => self.object(reader, &Fields::new(), of),
            b'[' => {
                self.open('[');
                while reader.next_item() {
                    self.separate();
                    self.value(reader, item_of(of));
                }
                self.close(']');
            }
            _ => {
                let scalar = reader.skip();
                let link = self.own_links.filter(|_| matches!(of.shape(), Shape::Text));
                match link
                    .and_then(|link| Some((link, scalar.strip_prefix('"')?.strip_prefix(link)?)))
                {
                    Some((link, rest)) => self.out.extend([
                        "\"",
                        link.trim_end_matches("v1/"),
                        self.api.version,
                        "/",
                        rest,
                    ]),
                    None => self.out.push_str(scalar),
                }
            }
        }
    }

    /// Writes the object that `reader` is at, with `changes` made to it. Both have their keys in order.
    fn object(&mut self, reader: &mut Reader, changes: &Fields, of: Type) {
        let schema = self.api.schema(of);
        let mut changes = changes.iter().peekable();
        self.open('{');
        while let Some(key) = reader.next_key() {
            while let Some((added, document)) = changes.next_if(|(added, _)| ***added < *key) {
                self.changed_field(schema, of, added, document);
            }
            match changes.next_if(|(changed, _)| ***changed == *key) {
                None => match self.begin_field(schema, of, key, reader) {
                    Some(inner) => self.value(reader, inner),
                    None => drop(reader.skip()),
                },
                Some((
                    _,
                    Document::Object {
                        stored: None,
                        fields,
                        ..
                    },
                )) if reader.peek() == b'{' => {
                    match self.begin_field(schema, of, key, &Reader::new(SOME_OBJECT)) {
                        Some(inner) => self.object(reader, fields, inner),
                        None => drop(reader.skip()),
                    }
                }
                Some((_, document)) => {
                    reader.skip();
                    self.changed_field(schema, of, key, document);
                }
            }
        }
        for (added, document) in changes {
            self.changed_field(schema, of, added, document);
        }
        self.close('}');
    }

    fn changed_field(&mut self, schema: Option<&Schema>, of: Type, key: &str, document: &Document) {
        let written;
        let start = match document {
            Document::Json(value) => {
                written = serde_json::to_string(value).unwrap_or_default();
                &written
            }
            Document::Text(text) => text.as_str(),
            Document::List(items) if items.is_empty() => "[]",
            Document::List(_) => SOME_LIST,
            Document::Object { .. } => SOME_OBJECT,
        };
        match (
            self.begin_field(schema, of, key, &Reader::new(start)),
            document,
        ) {
            (Some(inner), Document::Json(_)) => self.value(&mut Reader::new(start), inner),
            (Some(inner), _) => self.document(document, inner),
            (None, _) => {}
        }
    }

    /// Writes a key and gives the type of its value, unless the field is to be left out.
    fn begin_field(
        &mut self,
        schema: Option<&Schema>,
        of: Type,
        key: &str,
        value: &Reader,
    ) -> Option<Type> {
        let inner = match schema {
            None => item_of(of),
            Some(schema) => {
                let field = schema
                    .field(key)
                    .filter(|field| !self.leaves_out(field, value))?;
                let is_source = schema.name == UNMADE_DISK
                    && matches!(field.name, "sourceImage" | "sourceSnapshot");
                if is_source || UNVERSIONED.contains(&field.name) {
                    Type::ANY
                } else {
                    field.of
                }
            }
        };
        self.separate();
        self.out.push('"');
        self.out.push_str(key);
        self.out.push_str("\":");
        if self.pretty {
            self.out.push(' ');
        }
        Some(inner)
    }

    /// An API that is not classic leaves out false, 0 and "", unless the field tracks its own presence.
    fn leaves_out(&self, field: &Field, value: &Reader) -> bool {
        let is_zero = match (value.rest(), field.of.shape()) {
            ([b'n', ..] | [b'[', b']', ..], _) | ([b'{', b'}', ..], Shape::Map(_)) => return true,
            _ if self.keeps_zeros => return false,
            ([b'"', text @ ..], Shape::Enum(values)) => {
                let first = values.bytes().take_while(|byte| *byte != b'|');
                first.eq(text.iter().copied().take_while(|byte| *byte != b'"'))
            }
            ([b'"', b'0', b'"', ..], Shape::Int64) | ([b'"', b'"', ..] | [b'f', ..], _) => true,
            ([b'0', ..], _) => matches!(value.clone().skip(), "0" | "0.0"),
            _ => false,
        };
        is_zero && !field.has_explicit_presence
    }

    fn open(&mut self, bracket: char) {
        self.out.push(bracket);
        self.depth += 1;
    }

    fn is_just_opened(&self) -> bool {
        matches!(self.out.as_bytes().last(), Some(b'{' | b'['))
    }

    fn separate(&mut self) {
        if !self.is_just_opened() {
            self.out.push(',');
        }
        self.new_line();
    }

    fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if !self.is_just_opened() {
            self.new_line();
        }
        self.out.push(bracket);
    }

    fn new_line(&mut self) {
        if self.pretty {
            self.out.push('\n');
            for _ in 0..self.depth {
                self.out.push_str("  ");
            }
        }
    }
}

/// What a list or map holds. Anything may be in a value of another type, where a fault has put one.
fn item_of(of: Type) -> Type {
    match of.shape() {
        Shape::List(item) | Shape::Map(item) => item,
        _ => Type::ANY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{self, Text};
    use serde_json::json;

    fn awkward(depth: usize) -> Value {
        let text = || {
            (0..fastrand::usize(..4))
                .map(|_| {
                    fastrand::choice(["\"", "\\\\", "{", "]", ",", ":", "é", "\n", "a"]).unwrap()
                })
                .collect::<String>()
        };
        let items = 0..if depth == 0 { 0 } else { fastrand::usize(..4) };
        match fastrand::u8(..6) {
            0 => items.map(|_| awkward(depth - 1)).collect(),
            1 | 2 => items.map(|_| (text(), awkward(depth - 1))).collect(),
            3 => text().into(),
            _ => fastrand::choice([json!(null), json!(true), json!(0), json!(-1.5e300)]).unwrap(),
        }
    }

    #[test]
    fn untyped_values_come_out_as_the_json_library_writes_them() {
        fastrand::seed(1);
        let api = &spec::apis()[0];
        for value in (0..3000).map(|_| awkward(4)) {
            let document = Document::Json(value.clone());
            assert_eq!(api.render(&document, Type::ANY, false), value.to_string());
            assert_eq!(
                api.render(&document, Type::ANY, true),
                format!("{value:#}\n")
            );
        }
    }

    #[test]
    fn changes_over_stored_text_come_out_as_if_they_had_been_made_to_it() {
        let (api, of) = spec::types_of("container", "projects/p/locations/l/clusters/c")
            .last()
            .unwrap();
        let link = format!("{CONTAINER_LINK}x");
        let stored = json!({"autopilot": {"enabled": false}, "id": "1", "locations": [], "name": "c", "nonsense": [{"a": "]"}], "selfLink": link});
        let mut document = Document::stored("c".into(), Text::new(stored.to_string().into()));
        document.put("autopilot.conversionStatus.state", json!("DONE"));
        document.put("currentNodeCount", json!(0));
        document.put("id", Value::Null);
        document.put("zone", json!("z"));
        let expected = json!({"autopilot": {"conversionStatus": {"state": "DONE"}}, "name": "c", "selfLink": link.replace("v1", "v1beta1"), "zone": "z"});
        assert_eq!(api.render(&document, of, false), expected.to_string());
        assert_eq!(api.project(&document.into_value().into(), of), expected);
    }
}
