//! The folder that a bundle goes into, and which of the files there an earlier bundle wrote.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::digest::{self, Digest};
use crate::assets::files::bundle::{self, INDEX};
use crate::assets::files::{decode_text, is_hidden, is_sound, read_path};
use crate::diagnostic::{Diagnostic, escaped};
use crate::limits;

/// The index of a run that has not ended. It is written before any file that it lists.
pub(super) const PENDING: &str = ".tagtone-index.new";

/// By path.
type Record = BTreeMap<String, Digest>;

pub(super) struct Destination {
    /// With no link in it. It need not exist.
    pub root: PathBuf,
    shown: PathBuf,
    indexed: Record,
    pending: Record,
}

/// What is at a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Missing,
    /// A file that the index lists as it is.
    Indexed(Digest),
    /// One that a run wrote which did not end.
    Pending(Digest),
    /// One that is listed with another content.
    Changed(Digest),
    Unlisted,
    /// A folder, or a link; or the way there has a file or a link.
    Blocked,
}

impl Destination {
    pub fn open(folder: &Path, catalog: &Path) -> Result<Self, Diagnostic> {
        let refuse = |cause: &dyn Display| {
            Diagnostic::invalid(format!(
                "cannot bundle into `{}`: {cause}",
                folder.display()
            ))
            .help("name a new or empty folder beside the catalog, or an earlier bundle")
        };
        let [root, catalog] =
            [folder, catalog].map(|path| resolved(path).map_err(|error| refuse(&error)));
        let (root, catalog) = (root?, catalog?);
        match (root.starts_with(&catalog), catalog.starts_with(&root)) {
            (true, true) => return Err(refuse(&"it is the catalog")),
            (true, false) => return Err(refuse(&"it is inside the catalog")),
            (false, true) => return Err(refuse(&"it contains the catalog")),
            (false, false) => {}
        }
        let is_empty = match root.read_dir() {
            Ok(entries) => {
                (entries.flatten()).all(|entry| is_hidden(&entry.file_name().to_string_lossy()))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(refuse(&"it is not a folder"));
            }
            Err(error) => return Err(refuse(&error)),
        };
        let [indexed, pending] =
            [INDEX, PENDING].map(|name| read_record(&root.join(name), &folder.join(name)));
        let (indexed, pending) = (indexed?, pending?);
        if !is_empty && indexed.is_none() && pending.is_none() {
            return Err(refuse(&format_args!(
                "it is not empty, and has no `{INDEX}`"
            )));
        }
        Ok(Self {
            root,
            shown: folder.to_owned(),
            indexed: indexed.unwrap_or_default(),
            pending: pending.unwrap_or_default(),
        })
    }

    /// The paths that earlier runs list, each once.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        let more = self
            .pending
            .keys()
            .filter(|path| !self.indexed.contains_key(*path));
        self.indexed.keys().chain(more).map(String::as_str)
    }

    pub fn state(&self, path: &str) -> io::Result<State> {
        let (mut place, mut parts) = (self.root.clone(), Path::new(path).components().peekable());
        while let Some(part) = parts.next() {
            // On Windows, `c:a` is on another drive.
            let Component::Normal(name) = part else {
                return Ok(State::Blocked);
            };
            place.push(name);
            match place.symlink_metadata() {
                Ok(found) if found.is_dir() && parts.peek().is_some() => {}
                Ok(found) if found.is_file() && parts.peek().is_none() => {}
                Ok(_) => return Ok(State::Blocked),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(State::Missing),
                Err(error) => return Err(error),
            }
        }
        let (indexed, pending) = (self.indexed.get(path), self.pending.get(path));
        if indexed.is_none() && pending.is_none() {
            return Ok(State::Unlisted);
        }
        let found = digest::of(fs::File::open(&place)?)?;
        let was_converted = || {
            let bytes = read_path(&place, limits::MODEL_BYTES).ok()?;
            let forms = digest::with_either_line_end(str::from_utf8(&bytes).ok()?);
            Some(forms.contains(indexed?))
        };
        Ok(if indexed == Some(&found) {
            State::Indexed(found)
        } else if pending == Some(&found) {
            State::Pending(found)
        } else if !is_sound(path) && was_converted() == Some(true) {
            State::Indexed(found)
        } else {
            State::Changed(found)
        })
    }

    /// How messages name a file here.
    pub fn show(&self, path: &str) -> String {
        escaped(&self.shown.join(path).display().to_string())
    }

    pub fn failure(&self, verb: &str, path: &str, cause: impl Display) -> Diagnostic {
        Diagnostic::invalid(format!("cannot {verb} `{}`: {cause}", self.show(path)))
    }
}

/// None if there is no such file.
fn read_record(path: &Path, shown: &Path) -> Result<Option<Record>, Diagnostic> {
    const MEND: &str = "restore it, or bundle into a new folder";
    let name = shown.display().to_string();
    let refuse = |cause| {
        Diagnostic::invalid(format!("this file {cause}"))
            .in_file(&*name, None)
            .help(MEND)
    };
    let bytes = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // Opening a pipe would wait for ever.
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => read_path(path, limits::INDEX_BYTES),
    };
    let bytes = bytes.map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let files = bundle::parse(&decode_text(&name, bytes)?).map_err(refuse)?;
    let entries = files.iter().map(|file| (file.path.clone(), file.into()));
    Ok(Some(entries.collect()))
}

/// Where a path leads, though its end may not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
