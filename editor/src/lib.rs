//! Tagtone's live editor: play the game, see what has no sound, click, assign, hear it.
//!
//! ```no_run
//! let audio = tagtone::init("audio")?;
//! let editor = tagtone_editor::serve(&audio)?;
//! println!("The editor is at {}", editor.address());
//! # Ok::<(), tagtone::Error>(())
//! ```
//!
//! The editor observes the engine and writes the catalog's files. It serves its page from a
//! thread of its own, to this machine only.

mod answers;
mod catalog;
mod failure;
mod feed;
mod holds;
mod http;
mod probes;
mod session;
mod subject;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use session::Session;
use tagtone::tools::Project;
use tagtone::{Audio, Error};

/// A running editor. Dropping it closes the page's server, and ends its mutes and solos.
#[must_use = "the editor closes when this is dropped"]
pub struct Editor {
    server: http::Server,
    /// The engine for auditions, where there is no game.
    _audio: Option<Audio>,
}

/// Serves the editor for a running game, and turns hot reload on while it lives. It does not keep
/// the `Audio` open.
///
/// ```
/// # let state = tempfile::tempdir().unwrap();
/// # unsafe { std::env::set_var("TAGTONE_EDITOR_STATE", state.path()) };
/// let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
/// let editor = tagtone_editor::serve(&audio)?;
/// assert!(editor.address().starts_with("http://127.0.0.1:"));
/// # Ok::<(), tagtone::Error>(())
/// ```
///
/// # Errors
/// If the system gives no port, no thread or no random numbers.
pub fn serve(audio: &Audio) -> Result<Editor, Error> {
    Ok(Editor {
        server: http::Server::start(Session::of_game(audio))?,
        _audio: None,
    })
}

/// Serves the editor with no game, as `tagtone edit` does. The sites are those of `events.toml`.
///
/// ```no_run
/// let editor = tagtone_editor::serve_project(tagtone::tools::Project::new("audio"))?;
/// println!("{}", editor.address());
/// # Ok::<(), tagtone::Error>(())
/// ```
///
/// # Errors
/// If the catalog does not load, and as [`serve`].
pub fn serve_project(project: Project) -> Result<Editor, Error> {
    let audio = project.audio()?;
    Ok(Editor {
        server: http::Server::start(Session::of_project(project, &audio))?,
        _audio: Some(audio),
    })
}

impl Editor {
    /// The page's address. Whoever has it can edit the catalog. It stays the same when the game
    /// restarts, so that an open page finds it again.
    pub fn address(&self) -> &str {
        self.server.address()
    }
}

/// Without the address, which is a secret.
impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
mod page {}
