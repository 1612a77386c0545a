//! Reads the index that the build script makes of one API description.

use super::routes::Node;
use super::{Field, Method, Parameter, Schema, Type};
use foldhash::HashMap;
use std::sync::OnceLock;

/// What starts each schema. The schemas follow all the methods.
const SCHEMA_START: &str = "\nS ";

pub(super) struct Index {
    pub methods: Vec<Method>,
    /// The text of each, which is parsed at its first use. A run needs few of an API's schemas.
    schemas: HashMap<&'static str, (&'static str, OnceLock<Box<Schema>>)>,
    pub routes: Node,
}

impl Index {
    pub fn parse(source: &'static str) -> Self {
        let mut parts = source.split(SCHEMA_START);
        let methods = parse_methods(parts.next().unwrap_or_default());
        let entry = |text: &'static str| {
            let name = text.split([' ', '\n']).next().unwrap_or_default();
            (name, (text, OnceLock::new()))
        };
        Self {
            routes: Node::build(&methods),
            methods,
            schemas: parts.map(entry).collect(),
        }
    }

    pub fn schema(&self, name: &str) -> Option<&Schema> {
        let (text, parsed) = self.schemas.get(name)?;
        Some(parsed.get_or_init(|| Box::new(parse_schema(text))))
    }
}

/// A function that gives a line's next word, or an empty one.
fn words_of(line: &'static str) -> impl FnMut() -> &'static str {
    let mut words = line.split(' ');
    move || words.next().unwrap_or_default()
}

fn parse_methods(text: &'static str) -> Vec<Method> {
    let count = text.lines().filter(|it| it.starts_with(['M', 'm'])).count();
    let mut methods: Vec<Method> = Vec::with_capacity(count);
    for line in text.lines() {
        let mut word = words_of(line);
        match (word(), methods.last_mut()) {
            (mark @ ("M" | "m"), _) => methods.push(Method {
                is_described: mark == "M",
                id: word(),
                verb: word(),
                path: word(),
                request: Type(word()),
                response: Type(word()),
                query: Vec::new(),
            }),
            (mark, Some(method)) => {
                // These last as long as the process, so none has room to spare.
                method.query.reserve_exact(1);
                method.query.push(Parameter {
                    name: word(),
                    of: Type(word()),
                    required: mark == "Q",
                });
            }
            _ => {}
        }
    }
    methods
}

fn parse_schema(text: &'static str) -> Schema {
    let mut lines = text.lines().map(words_of);
    let mut heading = lines.next().unwrap_or_else(|| words_of(""));
    let fields = Vec::from_iter(lines.map(|mut word| {
        let mark = word();
        Field {
            name: word(),
            of: Type(word()),
            output_only: mark == "F",
            has_explicit_presence: word() == "explicit",
        }
    }));
    let positions = fields.iter().enumerate().map(|(at, it)| (it.name, at));
    Schema {
        name: heading(),
        kind: heading(),
        positions: positions.collect(),
        fields,
    }
}
