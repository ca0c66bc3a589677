//! What an import is going to write and say, and the writing of all of it or none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tagtone::tools::Project;

use super::limits;
use super::source::Source;
use super::spelling::counted;

/// What to tell the user.
pub struct Imported {
    pub warnings: Vec<String>,
    /// A line for each file that was written.
    pub done: Vec<String>,
}

#[derive(Default)]
pub struct Plan {
    outputs: Vec<Output>,
    warnings: Vec<String>,
    /// Each kind of thing that is not carried over, with its first place and its number.
    left_out: BTreeMap<String, (String, usize)>,
}

struct Output {
    path: PathBuf,
    text: String,
    summary: String,
}

impl Plan {
    /// Files take their places in this order: add each after those that it needs.
    pub fn add(&mut self, path: PathBuf, text: String, summary: String) {
        self.outputs.push(Output {
            path,
            text,
            summary,
        });
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub fn leave_out(&mut self, kind: impl Into<String>, source: &Source, line: usize) {
        let first = || (format!("{}:{line}", source.name), 0);
        self.left_out.entry(kind.into()).or_insert_with(first).1 += 1;
    }

    /// Says so if the catalog lacks sounds that the import names.
    pub fn expect_sounds<'a>(
        &mut self,
        folder: &Path,
        files: impl IntoIterator<Item = &'a String>,
    ) {
        let files: BTreeSet<_> = files.into_iter().collect();
        let missing: Vec<_> = files
            .into_iter()
            .map(|file| folder.join(file))
            .filter(|path| !path.exists())
            .collect();
        if let Some(first) = missing.first() {
            let count = counted(missing.len(), "sound file is", "sound files are");
            self.warn(format!(
                "note: {count} still to be copied into the catalog, such as {}",
                first.display()
            ));
        }
    }

    pub fn write(mut self, may_replace: bool) -> Result<Imported, String> {
        for Output { path, text, .. } in &self.outputs {
            fits(path, text)?;
            if path.is_dir() {
                return Err(format!(
                    "error: cannot write `{}`: it is a folder",
                    path.display()
                ));
            }
            if !may_replace && path.symlink_metadata().is_ok() {
                return Err(format!(
                    "error: `{}` exists, so nothing was written; `--force` replaces it",
                    path.display()
                ));
            }
        }
        let files = self
            .outputs
            .iter()
            .map(|output| (&*output.path, &*output.text));
        Project::write_together(files).map_err(|error| error.to_string())?;
        if !self.left_out.is_empty() {
            let lines = self
                .left_out
                .iter()
                .map(|(kind, (place, count))| format!("\n{count:>6}  {kind}; first at {place}"));
            self.warnings.push(format!(
                "note: not carried over:{}",
                lines.collect::<String>()
            ));
        }
        let done = self
            .outputs
            .iter()
            .map(|output| format!("wrote {}: {}", output.path.display(), output.summary));
        Ok(Imported {
            warnings: self.warnings,
            done: done.collect(),
        })
    }
}

/// Refuses a file that is too large for a catalog to load.
pub fn fits(path: &Path, text: &str) -> Result<(), String> {
    let most = match path.extension().is_some_and(|extension| extension == "obj") {
        true => limits::MODEL_BYTES,
        false => limits::TOML_BYTES,
    };
    if text.len() as u64 > most {
        let (path, most) = (path.display(), most >> 20);
        return Err(format!(
            "error: `{path}` would be larger than the {most} MiB that a catalog loads"
        ));
    }
    Ok(())
}
