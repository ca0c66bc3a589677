//! An open file, read at any offset.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::assets::files::Reader;

const READ_AHEAD: usize = 1 << 14;

struct Shared {
    reader: Box<dyn Reader>,
    error: Option<String>,
}

/// A file up to `end`. Clones share one handle, so they all read the file that was opened.
pub(super) struct Bytes {
    shared: Arc<Mutex<Shared>>,
    pub end: u64,
    buffer: Vec<u8>,
    buffer_start: u64,
}

impl Bytes {
    pub fn new(mut reader: Box<dyn Reader>) -> io::Result<Self> {
        let (end, error) = (reader.seek(SeekFrom::End(0))?, None);
        Ok(Self {
            shared: Arc::new(Mutex::new(Shared { reader, error })),
            end,
            buffer: Vec::new(),
            buffer_start: 0,
        })
    }

    /// The same file, without what lies after `end`.
    pub fn until(&self, end: u64) -> Self {
        Self {
            shared: self.shared.clone(),
            end: end.min(self.end),
            buffer: Vec::new(),
            buffer_start: 0,
        }
    }

    /// `count` bytes from `offset` on. There are fewer at the end, and none after an error.
    pub fn at(&mut self, offset: u64, count: usize) -> &[u8] {
        let left = usize::try_from(self.end.saturating_sub(offset)).unwrap_or(usize::MAX);
        let count = count.min(left);
        if count == 0 {
            return &[];
        }
        let buffer_end = self.buffer_start + self.buffer.len() as u64;
        if offset < self.buffer_start || offset + count as u64 > buffer_end {
            let mut buffer = std::mem::take(&mut self.buffer);
            buffer.resize(count.max(READ_AHEAD).min(left), 0);
            let filled = self.fill(offset, &mut buffer);
            buffer.truncate(filled);
            (self.buffer, self.buffer_start) = (buffer, offset);
        }
        let rest = &self.buffer[(offset - self.buffer_start) as usize..];
        &rest[..count.min(rest.len())]
    }

    pub fn array<const N: usize>(&mut self, offset: u64) -> Option<[u8; N]> {
        self.at(offset, N).first_chunk().copied()
    }

    pub fn has(&mut self, offset: u64, magic: &[u8]) -> bool {
        self.at(offset, magic.len()) == magic
    }

    /// Reads past the buffer, and returns how many bytes there were.
    pub fn fill(&self, offset: u64, into: &mut [u8]) -> usize {
        let left = usize::try_from(self.end.saturating_sub(offset)).unwrap_or(usize::MAX);
        let (count, mut filled) = (into.len().min(left), 0);
        let mut shared = self.shared();
        let mut read = || {
            shared.reader.seek(SeekFrom::Start(offset))?;
            while filled < count {
                match shared.reader.read(&mut into[filled..count]) {
                    Ok(0) => break,
                    Ok(more) => filled += more,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        };
        if let Err(error) = read() {
            shared.error = Some(error.to_string());
        }
        filled
    }

    /// Why a read has failed, in any of the clones.
    pub fn error(&self) -> Option<String> {
        self.shared().error.clone()
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Bytes {
    fn clone(&self) -> Self {
        self.until(self.end)
    }
}
