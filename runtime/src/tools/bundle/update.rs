//! Brings a folder to a bundle's content. At every moment, each file that a run has written is listed
//! by the index or by the pending one, so the next run can take over from one that was killed.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::destination::{Destination, PENDING, State};
use super::digest::{self, Digest};
use super::refuse_all;
use crate::assets::files::bundle::{self, INDEX};
use crate::assets::files::{File, Listed, folded, read_path};
use crate::diagnostic::{Diagnostic, Error, code};
use crate::limits;
use crate::sys::parallel;

/// How the name of a file that is not yet whole begins.
const COPY: &str = ".tagtone-copy-";

pub(super) struct Update<'a> {
    destination: &'a Destination,
    listed: &'a [Listed],
    index: String,
    /// Indices into `listed`.
    pub writes: Vec<usize>,
    /// The files that no longer ship.
    pub removals: Vec<&'a str>,
    /// Those that only the pending index lists, and in another version. They go before that does.
    leftovers: Vec<&'a str>,
    /// The paths whose folders may be left empty.
    vacated: Vec<&'a str>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Update<'a> {
    /// Changes nothing, and refuses if a person's file is in the way.
    pub fn plan(destination: &'a Destination, listed: &'a [Listed]) -> Result<Self, Error> {
        let mut update = Self {
            destination,
            listed,
            index: bundle::write(listed),
            writes: Vec::new(),
            removals: Vec::new(),
            leftovers: Vec::new(),
            vacated: Vec::new(),
            warnings: Vec::new(),
        };
        if update.index.len() as u64 > limits::INDEX_BYTES {
            let cause = format!("it would be larger than {} MiB", limits::INDEX_BYTES >> 20);
            return Err(destination.failure("write", INDEX, cause).into());
        }
        update.plan_removals()?;
        update.plan_writes()?;
        Ok(update)
    }

    fn states(&self, paths: &[&str]) -> Result<Vec<State>, Diagnostic> {
        let state = |path: &&str| {
            let state = self.destination.state(path);
            state.map_err(|error| self.destination.failure("read", path, error))
        };
        parallel::map(paths.iter(), state).into_iter().collect()
    }

    fn plan_removals(&mut self) -> Result<(), Diagnostic> {
        let kept: HashSet<_> = self.listed.iter().map(|file| &*file.path).collect();
        let old = Vec::from_iter(
            self.destination
                .listed()
                .filter(|path| !kept.contains(path)),
        );
        for (&path, state) in old.iter().zip(self.states(&old)?) {
            match state {
                State::Indexed(_) | State::Pending(_) => {
                    self.removals.push(path);
                    self.vacated.push(path);
                }
                State::Missing => self.vacated.push(path),
                State::Changed(_) => {
                    let message =
                        "this file no longer ships, but someone has changed it, so it stays";
                    let warning = Diagnostic::warning(code::UNUSED_FILE, message)
                        .in_file(self.destination.show(path), None)
                        .help("move it away: a game on a desktop may still load it");
                    self.warnings.push(warning);
                }
                State::Unlisted | State::Blocked => {}
            }
        }
        Ok(())
    }

    fn plan_writes(&mut self) -> Result<(), Error> {
        let paths = Vec::from_iter(self.listed.iter().map(|file| &*file.path));
        let leaving: HashMap<_, _> = self
            .removals
            .iter()
            .map(|&path| (folded(path), path))
            .collect();
        // Where case does not matter, a file whose name has changed in case alone is in its own way.
        let is_leaving = |path: &str| {
            let real = |path: &str| self.destination.root.join(path).canonicalize().ok();
            (leaving.get(&folded(path))).is_some_and(|old| real(old) == real(path))
        };
        let (mut writes, mut leftovers, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for (at, state) in self.states(&paths)?.into_iter().enumerate() {
            let (path, wanted) = (paths[at], Digest::from(&self.listed[at]));
            let mut refuse = |cause| {
                let refusal = self.destination.failure("write", path, cause);
                refusals.push(refusal.help("move it away or delete it, and bundle again"));
            };
            match state {
                State::Indexed(found) | State::Pending(found) | State::Changed(found)
                    if found == wanted =>
                {
                    continue;
                }
                State::Missing | State::Indexed(_) => {}
                State::Pending(_) => leftovers.push(path),
                State::Changed(_) => refuse("someone has changed it since it was bundled"),
                State::Unlisted if is_leaving(path) => {}
                State::Unlisted => refuse("a file is there that no bundle wrote"),
                State::Blocked => refuse("a folder, a link or a file is in its way"),
            }
            writes.push(at);
        }
        (self.writes, self.leftovers) = (writes, leftovers);
        refuse_all(refusals)
    }

    /// `files` are those that are listed, in that order.
    pub fn apply(
        &self,
        files: &[Arc<File>],
        progress: &dyn Fn(u64, u64),
    ) -> Result<(), Diagnostic> {
        let (destination, root) = (self.destination, &self.destination.root);
        fs::create_dir_all(root).map_err(|error| destination.failure("write", "", error))?;
        self.clear()?;
        let is_indexed = read_path(&root.join(INDEX), limits::INDEX_BYTES)
            .is_ok_and(|old| old == self.index.as_bytes());
        if is_indexed && self.writes.is_empty() && !root.join(PENDING).exists() {
            return Ok(());
        }
        self.put(PENDING, |copy| {
            copy.write_all(self.index.as_bytes())
                .and_then(|()| copy.sync_all())
        })?;
        for (done, &at) in (1..).zip(&self.writes) {
            let (file, wanted) = (&files[at], Digest::from(&self.listed[at]));
            self.put(&file.path, |copy| {
                match digest::copy(file.open()?, copy)? == wanted {
                    true => Ok(()),
                    false => Err(io::Error::other("the catalog's file changed meanwhile")),
                }
            })?;
            progress(done, self.writes.len() as u64);
        }
        fs::rename(root.join(PENDING), root.join(INDEX))
            .map_err(|error| destination.failure("write", INDEX, error))
    }

    /// Removes what earlier runs wrote, and is of no more use.
    fn clear(&self) -> Result<(), Diagnostic> {
        let root = &self.destination.root;
        for entry in root.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            let process = name.to_str().and_then(|name| name.strip_prefix(COPY));
            if process.is_some_and(|process| process.parse::<u32>().is_ok()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        for path in self.removals.iter().chain(&self.leftovers) {
            fs::remove_file(root.join(path))
                .map_err(|error| self.destination.failure("remove", path, error))?;
        }
        for path in &self.vacated {
            let folders = Path::new(path).ancestors().skip(1);
            for folder in folders.filter(|folder| *folder != Path::new("")) {
                // This fails unless it is empty.
                let _ = fs::remove_dir(root.join(folder));
            }
        }
        Ok(())
    }

    /// A file appears whole or not at all. `Staged` would list its folder and wait for the disk, for
    /// each of perhaps 100,000 files.
    fn put(
        &self,
        path: &str,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let root = &self.destination.root;
        let (copy, target) = (
            root.join(format!("{COPY}{}", std::process::id())),
            root.join(path),
        );
        let put = || {
            fill(&mut fs::File::create_new(&copy)?)?;
            fs::create_dir_all(target.parent().unwrap_or(root))?;
            fs::rename(&copy, &target)
        };
        put().map_err(|error| {
            let _ = fs::remove_file(&copy);
            self.destination.failure("write", path, error)
        })
    }
}
