//! Finds an Ogg's pages among damage.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use crate::assets::media::decode::bytes::Bytes;

const MAGIC: &[u8] = b"OggS\0";
/// The size of a page's header, up to the sizes of its segments.
const HEADER: usize = 27;
/// How many damaged pages in a row end a file. Each costs a checksum of up to 64 KiB.
const PATIENCE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Page {
    pub at: u64,
    size: usize,
    segments: usize,
    pub is_continued: bool,
    pub is_first: bool,
    pub is_last: bool,
    pub ends_packet: bool,
    /// The frame after the last packet that ends here. Headers state 0, and any page may state −1.
    pub granule: Option<i64>,
    pub serial: u32,
    pub sequence: u32,
}

impl Page {
    fn parse(bytes: &mut Bytes, at: u64) -> Option<Self> {
        let header: [u8; HEADER] = bytes.array(at)?;
        let word = |at: usize| Some(u32::from_le_bytes(*header[at..].first_chunk()?));
        let (flags, segments) = (header[5], usize::from(header[26]));
        let (mut size, mut ends_packet) = (HEADER + segments, false);
        for &segment in bytes.at(at + HEADER as u64, segments) {
            size += usize::from(segment);
            ends_packet |= segment < 255;
        }
        let granule = i64::from_le_bytes(*header[6..].first_chunk()?);
        Some(Self {
            at,
            size,
            segments,
            is_continued: flags & 1 != 0,
            is_first: flags & 2 != 0,
            is_last: flags & 4 != 0,
            ends_packet,
            granule: (ends_packet && granule > 0).then_some(granule),
            serial: word(14)?,
            sequence: word(18)?,
        })
    }

    pub fn end(&self) -> u64 {
        self.at + self.size as u64
    }

    /// The sizes of the segments, and their bytes.
    pub fn content<'a>(&self, bytes: &'a mut Bytes) -> Option<(&'a [u8], &'a [u8])> {
        let content = bytes.at(self.at, self.size).get(HEADER..self.size)?;
        Some(content.split_at(self.segments))
    }

    fn is_intact(&self, bytes: &mut Bytes) -> bool {
        bytes
            .at(self.at, self.size)
            .get(..self.size)
            .is_some_and(|page| {
                let mut sum = Crc32::new(0);
                for piece in [&page[..22], &[0; 4], &page[26..]] {
                    sum.process_buf_bytes(piece);
                }
                sum.crc().to_le_bytes() == page[22..26]
            })
    }
}

pub(super) struct Pages {
    pub bytes: Bytes,
    at: u64,
    /// Whether bytes have been skipped that are no page.
    pub has_skipped: bool,
}

impl Pages {
    pub fn new(bytes: Bytes, at: u64) -> Self {
        Self {
            bytes,
            at,
            has_skipped: false,
        }
    }

    /// The next page whose checksum is right.
    pub fn next_intact(&mut self) -> Option<Page> {
        self.next(Page::is_intact)
    }

    /// The next page, far sooner: one in the middle of a stream need only lead to another.
    pub fn next_likely(&mut self) -> Option<Page> {
        self.next(|page, bytes| {
            !page.is_first && !page.is_last && bytes.has(page.end(), MAGIC) || page.is_intact(bytes)
        })
    }

    fn next(&mut self, accept: impl Fn(&Page, &mut Bytes) -> bool) -> Option<Page> {
        for _ in 0..PATIENCE {
            while !self.bytes.has(self.at, MAGIC) {
                self.bytes.at(self.at, MAGIC.len()).get(MAGIC.len() - 1)?;
                (self.at, self.has_skipped) = (self.at + 1, true);
            }
            let page = Page::parse(&mut self.bytes, self.at);
            if let Some(page) = page.filter(|page| accept(page, &mut self.bytes)) {
                self.at = page.end();
                return Some(page);
            }
            (self.at, self.has_skipped) = (self.at + 1, true);
        }
        None
    }
}
