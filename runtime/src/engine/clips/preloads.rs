//! The files that the game and its level want in memory, whatever catalog is in force.

use foldhash::{HashMap, HashSet};
use tagtone_registry::Tag;

use super::ClipCache;
use crate::assets::media::{Asset, AssetId};
use crate::catalog::tables::TagSet;
use crate::catalog::{Catalog, Locales};
use crate::command::Progress;
use crate::engine::jobs::Loader;
use crate::sys::log;
use crate::units::Rate;

/// What tells the files of a set of tags.
pub(crate) type Repertoire<'a> = (&'a Catalog, &'a Locales);

/// The files of one set of tags, or of the level.
#[derive(Default)]
struct Preload {
    assets: Vec<Asset>,
    /// How many of them have been asked for.
    requested: usize,
    /// The indices of those that are loading.
    loading: Vec<usize>,
    progress: Vec<Progress>,
}

impl Preload {
    fn restart(&mut self, mut assets: Vec<Asset>) {
        let mut seen = HashSet::default();
        assets.retain(|asset| seen.insert(asset.id()));
        (self.assets, self.requested, self.loading) = (assets, 0, Vec::new());
    }

    fn left(&self) -> usize {
        self.assets.len() - self.requested + self.loading.len()
    }
}

impl Drop for Preload {
    /// A loading screen must not wait for a level that is no longer wanted.
    fn drop(&mut self) {
        self.progress.iter().for_each(|progress| progress.set(0, 0));
    }
}

pub(crate) struct Preloads {
    by_tags: Vec<(TagSet, Preload)>,
    level: Preload,
    /// Those that wait for all of them.
    progress: Vec<Progress>,
    /// How many files may load at once. More would hold up sounds that are needed now.
    at_once: usize,
    is_busy: bool,
    /// The size of each file that has been loaded for them.
    sizes: HashMap<AssetId, usize>,
    has_warned: bool,
}

impl Preloads {
    pub fn new(at_once: usize) -> Self {
        Self {
            by_tags: Vec::new(),
            level: Preload::default(),
            progress: Vec::new(),
            at_once,
            is_busy: false,
            sizes: HashMap::default(),
            has_warned: false,
        }
    }

    pub fn add(&mut self, tags: &[Tag], (catalog, locales): Repertoire, progress: Progress) {
        let tags: TagSet = tags.iter().copied().collect();
        let known = self.by_tags.iter().position(|known| known.0 == tags);
        let index = known.unwrap_or_else(|| {
            self.by_tags.push((tags, Preload::default()));
            self.by_tags.len() - 1
        });
        let (tags, preload) = &mut self.by_tags[index];
        if preload.left() == 0 {
            preload.restart(catalog.assets_with(tags, locales));
        }
        preload.progress.push(progress);
        self.is_busy = true;
    }

    /// Ends the preloads that have at least these tags, and unloads the files of such rules that
    /// neither another preload nor the level has.
    pub fn remove(&mut self, tags: &[Tag], (catalog, locales): Repertoire, cache: &mut ClipCache) {
        let tags: TagSet = tags.iter().copied().collect();
        self.by_tags.retain(|(own, _)| !tags.is_within(own));
        self.unload(&catalog.assets_with(&tags, locales), cache);
    }

    fn unload(&mut self, assets: &[Asset], cache: &mut ClipCache) {
        let kept = self.keep_sizes();
        cache.unload(assets.iter().map(Asset::id).filter(|id| !kept.contains(id)));
    }

    /// Unloads what only the last level had.
    pub fn change_level(&mut self, assets: Vec<Asset>, progress: Progress, cache: &mut ClipCache) {
        let left = std::mem::take(&mut self.level);
        self.level.restart(assets);
        self.level.progress.push(progress);
        self.unload(&left.assets, cache);
    }

    /// Loads all of them as the new catalog has them. `level` is its files of the level.
    pub fn follow(&mut self, (catalog, locales): Repertoire, level: Vec<Asset>) {
        for (tags, preload) in &mut self.by_tags {
            preload.restart(catalog.assets_with(tags, locales));
        }
        self.level.restart(level);
        self.keep_sizes();
    }

    pub fn follow_locale(&mut self, sounds: Repertoire, level: Vec<Asset>, cache: &mut ClipCache) {
        let before = Vec::from_iter(self.all().flat_map(|preload| &preload.assets).cloned());
        self.follow(sounds, level);
        self.unload(&before, cache);
    }

    pub fn watch(&mut self, progress: Progress) {
        self.progress.push(progress);
        self.is_busy = true;
    }

    fn all(&self) -> impl Iterator<Item = &Preload> {
        self.by_tags
            .iter()
            .map(|(_, preload)| preload)
            .chain([&self.level])
    }

    /// After a change of what is wanted. Returns all that is.
    fn keep_sizes(&mut self) -> HashSet<AssetId> {
        let wanted: HashSet<_> = self
            .all()
            .flat_map(|preload| &preload.assets)
            .map(Asset::id)
            .collect();
        self.sizes.retain(|id, _| wanted.contains(id));
        self.is_busy = true;
        wanted
    }

    /// Asks for the next files. The level's wait while its geometry loads.
    pub fn advance(
        &mut self,
        cache: &mut ClipCache,
        level_waits: bool,
        output: Rate,
        loader: &mut dyn Loader,
    ) {
        if !std::mem::replace(&mut self.is_busy, false) {
            return;
        }
        let mut room = self.at_once;
        let level = Some(&mut self.level).filter(|_| !level_waits);
        for preload in self
            .by_tags
            .iter_mut()
            .map(|(_, preload)| preload)
            .chain(level)
        {
            let mut is_loading = |asset: &Asset| {
                let size = cache.preload(asset, output, loader);
                self.sizes.extend(size.map(|size| (asset.id(), size)));
                size.is_none()
            };
            preload
                .loading
                .retain(|&index| is_loading(&preload.assets[index]));
            while preload.loading.len() < room
                && let Some(asset) = preload.assets.get(preload.requested)
            {
                preload
                    .loading
                    .extend(is_loading(asset).then_some(preload.requested));
                preload.requested += 1;
            }
            room = room.saturating_sub(preload.loading.len());
            let (left, total) = (preload.left(), preload.assets.len());
            preload
                .progress
                .iter()
                .for_each(|progress| progress.set(total - left, total));
            preload.progress.retain(|_| left > 0);
            self.is_busy |= left > 0;
        }
        let left: usize = self.all().map(Preload::left).sum();
        let total: usize = self.all().map(|preload| preload.assets.len()).sum();
        self.progress
            .iter()
            .for_each(|progress| progress.set(total - left, total));
        self.progress.retain(|_| left > 0);
        self.is_busy |= level_waits;
        if !self.is_busy {
            self.check_budget(cache.budget());
        }
    }

    fn check_budget(&mut self, budget: usize) {
        let bytes: usize = self.sizes.values().sum();
        if !std::mem::replace(&mut self.has_warned, bytes > budget) && bytes > budget {
            let [bytes, budget] = [bytes, budget].map(|bytes| bytes as f64 / f64::from(1 << 20));
            log::warn(format_args!(
                "the preloaded sounds take {bytes:.1} MiB, and the memory budget is {budget:.1} MiB, so some will load again when they play: preload fewer, or raise `Builder::memory_budget`"
            ));
        }
    }
}
