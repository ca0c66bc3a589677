//! The texts of the lines, by name and locale.

use std::sync::Arc;

use foldhash::HashMap;

use crate::catalog::recordings::line_key;
use crate::catalog::tables::Locale;

/// Where a line stands in a table.
#[derive(Clone)]
pub(crate) struct Row {
    pub name: Box<str>,
    pub file: Arc<str>,
    /// As a spreadsheet counts, and as a text editor does.
    pub number: usize,
    pub line: usize,
}

#[derive(Default)]
pub(crate) struct Texts {
    /// By [`line_key`]: the first row of each name.
    rows: HashMap<u64, Row>,
    /// Every column that has a name. Those for notes do no harm: no game chooses them.
    columns: HashMap<Locale, HashMap<u64, Arc<str>>>,
}

impl Texts {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// In the first of the locales that has it.
    pub fn get<'a>(
        &self,
        name: &str,
        mut locales: impl Iterator<Item = &'a str>,
    ) -> Option<&Arc<str>> {
        let key = line_key(Some(name));
        locales.find_map(|locale| self.columns.get(locale)?.get(&key))
    }

    pub fn locales(&self) -> impl Iterator<Item = &Locale> {
        self.columns.keys()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.values()
    }

    #[cfg(feature = "tools")]
    pub fn row(&self, key: u64) -> Option<&Row> {
        self.rows.get(&key)
    }

    pub(super) fn from_parts(
        rows: HashMap<u64, Row>,
        columns: HashMap<Locale, HashMap<u64, Arc<str>>>,
    ) -> Self {
        Self { rows, columns }
    }

    /// The rows of a line to which both give a text in one locale, and not the same.
    pub(super) fn clash<'a>(
        &'a self,
        other: &'a Self,
        is_locale: impl Fn(&Locale) -> bool,
    ) -> Option<[&'a Row; 2]> {
        let shared = other.columns.iter().filter(|column| is_locale(column.0));
        let shared = shared.filter_map(|(locale, texts)| Some((self.columns.get(locale)?, texts)));
        let keys = shared.flat_map(|(own, texts)| {
            texts
                .iter()
                .filter(|&(key, text)| own.get(key).is_some_and(|own| own != text))
        });
        let first = keys
            .filter_map(|(key, _)| Some((other.rows.get(key)?.number, key)))
            .min()?;
        Some([self.rows.get(first.1)?, other.rows.get(first.1)?])
    }

    /// Lays other texts over these, cell by cell.
    pub fn overlay(&mut self, other: Self) {
        if self.is_empty() && self.columns.is_empty() {
            return *self = other;
        }
        for (key, row) in other.rows {
            self.rows.entry(key).or_insert(row);
        }
        for (locale, texts) in other.columns {
            self.columns.entry(locale).or_default().extend(texts);
        }
    }
}
