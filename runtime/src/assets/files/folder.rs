//! A folder on disk.

use std::fs::{DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use tagtone_registry::hash;

use super::unchanged::Unchanged;
use super::{Files, Listed, PART, Reader, has_extension, is_hidden};
use crate::limits;
use crate::sys::parallel;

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

    fn stays_inside(&self, path: &Path) -> bool {
        let real = path.canonicalize().ok().zip(self.root.canonicalize().ok());
        real.is_some_and(|(path, root)| path.starts_with(root))
    }

    /// What an entry is, or what it links to. `depth` is 1 directly in the root.
    fn follow(&self, entry: &DirEntry, name: &str, depth: usize) -> Result<Metadata, String> {
        let unreadable = |cause| format!("`{name}` cannot be read: {cause}");
        let mut metadata = entry.metadata().map_err(unreadable)?;
        if metadata.is_symlink() {
            let link = entry.path();
            metadata = link.metadata().map_err(unreadable)?;
            let real = |path: &Path| path.canonicalize().ok();
            let target = metadata.is_dir().then(|| real(&link)).flatten();
            let mut above = link.ancestors().skip(1).take(depth);
            if target.is_some() && above.any(|folder| real(folder) == target) {
                return Err(format!("the link `{name}` leads in a circle"));
            } else if self.confined && !self.stays_inside(&link) {
                return Err(format!("the link `{name}` leads out of the pack"));
            }
        }
        match self.confined && !metadata.is_file() && !metadata.is_dir() {
            true => Err(format!("`{name}` is neither a file nor a folder")),
            false => Ok(metadata),
        }
    }
}

impl Files for Folder {
    // `walkdir` looks each file up by its whole path, which takes twice as long.
    fn list(&self) -> Result<Vec<Listed>, String> {
        let most = if self.confined {
            limits::PACK_ENTRIES
        } else {
            limits::CATALOG_ENTRIES
        };
        let (mut listed, mut count) = (Vec::new(), 0);
        let mut folders = vec![(self.root.clone(), String::new(), 1)];
        while let Some((folder, prefix, depth)) = folders.pop() {
            let entries = match folder.read_dir() {
                Ok(entries) => entries,
                Err(cause) if depth == 1 => return Err(cause.to_string()),
                Err(cause) if self.confined => {
                    let name = prefix.trim_end_matches('/');
                    return Err(format!("`{name}` cannot be read: {cause}"));
                }
                // A closed folder or a broken link is reported by the rule that needs it.
                Err(_) => continue,
            };
            let shown = entries
                .map_while(Result::ok)
                .filter(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
            let entries = Vec::from_iter(shown.take(most + 1 - count));
            count += entries.len();
            if count > most {
                return Err(format!("it has more than {most} files"));
            }
            let look = |entry: &DirEntry| {
                let path = [&*prefix, &entry.file_name().to_string_lossy()].concat();
                let found = self.follow(entry, &path, depth);
                (
                    path,
                    found.map(|found| (found.file_type(), found.len(), version(&found))),
                )
            };
            let found = parallel::map(entries.chunks(PART), |part| {
                Vec::from_iter(part.iter().map(look))
            });
            for (entry, (path, found)) in entries.iter().zip(found.into_iter().flatten()) {
                let (bytes, version) = match found {
                    Ok((kind, bytes, version)) if kind.is_file() => (bytes, version),
                    Ok((kind, ..)) if kind.is_dir() && depth < self.depth => {
                        folders.push((entry.path(), path + "/", depth + 1));
                        continue;
                    }
                    Err(cause) if self.confined => return Err(cause),
                    // No rule names a TOML file, so that is listed, and fails when it is read.
                    Err(_) if has_extension(&path, "toml") => (0, 0),
                    _ => continue,
                };
                listed.push(Listed {
                    path,
                    bytes,
                    version,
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
#[cfg(not(target_family = "wasm"))]
pub(super) struct Lone(Folder);

#[cfg(not(target_family = "wasm"))]
impl Lone {
    pub fn new(path: &Path) -> Self {
        Self(Folder::new(path))
    }
}

#[cfg(not(target_family = "wasm"))]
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
