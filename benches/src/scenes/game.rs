//! Clips at 44.1 kHz, pitches from 0.8 to 1.25, and every emitter on the move.

use std::collections::HashSet;

use super::{CLIPS, Scene, Voice};

/// Each voice comes out on a multiple of this that no other has, so the check finds each alone.
const SPACING_HERTZ: f32 = 3.0;

pub fn scene(voices: usize) -> Scene {
    with_pitches(voices, [0.8, 1.25])
}

/// They are spread evenly between these two.
pub(super) fn with_pitches(voices: usize, [low, high]: [f32; 2]) -> Scene {
    let (clips, mut taken) = (super::clips(44_100, voices), HashSet::new());
    let voice = |index: usize| {
        let clip = index % CLIPS;
        let slots = clips[clip].hertz as f32 / SPACING_HERTZ;
        let (lowest, highest) = ((low * slots).ceil() as u32, (high * slots) as u32);
        let wish = lowest + ((index as f32 * 0.754_878).fract() * (highest - lowest) as f32) as u32;
        let slot = (wish..=highest)
            .chain(lowest..wish)
            .find(|&slot| taken.insert(slot))
            .expect("more voices than frequencies");
        Voice {
            clip,
            gain: super::gain(index),
            pitch: slot as f32 / slots,
            lowpass: None,
        }
    };
    Scene {
        name: "game",
        voices: (0..voices).map(voice).collect(),
        clips,
        turns_per_second: 0.1,
        // Linear interpolation dulls the highest tones by 13%.
        tolerance: 0.2,
        has_reverb: false,
        lead: 4.0,
    }
}
