//! Brings a file's channels down to two, losing none but LFE; or takes one pair of them.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use symphonia::core::audio::{Channels, Position};

use crate::assets::media::Planes;
use crate::units::Pair;

/// What a channel gives to the left and to the right.
type Weights = [f32; 2];

/// All the channels of a packet.
#[derive(Default)]
pub(super) struct Decoded {
    pub channels: Vec<Vec<f32>>,
    /// Of each channel, if there are more than two.
    pub places: Vec<Position>,
    /// Whether the packet was damaged, and these samples stand in for it.
    pub is_concealed: bool,
}

fn weight(position: Position) -> Weights {
    const LEFT: Position = Position::REAR_LEFT
        .union(Position::SIDE_LEFT)
        .union(Position::FRONT_LEFT_CENTER)
        .union(Position::TOP_FRONT_LEFT)
        .union(Position::TOP_REAR_LEFT);
    const RIGHT: Position = Position::REAR_RIGHT
        .union(Position::SIDE_RIGHT)
        .union(Position::FRONT_RIGHT_CENTER)
        .union(Position::TOP_FRONT_RIGHT)
        .union(Position::TOP_REAR_RIGHT);
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::FRONT_CENTER => [HALF_POWER; 2],
        Position::LFE1 | Position::LFE2 => [0.0; 2],
        _ if LEFT.contains(position) => [HALF_POWER, 0.0],
        _ if RIGHT.contains(position) => [0.0, HALF_POWER],
        _ => [0.5; 2],
    }
}

/// The pair that plays a channel when each has its own speaker, and what it gives to that.
pub(super) fn pair_of(position: Position) -> (Pair, Weights) {
    match position {
        Position::FRONT_CENTER => (Pair::Middle, [1.0, 0.0]),
        Position::LFE1 | Position::LFE2 => (Pair::Middle, [0.0, 1.0]),
        Position::REAR_LEFT => (Pair::Back, [1.0, 0.0]),
        Position::REAR_RIGHT => (Pair::Back, [0.0, 1.0]),
        Position::REAR_CENTER => (Pair::Back, [HALF_POWER; 2]),
        Position::SIDE_LEFT => (Pair::Sides, [1.0, 0.0]),
        Position::SIDE_RIGHT => (Pair::Sides, [0.0, 1.0]),
        _ => (Pair::Front, weight(position)),
    }
}

pub(super) fn places(channels: &Channels) -> Vec<Position> {
    match channels {
        Channels::Positioned(positions) => positions.iter().collect(),
        _ => vec![Position::empty(); channels.count()],
    }
}

/// Of three to eight channels of Vorbis or Opus, by section 4.3.9 of the Vorbis specification.
#[cfg(any(feature = "ogg", feature = "opus"))]
pub(super) fn ogg_places(channels: usize) -> Vec<Position> {
    use Position as At;
    const FRONT: &[At] = &[At::FRONT_LEFT, At::FRONT_CENTER, At::FRONT_RIGHT];
    const SIDES: &[At] = &[At::SIDE_LEFT, At::SIDE_RIGHT];
    const REAR: &[At] = &[At::REAR_LEFT, At::REAR_RIGHT];
    let groups: &[&[At]] = match channels {
        3 => &[FRONT],
        4 => &[&[At::FRONT_LEFT, At::FRONT_RIGHT], REAR],
        5 => &[FRONT, REAR],
        6 => &[FRONT, REAR, &[At::LFE1]],
        7 => &[FRONT, SIDES, &[At::REAR_CENTER, At::LFE1]],
        _ => &[FRONT, SIDES, REAR, &[At::LFE1]],
    };
    groups.concat()
}

/// The speakers of so many channels that name none, as a WAV's mask. They are FLAC's.
pub(super) fn usual_mask(channels: usize) -> u32 {
    match channels {
        4 => 0x33,
        5 => 0x37,
        7 => 0x70f,
        8 => 0x63f,
        _ => (1 << channels) - 1,
    }
}

/// Of interleaved samples, whose channels are in the order of a WAV file that names none.
pub(in crate::assets::media) fn planes_of(samples: &[f32], channels: usize) -> Planes {
    let channel = |first| {
        samples
            .iter()
            .skip(first)
            .step_by(channels)
            .copied()
            .collect()
    };
    let positions = Position::from_bits_truncate(usual_mask(channels).into());
    let (mut packet, mut planes) = (
        Vec::from_iter((0..channels).map(channel)),
        Planes::default(),
    );
    append(
        &mut packet,
        (&places(&Channels::Positioned(positions)), Pair::All),
        channels > 1,
        &mut planes,
    );
    planes
}

/// Appends a packet's channels to `planes`, as two if `is_stereo` and else as one.
pub(super) fn append(
    packet: &mut [Vec<f32>],
    (places, pair): (&[Position], Pair),
    is_stereo: bool,
    planes: &mut Planes,
) {
    // A float file may hold anything.
    for sample in packet.iter_mut().flatten() {
        *sample = if sample.is_finite() {
            sample.clamp(-1000.0, 1000.0)
        } else {
            0.0
        };
    }
    let (Some(first), Some(last)) = (packet.first(), packet.last()) else {
        return;
    };
    if packet.len() <= 2 && Pair::OTHERS.contains(&pair) {
        // A stereo part of a chained file.
        return planes
            .iter_mut()
            .for_each(|plane| plane.resize(plane.len() + first.len(), 0.0));
    } else if !is_stereo || packet.len() <= 2 {
        planes[0].extend_from_slice(first);
        planes[1].extend_from_slice(if is_stereo { last } else { &[] });
        return;
    }
    for (side, plane) in planes.iter_mut().enumerate() {
        let start = plane.len();
        plane.resize(start + first.len(), 0.0);
        for (channel, &place) in packet.iter().zip(places) {
            let weight = match pair_of(place) {
                _ if pair == Pair::All => weight(place),
                (own, weight) if own == pair => weight,
                _ => continue,
            };
            for (sum, sample) in plane[start..].iter_mut().zip(channel) {
                *sum += sample * weight[side];
            }
        }
    }
}
