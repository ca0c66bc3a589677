//! What distance, direction and motion do to one layer of a sound: arithmetic with no state.

use std::f32::consts::FRAC_PI_2;

use super::search::Detour;
use super::space::Body;
use crate::catalog::tables::values::{Cone, Falloff};
use crate::catalog::{CurveInput, VoiceSettings};
use crate::dsp::fast;
use crate::fire::firing::Firing;
use crate::limits;
use crate::spatial::Direction;
use crate::units::vector::Vector;
use crate::units::{Decibels, Gain, Hertz, Semitones, Speed};

/// Metres a second.
pub(crate) const SPEED_OF_SOUND: f32 = 343.0;

pub(crate) struct Attenuation {
    pub gain: Gain,
    pub distance: f32,
    /// None for an unpositioned sound.
    pub direction: Option<Direction>,
    pub speed: Speed,
    pub lowpass: Hertz,
    pub highpass: Hertz,
}

/// A layer, with the random volume and pitch that it drew.
#[derive(Clone, Copy)]
pub(crate) struct Emission<'a> {
    pub settings: &'a VoiceSettings,
    pub gain: Gain,
    pub speed: Speed,
    /// False for an input, whose samples cannot come sooner.
    pub has_doppler: bool,
}

/// Where a sound is: at its `at`, or else with its emitter.
pub(crate) fn position(firing: &Firing, body: &Body) -> Option<Vector> {
    match firing.anchor {
        Some(anchor) => body.place(anchor.offset),
        None => firing.at.map(Vector).or(body.at),
    }
}

#[inline]
pub(crate) fn attenuate(
    emission: Emission,
    firing: &Firing,
    body: &Body,
    (listener, detour): (&Body, Option<&Detour>),
    param: impl Fn(&str) -> f32,
) -> Attenuation {
    let Emission {
        settings,
        gain: Gain(mut gain),
        speed: Speed(mut speed),
        has_doppler,
    } = emission;
    let at = position(firing, body).filter(|_| !settings.global);
    let detour = detour.zip(at);
    let offset = (detour.map(|(detour, _)| detour.heard_at).or(at)).map(|at| at - listener.ear());
    let distance = match detour {
        Some((detour, _)) => detour.distance,
        None => offset.map_or(0.0, Vector::length),
    };

    let (mut lowpass, mut highpass) = (settings.lowpass, settings.highpass);
    for curves in &settings.curves {
        let x = input(&curves.input, distance, firing, body, &param);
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
        highpass =
            (curves.highpass.as_ref()).map_or(highpass, |curve| highpass.max(Hertz(curve.at(x))));
        // Bounded at each step: infinity times zero would be NaN.
        (gain, speed) = (gain.min(1e5), speed.clamp(1e-6, 1e6));
    }

    let mut towards = Vector::default();
    if let Some(offset) = offset {
        gain *= falloff(settings, distance);

        if let Some(direction) = offset.unit() {
            let last = detour.and_then(|(detour, at)| (at - detour.doors[1]).unit());
            let last = last.unwrap_or(direction);
            gain *= settings
                .cone
                .map_or(1.0, |cone| cone_gain(cone, -body.facing.dot(last)));
            // A sound at a fixed place does not move with its emitter.
            let velocity = if firing.at.is_some() {
                Vector::default()
            } else {
                body.velocity
            };
            if has_doppler {
                speed *= doppler(
                    settings,
                    velocity.dot(last),
                    listener.velocity.dot(direction),
                );
            }
            towards = listener.rotate_in(direction) * (distance / settings.near).min(1.0);
        }
        if let Some(focus) = listener.focus {
            let seen = offset + focus - listener.origin();
            let far = (seen.length().max(distance * f32::from(detour.is_some())) / settings.near)
                .min(1.0);
            towards = seen
                .unit()
                .map_or(Vector::default(), |seen| listener.rotate_in(seen) * far);
        }
    }
    Attenuation {
        gain: Gain(gain),
        distance,
        direction: offset.map(|_| Direction {
            towards,
            spread: settings.spread,
        }),
        speed: Speed(speed),
        lowpass,
        highpass,
    }
}

#[inline(always)]
fn input(
    input: &CurveInput,
    distance: f32,
    firing: &Firing,
    body: &Body,
    param: impl Fn(&str) -> f32,
) -> f32 {
    match input {
        CurveInput::Distance => distance,
        CurveInput::Speed => body.velocity.length(),
        CurveInput::Count => firing.anchor.map_or(1.0, |anchor| anchor.count),
        CurveInput::Param(name) => param(name),
    }
}

/// Those of a layer's sends, with their curves.
#[inline]
pub(crate) fn send_gains(
    settings: &VoiceSettings,
    distance: f32,
    firing: &Firing,
    body: &Body,
    param: impl Fn(&str) -> f32,
) -> [f32; limits::SENDS] {
    let mut gains = [0.0; _];
    (gains.iter_mut().zip(&settings.sends)).for_each(|(gain, send)| *gain = send.1.0);
    for curves in &settings.curves {
        for (send, curve) in &curves.sends {
            let x = input(&curves.input, distance, firing, body, &param);
            gains[*send] = (gains[*send] * Decibels(curve.at(x)).gain().0).min(1e5);
        }
    }
    gains
}

#[inline]
pub(crate) fn falloff(settings: &VoiceSettings, distance: f32) -> f32 {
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

/// The frequency above which a sound is dulled, when a share of it gets through the geometry.
pub(crate) fn occlusion_cutoff(passing: f32) -> Hertz {
    Hertz(1000.0 + (Hertz::OPEN.0 - 1000.0) * passing.powi(4))
}

/// The same for a sound that has gone round so many right angles.
pub(crate) fn corner_cutoff(turns: f32) -> Hertz {
    Hertz((Hertz::OPEN.0 * fast::exp2(-1.3 * turns.min(9.0))).max(1000.0))
}
