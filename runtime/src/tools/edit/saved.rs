//! A text file as someone saved it, to be written back in the same form.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Staged;
use crate::assets::files::{decode_text, read_path};
use crate::diagnostic::Diagnostic;
use crate::limits;

/// Text to put in place of a range of bytes.
pub(in crate::tools) type Splice = (Range<usize>, String);

#[derive(Clone, Debug)]
pub(in crate::tools) struct Saved {
    pub path: PathBuf,
    pub text: String,
    /// None for a file that does not exist yet.
    bytes: Option<Vec<u8>>,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let bytes = read_path(path, limits::EDITED_BYTES)
            .map_err(|error| Diagnostic::invalid(format!("cannot read `{name}`: {error}")))?;
        Ok(Self {
            path: path.to_owned(),
            text: decode_text(&name, bytes.clone())?,
            bytes: Some(bytes),
        })
    }

    pub fn absent(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            text: String::new(),
            bytes: None,
        }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// This file as it would be with another text, in the encoding that it has.
    pub fn with_text(&self, text: &str) -> Result<Self, Diagnostic> {
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let forms = [
            ("", "\n"),
            ("\u{feff}", "\n"),
            ("", "\r"),
            ("\u{feff}", "\r"),
        ];
        for encode in encodings {
            for (mark, line_end) in forms {
                let save = |text: &str| encode(&(mark.to_owned() + &text.replace('\n', line_end)));
                if save(&self.text) == self.bytes.as_deref().unwrap_or_default() {
                    return Ok(Self {
                        path: self.path.clone(),
                        text: text.to_owned(),
                        bytes: Some(save(text)),
                    });
                }
            }
        }
        Err(Diagnostic::invalid("this file's encoding cannot be kept")
            .in_file(self.name(), None)
            .help("save it with the encoding UTF-8"))
    }

    /// Gets `newer` ready to take this file's place, unless someone has changed it meanwhile.
    pub fn stage(&self, newer: &Self) -> Result<Staged, Diagnostic> {
        let staged = Staged::with(&self.path, newer.bytes.as_deref().unwrap_or_default())?;
        let is_unchanged = match std::fs::read(&self.path) {
            Ok(bytes) => Some(bytes) == self.bytes,
            Err(error) => error.kind() == std::io::ErrorKind::NotFound && self.bytes.is_none(),
        };
        match is_unchanged {
            true => Ok(staged),
            false => Err(staged
                .refusal("it has changed since it was read")
                .help("it is left as it is now; try again")),
        }
    }
}

/// The splices may come in any order, but do not overlap.
pub(in crate::tools) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in splices {
        result.extend([&text[done..range.start.max(done)], &new]);
        done = range.end.max(done);
    }
    result + &text[done..]
}
