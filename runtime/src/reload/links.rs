//! Where symbolic links lead, since a watch on a folder does not see through them.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::assets::files::is_hidden;
use crate::limits;

/// Real paths whose change would change what is read.
#[derive(Clone, Default)]
pub(super) struct Watched {
    /// Files and folders, with all that is in them. Some may not exist yet.
    pub trees: BTreeSet<PathBuf>,
    /// The links on the way to them, any of which may be pointed elsewhere.
    pub links: BTreeSet<PathBuf>,
}

impl Watched {
    /// Adds a file or folder. Returns its real path, if that is new.
    pub fn add(&mut self, path: &Path) -> Option<PathBuf> {
        /// They may lead in a circle.
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path).ok()?;
        for _ in 0..MOST_LINKS {
            let (mut real, mut parts) = (PathBuf::new(), path.components());
            let target = loop {
                match parts.next() {
                    Some(Component::ParentDir) => _ = real.pop(),
                    Some(part) => real.push(part),
                    None => break None,
                }
                if let Ok(target) = real.read_link() {
                    break Some(target);
                } else if real.has_root() && !real.exists() {
                    break None;
                }
            };
            let Some(target) = target else {
                let real = real.canonicalize().unwrap_or(real);
                let is_new = !real.ancestors().any(|tree| self.trees.contains(tree));
                self.trees.extend(is_new.then(|| real.clone()));
                return is_new.then_some(real);
            };
            path = real.with_file_name("").join(target).join(parts.as_path());
            self.links.insert(real);
        }
        None
    }

    /// Adds a folder, and all that the links in it lead to.
    pub fn add_with_targets(&mut self, folder: &Path) {
        let (mut folders, mut left) = (Vec::from_iter(self.add(folder)), limits::CATALOG_ENTRIES);
        while let Some(folder) = folders.pop() {
            let entries = WalkDir::new(folder).min_depth(1).into_iter();
            let shown =
                entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
            for entry in shown.flatten().take(left) {
                left -= 1;
                if entry.path_is_symlink() {
                    folders.extend(self.add(entry.path()));
                }
            }
        }
    }
}
