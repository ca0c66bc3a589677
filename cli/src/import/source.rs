//! The text files that are imported, and messages that point into them.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

use tagtone::tools::Project;

pub struct Source {
    /// As messages show it.
    pub name: String,
    /// With `\n` between its lines.
    pub text: String,
}

impl Source {
    /// Reads UTF-8 or UTF-16, of no more than `most` bytes.
    pub fn read(path: &Path, most: u64) -> Result<Self, String> {
        let source = Self::read_lossily(path, most)?;
        (1..)
            .zip(source.text.lines())
            .try_for_each(|(line, text)| source.legible(line, text).map(drop))?;
        Ok(source)
    }

    /// Map editors write in the system's code page. That matters only in what is carried over, which
    /// must pass [`Self::legible`].
    pub fn read_lossily(path: &Path, most: u64) -> Result<Self, String> {
        let name = path.display().to_string();
        let text = Project::read_foreign(path, most).map_err(|error| match error.kind() {
            ErrorKind::FileTooLarge => format!("error: `{name}` is larger than {} MiB", most >> 20),
            _ => format!("error: cannot read `{name}`: {error}"),
        })?;
        // The second is the mark with which DOS programs end a file.
        let text = text
            .trim_end_matches(['\0', '\u{1a}'])
            .replace("\r\n", "\n");
        Ok(Self { name, text })
    }

    pub fn legible<'a>(&self, line: usize, text: &'a str) -> Result<&'a str, String> {
        match text.contains(char::REPLACEMENT_CHARACTER) {
            true => Err(self.error(line, "this is not UTF-8 text; save the file as UTF-8")),
            false => Ok(text),
        }
    }

    pub fn error(&self, line: usize, cause: impl Display) -> String {
        format!("error: {cause}\n --> {}:{line}", self.name)
    }

    pub fn warning(&self, line: usize, cause: impl Display) -> String {
        format!("warning: {cause}\n --> {}:{line}", self.name)
    }

    /// The error for what is `found` where something else is `expected`; none is the file's end.
    pub fn unexpected(&self, line: usize, expected: &str, found: Option<&str>) -> String {
        match found {
            Some(found) => self.error(
                line,
                format!("expected {expected}, and found `{found:.60}`"),
            ),
            None => self.error(
                line,
                format!("the file ends where {expected} should be; is it cut off?"),
            ),
        }
    }

    pub fn number(&self, line: usize, word: &str) -> Result<f64, String> {
        let number = word
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        let mend = if word.contains(',') {
            "; a decimal takes a point"
        } else {
            ""
        };
        number.ok_or_else(|| self.error(line, format!("`{word:.60}` is not a finite number{mend}")))
    }
}

/// The part of a [`Source`] that is still to be read.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub source: &'a Source,
    pub rest: &'a str,
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            rest: &source.text,
            line: 1,
        }
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    pub fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    /// Passes white space and comments.
    pub fn skip(&mut self, comments_nest: bool) -> Result<(), String> {
        loop {
            self.take_while(char::is_whitespace);
            if self.rest.starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if self.rest.starts_with("/*") {
                let (mut depth, mut end) = (1, 2);
                while depth > 0 {
                    (depth, end) = match self.rest.as_bytes().get(end..end + 2) {
                        None => {
                            return Err(self.source.error(self.line, "this comment never ends"));
                        }
                        Some(b"*/") => (depth - 1, end + 2),
                        Some(b"/*") if comments_nest => (depth + 1, end + 2),
                        Some(_) => (depth, end + 1),
                    };
                }
                self.take(end);
            } else {
                return Ok(());
            }
        }
    }
}
