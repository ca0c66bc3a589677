//! The level that is loaded: its geometry, and the files that it keeps in memory.

use super::Engine;
use super::jobs::Job;
use super::scenery::NamedMesh;
use crate::assets::files::FileId;
use crate::assets::media::Asset;
use crate::catalog::{Catalog, Level, level_key};
use crate::command::Progress;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::sys::log;

#[derive(Default)]
pub(super) struct Loaded {
    key: Option<String>,
    /// As the game wrote it, until it has been looked for in a catalog that is not about to be replaced.
    unchecked: Option<String>,
    geometry: Option<FileId>,
    /// The number of the request for geometry that is awaited.
    awaited: Option<u64>,
}

impl Loaded {
    /// None also if a reload has taken the level's file away.
    pub fn of<'a>(&self, catalog: &'a Catalog) -> Option<&'a Level> {
        catalog.levels.get(self.key.as_ref()?)
    }

    pub fn is_loading(&self) -> bool {
        self.awaited.is_some()
    }
}

impl Engine {
    /// An empty name only unloads.
    pub(super) fn load_level(&mut self, name: &str, progress: Progress) {
        self.level = Loaded {
            key: Some(level_key(name)),
            unchecked: (!name.is_empty()).then(|| name.into()),
            geometry: None,
            awaited: None,
        };
        self.check_level_name();
        self.preloads
            .change_level(self.level_assets(), progress, &mut self.library);
        self.scenery.leave_level();
        self.silence_speakers();
        self.follow_level();
    }

    pub(super) fn check_level_name(&mut self) {
        let name = self.level.unchecked.take_if(|_| self.catalogs_awaited == 0);
        if let Some(name) = name.filter(|_| self.level.of(&self.catalog).is_none()) {
            let mend = did_you_mean(
                &level_key(&name),
                self.catalog.levels.keys().map(String::as_str),
            );
            let mend = mend.unwrap_or_else(|| format!("add `levels/{name}.toml` to the catalog"));
            log::warn(format_args!(
                "there is no level `{name}`, so none is loaded: {mend}"
            ));
        }
    }

    pub(super) fn level_assets(&self) -> Vec<Asset> {
        let level = self.level.of(&self.catalog);
        level
            .map(|level| self.catalog.assets_of(level))
            .unwrap_or_default()
    }

    /// After a change of level or of catalog.
    pub(super) fn follow_level(&mut self) {
        let file = self
            .level
            .of(&self.catalog)
            .and_then(|level| level.geometry.clone());
        if std::mem::replace(&mut self.level.geometry, file.as_ref().map(|file| file.id))
            != self.level.geometry
        {
            self.tickets += 1;
            self.level.awaited = file.is_some().then_some(self.tickets);
            match file {
                Some(file) => self.jobs.push(Job::Model {
                    number: self.tickets,
                    file,
                    catalog: self.catalog.clone(),
                }),
                None => self.scenery.furnish(Vec::new()),
            }
        }

        self.follow_speakers();
        self.update_context();
    }

    /// `meshes` is none if the file is broken: then the last good geometry stays.
    pub(super) fn take_model(
        &mut self,
        number: u64,
        meshes: Option<Vec<NamedMesh>>,
        problems: Vec<Diagnostic>,
    ) {
        if self
            .level
            .awaited
            .take_if(|awaited| *awaited == number)
            .is_some()
        {
            problems
                .into_iter()
                .for_each(|problem| log::warn(problem.into_warning()));
            meshes
                .into_iter()
                .for_each(|meshes| self.scenery.furnish(meshes));
        }
    }
}
