//! Finds the folder of a zip at which its pack begins.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::zip::Zip;
use super::{Files, Index, Reader, has_extension, is_geometry, is_sound};

/// Zipping a folder puts its name before every path, and people put notes beside that folder.
pub(super) fn open_zip(
    file: Box<dyn Reader>,
    shown: &Path,
    below: &Index,
) -> io::Result<Arc<dyn Files>> {
    let mut zip = Zip::open(file, shown).map_err(io::Error::other)?;
    // A pack of one of the catalog's own folders looks the same.
    let is_foreign = |top: &&str| !below.has_folder(top) && !top.eq_ignore_ascii_case("levels");
    let content = zip.paths().filter(|path| {
        let is_rules = has_extension(path, "toml") && !path.eq_ignore_ascii_case("pack.toml");
        is_rules || is_sound(path) || is_geometry(path)
    });
    let content: Vec<_> = content.collect();
    let shared = shared_folders(&content);
    let takes_effect = |top: &&str| {
        content.iter().any(|path| {
            let path = &path[top.len() + 1..];
            match path.split_once('/') {
                Some((folder, _)) => !is_foreign(&folder),
                None => has_extension(path, "toml") || below.file(path).is_some(),
            }
        })
    };
    let sole = shared_folders(&Vec::from_iter(zip.paths()))
        .first()
        .copied();
    let is_top = zip
        .paths()
        .any(|path| path.eq_ignore_ascii_case("pack.toml"));
    let top = match !is_top && shared.first().is_none_or(is_foreign) {
        true => shared
            .iter()
            .copied()
            .find(takes_effect)
            .or(sole.filter(is_foreign)),
        false => None,
    };
    if let Some(top) = top.map(str::to_owned) {
        zip.strip(&top);
    }
    Ok(Arc::new(zip))
}

/// The folders that hold all of these paths, the outermost first.
fn shared_folders<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let first = paths.first().copied().unwrap_or_default();
    let ends = first.match_indices('/').map(|(at, _)| at);
    let shared = ends.take_while(|&at| paths.iter().all(|path| path.starts_with(&first[..=at])));
    shared.map(|at| &first[..at]).collect()
}
