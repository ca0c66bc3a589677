//! A spreadsheet saved as text: its header, and the rows below that.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::limits;

/// The header has this cell.
const KEY: &str = "line";
/// How far down the header is looked for.
const HEAD_BYTES: usize = 64 << 10;

/// What is wrong, and on which line of the file.
pub(super) struct Flaw {
    pub cause: String,
    pub mend: &'static str,
    pub line: usize,
}

pub(super) struct Sheet<'a> {
    text: &'a str,
    reader: Reader<Take<&'a [u8]>>,
    separator: u8,
    has_quoting: bool,
    /// The cells of the row that was read last.
    pub cells: StringRecord,
    /// That row's number as a spreadsheet counts, and its first line in the file.
    pub number: usize,
    pub line: usize,
    /// Its bytes.
    span: std::ops::Range<usize>,
    /// The line breaks within its cells.
    breaks: usize,
}

impl<'a> Sheet<'a> {
    /// Reads up to the header, and returns the index of its cell `line` too. `text` has no carriage returns.
    pub fn open(text: &'a str) -> Result<(Self, usize), Flaw> {
        let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
        let header = |separator| {
            let mut sheet = Self::new(head, separator, true);
            while sheet.advance() {
                let is_header = sheet
                    .cells
                    .iter()
                    .filter(|cell| !cell.trim().is_empty())
                    .count()
                    > 1;
                if let Some(key) = sheet.cells.iter().position(is_key).filter(|_| is_header) {
                    return Some((sheet.span.start, separator, key));
                }
            }
            None
        };
        let (start, separator, key) = b",;\t".iter().copied().filter_map(header).min().ok_or(Flaw {
            cause: format!("this table has no header with a column `{KEY}` and a locale"),
            mend: "begin it with a row such as `line,en,fr`, parted by commas, semicolons or tabs",
            line: 1,
        })?;
        // Google Sheets quotes nothing in a file with tabs, so a quote there may be part of a text.
        let has_quoting = separator != b'\t' || Self::new(text, separator, true).is_well_quoted();
        let mut sheet = Self::new(text, separator, has_quoting);
        while sheet.advance() && sheet.span.start < start {}
        sheet.check()?;
        Ok((sheet, key))
    }

    fn new(text: &'a str, separator: u8, has_quoting: bool) -> Self {
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(has_quoting);
        Self {
            text,
            reader: builder.from_reader(text.as_bytes().take(0)),
            separator,
            has_quoting,
            cells: StringRecord::new(),
            number: 1,
            line: 1,
            span: 0..0,
            breaks: 0,
        }
    }

    /// Reads the next row, and returns whether there is one.
    pub fn next_row(&mut self) -> Result<bool, Flaw> {
        let has_row = self.advance();
        self.check().map(|()| has_row)
    }

    fn advance(&mut self) -> bool {
        // The reader skips empty rows, which a spreadsheet counts.
        let start = self.text.len() - self.text[self.span.end..].trim_start_matches('\n').len();
        // It takes eight bytes for each separator, so it is shown just enough to tell a row that is too long.
        let end = self.text.ceil_char_boundary(start + limits::ROW_BYTES + 1);
        let input = self.reader.get_mut();
        let taken = self.text.len() - input.get_ref().len();
        input.set_limit(end.saturating_sub(taken) as u64);
        // Whole characters in memory, in rows of any number of cells, give it no cause to fail.
        let has_row = self.reader.read_record(&mut self.cells).unwrap_or(false);
        let lines = self.text[self.span.start..start].matches('\n').count();
        (self.line, self.number) = (
            self.line + lines,
            self.number + lines - self.breaks.min(lines),
        );
        self.breaks = self.cells.as_slice().matches('\n').count();
        self.span = start..(self.reader.position().byte() as usize).max(start);
        has_row
    }

    fn is_well_quoted(&mut self) -> bool {
        while self.advance() {
            if self.misquoting().is_some() {
                return false;
            }
        }
        true
    }

    fn check(&self) -> Result<(), Flaw> {
        if self.span.len() > limits::ROW_BYTES {
            let cause = format!("is longer than {} MiB", limits::ROW_BYTES >> 20);
            return Err(self.flaw(&cause, "look for a quote that is not closed"));
        } else if self.cells.len() > limits::COLUMNS {
            let cause = format!("has more than {} columns", limits::COLUMNS);
            return Err(self.flaw(&cause, "each line is a row, and each locale a column"));
        }
        let flaw = self.has_quoting.then(|| self.misquoting()).flatten();
        flaw.map_or(Ok(()), Err)
    }

    /// The reader takes any quotes, and would join rows or drop marks without a word.
    fn misquoting(&self) -> Option<Flaw> {
        let mut rest = Some(&self.text[self.span.clone()]).filter(|row| row.contains('"'))?;
        for cell in &self.cells {
            let after = match rest.strip_prefix('"') {
                Some(inside) => {
                    let mut parts = cell.split('"').enumerate();
                    let end = parts.try_fold(inside, |rest, (at, part)| {
                        rest.strip_prefix(if at > 0 { "\"\"" } else { "" })?
                            .strip_prefix(part)
                    });
                    end.and_then(|end| end.strip_prefix('"'))
                }
                None if self.separator != b'\t' && cell.trim_start().starts_with('"') => {
                    return Some(self.flaw(
                        "has a space before a quote",
                        "delete the space: the quote must follow the separator",
                    ));
                }
                None => rest.strip_prefix(cell),
            };
            let Some(after) = after else {
                return Some(self.flaw(
                    "has a quote that is not closed at the end of its cell",
                    r#"put the whole cell in quotes, and double those inside it: "Say ""halt""!""#,
                ));
            };
            rest = after.get(1..)?;
        }
        None
    }

    /// Of the row that was read last.
    pub fn flaw(&self, cause: &str, mend: &'static str) -> Flaw {
        Flaw {
            cause: format!("row {} {cause}", self.number),
            mend,
            line: self.line,
        }
    }
}

fn is_key(cell: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(KEY)
}
