//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::Diagnostic;

/// Reads UTF-8 or UTF-16, with or without a byte order mark. Any other encoding would be a guess,
/// and is refused.
pub(crate) fn decode_text(name: &str, bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let (text, is_malformed) = decode_lossily(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let good = text.split(char::REPLACEMENT_CHARACTER).next();
    let line = good.unwrap_or_default().matches('\n').count() + 1;
    Err(Diagnostic::invalid("this file is not UTF-8 text")
        .in_file(name, Some(line))
        .help("save it with the encoding UTF-8"))
}

/// For formats in which most text does not matter. What is malformed becomes U+FFFD, and the flag
/// says whether any was. Lone carriage returns become line feeds.
pub(crate) fn decode_lossily(bytes: Vec<u8>) -> (String, bool) {
    // A byte order mark wins. The manual also promises UTF-16 without one.
    let unmarked = match bytes[..] {
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, is_malformed) = unmarked.decode(&bytes);
    let mut text = match text {
        Cow::Owned(text) => text,
        // A capture may be too large to have twice.
        Cow::Borrowed(_) => String::from_utf8(bytes).unwrap_or_default(),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.matches('\r').count() == text.matches("\r\n").count() {
        return (text, is_malformed);
    }
    // Converting a file to CRLF twice doubles its carriage returns.
    let lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
    let mut joined = String::with_capacity(text.len() + 1);
    lines.for_each(|line| joined.extend([line, "\n"]));
    joined.pop();
    (joined.replace('\r', "\n"), is_malformed)
}
