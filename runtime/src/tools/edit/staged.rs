//! A file that takes the place of another only once it is whole.

use super::draft::Draft;
use crate::diagnostic::Diagnostic;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

/// Dropped without [`commit`](Self::commit), it leaves nothing behind.
pub(in crate::tools) struct Staged {
    shown: PathBuf,
    target: PathBuf,
    /// None for a device or a pipe, which is written to and never replaced.
    draft: Option<Draft>,
    is_synced: bool,
}

impl Staged {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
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
        let draft = Draft::beside(&staged.target).map_err(|error| staged.refusal(error))?;
        // Some file systems have no permissions to keep.
        let _ = old.map(|old| draft.file.set_permissions(old.permissions()));
        staged.draft = Some(draft);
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
        self.draft
            .as_ref()
            .map_or(&self.target, |draft| &draft.path)
    }

    pub fn refusal(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::invalid(format!("cannot write `{}`: {cause}", self.shown.display()))
    }

    fn sync(&mut self) -> std::io::Result<()> {
        let unsynced = self.draft.as_ref().filter(|_| !self.is_synced);
        unsynced.map_or(Ok(()), |draft| draft.file.sync_all())?;
        self.is_synced = true;
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), Diagnostic> {
        self.sync().map_err(|error| self.refusal(error))?;
        let Some(draft) = &mut self.draft else {
            return Ok(());
        };
        let renamed = draft
            .named(&self.target)
            .and_then(|name| fs::rename(name, &self.target));
        renamed.map_err(|error| self.refusal(error))
    }

    /// Commits unless the name is taken, and returns whether it did.
    pub fn commit_as_new(mut self) -> Result<bool, Diagnostic> {
        let Some(draft) = &mut self.draft else {
            return Ok(false);
        };
        match draft
            .named(&self.target)
            .and_then(|name| fs::hard_link(name, &self.shown))
        {
            Ok(()) => Ok(true),
            Err(_) if self.shown.symlink_metadata().is_ok() => Ok(false),
            // Some file systems have no links.
            Err(_) => self.commit().map(|()| true),
        }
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
