//! What the command's importers read and write through.

use std::path::Path;

use super::Staged;
use crate::assets::files::{decode_lossily, read_path};
use crate::diagnostic::{Diagnostic, Error};
use crate::tools::Project;

impl Project {
    /// For the command's importers, and not promised. Bytes that are no text become U+FFFD.
    #[doc(hidden)]
    pub fn read_foreign(path: &Path, most_bytes: u64) -> std::io::Result<String> {
        Ok(decode_lossily(read_path(path, most_bytes)?).0)
    }

    /// For the command's importers, and not promised. Once all the files are whole on the disk,
    /// they take their places in this order.
    #[doc(hidden)]
    pub fn write_together<'a>(
        files: impl IntoIterator<Item = (&'a Path, &'a str)>,
    ) -> Result<(), Error> {
        let stage = |(path, text): (&Path, &str)| {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder.map_err(|error| {
                Diagnostic::invalid(format!("cannot write `{}`: {error}", path.display()))
            })?;
            Staged::with(path, text.as_bytes())
        };
        let staged: Vec<_> = files.into_iter().map(stage).collect::<Result<_, _>>()?;
        Ok(staged.into_iter().try_for_each(Staged::commit)?)
    }
}
