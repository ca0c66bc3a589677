//! The catalog that is in force, and its replacement by a reload or a change of packs.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use super::jobs::{Job, Loader};
use super::report::Stats;
use crate::catalog::{Catalog, Recipe};
use crate::command::Reloaded;
use crate::reload::Watcher;
use crate::sys::log;

pub(crate) struct Catalogs {
    pub(super) current: Arc<Catalog>,
    recipe: Recipe,
    watcher: Option<Arc<Watcher>>,
    /// The monitors' watcher, if the game has none.
    borrowed: Weak<Watcher>,
    /// How many changes of packs are loading.
    awaited: usize,
    last_refusal: Option<String>,
}

impl Catalogs {
    pub fn new(catalog: Catalog, recipe: Recipe, watcher: Option<Watcher>) -> Self {
        Self {
            current: Arc::new(catalog),
            recipe,
            watcher: watcher.map(Arc::new),
            borrowed: Weak::new(),
            awaited: 0,
            last_refusal: None,
        }
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The watcher that hot reload has now.
    pub fn watcher(&self) -> Option<Arc<Watcher>> {
        self.watcher.clone().or_else(|| self.borrowed.upgrade())
    }

    /// Keeps a monitor's watcher up with the packs, for as long as it lives.
    pub fn borrow_watcher(&mut self, watcher: &Arc<Watcher>) {
        watcher.follow(&self.recipe);
        self.borrowed = Arc::downgrade(watcher);
    }

    pub(super) fn change_packs(&mut self, packs: Vec<PathBuf>, loader: &mut dyn Loader) {
        self.recipe.packs = packs;
        self.watcher()
            .inspect(|watcher| watcher.follow(&self.recipe));
        loader.submit(Job::Catalog(Box::new(self.recipe.clone())));
        self.awaited += 1;
    }

    /// The job of a change of packs is done.
    pub(super) fn packs_loaded(&mut self) {
        self.awaited -= 1;
    }

    /// Whether no other catalog is on its way.
    pub(super) fn is_settled(&self) -> bool {
        self.awaited == 0
    }

    /// Returns whether it is now the one in force.
    pub(super) fn offer(&mut self, reloaded: Reloaded, stats: &mut Stats) -> bool {
        match reloaded.catalog {
            _ if reloaded.packs != self.recipe.packs => false,
            Ok(catalog) => {
                stats.reloads += 1;
                catalog.report_problems(Some(&self.current));
                (self.current, self.last_refusal) = (Arc::new(catalog), None);
                true
            }
            Err(error) => {
                let message =
                    format!("the catalog did not load, so the last good one stays\n{error}");
                if self.last_refusal.as_ref() != Some(&message) {
                    stats.failed_reloads += 1;
                    log::warn(&message);
                }
                self.last_refusal = Some(message);
                false
            }
        }
    }
}

impl Drop for Catalogs {
    /// A monitor may outlive the engine.
    fn drop(&mut self) {
        self.watcher().inspect(|watcher| watcher.close());
    }
}
