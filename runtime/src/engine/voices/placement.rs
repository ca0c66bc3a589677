//! How a whole sound reaches the listener, through the geometry and its buses.

use super::sound::Sound;
use super::voice::EngineVoice;
use crate::catalog::CurveInput;
use crate::engine::routing::Buses;
use crate::engine::world::{self, Emission, Space};
use crate::geometry::Shares;
use crate::mixer::Placement;
use crate::units::Gain;

/// Works out the gains, speed and filter of each voice. Their playheads are up to date.
#[inline]
pub(super) fn update(sound: &mut Sound, space: &Space, buses: &Buses) {
    let body = sound
        .remains
        .as_deref()
        .unwrap_or_else(|| space.body(sound.firing.on));
    let (mut loudness, mut reach, passing) = (
        0.0_f32,
        0.0_f32,
        sound.occlusion.passing().unwrap_or(Shares::ALL),
    );
    for voice in sound.voices.iter_mut().filter(|voice| !voice.is_done()) {
        let format = voice.media.as_ref().map(|(media, _)| media.format());
        let emission = Emission {
            settings: &voice.settings,
            gain: voice.gain,
            speed: voice.speed,
        };
        let is_stereo = format.is_some_and(|format| format.is_stereo);
        let (heard, route) = (
            world::attenuate(emission, &sound.firing, body, &space.listener),
            buses.route(voice.settings.bus),
        );
        let passing = if heard.direction.is_some() && voice.settings.is_occluded {
            passing
        } else {
            Shares::ALL
        };
        let send = if heard.direction.is_some() {
            heard.gain.0 * voice.settings.send.0
        } else {
            0.0
        };
        let placement = Placement {
            gain: Gain(heard.gain.0 * passing.direct),
            direction: heard.direction,
            send: Gain(send * passing.reverb * if is_stereo { 0.5 } else { 1.0 }),
            occlusion: world::occlusion_cutoff(passing.direct),
            speed: heard.speed,
            lowpass: heard.lowpass,
            inputs: route.inputs,
        };
        voice.placement = Some((placement, voice.placement == Some((placement, true))));
        voice.heard = placement.gain;
        voice.head.is_paused = route.is_paused;
        voice.head.frames_per_second = format.map_or(0.0, |format| {
            f64::from(heard.speed.0) * format.rate.per_second()
        });
        voice.loudness = Gain(voice.heard.0.max(send * passing.reverb) * route.gain.0);
        if !route.is_paused && !voice.is_lost() {
            loudness = loudness.max(voice.loudness.0);
            // A muted sound still shakes the view and has a caption, unless a wall is in the way.
            reach = reach.max(heard.gain.0.max(send) * route.gain.0.max(1.0));
        }
    }
    (sound.loudness, sound.reach) = (Gain(loudness), Gain(reach));
}

/// How far the listener may move before a loop that is not mixed must be placed again: until it
/// is in range or, if it only lacks a voice, until its level may have changed by under a decibel.
pub(crate) fn leeway(sound: &Sound, space: &Space, is_occluded: bool) -> f32 {
    let at = sound.position(space);
    let distance = at.map_or(0.0, |at| (at - space.listener.origin()).length());
    let leeway = |EngineVoice { settings, .. }: &EngineVoice| {
        let mut inputs = settings.curves.iter().map(|curves| &curves.input);
        let may_jump = is_occluded
            || settings.cone.is_some()
            || inputs.any(|input| matches!(input, CurveInput::Distance));
        match distance - settings.far {
            _ if settings.global => 0.0,
            // Rounding must not leave a sound with no fade at its edge unheard.
            beyond @ 0.0.. => 0.99 * beyond,
            _ if may_jump || sound.loudness <= Gain::FAINTEST => 0.0,
            beyond => 0.04 * distance.min(-beyond),
        }
    };
    sound.live_voices().map(leeway).fold(f32::MAX, f32::min)
}
