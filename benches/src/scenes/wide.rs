//! The game scene, with pitches from 0.5 to 2.

use super::Scene;

pub fn scene(voices: usize) -> Scene {
    Scene {
        name: "wide",
        lead: 3.5,
        // OpenAL Soft's bsinc12 dulls the highest tones by a third.
        tolerance: 0.4,
        ..super::game::with_pitches(voices, [0.5, 2.0])
    }
}
