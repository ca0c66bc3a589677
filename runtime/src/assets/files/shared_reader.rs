//! One open file that several read in turns, each from its own place.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use super::Reader;
use crate::sys::lock::lock;

struct Shared {
    reader: BufReader<Box<dyn Reader>>,
    /// None after an error.
    position: Option<u64>,
}

#[derive(Clone)]
pub(super) struct SharedReader {
    shared: Arc<Mutex<Shared>>,
    position: u64,
}

impl SharedReader {
    pub fn new(reader: Box<dyn Reader>) -> Self {
        let (reader, position) = (BufReader::new(reader), None);
        Self {
            shared: Arc::new(Mutex::new(Shared { reader, position })),
            position: 0,
        }
    }

    /// `act` returns the place at which it has left the reader.
    fn here(&mut self, act: impl FnOnce(&mut dyn Reader) -> io::Result<u64>) -> io::Result<u64> {
        let mut shared = lock(&self.shared);
        if shared.position.take() != Some(self.position) {
            shared.reader.seek(SeekFrom::Start(self.position))?;
        }
        self.position = act(&mut shared.reader)?;
        shared.position = Some(self.position);
        Ok(self.position)
    }
}

impl Read for SharedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let from = self.position;
        let to = self.here(|reader| Ok(from + reader.read(buffer)? as u64))?;
        Ok((to - from) as usize)
    }
}

impl Seek for SharedReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.here(|reader| reader.seek(to))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}
