//! Builds the JSON objects of the dump and the export, in which a key at its default is left out.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

/// A number that reads back as the same `f32`. Zero has no sign, and what is not finite is a
/// string.
pub(super) fn number(value: f32) -> Json {
    /// Every reader of JSON holds whole numbers below this exactly.
    const LARGEST_WHOLE: f32 = 1e15;
    if value.is_nan() {
        json!("nan")
    } else if value.is_infinite() {
        json!(if value > 0.0 { "inf" } else { "-inf" })
    } else if value.fract() == 0.0 && value.abs() < LARGEST_WHOLE {
        json!(value as i64)
    } else {
        // Going through text keeps the shortest digits, where widening would add more.
        json!(value.to_string().parse::<f64>().unwrap_or(value.into()))
    }
}

/// An object whose keys stay in the order that they are put.
#[derive(Default)]
pub(super) struct Object(Map<String, Json>);

impl Object {
    /// Adds a key, unless its value is null, false or an empty list.
    pub fn put(&mut self, key: &str, value: impl Serialize) {
        self.put_json(key, json!(value));
    }

    /// The same, without copying the value.
    pub fn put_json(&mut self, key: &str, value: impl Into<Json>) {
        let value = value.into();
        let is_nothing = match &value {
            Json::Null | Json::Bool(false) => true,
            Json::Array(items) => items.is_empty(),
            _ => false,
        };
        if !is_nothing {
            self.0.insert(key.to_owned(), value);
        }
    }

    /// Adds a key, unless its value is `default`.
    pub fn put_unless<T: Serialize + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.0.insert(key.to_owned(), json!(value));
        }
    }

    pub fn put_unless_default<T: Serialize + PartialEq + Default>(&mut self, key: &str, value: T) {
        self.put_unless(key, value, T::default());
    }
}

impl From<Object> for Json {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}
