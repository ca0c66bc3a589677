//! Which sounds a part of the catalog can play, for preloading.

use std::sync::Arc;

use foldhash::HashSet;
use tagtone_registry::Tag;

use super::{Catalog, Level, Locales, Recordings, Source, cascade};
use crate::assets::files::File;
use crate::assets::media::{Asset, Origin};

/// Each source and each path with a placeholder counts once: thousands of speakers or rules may share
/// one with thousands of files.
fn distinct_assets<'a>(
    sources: impl Iterator<Item = &'a Arc<Source>>,
    choose: impl Fn(&'a Recordings) -> Vec<&'a Arc<File>>,
) -> impl Iterator<Item = Asset> {
    let (mut seen, mut chosen) = (HashSet::default(), HashSet::default());
    let sources = sources.filter(move |source| seen.insert(Arc::as_ptr(source)));
    sources
        .flat_map(|source| &source.layers)
        .flat_map(move |layer| {
            layer.assets(|recordings| {
                match chosen.insert((std::ptr::from_ref(recordings), layer.stream)) {
                    true => choose(recordings),
                    false => Vec::new(),
                }
            })
        })
}

impl Catalog {
    /// Every sound that a rule or a playlist can play, in any locale, and the responses. Some come several times.
    pub fn assets(&self) -> impl Iterator<Item = Asset> {
        let responses =
            (self.responses.iter()).map(|file| Asset::new(Origin::File(file.clone()), None));
        distinct_assets(self.all_sources(), |recordings| {
            recordings.files.iter().collect()
        })
        .chain(responses)
    }

    /// The same in one locale.
    #[cfg(feature = "tools")]
    pub fn assets_in(&self, locales: &Locales) -> Vec<Asset> {
        self.in_locale(self.all_sources(), true, locales)
    }

    fn all_sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        let tracks = self
            .playlists
            .iter()
            .flat_map(|playlist| playlist.sections())
            .filter_map(|section| section.settings.source.as_ref());
        self.sources.values().chain(tracks)
    }

    /// The sounds of every rule and playlist that has all these tags, and of the overrides of the
    /// program's sites that have them. All of a game's lines would fill the memory, so they need a tag.
    pub fn assets_with(&self, tags: &[Tag], locales: &Locales) -> Vec<Asset> {
        self.in_locale(self.sources_with(tags), !tags.is_empty(), locales)
    }

    fn in_locale<'a>(
        &self,
        sources: impl Iterator<Item = &'a Arc<Source>>,
        has_lines: bool,
        locales: &Locales,
    ) -> Vec<Asset> {
        let choose = |recordings: &'a Recordings| match has_lines || !recordings.template.has_line()
        {
            true => recordings.of_all(self.fallbacks(locales.voices.as_ref())),
            false => Vec::new(),
        };
        distinct_assets(sources, choose).collect()
    }

    /// The sounds of the level's speakers, and of its `preload`.
    pub fn assets_of(&self, level: &Level, locales: &Locales) -> Vec<Asset> {
        let speakers = level.speakers.iter().filter_map(|speaker| {
            let query = cascade::Query {
                site: Some(speaker.id),
                written: &speaker.tags,
                with: &[],
                surrounding: [&[], &[]],
            };
            self.cascade(query).source_rule()?.source.as_ref()
        });
        let listed = level
            .preload
            .iter()
            .flat_map(|tags| self.sources_with(tags));
        [
            self.in_locale(speakers, false, locales),
            self.in_locale(listed, true, locales),
        ]
        .concat()
    }

    fn sources_with<'a>(&'a self, tags: &'a [Tag]) -> impl Iterator<Item = &'a Arc<Source>> {
        let has_all = move |own: &[Tag]| tags.iter().all(|tag| own.contains(tag));
        let sites = self.tables.site.iter().filter_map(move |(name, ..)| {
            let site = self.overrides.get(&name.id)?;
            let written = || {
                tagtone_registry::registry()
                    .get(name.id)
                    .map(|site| site.written_tags())
            };
            has_all(site.retag.as_deref().or_else(written).unwrap_or_default())
                .then_some(&site.rule)
        });
        let rules = self
            .rules
            .iter()
            .filter(move |rule| has_all(rule.tags()))
            .chain(sites);
        let playlists = self
            .playlists
            .iter()
            .flat_map(|playlist| playlist.sections())
            .map(|section| &section.settings)
            .filter(move |settings| has_all(&settings.tags));
        let sources = rules
            .map(|rule| &rule.source)
            .chain(playlists.map(|settings| &settings.source))
            .flatten();
        sources
            .flat_map(|source| [Some(source), source.on_stop.as_ref()])
            .flatten()
    }
}
