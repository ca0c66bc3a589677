//! Reads a capture, recorded or written by hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};
use tagtone_registry::dump::Dump;

use super::FORMAT;
use super::action::Action;
use super::line::{self, Fault};
use crate::assets::files::{decode_text, read_path};
use crate::command::Command;
use crate::diagnostic::{Diagnostic, Text, code};
use crate::limits;
use crate::units::Seconds;

/// A capture in which every line has been found right. A long one has millions, so they are kept as
/// text and parsed again as they are needed.
pub(crate) struct Script<'a> {
    text: Arc<Text>,
    folder: PathBuf,
    sites: Option<&'a Dump>,
    /// The bytes that hold the commands.
    body: std::ops::Range<usize>,
    pub last_time: Seconds,
    pub has_end: bool,
    pub warnings: Vec<Diagnostic>,
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
}

fn lines(text: &str, mut at: usize) -> impl Iterator<Item = Line<'_>> {
    text[at..].split_inclusive('\n').filter_map(move |whole| {
        at += whole.len();
        let (start, text) = (at - whole.trim_start().len(), whole.trim());
        (!text.is_empty()).then_some(Line { start, text })
    })
}

impl<'a> Script<'a> {
    /// `sites` give the tags of lines that have only an `id`. No line may be later than `longest`.
    pub fn read(
        path: &Path,
        sites: Option<&'a Dump>,
        longest: Seconds,
    ) -> Result<Self, Diagnostic> {
        let (text, is_cut) = read_text(path)?;
        let mut script = Self {
            body: 0..text.content.len(),
            text,
            folder: path.parent().unwrap_or(path).to_owned(),
            sites,
            last_time: Seconds::ZERO,
            has_end: false,
            warnings: Vec::new(),
        };
        script.verify(longest)?;
        let warn = |message: &str, line| {
            Diagnostic::warning(code::INVALID, message).in_file(&script.text.name, line)
        };
        if is_cut {
            let line = script.text.content.matches('\n').count() + 1;
            let message = "the last line is cut off, so the capture ends before it";
            script.warnings.push(warn(message, Some(line)));
        } else if script.text.content[script.body.clone()].trim().is_empty() {
            script
                .warnings
                .push(warn("the capture has no commands", None));
        }
        Ok(script)
    }

    fn verify(&mut self, longest: Seconds) -> Result<(), Diagnostic> {
        let text = self.text.clone();
        for (index, line) in lines(&text.content, 0).enumerate() {
            if self.has_end {
                self.body.end = line.start;
                let warning = self.refusal(line, Fault::new("all after `end` is left out"));
                self.warnings.push(warning.into_warning());
                break;
            }
            let fields = self.fields(line)?;
            if index == 0 && fields.contains_key("format") && !fields.contains_key("do") {
                check_format(&fields["format"]).map_err(|fault| self.refusal(line, fault))?;
                self.body.start = line.start + line.text.len();
                continue;
            }
            let check = || {
                let (time, action) = line::parse(fields)?;
                let (t, last) = (time.0, self.last_time.0);
                if time < self.last_time {
                    return Err(Fault::new(format!("`t` goes back, from {last} to {t}"))
                        .help("`t` is seconds from the start, so put the lines in its order"));
                } else if time > longest {
                    let most = longest.0.floor();
                    return Err(Fault::new(format!(
                        "`t` is past the {most} s that a WAV file holds"
                    ))
                    .help("`t` is seconds from the start"));
                }
                let is_end = matches!(action, Action::End(_));
                line::commands(action, self.sites, &self.folder).map(|_| (time, is_end))
            };
            (self.last_time, self.has_end) = check().map_err(|fault| self.refusal(line, fault))?;
        }
        Ok(())
    }

    /// Each command with its time.
    pub fn commands(&self) -> impl Iterator<Item = Result<(Seconds, Command), Diagnostic>> {
        let read = |line| {
            let refuse = |fault| self.refusal(line, fault);
            let (time, action) = line::parse(self.fields(line)?).map_err(refuse)?;
            let commands = line::commands(action, self.sites, &self.folder).map_err(refuse)?;
            Ok(commands
                .into_iter()
                .map(|command| Ok((time, command)))
                .collect())
        };
        lines(&self.text.content[..self.body.end], self.body.start)
            .flat_map(move |line| read(line).unwrap_or_else(|error| vec![Err(error)]))
    }

    fn fields(&self, line: Line) -> Result<Map<String, Value>, Diagnostic> {
        if line.text.len() as u64 > limits::CAPTURE_LINE_BYTES {
            let most = limits::CAPTURE_LINE_BYTES >> 20;
            let number = self.text.place(line.start..line.start).line();
            return Err(
                Diagnostic::invalid(format!("this line is longer than {most} MiB"))
                    .in_file(&self.text.name, Some(number))
                    .help("each command is one line; a large mesh goes in a level's file"),
            );
        }
        serde_json::from_str(line.text).map_err(|error| {
            let at = line.start + error.column().clamp(1, line.text.len()) - 1;
            let shown = error.to_string();
            let cause = shown.split(" at line ").next().unwrap_or_default();
            Diagnostic::invalid(format!("this line is not a JSON object: {cause}"))
                .at(&self.text.place(at..at + 1))
                .help(syntax_mend(line.text, &error))
        })
    }

    fn refusal(&self, line: Line, fault: Fault) -> Diagnostic {
        Diagnostic::invalid(fault.cause)
            .at(&self.text.place(line.start..line.start + line.text.len()))
            .maybe_help(fault.mend)
    }
}

/// The text without what a crash left of its last line, and whether there was such a line.
fn read_text(path: &Path) -> Result<(Arc<Text>, bool), Diagnostic> {
    let name = path.display().to_string();
    let mut bytes = read_path(path, limits::CAPTURE_BYTES).map_err(|error| {
        let is_too_long = error.kind() == std::io::ErrorKind::FileTooLarge;
        Diagnostic::invalid(format!("cannot read the capture `{name}`: {error}")).maybe_help(
            is_too_long.then_some("a copy that is cut off anywhere renders up to there"),
        )
    })?;
    if bytes.starts_with(b"{\"")
        && let Err(error) = std::str::from_utf8(&bytes)
        && error.error_len().is_none()
    {
        // The cut went through a character.
        bytes.truncate(error.valid_up_to());
    }
    let mut text = decode_text(&name, bytes)?;
    // After a loss of power, a file can end in zeros.
    let written = text.trim_end_matches('\0');
    let last = written.rfind('\n').map_or(0, |at| at + 1);
    let is_unfinished = written[last..].trim_start().starts_with('{')
        && (written.len() - last) as u64 <= limits::CAPTURE_LINE_BYTES
        && serde_json::from_str::<Value>(&written[last..]).is_err_and(|error| error.is_eof());
    let is_cut = is_unfinished || written.len() < text.len();
    text.truncate(if is_unfinished { last } else { written.len() });
    Ok((Text::new(name, text), is_cut))
}

fn check_format(format: &Value) -> Result<(), Fault> {
    match format
        .as_f64()
        .filter(|format| format.fract() == 0.0 && *format >= 1.0)
    {
        Some(format) if format <= FORMAT as f64 => Ok(()),
        Some(format) => Err(Fault::new(format!(
            "this capture is in format {format}, and this Tagtone reads format {FORMAT}"
        ))
        .help("it needs a newer version of Tagtone")),
        None => Err(Fault::new(format!("`format` cannot be {format}"))
            .help(format!("write `{{\"format\": {FORMAT}}}`"))),
    }
}

fn syntax_mend(line: &str, error: &serde_json::Error) -> &'static str {
    let after_comma = line.as_bytes().get(error.column().saturating_sub(3)..);
    let is_decimal_comma =
        matches!(after_comma, Some([a, b',', b, ..]) if a.is_ascii_digit() && b.is_ascii_digit());
    if line.starts_with(['#', '/']) {
        "JSON has no comments"
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        "curly quotes come from a word processor: write straight ones, `\"`"
    } else if line.contains("NaN") || line.contains("Infinity") {
        "JSON has no NaN or infinity: write a number, or leave the field out"
    } else if is_decimal_comma {
        "a decimal comma parts values in JSON: write a point, as in `0.5`"
    } else if error.to_string().contains("escape") {
        "write `/` between the parts of a path"
    } else {
        "each command is one whole line, with no comma after it: {\"t\": 0.5, \"do\": \"fire\", \"tags\": [\"GUI\"]}"
    }
}
