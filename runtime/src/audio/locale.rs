//! The game's choice of language.

use super::Audio;
use crate::command::{Command, LocaleChange, Progress};

impl Audio {
    /// Chooses the language of the voices, such as `"fr-CA"`. What that lacks is taken from `fr`, and
    /// then from the catalog's `world.locale`, for which `""` stands. Sounds that have begun go on.
    ///
    /// The result tells how far the [preloaded](Self::preload) files have loaded in the new language.
    ///
    /// ```
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// audio.set_locale("fr-CA");
    /// audio.set_subtitle_locale(Some("de"));
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn set_locale(&self, locale: &str) -> Progress {
        let progress = Progress::of(&self.0.life);
        let change = LocaleChange {
            voices: Some(locale.to_owned()),
            subtitles: None,
        };
        self.send(Command::Locale(change, progress.clone()));
        progress
    }

    /// Chooses the language of the subtitles. With `None`, the default, it is that of the voices.
    pub fn set_subtitle_locale(&self, locale: Option<&str>) {
        let change = LocaleChange {
            voices: None,
            subtitles: Some(locale.unwrap_or_default().to_owned()),
        };
        self.send(Command::Locale(change, Progress::new()));
    }
}
