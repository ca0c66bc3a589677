//! A folder on disk.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use tagtone_registry::hash;
use walkdir::{DirEntry, WalkDir};

use super::unchanged::Unchanged;
use super::{Files, Listed, Reader, has_extension, is_hidden};
use crate::limits;

pub(crate) struct Folder {
    /// Absolute, so that the game may change its working directory.
    root: PathBuf,
    /// As it was given.
    shown: PathBuf,
    depth: usize,
    /// Whether links may not lead out, as in a pack.
    confined: bool,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self {
            root: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            shown: path.to_owned(),
            depth: usize::MAX,
            confined: false,
        }
    }

    pub fn confined(path: &Path) -> Self {
        Self {
            confined: true,
            ..Self::new(path)
        }
    }

    fn relative(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.root).unwrap_or(path).iter();
        parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/")
    }

    fn stays_inside(&self, path: &Path) -> bool {
        let real = path.canonicalize().ok().zip(self.root.canonicalize().ok());
        real.is_some_and(|(path, root)| path.starts_with(root))
    }

    fn describe(&self, error: &walkdir::Error) -> String {
        let name = self.relative(error.path().unwrap_or(&self.root));
        match error.io_error() {
            None => format!("the link `{name}` leads in a circle"),
            Some(cause) if name.is_empty() => cause.to_string(),
            Some(cause) => format!("`{name}` cannot be read: {cause}"),
        }
    }

    fn check_confinement(&self, entry: &DirEntry) -> Result<(), String> {
        let name = || self.relative(entry.path());
        if entry.path_is_symlink() && !self.stays_inside(entry.path()) {
            return Err(format!("the link `{}` leads out of the pack", name()));
        }
        if !entry.file_type().is_file() && !entry.file_type().is_dir() {
            return Err(format!("`{}` is neither a file nor a folder", name()));
        }
        Ok(())
    }
}

impl Files for Folder {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let most = if self.confined {
            limits::PACK_ENTRIES
        } else {
            limits::CATALOG_ENTRIES
        };
        let walk = WalkDir::new(&self.root)
            .follow_links(true)
            .max_depth(self.depth)
            .into_iter();
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
        };
        let mut listed = Vec::new();
        for (count, entry) in walk.filter_entry(is_shown).enumerate() {
            if count > most {
                return Err(format!("it has more than {most} files"));
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.depth() == 0 || self.confined => {
                    return Err(self.describe(&error));
                }
                // A broken link or a closed folder is reported by the rule that needs it. No rule
                // names a TOML file, so that is listed, and fails when it is read.
                Err(error) => {
                    let path = error.path().map(|path| self.relative(path));
                    let rules = path.filter(|path| has_extension(path, "toml"));
                    listed.extend(rules.map(|path| Listed {
                        path,
                        bytes: 0,
                        version: 0,
                    }));
                    continue;
                }
            };
            if self.confined {
                self.check_confinement(&entry)?;
            }
            if let Some(metadata) = entry.metadata().ok().filter(Metadata::is_file) {
                listed.push(Listed {
                    path: self.relative(entry.path()),
                    bytes: metadata.len(),
                    version: version(&metadata),
                });
            }
        }
        Ok(listed)
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let path = self.root.join(path);
        // A file may have become a link since it was listed.
        if self.confined && !self.stays_inside(&path) {
            return Err(io::Error::other("it is no longer inside its pack"));
        }
        Ok(Box::new(Unchanged::new(std::fs::File::open(path)?)?))
    }

    fn version(&self, path: &str) -> Option<u64> {
        Some(version(&self.root.join(path).metadata().ok()?))
    }

    fn show(&self, path: &str) -> String {
        self.shown.join(path).display().to_string()
    }

    fn outside(&self, folder: &str, depth: usize) -> Option<Arc<dyn Files>> {
        let outside = Self {
            root: self.root.join(folder),
            shown: self.shown.join(folder),
            depth,
            confined: false,
        };
        (!self.confined).then(|| Arc::new(outside) as _)
    }
}

/// One file anywhere on disk, whatever path it is asked for.
pub(super) struct Lone(pub Folder);

impl Files for Lone {
    fn list(&self) -> Result<Vec<Listed>, String> {
        Ok(Vec::new())
    }

    fn open(&self, _: &str) -> io::Result<Box<dyn Reader>> {
        // Opening a pipe would wait for ever.
        if !self.0.root.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(Box::new(Unchanged::new(std::fs::File::open(
            &self.0.root,
        )?)?))
    }

    fn version(&self, _: &str) -> Option<u64> {
        Some(version(&self.0.root.metadata().ok()?))
    }

    fn show(&self, _: &str) -> String {
        self.0.shown.display().to_string()
    }
}

fn version(metadata: &Metadata) -> u64 {
    let modified = metadata
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    // A copy can keep the length and the time of modification, but not the time of change.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        hash::chain(
            metadata.ctime() as u64,
            (metadata.ctime_nsec() as u64) << 32,
        )
    };
    #[cfg(not(unix))]
    let changed = 0;
    hash::chain(
        hash::chain(changed, metadata.len()),
        modified.unwrap_or_default().as_nanos() as u64,
    )
}
