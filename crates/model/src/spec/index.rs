//! Reads the index that the build script makes of one API description.

use super::routes::Node;
use super::{Field, Method, Parameter, Schema, Type};
use foldhash::HashMap;

pub(super) struct Index {
    pub methods: Vec<Method>,
    pub schemas: HashMap<&'static str, Schema>,
    pub routes: Node,
}

impl Index {
    pub fn parse(source: &'static str) -> Self {
        let mut methods: Vec<Method> = Vec::new();
        let mut schemas: Vec<Schema> = Vec::new();
        for line in source.lines() {
            let mut words = line.split(' ');
            let mut word = || words.next().unwrap_or_default();
            match (word(), methods.last_mut(), schemas.last_mut()) {
                (mark @ ("M" | "m"), ..) => methods.push(Method {
                    is_described: mark == "M",
                    id: word(),
                    verb: word(),
                    path: word(),
                    request: Type(word()),
                    response: Type(word()),
                    query: Vec::new(),
                }),
                (mark @ ("q" | "Q"), Some(method), _) => {
                    method.query.push(Parameter {
                        name: word(),
                        of: Type(word()),
                        required: mark == "Q",
                    });
                }
                ("S", ..) => schemas.push(Schema {
                    name: word(),
                    kind: word(),
                    fields: Vec::new(),
                    positions: HashMap::default(),
                }),
                (mark, _, Some(schema)) => {
                    let field = Field {
                        name: word(),
                        of: Type(word()),
                        output_only: mark == "F",
                        has_explicit_presence: word() == "explicit",
                    };
                    schema.positions.insert(field.name, schema.fields.len());
                    schema.fields.push(field);
                }
                _ => {}
            }
        }
        let routes = Node::build(&methods);
        Self {
            methods,
            schemas: schemas
                .into_iter()
                .map(|schema| (schema.name, schema))
                .collect(),
            routes,
        }
    }
}
