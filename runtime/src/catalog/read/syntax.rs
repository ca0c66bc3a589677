//! Parses TOML, with the backslashes of Windows paths.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::slips::slip;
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
                .then(|| first_definition(&place));
            Err(match first.flatten() {
                Some(first) => twice(&format!("`{}`", first.excerpt()), &place, &first),
                // The parser's own words would mislead: to it, `-6dB` is a string without quotes.
                None => match slip(place.whole_line()) {
                    Some((cause, mend)) => {
                        Diagnostic::invalid(format!("syntax error: {cause}")).help(mend)
                    }
                    None => Diagnostic::invalid(format!("syntax error: {}", error.message())),
                }
                .at(&place),
            })
        }
    }
}

/// The parser names only the second of two equal keys. With that one renamed, the first is the key
/// beside it.
fn first_definition(again: &Place) -> Option<Place> {
    const RENAMED: &str = "the-second-of-two-equal-keys";
    fn beside(table: &DeTable, name: &str) -> Option<Range<usize>> {
        let key = |name: &str| table.keys().find(|key| key.get_ref() == name);
        match key(RENAMED) {
            Some(_) => key(name).map(Spanned::span),
            None => table
                .values()
                .find_map(|value| beside(value.get_ref().as_table()?, name)),
        }
    }
    let alone = format!("{} = 0", again.excerpt());
    let alone = DeTable::parse(&alone).ok()?;
    let name = alone.get_ref().keys().next()?.get_ref();
    let mut content = again.text.content.clone();
    content.replace_range(again.span.clone(), RENAMED);
    let span = beside(DeTable::parse_recoverable(&content).0.get_ref(), name)?;
    Some(again.text.place(span))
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
                let unquoted = before.strip_suffix(b"\"").or(before.strip_suffix(b"'"));
                let before = unquoted.unwrap_or(before);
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
            [b'\\', b'U', digits @ ..] if digits.iter().take(8).all(u8::is_ascii_hexdigit) => 2,
            [b'\\', ..] if is_path => {
                bytes[at] = b'/';
                1
            }
            _ => 1,
        };
    }
}
