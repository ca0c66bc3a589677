//! What an import is going to write and say, and the writing of all of it or none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
        for Output { path, .. } in &self.outputs {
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
        let each = |step: fn(&Output) -> io::Result<()>| {
            self.outputs.iter().try_for_each(|output| {
                step(output).map_err(|error| {
                    format!("error: cannot write `{}`: {error}", output.path.display())
                })
            })
        };
        let written = each(Output::stage)
            .and_then(|()| each(|output| fs::rename(output.staged(), &output.path)));
        if written.is_err() {
            for output in &self.outputs {
                let _ = fs::remove_file(output.staged());
            }
        }
        written?;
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

impl Output {
    /// Beside its place and hidden, so that a running game never reads half a file.
    fn staged(&self) -> PathBuf {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        self.path
            .with_file_name(format!(".{name}.{}", std::process::id()))
    }

    fn stage(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create(self.staged())?;
        file.write_all(self.text.as_bytes())?;
        file.sync_all()
    }
}
