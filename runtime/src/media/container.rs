//! What a file's own bytes say that symphonia does not pass on.

use std::io::{self, Read, Seek, SeekFrom};

/// How many of a file's first bytes [`foreign_kind`] and [`wav_encoding`] need.
pub(super) const HEAD: u64 = 512;

fn has(head: &[u8], at: usize, magic: &[u8]) -> bool {
    head.get(at..).is_some_and(|rest| rest.starts_with(magic))
}

/// The name of a kind of file that is known, but not played.
pub(super) fn foreign_kind(head: &[u8]) -> Option<&'static str> {
    let kinds: [(usize, &[u8], _); 10] = [
        (28, b"OpusHead", "Ogg Opus"),
        (28, b"Speex", "Ogg Speex"),
        (4, b"ftyp", "MP4 (AAC or ALAC)"),
        (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
        (0, b"\x30\x26\xb2\x75", "WMA"),
        (0, b"MThd", "MIDI"),
        (0, b"RIFX", "big-endian WAV"),
        (0, b"\xff\xf1", "AAC"),
        (0, b"\xff\xf9", "AAC"),
        (0, b"caff", "CAF"),
    ];
    kinds
        .into_iter()
        .find(|(at, magic, _)| has(head, *at, magic))
        .map(|kind| kind.2)
}

/// How a WAV's samples are encoded, in words.
pub(super) fn wav_encoding(head: &[u8]) -> Option<String> {
    let format = &head[head
        .windows(4)
        .position(|tag| tag == b"fmt ")
        .filter(|_| has(head, 8, b"WAVE"))?..];
    let word = |at: usize| Some(u16::from_le_bytes(*format.get(8 + at..)?.first_chunk()?));
    let tag = if word(0)? == 0xfffe {
        word(24)?
    } else {
        word(0)?
    };
    let name = match tag {
        1 => "PCM",
        3 => "floating point",
        2 | 0x11 => "ADPCM",
        6 => "A-law",
        7 => "µ-law",
        0x31 => "GSM",
        0x55 => "MP3",
        _ => return Some(format!("encoding {tag:#06x}")),
    };
    Some(format!("{}-bit {name}", word(14)?))
}

/// Whether the file is an Ogg that lacks its last page. An Ogg states no length to compare with.
pub(super) fn is_cut_ogg(head: &[u8], file: &mut (impl Read + Seek)) -> io::Result<bool> {
    const LARGEST_PAGE: u64 = 65_307;
    if !has(head, 0, b"OggS") {
        return Ok(false);
    }
    let length = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(length.saturating_sub(LARGEST_PAGE)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let is_whole_last_page = |page: &[u8]| {
        let sizes = page.get(27..27 + usize::from(*page.get(26)?))?;
        let length = 27 + sizes.len() + sizes.iter().map(|&size| usize::from(size)).sum::<usize>();
        Some(page[5] & 4 != 0 && length <= page.len())
    };
    let mut pages = (0..tail.len())
        .rev()
        .map(|at| &tail[at..])
        .filter(|page| page.starts_with(b"OggS\0"));
    Ok(!pages.any(|page| is_whole_last_page(page) == Some(true)))
}
