//! The sounds in memory: the clip cache, and the preloads that fill it. On the engine's thread.

mod cache;
mod generators;
mod preloads;
mod supplies;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use cache::{ClipCache, Fetched, Lease, RETRY, holders};
pub(crate) use generators::Factory;
use preloads::{Preloads, Repertoire};
pub(super) use supplies::{LiveSupply, Supplies};
use tagtone_registry::Tag;

use super::ids::SoundId;
use super::jobs::Loader;
use crate::assets::media::{Asset, AssetId, Loaded, Supply};
use crate::command::Progress;
use crate::units::{Rate, Seconds};

pub(super) struct Clips {
    pub cache: ClipCache,
    preloads: Preloads,
    /// When the files of loops and music that failed are tried next.
    retry_at: Seconds,
}

impl Clips {
    pub fn new(budget: usize, preloads_at_once: usize, supplies: Supplies) -> Self {
        Self {
            cache: ClipCache::new(budget, supplies),
            preloads: Preloads::new(preloads_at_once),
            retry_at: Seconds::ZERO,
        }
    }

    pub fn retry_at(&self) -> Seconds {
        self.retry_at
    }

    /// Returns whether it is time for that, and if so sets the next.
    pub fn take_turn_to_retry(&mut self, now: Seconds) -> bool {
        let is_due = now >= self.retry_at;
        if is_due {
            self.retry_at = now + RETRY;
        }
        is_due
    }

    /// The loops that wait for it begin in this tick.
    pub fn supply(&mut self, name: Arc<str>, supply: Result<Supply, String>, now: Seconds) {
        self.cache.supply(name, supply);
        self.retry_at = now;
    }

    /// Returns the sounds that waited. A loop or a playlist that had failed may have asked for it too.
    pub fn loaded(&mut self, id: AssetId, loaded: Loaded, now: Seconds) -> Vec<SoundId> {
        if loaded.media.is_some() {
            self.retry_at = now;
        }
        self.cache.loaded(id, loaded)
    }

    pub fn set_time(&mut self, now: Seconds) {
        self.cache.set_time(now);
    }

    pub fn preload(&mut self, tags: &[Tag], sounds: Repertoire, progress: Progress) {
        self.cache.forget_failures();
        self.preloads.add(tags, sounds, progress);
    }

    pub fn unload(&mut self, tags: &[Tag], sounds: Repertoire) {
        self.preloads.remove(tags, sounds, &mut self.cache);
    }

    /// `assets` are the new level's.
    pub fn change_level(&mut self, assets: Vec<Asset>, progress: Progress) {
        self.cache.forget_failures();
        self.preloads
            .change_level(assets, progress, &mut self.cache);
    }

    /// After a reload. `level` is the new catalog's files of the level.
    pub fn follow(&mut self, sounds: Repertoire, level: Vec<Asset>) {
        self.cache.follow(sounds.0);
        self.preloads.follow(sounds, level);
    }

    /// Loads the preloaded sounds in the new locale, and frees those of the old.
    pub fn follow_locale(&mut self, sounds: Repertoire, level: Vec<Asset>) {
        self.preloads.follow_locale(sounds, level, &mut self.cache);
    }

    /// Tells how far all preloads have come.
    pub fn watch_preloads(&mut self, progress: Progress) {
        self.preloads.watch(progress);
    }

    /// The level's files wait while its geometry loads.
    pub fn advance_preloads(&mut self, level_waits: bool, output: Rate, loader: &mut dyn Loader) {
        self.preloads
            .advance(&mut self.cache, level_waits, output, loader);
    }

    /// Refills streams and evicts clips. Last in a tick, when those who waited for a clip have it.
    pub fn tend(&mut self, loader: &mut dyn Loader) {
        self.cache.tend(loader);
    }
}
