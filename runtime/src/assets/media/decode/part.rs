//! What every format is read into: parts, each a run of packets in one encoding. Most files have one
//! part. A chained Ogg and joined MP3s have several.

use super::codec::Codec;
use super::feature::Feature;
use super::refusal::{Refusal, undecodable};
use crate::assets::media::{Depth, LoopPoints};
use crate::units::{Frames, Rate};

pub(super) fn rate(hertz: u32) -> Result<Rate, Refusal> {
    Rate::new(hertz).ok_or_else(|| undecodable("its sample rate is out of range"))
}

pub(super) struct Packet {
    /// The part's frame that it decodes to first. Frames before 0 are an encoder's delay.
    pub start: i64,
    pub frames: Frames,
    pub data: Box<[u8]>,
    /// Whether packets are missing before this one.
    pub follows_loss: bool,
}

pub(super) type Packets = Box<dyn Iterator<Item = Packet> + Send + Sync>;

/// A format's way to a part's packets.
pub(super) trait Track: Send + Sync {
    fn codec(&self) -> Result<Codec, Refusal>;

    /// The packets from one that starts at `frame` or before it.
    fn packets(&self, frame: Frames) -> Packets;
}

pub(super) struct Part {
    pub rate: Rate,
    pub channels: usize,
    pub depth: Depth,
    /// The length that the file states. Only a file's sole part may lack one.
    pub frames: Option<Frames>,
    /// Whether what decodes past `frames` is an encoder's padding.
    pub is_padded: bool,
    pub track: Box<dyn Track>,
}

/// What is wrong with a file that plays.
pub(super) enum Flaw {
    CutOff,
    Damaged,
    /// More follows the end that its header states.
    Overlong,
    /// A part is of this kind, which does not play.
    Unsupported(&'static str),
    /// A part needs this feature, which is off.
    Needs(Feature),
}

/// What a file's headers say.
pub(super) struct Layout {
    /// At least one.
    pub parts: Vec<Part>,
    pub flaw: Option<Flaw>,
    /// At the first part's rate.
    pub loop_points: LoopPoints,
}

impl From<Part> for Layout {
    fn from(part: Part) -> Self {
        Self {
            parts: vec![part],
            flaw: None,
            loop_points: LoopPoints::Unstated,
        }
    }
}
