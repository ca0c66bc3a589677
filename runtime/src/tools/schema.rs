//! The JSON Schema of a catalog's files, made from the shapes that read them.
//!
//! The editor builds its forms from it, with the help of a few keywords of our own: `x-unit`,
//! `x-order`, `x-group`, and for an effect's keys `x-types` and `x-needed`.

use serde_json::{Map, Value, json};

use crate::catalog::read::{KeyShape, Part, Shape};
use crate::catalog::tables::{LevelKeys, Tables};
use crate::effect::{KINDS, Kind, MIX};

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
        Shape::Number { min, max, unit } => {
            let mut number = json!({"type": "number", "minimum": min, "maximum": max});
            if !unit.is_empty() {
                number["x-unit"] = (*unit).into();
            }
            number
        }
        Shape::Integer { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Shape::Text(what) => json!({"type": "string", "title": what}),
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
            let keys = declared(shape).into_iter().enumerate();
            let keys = keys.map(|(order, (table, key))| {
                let mut value = describe(key.shape);
                value["description"] = key.doc.trim().into();
                value["x-order"] = order.into();
                annotate(table, key.name(), &mut value);
                (key.name().to_owned(), value)
            });
            let keys: Map<_, _> = keys.collect();
            json!({"type": "object", "properties": keys, "additionalProperties": false})
        }
    }
}

/// A table's keys, each with the name of the table that declares it.
fn declared(shape: &Shape) -> Vec<(&'static str, &'static KeyShape)> {
    let Shape::Table {
        name,
        keys,
        includes,
    } = shape
    else {
        return Vec::new();
    };
    let own = keys.iter().map(|key| (*name, key));
    includes.iter().flat_map(declared).chain(own).collect()
}

fn annotate(table: &str, key: &str, value: &mut Value) {
    let types = |has: &dyn Fn(&Kind) -> bool| {
        let kinds = KINDS.iter().filter(|kind| has(kind));
        Vec::from_iter(kinds.map(|kind| kind.name))
    };
    let mut numbers = KINDS.iter().flat_map(|kind| kind.numbers).chain([&MIX]);
    match table {
        "FileKeys" | "SourceKeys" => value["x-group"] = "Source".into(),
        "VoiceKeys" => value["x-group"] = "Voice".into(),
        "SoundKeys" => value["x-group"] = "Whole sound".into(),
        "ValueKeys" | "EffectCurveKeys" => value["x-types"] = json!(["game"]),
        "Numbers" | "EffectKeys" => {
            let has_number = |kind: &Kind| kind.numbers.iter().any(|number| number.name == key);
            let takers = types(&|kind| has_number(kind) || kind.others.contains(&key));
            if !takers.is_empty() {
                value["x-types"] = takers.into();
                value["x-needed"] = types(&|kind| kind.needs.first() == Some(&key)).into();
            }
            let number = numbers.find(|number| number.name == key);
            if let Some(number) = number.filter(|_| value["type"] == "number") {
                // By way of its text, or 0.1 would be 0.10000000149.
                value["default"] = number.default.to_string().parse().unwrap_or(Value::Null);
            }
        }
        _ => {}
    }
}
