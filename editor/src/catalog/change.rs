//! One edit from the page, made into the least change to one file.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tagtone::Data;
use tagtone::tools::{Document, Project};

use super::desk::{Desk, Sheet, changed_by_hand};
use super::history::{Content, Step};
use super::home;
use super::target::Target;
use super::written::is_same_value;
use crate::failure::{Failure, Kind};

/// The keys whose texts are paths from the catalog's folder.
const PATH_KEYS: [&str; 6] = [
    "play",
    "play_on_stop",
    "intro",
    "outro",
    "response",
    "lines",
];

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
    /// What its user saw there: null for nothing.
    #[serde(default, deserialize_with = "given")]
    was: Option<Value>,
}

fn given<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

fn invalid(message: impl ToString) -> Failure {
    Kind::Invalid.because(message)
}

/// While the files do not load, that is the cause, and its place must be told.
fn blame(desk: &Desk, failure: Failure) -> Failure {
    let problem = desk.problem().filter(|_| failure.kind == Kind::Invalid);
    problem.map_or(failure, invalid)
}

impl Change {
    /// If it deletes a table that another names, the refusal that says which.
    fn orphaning(&self, sheet: &Sheet) -> Option<Failure> {
        if !self.key.is_empty() || !self.value.is_null() {
            return None;
        }
        let (user, key) = sheet.written().user_of(&self.table)?;
        let (name, by) = (self.table.join("."), user.table.join("."));
        Some(invalid(format!(
            "`{name}` is in use: `{by}` names it in `{key}` ({}:{}). Change that first.",
            user.file, user.line
        )))
    }

    /// Refuses it if it would overwrite a value that its user has not seen.
    fn check(&self, sheet: &Sheet, file: &str) -> Result<(), Failure> {
        let now = sheet.written().value(&self.table, &self.key);
        let is_now = |value: &Value| is_same_value(value, &now);
        if self.was.as_ref().is_none_or(is_now) || is_now(&self.value) {
            return Ok(());
        }
        let name = if self.key.is_empty() {
            &self.table
        } else {
            &self.key
        }
        .join(".");
        let news = match now {
            Value::Null => "removed".to_owned(),
            Value::Object(_) => "changed".to_owned(),
            now => format!("set to {now}"),
        };
        Err(Kind::Conflict.because(format!(
            "`{name}` has been {news} in `{file}` meanwhile, by hand or on another page. It is left as it is."
        )))
    }
}

/// The name of the file that the changes belong in, and the file if it exists.
fn open(
    project: &Project,
    edit: &Edit,
    tables: &[Target],
) -> Result<(String, Option<Document>), Failure> {
    let several = || invalid("These changes are in several files: make them one by one.");
    let first = (tables.first()).ok_or_else(|| invalid("The edit has no changes."))?;
    if tables.iter().any(|table| table.file != first.file) {
        return Err(several());
    } else if let Some(name) = &first.file {
        // This refuses a name that leads anywhere else.
        project.create(name)?;
        let exists = project.folder().join(name).exists();
        return Ok((
            name.clone(),
            exists.then(|| project.edit(name)).transpose()?,
        ));
    }
    let open = |name: String| project.edit(&name).map(|file| (name, file));
    let mut files: Vec<_> =
        (project.rule_files().into_iter().map(open)).collect::<Result<_, _>>()?;
    let is_split = |(change, table): (&Change, &Target)| {
        let holders = files
            .iter()
            .filter(|(_, file)| file.keys(&table.and(&change.key)).is_some());
        holders.count() > 1
    };
    if edit.changes.iter().zip(tables).any(is_split) {
        return Err(invalid(
            "That is written in several files: change its keys one by one.",
        ));
    }
    let mut homes = edit
        .changes
        .iter()
        .zip(tables)
        .filter_map(|(change, table)| {
            home::holding(&files, &table.and(&change.key), table.path.len())
        });
    let held = homes.next();
    if homes.any(|other| Some(other) != held) {
        return Err(several());
    }
    let found = held.or_else(|| match &edit.file {
        Some(wanted) => files.iter().position(|(name, _)| name == wanted),
        None => home::likeliest(&files, first.section(), &first.tags),
    });
    Ok(match found.map(|index| files.swap_remove(index)) {
        Some((name, document)) => (name, Some(document)),
        None => (
            edit.file.as_deref().unwrap_or(home::FIRST_FILE).into(),
            None,
        ),
    })
}

/// Gives the file that the edit is in.
pub fn apply(desk: &mut Desk, edit: Edit) -> Result<String, Failure> {
    let project = desk.project()?;
    desk.look();
    let sheet = desk.sheet()?;
    let table = |change: &Change| Target::of(&change.table, &project, &sheet.survey);
    let tables: Vec<_> = edit.changes.iter().map(table).collect::<Result<_, _>>()?;
    let (name, found) = open(&project, &edit, &tables).map_err(|failure| blame(desk, failure))?;
    let before = found.as_ref().map(|file| file.text().to_owned());
    let mut document = found.map_or_else(|| project.create(&name), Ok)?;

    // What is compared value by value need not have seen the rest of the file. But no page has been
    // shown what did not load.
    let is_compared = edit.changes.iter().all(|change| change.was.is_some());
    let seen = match is_compared {
        true => sheet.revision,
        false => edit.revision.min(sheet.revision),
    };
    if (before.as_ref()).is_some_and(|text| !desk.is_known(&name, text, seen)) {
        return Err(changed_by_hand(&name));
    }
    for (change, table) in edit.changes.iter().zip(&tables) {
        change.check(&sheet, &name)?;
        // The catalog would load without it, and its curves would start from another value.
        if table.section() == "param" {
            change.orphaning(&sheet).map_or(Ok(()), Err)?;
        }
        let key = change.key.last().map_or("", String::as_str);
        confine(key, &change.value, before.as_deref().unwrap_or_default())?;
        match change.value {
            Value::Null => remove(&mut document, table, &change.key)?,
            _ => set(&mut document, table, change)?,
        }
    }
    let after = document.text().to_owned();
    if after != before.as_deref().unwrap_or_default() {
        let saved = desk.save(&name, before.as_deref(), document, Document::save);
        saved.map_err(|failure| {
            let orphaning = edit.changes.iter().find_map(|own| own.orphaning(&sheet));
            let cause = orphaning.filter(|_| failure.kind == Kind::Invalid);
            blame(desk, cause.unwrap_or(failure))
        })?;
        desk.history.add(Step {
            label: edit.label,
            gesture: edit.gesture,
            file: name.clone(),
            content: Content::Rules { before, after },
        });
    }
    Ok(name)
}

fn set(document: &mut Document, table: &Target, change: &Change) -> Result<(), Failure> {
    let value = Data::deserialize(&change.value).map_err(|_| invalid("TOML has no null."))?;
    if change.key.is_empty() {
        return Err(invalid("A table is set key by key."));
    }
    let (path, is_new) = (
        table.and(&change.key),
        document.keys(&table.and(&[])).is_none(),
    );
    if is_new && table.section() == "site" && table.was.is_none() {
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
fn remove(document: &mut Document, table: &Target, key: &[String]) -> Result<(), Failure> {
    if document.keys(&table.and(key)).is_none() {
        return Ok(());
    }
    document.remove(&table.and(key))?;
    let is_rule = ["on", "site", "defaults"].contains(&table.section());
    let kept = match key.first() {
        Some(first) if first == "duck" => key.len(),
        _ => usize::from(!is_rule),
    };
    for length in (kept..key.len()).rev() {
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
        Value::String(path) if PATH_KEYS.contains(&key) || key == "geometry" => {
            let plain = path.trim().replace('\\', "/");
            // That is named from the folder of the levels.
            let plain = plain
                .strip_prefix("../")
                .filter(|_| key == "geometry")
                .unwrap_or(&plain);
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
