//! Reads the Xing, Info or VBRI header: a frame without sound that an encoder puts first.

use super::frames::Frame;
use crate::assets::media::decode::bytes::Bytes;

/// By how many frames every MP3 decoder is late.
const DECODER_DELAY: u32 = 529;

#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// How many MPEG frames follow. 0 if it is not stated.
    pub count: u32,
    /// How many frames of sound to drop at the start, and at the end.
    pub delay: u32,
    pub padding: u32,
}

impl Summary {
    pub fn read(bytes: &mut Bytes, frame: &Frame) -> Option<Self> {
        let data = bytes.at(frame.at, frame.size);
        let word = |at: usize| Some(u32::from_be_bytes(*data.get(at..)?.first_chunk()?));
        let has = |at: usize, magic| data.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let xing = 4 + frame.encoding.side_size();
        let side = data.get(frame.header_size()..xing)?;
        if frame.encoding.layer != 3 || side.iter().any(|&byte| byte != 0) {
            return None;
        }
        let mut summary = Self::default();
        if has(36, b"VBRI") {
            summary.count = word(50)?;
            return Some(summary);
        }
        let flags = word(xing + 4).filter(|_| has(xing, b"Xing") || has(xing, b"Info"))?;
        if flags & 1 != 0 {
            summary.count = word(xing + 8)?;
        }
        // Each flag stands for a field, and LAME's extension follows them.
        let fields = [(1, 4), (2, 4), (4, 100), (8, 4)].into_iter();
        let fields = fields.filter(|(flag, _)| flags & flag != 0);
        let lame = xing + 8 + fields.map(|(_, size)| size).sum::<usize>();
        let is_lame = has(lame, b"LAME") || has(lame, b"Lavf") || has(lame, b"Lavc");
        if let Some(trims) = word(lame + 20).filter(|_| is_lame) {
            summary.delay = (trims >> 12 & 0xfff) + DECODER_DELAY;
            summary.padding = (trims & 0xfff).saturating_sub(DECODER_DELAY);
        }
        Some(summary)
    }
}
