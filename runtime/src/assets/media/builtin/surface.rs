//! Sounds of materials that are struck or stepped on.

use super::curve::{glide, smoothstep, strike};
use super::signal::{Random, Signal, burst, thump};

/// Heel, then toe.
pub(super) fn footstep() -> Signal {
    Signal::silence(0.17)
        .mix(0.0, 0.6, thump(0.14, 170.0, 100.0))
        .mix(0.0, 0.7, burst(0.13, 0.9, 550.0))
        .mix(0.06, 0.35, burst(0.1, 0.8, 1300.0))
        .ended()
}

pub(super) fn impact() -> Signal {
    Signal::silence(0.3)
        .mix(0.0, 1.0, thump(0.3, 260.0, 95.0))
        .mix(0.0, 0.9, burst(0.2, 0.7, 750.0))
        .saturate()
        .mix(0.0, 0.4, burst(0.04, 0.8, 2600.0))
        .ended()
}

/// Wood: a few low modes that die quickly.
pub(super) fn knock() -> Signal {
    Signal::silence(0.16)
        .mix(0.0, 0.4, burst(0.025, 1.0, 1600.0))
        .ring(0.0, 0.6, 235.0, 0.16)
        .ring(0.0, 1.0, 410.0, 0.13)
        .ring(0.0, 0.6, 695.0, 0.08)
        .ring(0.0, 0.3, 1130.0, 0.05)
        .ended()
}

/// Metal: long inharmonic modes, two of them close enough to beat.
pub(super) fn clang() -> Signal {
    Signal::silence(0.8)
        .mix(0.0, 1.0, burst(0.03, 0.8, 3000.0))
        .ring(0.0, 0.6, 487.0, 0.7)
        .ring(0.0, 0.8, 1093.0, 0.8)
        .ring(0.0, 0.4, 1104.0, 0.8)
        .ring(0.0, 0.7, 1777.0, 0.55)
        .ring(0.0, 0.5, 2631.0, 0.4)
        .ring(0.0, 0.3, 3719.0, 0.3)
        .ring(0.0, 0.2, 5147.0, 0.2)
        .ended()
}

/// A crack, then shards that thin out.
pub(super) fn glass() -> Signal {
    let mut random = Random::new(5);
    let mut sound = Signal::silence(0.55)
        .mix(0.0, 0.8, burst(0.12, 1.0, 5200.0))
        .ring(0.0, 0.6, 3140.0, 0.3);
    for shard in 0..14 {
        let late = shard as f32 / 14.0;
        let at = 0.36 * late * late + random.between(0.0, 0.02);
        sound = sound.ring(at, 0.5 - 0.4 * late, random.between(2800.0, 7500.0), 0.17);
    }
    sound.ended()
}

/// Grass, sand or snow: many small grains that give way.
pub(super) fn crunch() -> Signal {
    let mut random = Random::new(6);
    let mut sound = Signal::silence(0.22).mix(0.0, 0.35, burst(0.12, 0.8, 260.0));
    for grain in 0..20 {
        let at = 0.008 * grain as f32 + random.between(0.0, 0.0004 * grain as f32);
        let level = random.between(0.4, 1.0) * smoothstep(0.21 - at, 0.16);
        sound = sound.mix(at, level, burst(0.045, 1.0, random.between(1500.0, 4500.0)));
    }
    sound.ended()
}

/// Spray, then bubbles, each of which rises in pitch.
pub(super) fn splash() -> Signal {
    let mut random = Random::new(7);
    let spray = Signal::noise(0.5, 8)
        .band(0.8, |t| glide(t, 0.5, 1300.0, 3600.0))
        .shape(|t| strike(t, 0.55));
    let mut sound = Signal::silence(0.5).mix(0.0, 1.0, spray);
    for i in 0..8 {
        let hz = random.between(300.0, 600.0) + 70.0 * i as f32;
        let bubble = Signal::tone(0.1, &[1.0], |t| glide(t, 0.1, hz, 2.5 * hz));
        let at = 0.04 * i as f32 + random.between(0.0, 0.03);
        sound = sound.mix(at, 0.6 - 0.06 * i as f32, bubble.shape(|t| strike(t, 0.1)));
    }
    sound.ended()
}
