//! Every line of dialogue, with its text and its recordings in each locale.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::tables::Locale;
use crate::tools::Survey;
use crate::tools::check::dialogue::Dialogue;

#[derive(Debug, Serialize)]
pub struct Script {
    /// `world.locale` first.
    locales: Vec<String>,
    /// Whether any rule plays `{line}`. If none does, no recording is missing.
    voiced: bool,
    /// The tables' rows in their order, and then the lines that only a site or a file names.
    pub lines: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    name: String,
    /// For each locale, its own or a broader one's. Never `world.locale`'s in its place.
    texts: Vec<Option<String>>,
    takes: Vec<Vec<String>>,
    /// Where it is named.
    pub file: String,
    line: Option<usize>,
}

pub fn script(survey: &Survey) -> Script {
    let catalog = &survey.catalog;
    let recorded = catalog.recordings.iter().flat_map(|path| &path.locales);
    // Other columns hold notes.
    let columns = catalog.texts.locales().filter(|column| column.is_code());
    let mut others = BTreeSet::from_iter(recorded.chain(columns));
    others.remove(&catalog.locale);
    let locales: Vec<&Locale> = [&catalog.locale].into_iter().chain(others).collect();

    let dialogue = Dialogue::new(catalog);
    let mut named = Vec::from_iter(dialogue.lines(survey.program.as_ref()));
    named.sort_by(|(a, first), (b, second)| {
        let rank = |key| catalog.texts.row(key).is_none();
        (rank(*a), &first.file, first.line).cmp(&(rank(*b), &second.file, second.line))
    });
    let lines = named.into_iter().map(|(key, named)| {
        let text = |locale: &&Locale| {
            catalog
                .texts
                .get(&named.name, locale.and_broader())
                .map(|text| text.to_string())
        };
        Line {
            texts: locales.iter().map(text).collect(),
            takes: (locales.iter().map(|locale| dialogue.takes(key, locale))).collect(),
            name: named.name,
            file: named.file,
            line: named.line,
        }
    });
    Script {
        lines: lines.collect(),
        locales: locales.iter().map(|locale| locale.name().into()).collect(),
        voiced: dialogue.is_voiced(),
    }
}
