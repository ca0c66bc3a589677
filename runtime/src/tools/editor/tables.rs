//! The tables of one of a catalog's files, as they are written.

use serde::Serialize;

use crate::catalog::data::Data;
use crate::catalog::level_key;
use crate::catalog::read::{self, Node, Part, Shape};
use crate::catalog::tables::{LevelKeys, Tables};
use crate::diagnostic::Text;
use crate::tools::Project;
use crate::tools::edit::level_name;

#[derive(Clone, Debug, Serialize)]
pub struct Table {
    /// Its section and its name. In a level, the name starts with the level's and a slash. The keys
    /// that stand in no table are those of `["file", NAME]` or `["level", NAME]`.
    pub table: Vec<String>,
    pub file: String,
    pub line: usize,
    pub settings: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// From the table down to the value.
    pub key: Vec<String>,
    pub value: Data,
}

/// The name by which a game loads the level in this file.
pub fn level_of(file: &str) -> Option<String> {
    level_name(file).map(level_key)
}

/// As [`Project::edit`] takes them.
pub fn level_files(project: &Project) -> Vec<String> {
    let names = |folder: &str| {
        let entries = project.folder.join(folder).read_dir();
        let entries = entries.into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    };
    let folders = names("").filter(|name| name.eq_ignore_ascii_case("levels"));
    let files =
        folders.flat_map(|folder| names(&folder).map(move |name| format!("{folder}/{name}")));
    let is_level =
        |file: &String| level_name(file).is_some() && project.folder.join(file).is_file();
    let mut files = Vec::from_iter(files.filter(is_level));
    files.sort();
    files
}

/// In the order of the file, after the file's own. None if it is not TOML.
pub fn tables(file: &str, text: &str) -> Vec<Table> {
    let text = Text::new(file, read::mend_backslashes(text.to_owned()));
    let Ok(parsed) = read::parse(&text) else {
        return Vec::new();
    };
    let (shape, own, prefix) = match level_of(file) {
        Some(level) => (
            &LevelKeys::SHAPE,
            ["level", &level].map(String::from),
            level + "/",
        ),
        None => (
            &Tables::SHAPE,
            ["file", file].map(String::from),
            String::new(),
        ),
    };
    let table = |path: Vec<String>, node: &Node, shape: &Shape| {
        let mut settings = Vec::new();
        list(node, Some(shape), Vec::new(), &mut settings);
        Table {
            table: path,
            file: file.to_owned(),
            line: node.key_place().line(),
            settings,
        }
    };
    let mut root = Table {
        table: own.into(),
        file: file.to_owned(),
        line: 1,
        settings: Vec::new(),
    };
    let mut all = Vec::new();
    for section in Node::root(&parsed, &text).entries().unwrap_or_default() {
        match inner(shape, section.key) {
            Some(Shape::Named(each @ Shape::Table { .. })) => {
                let named = section.entries().unwrap_or_default();
                all.extend(named.iter().map(|node| {
                    let path = vec![section.key.into(), format!("{prefix}{}", node.key)];
                    table(path, node, each)
                }));
            }
            Some(shape @ (Shape::Named(_) | Shape::Table { .. })) => {
                all.push(table(vec![section.key.into()], &section, shape));
            }
            shape => list(
                &section,
                shape,
                vec![section.key.into()],
                &mut root.settings,
            ),
        }
    }
    all.sort_by_key(|table| table.line);
    all.insert(0, root);
    all
}

fn inner(shape: &Shape, key: &str) -> Option<&'static Shape> {
    match shape {
        Shape::Named(each) => Some(each),
        Shape::Either(_, table) => inner(table, key),
        _ => (shape.keys().iter()).find_map(|known| (known.name() == key).then_some(known.shape)),
    }
}

fn has_keys(shape: &Shape) -> bool {
    match shape {
        Shape::Either(first, second) => has_keys(first) || has_keys(second),
        shape => matches!(shape, Shape::Named(_) | Shape::Table { .. }),
    }
}

/// An inner table with no key is an entry too: `duck.voice = {}` ducks.
fn list(node: &Node, shape: Option<&Shape>, key: Vec<String>, into: &mut Vec<Entry>) {
    match shape.filter(|shape| has_keys(shape)).zip(node.entries()) {
        Some((shape, entries)) if key.is_empty() || !entries.is_empty() => {
            for entry in entries {
                let path = [&key[..], &[entry.key.to_owned()]].concat();
                list(&entry, inner(shape, entry.key), path, into);
            }
        }
        _ => into.push(Entry {
            key,
            value: node.data(),
        }),
    }
}
