//! The JSON Schema of a catalog's files, made from the shapes that read them.

use serde_json::{Map, Value, json};

use crate::catalog::read::{Part, Shape};
use crate::catalog::tables::{LevelKeys, Tables};

/// The JSON Schema with which editors complete and check a catalog's TOML files.
pub fn schema() -> String {
    document(&Tables::SHAPE, "Tagtone catalog")
}

/// The same for a level's file, `levels/NAME.toml`.
pub fn level_schema() -> String {
    document(&LevelKeys::SHAPE, "Tagtone level")
}

fn document(shape: &Shape, title: &str) -> String {
    let mut schema = describe(shape);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    format!("{schema:#}\n")
}

fn describe(shape: &Shape) -> Value {
    match shape {
        Shape::Bool => json!({"type": "boolean"}),
        Shape::False => json!({"const": false}),
        Shape::Number { min, max } => json!({"type": "number", "minimum": min, "maximum": max}),
        Shape::Integer { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Shape::Text(_) => json!({"type": "string"}),
        Shape::Choice(words) => json!({"enum": words}),
        Shape::List(item) => json!({"type": "array", "items": describe(item)}),
        Shape::Tuple(form, items) => json!({
            "type": "array",
            "title": form,
            "items": items.iter().map(describe).collect::<Vec<_>>(),
            "minItems": items.len(),
            "maxItems": items.len(),
        }),
        Shape::Either(first, second) => json!({"anyOf": [describe(first), describe(second)]}),
        Shape::Free => json!({"type": "object"}),
        Shape::Named(item) => json!({"type": "object", "additionalProperties": describe(item)}),
        Shape::Table { .. } => {
            let keys = shape.keys().into_iter().map(|key| {
                let mut value = describe(key.shape);
                value["description"] = key.doc.trim().into();
                (key.name().to_owned(), value)
            });
            let keys: Map<_, _> = keys.collect();
            json!({"type": "object", "properties": keys, "additionalProperties": false})
        }
    }
}
