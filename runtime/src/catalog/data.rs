//! A catalog's free values, as they are handed to the game.

use std::collections::BTreeMap;

/// A value from a rule's `data` table. To `serde`, it is that plain value.
///
/// ```
/// # use tagtone::Data;
/// fn particles(data: &Data) -> Option<(&str, f64)> {
///     Some((data.get("particle")?.as_str()?, data.get("size")?.as_f64()?))
/// }
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Data {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A string, or a date as it was written.
    Text(String),
    /// An array.
    List(Vec<Data>),
    /// A table.
    Table(BTreeMap<String, Data>),
}

impl Data {
    /// The value of a key, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Data> {
        match self {
            Self::Table(table) => table.get(key),
            _ => None,
        }
    }

    /// The value, if it is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Self::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is a whole number.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is a number of either kind.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The values, if this is an array.
    pub fn as_list(&self) -> Option<&[Data]> {
        match self {
            Self::List(list) => Some(list),
            _ => None,
        }
    }
}
