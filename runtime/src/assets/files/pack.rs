//! Opens a sound pack, and holds it to the limits.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "zip")]
use super::zipped_pack::open_zip;
use super::{File, Files, Folder, Index, Listed, Reader, has_extension};
use crate::limits;

/// The files of the folder or zip at `path`, which is to be laid over `below`. If it is not on disk,
/// it may be built into the program along with the catalog.
pub(crate) fn open_pack(path: &Path, below: &Index) -> io::Result<Index> {
    let inner = Index::tidy(&path.to_string_lossy());
    let files: Arc<dyn Files> = match std::fs::metadata(path) {
        Ok(found) if found.is_dir() => Arc::new(Folder::confined(path)),
        Ok(found) if found.is_file() => {
            open_zip(Box::new(std::fs::File::open(path)?), path, below)?
        }
        Ok(_) => return Err(io::Error::other("it is neither a folder nor a zip")),
        Err(missing) => match below.file(&inner) {
            Some(zip) => open_zip(zip.open()?, Path::new(&zip.shown()), below)?,
            None => match Subfolder::of(below, &inner) {
                Some(folder) => Arc::new(folder),
                None => open_zip(open_served(path, missing)?, path, below)?,
            },
        },
    };
    let listed = list_within_limits(&*files).map_err(io::Error::other)?;
    Ok(Index::new(&files, listed))
}

/// In a browser, a pack that is not in the catalog is a zip at that address.
fn open_served(_path: &Path, _missing: io::Error) -> io::Result<Box<dyn Reader>> {
    #[cfg(target_family = "wasm")]
    return super::served::ServedFile::new(_path).open("");
    #[cfg(not(target_family = "wasm"))]
    Err(_missing)
}

/// As [`Files::request`], for what [`open_pack`] reads beside the texts of the `catalog`.
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) fn request_pack(path: &Path, catalog: &dyn Files) -> bool {
    let inner = super::folded(&Index::tidy(&path.to_string_lossy()));
    let is_of_pack = |file: &Listed| Path::new(&super::folded(&file.path)).starts_with(&inner);
    match catalog
        .list()
        .unwrap_or_default()
        .into_iter()
        .find(is_of_pack)
    {
        Some(file) => super::folded(&file.path) != inner || catalog.request(&file.path),
        None => super::served::ServedFile::new(path).request(""),
    }
}

#[cfg(not(feature = "zip"))]
fn open_zip(_: Box<dyn Reader>, _: &Path, _: &Index) -> io::Result<Arc<dyn Files>> {
    let cause = format!(
        "it is no folder, and a zip {}",
        crate::sys::feature::needs("zip")
    );
    Err(io::Error::other(cause))
}

/// A folder within a catalog, as a tree of its own.
struct Subfolder {
    shown: String,
    files: HashMap<String, Arc<File>>,
}

impl Subfolder {
    fn of(index: &Index, folder: &str) -> Option<Self> {
        let prefix = format!("{folder}/");
        let within = index
            .iter()
            .filter_map(|file| Some((file.path.strip_prefix(&prefix)?.to_owned(), file.clone())));
        let files: HashMap<_, _> = within.collect();
        (!files.is_empty()).then(|| Self {
            shown: index.shown() + &prefix,
            files,
        })
    }
}

impl Files for Subfolder {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self.files.iter().map(|(path, file)| Listed {
            path: path.clone(),
            bytes: file.bytes,
            version: file.id.0,
        });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        self.files.get(path).ok_or(io::ErrorKind::NotFound)?.open()
    }

    fn show(&self, path: &str) -> String {
        self.shown.clone() + path
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    fn request(&self, path: &str) -> bool {
        self.files.get(path).is_none_or(|file| file.request())
    }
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
