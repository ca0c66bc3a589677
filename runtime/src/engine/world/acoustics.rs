//! The listener's surroundings: the zones' reverb, and the echoes from the geometry.

use std::sync::Arc;

use super::attenuation::SPEED_OF_SOUND;
use super::space::Body;
use crate::assets::files::FileId;
use crate::catalog::{Reverb, Zone};
use crate::effect::stage::echoes::{self, TAPS, Tap};
use crate::engine::jobs::{Job, Loader};
use crate::geometry::{Reflection, Scene};
use crate::units::vector::Vector;
use crate::units::{Gain, Seconds};

/// Between two searches for reflecting surfaces.
const PROBE_PERIOD: Seconds = Seconds(0.1);

/// What the listener's surroundings add to positioned sounds.
#[derive(Default)]
pub(crate) struct Room {
    pub reverb: Option<Reverb>,
    /// The zones' responses that are heard, with their gains.
    pub responses: Vec<(FileId, f32)>,
    pub echoes: [Tap; TAPS],
}

#[derive(Default)]
pub(super) struct Acoustics {
    reflections: Vec<Reflection>,
    /// The listener's place and the scene's version at the last search, and its time.
    probed: Option<((Vector, u64), Seconds)>,
    is_probing: bool,
    /// Whether a search is due, but must wait its turn.
    pub is_waiting: bool,
}

/// Each zone, from the largest, covers what is there by as much as it is present.
fn reverb_at(zones: &[Zone], listener: Vector) -> Option<Reverb> {
    let present = zones
        .iter()
        .filter_map(|zone| Some((zone.reverb?, zone.presence(listener))));
    present.filter(|&(_, presence)| presence > 0.0).fold(
        None,
        |below: Option<Reverb>, (zone, presence)| {
            let below = below.unwrap_or(Reverb { wet: 0.0, ..zone });
            let wet = below.wet + (zone.wet - below.wet) * presence;
            // A zone's character counts for as much as it is heard, so a dry one has none.
            let share = if wet > 0.0 {
                zone.wet * presence / wet
            } else {
                0.0
            };
            Some(Reverb {
                wet,
                decay: Seconds(below.decay.0 + (zone.decay - below.decay).0 * f64::from(share)),
                damping: below.damping + (zone.damping - below.damping) * share,
            })
        },
    )
}

/// They cover each other as the reverbs do.
fn responses_at(zones: &[Zone], listener: Vector) -> Vec<(FileId, f32)> {
    let mut heard = Vec::<(FileId, f32)>::new();
    let zones = zones.iter().skip_while(|zone| zone.response.is_none());
    for zone in zones.filter(|zone| zone.reverb.is_some()) {
        let presence = zone.presence(listener);
        heard.iter_mut().for_each(|below| below.1 *= 1.0 - presence);
        if let Some((file, wet)) = zone.response.as_ref().filter(|_| presence > 0.0) {
            match heard.iter_mut().find(|known| known.0 == file.id) {
                Some(known) => known.1 += wet * presence,
                None => heard.push((file.id, wet * presence)),
            }
        }
    }
    heard
}

impl Acoustics {
    /// Has the scene searched for reflecting surfaces, if the listener or its version is another.
    pub fn probe(
        &mut self,
        scene: Option<&Arc<Scene>>,
        view: (Vector, u64),
        now: Seconds,
        loader: &mut dyn Loader,
    ) {
        let Some(scene) = scene else {
            self.reflections.clear();
            return (self.probed, self.is_waiting) = (None, false);
        };
        let is_stale = self.probed.is_none_or(|(probed, _)| probed != view);
        let is_too_soon = self.is_probing
            || self
                .probed
                .is_some_and(|(_, time)| now - time < PROBE_PERIOD);
        self.is_waiting = is_stale && is_too_soon;
        if is_stale && !is_too_soon {
            (self.probed, self.is_probing) = (Some((view, now)), true);
            loader.submit(Job::Echoes(scene.clone(), view.0));
        }
    }

    pub fn take_reflections(&mut self, reflections: Vec<Reflection>) {
        (self.reflections, self.is_probing) = (reflections, false);
    }

    pub fn room(&self, zones: &[Zone], listener: &Body) -> Room {
        let mut room = Room {
            reverb: reverb_at(zones, listener.ear()).filter(|reverb| reverb.wet > 0.0),
            responses: responses_at(zones, listener.ear()),
            ..Room::default()
        };
        for (tap, reflection) in room.echoes.iter_mut().zip(&self.reflections) {
            let delay = Seconds((2.0 * reflection.metres / SPEED_OF_SOUND).into());
            *tap = echoes::tap(
                delay,
                Gain(reflection.gain),
                listener.rotate_in(reflection.direction),
            );
        }
        room
    }
}
