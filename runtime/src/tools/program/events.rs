//! Reads `events.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use tagtone_registry::dump::{Dump, Entry, FORMAT};
use tagtone_registry::{SiteId, Tag};
use toml::Spanned;

use super::Program;
use crate::diagnostic::{Diagnostic, Error, Text};
use crate::tools::edit::Saved;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    tags: BTreeMap<Spanned<String>, u32>,
    #[serde(default)]
    site: BTreeMap<Spanned<String>, Entry>,
}

impl Program {
    /// Reads an `events.toml`.
    ///
    /// # Errors
    /// If the file is missing or damaged, or in a newer format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let saved = Saved::read(path.as_ref())?;
        refuse_foreign(&saved)?;
        let text = Text::new(saved.name(), saved.text);
        let damaged = |cause: &dyn std::fmt::Display, span| {
            Diagnostic::invalid(cause.to_string())
                .at(&text.place(span))
                .help("`tagtone dump` writes this file anew")
        };
        let file: File = toml::from_str(&text.content)
            .map_err(|error| damaged(&error.message(), error.span().unwrap_or_default()))?;

        let mut dump = Dump::default();
        for (name, weight) in file.tags {
            let tag = name.get_ref().parse::<Tag>();
            let tag = tag.map_err(|error| damaged(&error, name.span()))?;
            dump.weights.set(tag, weight);
        }
        for (name, mut entry) in file.site {
            let id = name.get_ref().parse::<SiteId>();
            let id = id.map_err(|error| damaged(&error, name.span()))?;
            entry.tags = dump.weights.heaviest_first(&entry.tags);
            dump.sites.insert(id, entry);
        }
        Ok(Self {
            dump,
            ..Self::default()
        })
    }

    /// Refuses a file that a dump must not replace: one from a newer version, or with rules in it.
    pub(in crate::tools) fn may_replace(path: &Path) -> Result<(), Diagnostic> {
        Saved::read(path).map_or(Ok(()), |saved| refuse_foreign(&saved))
    }
}

fn refuse_foreign(saved: &Saved) -> Result<(), Diagnostic> {
    let table: toml::Table = saved.text.parse().unwrap_or_default();
    let format = table.get("format").and_then(toml::Value::as_integer);
    let is_ours = |key: &&String| ["format", "tags", "site"].contains(&key.as_str());
    let error = if let Some(format) = format.filter(|&format| format > i64::from(FORMAT)) {
        let message =
            format!("this file is in format {format}, and this Tagtone reads format {FORMAT}");
        Diagnostic::invalid(message).help("it needs a newer version of Tagtone")
    } else if let Some(key) = table.keys().find(|key| !is_ours(key)) {
        Diagnostic::invalid(format!("`{key}` does not belong in the list of sites")).help(
            "only `tagtone dump` writes this file: move rules to another, such as catalog.toml",
        )
    } else {
        return Ok(());
    };
    Err(error.in_file(saved.name(), None))
}
