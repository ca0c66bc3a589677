//! Which level is loaded, and which file of geometry.

use std::sync::Arc;

use crate::assets::files::FileId;
use crate::catalog::{Catalog, Level, level_key};
use crate::diagnostic::did_you_mean;
use crate::engine::jobs::{Job, Loader};
use crate::sys::log;

#[derive(Default)]
pub(super) struct LoadedLevel {
    key: Option<String>,
    /// As the game wrote it, until it has been looked for in a catalog that is not about to be replaced.
    unchecked: Option<String>,
    geometry: Option<FileId>,
    /// Counts the requests for geometry. Only the last one's answer is taken.
    requests: u64,
    is_loading: bool,
}

impl LoadedLevel {
    /// An empty name only unloads.
    pub fn change(&mut self, name: &str) {
        *self = Self {
            key: Some(level_key(name)),
            unchecked: (!name.is_empty()).then(|| name.into()),
            requests: self.requests,
            ..Self::default()
        };
    }

    /// None also if a reload has taken the level's file away.
    pub fn of<'a>(&self, catalog: &'a Catalog) -> Option<&'a Level> {
        catalog.levels.get(self.key.as_ref()?)
    }

    #[cfg(feature = "tools")]
    pub fn key(&self, catalog: &Catalog) -> Option<String> {
        self.of(catalog).and(self.key.clone())
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    pub fn check_name(&mut self, catalog: &Catalog) {
        if let Some(name) = self.unchecked.take().filter(|_| self.of(catalog).is_none()) {
            let mend = did_you_mean(&level_key(&name), catalog.levels.keys().map(String::as_str));
            let mend = mend.unwrap_or_else(|| format!("add `levels/{name}.toml` to the catalog"));
            log::warn(format_args!(
                "there is no level `{name}`, so none is loaded: {mend}"
            ));
        }
    }

    /// Asks for the level's geometry if that is another file now. Returns whether it has none any more.
    pub fn follow(&mut self, catalog: &Arc<Catalog>, loader: &mut dyn Loader) -> bool {
        let file = self.of(catalog).and_then(|level| level.geometry.clone());
        let id = file.as_ref().map(|file| file.id);
        if std::mem::replace(&mut self.geometry, id) == id {
            return false;
        }
        (self.requests, self.is_loading) = (self.requests + 1, file.is_some());
        if let Some(file) = file {
            loader.submit(Job::Model {
                number: self.requests,
                file,
                catalog: catalog.clone(),
            });
        }
        id.is_none()
    }

    /// Returns whether this answer is the one that was awaited.
    pub fn take_answer(&mut self, number: u64) -> bool {
        number == self.requests && std::mem::take(&mut self.is_loading)
    }
}
