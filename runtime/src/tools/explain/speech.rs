//! The files and the text that an event comes to in a locale.

use std::sync::Arc;

use crate::assets::media::Origin;
use crate::catalog::{Catalog, Locales, Source};
use crate::diagnostic::escaped;
use crate::fire::firing::Firing;

#[derive(Default)]
pub(super) struct Speech {
    pub files: Vec<String>,
    /// From the table, for the first of the files.
    pub subtitle: Option<Arc<str>>,
    pub notes: Vec<String>,
}

pub(super) fn of(
    source: Option<&Arc<Source>>,
    firing: &Firing,
    locales: &Locales,
    catalog: &Catalog,
) -> Speech {
    let (line, mut speech) = (firing.line.as_deref(), Speech::default());
    if let Some(locale) = &locales.voices
        && !catalog.knows(locale)
    {
        let note = format!("nothing is in `{locale}`, so this is `{}`", catalog.locale);
        speech.notes.push(note);
    }
    let Some(source) = source else {
        return speech;
    };
    if let Some(path) = source
        .layers
        .iter()
        .flat_map(|layer| layer.spoken())
        .next()
        .filter(|_| line.is_none())
    {
        speech.notes.push(format!(
            "`{}` needs the event's line, which `--line` gives",
            path.pattern
        ));
    }
    let cast = match catalog.cast(source.clone(), line, locales) {
        Ok(cast) => cast,
        Err(why) => {
            speech.notes.extend(
                line.and(why.problem(line))
                    .map(|problem| problem.message().to_owned()),
            );
            return speech;
        }
    };
    for asset in cast.assets() {
        match asset.origin {
            Origin::Silence(frames) => {
                let seconds = frames as f64 / f64::from(Origin::SILENCE_RATE);
                speech.notes.push(format!(
                    "the line has no recording, so it is silent for {seconds:.1} s"
                ));
            }
            _ => speech.files.push(asset.name()),
        }
    }
    let firsts = cast
        .layers
        .iter()
        .filter_map(|layer| layer.variations.first());
    speech.subtitle = catalog.subtitle(firsts, line, locales).cloned();
    speech.notes.extend(
        speech
            .subtitle
            .as_ref()
            .map(|text| format!("its subtitle is \"{}\"", escaped(text))),
    );
    speech
}
