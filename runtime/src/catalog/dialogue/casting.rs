//! What a line sounds as, and what it reads as, in the languages that the player has chosen.

use std::sync::Arc;

use crate::assets::media::{Asset, Origin, Trim};
use crate::catalog::Catalog;
use crate::catalog::recordings::{Recordings, line_key};
use crate::catalog::source::{Choice, Layer, Source};
use crate::catalog::tables::Locale;
use crate::diagnostic::{Diagnostic, code, escaped};
use crate::fire::event::LINE_BYTES;
use crate::limits;

/// Characters a second, for a line that has no recording.
const READING: usize = 15;
/// The least and the most seconds of that.
const READING_TIME: [usize; 2] = [1, 600];

/// The languages that the game has chosen.
#[derive(Clone, Default)]
pub(crate) struct Locales {
    /// Else `world.locale`.
    pub voices: Option<Locale>,
    /// Else as the voices.
    pub subtitles: Option<Locale>,
}

/// Why there is nothing to play.
pub(crate) enum Speechless {
    TooLong,
    Unknown,
    /// The event has none, and this path needs one.
    NoLine(String),
    /// The catalog has told of that.
    MissingFile,
}

impl Speechless {
    pub fn problem(&self, line: Option<&str>) -> Option<Diagnostic> {
        let line = line.unwrap_or_default();
        let line = escaped(&line[..line.floor_char_boundary(LINE_BYTES)]);
        let (cause, mend) = match self {
            Self::TooLong => (
                format!("the line `{line}` goes on past {LINE_BYTES} bytes"),
                "`line` takes the name of a line, not its text",
            ),
            Self::Unknown => (
                format!("the line `{line}` has neither a recording nor a text"),
                "add its file, or its row to a table of `world.lines`",
            ),
            Self::NoLine(path) => (
                format!("an event with no `line` cannot play `{path}`"),
                "give the event `line = ..`, or give its tags another rule",
            ),
            Self::MissingFile => return None,
        };
        Some(Diagnostic::error(code::MISSING_LINE, cause).help(mend))
    }
}

impl Catalog {
    /// The locales to try, in order.
    pub fn fallbacks<'a>(
        &'a self,
        locale: Option<&'a Locale>,
    ) -> impl Iterator<Item = &'a str> + Clone {
        (locale.into_iter().flat_map(Locale::and_broader)).chain(self.locale.and_broader())
    }

    /// Every locale that has a recording or a column. Some come several times.
    pub fn locales(&self) -> impl Iterator<Item = &Locale> {
        let recorded = self
            .recordings
            .iter()
            .flat_map(|recordings| &recordings.locales);
        recorded.chain(self.texts.locales())
    }

    /// Whether anything is in this locale, or in a broader one.
    #[cfg(feature = "tools")]
    pub fn knows(&self, locale: &Locale) -> bool {
        let mut known = self.locales().chain([&self.locale]);
        known.any(|known| locale.and_broader().any(|name| name == known.name()))
    }

    /// The text of a row.
    pub fn text(&self, name: &str, locales: &Locales) -> Option<&Arc<str>> {
        let locale = locales.subtitles.as_ref().or(locales.voices.as_ref());
        self.texts.get(name, self.fallbacks(locale))
    }

    /// The row that is named as one of the files, or else the line's.
    pub fn subtitle<'a>(
        &self,
        files: impl Iterator<Item = &'a Asset>,
        line: Option<&str>,
        locales: &Locales,
    ) -> Option<&Arc<str>> {
        let names = files
            .filter(|_| !self.texts.is_empty())
            .flat_map(Asset::row_names);
        names
            .map(|name| self.text(name, locales))
            .chain(line.map(|line| self.text(line, locales)))
            .flatten()
            .next()
    }

    /// The source with the files of this line and locale in place of its placeholders. Each of its
    /// layers has something to play.
    pub fn cast(
        &self,
        source: Arc<Source>,
        line: Option<&str>,
        locales: &Locales,
    ) -> Result<Arc<Source>, Speechless> {
        if line.is_some_and(|line| line.len() > LINE_BYTES) {
            return Err(Speechless::TooLong);
        } else if !source.has_placeholders() {
            return Ok(source);
        }
        let (key, fallbacks) = (line_key(line), self.fallbacks(locales.voices.as_ref()));
        let cast = |layer: &Layer| Layer {
            variations: layer.first_assets(limits::TAKES, |recordings| {
                recordings.of(key, fallbacks.clone()).collect()
            }),
            choices: Vec::new(),
            keys: layer.keys.clone(),
            ..*layer
        };
        let mut layers = Vec::from_iter(source.layers.iter().map(cast));
        let spoken =
            || (0..layers.len()).filter_map(|at| Some((at, source.layers[at].spoken().next()?)));
        let first = spoken()
            .next()
            .filter(|_| spoken().all(|(at, _)| layers[at].variations.is_empty()));
        if let Some(((at, _), line)) = first.zip(line) {
            let text = self.text(line, locales).ok_or(Speechless::Unknown)?;
            (layers[at].variations, layers[at].trim) = (vec![reading(text)], Trim::default());
        }
        layers.retain(|layer| !layer.variations.is_empty());
        if layers.is_empty() {
            return Err(first.map_or(Speechless::MissingFile, |(_, path)| {
                Speechless::NoLine(path.pattern.clone())
            }));
        }
        Ok(Arc::new(Source {
            layers,
            on_stop: source.on_stop.clone(),
            ..*source
        }))
    }
}

impl Layer {
    /// Its paths with `{line}`.
    pub fn spoken(&self) -> impl Iterator<Item = &Recordings> {
        self.choices
            .iter()
            .filter_map(Choice::recordings)
            .filter(|recordings| recordings.template.has_line())
    }
}

/// Silence for as long as reading the text takes.
fn reading(text: &str) -> Asset {
    let [least, most] = READING_TIME.map(|seconds| seconds * READING);
    let frames = text.chars().count().clamp(least, most) * Origin::SILENCE_RATE as usize / READING;
    Asset::new(Origin::Silence(frames), None)
}
