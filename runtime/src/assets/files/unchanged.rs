//! A file on disk that is read only for as long as it is what it was when it was opened.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::time::SystemTime;

/// An export over an open file gives new bytes at the old places. Decoded by the old header, they
/// would be noise at full scale.
pub(super) struct Unchanged {
    file: File,
    opened_as: (u64, Option<SystemTime>),
}

fn stamp(metadata: Metadata) -> (u64, Option<SystemTime>) {
    (metadata.len(), metadata.modified().ok())
}

impl Unchanged {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self {
            opened_as: stamp(file.metadata()?),
            file,
        })
    }
}

impl Read for Unchanged {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        match stamp(self.file.metadata()?) == self.opened_as {
            true => Ok(count),
            false => Err(io::Error::other("it changed while it was read")),
        }
    }
}

impl Seek for Unchanged {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
