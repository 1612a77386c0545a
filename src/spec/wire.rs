//! Turns a reply's JSON into its protobuf message. A tree of dynamic values would cost more than the rest of the call,
//! so the common kinds of field are written straight from the text.

use super::text::Reader;
use prost_reflect::prost::Message;
use prost_reflect::prost::encoding::{WireType, encode_key, encode_varint};
use prost_reflect::{DeserializeOptions, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor};

/// Fields and enum values that are newer than the descriptors are left out, as an older client would skip them.
pub(crate) const LENIENT: DeserializeOptions = DeserializeOptions::new().deny_unknown_fields(false);

/// `object` must be a JSON object without white space.
pub(crate) fn encode(of: &MessageDescriptor, object: &str, out: &mut Vec<u8>) -> serde_json::Result<()> {
    write_fields(of, &mut Reader::new(object), out)
}

fn write_fields(of: &MessageDescriptor, reader: &mut Reader, out: &mut Vec<u8>) -> serde_json::Result<()> {
    while let Some(key) = reader.next_key() {
        match of.get_field_by_json_name(key) {
            None => drop(reader.skip()),
            Some(field) if !field.is_list() => write_value(&field, reader, out)?,
            Some(field) if reader.peek() != b'[' => write_any(&field, reader.skip(), out)?,
            Some(field) => {
                while reader.next_item() {
                    write_value(&field, reader, out)?;
                }
            }
        }
    }
    Ok(())
}

/// Writes a field, or one item of a repeated field.
fn write_value(field: &FieldDescriptor, reader: &mut Reader, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let kind = field.kind();
    if let Some(inner) = kind.as_message().filter(|inner| reader.peek() == b'{' && is_ordinary(inner)) {
        encode_key(field.number(), WireType::LengthDelimited, out);
        let start = out.len();
        write_fields(inner, reader, out)?;
        let end = out.len();
        encode_varint((end - start) as u64, out);
        let length_bytes = out.len() - end;
        out[start..].rotate_right(length_bytes);
        return Ok(());
    }
    let json = reader.skip();
    let text = json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains('\\'));
    let number = match (&kind, text) {
        (Kind::String, Some(text)) => {
            encode_key(field.number(), WireType::LengthDelimited, out);
            encode_varint(text.len() as u64, out);
            out.extend_from_slice(text.as_bytes());
            return Ok(());
        }
        (Kind::Bool, None) => json.parse::<bool>().ok().map(i64::from),
        (Kind::Int32, None) => json.parse::<i32>().ok().map(i64::from),
        (Kind::Int64, Some(text)) => text.parse().ok(),
        (Kind::Enum(values), Some(name)) => values.get_value_by_name(name).map(|value| value.number().into()),
        _ => None,
    };
    match number {
        Some(number) => {
            encode_key(field.number(), WireType::Varint, out);
            encode_varint(number as u64, out);
            Ok(())
        }
        None if field.is_list() => write_any(field, &format!("[{json}]"), out),
        None => write_any(field, json, out),
    }
}

/// Maps and the well-known types have a JSON form of their own.
fn is_ordinary(message: &MessageDescriptor) -> bool {
    !message.is_map_entry() && !message.full_name().starts_with("google.protobuf.")
}

/// Appends a message that has only this field. In protobuf that merges the two.
fn write_any(field: &FieldDescriptor, json: &str, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let alone = format!(r#"{{"{}":{json}}}"#, field.json_name());
    let mut source = serde_json::Deserializer::from_str(&alone);
    DynamicMessage::deserialize_with_options(field.parent_message().clone(), &mut source, &LENIENT)?.encode_raw(out);
    Ok(())
}
