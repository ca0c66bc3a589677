//! Reads a whole file, unless it is too large.

use std::io::{self, Read};

/// `length` is what the file is listed with, so one that is too large is not read at all. A pipe,
/// or a file that has grown since, is read no further than `most`.
pub(crate) fn read_bounded<R: Read>(
    open: impl FnOnce() -> io::Result<R>,
    length: u64,
    most: u64,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if length <= most {
        bytes.try_reserve_exact(length.try_into().unwrap_or(usize::MAX))?;
        open()?.take(most + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > most {
        let cause = format!("it is larger than {} MiB", most >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// As [`read_bounded`], for a file on disk.
#[cfg(any(feature = "sofa", feature = "tools"))]
pub(crate) fn read_path(path: &std::path::Path, most: u64) -> io::Result<Vec<u8>> {
    read_bounded(|| std::fs::File::open(path), path.metadata()?.len(), most)
}
