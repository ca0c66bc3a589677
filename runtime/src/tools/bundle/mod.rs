//! Writes what ships: the catalog, the files that it can play, and their index.

mod contents;
mod destination;
mod digest;
mod packs;
mod update;

use std::path::Path;
use std::sync::Arc;

use contents::Contents;
use destination::Destination;
use update::Update;

use super::project::counted;
use super::{Outcome, Project};
use crate::assets::files::{File, Index, Listed};
use crate::diagnostic::{Diagnostic, Error, code, escaped};
use crate::limits;
use crate::sys::parallel;

impl Project {
    /// Writes the catalog, the packs that are kept in its folder and the files that they can play into
    /// `folder`, with an index for browsers. Of an earlier bundle there, only what has changed is written.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// let project = tagtone::tools::Project::new(folder.path().join("audio"));
    /// project.init()?;
    /// project.bundle(&folder.path().join("dist"))?;
    /// assert!(folder.path().join("dist/catalog.toml").exists());
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the catalog or one of those packs does not load, if a file cannot ship, or if writing would
    /// replace a file that no bundle wrote. Nothing has changed then. After a failure to write, call it again.
    pub fn bundle(&self, folder: &Path) -> Result<Outcome, Error> {
        let recipe = self.recipe(None)?;
        let destination = Destination::open(folder, &self.folder)?;
        let contents = Contents::find(self, recipe)?;
        let listed = list(&contents.files)?;
        let update = Update::plan(&destination, &listed)?;
        update.apply(&contents.files, &*self.progress)?;
        let summary = format!(
            "bundled {}: {}, {}, {} left out; {} written, {} removed",
            folder.display(),
            counted(listed.len(), "file"),
            size(listed.iter().map(|file| file.bytes).sum()),
            contents.left_out,
            update.writes.len(),
            update.removals.len(),
        );
        Ok(Outcome {
            done: vec![summary],
            warnings: [contents.warnings, update.warnings].concat(),
            notes: Vec::new(),
        })
    }
}

/// The index's entries for these files, which are in the order of their paths.
fn list(files: &[Arc<File>]) -> Result<Vec<Listed>, Error> {
    let refuse = |file: &File, cause: &str| {
        Diagnostic::error(code::BAD_FILE, format!("cannot bundle this file: {cause}"))
            .in_file(escaped(&file.shown()), None)
    };
    let flawed = files.iter().filter_map(|file| Some((file, flaw(file)?)));
    let twins = files.windows(2).filter(|pair| pair[0].path == pair[1].path);
    let twins = twins.map(|pair| {
        (
            &pair[1],
            "another has its name, with the accents coded in another way",
        )
    });
    let refusals = flawed.chain(twins).map(|(file, cause)| refuse(file, cause));
    refuse_all(refusals.collect())?;
    let listed = parallel::map(files.iter(), |file| {
        let digest = file.open().and_then(digest::of);
        let digest = digest.map_err(|error| refuse(file, &error.to_string()))?;
        Ok(Listed {
            path: file.path.clone(),
            bytes: digest.bytes,
            version: digest.hash,
        })
    });
    listed.into_iter().collect()
}

/// Why the index cannot list the file, or a browser cannot fetch it.
fn flaw(file: &File) -> Option<&'static str> {
    if file.path.contains(char::is_control) {
        Some("its name has a control character")
    } else if file.path.contains('\\') {
        Some("its name has a backslash")
    } else if file.path.ends_with(char::is_whitespace) {
        Some("its name ends in a space")
    } else if Index::leads_out(&file.path) {
        Some("its path starts as a drive's does")
    } else if file.path.len() > limits::PATH_BYTES {
        Some("its path is too long")
    } else {
        (file.bytes > u64::from(u32::MAX)).then_some("it has 4 GiB or more")
    }
}

fn refuse_all(mut refusals: Vec<Diagnostic>) -> Result<(), Error> {
    refusals.truncate(limits::MISTAKES);
    match refusals.is_empty() {
        true => Ok(()),
        false => Err(Error::new(refusals)),
    }
}

fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1024)),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}
