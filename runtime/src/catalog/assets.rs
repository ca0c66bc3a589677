//! Which sounds a part of the catalog can play, for preloading.

use std::sync::Arc;

use foldhash::HashSet;
use tagtone_registry::Tag;

use super::{Catalog, Level, Source, cascade};
use crate::assets::media::Asset;

/// Each source counts once: thousands of speakers may share one with thousands of files.
fn distinct_assets<'a>(sources: impl Iterator<Item = &'a Arc<Source>>) -> Vec<Asset> {
    let mut seen = HashSet::default();
    let sources = sources.filter(|source| seen.insert(Arc::as_ptr(source)));
    sources
        .flat_map(|source| source.assets())
        .cloned()
        .collect()
}

impl Catalog {
    /// Every sound that a rule or a playlist can play.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let tracks = self
            .playlists
            .iter()
            .flat_map(|playlist| playlist.sections())
            .filter_map(|section| section.settings.source.as_ref());
        self.sources
            .values()
            .chain(tracks)
            .flat_map(|source| source.assets())
    }

    /// The sounds of every rule and playlist that has all these tags, and of the overrides of the
    /// program's sites that have them.
    pub fn assets_with(&self, tags: &[Tag]) -> Vec<Asset> {
        distinct_assets(self.sources_with(tags))
    }

    /// The sounds of the level's speakers, and of its `preload`.
    pub fn assets_of(&self, level: &Level) -> Vec<Asset> {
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
        distinct_assets(speakers.chain(listed))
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
