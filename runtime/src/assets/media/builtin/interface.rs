//! Sounds for menus. They are in C major, like the music, so that any two go together.

use super::curve::hold;
use super::signal::{Signal, burst};

pub(super) fn click() -> Signal {
    Signal::silence(0.05)
        .mix(0.0, 0.5, burst(0.015, 1.0, 3500.0))
        .ring(0.0, 1.0, 2093.0, 0.03)
        .ring(0.0, 0.6, 784.0, 0.045)
        .ended()
}

pub(super) fn hover() -> Signal {
    Signal::silence(0.09)
        .ring(0.0, 1.0, 1318.5, 0.09)
        .ring(0.0, 0.1, 2637.0, 0.05)
        .ended()
}

/// Up a fifth.
pub(super) fn confirm() -> Signal {
    chimes(&[523.3, 784.0], 0.075, 0.35)
}

/// Down a fourth, and lower than `confirm`.
pub(super) fn cancel() -> Signal {
    chimes(&[440.0, 329.6], 0.09, 0.28)
}

/// A rising arpeggio.
pub(super) fn success() -> Signal {
    chimes(&[523.3, 659.3, 784.0, 1046.5], 0.095, 0.7)
}

/// Two low buzzes, made sour by a second note a semitone away.
pub(super) fn error() -> Signal {
    let buzz = |length: f32, hz: f32| {
        Signal::tone(length, &[1.0, 0.2, 0.6, 0.1, 0.3, 0.0, 0.12], |_| hz)
            .shape(|t| hold(t, length, 0.04))
    };
    Signal::silence(0.34)
        .mix(0.0, 1.0, buzz(0.1, 164.8))
        .mix(0.0, 0.4, buzz(0.1, 174.6))
        .mix(0.14, 1.0, buzz(0.19, 164.8))
        .mix(0.14, 0.4, buzz(0.19, 174.6))
        .ended()
}

/// Mallet notes, `step` apart, that each ring for `length`.
fn chimes(notes: &[f32], step: f32, length: f32) -> Signal {
    let mut sound = Signal::silence(step * (notes.len() - 1) as f32 + length);
    for (i, &hz) in notes.iter().enumerate() {
        let at = step * i as f32;
        sound = sound
            .ring(at, 1.0, hz, length)
            .ring(at, 0.3, 2.0 * hz, 0.6 * length)
            .ring(at, 0.12, 4.0 * hz, 0.25 * length);
    }
    sound.ended()
}
