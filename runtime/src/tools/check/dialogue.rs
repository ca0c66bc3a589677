//! The findings about lines: those that are not recorded, and what a locale lacks.

use std::collections::{BTreeMap, HashSet};

use tagtone_registry::Mode;

use crate::assets::files::{Filling, folded};
use crate::assets::media::Asset;
use crate::catalog::tables::Locale;
use crate::catalog::{Catalog, Locales, Recordings, Speechless, line_key};
use crate::diagnostic::{Diagnostic, code, did_you_mean, escaped};
use crate::fire::event::LINE_BYTES;
use crate::tools::program::{Listed, Program};

/// A line that is named somewhere, and where.
struct Named {
    name: String,
    file: String,
    line: Option<usize>,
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

struct Dialogue<'a> {
    catalog: &'a Catalog,
    /// The paths with `{line}`.
    spoken: Vec<&'a Recordings>,
    /// The keys of the rows that would be named as a file that is played.
    stems: HashSet<u64>,
}

pub(super) fn missing_lines(
    catalog: &Catalog,
    program: Option<&Program>,
    locales: &[String],
) -> Vec<Diagnostic> {
    let dialogue = Dialogue::new(catalog);
    let (mut findings, mut lines) = (Vec::new(), BTreeMap::new());
    for row in catalog.texts.rows() {
        let named = Named {
            name: row.name.to_string(),
            file: row.file.to_string(),
            line: Some(row.line),
        };
        lines.insert(line_key(Some(&row.name)), named);
    }
    let mut told = HashSet::new();
    for site in program.iter().flat_map(|program| program.sites()) {
        let Some(name) = site
            .entry
            .says
            .clone()
            .filter(|_| site.entry.mode != Mode::Stop)
        else {
            continue;
        };
        let key = line_key(Some(&name));
        let named = Named {
            name,
            file: site.entry.file.clone(),
            line: Some(site.entry.line as usize),
        };
        if let Some(finding) = dialogue.of_site(site, &named) {
            findings.push(finding);
            told.insert(key);
        }
        lines.entry(key).or_insert(named);
    }
    // Without such a path, a game has subtitles and no voices.
    if let Some(first) = dialogue.spoken.first() {
        let is_missing = |(key, _): &(&u64, _)| {
            !told.contains(key)
                && !dialogue.stems.contains(key)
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
    fn new(catalog: &'a Catalog) -> Self {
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
                .flat_map(Asset::row_names)
                .map(|name| line_key(Some(name)))
                .collect(),
        }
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
                !self.stems.contains(&key)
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
