//! One key of a parsed file, with its value and their places.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::DeValue;

use crate::catalog::data::Data;
use crate::diagnostic::{Place, Text};

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
    text: &'a Arc<Text>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>, text: &'a Arc<Text>) -> Self {
        Self {
            key: "",
            key_span: 0..0,
            value,
            text,
        }
    }

    pub fn key_place(&self) -> Place {
        self.text.place(self.key_span.clone())
    }

    pub fn place(&self) -> Place {
        self.text.place(self.value.span())
    }

    /// The keys of a table, in the order of the file.
    pub fn entries(&self) -> Option<Vec<Node<'a>>> {
        let entries = self
            .value
            .get_ref()
            .as_table()?
            .iter()
            .map(|(key, value)| Node {
                key: key.get_ref(),
                key_span: key.span(),
                value,
                text: self.text,
            });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        Some(entries)
    }

    /// The place of an array's item, or of the value itself if it is no array.
    pub fn item_place(&self, index: usize) -> Place {
        let item = self
            .value
            .get_ref()
            .as_array()
            .and_then(|items| items.get(index));
        self.text.place(item.unwrap_or(self.value).span())
    }

    pub fn data(&self) -> Data {
        data(self.value.get_ref())
    }
}

fn data(value: &DeValue) -> Data {
    match value {
        DeValue::Boolean(value) => Data::Bool(*value),
        DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix())
            .map_or_else(
                |_| Data::Float(integer.as_str().parse().unwrap_or(f64::NAN)),
                Data::Integer,
            ),
        DeValue::Float(float) => Data::Float(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(items) => {
            Data::List(items.iter().map(|item| data(item.get_ref())).collect())
        }
        DeValue::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| (key.get_ref().to_string(), data(value.get_ref())));
            Data::Table(entries.collect())
        }
    }
}
