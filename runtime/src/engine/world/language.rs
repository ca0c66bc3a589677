//! The languages of the voices and the subtitles.

use crate::catalog::tables::Locale;
use crate::catalog::{Catalog, Locales};
use crate::command::LocaleChange;
use crate::sys::log;

#[derive(Default)]
pub(crate) struct Language {
    pub locales: Locales,
    /// Until they have been looked for in a catalog that is not about to be replaced.
    unchecked: Vec<Locale>,
    warned: Option<Locale>,
}

impl Language {
    /// Returns whether the voices have another.
    pub fn change(&mut self, change: LocaleChange) -> bool {
        let before = self.locales.voices.clone();
        let Locales { voices, subtitles } = &mut self.locales;
        for (locale, name) in [
            (&mut *voices, change.voices),
            (&mut *subtitles, change.subtitles),
        ] {
            let new = name
                .map(|name| Locale::new(&name))
                .filter(|new| new != locale);
            if let Some(new) = new {
                self.unchecked.extend(new.clone());
                *locale = new;
            }
        }
        *voices != before
    }

    /// Warns of a locale of which a catalog with dialogue has nothing.
    pub fn check(&mut self, catalog: &Catalog) {
        for locale in self.unchecked.drain(..) {
            let mut known = catalog.locales().chain([&catalog.locale]);
            let is_known = known.any(|known| locale.and_broader().any(|name| name == known.name()));
            if !is_known
                && catalog.locales().next().is_some()
                && self.warned.replace(locale.clone()).as_ref() != Some(&locale)
            {
                log::warn(format_args!(
                    "the catalog has no recording and no text in the locale `{locale}`, so `{}` stands in",
                    catalog.locale
                ));
            }
        }
    }
}
