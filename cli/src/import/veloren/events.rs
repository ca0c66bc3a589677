//! The events of an `sfx.ron`, each with its key flattened to tags.

use std::collections::HashSet;

use tagtone::Tag;

use super::ron::{self, Item, Node, Value};
use crate::import::limits::{MAX_TAGS, RON_EVENTS};
use crate::import::plan::Plan;
use crate::import::source::Source;
use crate::import::spelling;

#[derive(Default)]
pub struct Event {
    pub line: usize,
    /// In the key's order, without repeats.
    pub tags: Vec<Tag>,
    pub files: Vec<String>,
    pub threshold: Option<f64>,
    pub subtitle: Option<String>,
}

pub fn read(source: &Source, plan: &mut Plan) -> Result<Vec<Event>, String> {
    let root = ron::parse(source)?;
    let root = unwrapped(&root);
    let Value::Map(entries) = &root.value else {
        return Err(source.error(
            root.line,
            "expected a map of events: `{ .. }` or `({ .. })`",
        ));
    };
    if let Some(Item { value, .. }) = entries.get(RON_EVENTS) {
        return Err(source.error(
            value.line,
            format!("there are more than {RON_EVENTS} events"),
        ));
    }
    entries
        .iter()
        .map(|entry| event(source, entry, plan))
        .collect()
}

fn event(source: &Source, entry: &Item, plan: &mut Plan) -> Result<Event, String> {
    let (Some(key), Value::Named(_, fields)) = (&entry.key, &entry.value.value) else {
        return Err(source.error(
            entry.value.line,
            "expected `Event: (files: [..], threshold: ..)`",
        ));
    };
    let mut event = Event {
        line: key.line,
        ..Event::default()
    };
    flatten(source, key, &mut event.tags)?;
    if event.tags.is_empty() {
        return Err(source.error(key.line, "this key has no name to make a tag of"));
    }
    let mut given = HashSet::new();
    for Item { key, value } in fields {
        let Some(Node {
            value: Value::Named(name, _),
            line,
        }) = key
        else {
            return Err(source.error(value.line, "expected a field, such as `files: [..]`"));
        };
        if !given.insert(name.as_str()) {
            return Err(source.error(*line, format!("`{name}` is given twice")));
        }
        let wrong = |kind: &str| source.error(value.line, format!("`{name}` must be {kind}"));
        match (name.as_str(), &unwrapped(value).value) {
            ("files", Value::List(assets)) => {
                for Item { value: asset, .. } in assets {
                    let Value::Text(name) = &asset.value else {
                        return Err(source.error(asset.line, "expected an asset's name, in quotes"));
                    };
                    event
                        .files
                        .push(file(name).map_err(|cause| source.error(asset.line, cause))?);
                }
            }
            ("files", _) => return Err(wrong("a list")),
            ("threshold", Value::Number(number)) => {
                event.threshold = Some(source.number(value.line, &number.replace('_', ""))?)
            }
            ("threshold", _) => return Err(wrong("a finite number")),
            ("subtitle", Value::Text(text)) => event.subtitle = Some(text.clone()),
            ("subtitle", Value::Named(word, _)) if word == "None" => {}
            ("subtitle", _) => return Err(wrong("text or `None`")),
            _ => plan.leave_out(format!("the field `{name}`"), source, *line),
        }
    }
    match given.contains("files") {
        true => Ok(event),
        false => Err(source.error(key.line, "this event has no `files`")),
    }
}

/// What is inside `Some(..)`, `(..)` and the like.
fn unwrapped(node: &Node) -> &Node {
    match &node.value {
        Value::Named(_, items) if matches!(items[..], [Item { key: None, .. }]) => {
            unwrapped(&items[0].value)
        }
        _ => node,
    }
}

fn flatten(source: &Source, node: &Node, tags: &mut Vec<Tag>) -> Result<(), String> {
    let (name, items) = match &node.value {
        Value::Named(name, items) => (
            Some(name.as_str()).filter(|name| !name.is_empty()),
            &items[..],
        ),
        Value::Text(text) => (text.rsplit('.').next(), &[][..]),
        Value::Number(number) => (Some(number.as_str()), &[][..]),
        Value::List(items) | Value::Map(items) => (None, &items[..]),
    };
    if let Some(name) = name {
        let cause =
            || format!("`{name:.60}` cannot be a tag, which has ASCII letters and is not DEFAULT");
        let tag = spelling::camel_tag(name).filter(|_| name.is_ascii());
        let tag = tag.ok_or_else(|| source.error(node.line, cause()))?;
        if !tags.contains(&tag) {
            tags.push(tag);
        }
        // An event cannot have more, so the rule would never apply.
        if tags.len() > MAX_TAGS {
            return Err(source.error(node.line, format!("this key has more than {MAX_TAGS} tags")));
        }
    }
    let mut nodes = items
        .iter()
        .flat_map(|item| item.key.iter().chain([&item.value]));
    nodes.try_for_each(|node| flatten(source, node, tags))
}

/// `voxygen.audio.sfx.a.b` as `sfx/a/b.ogg`.
fn file(asset: &str) -> Result<String, String> {
    let asset = asset.trim();
    if asset.split('.').any(str::is_empty) {
        return Err(format!(
            "`{asset:.100}` is not an asset's name, such as `voxygen.audio.sfx.a.b`"
        ));
    }
    spelling::path(
        &(asset
            .strip_prefix("voxygen.audio.")
            .unwrap_or(asset)
            .replace('.', "/")
            + ".ogg"),
    )
}
