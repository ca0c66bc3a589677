//! How a whole sound reaches the listener, through the geometry and its buses.

use super::voice::EngineVoice;
use crate::engine::routing::Buses;
use crate::engine::world::{self, Body, Emission};
use crate::fire::firing::Firing;
use crate::geometry::Shares;
use crate::mixer::{Placement, SendGains};
use crate::units::{Gain, Speed};

/// Works out the gains, speed and filter of each voice. Their playheads are up to date.
/// With `is_held`, they are paused. Returns the sound's loudness and its reach.
#[inline]
pub(super) fn update(
    voices: &mut [EngineVoice],
    firing: &Firing,
    [body, listener]: [&Body; 2],
    passing: Shares,
    (buses, is_held): (&Buses, bool),
    param: impl Fn(&str) -> f32,
) -> (Gain, Gain) {
    let (mut loudness, mut reach) = (0.0_f32, 0.0_f32);
    for voice in voices.iter_mut().filter(|voice| !voice.is_done()) {
        let format = voice.media.as_ref().map(|(media, _)| media.format());
        let emission = Emission {
            settings: &voice.settings,
            gain: voice.gain,
            speed: voice.speed,
            has_doppler: !voice.is_input(),
        };
        let is_stereo = format.is_some_and(|format| format.is_stereo);
        let (heard, mut route) = (
            world::attenuate(emission, firing, body, listener, &param),
            buses.route(voice.settings.bus),
        );
        route.is_paused |= is_held;
        let mut most = 1.0_f32;
        if !voice.settings.sends.is_empty() || voice.sends.is_some() {
            let (settings, mut sends) = (&voice.settings, SendGains::default());
            let gains = world::send_gains(settings, heard.distance, firing, body, &param);
            for ((send, &(to, _)), gain) in sends.iter_mut().zip(&settings.sends).zip(gains) {
                *send = buses
                    .send(settings.bus, to)
                    .map_or(*send, |(node, share)| (node, gain * share.0));
                most = most.max(gain);
            }
            let told = voice.sends.get_or_insert_default();
            told.1 &= std::mem::replace(&mut told.0, sends) == sends;
        }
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
        // Reading a line takes as long at any pitch, and however its speaker moves.
        let speed = match voice.asset.is_silence() {
            true => 1.0,
            false => heard.speed.0,
        };
        let placement = Placement {
            gain: Gain(heard.gain.0 * passing.direct),
            direction: heard.direction,
            send: Gain(send * passing.reverb * if is_stereo { 0.5 } else { 1.0 }),
            occlusion: world::occlusion_cutoff(passing.direct),
            pan: voice.pan,
            speed: Speed((speed * route.pace).clamp(1.0 / 64.0, 16.0)),
            pace: route.pace,
            lowpass: heard.lowpass,
            highpass: heard.highpass,
            inputs: route.inputs,
        };
        voice.placement = Some((placement, voice.placement == Some((placement, true))));
        voice.heard = placement.gain;
        voice.head.is_paused = route.is_paused;
        voice.head.pace = route.pace.into();
        voice.head.frames_per_second = format.map_or(0.0, |format| {
            f64::from(placement.speed.0) * format.rate.per_second()
        });
        voice.loudness = Gain((voice.heard.0 * most).max(send * passing.reverb) * route.gain.0);
        if !route.is_paused && !voice.is_lost() {
            loudness = loudness.max(voice.loudness.0);
            // A muted sound still shakes the view and has a caption, unless a wall is in the way.
            reach = reach.max(heard.gain.0.max(send) * route.gain.0.max(1.0));
        }
    }
    (Gain(loudness), Gain(reach))
}
