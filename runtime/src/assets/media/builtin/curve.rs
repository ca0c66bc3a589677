//! Envelopes and sweeps: functions of the time `t`, in seconds, that the recipes steer signals with.

use std::f32::consts::TAU;

/// Long enough not to click, short enough to feel immediate.
pub(super) const ATTACK: f32 = 0.001;

/// Rises smoothly from 0 to 1 over `length`, and is flat on either side.
pub(super) fn smoothstep(t: f32, length: f32) -> f32 {
    if t >= length {
        return 1.0;
    }
    let x = t.max(0.0) / length;
    x * x * (3.0 - 2.0 * x)
}

/// A sharp attack, then a fall of 60 dB over `length`.
pub(super) fn strike(t: f32, length: f32) -> f32 {
    smoothstep(t, ATTACK) * (-6.9 * t / length).exp()
}

/// A sharp attack, held, then released to reach zero at `length`.
pub(super) fn hold(t: f32, length: f32, release: f32) -> f32 {
    smoothstep(t, 2.0 * ATTACK) * smoothstep(length - t, release)
}

/// Moves from one frequency to another over `length`, evenly in pitch.
pub(super) fn glide(t: f32, length: f32, from: f32, to: f32) -> f32 {
    from * (to / from).powf(t / length)
}

/// Leaves `from` quickly and settles on `to`; `lag` is the time constant.
pub(super) fn settle(t: f32, lag: f32, from: f32, to: f32) -> f32 {
    to + (from - to) * (-t / lag).exp()
}

/// Goes from 0 to 1 and back, `hz` times a second.
pub(super) fn pulse(t: f32, hz: f32) -> f32 {
    0.5 - 0.5 * (TAU * hz * t).cos()
}
