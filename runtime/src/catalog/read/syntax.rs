//! Parses TOML, and names the cause of the mistakes that people make in it.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::twice;
use crate::diagnostic::{Diagnostic, Place, Text};

pub(crate) fn parse(text: &Arc<Text>) -> Result<Spanned<DeValue<'_>>, Diagnostic> {
    match DeTable::parse(&text.content) {
        Ok(table) => Ok(Spanned::new(
            table.span(),
            DeValue::Table(table.into_inner()),
        )),
        Err(error) => {
            let place = text.place(error.span().unwrap_or_default());
            let first = error
                .message()
                .contains("duplicate")
                .then(|| same_header_before(&place));
            Err(match first.flatten() {
                Some(first) => twice(&format!("`{}`", first.excerpt()), &place, &first),
                None => Diagnostic::invalid(error.message())
                    .at(&place)
                    .maybe_help(mend(&place)),
            })
        }
    }
}

fn same_header_before(place: &Place) -> Option<Place> {
    let header = |line: &str| {
        let (header, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
        Some(header.replace([' ', '"', '\''], ""))
    };
    let wanted = header(place.whole_line())?;
    let mut start = 0;
    for line in place
        .text
        .content
        .split_inclusive('\n')
        .take(place.line() - 1)
    {
        if header(line).as_ref() == Some(&wanted) {
            return Some(
                place
                    .text
                    .place(start + line.find('[')?..start + line.find(']')? + 1),
            );
        }
        start += line.len();
    }
    None
}

fn mend(place: &Place) -> Option<String> {
    let line = place.whole_line().trim();
    let code = line
        .split_once(" #")
        .map_or(line, |(code, _)| code.trim_end());
    if code.contains(['“', '”', '„', '‘', '’']) {
        return Some("curly quotes come from a word processor: write straight ones, `\"`".into());
    }
    if code.contains(['−', '–', '—']) {
        return Some("write a minus as the plain hyphen, `-`".into());
    }
    if let Some(c) = code
        .chars()
        .find(|&c| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')))
    {
        return Some(format!(
            "this line has an invisible character, U+{:04X}: retype it",
            u32::from(c)
        ));
    }
    if code.starts_with("//") || code.starts_with(';') {
        return Some("a comment starts with `#`".into());
    }
    if let Some(header) = code.strip_prefix('[') {
        let (section, name) = header.strip_suffix(']')?.split_once('.')?;
        let needs_quotes = !name.contains('"') && name.trim().contains([' ', ',', '+']);
        return needs_quotes.then(|| {
            format!(
                "several tags need quotes: `[{section}.\"{}\"]`",
                name.trim()
            )
        });
    }
    let (key, value) = code.split_once('=')?;
    let (key, value) = (key.trim(), value.trim());
    if value.starts_with(['"', '\'', '[', '{']) {
        return None;
    }
    let number = value.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ' || c == '%');
    decimal_comma(value).or_else(|| {
        Some(match (number.parse::<f64>(), &*value.to_lowercase()) {
            (Ok(number), _) if value.ends_with("ms") => {
                format!("times are seconds: `{key} = {}`", number / 1000.0)
            }
            (Ok(number), _) => {
                format!("write the number plainly, with no unit: `{key} = {number}`")
            }
            (_, "") => format!("`{key}` needs a value"),
            (_, "true" | "yes" | "on") => format!("write `{key} = true`"),
            (_, "false" | "no" | "off") => format!("write `{key} = false`"),
            _ => format!("text needs quotes: `{key} = \"{value}\"`"),
        })
    })
}

/// The mend, if `value` has a comma between two digits.
pub(super) fn decimal_comma(value: &str) -> Option<String> {
    let is_decimal = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    let found = value.as_bytes().windows(3).any(is_decimal);
    found.then(|| "a decimal comma parts values in TOML: write a point, as in `0.5`".into())
}

/// Turns the lone backslashes in paths into slashes, so that `"ui\new.ogg"` is neither an error nor
/// a line break. Every byte keeps its place.
pub(crate) fn mend_backslashes(text: String) -> String {
    const PATH_KEYS: [&[u8]; 3] = [b"play", b"play_on_stop", b"geometry"];
    if !text.contains('\\') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let (mut at, mut is_path) = (0, false);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let through = |end: &[u8], from: usize| {
            let found = rest[from..]
                .windows(end.len())
                .position(|window| window == end);
            found.map_or(rest.len(), |found| from + found + end.len())
        };
        at += match rest {
            [b'#', ..] => through(b"\n", 1),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => through(&rest[..3], 3),
            [b'\'', ..] => through(b"'", 1),
            [b'"', ..] => basic_string(&mut bytes[at..], is_path),
            [b'=', ..] => {
                let before = bytes[..at].trim_ascii_end();
                let key = before
                    .rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
                    .next();
                is_path = key.is_some_and(|key| PATH_KEYS.contains(&key));
                1
            }
            _ => 1,
        };
    }
    String::from_utf8(bytes).expect("only ASCII was replaced, by ASCII")
}

/// Returns the length of the string that `bytes` start with.
fn basic_string(bytes: &mut [u8], is_path: bool) -> usize {
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [] => return at,
            [b'"' | b'\n', ..] => return at + 1,
            [b'\\', b'\\' | b'"', ..] => 2,
            [b'\\', b'u', digits @ ..] if digits.iter().take(4).all(u8::is_ascii_hexdigit) => 2,
            [b'\\', ..] if is_path => {
                bytes[at] = b'/';
                1
            }
            _ => 1,
        };
    }
}
