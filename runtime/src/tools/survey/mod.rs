//! A catalog and a game's sites, loaded once to answer an editor's many questions.

mod audition;
mod sites;
mod sounds;

use std::fmt;
use std::sync::OnceLock;

pub use sites::{Reach, SiteState, rivals, said_by};
pub use sounds::Waveform;
use tagtone_registry::{Tag, hash};

use super::{Explanation, Program, Project, Question, Report, explain};
use crate::assets::files::{Files, Folder};
use crate::audio::Monitor;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Error};

/// A catalog as its files were at one moment, with the game's sites.
///
/// ```
/// use tagtone::tools::{Question, Survey};
///
/// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
/// let monitor = audio.monitor();
/// let survey = Survey::of_game(&monitor)?;
/// assert!(survey.explain(&Question::new("GUI BUTTON OK"))?.is_bound());
///
/// survey.audition_sound(&monitor, "builtin:laser")?;
/// renderer.render(&mut [0.0; 512]);
/// assert_eq!(audio.voices()[0].file, "builtin:laser");
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Survey {
    project: Project,
    pub(super) catalog: Catalog,
    pub(super) program: Option<Program>,
    sites: OnceLock<Vec<SiteState>>,
}

impl Project {
    /// Loads the catalog, and the sites of its `events.toml` if it has one.
    ///
    /// # Errors
    /// If either does not load.
    pub fn survey(&self) -> Result<Survey, Error> {
        let program = self.events()?;
        Ok(Survey {
            project: Self {
                is_surveyed: true,
                ..self.clone()
            },
            catalog: self.recipe(program.as_ref())?.load()?,
            program,
            sites: OnceLock::new(),
        })
    }

    /// A number that changes when a file in the folder does. No file is opened for it.
    pub fn fingerprint(&self) -> u64 {
        let files = Folder::new(&self.folder).list().unwrap_or_default();
        let marks = (files.iter()).map(|file| hash::chain(hash::text(&file.path), file.version));
        marks.fold(0, u64::wrapping_add)
    }
}

impl Survey {
    /// Loads a running game's catalog anew, be it embedded or not, with the packs that the game
    /// has now and this program's own sites.
    ///
    /// # Errors
    /// If the catalog does not load, or the engine has closed.
    pub fn of_game(monitor: &Monitor) -> Result<Self, Error> {
        let recipe = monitor.recipe();
        let recipe = recipe.ok_or_else(|| Diagnostic::invalid("the game's audio has closed"))?;
        let mut project = Project::new(recipe.folder.clone().unwrap_or_default());
        project.packs.clone_from(&recipe.packs);
        project.running = Some(recipe);
        project.survey()
    }

    /// As [`Project::explain`].
    ///
    /// # Errors
    /// If the question names no tags and no known site.
    pub fn explain(&self, question: &Question) -> Result<Explanation, Error> {
        explain::explain(&self.catalog, self.program.as_ref(), question)
    }

    /// As [`Project::check`], on the files as they are now. A sound is decoded only when it is new or
    /// has changed, and on this thread alone.
    pub fn check(&self) -> Report {
        self.project.check()
    }

    /// Every declared tag with its weight, in no order.
    pub fn weights(&self) -> impl Iterator<Item = (Tag, u32)> {
        self.catalog.weights.iter()
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Survey").field(&self.project).finish()
    }
}
