//! Splits MP3 and MP2 into parts. Files are often joined as they are, each with its own header and
//! encoding, and a header's count may be wrong, so the frames themselves are counted.

mod frames;
mod summary;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP2, CODEC_ID_MP3};

use self::frames::{Encoding, Frame, Frames};
use self::summary::Summary;
use super::bytes::Bytes;
use super::codec::Codec;
use super::feature::Feature;
use super::part::{self, Flaw, Layout, Packet, Packets, Part, Track};
use super::refusal::Refusal;
use super::refusal::{undecodable, unsupported};
use crate::assets::media::Depth;

/// Every so many MPEG frames, the offset is kept for seeking.
const STRIDE: u64 = 16;

pub(super) fn is_at(bytes: &mut Bytes, at: u64) -> bool {
    Frame::confirmed(bytes, at).is_some()
}

pub(super) fn layout(bytes: Bytes, start: u64) -> Result<Layout, Refusal> {
    Feature::MP3.require()?;
    let mut frames = Frames::new(bytes.clone(), start, None);
    let (mut parts, mut run) = (Vec::new(), None::<Run>);
    while let Some(frame) = frames.next() {
        // Before a tag or the end, any four bytes may pass for a frame of a kind that does not play.
        if allow(&frame).is_err() && run.is_some() && frames.is_at_a_border() {
            continue;
        }
        allow(&frame)?;
        let new = |summary| Run::new(bytes.clone(), frame.encoding, summary);
        if let Some(summary) = Summary::read(&mut frames.bytes, &frame) {
            parts.extend(run.replace(new(summary)));
            continue;
        }
        if let Some(mut ended) = run.take_if(|run| run.encoding != frame.encoding) {
            run = Some(new(ended.hand_over()));
            parts.push(ended);
        }
        let run = run.get_or_insert_with(|| new(Summary::default()));
        if run.count % STRIDE == 0 {
            run.offsets.push(frame.at);
        }
        run.count += 1;
    }
    parts.push(run.ok_or_else(|| undecodable("it has no MPEG frames"))?);
    Ok(Layout {
        parts: parts.into_iter().map(Run::part).collect::<Result<_, _>>()?,
        flaw: frames.has_lost.then_some(Flaw::Damaged),
        loop_points: Default::default(),
    })
}

/// Refuses what symphonia does not decode.
fn allow(frame: &Frame) -> Result<(), Refusal> {
    let kind = match (
        frame.encoding.layer,
        frame.encoding.is_stereo,
        frame.kilobits,
    ) {
        (1, ..) => "MP1".into(),
        (2, false, kilobits @ 224..) => format!("mono MP2 at {kilobits} kbit/s"),
        (2, true, kilobits @ (32 | 48 | 56 | 80)) => format!("stereo MP2 at {kilobits} kbit/s"),
        _ => return Ok(()),
    };
    Err(unsupported(&kind))
}

/// MPEG frames of one encoding.
struct Run {
    bytes: Bytes,
    encoding: Encoding,
    summary: Summary,
    count: u64,
    offsets: Vec<u64>,
}

impl Run {
    fn new(bytes: Bytes, encoding: Encoding, summary: Summary) -> Self {
        Self {
            bytes,
            encoding,
            summary,
            count: 0,
            offsets: Vec::new(),
        }
    }

    /// What is left of the header for the next run: one header may cover several encodings.
    fn hand_over(&mut self) -> Summary {
        let mut rest = Summary::default();
        if self.count < u64::from(self.summary.count) {
            rest.count = std::mem::take(&mut self.summary.count) - self.count as u32;
            rest.padding = std::mem::take(&mut self.summary.padding);
        }
        rest
    }

    fn part(self) -> Result<Part, Refusal> {
        let Summary { delay, padding, .. } = self.summary;
        let (count, padding) = match u64::from(self.summary.count) {
            0 => (self.count, padding),
            // Encoders differ by one in what they count. Fewer frames than stated are damage.
            stated if stated + 1 >= self.count => (stated, padding),
            // A file without a header follows, whose end is not known to be padding.
            _ => (self.count, 0),
        };
        let frames = count * u64::from(self.encoding.length());
        Ok(Part {
            rate: part::rate(self.encoding.rate)?,
            channels: 1 + usize::from(self.encoding.is_stereo),
            frames: Some(frames.saturating_sub((delay + padding).into())),
            is_padded: true,
            depth: Depth::Lossy,
            track: Box::new(self),
        })
    }
}

impl Track for Run {
    fn codec(&self) -> Result<Codec, Refusal> {
        let codec = match self.encoding.layer {
            2 => CODEC_ID_MP2,
            _ => CODEC_ID_MP3,
        };
        Codec::new(AudioCodecParameters::new().for_codec(codec)).map_err(undecodable)
    }

    fn packets(&self, frame: u64) -> Packets {
        let (length, delay) = (u64::from(self.encoding.length()), self.summary.delay);
        let stride = frame / length / STRIDE;
        let offset = self.offsets.get(stride as usize);
        let offset = offset.copied().unwrap_or(self.bytes.end);
        let mut frames = Frames::new(self.bytes.clone(), offset, Some(self.encoding));
        Box::new((stride * STRIDE..self.count).map_while(move |index| {
            let frame = frames.next()?;
            Some(Packet {
                start: (index * length) as i64 - i64::from(delay),
                frames: length,
                data: frames.bytes.at(frame.at, frame.size).into(),
                follows_loss: false,
            })
        }))
    }
}
