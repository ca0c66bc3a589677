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
    let mut fallback = None;
    for tag in tags {
        let span = tag.span().unwrap();
        let position = Position {
            line: span.line(),
            column: span.column(),
        };
        let outline = span.local_file().and_then(|path| outline(&path));
        let found = outline
            .as_ref()
            .and_then(|outline| outline.find(position, &tag.to_string()));
        let file = shown_path(&span);
        if let Some(call) = found {
            return Place {
                item: call.item.clone(),
                ordinal: match &call.through {
                    Some(wrapper) => format!("{wrapper}!{}", call.ordinal),
                    None => call.ordinal.to_string(),
                },
                file,
                line: call.start.line,
                column: if call.through.is_none() {
                    call.start.column
                } else {
                    0
                },
            };
        }
        fallback.get_or_insert(Place {
            ordinal: "0".into(),
            file,
            line: position.line,
            ..Place::default()
        });
    }
    fallback.unwrap_or_default()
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
                .find(position, "GUI")
                .unwrap()
                .item
                .clone()
        };
        assert_eq!([item("first"), item("renamed")], ["first", "renamed"]);
        std::fs::remove_file(&path).unwrap();
    }
}
