//! The files of one path with `{locale}` or `{line}`, found by those in constant time.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use tagtone_registry::hash;

use crate::assets::files::{File, Filling, Index, Template, TooSlow, folded};
use crate::catalog::tables::Locale;

/// What tells lines apart: neither case nor the coding of accents does, as in the names of files.
pub(crate) fn line_key(line: Option<&str>) -> u64 {
    line.map_or(0, |line| folded_key(&folded(line.trim())))
}

/// A capital sigma has another lower case at a word's end, and an extension moves that end.
fn folded_key(line: &str) -> u64 {
    match line.contains('ς') {
        true => hash::text(&line.replace('ς', "σ")),
        false => hash::text(line),
    }
}

pub(crate) struct Recordings {
    pub pattern: String,
    pub template: Template,
    pub files: Vec<Arc<File>>,
    pub locales: HashSet<Locale>,
    /// Indices into `files`, by the hashes of the locale and the line.
    takes: HashMap<[u64; 2], SmallVec<[u32; 2]>>,
    lines: HashSet<u64>,
}

impl Recordings {
    pub fn find(pattern: &str, index: &Index, steps: &mut usize) -> Result<Self, TooSlow> {
        let template = Template::new(&pattern.to_lowercase());
        let (mut files, mut locales, mut lines) =
            (Vec::new(), HashSet::default(), HashSet::default());
        let mut takes = HashMap::<_, SmallVec<_>>::default();
        // Most of the files that such a path is tried on are its own.
        takes.reserve(if template.has_line() && template.has_locale() {
            index.tries(pattern)
        } else {
            0
        });
        // Files come folder by folder, so a locale is mostly the one before.
        let mut last = (String::new(), hash::text(""));
        index.try_each(pattern, |path, file| {
            let (at, mut is_taken) = (files.len() as u32, false);
            template.fill(path, steps, &mut |Filling { locale, line }| {
                if last.0 != locale {
                    let named = Locale::new(locale);
                    last = (
                        locale.to_owned(),
                        hash::text(named.as_ref().map_or("", Locale::name)),
                    );
                    locales.extend(named);
                }
                let line = folded_key(line);
                let known = takes.entry([last.1, line]).or_default();
                if known.last() != Some(&at) {
                    known.push(at);
                }
                lines.insert(line);
                is_taken = true;
            })?;
            files.extend(is_taken.then(|| file.clone()));
            Ok(())
        })?;
        takes.shrink_to_fit();
        // As a glob's files, which `pick = "sequence"` shows.
        for known in takes.values_mut().filter(|known| known.len() > 1) {
            known.sort_by_key(|&at| &files[at as usize].path);
        }
        Ok(Self {
            pattern: pattern.to_owned(),
            template,
            files,
            locales,
            takes,
            lines,
        })
    }

    /// Those of the first of the locales that has any. `line` is a [`line_key`].
    pub fn of<'a>(
        &self,
        line: u64,
        locales: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = &Arc<File>> {
        self.indices(line, locales)
            .iter()
            .map(|&at| &self.files[at as usize])
    }

    /// The same for all lines.
    pub fn of_all<'a>(&self, locales: impl Iterator<Item = &'a str> + Clone) -> Vec<&Arc<File>> {
        let all = self
            .lines
            .iter()
            .flat_map(|&line| self.indices(line, locales.clone()));
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        all.dedup();
        Vec::from_iter(all.into_iter().map(|&at| &self.files[at as usize]))
    }

    fn indices<'a>(&self, line: u64, mut locales: impl Iterator<Item = &'a str>) -> &[u32] {
        let line = if self.template.has_line() {
            line
        } else {
            hash::text("")
        };
        let takes = |locale| self.takes.get(&[hash::text(locale), line]);
        let found = match self.template.has_locale() {
            true => locales.find_map(takes),
            false => takes(""),
        };
        found.map_or(&[], |takes| takes)
    }
}
