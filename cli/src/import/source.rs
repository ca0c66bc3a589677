//! The text files that are imported, and messages that point into them.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub struct Source {
    /// As messages show it.
    pub name: String,
    /// With `\n` between its lines.
    pub text: String,
}

impl Source {
    /// Reads UTF-8 or UTF-16, of no more than `most` bytes.
    pub fn read(path: &Path, most: u64) -> Result<Self, String> {
        Self::decode(path, most, false)
    }

    /// Also reads what is neither as Latin-1, as map editors write it.
    pub fn read_legacy(path: &Path, most: u64) -> Result<Self, String> {
        Self::decode(path, most, true)
    }

    fn decode(path: &Path, most: u64, is_legacy: bool) -> Result<Self, String> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        // A pipe has no length until it is read.
        let length = File::open(path).and_then(|file| match file.metadata()?.len() {
            length if length > most => Ok(length),
            _ => Ok(file.take(most + 1).read_to_end(&mut bytes)? as u64),
        });
        if length.map_err(|error| format!("error: cannot read `{name}`: {error}"))? > most {
            return Err(format!("error: `{name}` is larger than {} MiB", most >> 20));
        }
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16_lossy(&units)
        };
        let text = match bytes[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
            _ => match str::from_utf8(&bytes) {
                Ok(text) => text.to_owned(),
                Err(_) if is_legacy => bytes.iter().copied().map(char::from).collect(),
                Err(error) => {
                    let line = bytes[..error.valid_up_to()]
                        .split(|&byte| byte == b'\n')
                        .count();
                    return Err(format!(
                        "error: this is not UTF-8 text; save it as UTF-8\n --> {name}:{line}"
                    ));
                }
            },
        };
        // The second is the mark with which DOS programs end a file.
        let text = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\0', '\u{1a}']);
        // Converting a file to CRLF twice doubles its carriage returns.
        let lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
        let mut joined = String::with_capacity(text.len() + 1);
        lines.for_each(|line| joined.extend([line, "\n"]));
        joined.pop();
        let text = joined.replace('\r', "\n");
        Ok(Self { name, text })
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
