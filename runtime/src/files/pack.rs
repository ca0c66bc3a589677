//! Opens a sound pack, and holds it to the limits.

use std::path::Path;
use std::sync::Arc;

use super::zip::Zip;
use super::{Files, Folder, Index, Listed, has_extension};
use crate::limits;

/// The files of the folder or zip at `path`, which is to be laid over `below`.
pub(crate) fn open_pack(path: &Path, below: &Index) -> Result<Index, String> {
    let metadata = std::fs::metadata(path).map_err(|error| error.to_string())?;
    let (files, listed): (Arc<dyn Files>, _) = if metadata.is_dir() {
        let folder = Folder::confined(path);
        let listed = list_within_limits(&folder)?;
        (Arc::new(folder), listed)
    } else if metadata.is_file() {
        let mut zip = Zip::open(path)?;
        // Zipping a folder puts its name before every path. A pack of one of the catalog's own
        // folders looks the same.
        if let Some(top) = zip
            .top_folder()
            .filter(|top| !below.has_folder(top) && !top.eq_ignore_ascii_case("levels"))
        {
            zip.strip(&top);
        }
        let listed = list_within_limits(&zip)?;
        (Arc::new(zip), listed)
    } else {
        return Err("it is neither a folder nor a zip".into());
    };
    Ok(Index::new(&files, listed))
}

fn list_within_limits(files: &dyn Files) -> Result<Vec<Listed>, String> {
    let listed = files.list()?;
    let over = |what: &str, limit: u64| Err(format!("{what} is larger than {} MiB", limit >> 20));
    if let Some(file) = listed
        .iter()
        .find(|file| file.bytes > limits::PACK_FILE_BYTES)
    {
        return over(&format!("`{}`", file.path), limits::PACK_FILE_BYTES);
    }
    if listed.iter().map(|file| file.bytes).sum::<u64>() > limits::PACK_BYTES {
        return over("its content", limits::PACK_BYTES);
    }
    let toml = listed
        .iter()
        .filter(|file| has_extension(&file.path, "toml"));
    if toml.map(|file| file.bytes).sum::<u64>() > limits::PACK_TOML_BYTES {
        return over("its TOML", limits::PACK_TOML_BYTES);
    }
    Ok(listed)
}
