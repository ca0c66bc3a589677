//! Finds the frames of MPEG audio among tags and damage.

use crate::assets::media::decode::bytes::Bytes;
use crate::assets::media::decode::tags;

/// What all frames of a part have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Encoding {
    /// 1 to 3, as in MP3.
    pub layer: u8,
    pub rate: u32,
    pub is_stereo: bool,
}

impl Encoding {
    /// MPEG-2 and 2.5 have the lower rates.
    fn is_mpeg1(self) -> bool {
        self.rate >= 32_000
    }

    /// How many frames of sound each MPEG frame holds.
    pub fn length(self) -> u32 {
        match self.layer {
            1 => 384,
            3 if !self.is_mpeg1() => 576,
            _ => 1152,
        }
    }

    /// The size of an MP3 frame's side information.
    pub fn side_size(self) -> usize {
        match (self.is_mpeg1(), self.is_stereo) {
            (true, true) => 32,
            (false, false) => 9,
            _ => 17,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub at: u64,
    pub size: usize,
    pub encoding: Encoding,
    pub kilobits: u32,
    has_checksum: bool,
}

impl Frame {
    fn parse(bytes: &mut Bytes, at: u64) -> Option<Self> {
        let &[0xff, kind @ 0xe0..=0xff, rates, mode] = bytes.at(at, 4) else {
            return None;
        };
        let divisor = [Some(4), None, Some(2), Some(1)][usize::from(kind >> 3 & 3)]?;
        let encoding = Encoding {
            layer: 4 - (kind >> 1 & 3),
            rate: [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor,
            is_stereo: mode >> 6 != 3,
        };
        // In steps of 8 kbit/s.
        let bit_rates: &[u32; 14] = match (encoding.layer, encoding.is_mpeg1()) {
            (1, true) => &[4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56],
            (2, true) => &[4, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48],
            (3, true) => &[4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40],
            (1, false) => &[4, 6, 7, 8, 10, 12, 14, 16, 18, 20, 22, 24, 28, 32],
            (2 | 3, false) => &[1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20],
            _ => return None,
        };
        let kilobytes = bit_rates.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let slot = if encoding.layer == 1 { 4 } else { 1 };
        let slots = encoding.length() * kilobytes * 1000 / encoding.rate / slot;
        Some(Self {
            at,
            size: ((slots + u32::from(rates >> 1 & 1)) * slot) as usize,
            encoding,
            kilobits: kilobytes * 8,
            has_checksum: kind & 1 == 0,
        })
    }

    /// The frame at `at`, if more of its kind follow. Any bytes may look like one frame by chance.
    pub fn confirmed(bytes: &mut Bytes, at: u64) -> Option<Self> {
        let first = Self::parse(bytes, at).filter(|first| first.end() <= bytes.end)?;
        let mut end = first.end();
        for _ in 0..2 {
            if end >= bytes.end || tags::size_at(bytes, end).is_some() {
                break;
            }
            let next = Self::parse(bytes, end).filter(|next| next.encoding == first.encoding)?;
            end = next.end();
        }
        Some(first)
    }

    pub fn end(&self) -> u64 {
        self.at + self.size as u64
    }

    /// How many bytes stand before the side information.
    pub fn header_size(&self) -> usize {
        if self.has_checksum { 6 } else { 4 }
    }
}

/// The frames of a file, one after the other.
pub(super) struct Frames {
    pub bytes: Bytes,
    at: u64,
    /// Of the frame that ends at `at`.
    previous: Option<Encoding>,
    /// Whether a frame has come that needs bytes of one that is lost.
    pub has_lost: bool,
}

impl Frames {
    /// `expected` is the encoding of a frame that is known to start at `at`.
    pub fn new(bytes: Bytes, at: u64, expected: Option<Encoding>) -> Self {
        Self {
            bytes,
            at,
            previous: expected,
            has_lost: false,
        }
    }

    /// Whether the file ends here, or a tag begins.
    pub fn is_at_a_border(&mut self) -> bool {
        self.at >= self.bytes.end || tags::size_at(&mut self.bytes, self.at).is_some()
    }

    /// Whether an MP3 frame's sound starts in the frames before it, as no file's first frame does.
    fn reaches_back(&mut self, frame: &Frame) -> bool {
        let side = self.bytes.at(frame.at + frame.header_size() as u64, 1);
        frame.encoding.layer == 3 && side != [0]
    }
}

impl Iterator for Frames {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let (previous, from) = (self.previous, self.at);
        let found = Frame::parse(&mut self.bytes, from)
            .filter(|frame| Some(frame.encoding) == previous && frame.end() <= self.bytes.end);
        let mut has_met_tag = false;
        let frame = loop {
            if let Some(frame) = found.or_else(|| Frame::confirmed(&mut self.bytes, self.at)) {
                break frame;
            }
            self.bytes.at(self.at, 1).first()?;
            // Amid damage, only a tag with a longer magic than ID3v1's is believed.
            let tag = tags::size_at(&mut self.bytes, self.at)
                .filter(|_| self.at == from || has_met_tag || !self.bytes.has(self.at, b"TAG"));
            has_met_tag |= tag.is_some();
            self.at += tag.unwrap_or(1);
        };
        let has_skipped = frame.at > from && !has_met_tag && previous == Some(frame.encoding);
        // An MP2 frame stands alone, so only the gap tells of a lost one.
        let is_gap = frame.encoding.layer == 2 && frame.at - from + 1 >= frame.size as u64;
        self.has_lost |= has_skipped && (is_gap || self.reaches_back(&frame));
        (self.at, self.previous) = (frame.end(), Some(frame.encoding));
        Some(frame)
    }
}
