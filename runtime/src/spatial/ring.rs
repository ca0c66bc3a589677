//! Speakers all around, of which the two nearest play a sound at equal power.

use super::speakers::{Speakers, Spread};
use super::stereo::equal_power;
use crate::units::vector::Vector;

/// The cosine of 30°. A sound that is higher or lower than that begins to come from all speakers.
const LEVEL: f32 = 0.866;

/// Degrees clockwise from ahead, each with its place among the speakers of 7.1.
fn ring(speakers: Speakers) -> &'static [(f32, usize)] {
    match speakers {
        Speakers::Stereo | Speakers::Quad => &[(-135.0, 4), (-45.0, 0), (45.0, 1), (135.0, 5)],
        Speakers::Surround51 => &[(-110.0, 4), (-30.0, 0), (0.0, 2), (30.0, 1), (110.0, 5)],
        Speakers::Surround71 => &[
            (-150.0, 4),
            (-90.0, 6),
            (-30.0, 0),
            (0.0, 2),
            (30.0, 1),
            (90.0, 7),
            (150.0, 5),
        ],
    }
}

/// The shorter `towards` is, the more of the sound comes from all speakers alike.
pub(super) fn pan(speakers: Speakers, towards: Vector) -> Spread {
    let (ring, Vector([right, _, back])) = (ring(speakers), towards);
    let degrees = right.atan2(-back).to_degrees();
    let next = ring
        .iter()
        .position(|speaker| speaker.0 > degrees)
        .unwrap_or(0);
    let [from, to] = [ring[(next + ring.len() - 1) % ring.len()], ring[next]];
    let share = (degrees - from.0).rem_euclid(360.0) / (to.0 - from.0).rem_euclid(360.0);

    let focus = towards
        .length()
        .min((right * right + back * back).sqrt() / LEVEL);
    // The length of a direction is 1 only within its rounding, and a root would make much of the rest.
    let diffuse = (1.0 - 1.000_01 * focus).max(0.0);
    let mut powers = Spread::default();
    ring.iter()
        .for_each(|speaker| powers[speaker.1] = diffuse / ring.len() as f32);
    for (speaker, gain) in [from, to].into_iter().zip(equal_power(2.0 * share - 1.0)) {
        powers[speaker.1] += (1.0 - diffuse) * gain * gain;
    }
    powers.map(f32::sqrt)
}
