//! TOML's values, to and from the page's JSON.

use serde_json::Value;
use tagtone::Data;

pub fn to_json(data: &Data) -> Value {
    match data {
        Data::Bool(value) => (*value).into(),
        Data::Integer(value) => (*value).into(),
        Data::Float(value) => (*value).into(),
        Data::Text(text) => text.as_str().into(),
        Data::List(items) => items.iter().map(to_json).collect(),
        Data::Table(table) => (table.iter())
            .map(|(key, data)| (key.clone(), to_json(data)))
            .collect(),
        _ => Value::Null,
    }
}

/// None if there is a null in it, which TOML does not have.
pub fn to_data(value: &Value) -> Option<Data> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(value) => Data::Bool(*value),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Data::Integer(whole),
            None => Data::Float(number.as_f64()?),
        },
        Value::String(text) => Data::Text(text.clone()),
        Value::Array(items) => Data::List(items.iter().map(to_data).collect::<Option<_>>()?),
        Value::Object(table) => {
            let entry = |(key, value): (&String, _)| Some((key.clone(), to_data(value)?));
            Data::Table(table.iter().map(entry).collect::<Option<_>>()?)
        }
    })
}
