//! Text as editors save it.

use crate::diagnostic::Diagnostic;

/// Reads UTF-8 or UTF-16, with or without a byte order mark. Lone carriage returns become line
/// feeds. Any other encoding would be a guess, and is refused.
pub(crate) fn decode_text(name: &str, bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let refuse = |good: &str| {
        Diagnostic::invalid("this file is not UTF-8 text")
            .in_file(name, Some(good.matches('\n').count() + 1))
            .help("save it with the encoding UTF-8")
    };
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let mut text = String::new();
        for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(c.map_err(|_| refuse(&text))?);
        }
        if odd.is_empty() {
            Ok(text)
        } else {
            Err(refuse(&text))
        }
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] => return Err(refuse("")),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            refuse(&String::from_utf8_lossy(good))
        })?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.matches('\r').count() != text.matches("\r\n").count() {
        // Converting a file to CRLF twice doubles its carriage returns.
        let lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
        let mut joined = String::with_capacity(text.len() + 1);
        lines.for_each(|line| joined.extend([line, "\n"]));
        joined.pop();
        text = joined.replace('\r', "\n");
    }
    Ok(text)
}
