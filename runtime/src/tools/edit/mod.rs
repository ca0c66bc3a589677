//! Changes to a catalog's files that leave all else in them as it was.

mod draft;
mod importing;
mod layout;
mod overrides;
pub(super) mod preview;
mod saved;
mod sound;
mod staged;

use std::path::Path;

use layout::Layout;
pub(super) use overrides::{Override, Overrides};
pub(super) use saved::{Saved, Splice, spliced};
pub(super) use staged::{Staged, is_same_file};
use toml_edit::Value;

use super::Project;
use super::project::EVENTS;
use crate::assets::files::{has_extension, is_hidden};
use crate::catalog::data::Data;
use crate::catalog::read;
use crate::diagnostic::{Diagnostic, Error, Text};

/// One TOML file of a catalog, open for changes. Comments, order, line ends and encoding stay.
///
/// ```
/// use tagtone::Data;
/// use tagtone::tools::Project;
///
/// # let folder = tempfile::tempdir().unwrap();
/// let project = Project::new(folder.path());
/// # project.init()?;
/// let mut document = project.edit("catalog.toml")?;
/// document.set(&["on", "GUI", "volume_db"], &Data::Integer(-6))?;
/// document.save()?;
/// # Ok::<(), tagtone::Error>(())
/// ```
#[derive(Debug)]
pub struct Document {
    project: Project,
    name: String,
    saved: Saved,
    text: String,
}

/// Whether a file of this name in a catalog's folder is read for its rules.
pub(super) fn holds_rules(name: &str) -> bool {
    has_extension(name, "toml")
        && !is_hidden(name)
        && !name.contains(['/', '\\', ':'])
        && !name.eq_ignore_ascii_case(EVENTS)
}

/// The `NAME` of `levels/NAME.toml`.
pub(super) fn level_name(path: &str) -> Option<&str> {
    let (folder, file) = path.split_once('/')?;
    let is_level = folder.eq_ignore_ascii_case("levels")
        && (holds_rules(file) || file.eq_ignore_ascii_case(EVENTS));
    file.rsplit_once('.')
        .filter(|_| is_level)
        .map(|name| name.0)
}

impl Project {
    /// Opens one of the catalog's TOML files, by its name. A level's is `levels/NAME.toml`.
    ///
    /// # Errors
    /// If the catalog has no such file, or it is not TOML.
    pub fn edit(&self, name: &str) -> Result<Document, Error> {
        self.open(name, Saved::read)
    }

    /// Opens a new, empty TOML file. It is made when it is saved, unless there is one by then.
    ///
    /// # Errors
    /// If the catalog would not read a file of this name.
    pub fn create(&self, name: &str) -> Result<Document, Error> {
        self.open(name, |path| Ok(Saved::absent(path)))
    }

    fn open(
        &self,
        name: &str,
        read: fn(&Path) -> Result<Saved, Diagnostic>,
    ) -> Result<Document, Error> {
        if !holds_rules(name) && level_name(name).is_none() {
            let message = format!("`{name}` is not one of the catalog's files of rules or levels");
            return Err(Diagnostic::invalid(message).into());
        }
        let saved = read(&self.folder.join(name))?;
        read::parse(&Text::new(
            saved.name(),
            read::mend_backslashes(saved.text.clone()),
        ))?;
        Ok(Document {
            project: self.clone(),
            name: name.to_owned(),
            text: saved.text.clone(),
            saved,
        })
    }

    /// The names of the files that hold rules.
    pub fn rule_files(&self) -> Vec<String> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        let names = files.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| holds_rules(name)).collect();
        names.sort();
        names
    }
}

impl Document {
    /// The text, with the changes so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces all of the text, as an undo does.
    ///
    /// # Errors
    /// If it is not TOML.
    pub fn set_text(&mut self, text: &str) -> Result<(), Error> {
        self.change(vec![(0..self.text.len(), text.to_owned())])
    }

    /// The names in the table at this path, and none in a value. None if the path is not there.
    pub fn keys(&self, path: &[&str]) -> Option<Vec<String>> {
        let layout = self.layout().ok()?;
        let table = layout.get(path)?.as_table_like();
        let keys = table.into_iter().flat_map(|table| table.iter());
        Some(keys.map(|(key, _)| key.to_owned()).collect())
    }

    /// Gives a key a value, and adds the tables that it needs. A rule or a site in the path is
    /// found however the file spells it.
    ///
    /// # Errors
    /// If the path leads through a value, or to a table that has a header.
    pub fn set(&mut self, path: &[&str], value: &Data) -> Result<(), Error> {
        let splice = self.layout()?.set(path, &to_value(value));
        self.change(vec![splice.ok_or_else(|| self.refusal(path))?])
    }

    /// Takes out a key or a whole table, if it is there. The comments in and beside it stay.
    ///
    /// # Errors
    /// If the path is empty, or leads to an array of tables.
    pub fn remove(&mut self, path: &[&str]) -> Result<(), Error> {
        loop {
            let layout = self.layout()?;
            if layout.get(path).is_none() {
                return Ok(());
            }
            let splice = layout.remove_part(path);
            self.change(vec![splice.ok_or_else(|| self.refusal(path))?])?;
        }
    }

    /// Replaces the file in one step.
    ///
    /// # Errors
    /// If the catalog would not load, or the file has changed since it was read. It is then left
    /// as it is.
    pub fn save(&mut self) -> Result<(), Error> {
        let mut recipe = self.project.recipe(None)?;
        recipe.packs.clear();
        recipe.files = preview::with(recipe.files, &self.name, &self.text);
        recipe.load()?;
        self.save_unchecked()
    }

    /// As [`save`](Self::save), whether or not the catalog then loads: to put back what a file held.
    ///
    /// # Errors
    /// If the file has changed since it was read.
    pub fn save_unchecked(&mut self) -> Result<(), Error> {
        if level_name(&self.name).is_some() {
            // If this fails, staging says why.
            let _ = self.saved.path.parent().map(std::fs::create_dir);
        }
        self.stage()?.map(Staged::commit).transpose()?;
        self.saved = self.saved.with_text(&self.text)?;
        Ok(())
    }

    fn stage(&self) -> Result<Option<Staged>, Diagnostic> {
        let stage = || self.saved.stage(&self.saved.with_text(&self.text)?);
        (self.text != self.saved.text).then(stage).transpose()
    }

    fn layout(&self) -> Result<Layout<'_>, Diagnostic> {
        Layout::of(&self.text).ok_or_else(|| self.refusal(&[]))
    }

    fn change(&mut self, splices: Vec<Splice>) -> Result<(), Error> {
        let text = spliced(&self.text, splices);
        Layout::of(&text).ok_or_else(|| self.refusal(&[]))?;
        self.text = text;
        Ok(())
    }

    fn refusal(&self, path: &[&str]) -> Diagnostic {
        let what = match path {
            [] => "this file".to_owned(),
            _ => format!("`{}`", path.join(".")),
        };
        Diagnostic::invalid(format!(
            "cannot change {what} in the form in which it is written"
        ))
        .in_file(self.saved.name(), None)
    }
}

pub(super) fn to_value(data: &Data) -> Value {
    match data {
        Data::Bool(value) => (*value).into(),
        Data::Integer(value) => (*value).into(),
        Data::Float(value) => (*value).into(),
        Data::Text(text) => text.into(),
        Data::List(items) => items.iter().map(to_value).collect(),
        Data::Table(table) => table
            .iter()
            .map(|(key, data)| (key, to_value(data)))
            .collect(),
    }
}
