//! A reply in the making: stored text, with changes laid over it so that it need not be parsed.

use super::Text;
use super::memo::push_address;
use serde_json::{Map, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A byte that no UTF-8 text has.
const END_OF_KEY_PART: u8 = 0xff;

pub(super) type Fields = BTreeMap<Cow<'static, str>, Document>;

/// JSON in whichever form costs least to make. It has the fields of every version of its API.
#[derive(Clone)]
pub enum Document {
    Json(Value),
    Text(Text),
    List(Vec<Document>),
    /// A document that is kept between reads.
    Shared(Arc<Document>),
    /// A stored resource with some fields replaced. With nothing stored, it changes the object that it is laid over.
    Object {
        name: Option<Arc<str>>,
        stored: Option<Text>,
        fields: Fields,
    },
}

impl From<Value> for Document {
    fn from(value: Value) -> Self {
        Self::Json(value)
    }
}

impl Default for Document {
    fn default() -> Self {
        Self::Object {
            name: None,
            stored: None,
            fields: Fields::new(),
        }
    }
}

impl Document {
    /// The stored resource of this name, unchanged.
    pub fn stored(name: Arc<str>, text: Text) -> Self {
        Self::Object {
            name: Some(name),
            stored: Some(text),
            fields: Fields::new(),
        }
    }

    /// An object with these fields. Keys must need no escaping.
    pub fn object<K: Into<Cow<'static, str>>>(
        fields: impl IntoIterator<Item = (K, Document)>,
    ) -> Self {
        let fields = fields
            .into_iter()
            .map(|(key, field)| (key.into(), field))
            .collect();
        Self::Object {
            name: None,
            stored: None,
            fields,
        }
    }

    /// Sets the field at a dotted path. Null removes it.
    pub fn put(&mut self, path: &'static str, value: impl Into<Document>) {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        match self {
            Self::Object { fields, .. } if rest.is_empty() => {
                fields.insert(key.into(), value.into());
            }
            Self::Object { fields, .. } => fields.entry(key.into()).or_default().put(rest, value),
            _ => {
                let mut change = Self::default();
                change.put(path, value);
                change.lay_over(self.edit());
            }
        }
    }

    /// The document as a value, which costs parsing it.
    pub fn edit(&mut self) -> &mut Value {
        match self {
            Self::Json(value) => value,
            other => {
                *other = Self::Json(std::mem::take(other).into_value());
                other.edit()
            }
        }
    }

    pub fn into_value(self) -> Value {
        let mut value = Value::Null;
        self.lay_over(&mut value);
        value
    }

    /// Writes the document into `target`, whose other fields stay if the document only changes some.
    fn lay_over(self, target: &mut Value) {
        match self {
            Self::Json(value) => *target = value,
            Self::Text(text) => *target = text.parse(),
            Self::List(items) => *target = items.into_iter().map(Self::into_value).collect(),
            Self::Shared(shared) => Arc::unwrap_or_clone(shared).lay_over(target),
            Self::Object { stored, fields, .. } => {
                let mut object = match stored.map_or_else(|| target.take(), |text| text.parse()) {
                    Value::Object(object) => object,
                    _ => Map::new(),
                };
                for (key, field) in fields {
                    let mut inner = object.remove(&*key).unwrap_or_default();
                    field.lay_over(&mut inner);
                    if !inner.is_null() {
                        object.insert(key.into_owned(), inner);
                    }
                }
                *target = Value::Object(object);
            }
        }
    }

    /// Whether it may hold a resource whose name passes `test`. Any parsed object might be one.
    pub fn may_hold(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Json(Value::Array(items)) => items.iter().any(Value::is_object),
            Self::Json(value) => value.is_object(),
            Self::Text(_) => false,
            Self::List(items) => items.iter().any(|item| item.may_hold(test)),
            Self::Shared(shared) => shared.may_hold(test),
            Self::Object { name, fields, .. } => {
                name.as_deref().is_some_and(test)
                    || fields.values().any(|field| field.may_hold(test))
            }
        }
    }

    /// Adds to a memo's key. Two documents that add the same bytes render alike. Stored text adds only its address.
    pub(super) fn push_key(&self, key: &mut Vec<u8>) {
        match self {
            Self::Json(value) => {
                key.push(b'j');
                serde_json::to_writer(&mut *key, value).expect("writing to memory succeeds");
            }
            Self::Text(text) => {
                key.push(b't');
                push_address(key, text.as_str());
            }
            Self::List(items) => {
                key.push(b'l');
                for item in items {
                    item.push_key(key);
                }
            }
            Self::Shared(shared) => {
                key.push(b's');
                push_address(key, &**shared);
            }
            Self::Object { stored, fields, .. } => {
                key.push(b'o');
                if let Some(text) = stored {
                    key.push(b't');
                    push_address(key, text.as_str());
                }
                for (name, field) in fields {
                    key.push(b'f');
                    key.extend(name.as_bytes());
                    key.push(END_OF_KEY_PART);
                    field.push_key(key);
                }
            }
        }
        key.push(END_OF_KEY_PART);
    }

    /// How much stored text it holds.
    pub(super) fn stored_bytes(&self) -> usize {
        match self {
            Self::Json(_) => 0,
            Self::Text(text) => text.as_str().len(),
            Self::List(items) => items.iter().map(Self::stored_bytes).sum(),
            Self::Shared(shared) => shared.stored_bytes(),
            Self::Object { stored, fields, .. } => {
                let own = stored.as_ref().map_or(0, |text| text.as_str().len());
                own + fields.values().map(Self::stored_bytes).sum::<usize>()
            }
        }
    }
}
