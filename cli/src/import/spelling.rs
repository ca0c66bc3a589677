//! How imported names and values are written in a catalog.

use tagtone::Tag;
use toml_edit::{Key, Value};

use super::limits;

/// A name in UPPER_SNAKE, if that can be a tag. One that starts with a digit gets `N` before it.
pub fn tag(name: &str) -> Option<Tag> {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    let prefix = if name.starts_with(|c: char| c.is_ascii_digit()) {
        "N"
    } else {
        ""
    };
    format!("{prefix}{name}").parse().ok()
}

/// As [`tag`], but a capital starts a word: `ComboMelee2` is `COMBO_MELEE2`, `NPCHurt` `NPC_HURT`.
pub fn camel_tag(name: &str) -> Option<Tag> {
    let letters: Vec<_> = name.chars().collect();
    let mut parted = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let ends_capitals = letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase()
            && at > 0
            && (ends_capitals || !letters[at - 1].is_ascii_uppercase())
        {
            parted.push('_');
        }
        parted.push(letter);
    }
    tag(&parted)
}

/// A file's path as `play` takes it. The error is the cause.
pub fn path(written: &str) -> Result<String, String> {
    match written.contains(['*', '?', '{', '}']) || written.len() > limits::PATH_BYTES {
        true => Err(format!(
            "`{written:.100}` cannot be a catalog's path: it has one of `*?{{}}`, or is too long"
        )),
        false => Ok(written
            .replace('\\', "/")
            .trim_start_matches('/')
            .to_owned()),
    }
}

pub fn key(name: &str) -> String {
    Key::new(name).to_string()
}

pub fn text(text: &str) -> String {
    Value::from(text).to_string()
}

/// The value of `play`: one file, or a list with one to a line.
pub fn files(files: &[String]) -> String {
    match files {
        [] => "[]".into(),
        [file] => text(file),
        _ => format!(
            "[\n{}]",
            files
                .iter()
                .map(|file| format!("    {},\n", text(file)))
                .collect::<String>()
        ),
    }
}

/// To the millionth, so that arithmetic leaves no tail of digits, and never `-0`.
pub fn number(number: f64) -> String {
    ((number * 1e6).round() / 1e6 + 0.0).to_string()
}

pub fn numbers(numbers: &[f64]) -> String {
    format!(
        "[{}]",
        numbers
            .iter()
            .copied()
            .map(number)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
