//! The wide scene, in which each voice has a low-pass filter and a send to a reverb.

use super::Scene;

pub fn scene(voices: usize) -> Scene {
    let mut scene = super::wide::scene(voices);
    for (index, voice) in scene.voices.iter_mut().enumerate() {
        voice.lowpass = Some(3_000.0 + 250.0 * (index % 13) as f32);
    }
    Scene {
        name: "room",
        has_reverb: true,
        lead: 4.0,
        ..scene
    }
}
