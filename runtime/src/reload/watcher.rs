//! A thread that watches the catalog's folder and its packs, and loads them anew when a
//! save has settled.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::links::Watched;
use super::load::load;
use crate::catalog::{Catalog, Recipe};
use crate::command::{Command, Queue, Reloaded};
use crate::diagnostic::Error;
use crate::sys::log;

/// How long the files must be left alone before they are read.
const SETTLE: Duration = Duration::from_millis(80);
/// Files that never are left alone are read after this long.
const SETTLE_AT_MOST: Duration = Duration::from_secs(2);
/// How much longer to wait when what was read looks like half a save.
const DOUBT: Duration = Duration::from_millis(600);

enum Message {
    Changed,
    Follow(Box<Recipe>),
    Close,
}

/// Dropping it ends the thread.
pub(crate) struct Watcher {
    messages: Sender<Message>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    /// Is watching when it returns, so that no save after the first load is missed.
    pub fn start(recipe: &Recipe, queue: Arc<Queue>) -> Option<Self> {
        let (messages, received) = mpsc::channel();
        let mut watch = Watch {
            recipe: recipe.clone(),
            messages: messages.clone(),
            received,
            watcher: None,
            has_warned: false,
            toml_bytes: recipe.toml_bytes(),
            packs_left_out: 0,
        };
        watch.rewatch();
        let thread = thread::Builder::new()
            .name("tagtone-reload".into())
            .spawn(move || watch.run(&queue));
        Some(Self {
            messages,
            thread: Some(thread.ok()?),
        })
    }

    /// Loads the catalog anew, for what was saved before the watch began.
    pub fn catch_up(&self) {
        let _ = self.messages.send(Message::Changed);
    }

    /// Has the thread end soon, whoever else holds this.
    pub fn close(&self) {
        let _ = self.messages.send(Message::Close);
    }

    /// The packs have changed.
    pub fn follow(&self, recipe: &Recipe) {
        let _ = self
            .messages
            .send(Message::Follow(Box::new(recipe.clone())));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Watch {
    recipe: Recipe,
    messages: Sender<Message>,
    received: Receiver<Message>,
    watcher: Option<RecommendedWatcher>,
    has_warned: bool,
    /// Of the catalog that last loaded.
    toml_bytes: u64,
    packs_left_out: usize,
}

/// The watch is over.
struct Closed;

impl Watch {
    fn run(mut self, queue: &Queue) {
        while let Ok(catalog) = self.next_catalog() {
            queue.send(Command::Reloaded(Box::new(Reloaded {
                packs: self.recipe.packs.clone(),
                catalog,
            })));
        }
    }

    fn next_catalog(&mut self) -> Result<Result<Catalog, Error>, Closed> {
        while !self.wait(Duration::MAX)? {}
        let since = Instant::now();
        loop {
            let is_patient = || since.elapsed() < SETTLE_AT_MOST;
            while is_patient() && self.wait(SETTLE)? {}
            // The folder itself may have been replaced.
            self.rewatch();
            let (size, catalog) = (self.recipe.toml_bytes(), load(&self.recipe));
            // A file that is cut off between two rules still loads, but has shrunk by more than an
            // edited value would. So does a catalog whose pack is half written.
            let has_shrunk = size + 16 < self.toml_bytes || size == 0;
            let left_out = catalog.as_ref().ok().map(|catalog| catalog.packs_left_out);
            let is_doubtful = has_shrunk || left_out.is_none_or(|now| now > self.packs_left_out);
            if !is_doubtful || !is_patient() || !self.wait(DOUBT)? {
                if let Some(left_out) = left_out {
                    (self.toml_bytes, self.packs_left_out) = (size, left_out);
                }
                return Ok(catalog);
            }
        }
    }

    /// Returns whether a file changed within the time.
    fn wait(&mut self, time: Duration) -> Result<bool, Closed> {
        loop {
            match self.received.recv_timeout(time) {
                Ok(Message::Changed) => return Ok(true),
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Ok(Message::Close) | Err(RecvTimeoutError::Disconnected) => return Err(Closed),
                Ok(Message::Follow(recipe)) => {
                    self.recipe = *recipe;
                    self.rewatch();
                }
            }
        }
    }

    /// The new watch starts before the old one ends.
    fn rewatch(&mut self) {
        let mut watched = Watched::default();
        self.recipe
            .folder
            .iter()
            .for_each(|folder| watched.add_with_targets(folder));
        // No link leads out of a pack.
        for pack in &self.recipe.packs {
            watched.add(&self.recipe.find_pack(pack));
        }
        match watch(&watched, self.messages.clone()) {
            Ok(watcher) => self.watcher = watcher,
            Err(error) if !std::mem::replace(&mut self.has_warned, true) => {
                log::warn(format_args!(
                    "cannot watch the catalog, so changes need a restart: {error}"
                ));
            }
            Err(_) => {}
        }
    }
}

/// Watches folders and not files, because a save by rename replaces the file. A root's parent is
/// watched too, for the same reason.
fn watch(roots: &Watched, messages: Sender<Message>) -> notify::Result<Option<RecommendedWatcher>> {
    if roots.trees.is_empty() {
        return Ok(None);
    }
    let watched = roots.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let is_read = matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
        if event.need_rescan() || !is_read && event.paths.iter().any(|path| matters(path, &watched))
        {
            let _ = messages.send(Message::Changed);
        }
    };
    let config = notify::Config::default().with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(on_event, config)?;
    let parents = roots
        .trees
        .iter()
        .chain(&roots.links)
        .filter_map(|root| root.parent());
    for parent in BTreeSet::from_iter(parents) {
        // Without it, only the replacement of a whole root goes unnoticed.
        let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
    }
    for root in roots.trees.iter().filter(|root| root.is_dir()) {
        watcher.watch(root, RecursiveMode::Recursive)?;
    }
    Ok(Some(watcher))
}

/// Not editors' swap files, and not what the game itself may be writing there.
fn matters(path: &Path, roots: &Watched) -> bool {
    let own_output = ["TAGTONE_OUTPUT", "TAGTONE_CAPTURE"]
        .into_iter()
        .filter_map(std::env::var_os);
    let is_own = own_output
        .filter_map(|output| Path::new(&output).canonicalize().ok())
        .any(|output| output == path);
    let mut inside = roots
        .trees
        .iter()
        .chain(&roots.links)
        .filter_map(|root| path.strip_prefix(root).ok());
    !is_own
        && inside.any(|inside| {
            let is_hidden = inside
                .iter()
                .any(|part| crate::assets::files::is_hidden(&part.to_string_lossy()));
            !is_hidden
                && inside != Path::new("events.toml")
                && !inside.to_string_lossy().ends_with('~')
        })
}
