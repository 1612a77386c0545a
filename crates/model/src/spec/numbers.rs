//! The numbers of enum values, which only the descriptors have. Google's generated REST clients send and ask for them.

use super::{Api, Method, Shape, Type, rpc};
use foldhash::{HashMap, HashSet};
use prost_reflect::{EnumDescriptor, Kind, MethodDescriptor};
use serde_json::Value;

/// The enums of one API, each by where its description lists the values. Two may list the same under other numbers.
#[derive(Default)]
pub(super) struct Numbers {
    enums: HashMap<usize, EnumDescriptor>,
    visited: HashSet<&'static str>,
}

impl Numbers {
    /// Walks each method's description and its RPC's messages side by side.
    fn of(api: &Api) -> Self {
        let mut numbers = Self::default();
        for rpc in rpc::all() {
            for binding in &rpc.bindings {
                if let Some((found, method)) = rpc.method_of(binding)
                    && std::ptr::eq(found, api)
                {
                    numbers.pair_method(api, method, &rpc.descriptor, &binding.body);
                }
            }
        }
        numbers
    }

    /// `body` is the field of the RPC's request that is the method's body.
    fn pair_method(&mut self, api: &Api, method: &Method, rpc: &MethodDescriptor, body: &str) {
        let input = rpc.input();
        let field = |name: &str| input.get_field_by_json_name(name).map(|field| field.kind());
        let request = field(body).unwrap_or(Kind::Message(input.clone()));
        self.pair(api, method.request, request);
        self.pair(api, method.response, Kind::Message(rpc.output()));
        for parameter in &method.query {
            if let Some(kind) = field(parameter.name) {
                self.pair(api, parameter.of, kind);
            }
        }
    }

    /// Notes the enums in a type, given the same type in the descriptors.
    fn pair(&mut self, api: &Api, of: Type, kind: Kind) {
        match (of.item().shape(), api.schema(of.item()), kind) {
            (.., Kind::Message(entry)) if entry.is_map_entry() => {
                self.pair(api, of, entry.map_entry_value_field().kind())
            }
            (Shape::Enum(values), _, Kind::Enum(descriptor)) => {
                self.enums.insert(values.as_ptr().addr(), descriptor);
            }
            (_, Some(schema), Kind::Message(message)) if self.visited.insert(schema.name) => {
                for field in &schema.fields {
                    if let Some(twin) = message.get_field_by_json_name(field.name) {
                        self.pair(api, field.of, twin.kind());
                    }
                }
            }
            _ => {}
        }
    }
}

impl Api {
    fn descriptor_of(&self, values: &str) -> Option<&EnumDescriptor> {
        self.numbers
            .get_or_init(|| Numbers::of(self))
            .enums
            .get(&values.as_ptr().addr())
    }

    /// Which of an enum's values has this number.
    pub(super) fn enum_name(&self, values: &'static str, number: i32) -> Option<&'static str> {
        let value = self.descriptor_of(values)?.get_value(number)?;
        values.split('|').find(|known| *known == value.name())
    }

    /// Gives each enum value its number. One that is newer than the descriptors keeps its name.
    pub fn number_enums(&self, value: &mut Value, of: Type) {
        match (of.shape(), &mut *value) {
            (Shape::Enum(values), Value::String(name)) => {
                if let Some(known) = self
                    .descriptor_of(values)
                    .and_then(|it| it.get_value_by_name(name))
                {
                    *value = known.number().into();
                }
            }
            (Shape::List(item), Value::Array(items)) => {
                for inner in items {
                    self.number_enums(inner, item);
                }
            }
            (Shape::Map(item), Value::Object(entries)) => {
                for inner in entries.values_mut() {
                    self.number_enums(inner, item);
                }
            }
            (Shape::Object, Value::Object(fields)) => {
                for (key, inner) in fields {
                    if let Some(field) = self.schema(of).and_then(|schema| schema.field(key)) {
                        self.number_enums(inner, field.of);
                    }
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use prost_reflect::MessageDescriptor;

    /// Sends every value of every enum in a message as its number, and counts them.
    fn round_trips(
        api: &Api,
        of: Type,
        message: &MessageDescriptor,
        seen: &mut HashSet<String>,
    ) -> usize {
        let Some(schema) = api.schema(of.item()) else {
            return 0;
        };
        if !seen.insert(message.full_name().into()) {
            return 0;
        }
        let mut count = 0;
        for twin in message.fields() {
            let Some(field) = schema.field(twin.json_name()) else {
                continue;
            };
            match twin.kind() {
                Kind::Message(inner) => count += round_trips(api, field.of, &inner, seen),
                Kind::Enum(descriptor) => {
                    for known in descriptor.values() {
                        let mut value = Value::from(known.number());
                        assert!(
                            api.conform(&mut value, field.of.item()).is_empty(),
                            "{}",
                            known.full_name()
                        );
                        assert_eq!(value, known.name(), "{}", twin.full_name());
                        api.number_enums(&mut value, field.of.item());
                        assert_eq!(value, known.number(), "{}", twin.full_name());
                        count += 1;
                    }
                }
                _ => {}
            }
        }
        count
    }

    #[test]
    fn every_enum_value_round_trips_as_its_number() {
        let mut seen = HashSet::default();
        let mut count = 0;
        for rpc in rpc::all() {
            let Some((api, method)) = rpc
                .bindings
                .first()
                .and_then(|binding| rpc.method_of(binding))
            else {
                continue;
            };
            if rpc.bindings[0].body == "*" {
                count += round_trips(api, method.request, &rpc.descriptor.input(), &mut seen);
            }
            count += round_trips(api, method.response, &rpc.descriptor.output(), &mut seen);
        }
        assert!(count > 800, "{count}");
    }
}
