//! Clips at the output's rate, each voice with a gain and a fixed position.

use super::{CLIPS, RATE, Scene, Voice};

pub fn scene(voices: usize) -> Scene {
    let voice = |index| Voice {
        clip: index % CLIPS,
        gain: super::gain(index),
        pitch: 1.0,
        lowpass: None,
    };
    Scene {
        name: "flat",
        clips: super::clips(RATE, voices),
        voices: (0..voices).map(voice).collect(),
        turns_per_second: 0.0,
        // The voices of one clip are in phase, so their amplitudes add up.
        tolerance: 0.005,
        has_reverb: false,
        lead: 5.0,
    }
}
