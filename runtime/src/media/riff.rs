//! Mends the sizes in a WAV's header as it is read. Recorders leave them short or at zero, RF64
//! keeps them elsewhere, and symphonia believes them.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

use crate::files::Reader;

/// A file with a few of its bytes replaced.
pub(super) struct Mended {
    inner: Box<dyn Reader>,
    length: u64,
    position: u64,
    /// What the decoder is told.
    is_seekable: bool,
    patches: Vec<(u64, [u8; 4])>,
}

impl Mended {
    /// Any other kind of file passes unchanged.
    pub fn new(mut inner: Box<dyn Reader>, is_seekable: bool) -> io::Result<Self> {
        let length = inner.seek(SeekFrom::End(0))?;
        // A header that ends early is for the decoder to complain about.
        let patches = patches(&mut *inner, length).unwrap_or_default();
        inner.rewind()?;
        Ok(Self {
            inner,
            length,
            position: 0,
            is_seekable,
            patches,
        })
    }
}

fn read_at<const N: usize>(file: &mut dyn Reader, at: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn patches(file: &mut dyn Reader, length: u64) -> io::Result<Vec<(u64, [u8; 4])>> {
    let head: [u8; 12] = read_at(file, 0)?;
    if !matches!(&head[..4], b"RIFF" | b"RF64" | b"BW64") || &head[8..] != b"WAVE" {
        return Ok(Vec::new());
    }
    let (mut at, mut long_size) = (12, None);
    for _ in 0..1000 {
        let [a, b, c, d, size @ ..]: [u8; 8] = read_at(file, at)?;
        let size = u32::from_le_bytes(size);
        match &[a, b, c, d] {
            b"ds64" => long_size = Some(u64::from_le_bytes(read_at(file, at + 16)?)),
            b"data" => {
                let size = match size {
                    0 | 0x7fff_f000.. => long_size.unwrap_or(length - at - 8),
                    size => size.into(),
                };
                let word = |size: u64| u32::try_from(size).unwrap_or(u32::MAX).to_le_bytes();
                return Ok(vec![
                    (0, *b"RIFF"),
                    (4, word(at.saturating_add(size))),
                    (at + 4, word(size)),
                ]);
            }
            _ => {}
        }
        at += 8 + u64::from(size).next_multiple_of(2);
    }
    Ok(Vec::new())
}

impl Read for Mended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        for &(start, patch) in &self.patches {
            for (at, byte) in (start..).zip(patch) {
                if let Some(offset) = at
                    .checked_sub(self.position)
                    .filter(|&offset| offset < count as u64)
                {
                    buffer[offset as usize] = byte;
                }
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Mended {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.inner.seek(to)?;
        Ok(self.position)
    }
}

impl MediaSource for Mended {
    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}
