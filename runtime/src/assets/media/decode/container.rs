//! Tells a file's format from its bytes.

use super::bytes::Bytes;
use super::part::Layout;
use super::refusal::{Refusal, undecodable, unsupported};
use super::{aiff, flac, mpeg, ogg, tags, wav};

/// How many bytes of something else may stand between a file's tags and its sound.
const SEARCH: u64 = 1 << 20;

pub(super) fn layout(mut bytes: Bytes) -> Result<Layout, Refusal> {
    let mut start = 0;
    while let Some(size) = tags::size_at(&mut bytes, start) {
        start += size;
    }
    // The search may find MP3 frames in these by chance.
    if let Some(kind) = foreign_kind(bytes.at(start, 8)) {
        return Err(unsupported(kind));
    }
    for at in start..bytes.end.min(start + SEARCH) {
        let layout = match bytes.at(at, 1).first().copied() {
            Some(b'O') if bytes.has(at, b"OggS") => ogg::layout,
            Some(b'f') if bytes.has(at, b"fLaC") => flac::layout,
            Some(b'R' | b'B') if wav::is_at(&mut bytes, at) => wav::layout,
            Some(b'F') if aiff::is_at(&mut bytes, at) => aiff::layout,
            Some(0xff) if mpeg::is_at(&mut bytes, at) => mpeg::layout,
            Some(_) => continue,
            None => break,
        };
        return layout(bytes, at);
    }
    Err(undecodable("it is in no known format"))
}

/// The name of a kind of file that is known, but not played.
fn foreign_kind(head: &[u8]) -> Option<&'static str> {
    let kinds: [(usize, &[u8], _); 8] = [
        (4, b"ftyp", "MP4 (AAC or ALAC)"),
        (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
        (0, b"\x30\x26\xb2\x75", "WMA"),
        (0, b"MThd", "MIDI"),
        (0, b"RIFX", "big-endian WAV"),
        (0, b"\xff\xf1", "AAC"),
        (0, b"\xff\xf9", "AAC"),
        (0, b"caff", "CAF"),
    ];
    let has = |at: usize, magic| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let found = kinds.into_iter().find(|&(at, magic, _)| has(at, magic));
    found.map(|kind| kind.2)
}
