//! Sounds that repeat without a seam.
//!
//! Either a sound falls silent at its end, or each of its frequencies fits a whole number of
//! cycles into its length.

use super::curve::{hold, pulse};
use super::signal::Signal;

/// Two tones in turn.
pub(super) fn alarm() -> Signal {
    let note = |hz: f32| {
        Signal::tone(0.4, &[1.0, 0.2, 0.3, 0.05, 0.08], |_| hz).shape(|t| hold(t, 0.4, 0.08))
    };
    Signal::silence(0.8)
        .mix(0.0, 1.0, note(880.0))
        .mix(0.4, 1.0, note(659.3))
        .ended()
}

/// A bright fifth that shimmers.
pub(super) fn beam() -> Signal {
    let harmonics = [1.0, -0.6, 0.45, -0.35, 0.25, -0.18, 0.1, -0.05];
    let wavering = |hz: f32| Signal::tone(1.0, &harmonics, |t| hz + 10.0 * pulse(t, 9.0));
    let whistle = Signal::tone(1.0, &[1.0], |t| 2500.0 + 280.0 * pulse(t, 6.0));
    Signal::silence(1.0)
        .mix(0.0, 1.0, wavering(325.0))
        .mix(0.0, 0.7, wavering(491.0))
        .mix(0.0, 0.15, whistle)
        .shape(|t| 0.7 + 0.3 * pulse(t, 18.0))
        .looped()
}

/// Cylinders that fire unevenly, and their exhaust.
pub(super) fn engine() -> Signal {
    // The even harmonics are the firing; the odd ones make every other stroke differ.
    let harmonics = [
        0.0, 1.0, 0.4, -0.9, 0.3, 0.7, -0.3, -0.5, 0.2, 0.35, 0.1, -0.2,
    ];
    let exhaust = Signal::noise(1.1, 9).band(0.9, |_| 480.0).wrapped(1.0);
    Signal::silence(1.0)
        .mix(
            0.0,
            1.0,
            Signal::tone(1.0, &harmonics, |t| 27.5 + pulse(t, 2.0)),
        )
        .mix(0.0, 0.9, exhaust.shape(|t| 0.15 + pulse(t, 28.0)))
        .looped()
}

/// Machinery at rest: two notes that beat slowly.
pub(super) fn hum() -> Signal {
    Signal::silence(1.0)
        .mix(
            0.0,
            1.0,
            Signal::tone(1.0, &[1.0, -0.6, 0.3, -0.15, 0.06], |_| 165.0),
        )
        .mix(0.0, 0.15, Signal::tone(1.0, &[1.0, 0.4], |_| 331.0))
        .looped()
}

/// A gust with smaller ones on it. The seam lies in the lull.
pub(super) fn wind() -> Signal {
    const PERIOD: f32 = 3.0;
    let gust = |t| 0.7 * pulse(t, 1.0 / PERIOD) + 0.3 * pulse(t, 3.0 / PERIOD);
    Signal::noise(PERIOD + 0.1, 10)
        .band(2.5, |t| 340.0 + 420.0 * gust(t))
        .wrapped(PERIOD)
        .shape(|t| 0.75 + 0.25 * pulse(t, 1.0 / PERIOD))
        .looped()
}

/// Two bars of a music box, on C and then F, which leads back to C.
pub(super) fn music() -> Signal {
    const BEAT: f32 = 0.4;
    const BEATS: f32 = 12.0;
    const BASS: [(f32, f32); 2] = [(0.0, 130.81), (6.0, 174.61)];
    const MELODY: [(f32, f32); 10] = [
        (0.0, 329.63),
        (1.0, 392.0),
        (2.0, 523.25),
        (3.0, 659.26),
        (5.0, 587.33),
        (6.0, 523.25),
        (7.0, 440.0),
        (8.0, 349.23),
        (9.0, 440.0),
        (10.0, 392.0),
    ];
    let mut sound = Signal::silence(BEATS * BEAT);
    for (beat, hz) in BASS {
        sound = sound.ring(beat * BEAT, 0.8, hz, 4.0);
    }
    for (beat, hz) in MELODY {
        sound = sound
            .ring(beat * BEAT, 1.0, hz, 2.0)
            .ring(beat * BEAT, 0.2, 2.0 * hz, 0.7);
    }
    sound.ended()
}
