//! Gives the packets of one Ogg stream their places in time. Frames are counted; granule positions
//! only tell where the stream starts and ends, and where a seek lands.

use super::headers::{self, Headers, Lengths};
use super::packets::{RawPacket, RawPackets};
use super::pages::Page;

use crate::assets::media::LoopPoints;
use crate::assets::media::decode::bytes::Bytes;
use crate::assets::media::decode::codec::Codec;
use crate::assets::media::decode::part::{self, Packet, Packets, Part, Track};
use crate::assets::media::decode::refusal::Refusal;
use crate::units::Frames;

/// How many damaged pages a seek tries, before it starts from the beginning.
const PATIENCE: usize = 8;

/// A page with a granule position.
struct Mark {
    at: u64,
    granule: i64,
}

/// Where a stream's pages are.
pub(super) struct Index {
    start: u64,
    end: u64,
    pub serial: u32,
    sequence: u32,
    marks: Vec<Mark>,
    /// Whether the last packet ends on the last mark's page.
    ends_on_mark: bool,
    /// Whether the last page says that it is.
    pub is_whole: bool,
}

impl Index {
    pub fn new(first: &Page) -> Self {
        Self {
            start: first.at,
            end: first.end(),
            serial: first.serial,
            sequence: first.sequence,
            marks: Vec::new(),
            ends_on_mark: false,
            is_whole: false,
        }
    }

    /// Whether a page with this stream's serial number belongs to a later link, whose first page is lost.
    pub fn is_left_by(&self, page: &Page) -> bool {
        page.sequence < self.sequence && (self.is_whole || page.sequence == 1)
    }

    pub fn add(&mut self, page: &Page) {
        self.sequence = page.sequence;
        (self.end, self.is_whole) = (page.end(), page.is_last);
        if page.ends_packet {
            self.ends_on_mark = page.granule.is_some();
        }
        let at = page.at;
        (self.marks).extend(page.granule.map(|granule| Mark { at, granule }));
    }

    pub fn loop_points(&self, bytes: &Bytes) -> LoopPoints {
        headers::loop_points(RawPackets::new(
            bytes.until(self.end),
            self.start,
            self.serial,
        ))
    }

    pub fn part(mut self, bytes: &Bytes) -> Result<Part, Refusal> {
        // Granule positions that go back tell no place.
        if !self.marks.is_sorted_by_key(|mark| mark.granule) {
            self.marks.clear();
        }
        let bytes = bytes.until(self.end);
        let packets = || RawPackets::new(bytes.clone(), self.start, self.serial);
        let headers = Headers::read(packets())?;
        let stream = Stream {
            first: first_granule(packets(), headers.lengths()),
            lengths: headers.lengths(),
            pre_skip: headers.pre_skip(),
            index: self,
            bytes,
        };
        Ok(Part {
            rate: part::rate(headers.rate())?,
            channels: headers.channels().into(),
            frames: Some(stream.frames()),
            is_padded: true,
            depth: headers.depth(),
            track: Box::new(stream),
        })
    }
}

/// The granule position of the first frame that decodes. Above 0, the stream was cut from a longer
/// one. Below 0, the frames up to 0 are to be dropped.
fn first_granule(packets: RawPackets, mut lengths: Lengths) -> i64 {
    let (mut count, mut has_sound) = (0, false);
    for packet in packets {
        if let Some(frames) = lengths.frames(&packet.data) {
            (count, has_sound) = (count + frames as i64, true);
        }
        if let Some(page) = packet.closes.filter(|_| has_sound)
            && let Some(granule) = page.granule
        {
            // On the last page, the frames that are too many are at the end.
            return (granule - count).max(if page.is_last { 0 } else { i64::MIN });
        }
    }
    0
}

struct Stream {
    bytes: Bytes,
    index: Index,
    lengths: Lengths,
    first: i64,
    pre_skip: u16,
}

impl Stream {
    /// The granule position of the part's frame 0.
    fn origin(&self) -> i64 {
        self.first.max(0).saturating_add(self.pre_skip.into())
    }

    fn frames(&self) -> Frames {
        let is_stated = self.index.is_whole && self.index.ends_on_mark;
        let end = match self.index.marks.last().filter(|_| is_stated) {
            Some(last) => last.granule - self.origin(),
            None => (self.packets(Frames::MAX).last())
                .map_or(0, |last| last.start.saturating_add_unsigned(last.frames)),
        };
        end.max(0) as Frames
    }

    fn raw_packets(&self, at: u64) -> RawPackets {
        RawPackets::new(self.bytes.clone(), at, self.index.serial)
    }

    /// The packets from the last one that ends on a mark's page. That one starts after the mark before.
    fn land(&self, before: &Mark, mark: &Mark) -> Option<Packets> {
        let mut packets = self.raw_packets(before.at);
        let closed = |packet: &RawPacket| packet.closes.map(|page| page.at);
        let mut first = packets.find(|packet| closed(packet) >= Some(mark.at))?;
        first.follows_loss = false;
        let frames = { self.lengths }.frames(&first.data)?;
        let start = (mark.granule - self.origin()).saturating_sub_unsigned(frames);
        (closed(&first) == Some(mark.at))
            .then(|| self.timed(std::iter::once(first).chain(packets), start))
    }

    fn timed(
        &self,
        packets: impl Iterator<Item = RawPacket> + Send + Sync + 'static,
        mut next: i64,
    ) -> Packets {
        let (mut lengths, origin) = (self.lengths, self.origin());
        let (mut has_lost, mut is_count_wrong) = (false, false);
        Box::new(packets.filter_map(move |packet| {
            has_lost |= packet.follows_loss;
            is_count_wrong |= packet.follows_loss;
            let (start, frames) = (next, lengths.frames(&packet.data)?);
            next = start.saturating_add_unsigned(frames);
            let granule = packet.closes.and_then(|page| page.granule);
            if let Some(granule) = granule.filter(|_| is_count_wrong) {
                (next, is_count_wrong) = (next.max(granule - origin), false);
            }
            Some(Packet {
                start,
                frames,
                data: packet.data.into(),
                follows_loss: std::mem::take(&mut has_lost),
            })
        }))
    }
}

impl Track for Stream {
    fn codec(&self) -> Result<Codec, Refusal> {
        Headers::read(self.raw_packets(self.index.start))?.codec()
    }

    fn packets(&self, frame: Frames) -> Packets {
        let (granule, marks) = (
            self.origin().saturating_add_unsigned(frame),
            &self.index.marks,
        );
        let earlier = &marks[..marks.partition_point(|mark| mark.granule <= granule)];
        let mut pairs = earlier.windows(2).rev().take(PATIENCE);
        (pairs.find_map(|pair| self.land(&pair[0], &pair[1]))).unwrap_or_else(|| {
            self.timed(
                self.raw_packets(self.index.start),
                self.first - self.origin(),
            )
        })
    }
}
