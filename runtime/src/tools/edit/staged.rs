//! A file that takes the place of another only once it is whole.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::diagnostic::Diagnostic;

/// Dropped without [`commit`](Self::commit), it leaves nothing behind.
pub(in crate::tools) struct Staged {
    shown: PathBuf,
    target: PathBuf,
    /// None for a device or a pipe, which is written to and never replaced.
    draft: Option<PathBuf>,
    is_synced: bool,
}

impl Staged {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let mut staged = Self {
            shown: path.to_owned(),
            target: path.canonicalize().unwrap_or_else(|_| link_end(path)),
            draft: None,
            is_synced: false,
        };
        let old = staged.target.metadata().ok();
        match &old {
            Some(old) if old.is_dir() => return Err(staged.refusal("it is a folder")),
            Some(old) if !old.is_file() => return Ok(staged),
            Some(old) if old.permissions().readonly() => {
                return Err(staged.refusal("it is read-only"));
            }
            _ => {}
        }
        // Hidden, so that a running game does not load it.
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!(".tagtone-{}-{count}.tmp", std::process::id());
        let draft = staged.target.with_file_name(name);
        let file = File::create_new(&draft).map_err(|error| staged.refusal(error))?;
        staged.draft = Some(draft);
        // Some file systems have no permissions to keep.
        let _ = old.map(|old| file.set_permissions(old.permissions()));
        Ok(staged)
    }

    pub fn with(path: &Path, content: &[u8]) -> Result<Self, Diagnostic> {
        let mut staged = Self::new(path)?;
        fs::write(staged.path(), content).map_err(|error| staged.refusal(error))?;
        // Now, so that no wait for the disk lies between a last look at the old file and its end.
        staged.sync().map_err(|error| staged.refusal(error))?;
        Ok(staged)
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        self.draft.as_ref().unwrap_or(&self.target)
    }

    pub fn refusal(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::invalid(format!("cannot write `{}`: {cause}", self.shown.display()))
    }

    fn sync(&mut self) -> std::io::Result<()> {
        let unsynced = self.draft.as_ref().filter(|_| !self.is_synced);
        unsynced.map_or(Ok(()), |draft| {
            File::options().write(true).open(draft)?.sync_all()
        })?;
        self.is_synced = true;
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), Diagnostic> {
        self.sync().map_err(|error| self.refusal(error))?;
        if let Some(draft) = &self.draft {
            fs::rename(draft, &self.target).map_err(|error| self.refusal(error))?;
        }
        self.draft = None;
        Ok(())
    }

    /// Commits unless the name is taken, and returns whether it did.
    pub fn commit_as_new(self) -> Result<bool, Diagnostic> {
        match fs::hard_link(self.path(), &self.shown) {
            Ok(()) => Ok(true),
            Err(_) if self.shown.symlink_metadata().is_ok() => Ok(false),
            // Some file systems have no links.
            Err(_) => self.commit().map(|()| true),
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = self.draft.as_ref().map(fs::remove_file);
    }
}

/// Where links lead, if to nothing yet. A link stays a link.
fn link_end(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let ends = std::iter::successors(Some(path.to_owned()), next);
    // They may lead in a circle.
    ends.take(40).last().unwrap_or_default()
}

/// Whether two paths lead to one file, which need not exist yet.
pub(in crate::tools) fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        let in_real_folder = || {
            let path = std::path::absolute(path).ok()?;
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        path.canonicalize().ok().or_else(in_real_folder)
    };
    a == b || real(a).is_some_and(|a| Some(a) == real(b))
}
