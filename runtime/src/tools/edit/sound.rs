//! Puts a new sound file into a catalog's folder.

use std::fs;
use std::path::PathBuf;

use super::{Staged, preview};
use crate::assets::files::{Index, is_hidden, is_sound};
use crate::assets::media;
use crate::diagnostic::{Diagnostic, Error};
use crate::limits;
use crate::tools::Project;

impl Project {
    /// Writes a sound at a path within the catalog, and gives its name for `play`. No file is
    /// replaced: a name that is taken gets a number.
    ///
    /// # Errors
    /// If the path leads out of the catalog or could not stand in a `play`, or if the content does
    /// not decode from end to end. Nothing is written then.
    pub fn add_sound(&self, path: &str, content: &[u8]) -> Result<String, Error> {
        let refuse = |cause: &str| Diagnostic::invalid(format!("cannot add `{path}`: {cause}"));
        let tidy = Index::tidy(path);
        let is_odd = |c: char| c.is_control() || "*?{}:<>|\"".contains(c);
        if Index::leads_out(&tidy) {
            return Err(refuse("that leads out of the catalog").into());
        } else if tidy.split('/').any(is_hidden) {
            return Err(refuse("a name that starts with a dot is passed over").into());
        } else if tidy.contains(is_odd) || tidy.len() > limits::PATH_BYTES {
            let mend = "leave out * ? { } : < > | and quotes, and keep it short";
            return Err(refuse("a rule could not name it").help(mend).into());
        }
        let Some((stem, extension)) = tidy.rsplit_once('.').filter(|_| is_sound(&tidy)) else {
            let mend = "it must end in .wav, .ogg, .flac, .mp3 or .aiff";
            return Err(refuse("that is not a sound's name").help(mend).into());
        };

        let files = preview::with(self.recipe(None)?.files, &tidy, content);
        let index = Index::new(&files, files.list().map_err(|cause| refuse(&cause))?);
        for file in index.iter().filter(|file| file.path == tidy) {
            media::verify(file)?;
        }
        let folder = self
            .make_folder_for(&tidy)
            .map_err(|cause| refuse(&cause))?;

        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        for name in std::iter::once(tidy.clone()).chain(numbered) {
            // Rules find a file in any case, so names that differ only in that are one.
            let is_namesake =
                |path: &str| path != tidy && path.to_lowercase() == name.to_lowercase();
            if index.iter().any(|file| is_namesake(&file.path)) {
                continue;
            }
            let target = folder.join(name.rsplit('/').next().unwrap_or_default());
            if target.symlink_metadata().is_err()
                && Staged::with(&target, content)?.commit_as_new()?
            {
                return Ok(name);
            }
        }
        Err(refuse("every name is taken").into())
    }

    /// One level at a time, so that nothing is made beyond a link that leads out.
    fn make_folder_for(&self, path: &str) -> Result<PathBuf, String> {
        let mut folder = self.folder.clone();
        for part in path.split('/').take(path.matches('/').count()) {
            folder.push(part);
            if !folder.exists() {
                fs::create_dir(&folder).map_err(|error| error.to_string())?;
            }
            if self.path_within(&folder).is_none() {
                return Err(format!("the link `{part}` leads out of the catalog"));
            }
        }
        Ok(folder)
    }
}
