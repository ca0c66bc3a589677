//! Sounds of things done: weapons, movement, doors and items.

use super::curve::{ATTACK, glide, hold, pulse, settle, smoothstep, strike};
use super::signal::{Signal, burst, thump};

pub(super) fn laser() -> Signal {
    let zap = |from, to| {
        Signal::tone(0.28, &[1.0, 0.35, 0.25, 0.1], |t| {
            settle(t, 0.055, from, to)
        })
        .shape(|t| strike(t, 0.6) * smoothstep(0.28 - t, 0.12))
    };
    Signal::silence(0.28)
        .mix(0.0, 1.0, zap(2400.0, 220.0))
        .mix(0.0, 0.35, zap(2300.0, 215.0))
        .ended()
}

pub(super) fn cannon() -> Signal {
    let blast = Signal::noise(0.6, 1)
        .band(0.6, |t| settle(t, 0.05, 1500.0, 220.0))
        .shape(|t| strike(t, 0.7));
    Signal::silence(0.6)
        .mix(0.0, 1.0, blast)
        .mix(0.0, 0.8, thump(0.55, 190.0, 60.0))
        .saturate()
        .mix(0.0, 0.4, burst(0.06, 0.7, 2500.0))
        .ended()
}

pub(super) fn explosion() -> Signal {
    let roar = Signal::noise(1.5, 2)
        .band(0.5, |t| settle(t, 0.22, 900.0, 110.0))
        .shape(|t| strike(t, 3.5) * smoothstep(1.5 - t, 1.1));
    Signal::silence(1.5)
        .mix(0.0, 1.0, roar)
        .mix(0.0, 0.45, thump(0.9, 110.0, 42.0))
        .mix(0.0, 0.3, burst(0.35, 0.6, 1800.0))
        .saturate()
        .saturate()
        .ended()
}

/// Air parting. The envelope starts above zero so that the sound answers at once.
pub(super) fn swish() -> Signal {
    Signal::noise(0.24, 3)
        .band(2.0, |t| 700.0 + 1500.0 * pulse(t, 1.0 / 0.26))
        .shape(|t| {
            smoothstep(t, ATTACK) * (0.45 + 0.55 * smoothstep(t, 0.08)) * smoothstep(0.24 - t, 0.16)
        })
        .ended()
}

/// A catch, a slide, and a heavier catch.
pub(super) fn reload() -> Signal {
    let slide = Signal::noise(0.12, 4)
        .band(3.0, |t| glide(t, 0.12, 1400.0, 2600.0))
        .shape(|t| pulse(t, 1.0 / 0.12));
    Signal::silence(0.32)
        .mix(0.0, 0.7, latch(1900.0))
        .mix(0.05, 0.2, slide)
        .mix(0.19, 0.6, latch(2300.0))
        .mix(0.21, 1.0, latch(1300.0))
        .ended()
}

/// The latch, the hinge, and the door meeting its stop.
pub(super) fn door() -> Signal {
    // Slow pulses through a narrow band are heard as sticking and slipping.
    let creak = Signal::tone(0.36, &[1.0; 24], |t| 55.0 + 45.0 * pulse(t, 1.8))
        .band(5.0, |t| glide(t, 0.36, 520.0, 820.0))
        .shape(|t| smoothstep(t, 0.08) * smoothstep(0.36 - t, 0.12));
    Signal::silence(0.68)
        .mix(0.0, 0.6, latch(1100.0))
        .mix(0.05, 0.7, creak)
        .mix(0.42, 0.8, thump(0.25, 150.0, 85.0))
        .mix(0.42, 0.5, burst(0.14, 1.2, 420.0))
        .ended()
}

pub(super) fn jump() -> Signal {
    Signal::tone(0.2, &[1.0, 0.15, 0.25, 0.0, 0.08], |t| {
        glide(t, 0.2, 220.0, 740.0)
    })
    .shape(|t| hold(t, 0.2, 0.14))
    .ended()
}

/// A quick sparkle, well above the menu sounds.
pub(super) fn pickup() -> Signal {
    Signal::silence(0.42)
        .ring(0.0, 0.8, 1174.7, 0.14)
        .ring(0.04, 0.8, 1568.0, 0.16)
        .ring(0.08, 1.0, 2349.3, 0.34)
        .ring(0.08, 0.12, 4698.6, 0.2)
        .ended()
}

/// Small metal parts meeting.
fn latch(hz: f32) -> Signal {
    Signal::silence(0.1)
        .mix(0.0, 1.0, burst(0.04, 1.2, 1.5 * hz))
        .ring(0.0, 0.4, 0.31 * hz, 0.06)
        .ring(0.0, 0.4, hz, 0.09)
        .ring(0.0, 0.25, 2.37 * hz, 0.06)
}
