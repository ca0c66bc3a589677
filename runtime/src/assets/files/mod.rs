//! Where a catalog's files come from: a folder, a zip, or the program itself. Read at start-up and
//! on workers, never on a game thread while it plays.

mod bounded;
#[cfg(any(feature = "tools", target_family = "wasm"))]
pub(crate) mod bundle;
mod embedded;
mod encoding;
#[cfg(target_family = "wasm")]
pub(crate) mod fetched;
mod folder;
mod glob;
mod index;
mod pack;
#[cfg(target_family = "wasm")]
mod served;
#[cfg(feature = "zip")]
mod shared_reader;
mod template;
mod unchanged;
#[cfg(feature = "zip")]
mod zip;
#[cfg(feature = "zip")]
mod zipped_pack;

use std::io::{self, Read, Seek};
use std::sync::Arc;

#[cfg(any(feature = "sofa", feature = "tools"))]
pub(crate) use bounded::read_path;
pub use embedded::Embedded;
pub(crate) use encoding::{decode_lossily, decode_text};
pub(crate) use folder::Folder;
pub(crate) use index::{File, FileId, Index, folded};
pub(crate) use pack::open_pack;
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) use pack::request_pack;
#[cfg(target_family = "wasm")]
pub(crate) use served::ServedBundle;
pub(crate) use template::{Filling, Template, TooSlow};

/// So many files of a listing are worth a thread, and fit a processor's cache.
const PART: usize = 2_048;

/// An open file.
pub(crate) trait Reader: Read + Seek + Send + Sync {}

impl<R: Read + Seek + Send + Sync> Reader for R {}

/// A zip's file in memory.
#[derive(Clone)]
pub(crate) struct Unpacked(Arc<Vec<u8>>);

impl AsRef<[u8]> for Unpacked {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(target_family = "wasm")]
type Unpacking<'a> = std::pin::Pin<Box<dyn Future<Output = io::Result<Unpacked>> + Send + 'a>>;

/// One file of a listing.
pub(crate) struct Listed {
    /// From the root, with `/` between its parts.
    pub path: String,
    pub bytes: u64,
    /// Changes when the content does.
    pub version: u64,
}

/// A tree of files.
pub(crate) trait Files: Send + Sync {
    /// Every file but the hidden ones. An error says why the tree cannot be used.
    fn list(&self) -> Result<Vec<Listed>, String>;

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>>;

    /// As [`Listed::version`], but now. None if the file is missing, or cannot change.
    fn version(&self, _path: &str) -> Option<u64> {
        None
    }

    /// The bytes of a file that is open, if they had to be unpacked.
    fn unpacked(&self, _path: &str) -> Option<Unpacked> {
        None
    }

    /// How messages name the file.
    fn show(&self, path: &str) -> String;

    /// The folder at a path that leads out of this tree, where that is allowed.
    fn outside(&self, _folder: &str, _depth: usize) -> Option<Arc<dyn Files>> {
        None
    }

    /// Has the file fetched, if it must be. Returns whether it has arrived or failed.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    fn request(&self, _path: &str) -> bool {
        true
    }

    /// The same for the list, and for all that a catalog reads as it loads.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    fn request_texts(&self) -> bool {
        true
    }

    /// Unpacks a file in slices, if opening it would do that in one. While the result lives, opening is quick.
    #[cfg(target_family = "wasm")]
    fn unpack<'a>(&'a self, _path: &'a str) -> Option<Unpacking<'a>> {
        None
    }
}

/// Whether a file or folder of this name is one that systems and editors leave behind.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// Whether the path ends in this extension, in any case.
pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    let end = path
        .len()
        .checked_sub(extension.len() + 1)
        .map(|at| &path.as_bytes()[at..]);
    matches!(end, Some([b'.', found @ ..]) if found.eq_ignore_ascii_case(extension.as_bytes()))
}

/// Whether the name is that of a sound file, playable or not.
pub(crate) fn is_sound(path: &str) -> bool {
    const SOUNDS: &[&str] = &[
        "wav", "wave", "flac", "ogg", "oga", "mp3", "mp2", "mpa", "aif", "aiff", "aifc", "opus",
        "m4a", "aac", "wma",
    ];
    SOUNDS
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// Whether the name is that of a geometry file, or of a glTF file's buffer.
pub(crate) fn is_geometry(path: &str) -> bool {
    ["obj", "gltf", "glb", "bin"]
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// Whether the name is that of a table of lines.
pub(crate) fn is_table(path: &str) -> bool {
    has_extension(path, "csv") || has_extension(path, "tsv")
}
