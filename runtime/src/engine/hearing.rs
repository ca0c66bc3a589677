//! How one layer of a sound reaches the listener: arithmetic with no state.

use std::f32::consts::FRAC_PI_2;

use super::space::Body;
use crate::catalog::tables::values::{Cone, Falloff};
use crate::catalog::{CurveInput, VoiceSettings};
use crate::fire::firing::Firing;
use crate::units::vector::Vector;
use crate::units::{Decibels, Gain, Hertz, Semitones, Speed};

/// Metres a second.
pub(super) const SPEED_OF_SOUND: f32 = 343.0;

pub(super) struct Heard {
    /// The amplitude before panning.
    pub gain: Gain,
    /// From each of the sound's channels to the left and the right.
    pub gains: [[f32; 2]; 2],
    pub speed: Speed,
    pub lowpass: Hertz,
    pub is_positioned: bool,
}

/// A layer, with the random volume and pitch that it drew.
#[derive(Clone, Copy)]
pub(super) struct Emission<'a> {
    pub settings: &'a VoiceSettings,
    pub gain: Gain,
    pub speed: Speed,
    pub is_stereo: bool,
}

/// Where a sound is: at its `at`, or else with its emitter.
pub(super) fn position(firing: &Firing, body: &Body) -> Option<Vector> {
    match firing.anchor {
        Some(anchor) => body.place(anchor.offset),
        None => firing.at.map(Vector).or(body.at),
    }
}

#[inline]
pub(super) fn hear(emission: Emission, firing: &Firing, body: &Body, listener: &Body) -> Heard {
    let Emission {
        settings,
        gain: Gain(mut gain),
        speed: Speed(mut speed),
        is_stereo,
    } = emission;
    let offset = position(firing, body)
        .filter(|_| !settings.global)
        .map(|at| at - listener.origin());
    let distance = offset.map_or(0.0, Vector::length);

    let mut lowpass = settings.lowpass;
    for curves in &settings.curves {
        let x = match &curves.input {
            CurveInput::Distance => distance,
            CurveInput::Speed => body.velocity.length(),
            CurveInput::Count => firing.anchor.map_or(1.0, |anchor| anchor.count),
            CurveInput::Param(name) => firing.param(name).unwrap_or(0.0),
        };
        gain *= curves
            .volume
            .as_ref()
            .map_or(1.0, |curve| Decibels(curve.at(x)).gain().0);
        gain *= curves
            .fade
            .as_ref()
            .map_or(1.0, |curve| (curve.at(x) * FRAC_PI_2).sin());
        speed *= curves
            .pitch
            .as_ref()
            .map_or(1.0, |curve| Semitones(curve.at(x)).speed().0);
        lowpass = curves
            .lowpass
            .as_ref()
            .map_or(lowpass, |curve| lowpass.min(Hertz(curve.at(x))));
        // Bounded at each step: infinity times zero would be NaN.
        (gain, speed) = (gain.min(1e5), speed.clamp(1e-6, 1e6));
    }

    let mut gains = if is_stereo {
        [[1.0, 0.0], [0.0, 1.0]]
    } else {
        [[1.0, 1.0], [0.0, 0.0]]
    };
    if let Some(offset) = offset {
        gain *= falloff(settings, distance);
        let mut side = 0.0;
        if let Some(direction) = offset.unit() {
            gain *= settings
                .cone
                .map_or(1.0, |cone| cone_gain(cone, -body.facing.dot(direction)));
            // A sound at a fixed place does not move with its emitter.
            let velocity = if firing.at.is_some() {
                Vector::default()
            } else {
                body.velocity
            };
            speed *= doppler(
                settings,
                velocity.dot(direction),
                listener.velocity.dot(direction),
            );
            side = direction.dot(listener.right) * (distance / settings.near).min(1.0);
        }
        if gain > 0.0 {
            gains = pan(side, settings.spread, is_stereo);
        }
    }
    Heard {
        is_positioned: offset.is_some(),
        gain: Gain(gain),
        gains: gains.map(|sides| sides.map(|side| side * gain)),
        speed: Speed(speed.clamp(1.0 / 64.0, 16.0)),
        lowpass,
    }
}

fn falloff(settings: &VoiceSettings, distance: f32) -> f32 {
    let (near, far) = (settings.near, settings.far);
    if distance <= near {
        return 1.0;
    }
    if distance >= far {
        return 0.0;
    }
    let left = (far - distance) / (far - near);
    match settings.falloff {
        Falloff::Linear => left,
        Falloff::Quadratic => left * left,
        Falloff::Natural => {
            // With a `min` of 0, min/d would be silence everywhere.
            let reference = if near > 0.0 {
                near
            } else {
                settings.units_per_metre
            };
            (reference / distance).min(1.0) * (4.0 * left).min(1.0)
        }
    }
}

/// `cosine` is of the angle between the emitter's facing and the way to the listener.
fn cone_gain(cone: Cone, cosine: f32) -> f32 {
    let angle = 2.0 * cosine.clamp(-1.0, 1.0).acos().to_degrees();
    if angle <= cone.inner.0 {
        return 1.0;
    }
    let outwards = ((angle - cone.inner.0) / (cone.outer.0 - cone.inner.0)).min(1.0);
    Decibels(cone.outside.0 * outwards).gain().0
}

/// Both velocities are along the line from the listener to the sound.
fn doppler(settings: &VoiceSettings, sound: f32, listener: f32) -> f32 {
    if sound == listener {
        return 1.0;
    }
    let mach = |velocity: f32| {
        (velocity * settings.doppler / (SPEED_OF_SOUND * settings.units_per_metre)).clamp(-0.8, 4.0)
    };
    (1.0 + mach(listener)) / (1.0 + mach(sound))
}

/// The gains to the left and the right. `side` is from −1 on the left to 1 on the right.
pub(super) fn equal_power(side: f32) -> [f32; 2] {
    let right = 0.5 + 0.5 * side.clamp(-1.0, 1.0);
    [1.0 - right, right].map(quarter_sine)
}

/// sin(share × π/2) for a share from 0 to 1, by its power series: several times quicker than `sin`.
fn quarter_sine(share: f32) -> f32 {
    let x = share * FRAC_PI_2;
    let (x2, x4) = (x * x, x * x * (x * x));
    // The last divisor is a little over 11!, which makes up for the terms after it.
    let high = 1.0 / 362_880.0 - x2 * (1.0 / 40_500_000.0);
    x * (1.0 - x2 * (1.0 / 6.0) + x4 * (1.0 / 120.0 - x2 * (1.0 / 5_040.0) + x4 * high))
}

/// The frequency above which a sound is dulled, when a share of it gets through the geometry.
pub(super) fn muffle(passing: f32) -> Hertz {
    Hertz(1000.0 + (Hertz::OPEN.0 - 1000.0) * passing.powi(4))
}

/// As the spread grows, a stereo sound's channels
/// part from one point until each is on its own side.
#[inline]
fn pan(side: f32, spread: f32, is_stereo: bool) -> [[f32; 2]; 2] {
    let centre = side * (1.0 - spread);
    if !is_stereo {
        return [equal_power(centre), [0.0; 2]];
    }
    let [left, right] = [equal_power(centre - spread), equal_power(centre + spread)];
    // What both channels share comes out as a mono sound would.
    let scale = (left[0] + right[0]).hypot(left[1] + right[1]).recip();
    [left, right].map(|sides| sides.map(|gain| gain * scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pan_is_a_quarter_of_a_circle() {
        for side in (-100..=100).map(|side| side as f32 / 100.0) {
            let angle = f64::from(side + 1.0) * std::f64::consts::FRAC_PI_4;
            let [left, right] = equal_power(side).map(f64::from);
            assert!(
                (left - angle.cos()).hypot(right - angle.sin()) < 3e-7,
                "{side}"
            );
        }
        assert_eq!([-1.0, 1.0].map(equal_power), [[1.0, 0.0], [0.0, 1.0]]);
    }
}
