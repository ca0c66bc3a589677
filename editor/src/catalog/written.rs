//! The catalog's tables as its files have them, found by any spelling of their names.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::{Map, Value, json};
use tagtone::tools::editor::{Entry, Table, level_of, tables};

use crate::subject::{names, rule_tags, site_id};

/// One text of one file. It is parsed when it is first asked about.
pub struct Version {
    pub file: String,
    pub text: String,
    tables: OnceLock<Vec<Table>>,
}

impl Version {
    pub fn new(file: &str, text: &str) -> Self {
        Self {
            file: file.to_owned(),
            text: text.to_owned(),
            tables: OnceLock::new(),
        }
    }
}

pub struct Written {
    /// File by file. One that is in several files, as `[defaults]` may be, is where it begins.
    all: Vec<Table>,
    places: HashMap<Vec<String>, usize>,
}

/// The same for all spellings of one table.
fn identity(table: &[String]) -> Vec<String> {
    let [section, name] = table else {
        return table.to_vec();
    };
    let name = match (&**section, name.split_once('/')) {
        ("on" | "music", _) => rule_tags(name).map_or(name.clone(), |mut tags| {
            tags.sort();
            tags.dedup();
            names(&tags).join(" ")
        }),
        ("site", _) => site_id(name).to_string(),
        ("speaker" | "zone" | "portal", Some((level, name))) => {
            format!("{}/{}", level.to_lowercase(), name.trim())
        }
        ("level", _) => name.to_lowercase(),
        _ => name.trim().to_owned(),
    };
    vec![section.clone(), name]
}

impl Written {
    pub fn new<'a>(files: impl Iterator<Item = &'a Version>) -> Self {
        let (mut all, mut places) = (Vec::<Table>::new(), HashMap::new());
        let parsed = files.flat_map(|own| own.tables.get_or_init(|| tables(&own.file, &own.text)));
        for table in parsed {
            let at = *places.entry(identity(&table.table)).or_insert(all.len());
            match all.get_mut(at) {
                Some(first) => first.settings.extend_from_slice(&table.settings),
                None => all.push(table.clone()),
            }
        }
        Self { all, places }
    }

    pub fn all(&self) -> &[Table] {
        &self.all
    }

    pub fn get(&self, table: &[String]) -> Option<&Table> {
        self.places.get(&identity(table)).map(|&at| &self.all[at])
    }

    /// Another table that names this one, with the key by which it does.
    pub fn user_of(&self, table: &[String]) -> Option<(&Table, String)> {
        let [section, name] = &*identity(table) else {
            return None;
        };
        let naming: &[&str] = match &**section {
            "bus" => &["bus", "parent", "sidechain", "send", "duck"],
            "effect" => &["effects"],
            "param" => &["param"],
            "music" => &["from"],
            "zone" => &["between"],
            _ => return None,
        };
        let names_it = |user: &Table, entry: &Entry| {
            let level = level_of(&user.file).filter(|_| section == "zone");
            let level = level.map_or(String::new(), |level| format!("{level}/"));
            let is_it =
                |word: &str| identity(&[section.clone(), format!("{level}{word}")])[1] == *name;
            let mut parts = entry.key.iter().enumerate();
            parts.any(|(at, part)| {
                naming.contains(&&**part)
                    && match (entry.key.get(at + 1), json!(entry.value)) {
                        (Some(word), _) => is_it(word),
                        (None, Value::Array(all)) => {
                            all.iter().filter_map(Value::as_str).any(is_it)
                        }
                        (None, one) => one.as_str().is_some_and(is_it),
                    }
            })
        };
        self.all.iter().find_map(|user| {
            let entry = user.settings.iter().find(|entry| names_it(user, entry))?;
            (identity(&user.table) != identity(table)).then(|| (user, entry.key.join(".")))
        })
    }

    /// What stands at a key, which may have keys of its own. Null if nothing does.
    pub fn value(&self, table: &[String], key: &[String]) -> Value {
        let mut whole = Value::Null;
        for entry in self.get(table).iter().flat_map(|table| &table.settings) {
            if let Some(rest) = entry.key.strip_prefix(key) {
                *rest.iter().fold(&mut whole, within) = json!(entry.value);
            }
        }
        whole
    }
}

fn within<'a>(table: &'a mut Value, key: &String) -> &'a mut Value {
    if !table.is_object() {
        *table = Map::new().into();
    }
    &mut table[key]
}

/// A browser does not tell 1 from 1.0.
pub fn is_same_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same_value(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            let has = |(key, a)| b.get::<String>(key).is_some_and(|b| is_same_value(a, b));
            a.len() == b.len() && a.iter().all(has)
        }
        _ => a == b,
    }
}
