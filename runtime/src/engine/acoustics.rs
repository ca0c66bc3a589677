//! The listener's surroundings: the zones' reverb and tags, and the echoes from the geometry.

use super::Engine;
use super::hearing::{self, SPEED_OF_SOUND};
use super::jobs::Job;
use crate::catalog::tables::TagSet;
use crate::catalog::{Reverb, Zone};
use crate::geometry::Reflection;
use crate::mixer::{Echo, RoomMix};
use crate::units::vector::Vector;
use crate::units::{Gain, Seconds};

/// Between two searches for reflecting surfaces.
const PROBE_PERIOD: Seconds = Seconds(0.1);

#[derive(Default)]
pub(super) struct Acoustics {
    reflections: Vec<Reflection>,
    /// The listener's place and the scene's version at the last search, and its time.
    probed: Option<((Vector, u64), Seconds)>,
    is_probing: bool,
    /// Whether a search is due, but must wait its turn.
    pub is_waiting: bool,
    sent: RoomMix,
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

impl Engine {
    pub(super) fn zones(&self) -> &[Zone] {
        self.level
            .of(&self.catalog)
            .map_or(&[], |level| &level.zones)
    }

    /// After a change of the game's context, the listener's place or the zones.
    pub(super) fn update_context(&mut self) {
        let inside = self
            .zones()
            .iter()
            .filter(|zone| zone.distance(self.space.listener.origin()) == 0.0);
        let context: TagSet = inside
            .flat_map(|zone| zone.tags.iter())
            .chain(self.space.game_context.iter())
            .copied()
            .collect();
        if context != self.space.context {
            self.space.context = context;
            self.refresh_all();
        }
    }

    pub(super) fn probe_for_echoes(&mut self) {
        let Some(scene) = self.scenery.scene().filter(|_| self.catalog.has_echoes()) else {
            self.acoustics.reflections.clear();
            return (self.acoustics.probed, self.acoustics.is_waiting) = (None, false);
        };
        let (acoustics, view) = (
            &mut self.acoustics,
            (self.space.listener.origin(), self.rays.version),
        );
        let is_stale = acoustics.probed.is_none_or(|(probed, _)| probed != view);
        let is_too_soon = acoustics.is_probing
            || acoustics
                .probed
                .is_some_and(|(_, time)| self.now - time < PROBE_PERIOD);
        acoustics.is_waiting = is_stale && is_too_soon;
        if is_stale && !is_too_soon {
            (acoustics.probed, acoustics.is_probing) = (Some((view, self.now)), true);
            self.jobs.push(Job::Echoes(scene.clone(), view.0));
        }
    }

    pub(super) fn take_reflections(&mut self, reflections: Vec<Reflection>) {
        (self.acoustics.reflections, self.acoustics.is_probing) = (reflections, false);
    }

    /// Tells the mixer what has changed.
    pub(super) fn steer_room(&mut self) {
        let mut mix = RoomMix::default();
        if !self.is_closing {
            if let Some(Reverb {
                wet,
                decay,
                damping,
            }) = reverb_at(self.zones(), self.space.listener.origin())
                .filter(|reverb| reverb.wet > 0.0)
            {
                (mix.wet, mix.decay, mix.damping) = (Gain(wet), decay, damping);
            }
            for (echo, reflection) in mix.echoes.iter_mut().zip(&self.acoustics.reflections) {
                *echo = Echo {
                    delay: 2.0 * reflection.metres / SPEED_OF_SOUND,
                    gains: hearing::equal_power(
                        reflection.direction.dot(self.space.listener.right),
                    )
                    .map(|side| side * reflection.gain),
                };
            }
        }
        if std::mem::replace(&mut self.acoustics.sent, mix) != mix {
            self.link.set_room(mix);
        }
    }
}
