//! Brings a file's channels down to two, losing none but LFE.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use symphonia::core::audio::{Channels, Position};

use crate::assets::media::Planes;

/// What a channel gives to the left and to the right.
pub(super) type Weights = [f32; 2];

/// All the channels of a packet.
#[derive(Default)]
pub(super) struct Decoded {
    pub channels: Vec<Vec<f32>>,
    /// Of each channel, if there are more than two.
    pub weights: Vec<Weights>,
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

pub(super) fn weights(channels: &Channels) -> Vec<Weights> {
    match channels {
        Channels::Positioned(positions) => positions.iter().map(weight).collect(),
        _ => vec![[0.5; 2]; channels.count()],
    }
}

/// Of three to eight channels of Vorbis or Opus, by section 4.3.9 of the Vorbis specification.
#[cfg(any(feature = "ogg", feature = "opus"))]
pub(super) fn ogg_weights(channels: usize) -> Vec<Weights> {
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
    groups.concat().into_iter().map(weight).collect()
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
    let positions = Position::from_count(channels as u32).unwrap_or(Position::empty());
    let (mut packet, mut planes) = (
        Vec::from_iter((0..channels).map(channel)),
        Planes::default(),
    );
    append(
        &mut packet,
        &weights(&Channels::Positioned(positions)),
        channels > 1,
        &mut planes,
    );
    planes
}

/// Appends a packet's channels to `planes`, as two if `is_stereo` and else as one.
pub(super) fn append(
    packet: &mut [Vec<f32>],
    weights: &[Weights],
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
    if !is_stereo || packet.len() <= 2 {
        planes[0].extend_from_slice(first);
        planes[1].extend_from_slice(if is_stereo { last } else { &[] });
        return;
    }
    for (side, plane) in planes.iter_mut().enumerate() {
        let start = plane.len();
        plane.resize(start + first.len(), 0.0);
        for (channel, weight) in packet.iter().zip(weights) {
            for (sum, sample) in plane[start..].iter_mut().zip(channel) {
                *sum += sample * weight[side];
            }
        }
    }
}
