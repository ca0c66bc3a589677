//! All that one editor knows, shared by the threads that answer its requests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tagtone::tools::Project;
use tagtone::{Audio, Monitor};

use crate::catalog::{Desk, Sheet};
use crate::failure::Failure;
use crate::feed::Feed;
use crate::holds::Holds;
use crate::lock;
use crate::probes::Probes;

/// The bytes of one upload: three minutes of a CD.
pub const UPLOAD_LIMIT: usize = 32 << 20;
/// The files of one drop, which the page counts before it sends any.
const DROP_LIMIT: usize = 1_000;

pub struct Session {
    pub monitor: Arc<Monitor>,
    pub feed: Mutex<Feed>,
    pub holds: Mutex<Holds>,
    pub probes: Mutex<Probes>,
    pub has_game: bool,
    /// Absolute. None if the catalog is embedded.
    pub folder: Option<PathBuf>,
    desk: Mutex<Desk>,
    run: u64,
    title: String,
}

impl Session {
    pub fn of_game(audio: &Audio) -> Self {
        Self::new(audio, None)
    }

    pub fn of_project(project: Project, audio: &Audio) -> Self {
        Self::new(audio, Some(project))
    }

    fn new(audio: &Audio, project: Option<Project>) -> Self {
        let monitor = Arc::new(audio.monitor());
        monitor.watch_catalog();
        let (folder, has_game) = (monitor.catalog_folder(), project.is_none());
        let named = match has_game {
            true => std::env::current_exe().ok(),
            false => folder.clone(),
        };
        let title = named.as_deref().and_then(Path::file_stem);
        let desk = Desk::new(monitor.clone(), project);
        Self {
            feed: Mutex::new(Feed::new(audio.subscribe(&[]))),
            title: title.unwrap_or_default().to_string_lossy().into_owned(),
            run: desk.revision(),
            desk: Mutex::new(desk),
            holds: Mutex::default(),
            probes: Mutex::default(),
            monitor,
            has_game,
            folder,
        }
    }

    /// The catalog's files, as of a moment ago.
    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        let mut desk = lock(&self.desk);
        desk.glance();
        desk
    }

    pub fn sheet(&self) -> Result<Arc<Sheet>, Failure> {
        self.desk().sheet()
    }

    /// Keeps up with the engine, whether or not a page asks.
    pub fn attend(&self) {
        if self.has_game {
            let mut feed = lock(&self.feed);
            feed.follow(self.reloads());
            feed.take_notices();
        }
        lock(&self.holds).sweep(&self.monitor);
        // A request that has them is feeding one, and must not hold up the feed.
        if let Ok(mut probes) = self.probes.try_lock() {
            probes.listen(&self.monitor);
        }
    }

    fn reloads(&self) -> u64 {
        let audio = self.monitor.audio();
        audio.map_or(0, |audio| audio.stats().reloads)
    }

    pub fn status(&self) -> Value {
        let (reloads, held) = (self.reloads(), lock(&self.holds).to_json());
        let desk = self.desk();
        let (undo, redo) = desk.history.labels();
        json!({
            "run": self.run.to_string(),
            "title": self.title,
            "game": self.has_game,
            "folder": self.folder.as_deref().map(Path::to_string_lossy),
            "readOnly": self.folder.is_none().then_some(Desk::EMBEDDED),
            "revision": desk.revision(),
            "problem": desk.problem(),
            "reloads": reloads,
            "held": held,
            "undo": undo,
            "redo": redo,
            "uploadLimit": UPLOAD_LIMIT,
            "dropLimit": DROP_LIMIT,
        })
    }

    /// How the page names a file: those of the catalog from its folder.
    pub fn shown(&self, file: &str) -> String {
        let inside = || {
            let whole = std::path::absolute(file).ok()?;
            let inside = whole.strip_prefix(self.folder.as_ref()?).ok()?;
            Some(inside.to_string_lossy().replace('\\', "/"))
        };
        inside().unwrap_or_else(|| file.to_owned())
    }
}
