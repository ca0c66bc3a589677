//! Text as editors save it.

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
    let (mut text, is_malformed) = match bytes[..] {
        [0xff, 0xfe, ..] | [_, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => from_utf16(&bytes, u16::from_be_bytes),
        // In place: a capture may be too large to have twice.
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into(), true),
        },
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

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd) = bytes.as_chunks();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    let (mut text, mut is_malformed) = (String::with_capacity(pairs.len()), false);
    for character in characters.chain(odd.iter().map(|_| None)) {
        is_malformed |= character.is_none();
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, is_malformed)
}
