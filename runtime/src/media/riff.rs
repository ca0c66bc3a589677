//! Gives a WAV a clean header as it is read. Recorders leave its sizes short or at zero, RF64 keeps
//! them elsewhere, old tools write odd `fmt` chunks, and symphonia is strict about all of that.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

use crate::files::Reader;

/// A header of our own, followed by the rest of a file.
pub(super) struct Mended {
    header: Vec<u8>,
    inner: Box<dyn Reader>,
    /// How many of the file's bytes the header stands for.
    replaced: u64,
    length: u64,
    position: u64,
    /// What the decoder is told.
    is_seekable: bool,
}

impl Mended {
    /// Any other kind of file passes unchanged.
    pub fn new(mut inner: Box<dyn Reader>, is_seekable: bool) -> io::Result<Self> {
        let length = inner.seek(SeekFrom::End(0))?;
        // The decoder gets no header but ours: some absurd ones make it panic.
        let (header, replaced) = match is_wav(&mut *inner) {
            true => clean_header(&mut *inner, length)
                .ok_or_else(|| io::Error::other("its WAV header is damaged or cut off"))?,
            false => Default::default(),
        };
        inner.seek(SeekFrom::Start(replaced))?;
        Ok(Self {
            length: length - replaced + header.len() as u64,
            header,
            inner,
            replaced,
            position: 0,
            is_seekable,
        })
    }
}

fn read_at(file: &mut dyn Reader, at: u64, count: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; count];
    file.seek(SeekFrom::Start(at))
        .and_then(|_| file.read_exact(&mut bytes))
        .ok()?;
    Some(bytes)
}

fn is_wav(file: &mut dyn Reader) -> bool {
    read_at(file, 0, 12).is_some_and(|head| {
        matches!(&head[..4], b"RIFF" | b"RF64" | b"BW64") && &head[8..] == b"WAVE"
    })
}

/// The header, and where the file's samples start.
fn clean_header(file: &mut dyn Reader, length: u64) -> Option<(Vec<u8>, u64)> {
    let (mut at, mut long_size, mut format) = (12, None, None);
    for _ in 0..1000 {
        let chunk = read_at(file, at, 8)?;
        let size = u32::from_le_bytes(*chunk.last_chunk()?);
        at += 8;
        match &chunk[..4] {
            b"ds64" => {
                long_size = Some(u64::from_le_bytes(
                    *read_at(file, at + 8, 8)?.first_chunk()?,
                ))
            }
            b"fmt " if (16..1024).contains(&size) => {
                format = clean_format(read_at(file, at, size as usize)?)
            }
            b"data" => {
                let size = match size {
                    0 | 0x7fff_f000.. => long_size.unwrap_or(length.checked_sub(at)?),
                    size => size.into(),
                };
                let (format, word) = (format?, |size: u64| {
                    u32::try_from(size).unwrap_or(u32::MAX).to_le_bytes()
                });
                let sizes = [
                    size.saturating_add(format.len() as u64 + 20),
                    format.len() as u64,
                    size,
                ]
                .map(word);
                let parts: [&[u8]; 7] = [
                    b"RIFF",
                    &sizes[0],
                    b"WAVEfmt ",
                    &sizes[1],
                    &format,
                    b"data",
                    &sizes[2],
                ];
                return (at <= length).then(|| (parts.concat(), at));
            }
            _ => {}
        }
        at += u64::from(size).next_multiple_of(2);
    }
    None
}

/// `format` has at least 16 bytes.
fn clean_format(mut format: Vec<u8>) -> Option<Vec<u8>> {
    /// The speakers that symphonia knows.
    const CHANNELS: u8 = 26;
    if !matches!(format[2..4], [1..=CHANNELS, 0]) {
        return None;
    }
    format.resize(format.len().next_multiple_of(2), 0);
    match (&format[..2], format.get(24..26)) {
        // PCM of 12 or 20 bits fills whole bytes from the top.
        ([1, 0], _) => {
            format.truncate(16);
            format[14] = format[14].checked_next_multiple_of(8).unwrap_or(0);
        }
        // A-law and µ-law, plain or extensible.
        (&[law @ (6 | 7), 0], _) | ([0xfe, 0xff], Some(&[law @ (6 | 7), 0])) => {
            format.splice(..2, [law, 0]);
            format.splice(16.., [0, 0]);
        }
        // The top bits of the speakers' mask name none.
        ([0xfe, 0xff], Some(_)) => format[23] &= (1 << (CHANNELS - 24)) - 1,
        _ => {}
    }
    Some(format)
}

impl Read for Mended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match usize::try_from(self.position)
            .ok()
            .and_then(|at| self.header.get(at..))
        {
            Some(mut header) if !header.is_empty() => header.read(buffer)?,
            _ => self.inner.read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Mended {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        let past_header = self.position.saturating_sub(self.header.len() as u64);
        self.inner
            .seek(SeekFrom::Start(self.replaced.saturating_add(past_header)))?;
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
