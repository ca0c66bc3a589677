//! Wordless voices: a buzz, filtered by the two resonances that make a vowel.

use super::curve::{glide, hold, pulse};
use super::signal::Signal;

/// The first two formants, in hertz.
type Vowel = [f32; 2];

const AH: Vowel = [750.0, 1200.0];
const EH: Vowel = [550.0, 1850.0];
const EE: Vowel = [330.0, 2200.0];
const OH: Vowel = [500.0, 880.0];
const OO: Vowel = [340.0, 750.0];

/// Three syllables of friendly babble.
pub(super) fn voice() -> Signal {
    Signal::silence(0.58)
        .mix(0.0, 0.8, syllable(0.13, [200.0, 220.0], [EE, EH]))
        .mix(0.15, 1.0, syllable(0.15, [250.0, 270.0], [OO, AH]))
        .mix(0.33, 0.8, syllable(0.24, [225.0, 175.0], [EH, OH]))
        .ended()
}

/// A falling "ow", with a rasp.
pub(super) fn hurt() -> Signal {
    syllable(0.26, [330.0, 150.0], [AH, OO])
        .shape(|t| 1.0 - 0.4 * pulse(t, 55.0))
        .ended()
}

/// Glides from the first pitch and vowel to the second.
fn syllable(length: f32, hz: [f32; 2], vowels: [Vowel; 2]) -> Signal {
    let harmonics: [f32; 16] = std::array::from_fn(|i| 1.0 / (i + 1) as f32);
    let buzz = Signal::tone(length, &harmonics, |t| glide(t, length, hz[0], hz[1]));
    let formant = |n: usize, q| {
        buzz.clone()
            .band(q, |t| glide(t, length, vowels[0][n], vowels[1][n]))
    };
    Signal::silence(length)
        .mix(0.0, 1.0, formant(0, 4.0))
        .mix(0.0, 0.5, formant(1, 8.0))
        .shape(|t| hold(t, length, 0.5 * length))
}
