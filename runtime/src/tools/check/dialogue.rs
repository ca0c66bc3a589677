//! The findings about lines: those that are not recorded, and what a locale lacks.

use std::collections::{BTreeMap, HashMap, HashSet};

use tagtone_registry::Mode;

use crate::assets::files::{Filling, folded};
use crate::catalog::tables::Locale;
use crate::catalog::{Catalog, Locales, Recordings, Speechless, line_key};
use crate::diagnostic::{Diagnostic, code, did_you_mean, escaped};
use crate::fire::event::LINE_BYTES;
use crate::tools::program::{Listed, Program};

/// A line that is named somewhere, and where.
pub(in crate::tools) struct Named {
    pub name: String,
    pub file: String,
    pub line: Option<usize>,
}

impl Named {
    fn lacks(&self, what: &str, locale: &Locale) -> Diagnostic {
        let message = format!(
            "the line `{}` has no {what} in `{locale}`",
            escaped(&self.name)
        );
        Diagnostic::warning(code::MISSING_LINE, message).in_file(&self.file, self.line)
    }
}

pub(in crate::tools) struct Dialogue<'a> {
    catalog: &'a Catalog,
    /// The paths with `{line}`.
    spoken: Vec<&'a Recordings>,
    /// The files that are played, by the keys of the rows that would be named as they are.
    stems: HashMap<u64, String>,
}

pub(super) fn missing_lines(
    catalog: &Catalog,
    program: Option<&Program>,
    locales: &[String],
) -> Vec<Diagnostic> {
    let dialogue = Dialogue::new(catalog);
    let (mut findings, mut lines) = (Vec::new(), dialogue.written(program));
    let mut told = HashSet::new();
    for (site, named) in said(program) {
        if let Some(finding) = dialogue.of_site(site, &named) {
            findings.push(finding);
            told.insert(line_key(Some(&named.name)));
        }
    }
    // Without such a path, a game has subtitles and no voices.
    if let Some(first) = dialogue.spoken.first() {
        let is_missing = |(key, _): &(&u64, _)| {
            !told.contains(key)
                && !dialogue.stems.contains_key(key)
                && !is_recorded(&dialogue.spoken, **key, &catalog.locale)
        };
        let missing = lines.iter().filter(is_missing);
        findings.extend(missing.map(|(_, line)| {
            line.lacks("recording", &catalog.locale)
                .help(expected(first, line, &catalog.locale))
        }));
    }
    let mut locales = Vec::from_iter(locales.iter().filter_map(|name| Locale::new(name)));
    locales.sort();
    locales.dedup();
    dialogue.add_recorded(&mut lines);
    findings.extend(dialogue.strays(&lines));
    for locale in &locales {
        findings.extend(dialogue.lacked_by(locale, &lines));
    }
    findings
}

/// The sites whose line is a literal.
fn said(program: Option<&Program>) -> impl Iterator<Item = (Listed<'_>, Named)> {
    let sites = program.into_iter().flat_map(|program| program.sites());
    sites
        .filter(|site| site.entry.mode != Mode::Stop)
        .filter_map(|site| {
            let named = Named {
                name: site.entry.says.clone()?,
                file: site.entry.file.clone(),
                line: Some(site.entry.line as usize),
            };
            Some((site, named))
        })
}

fn is_recorded(paths: &[&Recordings], line: u64, locale: &Locale) -> bool {
    paths
        .iter()
        .any(|path| path.of(line, locale.and_broader()).next().is_some())
}

/// The lines that a file with this folded path may be a recording of.
fn lines_of<'a>(path: &Recordings, file: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    let _ = (path.template).fill(
        file,
        &mut { usize::MAX },
        &mut |Filling { line, .. }| names.push(line),
    );
    names
}

fn expected(path: &Recordings, line: &Named, locale: &Locale) -> String {
    let path = path
        .pattern
        .replace("{locale}", locale.name())
        .replace("{line}", &line.name);
    format!("its file would be `{}`", escaped(&path))
}

impl<'a> Dialogue<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let all = catalog.recordings.iter().map(|recordings| &**recordings);
        let played = match catalog.texts.is_empty() {
            true => Vec::new(),
            false => catalog.assets_in(&Locales::default()),
        };
        Self {
            catalog,
            spoken: all
                .filter(|recordings| recordings.template.has_line())
                .collect(),
            stems: played
                .iter()
                .flat_map(|asset| {
                    (asset.row_names()).map(|name| (line_key(Some(name)), asset.name()))
                })
                .collect(),
        }
    }

    pub fn is_voiced(&self) -> bool {
        !self.spoken.is_empty()
    }

    /// Those that a row, a site or a recording in `world.locale` names, by their keys.
    pub fn lines(&self, program: Option<&Program>) -> BTreeMap<u64, Named> {
        let mut lines = self.written(program);
        self.add_recorded(&mut lines);
        lines
    }

    /// Those that a row or a site names.
    fn written(&self, program: Option<&Program>) -> BTreeMap<u64, Named> {
        let rows = self.catalog.texts.rows().map(|row| Named {
            name: row.name.to_string(),
            file: row.file.to_string(),
            line: Some(row.line),
        });
        let mut lines = BTreeMap::new();
        for line in rows.chain(said(program).map(|(_, line)| line)) {
            lines.entry(line_key(Some(&line.name))).or_insert(line);
        }
        lines
    }

    /// A line's files in this locale or a broader one. A row may also be named as one file.
    pub fn takes(&self, line: u64, locale: &Locale) -> Vec<String> {
        let files = (self.spoken.iter()).flat_map(|path| path.of(line, locale.and_broader()));
        let mut takes = Vec::from_iter(files.map(|file| file.path.clone()));
        takes.sort();
        takes.dedup();
        if takes.is_empty() && !is_recorded(&self.spoken, line, &self.catalog.locale) {
            takes.extend(self.stems.get(&line).cloned());
        }
        takes
    }

    fn of_site(&self, site: Listed, line: &Named) -> Option<Diagnostic> {
        let (catalog, name) = (self.catalog, Some(&*line.name));
        let failure = |why: Speechless| Some(why.problem(name)?.in_file(&line.file, line.line));
        if line.name.len() > LINE_BYTES {
            return failure(Speechless::TooLong);
        }
        let cascade = catalog.cascade(super::query(site));
        let source = cascade.source_rule().and_then(|rule| rule.source.as_ref());
        let layers = source.iter().flat_map(|source| &source.layers);
        let own = Vec::from_iter(layers.flat_map(|layer| layer.spoken()));
        // Tags that come at run time may lead it to any rule.
        let paths = if own.is_empty() || site.has("with") {
            &self.spoken
        } else {
            &own
        };
        let key = line_key(name);
        if is_recorded(paths, key, &catalog.locale) {
            return None;
        }
        match (
            catalog.text(&line.name, &Locales::default()),
            own.first().or(paths.first()),
        ) {
            (None, Some(_)) if !own.is_empty() || source.is_none() => failure(Speechless::Unknown),
            (_, Some(path)) => Some(line.lacks("recording", &catalog.locale).help(expected(
                path,
                line,
                &catalog.locale,
            ))),
            (None, None) => Some(
                line.lacks("text", &catalog.locale)
                    .help("add its row to a table of `world.lines`"),
            ),
            (Some(_), None) => None,
        }
    }

    /// Adds the lines that only their files name.
    fn add_recorded(&self, lines: &mut BTreeMap<u64, Named>) {
        for path in &self.spoken {
            for file in path.of_all(self.catalog.locale.and_broader()) {
                let folded = folded(&file.path);
                let names = lines_of(path, &folded);
                let is_known = names
                    .iter()
                    .any(|name| lines.contains_key(&line_key(Some(name))));
                if let Some(&name) = names
                    .iter()
                    .max_by_key(|name| name.len())
                    .filter(|_| !is_known)
                {
                    lines.insert(
                        line_key(Some(name)),
                        Named {
                            name: name.to_owned(),
                            file: file.shown(),
                            line: None,
                        },
                    );
                }
            }
        }
    }

    /// The translated recordings of lines that nothing else knows: most likely, they are misnamed.
    fn strays(&self, lines: &BTreeMap<u64, Named>) -> Vec<Diagnostic> {
        /// Each guess is compared with every line.
        const GUESSES: usize = 20;
        let (mut strays, mut known) = (BTreeMap::new(), HashSet::new());
        let original = &self.catalog.locale;
        for path in &self.spoken {
            for file in &path.files {
                let folded = folded(&file.path);
                let names = lines_of(path, &folded);
                let mut keys = names.iter().map(|name| line_key(Some(name)));
                if keys
                    .any(|key| lines.contains_key(&key) || is_recorded(&self.spoken, key, original))
                {
                    known.insert(file.id);
                } else if let Some(name) = names.iter().max_by_key(|name| name.len()) {
                    strays.entry(&file.path).or_insert((file, name.to_string()));
                }
            }
        }
        let strays = strays
            .into_values()
            .filter(|stray| !known.contains(&stray.0.id));
        let findings = strays.enumerate().map(|(index, (file, name))| {
            let message = format!(
                "the line `{}` has no row, and no recording in `{original}`",
                escaped(&name)
            );
            let meant = (index < GUESSES)
                .then(|| did_you_mean(&name, lines.values().map(|line| &*line.name)));
            Diagnostic::warning(code::UNUSED_FILE, message)
                .in_file(file.shown(), None)
                .help(
                    meant
                        .flatten()
                        .map_or("rename the file, or add the row".into(), |meant| {
                            escaped(&meant)
                        }),
                )
        });
        findings.collect()
    }

    /// `fr-CA` lacks only what `fr` lacks too.
    fn lacked_by(&self, locale: &Locale, lines: &BTreeMap<u64, Named>) -> Vec<Diagnostic> {
        let (catalog, mut findings) = (self.catalog, Vec::new());
        let mut columns = Vec::from_iter(catalog.texts.locales());
        columns.sort();
        let has_column = columns
            .iter()
            .any(|column| locale.and_broader().any(|name| name == column.name()));
        let no_column = (!has_column).then(|| {
            let names = Vec::from_iter(columns.iter().take(12).map(|column| format!("`{column}`")));
            format!(
                "head its column `{locale}`; the tables have {}",
                names.join(", ")
            )
        });
        let has = |path: &Recordings, key, locale| is_recorded(&[path], key, locale);
        for (&key, line) in lines {
            let lacking =
                |path: &&&Recordings| has(path, key, &catalog.locale) && !has(path, key, locale);
            let path = self.spoken.iter().find(lacking);
            // One that is not recorded at all is lacking here too, unless the row is a file's.
            let is_new = || {
                !self.stems.contains_key(&key)
                    && [locale, &catalog.locale]
                        .iter()
                        .all(|locale| !is_recorded(&self.spoken, key, locale))
            };
            let path = path.or(self
                .spoken
                .first()
                .filter(|_| *locale != catalog.locale && is_new()));
            findings.extend(path.map(|path| {
                line.lacks("recording", locale)
                    .help(expected(path, line, locale))
            }));
            if catalog.texts.row(key).is_some()
                && catalog
                    .texts
                    .get(&line.name, locale.and_broader())
                    .is_none()
            {
                findings.push(line.lacks("text", locale).maybe_help(no_column.as_ref()));
            }
        }
        for path in catalog
            .recordings
            .iter()
            .filter(|path| !path.template.has_line() && !has(path, 0, locale))
        {
            let message = format!("no file matches `{}` in `{locale}`", path.pattern);
            let original = path.of(0, catalog.locale.and_broader()).next();
            findings.extend(original.map(|file| {
                Diagnostic::warning(code::MISSING_LINE, message).in_file(file.shown(), None)
            }));
        }
        findings
    }
}
