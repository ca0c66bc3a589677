//! One edit from the page, made into the least change to one file.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_json::Value;
use tagtone::tools::{Document, Survey};
use tagtone::{Data, Tag};

use super::desk::{Desk, changed_by_hand};
use super::history::{Content, Step};
use super::home;
use crate::failure::{Failure, Kind};
use crate::subject::{find_site, names, rule_tags};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub label: String,
    changes: Vec<Change>,
    revision: u64,
    file: Option<String>,
    gesture: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    table: Vec<String>,
    key: Vec<String>,
    /// Not an `Option`, so that one left out by mistake removes nothing.
    #[serde(deserialize_with = "Value::deserialize")]
    value: Value,
}

/// A table, spelt as a new one should be.
struct Table {
    path: Vec<String>,
    /// Of its rule or its site.
    tags: Vec<Tag>,
    /// For an override of a site that the game has.
    was: Option<String>,
}

fn invalid(message: impl ToString) -> Failure {
    Kind::Invalid.because(message)
}

impl Table {
    fn of(written: &[String], survey: &Survey) -> Result<Self, Failure> {
        let mut table = Self {
            path: written.to_vec(),
            tags: Vec::new(),
            was: None,
        };
        match written.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["on", header] => {
                let weight = |tag| survey.weights().find(|known| known.0 == tag);
                table.tags = rule_tags(header)?;
                (table.tags)
                    .sort_by_key(|&tag| (Reverse(weight(tag).map_or(50, |known| known.1)), tag));
                table.tags.dedup();
                table.path[1] = names(&table.tags).join(" ");
            }
            ["site", name] => {
                if let Some(site) = find_site(survey, name) {
                    table.path[1] = site.name.clone().unwrap_or(site.id.to_string());
                    (table.tags, table.was) = (site.tags.clone(), Some(site.was.clone()));
                }
            }
            ["bus" | "music" | "material", _] | ["defaults" | "world" | "tags"] => {}
            ["speaker", name] => {
                return Err(invalid(format!(
                    "The speaker `{name}` is in its level's file, which is edited by hand."
                )));
            }
            _ => {
                return Err(invalid(format!(
                    "`{}` is not a table of the catalog.",
                    written.join(".")
                )));
            }
        }
        Ok(table)
    }

    fn and<'a>(&'a self, key: &'a [String]) -> Vec<&'a str> {
        self.path.iter().chain(key).map(String::as_str).collect()
    }
}

/// Gives the file that the edit is in.
pub fn apply(desk: &mut Desk, edit: Edit) -> Result<String, Failure> {
    let project = desk.project()?;
    desk.look();
    let sheet = desk.sheet()?;
    let table = |change: &Change| Table::of(&change.table, &sheet.survey);
    let tables: Vec<_> = edit.changes.iter().map(table).collect::<Result<_, _>>()?;
    let first = tables
        .first()
        .ok_or_else(|| invalid("The edit has no changes."))?;
    let open = |name: String| project.edit(&name).map(|file| (name, file));
    let mut files: Vec<_> =
        (project.rule_files().into_iter().map(open)).collect::<Result<_, _>>()?;

    let mut homes = edit
        .changes
        .iter()
        .zip(&tables)
        .filter_map(|(change, table)| {
            home::holding(&files, &table.and(&change.key), table.path.len())
        });
    let held = homes.next();
    if homes.any(|other| Some(other) != held) {
        return Err(invalid(
            "These changes are in several files: make them one by one.",
        ));
    }
    let found = held.or_else(|| match &edit.file {
        Some(wanted) => files.iter().position(|(name, _)| name == wanted),
        None => home::likeliest(&files, &first.path[0], &first.tags),
    });
    let (name, mut document) = match found {
        Some(index) => files.swap_remove(index),
        None => {
            let name = edit.file.as_deref().unwrap_or(home::FIRST_FILE);
            (name.to_owned(), project.create(name)?)
        }
    };
    let before = found.map(|_| document.text().to_owned());
    // No page has been shown what did not load.
    let seen = edit.revision.min(sheet.revision);
    if (before.as_ref()).is_some_and(|text| !desk.is_known(&name, text, seen)) {
        return Err(changed_by_hand(&name));
    }

    for (change, table) in edit.changes.iter().zip(&tables) {
        let written = before.as_deref().unwrap_or_default();
        confine(
            change.key.last().map_or("", String::as_str),
            &change.value,
            written,
        )?;
        match change.value {
            Value::Null => remove(&mut document, table, &change.key)?,
            _ => set(&mut document, table, change)?,
        }
    }
    let after = document.text().to_owned();
    if after != before.as_deref().unwrap_or_default() {
        desk.save(&name, before.as_deref(), document, Document::save)?;
        desk.history.add(Step {
            label: edit.label,
            gesture: edit.gesture,
            file: name.clone(),
            content: Content::Rules { before, after },
        });
    }
    Ok(name)
}

fn set(document: &mut Document, table: &Table, change: &Change) -> Result<(), Failure> {
    let value = Data::deserialize(&change.value).map_err(|_| invalid("TOML has no null."))?;
    if change.key.is_empty() {
        return Err(invalid("A table is set key by key."));
    }
    let (path, is_new) = (
        table.and(&change.key),
        document.keys(&table.and(&[])).is_none(),
    );
    if is_new && table.path[0] == "site" && table.was.is_none() {
        return Err(invalid(format!(
            "The game has no site `{}`.",
            table.path[1]
        )));
    }
    if document.set(&path, &value).is_err() {
        // It is a table with a header or with dotted keys, which one value cannot stand in for.
        document.remove(&path)?;
        document.set(&path, &value)?;
    }
    if let Some(was) = table.was.clone().filter(|_| is_new) {
        document.set(&table.and(&["was".into()]), &Data::Text(was))?;
    }
    Ok(())
}

/// Takes with it what it leaves empty, but for a table that declares something by being there.
fn remove(document: &mut Document, table: &Table, key: &[String]) -> Result<(), Failure> {
    if document.keys(&table.and(key)).is_none() {
        return Ok(());
    }
    document.remove(&table.and(key))?;
    if !["on", "site", "defaults"].contains(&&*table.path[0]) {
        return Ok(());
    }
    for length in (0..key.len()).rev() {
        let path = table.and(&key[..length]);
        let left = document.keys(&path).unwrap_or_default();
        if left.iter().all(|key| length == 0 && key == "was") {
            document.remove(&path)?;
        }
    }
    Ok(())
}

/// A designer may write a path that leads out of the catalog. The page may only keep such a one.
fn confine(key: &str, value: &Value, written: &str) -> Result<(), Failure> {
    match value {
        Value::Array(items) => items
            .iter()
            .try_for_each(|item| confine(key, item, written)),
        Value::Object(table) => {
            (table.iter()).try_for_each(|(key, value)| confine(key, value, written))
        }
        Value::String(path) if ["play", "play_on_stop"].contains(&key) => {
            let plain = path.trim().replace('\\', "/");
            let leads_out = plain.starts_with('/')
                || plain
                    .split('/')
                    .any(|part| part == ".." || part.get(1..) == Some(":"));
            let quoted = [format!("\"{path}\""), format!("'{path}'")];
            match leads_out && !quoted.iter().any(|quoted| written.contains(quoted)) {
                true => Err(invalid(format!("`{path}` leads out of the catalog."))),
                false => Ok(()),
            }
        }
        _ => Ok(()),
    }
}
