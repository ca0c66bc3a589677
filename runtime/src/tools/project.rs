//! A catalog's folder, as every tool opens it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Program;
use crate::catalog::Recipe;
use crate::diagnostic::{Diagnostic, Error};

pub(super) const EVENTS: &str = "events.toml";

/// A catalog's folder with the packs over it. Each call reads the files anew.
#[derive(Clone)]
#[must_use]
pub struct Project {
    pub(super) folder: PathBuf,
    pub(super) packs: Vec<PathBuf>,
    pub(super) locales: Vec<String>,
    pub(super) progress: Arc<dyn Fn(u64, u64) + Send + Sync>,
    /// That of the game which this program is, for a survey. It knows its own files and sites.
    pub(super) running: Option<Recipe>,
    /// Whether it is a survey's, and so is checked again and again, perhaps beside a game.
    pub(super) is_surveyed: bool,
}

/// What a tool that writes files has to tell.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// What it did, a line each.
    pub done: Vec<String>,
    /// What its user should look at.
    pub warnings: Vec<Diagnostic>,
    /// What it has measured, a line each.
    pub notes: Vec<String>,
}

impl Project {
    /// The catalog in this folder, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            packs: Vec::new(),
            locales: Vec::new(),
            progress: Arc::new(|_, _| {}),
            running: None,
            is_surveyed: false,
        }
    }

    /// Lays sound packs over the catalog; later ones win. No tool edits a pack.
    pub fn packs(mut self, packs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.packs = packs.into_iter().map(Into::into).collect();
        self
    }

    /// Has [`check`](Self::check) tell of each recording and text that these locales lack.
    pub fn locales(mut self, locales: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.locales = locales.into_iter().map(Into::into).collect();
        self
    }

    /// Has long work tell how many of its steps are done, and how many there are.
    pub fn on_progress(mut self, tell: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.progress = Arc::new(tell);
        self
    }

    /// The catalog's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path of `events.toml`.
    pub fn events_path(&self) -> PathBuf {
        self.folder.join(EVENTS)
    }

    /// What `events.toml` lists, if there is one.
    pub(super) fn events(&self) -> Result<Option<Program>, Error> {
        if self.running.is_some() {
            return Ok(Some(Program {
                dump: tagtone_registry::registry().dump(),
                ..Program::default()
            }));
        }
        let path = self.events_path();
        path.exists().then(|| Program::read(&path)).transpose()
    }

    /// The game's weights are known only from its `events`; the standard ones lie under them.
    pub(super) fn recipe(&self, events: Option<&Program>) -> Result<Recipe, Error> {
        if let Some(recipe) = &self.running {
            return Ok(recipe.clone());
        }
        // A game would look in other places too. A tool must not work on a folder it was not given.
        if !self.folder.is_dir() {
            let shown = self.folder.display();
            let mend = match self.folder.exists() {
                true => "that is a file: name the folder that holds the TOML files",
                false => "name it with `--catalog`, or write one with `tagtone init`",
            };
            let message = format!("the catalog folder `{shown}` was not found");
            return Err(Diagnostic::invalid(message).help(mend).into());
        }
        let mut weights = tagtone_registry::registry().weights().clone();
        for (tag, weight) in events.iter().flat_map(|events| events.dump.weights.iter()) {
            weights.set(tag, weight);
        }
        let mut recipe = Recipe::new((&self.folder).into(), weights)?;
        recipe.packs.clone_from(&self.packs);
        Ok(recipe)
    }

    /// The path within the catalog of a file or folder that exists there.
    pub(super) fn path_within(&self, path: &Path) -> Option<String> {
        let (path, folder) = (path.canonicalize().ok()?, self.folder.canonicalize().ok()?);
        let inner = path.strip_prefix(folder).ok()?.to_string_lossy();
        Some(crate::assets::files::Index::tidy(&inner))
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project")
            .field("folder", &self.folder)
            .field("packs", &self.packs)
            .finish_non_exhaustive()
    }
}

/// "1 site", "2 sites".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
