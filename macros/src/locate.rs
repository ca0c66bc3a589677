//! Finds where a site stands, from the span of one of its tags and the outline of that file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::SystemTime;

use proc_macro2::Ident;

use crate::scan::{Outline, Position};

#[derive(Default)]
pub struct Place {
    /// The enclosing item's path within its module; empty if the site was not located.
    pub item: String,
    /// Tells the site from its twins in that item.
    pub ordinal: String,
    pub file: String,
    pub line: usize,
    /// 0 unless the tags are written in the site's own macro call.
    pub column: usize,
}

/// Never fails: a site that cannot be located gets a constant key.
pub fn locate<'a>(tags: impl Iterator<Item = &'a Ident>) -> Place {
    let tags = tags.map(|tag| (tag.span().unwrap(), tag));
    let tags: Vec<_> = tags
        .map(|(span, tag)| (span, span.local_file(), tag))
        .collect();
    // Inside a wrapper macro, the tags may come from several files.
    let located = tags.iter().find_map(|(span, file, _)| {
        let here = tags.iter().filter(|(_, other, _)| other == file);
        let here: Vec<_> = here
            .map(|(span, _, tag)| (position(span), tag.to_string()))
            .collect();
        let found = outline(file.as_ref()?)?.locate(&here)?;
        Some(Place {
            item: found.item,
            ordinal: found.ordinal,
            file: shown_path(span),
            line: found.start.line,
            column: if found.is_wrapped {
                0
            } else {
                found.start.column
            },
        })
    });
    let fallback = || {
        tags.first().map(|(span, ..)| Place {
            ordinal: "0".into(),
            file: shown_path(span),
            line: span.line(),
            ..Place::default()
        })
    };
    located.or_else(fallback).unwrap_or_default()
}

fn position(span: &proc_macro::Span) -> Position {
    Position {
        line: span.line(),
        column: span.column(),
    }
}

/// The file as `file!()` gives it, but relative to its package where that is absolute.
fn shown_path(span: &proc_macro::Span) -> String {
    let shown = PathBuf::from(span.file());
    let local = span.local_file().filter(|path| path.is_absolute());
    let relative = local.and_then(|path| {
        // A macro's body may lie in another package than the one being compiled.
        let package = path
            .ancestors()
            .skip(1)
            .find(|folder| folder.join("Cargo.toml").is_file())?;
        Some(path.strip_prefix(package).ok()?.to_owned())
    });
    let path = relative.unwrap_or(shown).to_string_lossy().into_owned();
    path.replace('\\', "/").replace(char::is_control, "?")
}

/// rust-analyzer keeps this library loaded while files change, so each use checks the file's stamp.
fn outline(path: &Path) -> Option<Arc<Outline>> {
    type Cache = HashMap<PathBuf, ((SystemTime, u64), Arc<Outline>)>;
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

    let metadata = std::fs::metadata(path).ok()?;
    let stamp = (metadata.modified().ok()?, metadata.len());
    let mut cache = CACHE.lock().ok()?;
    if let Some((_, outline)) = cache.get(path).filter(|(known, _)| *known == stamp) {
        return Some(outline.clone());
    }
    let outline = Arc::new(Outline::of(&std::fs::read_to_string(path).ok()?));
    cache.insert(path.to_owned(), (stamp, outline.clone()));
    Some(outline)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_file_is_scanned_again() {
        let path = std::env::temp_dir().join(format!("tagtone-outline-{}.rs", std::process::id()));
        let item = |function: &str| {
            std::fs::write(&path, format!("fn {function}() {{\naudio_event!(GUI) }}")).unwrap();
            let position = Position {
                line: 2,
                column: 14,
            };
            outline(&path)
                .unwrap()
                .locate(&[(position, "GUI".into())])
                .unwrap()
                .item
        };
        assert_eq!([item("first"), item("renamed")], ["first", "renamed"]);
        std::fs::remove_file(&path).unwrap();
    }
}
