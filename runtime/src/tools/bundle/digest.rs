//! What tells one content of a file from another. Indexes store it, so it never changes.

use std::io::{self, Read, Write};

use tagtone_registry::hash;

use crate::assets::files::Listed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Digest {
    pub bytes: u64,
    /// As [`hash::text`], of any bytes.
    pub hash: u64,
}

impl From<&Listed> for Digest {
    fn from(file: &Listed) -> Self {
        Self {
            bytes: file.bytes,
            hash: file.version,
        }
    }
}

pub(super) fn of(content: impl Read) -> io::Result<Digest> {
    copy(content, io::sink())
}

/// That of what was copied.
pub(super) fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<Digest> {
    const CHUNK: usize = 1 << 16;
    let (mut bytes, mut sum) = (0, 0xcbf2_9ce4_8422_2325_u64);
    let mut chunk = Vec::with_capacity(CHUNK);
    while from.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
        to.write_all(&chunk)?;
        bytes += chunk.len() as u64;
        for &byte in &chunk {
            sum = (sum ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
        }
        chunk.clear();
    }
    Ok(Digest {
        bytes,
        hash: hash::mix(sum),
    })
}

/// Those of a text with LF and with CRLF, between which Git converts.
pub(super) fn with_either_line_end(text: &str) -> [Digest; 2] {
    let unix = text.replace("\r\n", "\n");
    [unix.replace('\n', "\r\n"), unix].map(|text| Digest {
        bytes: text.len() as u64,
        hash: hash::text(&text),
    })
}
