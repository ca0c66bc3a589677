//! Follows the catalog's files, and tells the editor's own changes from those made by hand.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use tagtone::Monitor;
use tagtone::tools::{Document, Project, Report, Survey, editor};

use super::history::History;
use super::written::{Version, Written};
use crate::failure::{Failure, Kind};

/// The least time between two looks at the folder, while a page asks.
const GLANCE: Duration = Duration::from_millis(250);

/// The catalog as it loaded at one revision.
pub struct Sheet {
    pub survey: Arc<Survey>,
    pub revision: u64,
    /// Of the files as they are now, even if they do not load.
    report: OnceLock<Report>,
    files: Vec<Arc<Version>>,
    written: OnceLock<Written>,
}

impl Sheet {
    pub fn report(&self) -> &Report {
        self.report.get_or_init(|| self.survey.check())
    }

    pub fn written(&self) -> &Written {
        (self.written).get_or_init(|| Written::new(self.files.iter().map(|file| &**file)))
    }
}

/// A file of rules or a level, as it was last seen.
struct Seen {
    /// None if it cannot be read, or is not TOML.
    version: Option<Arc<Version>>,
    /// The revision at which it was last changed by hand.
    by_hand: u64,
}

impl Seen {
    fn text(&self) -> Option<&str> {
        self.version.as_ref().map(|version| &*version.text)
    }
}

/// Changes when anything does that the catalog is loaded from.
#[derive(PartialEq)]
struct Stamp {
    files: u64,
    packs: Vec<PathBuf>,
    pack_reloads: u64,
}

pub struct Desk {
    pub history: History,
    monitor: Arc<Monitor>,
    /// None if the catalog is embedded.
    project: Option<Project>,
    has_game: bool,
    stamp: Option<Stamp>,
    next_glance: Instant,
    revision: u64,
    seen: BTreeMap<String, Seen>,
    /// The last that loaded.
    sheet: Option<Arc<Sheet>>,
    problem: Option<String>,
}

impl Desk {
    pub const EMBEDDED: &str = "The catalog is built into the program, so it has no files to edit. \
        Give the game a catalog's folder in place of `embed!` or the starter; `tagtone init` writes one.";

    /// Without a project, for the game's own catalog. Nothing is read until a page asks.
    pub fn new(monitor: Arc<Monitor>, project: Option<Project>) -> Self {
        // From the clock, so that what a page saw before a restart is older than all of this run.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            history: History::default(),
            has_game: project.is_none(),
            project: project.or_else(|| monitor.catalog_folder().map(Project::new)),
            monitor,
            stamp: None,
            next_glance: Instant::now(),
            revision: now.as_micros() as u64,
            seen: BTreeMap::new(),
            sheet: None,
            problem: None,
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Why the files do not load now.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    pub fn sheet(&self) -> Result<Arc<Sheet>, Failure> {
        let failure = || Kind::Invalid.because(self.problem().unwrap_or_default());
        self.sheet.clone().ok_or_else(failure)
    }

    pub fn project(&self) -> Result<Project, Failure> {
        let failure = || Kind::ReadOnly.because(Self::EMBEDDED);
        self.project.clone().ok_or_else(failure)
    }

    /// Looks, unless it has just now.
    pub fn glance(&mut self) {
        if Instant::now() >= self.next_glance {
            self.look();
        }
    }

    /// Loads the catalog anew if anything has changed.
    pub fn look(&mut self) {
        let (began, packs) = (Instant::now(), self.monitor.packs());
        let audio = self.monitor.audio().filter(|_| !packs.is_empty());
        let stamp = Some(Stamp {
            files: self.project.as_ref().map_or(0, Project::fingerprint),
            pack_reloads: audio.map_or(0, |audio| audio.stats().reloads),
            packs,
        });
        // However many files there are, listing them takes a small share of the time.
        self.next_glance = Instant::now() + GLANCE.max(20 * began.elapsed());
        if self.stamp != stamp {
            self.stamp = stamp;
            self.load();
        }
    }

    fn load(&mut self) {
        self.revision += 1;
        if let Some(project) = &self.project {
            let names = [project.rule_files(), editor::level_files(project)].concat();
            let seen = names.into_iter().map(|name| {
                let file = project.edit(&name).ok();
                let text = file.as_ref().map(Document::text);
                let same = self.seen.remove(&name).filter(|seen| seen.text() == text);
                let new = || Seen {
                    version: text.map(|text| Arc::new(Version::new(&name, text))),
                    by_hand: self.revision,
                };
                let seen = same.unwrap_or_else(new);
                (name, seen)
            });
            self.seen = seen.collect();
        }
        let survey = match &self.project {
            Some(project) if !self.has_game => project.survey(),
            _ => Survey::of_game(&self.monitor),
        };
        self.problem = survey.as_ref().err().map(ToString::to_string);
        let files = self.seen.values().filter_map(|seen| seen.version.clone());
        let loaded = (survey.ok()).map(|survey| (Arc::new(survey), self.revision, files.collect()));
        let last = self.sheet.take();
        let last = last.map(|last| (last.survey.clone(), last.revision, last.files.clone()));
        self.sheet = loaded.or(last).map(|(survey, revision, files)| {
            Arc::new(Sheet {
                survey,
                revision,
                report: OnceLock::new(),
                files,
                written: OnceLock::new(),
            })
        });
    }

    /// Whether someone who saw this revision knows of all that was done by hand to give the text.
    pub fn is_known(&self, name: &str, text: &str, revision: u64) -> bool {
        let seen = self.seen.get(name);
        seen.is_some_and(|seen| seen.by_hand <= revision && seen.text() == Some(text))
    }

    /// Writes a file that held `before`, or did not exist.
    pub fn save(
        &mut self,
        name: &str,
        before: Option<&str>,
        mut document: Document,
        save: fn(&mut Document) -> Result<(), tagtone::Error>,
    ) -> Result<(), Failure> {
        let folder = self.project()?.folder().canonicalize().unwrap_or_default();
        // A level that is new may be in a folder that is a link.
        let path = folder.join(name);
        let real = path.ancestors().find_map(|part| part.canonicalize().ok());
        if real.is_some_and(|real| !real.starts_with(&folder)) {
            let message =
                format!("`{name}` is a link that leads out of the catalog: edit it by hand.");
            return Err(Kind::Invalid.because(message));
        }
        if let Err(error) = save(&mut document) {
            let now = self.project()?.edit(name).ok();
            return Err(match now.as_ref().map(Document::text) == before {
                true => error.into(),
                false => changed_by_hand(name),
            });
        }
        let by_hand = self.seen.get(name).map_or(0, |seen| seen.by_hand);
        let version = Some(Arc::new(Version::new(name, document.text())));
        self.seen.insert(name.to_owned(), Seen { version, by_hand });
        self.note_write();
        Ok(())
    }

    /// A file's times are too coarse to tell two quick writes apart.
    pub fn note_write(&mut self) {
        self.stamp = None;
        self.look();
    }
}

pub fn changed_by_hand(name: &str) -> Failure {
    Kind::Conflict.because(format!(
        "`{name}` has been changed outside the editor meanwhile, so it is left as it is."
    ))
}
