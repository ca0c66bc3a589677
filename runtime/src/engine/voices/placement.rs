//! How a whole sound reaches the listener, through the geometry and its buses.

use super::hearing::Way;
use super::voice::EngineVoice;
use crate::engine::routing::Buses;
use crate::engine::world::{self, Body};
use crate::fire::firing::Firing;
use crate::geometry::Shares;
use crate::mixer::{Placement, SendGains};
use crate::spatial::{Layout, Pan};
use crate::units::{Gain, Hertz, Speed};

/// Works out the gains, speed and filter of each voice. Their playheads are up to date.
/// With `is_held`, they are paused. Returns the sound's loudness and its reach.
#[inline]
pub(super) fn update(
    voices: &mut [EngineVoice],
    firing: &Firing,
    [body, listener]: [&Body; 2],
    (way, layout): (&Way, Layout),
    (buses, is_held): (&Buses, bool),
    param: impl Fn(&str) -> f32,
) -> (Gain, Gain) {
    let (mut loudness, mut reach) = (0.0_f32, way.reach);
    for voice in voices.iter_mut().filter(|voice| !voice.is_done()) {
        let format = voice.media.as_ref().map(|(media, _)| media.format());
        let emission = voice.emission(!voice.is_input());
        let detour = way.detour.as_ref().filter(|_| voice.settings.is_occluded);
        let is_stereo = format.is_some_and(|format| format.is_stereo);
        let (heard, mut route) = (
            world::attenuate(emission, firing, body, (listener, detour), &param),
            buses.route(voice.settings.bus),
        );
        route.is_paused |= is_held;
        let has_sends = !voice.settings.sends.is_empty() || voice.sends.is_some();
        if has_sends && route.gain == Gain(0.0) {
            route.gain = buses.gain_with_sends(voice.settings.bus, &voice.settings.sends);
        }
        if has_sends && (voice.sent.0.is_none() || voice.sent.0 != buses.shares_version()) {
            let mut most = 1.0_f32;
            let (settings, mut sends) = (&voice.settings, SendGains::default());
            let gains = world::send_gains(settings, heard.distance, firing, body, &param);
            for ((send, &(to, _)), gain) in sends.iter_mut().zip(&settings.sends).zip(gains) {
                *send = buses
                    .send(settings.bus, to)
                    .map_or(*send, |(node, share)| (node, gain * share.0));
                most = most.max(gain);
            }
            let is_steady = settings.curves.iter().all(|curves| curves.sends.is_empty());
            voice.sent = (buses.shares_version().filter(|_| is_steady), most);
            let told = voice.sends.get_or_insert_default();
            told.1 &= std::mem::replace(&mut told.0, sends) == sends;
        }
        let (passing, occlusion) = match heard.direction.is_some() && voice.settings.is_occluded {
            true => (way.passing, way.cutoff),
            false => (Shares::ALL, Hertz::OPEN),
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
        let mut placement = Placement {
            gain: Gain(heard.gain.0 * passing.direct),
            send: Gain(send * passing.reverb * if is_stereo { 0.5 } else { 1.0 }),
            occlusion,
            pan: Pan {
                layout,
                direction: heard.direction,
                balance: voice.pan,
                lfe: voice.settings.lfe,
                pair: voice.asset.pair,
            },
            speed: Speed((speed * route.pace).clamp(1.0 / 64.0, 16.0)),
            pace: route.pace,
            lowpass: heard.lowpass,
            highpass: heard.highpass,
            inputs: route.inputs,
        };
        if let Some((pace, (last, _))) = way.pace.zip(voice.placement.as_ref()) {
            Way::ease(pace, last, &mut placement);
        }
        voice.placement = Some((placement, voice.placement == Some((placement, true))));
        voice.heard = placement.gain;
        voice.head.is_paused = route.is_paused;
        voice.head.pace = route.pace.into();
        voice.head.frames_per_second = format.map_or(0.0, |format| {
            f64::from(placement.speed.0) * format.rate.per_second()
        });
        voice.loudness =
            Gain((voice.heard.0 * voice.sent.1).max(send * passing.reverb) * route.gain.0);
        if !route.is_paused && !voice.is_lost() {
            loudness = loudness.max(voice.loudness.0);
            // A muted sound still shakes the view and has a caption, unless a wall is in the way.
            reach = reach.max(heard.gain.0.max(send) * route.gain.0.max(1.0));
        }
    }
    (Gain(loudness), Gain(reach))
}
